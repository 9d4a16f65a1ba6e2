"""The energy of a drawing, J = a·Σ d² over edges + r·Σ 1/d over pairs, and its minimisation."""

import math
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any

import networkx as nx
import numpy as np

from coursekit.arrays import FloatArray
from coursekit.budget import Budget
from coursekit.drawing import placing
from coursekit.drawing import repulsion as repulsions
from coursekit.drawing.graphs import Mask, NumberedGraph, Positions, PositionsLike, check_weights
from coursekit.history import History
from coursekit.result import Reason, Result

MOST_VERTICES = 100_000
SMALL = 300  # Up to this many vertices, descent runs on J itself until it stops falling.
SMALL_STEPS = 5_000
LARGE_STEPS = 100
# A large graph first settles with the repulsion blurred, so that vertices can pass each other.
# Each stage has a blur, as a share of the typical spacing, and a share of the steps.
STAGES = ((1.0, 0.4), (0.3, 0.3), (0.05, 0.3))

Repulsion = Callable[[FloatArray], tuple[float, FloatArray]]


def energy(
    graph: nx.Graph, positions: PositionsLike, *, attraction: float = 1.0, repulsion: float = 1.0
) -> float:
    """J = attraction·Σ d² over the edges + repulsion·Σ 1/d over all pairs, for distances d.

    Parameters
    ----------
    graph
        Any NetworkX graph.
    positions
        ``{vertex: (x, y)}`` for every vertex.
    attraction, repulsion
        The two weights, 0 or more.

    Returns
    -------
    float
        J. It is infinite if two vertices that repel coincide.
    """
    numbered = NumberedGraph.of(graph)
    return _Energy(attraction, repulsion).of(numbered, numbered.points(positions))


def energy_gradient(
    graph: nx.Graph, positions: PositionsLike, *, attraction: float = 1.0, repulsion: float = 1.0
) -> Positions:
    """``{vertex: (∂J/∂x, ∂J/∂y)}`` for the J of `energy`. The force on a vertex is minus this.

    Two vertices that coincide have no direction to push in, and add nothing.
    """
    numbered = NumberedGraph.of(graph)
    gradient = _Energy(attraction, repulsion).with_gradient(numbered, numbered.points(positions))[1]
    return numbered.positions(gradient)


def force_directed(
    graph: nx.Graph,
    *,
    attraction: float = 1.0,
    repulsion: float = 1.0,
    start: PositionsLike | None = None,
    fixed: Iterable[Hashable] | None = None,
    steps: int | None = None,
    seed: int | np.random.Generator | None = None,
) -> Result[Positions]:
    """Draw a graph by descending its `energy`, with SciPy's L-BFGS.

    Separate components would repel for ever, so each is drawn alone and they are set side by side.

    Parameters
    ----------
    graph
        Any NetworkX graph, of up to 100,000 vertices.
    attraction, repulsion
        The weights in J, both above 0. The drawing's size goes as (repulsion / attraction)^⅓.
    start
        ``{vertex: (x, y)}`` for some or all vertices. The rest start from a quick sketch.
    fixed
        Vertices that stay where `start` puts them.
    steps
        The most steps for each component. By default, one of up to 300 vertices descends to a
        local minimum, and a larger one takes 100 steps.
    seed
        The same seed gives the same drawing.

    Returns
    -------
    Result
        `x` is ``{vertex: (x, y)}`` and `cost` is its `energy`. `history` holds the ``step`` and
        ``cost`` of the largest component, estimated where that has over 300 vertices.
    """
    cost = _Energy(attraction, repulsion)
    if attraction == 0 or repulsion == 0:
        fate = "flies apart" if attraction == 0 else "collapses to a point"
        raise ValueError(f"attraction and repulsion must both be above 0, or the drawing {fate}.")
    if isinstance(graph, nx.Graph) and len(graph) > MOST_VERTICES:
        raise ValueError(
            f"force_directed draws up to {MOST_VERTICES:,} vertices; got {len(graph):,}. "
            "Draw a part of the graph."
        )
    numbered, rng = NumberedGraph.of(graph), np.random.default_rng(seed)
    points, pinned = numbered.start_points(start, fixed)

    parts, runs = numbered.parts(pinned), []
    for members, part in parts:
        run = _descend(part, cost, points[members], pinned[members], steps, rng)
        points[members] = run.x
        runs.append(run)
        if run.reason is Reason.INTERRUPTED:
            steps = 0
    gap = numbered.mean_length(points) or cost.unit
    points = placing.side_by_side(points, [members for members, _ in parts], pinned, gap)

    reasons = {run.reason for run in runs}
    worst_first = (Reason.INTERRUPTED, Reason.OUT_OF_STEPS, Reason.SMALL_STEP)
    return Result(
        numbered.positions(points),
        cost.of(numbered, points),
        max((run.steps for run in runs), default=0),
        next((reason for reason in worst_first if reason in reasons), Reason.EXACT),
        runs[0].history if runs else {"step": np.zeros(1, dtype=int), "cost": np.zeros(1)},
    )


@dataclass(frozen=True)
class _Energy:
    """J with its two weights, for arrays."""

    attraction: float
    repulsion: float

    def __post_init__(self) -> None:
        check_weights(attraction=self.attraction, repulsion=self.repulsion)

    @property
    def unit(self) -> float:
        """The length at which a lone edge rests."""
        return math.cbrt(self.repulsion / 2) / math.cbrt(self.attraction)

    def of(self, graph: NumberedGraph, points: FloatArray) -> float:
        if self.repulsion > 0 and _coincide(points):
            return math.inf
        return self.with_gradient(graph, points)[0]

    def with_gradient(
        self, graph: NumberedGraph, points: FloatArray, repel: Repulsion = repulsions.exact
    ) -> tuple[float, FloatArray]:
        n, (u, v) = len(graph), graph.edges.T
        apart, gradient = repel(points)
        cost, gradient = self.repulsion * apart, self.repulsion * gradient
        for axis, along in enumerate(coordinate for coordinate in points.T):
            span = along[u] - along[v]
            cost += self.attraction * float((span * span).sum())
            pull = np.bincount(u, span, n) - np.bincount(v, span, n)
            gradient[:, axis] += 2 * self.attraction * pull
        return cost, gradient

    def best_zoom(self, graph: NumberedGraph, points: FloatArray, repel: Repulsion) -> float:
        """The zoom s that minimises J, which goes as A·s² + R/s."""
        pull = float(np.square(graph.lengths(points)).sum())
        return self.unit * math.cbrt(repel(points)[0] / pull) if pull else 1.0


def _coincide(points: FloatArray) -> bool:
    return len(set(map(tuple, points.tolist()))) < len(points)


def _prepare(
    graph: NumberedGraph,
    cost: _Energy,
    given: FloatArray,
    pinned: Mask,
    repel: Repulsion,
    rng: np.random.Generator,
) -> FloatArray:
    """The start: a sound one as given, and any other completed, shaken or resized."""
    points = placing.complete(graph, given, pinned, cost.unit, rng)
    if len(points) > 2:
        centred = points - points.mean(axis=0)
        width, height = np.linalg.svd(centred, compute_uv=False) / math.sqrt(len(points))
        # No force leads off a line, or parts two vertices that coincide.
        if height < 1e-9 * width or _coincide(points):
            points = placing.shaken(points, pinned, 0.01 * (width or cost.unit), rng)
    if not pinned.any():
        size = np.ptp(points, axis=0).max() or 1.0
        centre = points.mean(axis=0)
        zoom = cost.best_zoom(graph, (points - centre) / size, repel) / size
        if len(points) > SMALL or not 0.01 < zoom < 100 or not np.array_equal(points, given):
            points = centre + zoom * (points - centre)
    return points


def _descend(
    graph: NumberedGraph,
    cost: _Energy,
    given: FloatArray,
    pinned: Mask,
    steps: int | None,
    rng: np.random.Generator,
) -> Result[FloatArray]:
    """Draw one part of the graph."""
    from scipy.optimize import minimize

    small = len(graph) <= SMALL
    repel = repulsions.exact if small else repulsions.estimate
    budget = Budget(
        "Drawing", steps=steps, seconds=None, default_steps=SMALL_STEPS if small else LARGE_STEPS
    )
    points = _prepare(graph, cost, given, pinned, repel, rng)
    history = History("step", "cost")
    history.record(0, cost.with_gradient(graph, points, repel)[0])
    if pinned.all() or (len(graph) <= 2 and np.isnan(given).all()):
        return Result(points, None, 0, Reason.EXACT, history.arrays())

    # L-BFGS first tries a step of length 1, so it measures in units that suit the weights. A sound
    # start keeps its own units, and then takes the very path that SciPy alone would take.
    own_units = np.array_equal(points, given) and 0.01 < cost.unit < 100
    unit, joule = 1.0 if own_units else cost.unit, cost.repulsion / cost.unit
    free, taken = np.flatnonzero(~pinned) if pinned.any() else slice(None), 0

    def cost_and_gradient(flat: FloatArray, blur: float) -> tuple[float, FloatArray]:
        trial = points.copy()
        trial[free] = unit * flat.reshape(-1, 2)
        value, gradient = cost.with_gradient(graph, trial, partial(repel, blur=blur))
        return value / joule, gradient[free].ravel() * (unit / joule)

    def after_step(intermediate_result: Any) -> None:
        nonlocal taken
        taken += 1
        points[free] = unit * intermediate_result.x.reshape(-1, 2)
        history.record(taken, intermediate_result.fun * joule)
        next(progress, None)

    with budget:
        progress, due = budget.rounds(longest=1), 0.0
        for blur, share in ((0.0, 1.0),) if small else STAGES:
            due += share * budget.steps
            if taken < round(due):
                minimize(
                    cost_and_gradient,
                    points[free].ravel() / unit,
                    args=(blur * _spacing(points),),
                    jac=True,
                    method="L-BFGS-B",
                    callback=after_step,
                    options={
                        "maxiter": round(due) - taken,
                        "maxfun": 20 * budget.steps,
                        "ftol": 1e-15,
                        "gtol": 0.0,
                    },
                )
    settled = taken < budget.steps and budget.reason is not Reason.INTERRUPTED
    reason = Reason.SMALL_STEP if settled else budget.reason
    return Result(points, None, taken, reason, history.arrays())


def _spacing(points: FloatArray) -> float:
    """About how far apart the points would be if they were spread evenly."""
    return 2.5 * math.sqrt(points.var(axis=0).sum() / len(points))
