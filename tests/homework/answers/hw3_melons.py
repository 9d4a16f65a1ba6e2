RIGHT = {
    "six_melons": """
z = 0.2 - 0.3 * melons[:6, 0] + 0.4 * melons[:6, 1]
six_melons = round(sum(squared_hinge(ripe[:6], z)), 3)
""",
    "squared_hinge": """
def squared_hinge(y, z):
    return [max(0, 1 - score if label else 1 + score) ** 2 for label, score in zip(y, z)]
""",
    "melon_cost": """
def melon_cost(theta, X, y, C):
    z = np.c_[np.ones(len(X)), X] @ theta
    return C * sum(squared_hinge(y, z)) + 0.5 * sum(t * t for t in theta[1:])
""",
    "melon_gradient": """
def melon_gradient(theta, X, y, C):
    def J(t):
        return melon_cost(t, X, y, C)
    return np.array([J(theta + h) - J(theta - h) for h in 1e-6 * np.eye(len(theta))]) / 2e-6
""",
    "careful_step": """
def careful_step(cost, gradient, theta, alpha):
    g = gradient(theta)
    while True:
        if cost(theta) - cost(theta - alpha * g) >= 0.5 * alpha * np.dot(g, g):
            theta -= alpha * g
            return theta
        alpha = alpha / 2
""",
    "margin_width": """
from scipy.optimize import minimize
def J(theta, C=0.125):
    shortfalls = np.maximum(0, 1 - (2 * ripe - 1) * (theta[0] + melons @ theta[1:]))
    return C * shortfalls @ shortfalls + theta[1:] @ theta[1:] / 2
margin_width = round(2 / np.hypot(*minimize(J, np.zeros(3)).x[1:]), 3)
""",
    "lazy_intercept": """
grid = np.linspace(-1, 1, 20001)
totals = sum(ripe) * (1 - grid) ** 2 + sum(1 - ripe) * (1 + grid) ** 2
lazy_intercept = round(grid[totals.argmin()], 3)
""",
}

WRONG = {
    "six_melons": [("0.2 -", "-", "leave out"), ("sum(", "np.mean(", "mean loss")],
    "squared_hinge": [
        (" ** 2", "", "plain hinge"),
        ("max(0, ", "(", "maximum before"),
        ("if label", "if not label", "each other's"),
    ],
    "melon_cost": [
        ("theta[1:]", "theta", "not penalised"),
        ("C * sum", "C * np.mean", "not averaged"),
        ("0.5 * ", "", "half"),
    ],
    "melon_gradient": [
        ("/ 2e-6", "/ 2e-6 / np.r_[C, np.ones(len(theta) - 1)]", "lacks its C"),
        ("(t, X, y, C)", "(t, X, y, C / 2)", "brings down a 2"),
        ("(t, X, y, C)", "(t, X, y, C) + t[0] ** 2 / 2", "not penalised"),
    ],
    "careful_step": [
        ("0.5 * alpha * np.dot(g, g)", "0", "any step"),
        ("np.dot(g, g)", "np.linalg.norm(g)", "not its length"),
        ("0.5 * ", "", "never move"),
        (">=", ">", "let equality pass"),
    ],
    "margin_width": [("C=0.125", "C=8", "1/λ"), ("round(2 /", "round(1 /", "half the margin")],
    "lazy_intercept": [("grid) ** 2", "grid)", "plain hinge")],
}
