"""The tour as the compiled loops hold it, and the one way in which they change it.

Every change is made of reversals of a stretch, lesson 13's 2-opt move, and is written in a journal
so that it can be undone. Lengths here are whole numbers of a tiny unit, so sums are exact and
rounding cannot pass for a gain.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import njit

from coursekit.core.arrays import FloatArray, IntArray
from coursekit.tsp.rules import Rule, measure

DEEPEST = 25  # The most reversals in one chain.
JOURNAL = 4096  # The most reversals in one step.

# These loops allocate nothing, so they can do without numba's counting of references to arrays.
# The inner ones are never called from Python, and compile sooner without a way in from it.
_OUTER: dict[str, Any] = {"_nrt": False, "error_model": "numpy"}
_INNER: dict[str, Any] = _OUTER | {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
compiled = njit(cache=True, **_OUTER)
inner = njit(**_INNER)
inlined = njit(forceinline=True, **_INNER)
_measure = inlined(measure)


class Roads(NamedTuple):
    """What the search knows of the cities. It never changes."""

    rule: Rule
    table: FloatArray  # The matrix, or else the points in space.
    symmetric: bool
    ceiling: float  # No entry of the matrix counts for more than this.
    scale: float  # How many tiny units make one of the cities' own.
    starts: IntArray  # Where each city's list begins in `neighbours`.
    neighbours: IntArray  # The lists end to end, each with the nearest first.
    reach: IntArray  # The distance to each of those neighbours.


class Search(NamedTuple):
    """The tour, and the room that the loops work in."""

    tour: IntArray
    position: IntArray  # Where each city is in the tour.
    best: IntArray  # The best tour seen, whenever the present one is longer.
    journal: IntArray  # This step's reversals, as rows of (first position, last position).
    waiting: IntArray  # A ring of the cities whose legs have changed.
    is_waiting: IntArray
    chain: IntArray  # A row per reversal under trial, with the columns named below.
    counts: IntArray  # Named below.


# The loose end, the city it joins, that city's place on the path, the length cut minus the length
# joined, and how many neighbours have been tried.
END, JOINED, CUT, GAIN, TRIED = range(5)
# The tour's length, the lowest so far, steps taken, rows in the journal, the queue's two ends, the
# effort spent on chains, and what a step may spend on average.
LENGTH, BEST, STEPS, WRITTEN, FRONT, BACK, SPENT, EFFORT = range(8)


@inlined
def distance(roads: Roads, a: int, b: int) -> int:
    """The distance from one city to another, in tiny units."""
    table = roads.table
    if roads.rule == Rule.MATRIX:
        return int(min(table[a, b], roads.ceiling) * roads.scale)
    x, y, z = table[a, 0] - table[b, 0], table[a, 1] - table[b, 1], table[a, 2] - table[b, 2]
    return int(_measure(roads.rule, x * x + y * y + z * z) * roads.scale)


@inlined
def wrap(index: int, count: int) -> int:
    """``index % count`` for an index within one lap, without the cost of dividing."""
    return index + count if index < 0 else index - count if index >= count else index


@inlined
def city_at(search: Search, spot: int) -> int:
    """The city at a position of the tour, which may be up to one lap off either end."""
    return int(np.int64(search.tour[wrap(spot, len(search.tour))]))


@inlined
def after(search: Search, city: int, stops: int = 1) -> int:
    """The city that many stops after another, or before it if `stops` is negative."""
    return city_at(search, search.position[city] + stops)


@inner
def reverse(search: Search, first: int, last: int) -> None:
    """Reverse the tour from position `first` forwards to `last`, round the end if need be."""
    tour, position, count = search.tour, search.position, len(search.tour)
    swaps = (wrap(last - first, count) + 1) // 2
    while swaps > 0:
        run = min(swaps, count - first, last + 1)
        for offset in range(run):
            # Unsigned indices spare a check for negative ones, in the hottest loop of all.
            left, right = np.uint64(first + offset), np.uint64(last - offset)
            a, b = np.uint64(tour[left]), np.uint64(tour[right])
            tour[left], tour[right], position[a], position[b] = b, a, right, left
        first, last, swaps = wrap(first + run, count), wrap(last - run, count), swaps - run


@inlined
def wake(search: Search, city: int) -> None:
    """Put a city in the queue for repair, unless it is there already."""
    if not search.is_waiting[city]:
        search.is_waiting[city] = True
        search.waiting[search.counts[BACK]] = city
        search.counts[BACK] = wrap(search.counts[BACK] + 1, len(search.waiting))


@inner
def two_opt(roads: Roads, search: Search, a: int, b: int, c: int, d: int) -> None:
    """Where the tour reads a b … c d in either direction, replace a–b and c–d by a–c and b–d."""
    position, count = search.position, len(search.tour)
    if after(search, a) != b:
        a, b, c, d = d, c, b, a
    first, last = position[b], position[c]
    # Reversing all the rest gives the same tour, walked the other way. That may be less work.
    if roads.symmetric and 2 * wrap(last - first, count) > count:
        first, last = position[d], position[a]
    reverse(search, first, last)
    row = search.counts[WRITTEN]
    search.journal[row, 0], search.journal[row, 1] = first, last
    search.counts[WRITTEN] += 1
    for city in (a, b, c, d):
        wake(search, city)
