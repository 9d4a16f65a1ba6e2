"""The figures and claims of lesson 13."""

import itertools
import math
import re

import networkx as nx
import numpy as np
import pytest
from scipy.optimize import LinearConstraint, milp

from coursekit.exercises.travelling_salesperson import capitals
from tests.lessons.functions import defined_in
from tests.lessons.saved import printed

NAME = "13_travelling_salesperson"
CAPITALS, KM = capitals()
SHORTEST = 16_028


@pytest.fixture(scope="module")
def lesson():
    return defined_in(NAME, combinations=itertools.combinations, km=KM)


@pytest.mark.parametrize(
    "figure",
    [
        "878 + 753 + 747 + 1264 + 1365 + 1107 = 6,114 km",
        *(f"{count} orders: 5,137 km by Paris London Berlin Bern Rome" for count in (720, 120, 60)),
        "tours, 2 years",
        "tours, 809 years",
        "tours, 9,830,412 years",
        "20,493 km. The same tour as ours: True",
    ],
)
def test_the_lesson_computes(figure):
    assert figure in printed(NAME)


def test_forgetting_the_way_home_costs_500_km(lesson):
    D = np.array(re.findall(r"^\d [A-Z]\w+" + 6 * r" +(\d+)", printed(NAME), re.M), dtype=int)
    orders = itertools.permutations(range(6))
    careless = min(orders, key=lambda tour: lesson.length(tour, D) - D[tour[-1], tour[0]])
    assert lesson.length(careless, D) == 5137 + 500
    assert D[careless[-1], careless[0]] == D.max() == 1870


def test_the_yardstick_is_the_proved_optimum():
    """Give each city two legs at least cost, and forbid separate loops until there are none."""
    legs = np.array(list(itertools.combinations(range(len(KM)), 2)))
    rules = [LinearConstraint([(legs == city).any(axis=1) for city in range(len(KM))], 2, 2)]
    while True:
        costs = np.array(KM)[*legs.T]
        found = milp(
            costs, integrality=1, bounds=(0, 1), constraints=rules, options={"mip_rel_gap": 0}
        )
        loops = list(nx.connected_components(nx.Graph(legs[found.x > 0.5].tolist())))
        if len(loops) == 1:
            break
        for loop in loops:
            rules.append(LinearConstraint(np.isin(legs, list(loop)).all(axis=1), ub=len(loop) - 1))
    assert (len(KM), round(found.fun), math.comb(len(KM), 2)) == (37, SHORTEST, 666)


def test_nearest_neighbour_always_pays_with_a_long_leg(lesson):
    assert round(100 * (20_493 / SHORTEST - 1)) == 28
    for start in range(len(KM)):
        tour = lesson.nearest_neighbour(start, KM)
        legs = np.array(KM)[tour, np.roll(tour, -1)]
        assert legs[-10:].max() > 4 * np.median(legs)


def test_reversals_beat_swaps_and_both_stick(lesson):
    swaps, reversals = (
        np.array([lesson.local_search(lesson.random_tour(s), KM, move)[-1][0] for s in range(20)])
        / SHORTEST
        for move in (lesson.swap, lesson.reverse)
    )
    assert reversals.max() < swaps.min()
    assert 1.2 < np.median(swaps) < 1.35
    assert round(reversals[0], 2) == 1.05
    assert 1 < reversals[:10].min() < 1.01
    assert len(set(reversals[:10])) == 10
