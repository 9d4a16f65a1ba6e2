"""The figures and claims of lesson 4."""

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import approx_fprime, brentq, minimize

from coursekit.exercises.constraints import CAPACITY, ORDER, PLANTS, A, B, cheapest_plan
from coursekit.figures import plants
from coursekit.optimize import gradient_descent
from tests.lessons.functions import defined_in
from tests.lessons.saved import printed

NAME = "04_constraints"


@pytest.fixture(scope="module")
def lesson():
    return defined_in(NAME, a=A, b=B, capacity=CAPACITY, order=ORDER, brentq=brentq)


def by_scipy(cost, capacity, order):
    fill = {"type": "eq", "fun": lambda theta: theta.sum() - order}
    bounds = [(0, most) for most in capacity]
    return minimize(cost, capacity / 2, bounds=bounds, constraints=fill, tol=1e-10).x


@pytest.mark.parametrize(
    ("figure", "times"),
    [
        ("J(30, 30, 40) = £3,025", 1),
        ("North -20.0, River -60.0, Hill -20.0: -100.0 tonnes", 1),
        ("North makes 43.45", 1),
        ("North makes 40.05", 1),
        ("no answer", 1),
        ("North 40.0, River 37.5, Hill 22.5", 1),
        ("North 40.0, River 40.0, Hill 20.0: 100.0 tonnes in all, at a cost of 2,680", 2),
        ("North: £10.0 a tonne\nRiver: £0.0 a tonne\n Hill: £0.0 a tonne", 1),
    ],
)
def test_the_lesson_computes(figure, times):
    assert printed(NAME).count(figure) == times


@pytest.mark.parametrize("north", [25.0, 39.0, 47.0])
def test_every_gradient_by_finite_differences(lesson, north):
    plan = np.array([north, 80 - north, 20])
    assert approx_fprime(plan, lesson.cost) == approx(lesson.marginal(plan), abs=1e-3)
    assert lesson.penalised(north, 0) == approx(lesson.cost(plan))
    estimate = approx_fprime([north], lesson.penalised, 1e-6, 3).item()
    assert estimate == approx(lesson.penalised_slope(north, 3), abs=1e-3)


@pytest.mark.parametrize("w", [0, 1, 3, 4, 5, 7, 10, 100])
def test_the_breach_and_the_weights_at_which_descent_settles(lesson, w):
    assert lesson.penalised_slope(40 + 10 / (0.9 + 2 * w), w) == approx(0, abs=1e-9)
    run = gradient_descent(lambda north: lesson.penalised_slope(north, w), 20, learning_rate=0.2)
    assert run.converged == (w < 5)


@pytest.mark.parametrize("seed", range(10))
def test_the_projection_is_the_nearest_feasible_plan(lesson, seed):
    point = np.random.default_rng(seed).uniform(-30, 90, 3)
    nearest = by_scipy(lambda theta: np.sum((theta - point) ** 2) / 100, CAPACITY, ORDER)
    assert lesson.nearest_feasible(point) == approx(nearest, abs=0.01)


@pytest.mark.parametrize("seed", range(10))
def test_equal_marginal_costs_give_the_cheapest_plan(seed):
    rng = np.random.default_rng(seed)
    a, b, capacity = rng.uniform(5, 40, 5), rng.uniform(0.1, 1, 5), rng.uniform(10, 50, 5)
    firm = plants.Firm(list("ABCDE"), a, b, capacity, rng.uniform(0.1, 0.9) * capacity.sum())
    cheapest = by_scipy(lambda theta: firm.cost(theta) / 100, capacity, firm.order)
    assert cheapest_plan(a, b, capacity, firm.order) == approx(cheapest, abs=0.01)
    assert firm.supply(firm.level()) == approx(cheapest, abs=0.01)


def test_what_capacity_and_orders_are_worth(lesson):
    def lowest(north=40, river=60, order=ORDER):
        return lesson.cost(cheapest_plan(A, B, np.array([north, river, 50]), order))

    assert lesson.marginal(cheapest_plan(A, B, CAPACITY, ORDER)) == approx([30, 40, 40])
    assert 3025 - lowest() == approx(345)
    assert lowest() - lowest(north=41) == approx(9.61, abs=0.005)
    assert lowest() - lowest(north=50) == approx(61, abs=0.5)
    assert lowest(north=52) > lowest(north=53) == approx(lowest(north=100))
    assert lowest(river=61) == approx(lowest())
    assert (lowest(order=100.001) - lowest()) / 0.001 == approx(40, abs=0.01)
    assert (
        "= £10.00 a tonne" in plants.capacity_explorer(PLANTS, ORDER).picture(capacity=40).caption
    )
