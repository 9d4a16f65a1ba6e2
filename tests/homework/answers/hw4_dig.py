RIGHT = {
    "one_peg": """
mine = [k for k, tape in enumerate(tapes) if 2 in tape]
one_peg = round(spring_energy(sketch, [tapes[k] for k in mine], measured[mine]), 2)
""",
    "spring_energy": """
def spring_energy(positions, edges, lengths):
    import math
    drawn = [math.dist(positions[i], positions[j]) for i, j in edges]
    return sum((d - L) ** 2 / 2 for d, L in zip(drawn, lengths))
""",
    "best_zoom": """
from scipy.optimize import minimize_scalar
best_zoom = round(minimize_scalar(lambda s: spring_energy(s * sketch, tapes, measured)).x, 3)
""",
    "spring_gradient": """
def spring_gradient(positions, edges, lengths):
    def J(p):
        return spring_energy(p, edges, lengths)
    nudges = 1e-6 * np.eye(positions.size).reshape(-1, *positions.shape)
    return np.reshape([J(positions + h) - J(positions - h) for h in nudges], (-1, 2)) / 2e-6
""",
    "relax": """
def relax(positions, edges, lengths, pinned, alpha, steps):
    moved = positions.copy()
    for _ in range(steps):
        moved -= alpha * spring_gradient(moved, edges, lengths)
        moved[pinned] = positions[pinned]
    return moved
""",
    "too_close": """
def too_close(positions, edges, gap):
    short = np.maximum(gap - np.linalg.norm(positions[:, None] - positions, axis=2), 0)
    for i, j in edges:
        short[i, j] = short[j, i] = 0
    return np.sum(np.triu(short, 1) ** 2) / 2
""",
    "impossible_triangle": """
from scipy.optimize import minimize
def J(p):
    return spring_energy(p.reshape(3, 2), [(0, 1), (0, 2), (1, 2)], [*measured[:2], 60])
impossible_triangle = round(minimize(J, sketch[:3].ravel()).fun, 2)
""",
}

WRONG = {
    "one_peg": [("round(", "round(2 * ", "half")],
    "spring_energy": [
        (" / 2", "", "half"),
        (" - L", "", "not used"),
        (" - L", " ** 2 - L", "root"),
    ],
    "best_zoom": [("s * sketch, tapes, measured", "sketch, tapes, s * measured", "Enlarge")],
    "spring_gradient": [
        ("/ 2e-6", "/ -2e-6", "forces"),
        (
            "    def J(p):",
            """    total = np.zeros(positions.shape)
    for (i, j), rest in zip(edges, lengths):
        arrow = positions[i] - positions[j]
        total[i] = arrow - rest * arrow / np.linalg.norm(arrow)
        total[j] = -total[i]
    return total
    def J(p):""",
            "overwrites",
        ),
    ],
    "relax": [
        ("        moved[pinned]", "    moved[pinned]", "every step"),
        ("moved[pinned] = positions[pinned]", "pass", "pinned vertices move"),
        ("spring_gradient(moved", "spring_gradient(positions", "afresh"),
        ("moved = positions.copy()", "moved, positions = positions, positions.copy()", "copy"),
    ],
    "too_close": [
        (" = short[j, i]", "", "larger vertex first"),
        ("in edges", "in []", "share an edge"),
        (" / 2", "", "twice"),
    ],
    "impossible_triangle": [("return ", "return 2 * ", "half")],
}
