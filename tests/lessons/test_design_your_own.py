"""The figures and claims of lesson 15."""

import re
from math import factorial

import networkx as nx
import numpy as np
import pytest
from pytest import approx

from coursekit import drawing, optimize, seating
from coursekit.exercises import design_your_own as exercises
from coursekit.figures.tangles import STEPS, Scores
from coursekit.resources import LESSONS
from coursekit.seating import WEDDING
from tests.exercises.answers.design_your_own import fair, weighted
from tests.lessons.saved import printed, read

CLUB = nx.karate_club_graph()
SEEDS = range(5)


def annealed(stress, clearance):
    """The median of each measure over several seeds."""
    runs = (
        drawing.untangle(CLUB, stress=stress, clearance=clearance, steps=STEPS, seed=seed)
        for seed in SEEDS
    )
    return Scores(*np.median([Scores.of(CLUB, run.x) for run in runs], axis=0))


@pytest.fixture(scope="module")
def forces():
    best = optimize.restart(lambda rng: drawing.force_directed(CLUB, seed=rng), 10, seed=0)
    return Scores.of(CLUB, best.x)


def search(cost, seed, move=seating.swap, steps=2000, **options):
    rng = np.random.default_rng(seed)
    start = seating.random_plan(WEDDING, rng)
    options |= {"steps": steps, "seed": rng}
    return optimize.anneal(lambda plan: cost(plan, WEDDING), start, move, **options)


@pytest.mark.parametrize(
    "figure",
    [
        "Straight: 0.000\nBent:     0.023",
        "NetworkX:  stress 0.07\nAnnealing: stress 0.07",
        "3 split couples",
        "local search -40, annealing -40",
    ],
)
def test_the_lesson_computes(figure):
    assert figure in printed("15_design_your_own")


def test_it_quotes_the_random_search_of_lesson_11():
    assert "at best 4." in printed("11_counting_crossings")


def test_the_figures_worked_by_hand():
    bent = exercises.stress(np.array([1, 1, 2**0.5]), np.array([1, 1, 2]))
    assert (bent, 3 * bent) == approx((0.029, 0.086), abs=5e-4)
    assert factorial(24) // factorial(6) ** 4 // factorial(4) // 10**9 == 96
    narrow_gap = {0: (0, 0), 1: (1, 0), 2: (0.5, 0.02), 3: (0.5, 1.02)}
    price = drawing.tangle(nx.Graph([(0, 1), (2, 3)]), narrow_gap, stress=0, clearance=0.3)
    assert round(1 / price) == 2


def test_the_table_has_a_row_for_every_lesson():
    cells = read(LESSONS / "15_design_your_own.ipynb").cells
    (table,) = [cell.source for cell in cells if "## Every cost in the course" in cell.source]
    lessons = " ".join(re.findall(r"^\| (.*?) \|", table, re.MULTILINE))
    assert set(map(int, re.findall(r"\d+", lessons))) == set(range(1, 16))


def test_annealing_beats_random_search_on_the_families():
    graph = nx.florentine_families_graph()

    def count(points):
        return drawing.crossings(graph, dict(zip(graph, points, strict=True)))

    def nudge(points, rng):
        points[rng.integers(len(points))] += rng.normal(0, 0.3, 2)
        return points

    tries = np.random.default_rng(0).random((5000, 15, 2))
    options = {"temperature": (2, 0.05), "steps": 5000}
    ends = [optimize.anneal(count, tries[seed], nudge, seed=seed, **options).cost for seed in SEEDS]
    assert np.median(ends) <= 2 < min(map(count, tries))


def test_the_bare_count_is_gamed(forces):
    gamed = annealed(0, 0)
    assert forces.crossings > 60
    assert gamed.crossings < forces.crossings / 3
    assert gamed.stress > 2 * forces.stress
    assert gamed.crowding > 3 * forces.crowding


def test_what_each_weight_does(forces):
    stress_only, both = annealed(0.1, 0), annealed(0.1, 0.3)
    assert stress_only.crowding > 3 * forces.crowding
    assert both.crowding == 0
    assert both.crossings <= stress_only.crossings + 8
    assert annealed(3, 0.3).crossings > both.crossings + 20
    assert annealed(0.1, 3).crossings > both.crossings + 5


def test_three_terms_beat_the_forces(forces):
    balanced = annealed(0.4, 0.4)
    assert balanced.crossings / forces.crossings == approx(2 / 3, abs=0.1)
    assert balanced.crossings > exercises.POSTER.crossings
    assert balanced.stress <= 1.02 * forces.stress
    assert balanced.crowding == 0


def test_the_poster_does_not_rest_on_a_lucky_seed():
    assert np.all(np.less_equal(annealed(*exercises.poster_weights.value), exercises.POSTER))


@pytest.mark.parametrize("seed", SEEDS)
def test_friends_alone_trample_the_brief_and_need_no_annealing(seed):
    cost = weighted(0, 0, 0, -1)
    found = search(cost, seed)
    for report in (seating.split_couples, seating.clashes, seating.lonely):
        assert report(found.x, WEDDING)
    assert search(cost, seed, temperature=(0, 0)).cost == approx(found.cost, abs=2)
    shuffled = search(cost, seed, lambda _, rng: seating.random_plan(WEDDING, rng))
    assert shuffled.cost > found.cost + 8


@pytest.mark.parametrize("cost", [exercises.seating_cost, weighted(100, 100, 5, -1)])
def test_with_heavy_rules_only_annealing_gains_from_a_larger_budget(cost):
    def median(steps, **options):
        return np.median([search(cost, seed, steps=steps, **options).cost for seed in range(7)])

    brief, long = (median(steps, temperature=(0, 0)) for steps in (2000, 10_000))
    assert median(10_000) + 2 <= min(brief, long)
    assert long >= brief - 1


@pytest.mark.parametrize(
    "cost",
    [exercises.seating_cost, weighted(10, 10, 0.5, -1), weighted(1e3, 1e3, 10, -1), fair],
    ids=["the solution", "friends first", "nobody lonely", "fairness"],
)
def test_different_designs_pass_both_checks(cost):
    assert exercises.seating_cost.check(cost)
    best = min((search(cost, seed) for seed in range(7)), key=lambda run: run.cost)
    verdict = exercises.my_plan.check(best.x)
    assert verdict, verdict.message
