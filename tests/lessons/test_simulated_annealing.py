"""The figures and claims of lesson 14."""

import math

import numpy as np
import pytest
from pytest import approx

from coursekit import data, tsp
from coursekit.exercises.travelling_salesperson import capitals
from tests.lessons.functions import defined_in
from tests.lessons.saved import printed

NAME = "14_simulated_annealing"
_, KM = capitals()
SHORTEST = 16_028
SEEDS = range(100, 120)


@pytest.fixture(scope="module")
def lesson():
    return defined_in(NAME, math=math)


@pytest.mark.parametrize(
    "figure",
    ["as before: True", "Ours:            5,137", "NetworkX:        5,137", "anneal: 5,137 km"],
)
def test_the_lesson_computes(figure):
    assert figure in printed(NAME)


def test_the_arithmetic_in_the_prose():
    assert [round(math.exp(-x), 2) for x in (1, 3)] == [0.37, 0.05]
    assert round(math.exp(10), -3) == 22_000
    assert round(SHORTEST / len(KM), -2) == 400
    assert np.max(KM) < 10_000


def test_cold_is_greedy_and_hot_is_a_random_walk(lesson):
    for seed in SEEDS[:5]:
        cold, cool, mild, warm, hot = (
            np.array([cost for cost, _ in lesson.walk(KM, lesson.reverse, [T] * 10_000, seed)])
            for T in (0, 100, 200, 400, 10_000)
        )
        assert np.diff(cold).max() == 0
        assert cool.min() < mild.min() < warm.min()
        assert mild.min() < mild[-1]
        assert np.mean(np.diff(hot) != 0) > 0.85
        assert hot[5000:].mean() > 3 * SHORTEST


def test_cooling_beats_a_steady_temperature(lesson):
    cooled, *steady = (
        np.median([lesson.anneal(KM, plan, seed)[0] for seed in range(40)])
        for plan in (lesson.cooling(20_000), [30] * 20_000, [100] * 20_000)
    )
    assert cooled < min(steady)


def test_cooling_beats_greed_and_the_move_matters_more(lesson):
    schedule = lesson.cooling(20_000)
    cooled, greedy = (
        np.array([lesson.anneal(KM, plan, seed)[0] for seed in range(100)]) / SHORTEST
        for plan in (schedule, [0] * 20_000)
    )
    swapped = np.median([min(lesson.walk(KM, lesson.swap, schedule, s))[0] for s in SEEDS])
    assert 1.005 < np.median(cooled) < 1.025
    assert 1.04 < np.median(greedy) < 1.065
    assert greedy.min() < cooled.max()
    assert swapped / SHORTEST - np.median(greedy) > np.median(greedy) - np.median(cooled)


def test_two_legs_give_the_same_walk_and_more_of_it(lesson):
    slow, quick = lesson.cooling(200_000 // 37), lesson.cooling(200_000 // 4)
    whole = [min(lesson.walk(KM, lesson.reverse, slow, seed))[0] for seed in SEEDS]
    assert whole == [lesson.anneal(KM, slow, seed)[0] for seed in SEEDS]
    by_legs = [lesson.anneal(KM, quick, seed)[0] for seed in SEEDS]
    assert np.median(by_legs) < np.median(whole)
    assert np.std(by_legs) < np.std(whole)


def test_the_six_city_optimum_is_found_from_any_seed(lesson):
    names = ["Paris", "Berlin", "Bern", "London", "Madrid", "Rome"]
    six = data.load("cities").query("capital").set_index("name").loc[names]
    D = tsp.distances(six).round().astype(int).tolist()
    assert {lesson.anneal(D, lesson.cooling(1000), seed)[0] for seed in SEEDS} == {5137}


def test_the_towns():
    chosen = "continent == 'Europe' and population >= 100_000 and 34 < latitude < 66"
    towns = tsp.from_table(data.load("cities").query(chosen))
    assert f"A map of {len(towns)} cities" in printed(NAME)
    assert (len(towns), len(towns) // len(KM)) == (579, 15)
    lengths = [tsp.anneal(towns, steps=6000, seed=seed).cost for seed in range(3)]
    assert max(lengths) == approx(min(lengths), rel=0.005)
    assert max(lengths) < 4 * SHORTEST
