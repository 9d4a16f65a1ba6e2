"""Exercises on units, the backward pass and symmetry, and a look back over Part VII."""

import math
from itertools import combinations
from typing import Any

import numpy as np

from coursekit.checking.checker import exercise, question
from coursekit.core.arrays import FloatArray

without_tanh = question(
    "a",
    why="Each feature would be linear in x, and a weighted sum of linear functions is linear. Any "
    "number of such units is logistic regression with extra parameters. All the bending comes "
    "from the activation function.",
    hints=["Take two units, put aⱼ = uⱼ into the score, and collect the terms in x₁ and x₂."],
)
without_tanh.mistake("A corner needs something that treats the two sides differently.", "b")
without_tanh.mistake("Is x ever multiplied by x? The weights multiply only each other.", "c")
without_tanh.mistake("More units add more terms, but what kind of function is their sum?", "d")


def _judge_band(theta: Any, low: float, high: float) -> str | None:
    numbers = np.asarray(theta, dtype=float)
    if numbers.shape != (7,):
        return "Return seven numbers: θ₀, then w₀, w₁ and v for each of the two units."
    units, width = numbers[1:].reshape(2, 3), high - low

    def says_one(shares: list[float]) -> Any:
        x = low + width * np.array(shares)
        return numbers[0] + np.tanh(units[:, 0] + x[:, None] * units[:, 1]) @ units[:, 2] >= 0

    inside, left = says_one([0.05, 0.25, 0.5, 0.75, 0.95]), says_one([-100, -2, -0.3, -0.05])
    right = says_one([1.05, 1.3, 3, 100])
    if inside.all() and not left.any() and not right.any():
        return None
    if left[0] != right[-1]:
        return "Your score ends on different sides of 0. One unit must undo the rise of the other."
    if left[0]:
        return "Far from the band your score is not below 0. Which parameter lowers it everywhere?"
    if not inside.any():
        return (
            "Your score is below 0 inside the band too. Each unit's u should be zero at one edge, "
            "and steep enough for its activation to be near 1 or −1 in the middle of the band."
        )
    return (
        "You have a band, but its edges are in the wrong places. Steeper units make sharper ones."
    )


@exercise(
    cases=[(1.0, 3.0), (-5.0, -1.0), (2.0, 2.02), (-30.0, 70.0), (-0.5, 0.25)],
    judge=_judge_band,
    hints=[
        "A unit with u = w₁·(x − low) steps from −1 to 1 at `low`. What is its w₀?",
        "Subtract a step at `high` from a step at `low`. What is that inside, and outside?",
        "A narrow band needs steep steps, so let w₁ depend on the width.",
    ],
)
def band(low: float, high: float) -> FloatArray:
    steep = 10 / (high - low)
    # The first step minus the second is about 2 inside the band, and 0 outside it.
    return np.array([-1, -steep * low, steep, 1, -steep * high, steep, -1])


band.mistake(
    "A unit steps where w₀ + w₁x = 0. Check the sign of each w₀.",
    lambda low, high: band(-high, -low),
)


@exercise(
    cases=[(0.5, 1.5, 2.0), (-0.3, 2.0, 0.7), (1.2, -0.6, -1.5)],
    hints=[
        "Go through the forward lines from the last to the first. Which of them use w?",
        "tanh's derivative is 1 − tanh(u)². Which variable holds tanh(u)?",
    ],
)
def slopes(w: float, v: float, x: float) -> tuple[float, float]:
    u = w * x
    a = np.tanh(u)
    z = v * a
    slope_z = -1 / (1 + np.exp(z))
    slope_v, slope_a = slope_z * a, slope_z * v
    slope_u = slope_a * (1 - a**2)
    return slope_u * x + w, slope_v  # w is used twice, so it gets two shares


def _slopes_with(w: float, v: float, x: float, *, adds: bool, of_a: bool) -> tuple[float, float]:
    a = math.tanh(w * x)
    slope_z = -1 / (1 + math.exp(v * a))
    return slope_z * v * (1 - (a if of_a else w * x) ** 2) * x + adds * w, slope_z * a


slopes.mistake(
    "The penalty's share of w's slope is lost. A value that is used twice gets the sum of both.",
    lambda w, v, x: np.subtract(slopes(w, v, x), (w, 0)),
)
slopes.mistake(
    "The derivative of tanh needs the square of its result, and you square its input.",
    lambda w, v, x: _slopes_with(w, v, x, adds=True, of_a=False),
)
slopes.mistake(
    "Both faults are still there. Compare each line with the forward line that it undoes.",
    lambda w, v, x: _slopes_with(w, v, x, adds=False, of_a=False),
)
slopes.mistake("Return w's slope first, and then v's.", lambda w, v, x: slopes(w, v, x)[::-1])


@exercise(
    cases=[(2.0, 5.0, 3.0, 4.0), (-0.5, 13.0, -12.0, 5.0)],
    hints=[
        "Differentiate r² = a² + b² with respect to a. That gives ∂r/∂a in terms of a and r.",
        "Each share is `slope` times the derivative of r with respect to that input.",
    ],
)
def hypot_shares(slope: float, r: float, a: float, b: float) -> tuple[float, float]:
    return slope * a / r, slope * b / r


hypot_shares.mistake(
    "That is the derivative of r alone. The chain rule multiplies it by `slope`.",
    lambda slope, r, a, b: hypot_shares(1, r, a, b),
)
hypot_shares.mistake(
    "The 2 from the square and the ½ from the root cancel. You keep only the 2.",
    lambda slope, r, a, b: hypot_shares(slope, r, 2 * a, 2 * b),
)
hypot_shares.mistake(
    "The 2 from the square and the ½ from the root cancel. You keep only the ½.",
    lambda slope, r, a, b: hypot_shares(slope, 2 * r, a, b),
)
hypot_shares.mistake(
    "You differentiate a² + b², and leave out the root.",
    lambda slope, r, a, b: (2 * slope * a, 2 * slope * b),
)
hypot_shares.mistake(
    "Give a's share first, and then b's.", lambda slope, r, a, b: hypot_shares(slope, r, b, a)
)


same_start = question(
    "b",
    why="Equal units give equal activations, so they get equal gradients, take equal steps and "
    "stay equal, on any batch. The network has one feature, many times over. The start must be "
    "random in order to break this symmetry; being away from 0 is not enough.",
    hints=["Compare the gradients of two units at the first step. What about the second step?"],
)
same_start.mistake("No weight is 0 now, so the backward pass does reach the units.", "a")
same_start.mistake("What could make one unit's step differ from another's?", "c")
same_start.mistake("Every unit sees the same batch, so its noise is the same for all.", "d")


copies = question(
    384,
    why="The four units can stand in 4 × 3 × 2 × 1 = 24 orders, and each can be flipped or not, in "
    "2⁴ = 16 ways. That makes 24 × 16. The count grows very quickly with the number of units.",
    hints=[
        "Count the orders of the units, and the choices of which to flip. They are independent."
    ],
)
copies.mistake("That counts the orders. Each unit can be flipped too.", 24)
copies.mistake("That counts the flips. The units can change places too.", 16)
copies.mistake("Every order goes with every choice of flips, so multiply the two counts.", 40)
copies.mistake("Each unit can be flipped on its own, and not only all of them together.", 48)
copies.mistake("Include the θ that you started with.", 383)


@exercise(
    cases=[
        (np.array([3.0]), np.array([1.0]), 2.0),
        (np.array([1.0, 5.0, 2.5]), np.array([4.0, 4.5, -1.0]), 0.8),
    ],
    hints=[
        "The log of 1 / (A·B) is −log A − log B. Take minus that.",
        "One of the two terms has no error in it. Drop it, and take the mean of the other.",
    ],
)
def heavy_tailed_cost(predicted: FloatArray, y: FloatArray, width: float) -> float:
    errors = predicted - y
    return float(np.mean(np.log(1 + (errors / width) ** 2)))


heavy_tailed_cost.mistake(
    "That is the log-likelihood, which we want high. A cost is minus that.",
    lambda predicted, y, width: -heavy_tailed_cost(predicted, y, width),
)
heavy_tailed_cost.mistake(
    "You add the losses. Take their mean.",
    lambda predicted, y, width: len(y) * heavy_tailed_cost(predicted, y, width),
)
heavy_tailed_cost.mistake(
    "You keep the term log(πs), which no prediction can change. Leave it out.",
    lambda predicted, y, width: heavy_tailed_cost(predicted, y, width) + np.log(np.pi * width),
)
heavy_tailed_cost.mistake(
    "The width is missing.", lambda predicted, y, width: heavy_tailed_cost(predicted, y, 1)
)
heavy_tailed_cost.mistake(
    "The log is missing. It turns the product of the densities into a sum.",
    lambda predicted, y, width: -np.mean(1 / (1 + ((predicted - y) / width) ** 2)),
)


stuck_at = question(
    "c",
    why="log 1000 = 6.91 is the cross-entropy of giving every class the same probability, a "
    "perplexity of 1,000. So the model has learned nothing, not even which tokens are common. A "
    "perfectly level curve suggests that the steps are zero: check the rate and the gradient.",
    hints=["Work out the perplexity. What does it cost to know nothing?"],
)
stuck_at.mistake("Overfitting makes the training cost low. Is this one low?", "a")
stuck_at.mistake("A noise floor is rough, and lies below the starting cost.", "b")
stuck_at.mistake("Just counting which tokens are common would do better than this.", "d")


what_changes = question(
    "bd",
    letters=True,
    why="A prior adds a penalty, and a different noise gives a different loss, so both change the "
    "cost and move its minimum. Adam, the batch size and the way of finding the gradient belong to "
    "the search. On a convex cost they change only how soon we arrive.",
    hints=["For each one, ask whether you would have to rewrite the formula for J."],
)
what_changes.mistake("One more of them changes the formula for J: it adds a term.", "d")
what_changes.mistake("One more of them changes the formula for J: it changes the loss.", "b")
what_changes.mistake("Give the letters in alphabetical order.", "db")
for _letters in ("".join(each) for size in range(1, 6) for each in combinations("abcde", size)):
    if set(_letters) - set(what_changes.value):
        what_changes.mistake("You include a change to the search. Would J itself differ?", _letters)
