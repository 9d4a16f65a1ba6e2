"""The state of one search: it prepares the compiled loops' arrays, and reads them back."""

import math

import numpy as np

from coursekit.core.arrays import FloatArray, IntArray
from coursekit.tsp.cities import Cities
from coursekit.tsp.compiled import steps, tours
from coursekit.tsp.compiled.greedy import greedy_tour
from coursekit.tsp.neighbours import Pairs
from coursekit.tsp.rules import measure

# What a step may spend on its chains. Scattered towns would take three quarters of the first.
# A herd gains more from having many tours than from the best repair of each.
THOROUGH, HASTY = 5_000, 2_000


class TourState:
    """The present tour and the best so far, from `start`, with new legs from `neighbours`."""

    def __init__(self, cities: Cities, start: IntArray, neighbours: Pairs) -> None:
        count = len(cities)
        self._cities, self._neighbours = cities, neighbours
        if cities.matrix is None:
            table, ceiling = cities.space, math.inf
            longest, bits = measure(cities.rule, (np.ptp(table, axis=0) ** 2).sum()), 40
        else:
            # A leg longer than the whole start is in no better tour. Counting it for less than it
            # is does no harm, and leaves the bits to the legs that matter.
            table = cities.matrix
            open_roads = count * table.max(where=table < np.inf, initial=0)
            ceiling = 16 * min(cities.legs(start).sum(), open_roads) or 1.0
            longest, bits = min(table.max(), ceiling), 58 - count.bit_length()
        scale = 2.0 ** min(bits - math.frexp(longest)[1], 1000)
        self.roads = tours.Roads(
            rule=cities.rule,
            table=np.require(table, requirements=["C", "W"]),
            symmetric=cities.symmetric,
            ceiling=float(ceiling),
            scale=scale,
            starts=np.searchsorted(neighbours[0], np.arange(count + 1)),
            neighbours=neighbours[1],
            reach=_in_tiny_units(cities.distance(*neighbours), ceiling, scale),
        )
        self._begin(start, THOROUGH)

    def _begin(self, start: IntArray, effort: int) -> None:
        self._search = tours.Search(
            tour=start.astype(np.int32),
            position=np.argsort(start).astype(np.int32),
            best=start.astype(np.int32),
            journal=np.zeros((tours.JOURNAL, 2), dtype=int),
            waiting=np.zeros(len(start) + 1, dtype=int),
            is_waiting=np.zeros(len(start), dtype=bool),
            chain=np.zeros((tours.DEEPEST + 1, 5), dtype=int),
            counts=np.zeros(8, dtype=int),
        )
        legs = _in_tiny_units(self._cities.legs(start), self.roads.ceiling, self.roads.scale)
        self._search.counts[[tours.LENGTH, tours.BEST]] = legs.sum()
        self._search.counts[tours.EFFORT] = effort

    def start_afresh(self, rng: np.random.Generator) -> None:
        """Forget all tours so far, and begin again from a new one."""
        self._begin(greedy_tour(self._cities, self._neighbours, rng), HASTY)

    @property
    def taken(self) -> int:
        """How many steps have been taken from the starting tour."""
        return int(self._search.counts[tours.STEPS])

    def take_steps(self, count: int, temperature: float, rng: np.random.Generator) -> int:
        """Take `count` steps at one temperature, and return how many were accepted."""
        # Metropolis's rule: an exponential draw with mean T exceeds Δ with probability exp(−Δ/T).
        allowances = rng.exponential(min(temperature * self.roads.scale, 1e300), count)
        dice = rng.integers(2**63, size=(count, 6))
        return steps.take_steps(self.roads, self._search, dice, allowances)

    @property
    def cost(self) -> float:
        """The length of the present tour."""
        return self.length(self._search.counts[tours.LENGTH], self._search.tour)

    @property
    def best_cost(self) -> float:
        """The length of the best tour so far."""
        return self.length(self.best_total, self._best)

    @property
    def best_total(self) -> int:
        """The same, in tiny units."""
        return self._search.counts[tours.BEST]

    @property
    def best_tour(self) -> IntArray:
        """The best tour so far."""
        return self._best.astype(np.int64)

    @property
    def _best(self) -> IntArray:
        search = self._search
        at_best = search.counts[tours.LENGTH] == search.counts[tours.BEST]
        return search.tour if at_best else search.best

    def length(self, total: int, tour: IntArray) -> float:
        """A tour's length from its running total, unless a leg may have been counted short."""
        cost = total / self.roads.scale
        return cost if 2 * cost < self.roads.ceiling else float(self._cities.legs(tour).sum())


def _in_tiny_units(distances: FloatArray, ceiling: float, scale: float) -> IntArray:
    return (np.minimum(distances, ceiling) * scale).astype(int)
