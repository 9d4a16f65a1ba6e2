"""The fast solver: iterated local search, with annealing's rule for which steps to keep.

This is not lesson 14's loop made faster. There, a step is one random reversal. Here, a step kicks
the tour and then repairs it by local search, so the search hops from one local minimum to another.
With Lin and Kernighan's repair, that is known as chained Lin–Kernighan. The repair does most of the
work, and the temperature only decides which hops are kept.

With an ample budget, that soon gives way to breeding a herd of tours, which borrow legs from one
another: a genetic algorithm. When they have no more to gain, the two methods take turns.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from time import perf_counter
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from coursekit.core.arrays import IntArray
from coursekit.core.budget import Budget
from coursekit.core.cooling import AnnealingHistory, Cooling
from coursekit.core.result import Reason, Result
from coursekit.core.stopping import stoppable
from coursekit.core.waiting import aside
from coursekit.tsp.cities import Cities
from coursekit.tsp.exact import MOST_BY_BRUTE_FORCE, brute_force
from coursekit.tsp.measures import as_cities, length
from coursekit.tsp.rules import Rule

if TYPE_CHECKING:
    from coursekit.tsp.neighbours import Pairs

LONGEST_ROUND = 500  # An interrupt and the clock are noticed between rounds.
STEPS_PER_SECOND = 10_000  # A rough figure, which only guides the default temperature.
AMPLE_STEPS_PER_CITY = 10
FIRST_SHARE, LATER_SHARE = 0.05, 0.4  # Of the budget that is left, for annealing before a herd.
MOST_CLUSTERS = 200  # With more, one wrong turn among them matters little.
DETOURS = (
    "If a tour may pass through a city on its way to another, first fill in those journeys "
    "with scipy.sparse.csgraph.shortest_path."
)


@stoppable
def anneal(
    cities: Cities | ArrayLike,
    *,
    temperature: tuple[float, float] | None = None,
    steps: int | None = None,
    seconds: float | None = None,
    seed: int | np.random.Generator | None = None,
) -> Result[IntArray]:
    """Search for the shortest tour, by iterated local search under a falling temperature.

    A step kicks the tour in one small region and repairs the damage by local search. If that adds
    Δ to the length, it is accepted with probability exp(−Δ/T). The best tour seen is kept. For
    plain simulated annealing, with a move of your own, use `optimize.anneal`.

    From 100 cities, given a second for every 1,500 or 200 steps for each, much of the budget goes
    on a genetic algorithm instead, which then finds shorter tours than annealing alone. It is not
    used if you give a `temperature`, or if roads differ by direction.

    Parameters
    ----------
    cities
        From `read`, `from_table` or `from_matrix`; a DataFrame of places; or (n, 2) points.
    temperature
        The first and last T, in the cities' unit of distance. By default they follow the
        lengths of the legs, with a cooler start when there are few steps for each city.
    steps, seconds
        The budget: one or the other. The first n steps repair the starting tour without kicks.
        `seconds` includes setting up, but not loading the compiled code.
    seed
        The same seed and `steps` give the same tour, however fast the machine is.

    Returns
    -------
    Result
        `x` is the tour, from city 0, and `cost` is its `length`. Up to nine distinct places
        take no steps, and their tour is exact.

    Raises
    ------
    ValueError
        If no tour avoids the barred roads, or the search finds none that does.
    """
    cities = as_cities(cities)
    cooling = None if temperature is None else Cooling.from_pair(temperature)
    _refuse_dead_ends(cities)
    result = _search(cities, cooling, steps, seconds, np.random.default_rng(seed))
    if result.cost == math.inf and result.reason != Reason.INTERRUPTED:
        if result.reason == Reason.EXACT:
            raise ValueError("No tour avoids the barred roads: every order was tried. " + DETOURS)
        leg = cities.legs(result.x).argmax()
        a, b = (cities.names[city] for city in np.roll(result.x, -leg)[:2])
        raise ValueError(
            f"The search found no tour that avoids the barred roads: its best still goes from {a} "
            f"to {b}. There may be none, or it may need more steps or seconds. " + DETOURS
        )
    return result


def _refuse_dead_ends(cities: Cities) -> None:
    if cities.matrix is not None and len(cities) > 1:
        for axis, way in enumerate(["to", "from"]):
            # The one finite entry is then the city's 0 to itself.
            for city in np.flatnonzero(np.isfinite(cities.matrix).sum(axis) == 1).tolist():
                raise ValueError(
                    f"No tour avoids the barred roads: none leads {way} {cities.names[city]}."
                )


def _search(
    cities: Cities,
    cooling: Cooling | None,
    steps: int | None,
    seconds: float | None,
    rng: np.random.Generator,
) -> Result[IntArray]:
    default_steps = len(cities) + min(1_000 + 10 * len(cities), 50_000)
    allow = partial(Budget, "Annealing", steps=steps, default_steps=default_steps)
    allow(seconds=seconds)  # A bad budget is refused even where no search is needed.
    begun = perf_counter()
    places, in_full = aside(_distinct_places, cities)
    if len(places) <= MOST_BY_BRUTE_FORCE:
        return _result(cities, in_full(brute_force(places)), 0, Reason.EXACT)
    breeds = cooling is None and cities.symmetric and _ample(len(places), steps, seconds)

    left = math.inf if seconds is None else max(0.0, seconds - (perf_counter() - begun))
    # The clock stops for this. With seconds, a search within the set-up may breed too.
    aside(_load_compiled_code, breeds or seconds is not None)
    budget, deadline = allow(seconds=None if seconds is None else left), perf_counter() + left
    if seconds is not None and _set_up_seconds(places) > left:
        return _result(cities, in_full(np.arange(len(places))), 0, Reason.OUT_OF_TIME)

    from coursekit.tsp import one_way
    from coursekit.tsp.compiled.breeding import Breeding
    from coursekit.tsp.compiled.state import TourState

    # What each tour of the cities costs beyond its tour of the places. TSPLIB's GEO rule charges 1
    # for a leg between two cities in the same place.
    extra = float((len(cities) - len(places)) * (cities.rule == Rule.GEO))
    if cities.symmetric:
        start, lists = _set_up(places, deadline, rng)
    else:
        places, extra = aside(one_way.without_tolls, cities)
        start, lists = _set_up_one_way(cities, places, budget.steps, deadline, rng)
    hot_at, cold_at = 0.0, FIRST_SHARE if breeds else 1  # When annealing runs, in shares spent.
    planned = budget.steps if seconds is None else seconds * STEPS_PER_SECOND

    def begin(tour: IntArray) -> tuple[TourState, Cooling]:
        state = aside(TourState, places, tour, lists)
        return state, cooling or _default_cooling(places, tour, (cold_at - hot_at) * planned)

    state: TourState | Breeding
    state, schedule = begin(start)
    first_cost = state.cost
    history = AnnealingHistory(state.cost + extra, schedule.first)
    with budget:
        for count, spent in budget.rounds(LONGEST_ROUND):
            if isinstance(state, TourState) and spent > cold_at:
                state = Breeding(state, spent, rng, kicked=hot_at > 0)
            if isinstance(state, Breeding):
                T, accepted = 0.0, state.take_steps(count, spent, rng)
            else:
                T = schedule.at((spent - hot_at) / (cold_at - hot_at))
                accepted = state.take_steps(count, T, rng)
            cost, best = state.cost + extra, state.best_cost + extra
            history.record(count, accepted, cost=cost, best=best, temperature=T)
            if isinstance(state, Breeding) and state.stalled:
                hot_at, cold_at = spent, spent + LATER_SHARE * (1 - spent)
                state, schedule = begin(state.best_tour)
            elif state.best_cost < first_cost / 1000:  # A huge leg set the scale, and is gone.
                state, schedule = begin(state.best_tour)
                first_cost = state.cost
    return _result(cities, in_full(state.best_tour), budget.taken, budget.reason, history)


def _ample(count: int, steps: int | None, seconds: float | None) -> bool:
    """Whether the budget is enough to breed a herd of tours, which then beats annealing one."""
    return count >= 100 and ((steps or 0) >= 200 * count or (seconds or 0) >= count / 1500)


def _result(
    cities: Cities,
    tour: IntArray,
    steps: int,
    reason: Reason,
    history: AnnealingHistory | None = None,
) -> Result[IntArray]:
    cost = length(cities, tour)
    history = history or AnnealingHistory(cost, 0)
    return Result(np.roll(tour, -tour.argmin()), cost, steps, reason, history.arrays())


def _distinct_places(cities: Cities) -> tuple[Cities, Callable[[IntArray], IntArray]]:
    """One city for each place, and a function from a tour of those to a tour of all the cities.

    They come in the order of a sweep up and down narrow strips. That is a rough tour already,
    and it keeps cities that are close on the map close in memory.
    """
    if cities.matrix is not None or len(cities) <= MOST_BY_BRUTE_FORCE:
        return cities, lambda tour: tour
    assert cities.points is not None
    spots, spot_of = np.unique(cities.points @ [1, 1j], return_inverse=True)
    strip = np.arange(len(spots)) // math.isqrt(2 * len(spots))
    sweep = np.lexsort((np.where(strip % 2, -spots.imag, spots.imag), strip))
    points = np.column_stack([spots.real, spots.imag])[sweep]

    def in_full(tour: IntArray) -> IntArray:
        turn = np.empty_like(tour)
        turn[sweep[tour]] = np.arange(len(tour))
        return np.argsort(turn[spot_of], kind="stable")

    return Cities(range(len(points)), cities.rule, points), in_full


def _set_up(cities: Cities, deadline: float, rng: np.random.Generator) -> tuple[IntArray, "Pairs"]:
    """A first tour, and the lists of neighbours."""
    from coursekit.tsp import neighbours
    from coursekit.tsp.compiled import greedy

    begun = perf_counter()
    pairs = [aside(neighbours.nearest, cities, np.arange(len(cities)))]
    start = aside(greedy.greedy_tour, cities, pairs[0])
    # Bridges take up to about 12 times as long again, which a tight deadline cannot spare.
    if perf_counter() + 15 * (perf_counter() - begun) < deadline:
        pairs.append(aside(neighbours.bridges, cities))
        start = _clusters_in_order(cities, start, neighbours.clusters(pairs[0]), deadline, rng)
    return start, aside(neighbours.neighbour_lists, cities, *pairs)


def _set_up_one_way(
    cities: Cities, untolled: Cities, steps: int, deadline: float, rng: np.random.Generator
) -> tuple[IntArray, "Pairs"]:
    """The same, for roads that differ by direction.

    Where they differ little, a short search on the mean of the two directions gives a good start.
    Where they differ much, the assignment problem does. Take the better.
    """
    from coursekit.tsp import neighbours, one_way

    count, matrix = len(cities), cities.matrix
    assert matrix is not None
    both_ways = replace(cities, matrix=aside(lambda: (matrix + matrix.T) / 2))
    tour = _outline(both_ways, min(steps, 10 * count), (deadline - perf_counter()) / 4, rng)
    starts = [tour, tour[::-1]]
    if count <= one_way.MOST_TO_ASSIGN:
        starts.append(aside(one_way.patched_tour, untolled))
    pairs = [neighbours.nearest(each, np.arange(count), 8) for each in (cities, untolled)]
    start = min(starts, key=lambda tour: cities.legs(tour).sum())
    return start, neighbours.neighbour_lists(untolled, *pairs)


def _outline(cities: Cities, steps: int, seconds: float, rng: np.random.Generator) -> IntArray:
    """The tour from a short search of a simpler problem: of `seconds`, or if endless of `steps`."""
    if seconds == math.inf:
        result = _search(cities, None, steps, None, rng)
    else:
        result = _search(cities, None, None, max(0.0, seconds), rng)
    if result.reason == Reason.INTERRUPTED:
        raise KeyboardInterrupt
    return result.x


def _clusters_in_order(
    cities: Cities, tour: IntArray, cluster_of: IntArray, deadline: float, rng: np.random.Generator
) -> IntArray:
    """Where most of a tour lies between clusters, settle their order first, by one city of each.

    Kicks among all the cities are seldom wide enough to mend a bad order of clusters.
    """
    following = np.roll(tour, -1)
    legs, between = cities.distance(tour, following), cluster_of[tour] != cluster_of[following]
    envoys = np.unique(cluster_of, return_index=True)[1]
    if len(envoys) > MOST_CLUSTERS or legs[between].sum() <= legs.sum() / 2:
        return tour
    seconds = deadline if deadline == math.inf else min((deadline - perf_counter()) / 10, 0.5)
    turn = np.argsort(_outline(cities.take(envoys), 20 * len(envoys), seconds, rng))
    return tour[np.argsort(turn[cluster_of[tour]], kind="stable")]


def _set_up_seconds(cities: Cities) -> float:
    """A forecast of the least time to set up a large problem, from a trial on a small share."""
    from coursekit.tsp import neighbours

    if cities.matrix is not None or len(cities) < 10_000:
        return 0.0
    begun = perf_counter()
    neighbours.nearest(cities, np.arange(len(cities) // 20))
    return 20 * 4 * (perf_counter() - begun)  # Finding the nearest is a quarter of the work.


@cache
def _load_compiled_code(breeds: bool) -> None:
    """Take a step on a toy problem, so that compiling never uses up a budget of seconds."""
    from coursekit.tsp import one_way  # noqa: F401
    from coursekit.tsp.compiled.breeding import Breeding
    from coursekit.tsp.compiled.state import TourState

    rng = np.random.default_rng(0)
    toy = as_cities(rng.random((10, 2)))
    state = TourState(toy, *_set_up(toy, math.inf, rng))
    state.take_steps(1, 0, rng)
    if breeds:
        herd = Breeding(state, 0, rng, kicked=False)
        for spent in (0, 1):
            herd.take_steps(len(toy), spent, rng)


def _default_cooling(cities: Cities, start: IntArray, steps: float) -> Cooling:
    """From hot enough to move the long legs, to a tenth of an ordinary leg.

    Heat does damage that takes steps to mend, so a run with few steps per city starts cooler.
    """
    legs = np.nan_to_num(cities.legs(start), posinf=0)
    if not legs.any():
        return Cooling(0, 0)
    ordinary = float(np.median(legs[legs > 0]))
    cold = ordinary / 10
    hot = float(np.clip(3 * np.sqrt(np.mean(legs**2)), ordinary, 1000 * ordinary))
    share = min(1.0, steps / (AMPLE_STEPS_PER_CITY * len(cities)))
    return Cooling(cold * (hot / cold) ** share, cold)
