"""Exercises on minibatches, schedules, momentum, Adam and loss curves."""

import math
from collections.abc import Callable
from itertools import permutations
from typing import Any

import numpy as np

from coursekit import optimize, regression
from coursekit.checking.checker import exercise, question
from coursekit.core.arrays import FloatArray, IntArray
from coursekit.regression import definition


@exercise(
    cases=[(10, 5, 1), (10, 3, 2), (7, 10, 3), (1000, 32, 5)],
    hints=[
        "Count the batches of one epoch first. The examples that are left over make one more.",
        "`np.ceil` rounds up.",
    ],
)
def count_steps(m: int, b: int, epochs: int) -> int:
    return epochs * int(np.ceil(m / b))


count_steps.mistake(
    "You round down, so the examples that are left over are never used.",
    lambda m, b, epochs: epochs * (m // b),
)
count_steps.mistake(
    "A small last batch still takes one whole step. Round up.", lambda m, b, epochs: epochs * m / b
)
count_steps.mistake(
    "Each epoch has its own last batch. Round up first, and then multiply.",
    lambda m, b, epochs: math.ceil(epochs * m / b),
)
count_steps.mistake(
    "When the batches fit exactly, nothing is left over for an extra step.",
    lambda m, b, epochs: epochs * (m // b + 1),
)
count_steps.mistake("That is only one epoch.", lambda m, b, epochs: count_steps(m, b, 1))


_X, _Y = np.array([1.0, 2.0, 0.5, 3.0, 1.5]), np.array([20.0, 24.0, 19.0, 31.0, 21.0])


@exercise(
    cases=[
        (np.array([10.0, 2.0]), _X[:2], _Y[:2], np.array([1, 0]), 1, 0.1),
        (np.array([12.0, 4.0]), _X, _Y, np.array([3, 0, 4, 2, 1]), 2, 0.2),
        (np.array([16.0, 7.0]), _X, _Y, np.array([2, 4, 1, 0, 3]), 3, 0.05),
    ],
    hints=[
        "Which distance does each time belong to, after the first line of the function?",
        "Try five examples and b = 2 by hand. Which examples does the loop reach?",
    ],
)
def one_epoch(
    theta: FloatArray, x: FloatArray, y: FloatArray, order: IntArray, b: int, alpha: float
) -> FloatArray:
    for first in range(0, len(y), b):
        rows = order[first : first + b]
        theta = theta - alpha * regression.gradient(theta, x[rows], y[rows])
    return theta


one_epoch.mistake(
    "You shuffle x and not y, so each distance is paired with another delivery's time.",
    lambda theta, x, y, order, b, alpha: one_epoch(theta, x, y[np.argsort(order)], order, b, alpha),
)
one_epoch.mistake(
    "The loop stops before the last, smaller batch.",
    lambda theta, x, y, order, b, alpha: _without_leftovers(theta, x[order], y[order], b, alpha),
)
one_epoch.mistake(
    "Both faults are still there. Look at the pairing of x with y, and at the last batch.",
    lambda theta, x, y, order, b, alpha: _without_leftovers(theta, x[order], y, b, alpha),
)
one_epoch.mistake(
    "You no longer shuffle. Take the examples in the given `order`.",
    lambda theta, x, y, order, b, alpha: one_epoch(theta, x, y, np.sort(order), b, alpha),
)


def _without_leftovers(
    theta: FloatArray, x: FloatArray, y: FloatArray, b: int, alpha: float
) -> FloatArray:
    used = len(y) // b * b
    return one_epoch(theta, x[:used], y[:used], np.arange(used), b, alpha)


def _judge_schedule(rates: Any, t: IntArray) -> str | None:
    alphas = np.asarray(rates, dtype=float)
    if alphas.shape not in ((), t.shape) or not np.all(alphas >= 0):
        return "Return a rate, 0 or more, for each entry of the array `t`."
    # Along each direction a step multiplies the distance by 1 − cα, and adds α times a noise of
    # size 1. So the mean squared distance has two parts, which need no random numbers.
    start, noise = 0.0, 0.0
    with np.errstate(all="ignore"):
        for c in (1.0, 0.1):
            squares = np.broadcast_to((1 - c * alphas) ** 2, t.shape)
            after = np.append(np.cumprod(squares[::-1])[::-1], 1)
            start, noise = start + 1000**2 * after[0], noise + np.sum(alphas**2 * after[1:])
    if start + noise < 0.18**2:
        return None
    if not start + noise < 2 * 1000**2 and alphas.max() > 2:
        return "The walk diverges: some rates are too large for the steep direction."
    fault = "The walk arrives, but it is still too noisy. Your late rates are too large."
    if start > noise:
        fault = "The walk has not arrived in the gentle direction. Your rates add up to too little."
    return f"A typical run ends {np.sqrt(start + noise):.3g} from the minimum. {fault}"


@exercise(
    cases=[(np.arange(1, 10_001),)],
    judge=_judge_schedule,
    hints=[
        "Begin with a rate that is large and safe: lesson 6 gave the limit, 2/c.",
        "Try the form a / (1 + t / n). It stays near a for about n steps, and then falls like 1/t.",
        "In the gentle direction each step does a tenth as much. Make up for that in a × n.",
    ],
)
def schedule(t: IntArray) -> FloatArray:
    return 1 / (1 + t / 25)


schedule.mistake(
    "That is right for a curvature of 1. In the gentle direction it shrinks long before the walk "
    "has arrived.",
    lambda t: 1 / t,
)


def _bowl(theta: FloatArray) -> FloatArray:
    """The gradient of θ₀² / 2 + 2θ₁²."""
    return theta * [1, 4]


Gradient = Callable[[FloatArray], FloatArray]


@exercise(
    cases=[
        (_bowl, np.array([2.0, 1.0]), 0.1, 0.5, 2),
        (_bowl, np.array([-3.0, 2.0]), 0.3, 0.8, 5),
    ],
    hints=[
        "Set the velocity to 0 once, before the loop.",
        "In each step, first update the velocity from the gradient at the present θ. Then move.",
    ],
)
def roll(
    gradient: Gradient, theta: FloatArray, alpha: float, beta: float, steps: int
) -> FloatArray:
    velocity = np.zeros_like(theta)
    for _ in range(steps):
        velocity = beta * velocity + gradient(theta)
        theta = theta - alpha * velocity
    return theta


roll.mistake(
    "The velocity is forgotten between steps, which leaves plain descent.",
    lambda gradient, theta, alpha, beta, steps: roll(gradient, theta, alpha, 0, steps),
)
roll.mistake(
    "You multiply the gradient by 1 − β. That is Adam's mean; this velocity takes all of it.",
    lambda gradient, theta, alpha, beta, n: roll(gradient, theta, alpha * (1 - beta), beta, n),
)
roll.mistake(
    "β multiplies only the old velocity, and not the new gradient.",
    lambda gradient, theta, alpha, beta, steps: roll(gradient, theta, alpha * beta, beta, steps),
)
roll.mistake(
    "You move uphill. Subtract α times the velocity.",
    lambda gradient, theta, alpha, beta, steps: roll(gradient, theta, -alpha, beta, steps),
)
roll.mistake(
    "You are one step behind. Update the velocity before you move.",
    lambda gradient, theta, alpha, beta, steps: roll(gradient, theta, alpha, beta, steps - 1),
)


other_units = question(
    "c",
    why="Every gradient is 3,600 times as large, and so is its root mean square, so their ratio "
    "does not change (apart from the tiny ε). Plain descent would take steps 3,600 times as long. "
    "Adam's α is a distance in the units of θ, whatever the units of the cost.",
    hints=["What happens to the gradient? Follow that through the top and bottom of the fraction."],
)
other_units.mistake("That is what plain descent would do. Adam also divides by something.", "a")
other_units.mistake("The divisor is the root of a mean of squares. How much does it grow?", "b")
other_units.mistake("The divisor grows, but so does the mean gradient above it.", "d")


def troubled_runs(seed: int = 0) -> dict[str, FloatArray]:
    """Four runs, each with one fault, as rows: the epoch, the training and the validation cost."""
    rng = np.random.default_rng(seed)

    def run(
        m: int, rate: float, epochs: int, *, useless: int = 0, sort: bool = False
    ) -> FloatArray:
        X = rng.normal(size=(m + 1000, 3 + useless)) * np.r_[1, 1, 1, np.full(useless, 0.3)]
        y = 1.5 + X[:, :3].sum(axis=1) / 2 + rng.normal(size=len(X))
        rows = np.argsort(y[:m]) if sort else np.arange(m)
        history = optimize.minibatch_descent(
            definition.gradient,
            np.zeros(4 + useless),
            X[rows],
            y[rows],
            batch_size=5,
            epochs=epochs,
            learning_rate=rate,
            record_every=1,
            shuffle=not sort,
            seed=rng,
        ).history
        costs = [
            [definition.cost(theta, X[part], y[part]) for theta in history["x"]]
            for part in (slice(m), slice(m, None))
        ]
        return np.array([history["step"] * 5 / m, *costs])

    return {
        "Run 1": run(200, 0.15, 6, sort=True),
        "Run 2": run(100, 0.05, 40, useless=80),
        "Run 3": run(200, 0.0006, 6),
        "Run 4": run(200, 0.6, 6),
    }


diagnosis = question(
    "cdab",
    letters=True,
    why="Run 1 repeats itself in every epoch, so the order of the examples is not random. In run 2 "
    "the search works and the model overfits. Run 3 is smooth and still falling. Run 4 arrived at "
    "once, and has been on a high noise floor ever since.",
    hints=[
        "In which run do the two curves part? The search itself is working there.",
        "Two runs are rough. Does the roughness look random, or does it follow the epochs?",
    ],
)
_CLUES = [
    "Look again at run 1. Compare one epoch with the next: would chance do that?",
    "Look again at run 2. Its training cost is fine, so what is the other curve saying?",
    "Look again at run 3. It is smooth, and it has not stopped falling.",
]
for _letters in map("".join, permutations("abcd")):
    _wrong = [clue for clue, a, b in zip(_CLUES, _letters, diagnosis.value, strict=False) if a != b]
    if _wrong:
        diagnosis.mistake(_wrong[0], _letters)


@exercise(
    cases=[(0.1, 0.0, 2.0), (0.3, 0.5, 2.0), (0.02, 0.6, 0.5), (0.9, 0.2, 3.0)],
    hints=[
        "`np.roots([1, p, q])` solves r² + p·r + q = 0, even when the roots are complex.",
        "`np.abs` gives the size of a complex number too. The larger root decides.",
    ],
)
def shrinkage(alpha: float, beta: float, c: float) -> float:
    roots = np.roots([1, -(1 + beta - alpha * c), beta])
    return float(np.abs(roots).max())


shrinkage.mistake(
    "That is the factor of plain descent. β is missing.", lambda alpha, beta, c: abs(1 - alpha * c)
)
shrinkage.mistake(
    "That holds only when the roots are complex. Here they may be real.",
    lambda alpha, beta, c: beta**0.5,
)
shrinkage.mistake(
    "The roots can be complex, and then `np.sqrt` of a negative float gives `nan`. Use `np.roots`.",
    lambda alpha, beta, c: (half := abs(1 + beta - alpha * c) / 2) + np.sqrt(half**2 - beta),
)
shrinkage.mistake(
    "You take the smaller root. Its part dies away first, and the larger one is left.",
    lambda alpha, beta, c: beta / shrinkage(alpha, beta, c),
)
