import math
from fractions import Fraction
from itertools import combinations

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from coursekit import drawing

TWO_EDGES = nx.Graph([(0, 1), (2, 3)])


def segments_meet(a, b, c, d):
    """Solve a + s·(b − a) = c + t·(d − c) in fractions."""
    (ax, ay), (bx, by), (cx, cy), (dx, dy) = points = [
        tuple(map(Fraction, p)) for p in (a, b, c, d)
    ]
    determinant = (bx - ax) * (dy - cy) - (by - ay) * (dx - cx)
    if determinant:
        s = ((cx - ax) * (dy - cy) - (cy - ay) * (dx - cx)) / determinant
        t = ((cx - ax) * (by - ay) - (cy - ay) * (bx - ax)) / determinant
        return 0 <= s <= 1 and 0 <= t <= 1
    a, b, c, d = points
    return any(squared_gap(*each) == 0 for each in [(a, c, d), (b, c, d), (c, a, b), (d, a, b)])


def squared_gap(p, a, b):
    dx, dy, px, py = b[0] - a[0], b[1] - a[1], p[0] - a[0], p[1] - a[1]
    t = min(1, max(0, (px * dx + py * dy) / (dx * dx + dy * dy))) if dx or dy else 0
    return (px - t * dx) ** 2 + (py - t * dy) ** 2


def plain_crossings(graph, at):
    pairs = (e + f for e, f in combinations(graph.edges, 2) if not set(e) & set(f))
    return sum(segments_meet(*(at[v] for v in ends)) for ends in pairs)


def random_drawing(seed):
    graph = nx.gnm_random_graph(25, 30, seed=seed)
    return graph, dict(enumerate(np.random.default_rng(seed).normal(size=(25, 2))))


@pytest.mark.parametrize(
    ("points", "count"),
    [
        pytest.param([(0, 0), (2, 2), (0, 2), (2, 0)], 1, id="cross"),
        pytest.param([(0, 0), (2, 0), (1, 0), (1, 1)], 1, id="end touches middle"),
        pytest.param([(0, 0), (1, 0), (1, 0), (2, 1)], 1, id="ends coincide"),
        pytest.param([(0, 0), (2, 2), (1, 1), (3, 3)], 1, id="overlap"),
        pytest.param([(0, 0), (1, 1), (2, 2), (3, 3)], 0, id="in line, apart"),
        pytest.param([(0, 0), (0, 1), (0, 2), (0, 3)], 0, id="upright, apart"),
        pytest.param([(0, 0), (2, 2), (1, 1), (1, 1)], 1, id="point on edge"),
        pytest.param([(0, 0), (2, 2), (1, 0), (1, 0)], 0, id="point off edge"),
        pytest.param([(0, 0), (2, 2), (1, 1 + 2**-52), (0, 2)], 0, id="misses by one bit"),
    ],
)
@pytest.mark.parametrize("scale", [1, 2.0**-1000, 2.0**1000])
def test_two_edges_by_hand(points, count, scale):
    assert drawing.crossings(TWO_EDGES, dict(enumerate(np.multiply(points, scale)))) == count


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=7, max_size=7))
def test_crossings_agree_with_fractions_on_a_grid(points):
    graph = nx.complete_graph(7)
    for step, offset in (1, 0), (0.1, 0.3), (1 / 3, 1e9):
        at = {v: (x * step + offset, y * step) for v, (x, y) in enumerate(points)}
        assert drawing.crossings(graph, at) == plain_crossings(graph, at)


@pytest.mark.parametrize("seed", range(8))
def test_crossings_agree_with_fractions_nearly_on_a_line(seed):
    rng, graph = np.random.default_rng(seed), nx.gnm_random_graph(20, 40, seed=seed)
    x = rng.normal(size=20) * 10.0 ** rng.integers(-seed * 8, 1, 20)
    at = dict(enumerate(zip(x, 0.7 * x, strict=True)))
    assert drawing.crossings(graph, at) == plain_crossings(graph, at)


@pytest.mark.parametrize("direction", [(0.1, 0), (0, 0.1), (1, 1), (2**19, 2**19 - 1)])
def test_crossings_agree_with_fractions_exactly_on_a_line(direction):
    graph = nx.gnm_random_graph(15, 30, seed=0)
    at = {v: (v * direction[0], v * direction[1]) for v in graph}
    assert drawing.crossings(graph, at) == plain_crossings(graph, at)


def test_any_four_points_on_a_circle_make_one_crossing():
    graph = nx.complete_graph(60)
    assert drawing.crossings(graph, nx.circular_layout(graph)) == math.comb(60, 4)


def test_directions_loops_and_repeats_draw_nothing_new():
    graph = nx.MultiDiGraph([(0, 1), (1, 0), (0, 1), (3, 2), (2, 2)])
    at = {0: (0, 0), 1: (2, 2), 2: (0, 2), 3: (2, 0.5)}
    for measure in drawing.crossings, drawing.stress, drawing.closeness, drawing.energy:
        assert measure(graph, at) == measure(TWO_EDGES, at)


@pytest.mark.parametrize("seed", range(4))
def test_stress_is_its_definition_at_the_best_scale(seed, monkeypatch):
    from scipy.optimize import minimize_scalar

    monkeypatch.setattr(drawing.measures, "_HOPS_AT_A_TIME", 100)
    graph, at = random_drawing(seed)
    hops = dict(nx.all_pairs_shortest_path_length(graph))
    pairs = [(math.dist(at[u], at[v]), hops[u][v]) for u in graph for v in hops[u] if u < v]
    best = minimize_scalar(lambda s: np.mean([((s * d - h) / h) ** 2 for d, h in pairs]))
    assert drawing.stress(graph, at) == pytest.approx(best.fun)


@pytest.mark.parametrize("seed", range(4))
def test_crowding_and_closeness_are_their_definitions(seed):
    graph, at = random_drawing(seed)
    unit = np.mean([math.dist(at[a], at[b]) for a, b in graph.edges])
    gaps = [
        math.sqrt(squared_gap(at[v], at[a], at[b])) / unit
        for a, b in graph.edges
        for v in graph
        if v not in (a, b)
    ]
    crowded = sum(gap < 0.05 for gap in gaps)
    assert drawing.crowding(graph, at) == crowded > 0
    slope = sum(max(0, 1 - gap / 0.25) ** 2 for gap in gaps)
    assert drawing.closeness(graph, at) == pytest.approx(crowded + slope)


@pytest.mark.parametrize("scale", [1e-200, 1e200])
def test_no_measure_depends_on_the_size(scale):
    graph, at = random_drawing(0)
    zoomed = {v: point * scale for v, point in at.items()}
    for measure in drawing.stress, drawing.crowding, drawing.closeness, drawing.tangle:
        assert measure(graph, zoomed) == pytest.approx(measure(graph, at))


def test_a_collapsed_drawing_is_the_worst_and_an_empty_one_is_free():
    collapsed = dict.fromkeys(range(4), (1, 1))
    measures = drawing.crossings, drawing.stress, drawing.crowding, drawing.energy
    assert [measure(TWO_EDGES, collapsed) for measure in measures] == [1, 1, 4, math.inf]
    assert [measure(nx.Graph(), {}) for measure in measures] == [0, 0, 0, 0]


def test_positions_may_be_a_table():
    graph, at = random_drawing(0)
    assert drawing.crossings(graph, pd.DataFrame(at).T) == plain_crossings(graph, at)


@pytest.mark.parametrize(
    ("graph", "at", "message"),
    [
        (nx.path_graph(2), {0: (0, 0)}, "no .* for the vertex 1"),
        (nx.path_graph(2), {0: (0, 0), 1: (math.nan, 0)}, r"got \(nan, 0\) for 1"),
        (nx.path_graph(2), {0: (0, 0, 0), 1: (1, 0, 0)}, "two finite numbers"),
        (nx.path_graph(2), np.eye(2), "must be a dict"),
        ([(0, 1)], {0: (0, 0), 1: (1, 0)}, "NetworkX graph; got list"),
    ],
)
def test_bad_input_is_named(graph, at, message):
    with pytest.raises((TypeError, ValueError), match=message):
        drawing.crossings(graph, at)
