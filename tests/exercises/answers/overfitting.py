import numpy as np
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_squared_error


def with_ones(X):
    return np.column_stack([np.ones(len(X)), X])


def mse(X, y, X_new, y_new):
    return mean_squared_error(y_new, LinearRegression().fit(X, y).predict(X_new))


def fit_term(theta, X, y):
    return np.mean((with_ones(X) @ theta - y) ** 2) / 2


def by_leverage(X, y):
    """Each left-out error is the ordinary error over one minus that example's leverage."""
    hat = with_ones(X) @ np.linalg.pinv(with_ones(X))
    return np.mean(((hat @ y - y) / (1 - np.diag(hat))) ** 2) / 2


RIGHT = {
    "predict": lambda t, X: [t[0] + sum(row * t[1:]) for row in X],
    "more_examples": "D",
    "held_out_cost": lambda *split: mse(*split) / 2,
    "regularised_cost": lambda t, X, y, p: fit_term(t, X, y) + p / 2 / len(y) * t[1:] @ t[1:],
    "huge_penalty": "b.",
    "leave_one_out": by_leverage,
}

WRONG = {
    "predict": [
        (lambda t, X: X.dot(t[1:]), "intercept"),
        (lambda t, X: np.dot(X, t), "one more entry"),
        (lambda t, X: t[0] + t[1:] * X, "added up"),
    ],
    "more_examples": [("a", "faulty"), ("b", "between"), ("c", "done its job")],
    "held_out_cost": [
        (mse, "MSE"),
        (lambda X, y, a, b: mse(X, y, X, y) / 2, "training cost"),
        (lambda X, y, a, b: mse(np.vstack([X, a]), [*y, *b], a, b) / 2, "seen the answers"),
    ],
    "regularised_cost": [
        (lambda t, X, y, p: fit_term(t, X, y) + p * sum(t**2) / (2 * len(y)), "θ₀"),
        (lambda t, X, y, p: fit_term(t, X, y) + p * sum(t[1:] ** 2), "not divided by 2m"),
        (lambda t, X, y, p: fit_term(t, X, y) + sum(t[1:] ** 2) / (2 * len(y)), "leave out λ"),
    ],
    "huge_penalty": [("a", "θ₀"), ("c", "slope"), ("d", "no penalty")],
    "leave_one_out": [
        (lambda X, y: mse(X, y, X, y) / 2, "training cost"),
        (lambda X, y: by_leverage(X, y) * len(y), "mean"),
        (lambda X, y: by_leverage(X, y) * 2, "half"),
    ],
}
