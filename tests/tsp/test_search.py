import itertools
import subprocess
import sys
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from coursekit import tsp
from coursekit.core import budget
from coursekit.core.result import Reason
from coursekit.core.stopping import Stopped
from coursekit.tsp import definition, search
from coursekit.tsp.compiled.state import TourState

RULES = st.sampled_from([*tsp.Rule, "one way"])


def scatter(count, seed=0):
    return np.random.default_rng(seed).random((count, 2))


def problem(rule, count, seed, side=60):
    """Cities on a coarse grid, so that ties and repeats are common, or a matrix of noise."""
    rng = np.random.default_rng(seed)
    if rule in (tsp.Rule.MATRIX, "one way"):
        noise = rng.integers(side, size=(count, count))
        return tsp.from_matrix(noise + (1 if rule == "one way" else noise.T))
    return tsp.Cities(range(count), rule, rng.integers(side, size=(count, 2)).astype(float))


def held_karp(table):
    paths = {(frozenset([city]), city): table[0][city] for city in range(1, len(table))}
    for _ in range(len(table) - 2):
        longer = {}
        for (seen, last), cost in paths.items():
            for city in set(range(1, len(table))) - seen:
                key = seen | {city}, city
                longer[key] = min(longer.get(key, np.inf), cost + table[last][city])
        paths = longer
    return min((cost + table[last][0] for (_, last), cost in paths.items()), default=0)


@given(RULES, st.integers(1, 9), st.integers(0, 99))
def test_up_to_nine_cities_are_exact(rule, count, seed):
    cities = problem(rule, count, seed)
    result = tsp.anneal(cities, steps=0)
    assert result.cost == approx(held_karp(tsp.distances(cities).tolist()))
    assert result.reason == Reason.EXACT


@pytest.mark.parametrize("rule", [*tsp.Rule, "one way"])
def test_annealing_finds_the_optimum_of_twelve(rule):
    cities = problem(rule, 12, seed=1)
    assert tsp.anneal(cities, seed=0).cost == approx(held_karp(tsp.distances(cities).tolist()))


@pytest.mark.parametrize(
    ("cities", "cost"),
    [
        ([(5, 5)], 0),
        ([(0, 0), (7, 0)], 14),
        ([(0, 0), (3, 0), (3, 4)], 12),
        ([(1, 1)] * 500, 0),
        ([(0, 0), (1, 1), (0, 1), (1, 0)] * 500, 4),
    ],
)
def test_trivial_cases_take_no_steps(cities, cost):
    result = tsp.anneal(cities, seconds=1000)
    assert (result.cost, result.steps, result.converged) == (approx(cost), 0, True)


@pytest.mark.parametrize(
    ("cities", "cost"),
    [
        (np.random.default_rng(0).permutation(1001)[:, None] * [0.3, 0.4] + 17, 1000),
        (tsp.Cities(range(20), tsp.Rule.EUC_2D, np.arange(20)[:, None] * [3.0, 4.0]), 190),
        (pd.DataFrame({"lat": 0, "lon": np.arange(0, 360, 10)}), 2 * np.pi * 6371.0088),
    ],
)
def test_the_first_tour_of_a_line_is_the_shortest(cities, cost):
    assert tsp.anneal(cities, steps=0).cost == approx(cost)


def test_rounding_can_make_a_detour_on_a_line_shorter():
    cities = tsp.Cities(range(13), tsp.Rule.EUC_2D, np.arange(13)[:, None] * [1.5, 0])
    assert tsp.anneal(cities, seed=0).cost == 37 < tsp.length(cities, range(13))


@pytest.mark.parametrize("as_matrix", [False, True])
@pytest.mark.parametrize(
    ("rule", "start", "heading"),
    [
        (tsp.Rule.PLANE, (5, 5), (1, 2)),
        (tsp.Rule.EUC_2D, (5, 5), (1, 2)),
        (tsp.Rule.CEIL_2D, (5, 5), (1, 2)),
        (tsp.Rule.ATT, (5, 5), (10, 20)),
        (tsp.Rule.GEO, (10, -50), (0, 1)),
        (tsp.Rule.GEO, (130, 0), (1, 0)),
        (tsp.Rule.GLOBE, (130, 0), (1, 0)),
    ],
)
def test_lines_are_solved_however_they_are_measured(rule, start, heading, as_matrix):
    cities = tsp.Cities(range(11), rule, start + 100 * scatter(11)[:, :1] * heading)
    table = tsp.distances(cities)
    result = tsp.anneal(tsp.from_matrix(table) if as_matrix else cities, steps=200, seed=0)
    assert result.cost == approx(held_karp(table.tolist()))


def test_a_valley_is_toured_up_one_side_and_down_the_other():
    along = np.sort(scatter(200)[:, 0]) * 100
    side = np.random.default_rng(1).permutation(200) % 2
    towns = np.column_stack([along, side * 0.1])
    by_sides = [*np.flatnonzero(side), *np.flatnonzero(1 - side)[::-1]]
    assert tsp.anneal(towns, seed=0).cost <= tsp.length(towns, by_sides) * 1.0001


def test_an_ample_budget_goes_on_to_breed_unless_given_a_temperature():
    points = np.column_stack(np.divmod(np.arange(100), 10))
    bred, again = (tsp.anneal(points, steps=25_000, seed=0) for _ in range(2))
    assert (bred.cost, bred.steps, bred.x.tolist()) == (approx(100), 25_000, again.x.tolist())
    turns = [warm for warm, _ in itertools.groupby(bred.history["temperature"] > 0)]
    assert turns[:4] == [True, False, True, False]  # The first herd soon stalls.
    assert (np.diff(bred.history["best"]) <= 0).all()
    assert tsp.anneal(points, temperature=(1, 0.1), seconds=0.1).history["temperature"].all()


@given(RULES, st.integers(10, 80), st.integers(0, 99), st.sampled_from([1, 4, 60]), st.booleans())
def test_the_running_total_is_the_real_length_of_the_best_tour(rule, count, seed, side, hot):
    cities = problem(rule, count, seed, side)
    result = tsp.anneal(cities, temperature=(1e3, 1e3) if hot else None, steps=200, seed=seed)
    assert result.x[0] == 0
    assert result.cost == tsp.length(cities, result.x) == approx(result.history["best"][-1])
    assert (result.history["best"] <= result.history["cost"]).all()


def test_heat_goes_uphill_and_cold_never_does():
    hot, cold = (
        tsp.anneal(scatter(200), temperature=(T, T), steps=1000, seed=0).history for T in (100, 0)
    )
    assert hot["accepted"].mean() > 0.99 > cold["accepted"].mean()
    assert np.diff(hot["cost"]).max() > 0 >= np.diff(cold["cost"]).max()


def test_a_seed_repeats_its_run_on_a_slow_machine(monkeypatch):
    points = scatter(300)
    first = tsp.anneal(points, steps=600, seed=1)
    for module in (budget, search):
        monkeypatch.setattr(module, "perf_counter", itertools.count(step=100.0).__next__)
    assert tsp.anneal(points, steps=600, seed=1).x.tolist() == first.x.tolist()
    assert tsp.anneal(points, steps=600, seed=2).x.tolist() != first.x.tolist()
    assert first.steps == 600
    assert (points == scatter(300)).all()


@pytest.mark.parametrize("unit", [1e-30, 1, 1e30])
def test_a_grid_is_toured_perfectly_in_any_unit(unit):
    points = np.column_stack(np.divmod(np.arange(196), 14)) * unit
    assert tsp.anneal(points, seed=0).cost / unit == approx(196)


@pytest.mark.parametrize("as_matrix", [False, True])
def test_far_clusters_on_a_grid_are_each_visited_once(as_matrix):
    centres = np.column_stack(np.divmod(np.arange(16), 4))
    points = np.repeat(centres, 15, axis=0) + scatter(240) / 1000
    cities = tsp.from_matrix(tsp.distances(points)) if as_matrix else points
    assert tsp.anneal(cities, seed=0).cost < 16.1


@pytest.mark.parametrize("seed", range(4))
def test_tight_clusters_are_in_the_best_order_before_any_kick(seed):
    centres = scatter(40, seed)
    points = np.repeat(centres, 10, axis=0) + scatter(400) / 1e6
    outline = tsp.anneal(centres, seed=0).cost
    assert tsp.anneal(points, steps=400, seed=0).cost == approx(outline, rel=1e-3)


@given(RULES, st.integers(1, 7), st.integers(0, 99))
def test_the_plain_definition_agrees(rule, count, seed):
    cities = problem(rule, count, seed)
    D = tsp.distances(cities).tolist()
    best = definition.shortest(D)
    assert definition.length(best, D) == approx(tsp.length(cities, best))
    assert definition.length(best, D) == approx(tsp.anneal(cities).cost)


def test_the_direction_of_a_tour_counts():
    roads = tsp.from_matrix([[0, 1, 5], [7, 0, 2], [3, 9, 0]])
    assert (tsp.length(roads, [0, 1, 2]), tsp.length(roads, [0, 2, 1])) == (6, 21)
    assert tsp.anneal(tsp.from_matrix(tsp.distances(roads).T)).x.tolist() == [0, 2, 1]


def test_hills_change_no_round_trip():
    flat, height = tsp.distances(scatter(60)), np.random.default_rng(1).random(60)
    hilly = tsp.from_matrix(flat + 1 + height - height[:, None])
    assert tsp.anneal(hilly, seed=0).cost - 60 == approx(tsp.anneal(scatter(60), seed=0).cost, 0.01)


@pytest.mark.parametrize("one_way", [False, True])
@pytest.mark.parametrize("huge", [1e9, sys.maxsize, 1e99, sys.float_info.max, np.inf])
def test_huge_and_barred_roads_do_not_blur_the_others(huge, one_way):
    table = tsp.distances(scatter(30)) * (1 + one_way * np.random.default_rng(1).random((30, 30)))
    free = tsp.anneal(tsp.from_matrix(table), seed=0)
    needed = np.zeros_like(table, dtype=bool)
    needed[free.x, np.roll(free.x, -1)] = True
    for far in (0.25, 1.0):  # With the first, even the starting tour takes such a road.
        barred = tsp.from_matrix(np.where((table > far) & ~needed & ~needed.T, huge, table))
        result = tsp.anneal(barred, seed=0)
        assert result.cost == approx(free.cost) == result.history["best"][-1]


@pytest.mark.parametrize(
    ("count", "message"), [(7, "No tour avoids.*every order"), (21, "found no tour.*still goes")]
)
@pytest.mark.parametrize("uphill", [0, 1])
def test_two_regions_with_one_town_between_them_have_no_tour(count, message, uphill):
    side = np.sign(np.arange(count) - count // 2)
    roads = tsp.from_matrix(np.where(side * side[:, None] < 0, np.inf, 1 + uphill * np.tri(count)))
    assert tsp.length(roads, range(count)) == np.inf
    with pytest.raises(ValueError, match=message):
        tsp.anneal(roads, seed=0)


def test_a_city_that_cannot_be_reached_is_named():
    with pytest.raises(ValueError, match="none leads to c"):
        tsp.anneal(tsp.from_matrix([[0, 1, np.inf], [1, 0, np.inf], [1, 1, 0]], "abc"))


def test_an_interrupt_keeps_the_best_so_far(monkeypatch):
    tsp.anneal(scatter(10), steps=1)
    take_steps, rounds = TourState.take_steps, itertools.count()

    def interrupted(*arguments):
        if next(rounds) == 3:
            raise KeyboardInterrupt
        return take_steps(*arguments)

    monkeypatch.setattr(TourState, "take_steps", interrupted)
    with pytest.raises(Stopped) as stopped:
        tsp.anneal(scatter(50), steps=10**9, seed=0)
    result = stopped.value.result
    assert (result.reason, result.steps) == (Reason.INTERRUPTED, 3 * search.LONGEST_ROUND)
    assert result.cost == approx(result.history["best"][-1])


def test_many_cities_need_little_memory_and_show_progress(monkeypatch, capsys):
    monkeypatch.delenv("COURSEKIT_PROGRESS", raising=False)
    monkeypatch.setattr(budget, "QUIET_SECONDS", 0)
    tsp.anneal(scatter(10), steps=1)
    tracemalloc.start()
    result = tsp.anneal(scatter(20_000), steps=21_000, seed=0)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 2000 * 20_000
    assert result.cost < 1.05 * 0.7124 * 20_000**0.5  # The optimum tends to 0.7124 √n.
    assert "Annealing: 50%" in capsys.readouterr().err


@pytest.mark.parametrize("count", [50, 20_000])
def test_no_time_at_all_still_gives_a_fair_tour(count):
    result = tsp.anneal(scatter(count), seconds=0)
    assert (result.reason, result.steps) == (Reason.OUT_OF_TIME, 0)
    assert result.cost < 1.1 * count**0.5


def test_a_budget_of_seconds_is_spent_on_steps():
    result = tsp.anneal(scatter(50), seconds=0.3)
    assert result.reason == Reason.OUT_OF_TIME
    assert result.steps > 0


def test_small_problems_load_no_heavy_library():
    code = (
        "import sys; from coursekit import tsp; tsp.anneal([(0, 0), (1, 0)] * 9, seconds=1); "
        "sys.exit(bool({'numba', 'scipy', 'pandas'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
