"""Annealing a drawing's crossings, together with two terms that keep it readable."""

import math
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from coursekit.arrays import FloatArray
from coursekit.budget import Budget
from coursekit.cooling import AnnealingHistory, Cooling
from coursekit.drawing import measures, placing
from coursekit.drawing.graphs import Mask, NumberedGraph, Positions, PositionsLike, check_weights
from coursekit.result import Reason, Result

STRESS = 0.12
CLEARANCE = 0.3
MOST_VERTICES = 5_000
MOST_EDGES = 50_000
STRIDE = 1.5  # the longest move, in mean edge lengths
_LONGEST_ROUND = 20_000
_BATCH = 8


def tangle(
    graph: nx.Graph,
    positions: PositionsLike,
    *,
    stress: float = STRESS,
    clearance: float = CLEARANCE,
) -> float:
    """The cost that `untangle` minimises, measured in crossings.

    It is ``crossings + stress·P·drawing.stress + clearance·drawing.closeness``, where P is the
    number of pairs of edges, m(m − 1)/2, summed over the components. Crossings grow with P and
    stress does not, so this factor lets one weight suit graphs of any size.

    Parameters
    ----------
    graph
        Any NetworkX graph.
    positions
        ``{vertex: (x, y)}`` for every vertex.
    stress, clearance
        The two weights, 0 or more.
    """
    check_weights(stress=stress, clearance=clearance)
    numbered = NumberedGraph.of(graph)
    return _Tangle(numbered, stress, clearance).of(numbered.points(positions))


def untangle(
    graph: nx.Graph,
    *,
    stress: float = STRESS,
    clearance: float = CLEARANCE,
    start: PositionsLike | None = None,
    fixed: Iterable[Hashable] | None = None,
    temperature: tuple[float, float] | None = None,
    steps: int | None = None,
    seconds: float | None = None,
    seed: int | np.random.Generator | None = None,
) -> Result[Positions]:
    """Draw a graph with few crossings, by annealing its `tangle`.

    Parameters
    ----------
    graph
        Any NetworkX graph, of up to 5,000 vertices and 50,000 edges.
    stress
        The weight on drawn distances that differ from the distances along edges.
    clearance
        The weight on vertices that are close to edges. With both weights 0, only crossings count.
    start
        ``{vertex: (x, y)}`` for some or all vertices. The rest start from a quick sketch.
    fixed
        Vertices that stay where `start` puts them.
    temperature
        The (first, last) temperature, in crossings. By default it suits the graph and the budget.
    steps, seconds
        The budget: one or the other. A step tries one new place for one vertex.
    seed
        The same seed and `steps` give the same drawing.

    Returns
    -------
    Result
        `x` is the best drawing seen, ``{vertex: (x, y)}``, and `cost` is its `tangle`.
    """
    check_weights(stress=stress, clearance=clearance)
    numbered, rng = NumberedGraph.of(graph), np.random.default_rng(seed)
    n, m = len(numbered), len(numbered.edges)
    if n > MOST_VERTICES or m > MOST_EDGES:
        raise ValueError(
            f"untangle takes up to {MOST_VERTICES:,} vertices and {MOST_EDGES:,} edges; got "
            f"{n:,} and {m:,}. Use force_directed for a graph of this size."
        )
    points, pinned = numbered.start_points(start, fixed)
    for module in ("crossing_loops", "hop_loops", "untangle_loops"):
        import_module(f"coursekit.drawing.{module}")  # Compile before the clock starts.
    import_module("scipy.sparse.csgraph")
    budget = Budget("Untangling", steps=steps, seconds=seconds, default_steps=_default_steps(n, m))
    cooling = Cooling.from_pair(_default_temperature() if temperature is None else temperature)

    cost = _Tangle(numbered, stress, clearance, numbered.hops(range(n)))
    parts = numbered.parts(pinned)
    points = _prepare(numbered, parts, points, pinned, rng)
    search = _Search(cost, points, pinned)
    history = AnnealingHistory(search.cost, cooling.first)
    if len(search.movable) == 0:
        return Result(numbered.positions(points), search.cost, 0, Reason.EXACT, history.arrays())

    with budget:
        for count, spent in budget.rounds(_LONGEST_ROUND):
            now = cooling.at(spent)
            accepted = search.anneal(count, now, rng)
            history.record(count, accepted, cost=search.cost, best=search.lowest, temperature=now)

    points = search.best_points()
    gap = numbered.mean_length(points) or 1.0
    points = placing.side_by_side(points, [members for members, _ in parts], pinned, gap)
    return Result(
        numbered.positions(points), cost.of(points), budget.taken, budget.reason, history.arrays()
    )


def _default_steps(n: int, m: int) -> int:
    return min(10_000 * n, 1_000_000)


def _default_temperature() -> tuple[float, float]:
    return 3.0, 0.01


@dataclass(frozen=True, eq=False)
class _Tangle:
    """The cost with its two weights, for arrays."""

    graph: NumberedGraph
    stress: float
    clearance: float
    hops: NDArray[np.int32] | None = None

    @cached_property
    def edge_pairs(self) -> int:
        components = self.graph.parts(np.zeros(len(self.graph), dtype=bool))
        return sum(math.comb(len(component.edges), 2) for _, component in components)

    def of(self, points: FloatArray) -> float:
        cost = float(measures.count_crossings(self.graph, points))
        if self.stress:
            mean = measures.measure_stress(self.graph, points, self.hops).mean
            cost += self.stress * self.edge_pairs * mean
        if self.clearance:
            cost += self.clearance * measures.measure_gaps(self.graph, points).closeness
        return cost


def _prepare(
    graph: NumberedGraph,
    parts: list[tuple[NDArray[np.int64], NumberedGraph]],
    given: FloatArray,
    pinned: Mask,
    rng: np.random.Generator,
) -> FloatArray:
    """The start: complete, with its parts side by side and no vertex on an edge."""
    points = given.copy()
    for members, part in parts:
        points[members] = placing.complete(part, given[members], pinned[members], 1.0, rng)
    unit = graph.mean_length(points) or 1.0
    points = placing.side_by_side(points, [members for members, _ in parts], pinned, unit)
    if measures.measure_gaps(graph, points).least < 1e-6:
        points = placing.shaken(points, pinned, 0.01 * unit, rng)
    return points


def _padded(rows: FloatArray, filler: float) -> FloatArray:
    """The columns of `rows`, filled up to a length that the processor takes in whole batches."""
    return np.pad(rows, ((0, -len(rows) % _BATCH), (0, 0)), constant_values=filler).T.copy()


class _Search:
    """The drawing being annealed, and the best one so far.

    The compiled loop works on a copy that is centred and zoomed to make one hop about 1 long. It
    holds that scale and the mean edge length still, so that a move changes only the terms of its
    own vertex. Now and then the whole drawing is scored afresh, which puts right the small drift.
    """

    def __init__(self, tangle: _Tangle, start: FloatArray, pinned: Mask) -> None:
        graph = tangle.graph
        self._tangle, self._start, self._pinned = tangle, start, pinned
        self.movable = np.flatnonzero(~pinned & (np.diff(graph.incidence[0]) > 0))
        self._centre = start.mean(axis=0) if len(start) else np.zeros(2)
        _, pairs, self._scale = measures.measure_stress(graph, start, tangle.hops)
        self._stress_per_pair = tangle.stress * tangle.edge_pairs / max(pairs, 1.0)
        points = (start - self._centre) * self._scale
        self._drawing, self._candidate = _padded(points, 1e9), points.T.copy()
        self._segments = _padded(points[graph.edges].reshape(-1, 4), np.nan)
        self._scratch = np.zeros((2, max(self._drawing.shape[1], self._segments.shape[1])))
        self._border = 1.5 * np.abs(points).max(initial=0) + 1
        self._unit = graph.mean_length(points) or 1.0
        self._best: FloatArray | None = None
        self.cost = self.lowest = self._record = tangle.of(start)
        self._unscored = 0

    def anneal(self, count: int, temperature: float, rng: np.random.Generator) -> int:
        """Try `count` moves, and return how many were accepted."""
        from coursekit.drawing.untangle_loops import anneal

        tangle, unit = self._tangle, self._unit
        assert tangle.hops is not None
        weights = temperature, self._stress_per_pair, float(tangle.clearance)
        lengths = measures.REACH * unit, measures.CROWDED * unit, STRIDE * unit, self._border
        to_beat = self._record - self.cost
        accepted, change, record = anneal(
            self._drawing,
            self._candidate,
            self._segments,
            (*tangle.graph.incidence, self.movable),
            tangle.hops,
            rng.random((count, 5)),
            (*weights, *lengths, min(to_beat, 0.0)),
            self._scratch,
        )
        if record < min(to_beat, 0.0):
            self._record = self.cost + record
        self.cost += change
        self._unscored += count
        if self._unscored >= 2_000 + 10 * len(tangle.graph):
            self._rescore()
        return accepted

    def _rescore(self) -> None:
        drawing = self._drawing[:, : len(self._start)]
        self.cost = self._consider(drawing)
        if self._record < self.lowest:
            self._consider(self._candidate)
        self._record, self._unscored = self.lowest, 0
        self._unit = self._tangle.graph.mean_length(drawing.T) or 1.0

    def _consider(self, drawing: FloatArray) -> float:
        cost = self._tangle.of(drawing.T)
        if cost < self.lowest:
            self.lowest, self._best = cost, drawing.T.copy()
        return cost

    def best_points(self) -> FloatArray:
        """The best drawing, in the units of the start."""
        self._rescore()
        if self._best is None:
            return self._start
        return np.where(self._pinned[:, None], self._start, self._best / self._scale + self._centre)
