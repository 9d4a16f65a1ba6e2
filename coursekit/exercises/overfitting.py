"""Exercises on overfitting, held-out data and regularisation."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from coursekit import regression
from coursekit.checking.checker import exercise, question
from coursekit.core.arrays import FloatArray
from coursekit.exercises.age_and_height import AGES, HEIGHTS

if TYPE_CHECKING:
    from coursekit.figures.picture import Picture

ONE_FEATURE = (np.array([[1.0], [2.0]]), np.array([2.0, 8.0]))
TWO_FEATURES = (np.array([[1.0, 2.0], [0.0, -1.0], [3.0, 1.0]]), np.array([4.0, 0.5, -2.0]))
MODELS_AND_DATA = [
    (np.array([1.0, 2.0]), *ONE_FEATURE),
    (np.array([2.0, -1.0, 3.0]), *TWO_FEATURES),
]


by_hand = question(
    130,
    why="At 8.5 the feature u is 0.5 and u² is 0.25, so h = 115 + 32 × 0.5 − 4 × 0.25 = 130 cm.",
    hints=["Turn the age into u first. The two features are then u and u²."],
)
by_hand.mistake("You put in the age itself. The features are powers of u = (x − 6) / 5.", 98)
by_hand.mistake("The second feature is u², and you use u twice.", 129)
by_hand.mistake("θ₂ is negative, so its term lowers the curve.", 132)
by_hand.mistake("Square u alone, and then multiply by θ₂.", 135)
by_hand.mistake("You subtract 6 from the age, and do not divide by 5.", 170)
by_hand.mistake("That is the straight part. Add the term in u².", 131)


perfect_fit = question(
    "d",
    why="A polynomial of degree 19 has 20 parameters, enough to pass through any 20 points with "
    "different ages. It would do so for random heights too, so its zero says nothing about growth.",
    hints=["Count the parameters. Would the cost be any higher if the heights were shuffled?"],
)
perfect_fit.mistake("Would the cost have been any higher with faulty measurements?", "a")
perfect_fit.mistake("The cost looks only at the 20 ages measured, and not between them.", "b")
perfect_fit.mistake("Zero really is the lowest cost, so the search has done its job.", "c")


SPLITS = [
    (*ONE_FEATURE, np.array([[3.0]]), np.array([10.0])),
    (np.array([[0.0], [1.0], [3.0]]), np.array([1.0, 4.0, 4.0]), *ONE_FEATURE),
    (np.array([[0.0, 1], [1, 0], [2, 2], [4, 1]]), np.array([1.0, 3, 2, 7]), *TWO_FEATURES),
]


@exercise(
    cases=SPLITS,
    hints=[
        "Two calls: `regression.fit` on one pair of arrays, and `regression.cost` on the other.",
        "`regression.fit(X, y).x` is θ. Only the training examples may have a say in it.",
    ],
)
def held_out_cost(X: FloatArray, y: FloatArray, X_new: FloatArray, y_new: FloatArray) -> float:
    theta = regression.fit(X, y).x
    return regression.cost(theta, X_new, y_new)


held_out_cost.mistake(
    "That is the training cost. Score the fitted θ on the new examples.",
    lambda X, y, X_new, y_new: held_out_cost(X, y, X, y),
)
held_out_cost.mistake(
    "You fit to the new examples, so they are no longer held out. Fit to `X` and `y`.",
    lambda X, y, X_new, y_new: held_out_cost(X_new, y_new, X_new, y_new),
)
held_out_cost.mistake(
    "You fit to all the examples together, so the model has seen the answers. Fit to `X` and `y`.",
    lambda X, y, X_new, y_new: held_out_cost(np.r_[X, X_new], np.r_[y, y_new], X_new, y_new),
)
held_out_cost.mistake(
    "The two sets have changed places. Fit to `X` and `y`, and score on the new examples.",
    lambda X, y, X_new, y_new: held_out_cost(X_new, y_new, X, y),
)
held_out_cost.mistake(
    "`regression.cost` wants θ, the features and the targets, in that order. "
    "θ is the `.x` of the result that `regression.fit` returns.",
    lambda X, y, X_new, y_new: regression.cost(cast(Any, regression.fit(X, y)), X_new, y_new),
)
held_out_cost.mistake(
    "You give the MSE. The cost J is half of it.", lambda *split: 2 * held_out_cost(*split)
)


@exercise(
    cases=[(*MODELS_AND_DATA[0], 3.0), (*MODELS_AND_DATA[1], 0.5), (*MODELS_AND_DATA[1], 0.0)],
    hints=[
        "A is the old cost, `regression.cost(theta, X, y)`. Add `penalty` times B.",
        "B adds up the squares of `theta[1:]`, and divides by 2m, where m is `len(y)`.",
    ],
)
def regularised_cost(theta: FloatArray, X: FloatArray, y: FloatArray, penalty: float) -> float:
    m = len(y)
    A = np.sum((theta[0] + X @ theta[1:] - y) ** 2) / (2 * m)
    B = np.sum(theta[1:] ** 2) / (2 * m)
    return A + penalty * B


def _with_size(size: Callable[[FloatArray], Any]) -> Callable[..., float]:
    """The regularised cost, with `size(theta)` in place of the sum of the squares."""
    return lambda t, X, y, penalty: regression.cost(t, X, y) + penalty * size(t) / (2 * len(y))


regularised_cost.mistake(
    "You penalise θ₀ too. The sum starts at θ₁: use `theta[1:]`.", _with_size(lambda t: t @ t)
)
regularised_cost.mistake(
    "You square the sum of the parameters, so they can cancel. Square each, and then add.",
    _with_size(lambda t: t[1:].sum() ** 2),
)
regularised_cost.mistake("The parameters are not squared.", _with_size(lambda t: t[1:].sum()))
regularised_cost.mistake("That is A alone. Add λ times B.", _with_size(lambda t: 0))
regularised_cost.mistake(
    "B is not divided by 2m.", lambda t, X, y, p: regularised_cost(t, X, y, 2 * len(y) * p)
)
regularised_cost.mistake(
    "B is divided by 2 and not by m.", lambda t, X, y, p: regularised_cost(t, X, y, len(y) * p)
)
regularised_cost.mistake(
    "B is divided by m rather than 2m.", lambda t, X, y, p: regularised_cost(t, X, y, 2 * p)
)
regularised_cost.mistake(
    "A mean of the squared parameters divides by their number. B divides by 2m, for m examples.",
    lambda t, X, y, p: regularised_cost(t, X, y, p * len(y) / len(t[1:])),
)
regularised_cost.mistake(
    "`/ 2 * m` divides by 2 and then multiplies by m. Write `/ (2 * m)`.",
    lambda t, X, y, p: regularised_cost(t, X, y, p * len(y) ** 2),
)
regularised_cost.mistake(
    "You leave out λ. Multiply B by `penalty`.", lambda t, X, y, p: regularised_cost(t, X, y, 1)
)


huge_penalty = question(
    "b",
    why="Every penalised parameter is driven to zero, which leaves h(x) = θ₀. That one is not "
    "charged, and the best constant under squared error is the mean of the targets.",
    hints=["Which parameters does B charge for? What is the best choice of the one that is left?"],
)
huge_penalty.mistake("That would need θ₀ = 0 as well. Is θ₀ in the penalty?", "a")
huge_penalty.mistake("The slope θ₁ is in the penalty, just as the higher powers are.", "c")
huge_penalty.mistake("That is what happens with no penalty, when only the errors count.", "d")


remedies = question(
    "bca",
    letters=True,
    why="The first model is poor even on its training examples, so it underfits. The second is "
    "near the floor on both sets. The third fits its examples far more closely than the noise "
    "allows, and fails on others, so it overfits.",
    hints=[
        "Compare each training cost with the cost of the noise alone. Which is far above it, and "
        "which far below?",
        "A larger λ makes the curve stiffer, and always raises the training cost.",
    ],
)
remedies.mistake("A larger λ makes a model stiffer. Which of them is too stiff already?", "acb")
remedies.mistake("Two close costs are not enough. Both can be far above the noise.", "cca")
remedies.mistake("Two close costs are not enough. Both can be far above the noise.", "cba")
remedies.mistake("No model can do better on new girls than the noise allows.", "bba")
remedies.mistake("The second model's small gap is normal. Compare its costs with the noise.", "baa")


def _leaving_out_at_work(answer: Callable[..., Any]) -> "Picture":
    from coursekit.figures import polynomials

    degrees = range(1, 8)
    powers = ((AGES[:, None] - 6) / 5) ** np.array(degrees)
    return polynomials.left_out(degrees, [answer(powers[:, :d], HEIGHTS.copy()) for d in degrees])


@exercise(
    cases=[SPLITS[1][:2], SPLITS[2][:2], (AGES[:, None], HEIGHTS)],
    hints=[
        "Loop over the rows. For row i, `keep = np.arange(len(y)) != i` is a mask of the others.",
        "Fit to `X[keep]` and `y[keep]`. `X[~keep]` is the row left out, still shaped as a table.",
    ],
    draw=_leaving_out_at_work,
)
def leave_one_out(X: FloatArray, y: FloatArray) -> np.floating:
    costs = []
    for i in range(len(y)):
        keep = np.arange(len(y)) != i
        theta = regression.fit(X[keep], y[keep]).x
        costs.append(regression.cost(theta, X[~keep], y[~keep]))
    return np.mean(costs)


def _without(i: int, X: FloatArray, y: FloatArray) -> tuple[FloatArray, FloatArray]:
    return np.delete(X, i, axis=0), np.delete(y, i)


leave_one_out.mistake(
    "That is the training cost: each fit still sees the example that it is scored on.",
    lambda X, y: regression.fit(X, y).cost,
)
leave_one_out.mistake(
    "You score each fit on the examples that it was fitted to. Score it on the one left out.",
    lambda X, y: np.mean([regression.fit(*_without(i, X, y)).cost for i in range(len(y))]),
)
leave_one_out.mistake(
    "You score each fit on all the examples. Score it only on the one left out.",
    lambda X, y: np.mean([held_out_cost(*_without(i, X, y), X, y) for i in range(len(y))]),
)
leave_one_out.mistake(
    "That is the sum of the costs. Return their mean.", lambda X, y: len(y) * leave_one_out(X, y)
)
leave_one_out.mistake(
    "The cost of one example is half its squared error.", lambda X, y: 2 * leave_one_out(X, y)
)


def _reshaped(rest: Callable[..., Any], one: Callable[..., Any]) -> Callable[..., Any]:
    """Leave-one-out that takes the other rows by `rest(array, i)`, and row i by `one`."""
    return lambda X, y: np.mean(
        [held_out_cost(rest(X, i), rest(y, i), one(X, i), one(y, i)) for i in range(len(y))]
    )


SHAPES = (
    "The features must stay a table, with one target for each row. `X[i]` is not a table, "
    "`np.delete` needs `axis=0`, and `+` adds arrays rather than joining them. Use a mask."
)
leave_one_out.mistake(SHAPES, _reshaped(lambda a, i: np.delete(a, i, 0), lambda a, i: a[i]))
leave_one_out.mistake(SHAPES, _reshaped(np.delete, lambda a, i: a[[i]]))
leave_one_out.mistake(SHAPES, _reshaped(lambda a, i: a[:i] + a[i + 1 :], lambda a, i: a[[i]]))


typing_slip = question(
    "c",
    why="Under absolute error a point pulls with the same strength however far away it is, so "
    "eight good points outweigh one bad one. Under squared error its pull grows with its distance.",
    hints=["In lesson 2, which moved less when one value became huge: the mean or the median?"],
)
typing_slip.mistake("A more flexible curve follows the wrong height even more closely.", "a")
typing_slip.mistake("A penalty flattens the line, and θ₀ is still pulled up by the slip.", "b")
typing_slip.mistake("That changes the shape of the bowl, and the best line stays the same.", "d")


largest_rate = question(
    0.5,
    tolerance=0.005,
    why="J = (θ₁ − 2)² / 2 + 6θ₁² / 4 has the derivative (θ₁ − 2) + 3θ₁, so its curvature is 4, "
    "and descent settles for α < 2 / 4. A penalty makes a bowl steeper.",
    hints=[
        "Differentiate J twice to find its curvature c.",
        "Each step multiplies the distance to the minimum by 1 − cα. When does that reach −1?",
    ],
)
largest_rate.mistake("That is the limit for A alone. The penalty has curvature too.", 2)
largest_rate.mistake("That rate lands on the minimum in one step. Larger ones settle too.", 0.25)
largest_rate.mistake("That is the curvature. What limit does it put on α?", 4)
largest_rate.mistake("The second derivative of θ₁² is 2, rather than 1.", 1)


new_curve = question(
    "d",
    why="In months the same line has a slope twelve times smaller, so B is 144 times smaller while "
    "A is as it was. The balance between them has changed. The other three keep every pair of "
    "lines in the same order, or reach the same bottom by another way.",
    hints=["For each change, ask whether two lines could swap places in the order of their costs."],
)
new_curve.mistake("Of two positive numbers, the smaller also has the smaller root.", "a")
new_curve.mistake("That multiplies A and λB alike, so no two lines change places.", "b")
new_curve.mistake("The cost is one bowl, so every descent that settles ends at its bottom.", "c")
