"""The cases that need no annealing: a handful of cities, or cities in a line."""

from itertools import permutations

import numpy as np

from coursekit.arrays import IntArray
from coursekit.tsp.cities import Cities, distances
from coursekit.tsp.rules import Rule

MOST_BY_BRUTE_FORCE = 9


def exact_tour(cities: Cities) -> IntArray | None:
    """The shortest tour where it can be had at once, and otherwise None."""
    if len(cities) <= MOST_BY_BRUTE_FORCE:
        return _brute_force(cities)
    if cities.rule == Rule.GLOBE:
        return _round_great_circle(cities)
    if cities.rule in (Rule.PLANE, Rule.EUC_2D, Rule.CEIL_2D):
        return _along_line(cities)
    return None


def _brute_force(cities: Cities) -> IntArray:
    orders = permutations(range(1, len(cities)))
    tours = np.array([(0, *rest) for rest in orders if rest[:1] <= rest[-1:]])
    return tours[distances(cities)[tours, np.roll(tours, -1, axis=1)].sum(axis=1).argmin()]


def _along_line(cities: Cities) -> IntArray | None:
    """Out to the far end and back is the best that can be done on a line."""
    offsets = cities.space[:, :2] - cities.space[0, :2]
    x, y = offsets[np.abs(offsets).sum(axis=1).argmax()]
    if np.abs(offsets @ [y, -x]).max() > 1e-12 * (x * x + y * y):
        return None
    if cities.rule != Rule.PLANE and (np.hypot(*offsets.T) % 1).any():
        return None  # Where distances are rounded, skipping a city on the way out can pay.
    return np.argsort(offsets @ [x, y], kind="stable")


def _round_great_circle(cities: Cities) -> IntArray | None:
    """The globe's straight lines are great circles, such as the equator: go round in order."""
    across, along, normal = np.linalg.svd(cities.space, full_matrices=False)[2]
    if np.abs(cities.space @ normal).max() > 1e-12:
        return None
    return np.argsort(np.arctan2(cities.space @ along, cities.space @ across), kind="stable")
