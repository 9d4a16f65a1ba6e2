"""Exercises on finding the best line by gradient descent."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from coursekit import regression
from coursekit.checking.checker import exercise, question
from coursekit.core.arrays import FloatArray
from coursekit.exercises import age_and_height
from coursekit.exercises.age_and_height import AGES, HEIGHTS, LINES_AND_DATA, OWN_DATA, THREE, TWO
from coursekit.regression import definition

if TYPE_CHECKING:
    from coursekit.figures.picture import Picture


@exercise(
    cases=LINES_AND_DATA,
    hints=[
        "Find the errors first: `theta[0] + theta[1] * x - y`.",
        "The first entry is the mean of the errors. The second is the mean of the errors times x.",
    ],
)
def gradient(theta: FloatArray, x: FloatArray, y: FloatArray) -> FloatArray:
    error = theta[0] + theta[1] * x - y
    return np.array([np.mean(error), np.mean(error * x)])


gradient.mistake(
    "The sign is flipped. The gradient points uphill, and an error is prediction minus target.",
    lambda theta, x, y: -gradient(theta, x, y),
)
gradient.mistake(
    "You leave sums. Divide them by m, the number of examples.",
    lambda theta, x, y: len(y) * gradient(theta, x, y),
)
gradient.mistake(
    "You divide by 2m. The 2 cancelled against the one from the square, which leaves m.",
    lambda theta, x, y: gradient(theta, x, y) / 2,
)
gradient.mistake(
    "You keep the 2 from the square. It cancels against the 2 in 2m.",
    lambda theta, x, y: 2 * gradient(theta, x, y),
)
gradient.mistake(
    "Both entries are the mean error. For the slope, multiply each error by its x.",
    lambda theta, x, y: gradient(theta, x, y)[[0, 0]],
)
gradient.mistake(
    "You multiply two means. Multiply each error by its own x first, and then take the mean.",
    lambda theta, x, y: gradient(theta, x, y)[0] * np.array([1, x.mean()]),
)
gradient.mistake(
    "Put the derivative for the intercept first.", lambda theta, x, y: gradient(theta, x, y)[::-1]
)
gradient.mistake(age_and_height.SWAPPED, lambda theta, x, y: gradient(theta[::-1], x, y))
gradient.mistake(OWN_DATA, lambda theta, x, y: gradient(theta, AGES, HEIGHTS))


def _descent_at_work(answer: Callable[..., Any]) -> "Picture":
    from coursekit.figures import narrow_valley

    counts = [*range(13), 30, 100, 300, 1000]
    walk = [answer(np.array([66.0, 6.4]), AGES.copy(), HEIGHTS.copy(), 0.04, n) for n in counts]
    return narrow_valley.trails(AGES, HEIGHTS, {"Your descent: 1,000 steps at α = 0.04": walk})


@exercise(
    cases=[
        (np.array([1.0, 2.0]), *TWO, 0.1, 1),
        (np.array([-1.0, 0.5]), *THREE, 0.05, 3),
        (np.array([80.0, 5.0]), AGES, HEIGHTS, 0.02, 20),
    ],
    hints=[
        "Repeat `steps` times: find the gradient at the present θ, and subtract α times it.",
        "With arrays, `theta = theta - alpha * ...` moves both parameters at once.",
    ],
    draw=_descent_at_work,
)
def descend(
    theta: FloatArray, x: FloatArray, y: FloatArray, alpha: float, steps: int
) -> FloatArray:
    for _ in range(steps):
        theta = theta - alpha * regression.gradient(theta, x, y)
    return theta


def _in_turns(theta: FloatArray, x: FloatArray, y: FloatArray, alpha: float, steps: int) -> Any:
    for j in [0, 1] * steps:
        theta[j] -= alpha * gradient(theta, x, y)[j]
    return theta


descend.mistake(
    "You move θ₀ and then work out θ₁'s derivative at the new point. Find both, and then move.",
    _in_turns,
)
descend.mistake(
    "You walk uphill. Subtract the gradient.", lambda t, x, y, a, n: descend(t, x, y, -a, n)
)
descend.mistake(
    "You find the gradient once. It changes as θ moves, so find it again inside the loop.",
    lambda t, x, y, a, n: t - n * a * gradient(t, x, y),
)
descend.mistake(
    "Only one step counts. Is `return` inside the loop, or does each step start from the first θ?",
    lambda t, x, y, a, n: descend(t, x, y, a, 1),
)
descend.mistake("You take one step too few.", lambda t, x, y, a, n: descend(t, x, y, a, n - 1))
descend.mistake("You take one step too many.", lambda t, x, y, a, n: descend(t, x, y, a, n + 1))
descend.mistake(
    "You leave out the learning rate. Multiply the gradient by `alpha`.",
    lambda t, x, y, a, n: descend(t, x, y, 1, n),
)
descend.mistake(OWN_DATA, lambda t, x, y, a, n: descend(t, AGES, HEIGHTS, a, n))


def troubled_runs() -> dict[str, FloatArray]:
    """Four descents from line A that each have a fault, as a row of θ for each step."""
    faults: list[Callable[[FloatArray], FloatArray]] = [
        lambda theta: 0.01 * gradient(theta, AGES, HEIGHTS)[0],
        lambda theta: 0.0463 * gradient(theta, AGES, HEIGHTS),
        lambda theta: 0.00002 * gradient(theta, AGES, HEIGHTS),
        lambda theta: -0.0003 * gradient(theta, AGES, HEIGHTS),
    ]
    runs = {}
    for number, step in enumerate(faults, 1):
        thetas = [np.array([80.0, 5.0])]
        for _ in range(200):
            thetas.append(thetas[-1] - step(thetas[-1]))
        runs[f"run {number}"] = np.array(thetas)
    return runs


diagnosis = question(
    "dbac",
    letters=True,
    why="Run 1 moves both parameters by the same amount, and stops once the mean error is zero, "
    "which is anywhere on the valley's floor. Run 2 swings from side to side, ever wider. Run 3 "
    "falls, but very slowly. Run 4 climbs steadily, with no swing.",
    hints=[
        "Two runs get worse. In which of them does the slope swing from side to side?",
        "Two runs get better. Compare how far θ₀ moves with how far θ₁ moves.",
    ],
)
CLIMBS = "Look again at the two runs that get worse. A rate that is too large jumps over the floor."
FALLS = "Look again at the two runs that get better. Which has come to rest, and which still moves?"
diagnosis.mistake(CLIMBS, "dcab").mistake(CLIMBS, "acdb").mistake(FALLS, "abdc")
diagnosis.mistake("Give the cause of each run in turn, and not the run for each cause.", "cbda")


months = question(
    "c",
    why="Every x is 12 times larger, so the mean of x², which makes most of the steep curvature, "
    "is 144 times larger. The limit falls to 0.00033, and the condition number rises to 39,000.",
    hints=["Which entry of the Hessian grows most when every x is multiplied by 12?"],
)
months.mistake("The best line is the same, but its slope is a new number, in a new bowl.", "a")
months.mistake("The Hessian holds the mean of x², as well as the mean of x.", "b")
months.mistake("Larger features make the bowl steeper, and a steeper bowl needs a smaller α.", "d")


@exercise(
    cases=[(np.array([1.0, 5.0]),), (np.array([-2.0, 0.0, 8.0]),), (AGES,)],
    hints=[
        "Subtract the mean from every entry, and divide by the standard deviation.",
        "Arrays have the methods `.mean()` and `.std()`.",
    ],
)
def standardise(x: FloatArray) -> FloatArray:
    return (x - x.mean()) / x.std()


standardise.mistake(
    "Division binds more tightly than subtraction. Put brackets round the subtraction.",
    lambda x: x - x.mean() / x.std(),
)
standardise.mistake(
    "You divide by the variance. The standard deviation is its square root.",
    lambda x: (x - x.mean()) / x.var(),
)
standardise.mistake(
    "Your standard deviation divides by m − 1, as pandas does. Here divide by m, as NumPy does.",
    lambda x: (x - x.mean()) / x.std(ddof=1),
)
standardise.mistake("That is centred. Now divide by the spread.", lambda x: x - x.mean())
standardise.mistake("That is scaled. Subtract the mean first.", lambda x: x / x.std())
OWN_SCALE = "You use the mean and spread of the lesson's ages. Take them from the `x` passed in."
standardise.mistake(OWN_SCALE, lambda x: (x - AGES.mean()) / AGES.std())
standardise.mistake(OWN_SCALE, lambda x: (x - AGES.mean()) / AGES.std().round(2))


@exercise(
    cases=[
        (np.array([10.0, 4.0]), 3.0, 2.0),
        (np.array([-1.0, 1.5]), -4.0, 0.5),
        (np.array([113.6, 16.5]), 6.0, 2.58),
    ],
    hints=[
        "Put u = (x − mean) / spread into θ₀ + θ₁u, and multiply out.",
        "What multiplies x is the slope. Everything else is the intercept, the height at x = 0.",
    ],
)
def in_original_units(theta: FloatArray, mean: float, spread: float) -> FloatArray:
    # θ₀ + θ₁(x - mean) / spread  =  (θ₀ - slope * mean) + slope * x
    slope = theta[1] / spread
    return np.array([theta[0] - slope * mean, slope])


in_original_units.mistake(
    "The slope is right. But θ₀ is the height at the mean, and the intercept is the height at 0.",
    lambda t, mean, spread: [t[0], t[1] / spread],
)
in_original_units.mistake(
    "The slope is right. Going back from the mean to 0 takes height away: check the sign.",
    lambda t, mean, spread: in_original_units(t, -mean, spread),
)
in_original_units.mistake(
    "The slope is right. Use that new slope, rather than θ₁, to work out the intercept.",
    lambda t, mean, spread: [t[0] - t[1] * mean, t[1] / spread],
)
in_original_units.mistake(
    "θ₁ is the growth over one whole spread. Divide by the spread rather than multiplying.",
    lambda t, mean, spread: in_original_units(t, mean, 1 / spread),
)
in_original_units.mistake(
    "That would turn a standardised feature back into x. The parameters change in another way.",
    lambda t, mean, spread: t * spread + mean,
)
in_original_units.mistake(
    "Put the intercept first.", lambda t, mean, spread: in_original_units(t, mean, spread)[::-1]
)


_INTERCEPT, _SLOPE = definition.best(AGES[:, None], HEIGHTS)
height_at_30 = question(
    float(_INTERCEPT + 30 * _SLOPE),
    tolerance=0.5,
    why="75.343 + 6.382 × 30 is about 267 cm, taller than a door.",
    hints=["The best line is h(x) = 75.343 + 6.382x."],
)
height_at_30.mistake("That is the growth alone. Add the intercept.", 30 * _SLOPE)
height_at_30.mistake("That is a sensible height. What does the line say?", 163)
height_at_30.mistake("Nearly. Keep more digits of θ, and round only at the end.", 266)
height_at_30.mistake("That is in metres. Give centimetres.", 2.67)
height_at_30.mistake(
    "Those parameters belong to the standardised age. Use the line in years.",
    HEIGHTS.mean() + 30 * _SLOPE * AGES.std(),
)
