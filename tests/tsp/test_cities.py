import math

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.spatial.distance import cdist
from sklearn.metrics.pairwise import haversine_distances

from coursekit import tsp

TRIANGLE = [(0, 0), (3, 0), (3, 4)]
MATRIX = [[0, 2, 9], [2, 0, 8], [9, 8, 0]]


@pytest.mark.parametrize("form", [list, np.array, pd.DataFrame])
def test_length_includes_the_way_home(form):
    assert tsp.length(form(TRIANGLE), pd.Series([2, 0, 1])) == 12


def test_distances_match_scipy_and_scikit_learn():
    points = np.random.default_rng(0).uniform([-90, -180], [90, 180], (50, 2))
    assert tsp.distances(points) == approx(cdist(points, points))
    places = pd.DataFrame(points, columns=["lat", "lon"])
    assert tsp.distances(places) == approx(6371.0088 * haversine_distances(np.radians(points)))


def test_the_date_line_and_the_poles():
    table = tsp.distances(pd.DataFrame({"lat": [0, 0, 90, -90], "lon": [179.5, -179.5, 0, 77]}))
    assert [table[0, 1], table[2, 3]] == approx([111.195, math.pi * 6371.0088], rel=1e-5)


@pytest.mark.parametrize(
    ("tour", "message"),
    [
        ([0, 1, 1], "city 1 is at positions 1 and 2 and city 2 is missing"),
        ([0, 1], "city 2 is missing"),
        ([], "city 0 is missing"),
        ([1, 2, 3], "position 2 holds 3.*subtract 1"),
        ([0, 1, -1], "position 2 holds -1"),
        ([0, 1.5, 2], "position 1 holds 1.5"),
        ([0, 1, 2, 0], "Leave off the last"),
        (["Rome", "Oslo", "Riga"], "not by its name; got 'Rome'"),
    ],
)
def test_a_tour_must_be_a_permutation(tour, message):
    with pytest.raises(ValueError, match=message):
        tsp.length(TRIANGLE, tour)


@pytest.mark.parametrize(
    ("cities", "message"),
    [
        ([], "at least one city"),
        (MATRIX, "tsp.from_matrix"),
        ([(0, 0), (1, np.nan)], "missing value in row 1"),
        ([(0, 0), (1e200, 0)], "larger unit"),
        ("places.csv", "tsp.read"),
        (np.zeros((1_000_001, 2)), "limit is 1,000,000"),
    ],
)
def test_bad_cities(cities, message):
    with pytest.raises(ValueError, match=message):
        tsp.anneal(cities)


def test_take_renumbers():
    cities = tsp.from_matrix(MATRIX, names="abc").take([2, 0])
    assert (cities.names, tsp.length(cities, [0, 1])) == (["c", "a"], 18)


@pytest.mark.parametrize("form", [list, np.array, pd.Series])
def test_take_by_a_mask(form):
    for cities in (tsp.from_matrix(MATRIX, "abc"), tsp.Cities("abc", tsp.Rule.PLANE, np.eye(3, 2))):
        kept = cities.take(form([False, True, True]))
        assert (kept.names, kept.distance(0, 1)) == (["b", "c"], cities.distance(1, 2))


@pytest.mark.parametrize("chosen", [[], [False] * 3, [True, False], [3], ["a"], [0.5], [[0, 1]]])
def test_take_refuses_what_chooses_no_cities(chosen):
    with pytest.raises((ValueError, IndexError)):
        tsp.from_matrix(MATRIX).take(chosen)


def test_names_in_place_of_indices_are_named_as_the_mistake():
    cities = tsp.from_matrix([[0, 1], [1, 0]], names=["Bern", "Rome"])
    with pytest.raises(ValueError, match="by its index, not by its name; got 'Rome'"):
        tsp.length(cities, ["Rome", "Bern"])
    with pytest.raises(ValueError, match="not by its name; got 'Bern'"):
        cities.distance("Bern", "Rome")


def test_indices_read_as_text_are_not_taken_for_names():
    assert tsp.length([(0, 0), (3, 0), (3, 4)], ["0.0", "1.0", "2.0"]) == 12
