"""The compiled loops and the candidate lists, each against its plain definition."""

import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.sparse.csgraph import minimum_spanning_tree

from coursekit import tsp
from coursekit.tsp import definition, neighbours, one_way, search
from coursekit.tsp.compiled import greedy, tours
from coursekit.tsp.compiled.breeding import Breeding
from coursekit.tsp.compiled.state import THOROUGH, TourState
from coursekit.tsp.measures import as_cities

COUNT = 24
RNG = np.random.default_rng(0)
CITIES = as_cities(RNG.random((COUNT, 2)))
ONE_WAY = tsp.from_matrix(np.random.default_rng(1).random((COUNT, COUNT)))
EVERY_PAIR = neighbours.nearest(CITIES, np.arange(COUNT), COUNT)
CLUSTERS = np.repeat(RNG.uniform(-80, 80, (8, 2)), 20, axis=0) + RNG.random((160, 2))


def legs(tour):
    return {frozenset(leg) for leg in zip(tour, np.roll(tour, 1), strict=True)}


def state(cities, start):
    return TourState(cities, np.array(start), neighbours.neighbour_lists(cities, EVERY_PAIR))


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(
    ("cities", "moves"), [(CITIES, definition.reversals), (ONE_WAY, definition.exchanges)]
)
def test_repair_stops_only_at_a_local_minimum(cities, moves, seed):
    tour, before = np.random.default_rng(seed).permutation(COUNT).tolist(), None
    while tour != before:
        run = state(cities, tour)
        run.take_steps(COUNT, 0, np.random.default_rng(0))
        tour, before = run.best_tour.tolist(), tour
    D = tsp.distances(cities).tolist()
    assert definition.length(definition.local_search(tour, D, moves), D) == approx(run.cost)


@pytest.mark.parametrize("seed", range(5))
def test_on_a_circuit_board_no_end_of_a_long_leg_is_better_placed_beside_its_nearest(seed):
    rng, pins = np.random.default_rng(seed), np.arange(12)[:, None] * np.array([1, 0])
    rows = [pins[:, :: rng.choice([1, -1])] + 60 * rng.random(2) for _ in range(20)]
    cities = as_cities(np.concatenate(rows))
    start, lists = search._set_up(cities, np.inf, rng)
    tour, before, D = start.tolist(), None, tsp.distances(cities).tolist()
    while tour != before:
        run = TourState(cities, np.array(tour), lists)
        run.take_steps(len(tour), 0, rng)
        tour, before = run.best_tour.tolist(), tour
    long = cities.legs(tour) > 4.5
    for pin in np.array(tour)[long | np.roll(long, 1)]:
        rest = [city for city in tour if city != pin]
        beside = rest.index(np.argsort(D[pin])[1])
        for place in (beside, beside + 1):
            assert definition.length([*rest[:place], pin, *rest[place:]], D) > run.cost - 1e-6


@pytest.mark.parametrize("cities", [CITIES, ONE_WAY])
def test_each_step_is_kept_whole_or_undone_whole(cities):
    run, rng, seen = state(cities, range(COUNT)), np.random.default_rng(0), set()
    D = tsp.distances(cities).tolist()
    lowest = run.cost
    for _ in range(600):
        before = run._search.tour.copy()
        accepted = run.take_steps(1, 0.05, rng)
        seen.add(accepted)
        lowest = min(lowest, run.cost)
        assert accepted or (run._search.tour == before).all()
        assert (run._search.position == np.argsort(run._search.tour)).all()
        assert run.cost == approx(definition.length(run._search.tour, D))
        assert lowest == approx(definition.length(run.best_tour, D))
    assert seen == {0, 1}


def test_uphill_steps_are_accepted_by_the_metropolis_rule():
    noise = np.random.default_rng(0).random((60, 60))
    cities = tsp.from_matrix(noise + noise.T)
    lists = neighbours.neighbour_lists(cities, neighbours.nearest(cities, np.arange(60)))
    T, expected, got = 0.3, 0, 0
    for seed in range(600):
        hot, warm = (TourState(cities, np.arange(60), lists) for _ in range(2))
        for run in (hot, warm):
            run.take_steps(60, 0, np.random.default_rng(0))
        hot.take_steps(1, 1e9, np.random.default_rng(seed))  # The same kick, always accepted.
        if (rise := hot.cost - warm.cost) > 0:
            expected += definition.acceptance(rise, T)
            got += warm.take_steps(1, T, np.random.default_rng(seed))
    assert expected > 20
    assert got == approx(expected, abs=3 * expected**0.5)


def test_a_valley_takes_less_than_twice_the_effort_of_a_square():
    spent = []
    for shape in ([1, 1], [100, 0.1]):
        cities = as_cities(np.random.default_rng(0).random((300, 2)) * shape)
        start, lists = search._set_up(cities, np.inf, None)
        run = TourState(cities, start, lists)
        run.take_steps(2000, cities.legs(start).mean(), np.random.default_rng(0))
        spent.append(run._search.counts[tours.SPENT])
    assert spent[1] < 2 * min(spent[0], 2000 * THOROUGH)


def herd(cities, size, rng, kicked=False):
    lists = neighbours.neighbour_lists(cities, neighbours.nearest(cities, np.arange(len(cities))))
    founder = TourState(cities, rng.permutation(len(cities)), lists)
    run = Breeding(founder, 0, rng, kicked=kicked)
    run.take_steps(size * len(cities) * (1 + kicked), 0, rng)
    return run


@given(st.sampled_from(tsp.Rule), st.integers(10, 120), st.integers(0, 999), st.integers(2, 60))
def test_crossing_leaves_whole_tours_of_the_lengths_on_record(rule, count, seed, side):
    rng = np.random.default_rng(seed)
    if rule == tsp.Rule.MATRIX:
        noise = rng.integers(side, size=(count, count))
        cities = tsp.from_matrix(noise + noise.T)
    else:
        cities = tsp.Cities(range(count), rule, rng.integers(side, size=(count, 2)).astype(float))
    run = herd(cities, 3, rng, kicked=seed % 2 == 1)
    before = run._lengths
    run.take_steps(200, 1, rng)
    crossed, scale = run._herd, run._founder.roads.scale
    assert [tsp.length(cities, tour) for tour in crossed.tours] == approx(crossed.lengths / scale)
    assert (crossed.positions == np.argsort(crossed.tours)).all()
    assert (crossed.lengths <= before).all()


def test_crossing_beats_every_founder_and_finds_what_annealing_finds():
    rng = np.random.default_rng(0)
    cities = as_cities(rng.random((300, 2)))
    run = herd(cities, 30, rng)
    founders = run.best_cost
    run.take_steps(10_000, 1, rng)
    assert founders > run.best_cost == approx(tsp.anneal(cities, seed=0).cost, rel=1e-3)


def test_greedy_joins_the_closest_pairs_first():
    table, paths = tsp.distances(CITIES), [[city] for city in range(COUNT)]
    while len(paths) > 1:
        joins = [
            (table[one[-1], other[0]], p, q, one + other)
            for p, q in itertools.combinations(paths, 2)
            for one in (p, p[::-1])
            for other in (q, q[::-1])
        ]
        _, p, q, joined = min(joins)
        paths = [path for path in paths if path not in (p, q)] + [joined]
    assert legs(greedy.greedy_tour(CITIES, EVERY_PAIR)) == legs(paths[0])


@pytest.mark.parametrize(
    "cities",
    [
        as_cities(CLUSTERS),
        tsp.Cities(range(160), tsp.Rule.GLOBE, CLUSTERS * [2, 1]),
        tsp.from_matrix(tsp.distances(CLUSTERS)),
    ],
    ids=repr,
)
def test_the_lists_hold_the_nearest_and_bridge_the_clusters(cities):
    table = tsp.distances(cities)
    near = neighbours.nearest(cities, np.arange(160))
    a, b = neighbours.neighbour_lists(cities, near, neighbours.bridges(cities))
    for city in range(160):
        assert b[a == city][:5].tolist() == table[city].argsort()[1:6].tolist()
    tree = minimum_spanning_tree(table).nonzero()
    assert set(zip(*tree, strict=True)) <= set(zip(a, b, strict=True))


def test_tolls_shorten_every_tour_alike():
    untolled, tolls = one_way.without_tolls(ONE_WAY)
    for seed in range(5):
        tour = np.random.default_rng(seed).permutation(COUNT)
        assert tsp.length(untolled, tour) + tolls == approx(tsp.length(ONE_WAY, tour))


def test_cycles_are_joined_where_it_costs_least():
    table = np.full((6, 6), 50.0)
    table[range(6), [1, 2, 0, 4, 5, 3]] = 1
    table[2, 3] = table[5, 0] = 7
    assert one_way.patched_tour(tsp.from_matrix(table)).tolist() == [0, 1, 2, 3, 4, 5]
