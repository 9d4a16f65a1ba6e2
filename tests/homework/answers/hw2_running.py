RIGHT = {
    "ordinary_forecast": """
theta = regression.fit(weeks, times).x
ordinary_forecast = round(theta[0] + 44 * theta[1], 1)
""",
    "weighted_cost": """
def weighted_cost(theta, x, y, w):
    squares = [c * (theta[0] + theta[1] * a - b) ** 2 for a, b, c in zip(x, y, w)]
    return sum(squares) / (2 * sum(w))
""",
    "weighted_gradient": """
def weighted_gradient(theta, x, y, w):
    def J(t):
        return weighted_cost(t, x, y, w)
    return [(J(theta + step) - J(theta - step)) / 2e-5 for step in 1e-5 * np.eye(2)]
""",
    "weighted_line": """
def weighted_line(x, y, w):
    at_zero, *at_ones = (np.array(weighted_gradient(t, x, y, w)) for t in np.eye(3, 2, -1))
    return tuple(np.linalg.solve(at_ones - at_zero, -at_zero))
""",
    "library_forecast": """
slope, intercept = np.polyfit(weeks, times, 1, w=2 ** ((weeks - 40) / 10))
library_forecast = round(intercept + 44 * slope, 1)
""",
    "held_out_error": """
def held_out_error(x, y, half_life, held):
    n = len(x) - held
    a, b = weighted_line(x[:n], y[:n], 2 ** ((x[:n] - x[-1]) / half_life))
    return np.mean((a + b * x[n:] - y[n:]) ** 2) ** 0.5
""",
    "window_error": """
def error_of(k, end=32):
    line = np.polynomial.Polynomial.fit(weeks[:end][-k:], times[:end][-k:], 1)
    return losses.rmse(times[-8:], line(weeks[-8:]))
window_error = round(min(map(error_of, [4, 8, 16, 32])), 2)
""",
}

WRONG = {
    "ordinary_forecast": [("44", "40", "last run")],
    "weighted_cost": [
        ("2 * sum(w)", "2 * len(w)", "sum of the weights"),
        ("c * (", "c * c * (", "squared along"),
        ("2 * sum(w)", "sum(w)", "2 in the denominator"),
    ],
    "weighted_gradient": [
        ("2e-5", "4e-5", "cancels"),
        ("(t, x, y, w)", "(t, x, y, w**0)", "not used"),
    ],
    "weighted_line": [("-at_zero))", "-at_zero))[::-1]", "intercept first")],
    "library_forecast": [("/ 10", "/ 5", "roots"), ("weeks - 40", "40 - weeks", "oldest")],
    "held_out_error": [
        (" ** 0.5", "", "root"),
        ("x[n:] - y[n:]", "x[:n] - y[:n]", "training examples"),
        ("2 ** (", "np.exp(", "halve"),
    ],
    "window_error": [
        ("end=32", "end=40", "held-out weeks"),
        ("rmse", "mse", "root"),
        ("return losses", "return 0.5**0.5 * losses", "half the MSE"),
    ],
}
