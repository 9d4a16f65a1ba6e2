"""The figures and claims of lesson 1."""

import math
import re

import numpy as np
import pytest
from scipy.optimize import minimize

from tests.lessons.saved import printed

SHOPS = np.array([(1, 3), (2, 2), (2, 6), (5, 2), (13, 12)])
COSTS = {
    "total distance": lambda site: sum(far(site)),
    "squared distance": lambda site: sum(d**2 for d in far(site)),
    "worst distance": lambda site: max(far(site)),
}


def far(site):
    return [math.dist(site, shop) for shop in SHOPS]


def test_the_site_worked_by_hand():
    assert far((5, 6)) == [5, 5, 3, 4, 10]
    assert [cost((5, 6)) for cost in COSTS.values()] == [27, 175, 10]
    assert "J(5, 6) = 27.00" in printed("01_cost_functions")


def test_grid_and_scipy_find_the_same_three_sites():
    found = {name: minimize(f, (10, 3), method="Nelder-Mead") for name, f in COSTS.items()}
    for name, result in found.items():
        assert result.nfev < 400
        site = re.search(rf"best by {name}: \((.*?), (.*?)\)", printed("01_cost_functions"))
        assert result.x == pytest.approx([float(site[1]), float(site[2])], abs=0.1)
    total, squared, worst = (result.x for result in found.values())
    assert squared == pytest.approx(SHOPS.mean(axis=0), abs=1e-3)
    assert worst == pytest.approx((SHOPS[0] + SHOPS[4]) / 2, abs=1e-2)
    assert round(math.dist(total, worst)) == 6


def test_the_challenge_can_be_met_on_the_sliders():
    assert COSTS["total distance"]((2.5, 3.25)) < 23


def test_the_stars_stand_on_the_sites_of_the_table():
    for site in ("(2.6, 3.3)", "(4.6, 5)", "(7, 7.5)"):
        assert f"close in on {site}" in printed("01_cost_functions")


def test_roots_of_distances_move_the_depot_to_a_shop():
    grid = [(east / 10, north / 10) for east in range(141) for north in range(141)]
    assert min(far(min(grid, key=lambda site: sum(map(math.sqrt, far(site)))))) == 0
