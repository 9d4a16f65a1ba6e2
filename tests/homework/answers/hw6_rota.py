RIGHT = {
    "least_reluctance": """
least_reluctance = total_reluctance(reluctance.argmin(axis=0), reluctance)
""",
    "unfairness": """
def unfairness(rota, people):
    return sum((list(rota).count(p) - len(rota) / people) ** 2 for p in range(people))
""",
    "short_rests": """
def short_rests(rota, within):
    nights = range(len(rota))
    return len([0 for i in nights for j in nights if 0 < j - i <= within and rota[i] == rota[j]])
""",
    "break_even": """
other = talked_into_it(reluctance)
gain = total_reluctance(in_turn, reluctance) - total_reluctance(other, reluctance)
break_even = round(gain / unfairness(other, 5), 2)
""",
    "rota_cost": """
def rota_cost(rota, reluctance):
    S, U = short_rests(rota, 2), unfairness(rota, len(reluctance))
    return S + U / 1000 + total_reluctance(rota, reluctance) / 1e7
""",
    "propose": """
def propose(rota, people, rng):
    new = list(rota)
    night = rng.choice(len(rota))
    new[night] = (new[night] + rng.integers(1, people)) % people
    return new
""",
    "fair_bound": """
from scipy.optimize import linprog
one_a_night, six_each = np.tile(np.eye(30), 5), np.kron(np.eye(5), np.ones(30))
rules = {"A_eq": np.vstack([one_a_night, six_each]), "b_eq": [1] * 30 + [6] * 5}
fair_bound = linprog(reluctance.ravel(), **rules).fun
""",
}

WRONG = {
    "least_reluctance": [("argmin", "argmax", "highest")],
    "unfairness": [
        ("range(people)", "set(rota)", "no nights"),
        ("/ people", "// people", "round"),
    ],
    "short_rests": [
        ("<= within", "< within", "count too"),
        ("<= within", "== within", "Closer"),
        ("<= within", "<= 2", "Use `within`"),
        ("0 < j - i", "0 < abs(j - i)", "twice"),
    ],
    "break_even": [("gain / unfairness(other, 5)", "unfairness(other, 5) / gain", "upside down")],
    "rota_cost": [
        ("/ 1e7", "/ 1e6", "Fairness must"),
        ("U / 1000", "U / 300", "One short rest"),
        ("rota, 2", "rota, 1", "One short rest"),
        ("/ 1e7", "* 0", "lower reluctance"),
        ("S + U / 1000 +", "S, U,", "one number"),
    ],
    "propose": [
        ("choice(len(rota))", "choice(len(rota) - 1)", "Some night"),
        (" % people", "", "whole numbers"),
        ("return new", "return rng.permutation(new)", "two nights at most"),
        ("return new", "pass", "Nothing came back"),
        (
            "new[night] = (new[night] + rng.integers(1, people)) % people",
            "new[night], new[0] = new[0], new[night]",
            "Swaps alone",
        ),
    ],
    "fair_bound": [
        ("**rules", "A_eq=one_a_night, b_eq=[1] * 30", "no limit"),
        ("**rules", "A_eq=six_each, b_eq=[6] * 5", "same night"),
    ],
}
