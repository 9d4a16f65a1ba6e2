RIGHT = {
    "first_week": "first_week = round(soup_cost(np.median(demand[:7]), demand[:7], 2, 7), 2)",
    "soup_cost": """
def soup_cost(theta, y, over, under):
    total = 0
    for wanted in y:
        total += over * (theta - wanted) if theta > wanted else under * (wanted - theta)
    print(total)
    return float(total) / len(y)
""",
    "soup_slope": """
def soup_slope(theta, y, over, under):
    rise = soup_cost(theta + 1e-5, y, over, under) - soup_cost(theta - 1e-5, y, over, under)
    return rise / 2e-5
""",
    "best_amount": "best_amount = sorted(demand)[63]",
    "descend": """
def descend(slope, start, alpha, steps):
    path = np.full(steps + 1, start)
    for k in range(steps):
        path[k + 1] = path[k] - alpha * slope(path[k]) / (k + 1)
    return path
""",
    "weather_gradient": """
def weather_gradient(theta, y, cold, over, under):
    on_cold = soup_slope(theta[0] + theta[1], y[cold], over, under) * cold.mean()
    on_mild = soup_slope(theta[0], y[~cold], over, under) * (~cold).mean()
    return on_cold + on_mild, on_cold
""",
    "cold_extra": "cold_extra = round(sorted(demand[cold])[28] - sorted(demand[~cold])[42], 1)",
}

WRONG = {
    "first_week": [("2, 7)", "7, 2)", "swapped"), ("np.median", "np.mean", "week's mean")],
    "soup_cost": [
        (" / len(y)", "", "total loss"),
        ("(wanted - theta)", "(theta - wanted)", "gain"),
        ("return float(total) / len(y)", "pass", "`return`"),
    ],
    "soup_slope": [
        ("rise /", "-rise /", "sign"),
        ("/ 2e-5", "/ 2e-5 * len(y)", "divide by the number"),
    ],
    "best_amount": [("[63]", "[18]", "swapped"), ("sorted(demand)[63]", "demand.mean()", "mean")],
    "descend": [
        (" / (k + 1)", "", "never shrinks"),
        ("return path", "return path[1:]", "begin with"),
        ("] - alpha", "] + alpha", "uphill"),
    ],
    "weather_gradient": [
        ("on_cold + on_mild,", "on_mild,", "every day counts"),
        (", on_cold\n", ", on_cold / cold.mean()\n", "all the days"),
    ],
    "cold_extra": [(" - sorted(demand[~cold])[42]", "", "whole amount")],
}
