"""The figures and claims of lesson 5."""

import numpy as np
import pytest
from pytest import approx

from coursekit import data, regression
from tests.lessons.saved import printed

AGES, HEIGHTS = data.load("age_height").to_numpy().T


@pytest.mark.parametrize(
    "figure",
    ["J(80, 5) = 241.57 / 18 = 13.42", "7.40", "θ = (75.343, 6.382),  J = 0.4567", "117 cm"],
)
def test_the_lesson_computes(figure):
    assert figure in printed("05_age_and_height")


def test_the_two_lines_by_hand():
    a = [3.6, 0.6, -1.1, -3.9, -4.6, -5.5, -6.5, -6.9, -8.4]
    b = [2.6, 1.6, 1.9, 1.1, 2.4, 3.5, 4.5, 6.1, 6.6]
    assert np.dot(b, b) == approx(133.17)
    assert regression.cost((80, 5), AGES, HEIGHTS) == approx(np.dot(a, a) / 18)
    assert regression.cost((75, 7), AGES, HEIGHTS) == approx(np.dot(b, b) / 18)


def test_claims_in_the_prose():
    best = regression.fit(AGES, HEIGHTS)
    assert round(regression.cost((75, 7), AGES, HEIGHTS) / best.cost) == 16
    assert np.sqrt(2 * best.cost) == approx(0.96, abs=0.005)
    assert round(HEIGHTS.mean() - HEIGHTS[0]) == 27
    for intercept, slope in [(84, 5), (66, 8)]:
        assert intercept + slope * AGES.mean() == approx(HEIGHTS.mean(), abs=0.5)
    assert regression.cost((75.5, 6.35), AGES, HEIGHTS) < 1


def test_shoes_slide_the_bowl():
    bare, shod = regression.fit(AGES, HEIGHTS), regression.fit(AGES, HEIGHTS + 3)
    assert shod.x - bare.x == approx([3, 0], abs=1e-9)
    assert shod.cost == approx(bare.cost)
