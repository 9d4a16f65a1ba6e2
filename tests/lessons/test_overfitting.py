"""The figures and claims of lesson 7."""

import numpy as np
import pytest
from numpy.polynomial import Polynomial
from pytest import approx
from sklearn.linear_model import Ridge

from coursekit import data, regression
from coursekit.exercises import overfitting as exercises
from coursekit.figures import polynomials
from tests.lessons.saved import printed

AGES, HEIGHTS = data.load("age_height").to_numpy().T
GIRLS = data.load("growth").query("sex == 'female'")
NEW_AGES = AGES + 0.5
NEW_HEIGHTS = np.interp(NEW_AGES, GIRLS.age, GIRLS["median"])


def powers(x, degree):
    return np.vander((np.asarray(x) - 6) / 5, degree + 1, increasing=True)[:, 1:]


def charges(degree):
    """Half the squared error on each held-out example, by NumPy's own polynomial fit."""
    return (Polynomial.fit(AGES, HEIGHTS, degree)(NEW_AGES) - NEW_HEIGHTS) ** 2 / 2


def ridge_errors(penalty):
    model = Ridge(alpha=penalty, solver="svd").fit(powers(AGES, 8), HEIGHTS)
    return model.predict(powers(NEW_AGES, 8)) - NEW_HEIGHTS


@pytest.mark.parametrize(
    "figure",
    [
        "degree 8: J = 0.0000",
        "degree 8:  -27 cm at one,  109 at eleven, -203 at twelve",
        "lowest at degree 2",
        "J(3, 2) = 2\nJ(3, 1) = 1",
        "the cheapest of all is (3.00, 1.00)",
        "held-out cost 0.39",
        "scikit-learn: 114.74  30.42  -5.30   2.97   1.66  -0.80   1.24   1.86   0.28",
        "ours:         114.74  30.42  -5.30   2.97   1.66  -0.80   1.24   1.86   0.28",
    ],
)
def test_the_lesson_computes(figure):
    assert figure in printed("07_overfitting")


def test_held_out_data_choose_the_parabola():
    costs = {degree: charges(degree).mean() for degree in range(1, 9)}
    assert min(costs, key=costs.get) == 2
    assert [costs[2], costs[8]] == approx([0.12, 2.40], abs=0.005)
    for degree in (7, 8):
        assert costs[degree] > costs[1]
        assert charges(degree)[-1] > charges(degree)[:-1].sum() > charges(2)[:-1].sum()


def test_held_out_data_choose_the_penalty():
    costs = {power: np.mean(ridge_errors(10.0**power) ** 2) / 2 for power in range(-8, 3)}
    assert min(costs, key=costs.get) == -3
    assert costs[-3] == approx(0.39, abs=0.005)
    assert max(costs[-4], costs[-2]) < 1.15 * costs[-3]
    assert ridge_errors(1e-8)[-1] < 0 < ridge_errors(1e-6)[-1]  # the lucky dip lies between


def test_a_millimetre_at_six_is_over_twelve_centimetres_at_eleven():
    nudged = Polynomial.fit(AGES, HEIGHTS + 0.1 * (AGES == 6), 8)(11)
    assert nudged - Polynomial.fit(AGES, HEIGHTS, 8)(11) == approx(12.6)
    explorer = polynomials.degree_explorer((AGES, HEIGHTS), powers)
    assert f"predicts {nudged:.0f} cm" in explorer.picture(degree=8, nudge=0.1).caption


def test_the_regularised_cost_by_hand():
    X, y = np.array([[-1.0], [1.0]]), np.array([1.0, 5.0])
    assert [exercises.regularised_cost(np.array([3, s]), X, y, 2) for s in (2, 1)] == [2, 1]


def test_an_enormous_penalty_leaves_the_mean():
    theta = regression.fit(powers(AGES, 8), HEIGHTS, penalty=1e12).x
    assert theta == approx([HEIGHTS.mean(), *[0] * 8], abs=1e-6)


def test_cross_validation_prefers_three_or_four():
    costs = {d: exercises.leave_one_out(powers(AGES, d), HEIGHTS) for d in range(1, 8)}
    assert set(sorted(costs, key=costs.get)[:2]) == {3, 4}
    assert min(costs[6], costs[7]) > 100 * costs[3]
