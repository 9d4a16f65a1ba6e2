"""The exact kernel fit, through the dual problem: a weight for each example, and no features.

An example's weight w lies between `low` and `high`: 0 and C for label 1, −C and 0 for label 0.
The weights sum to 0, and the best ones minimise ½wᵀKw − signs·w. The downhill slope of that is
an example's *residual*: its sign, less its score without θ₀. Moving weight from one example to
another of larger residual lowers the cost, unless a bound forbids it. The largest difference that
such a move could use is the *gap*, which is 0 at the minimum. There the *free* examples, whose
weights are at neither bound, lie on the margin's edge.

Each round solves for a *working set* with the other weights held: the free examples, and some
of those that most want to move. Then it brings every residual up to date.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from coursekit.core.arrays import FloatArray, IntArray
from coursekit.core.budget import Progress
from coursekit.svm import interior
from coursekit.svm.gaussian import Landmarks, Solution, similarities
from coursekit.svm.rows import KernelRows

SMALL = 400  # Up to this many examples are solved all at once, with nothing to compile.
# The gap at which a fit ends, with up to FEW_FREE free examples and with more. SVC's is 1e-3.
FINE, COARSE, FEW_FREE = 1e-7, 5e-4, 600
NEWCOMERS = 256  # How many examples join the free ones in a working set, at least.
MOST_FREE, BLOCK = 5_000, 3_000  # With more free examples than that, they take turns in blocks.
MOST_INTERIOR = 2_500  # The largest working set whose K may be factorised.
ROUGHLY, CLOSELY = 0.05, 1e-3  # How far a round narrows the gap if some are left out, and if none.


class Dual(NamedTuple):
    """A number of each kind for each example. `weights` and `residuals` change in place."""

    weights: FloatArray
    residuals: FloatArray
    low: FloatArray
    high: FloatArray

    def among(self, rows: IntArray) -> "Dual":
        return Dual(*(each[rows] for each in self))

    def free(self) -> NDArray[np.bool_]:
        return (self.low < self.weights) & (self.weights < self.high)

    def urges(self) -> tuple[FloatArray, FloatArray]:
        """The largest difference that each example could use by rising, and by falling."""
        rising = np.where(self.weights < self.high, self.residuals, -np.inf)
        falling = np.where(self.weights > self.low, self.residuals, np.inf)
        return rising - falling.min(), rising.max() - falling


def minimise(
    X: FloatArray,
    signs: FloatArray,
    C: float,
    gamma: float,
    random: np.random.Generator,
    progress: Progress,
) -> Solution:
    """The best weights, with the examples whose weight is not 0 as their landmarks."""
    dual = Dual(np.zeros(len(X)), signs.copy(), np.minimum(C * signs, 0), np.maximum(C * signs, 0))
    if len(X) <= SMALL:
        K = similarities(X, X, gamma)
        dual.weights[:] = interior.minimise(K, *dual)
        dual.residuals[:] -= K @ dual.weights
    else:
        _narrow(dual, KernelRows(X, gamma), 0.0, random, progress)
    weights, sums = dual.weights, signs - dual.residuals
    gap = max(float(dual.urges()[0].max()), FINE / 10)
    used = np.flatnonzero(weights)
    landmarks = Landmarks(X[used], gamma, exact=True)
    return Solution(weights[used], sums, float(weights @ sums), landmarks, gap)


def _narrow(
    dual: Dual, K: KernelRows, enough: float, random: np.random.Generator, progress: Progress
) -> None:
    """Improve the weights until the gap is `enough` or the fit is done."""
    while True:
        up, down = dual.urges()
        gap, free = float(up.max()), dual.free()
        goal = FINE if free.sum() <= FEW_FREE else COARSE
        goal = max(goal, enough, 10 * interior.rounding(dual.weights))
        if gap <= goal:
            return
        progress.show(f"Fitting: {free.sum():,} rows on the edge, gap {gap:.1e}, goal {goal:.0e}")
        near = np.maximum(up, down) > -0.1 * gap  # The others are unlikely to move soon.
        if free.sum() > K.room and near.mean() < 0.7:
            # The free examples' rows are too long to keep. Those of the near ones alone may fit.
            K.forget()
            rows = np.flatnonzero(near)
            part, aim = dual.among(rows), max(0.9 * goal, CLOSELY * gap)
            _narrow(part, KernelRows(K.X[rows], K.gamma), aim, random, progress)
            weights = part.weights
        else:
            rows = np.flatnonzero(near & _working_set(up, down, free, random))
            share = CLOSELY if len(rows) == near.sum() else ROUGHLY
            weights = _solve(dual, K, rows, max(0.9 * goal, share * gap))
        change = np.zeros(len(near))
        change[rows], dual.weights[rows] = weights - dual.weights[rows], weights
        rise = K.times(change, wanted=dual.free())
        # This is the fall in cost. The changes sum to 0, so any level may be taken off the slopes.
        if change @ (dual.residuals - dual.residuals[up.argmax()] - rise / 2) <= 0:
            raise FloatingPointError("rounding errors outweigh the steps")
        dual.residuals[:] -= rise


def _working_set(
    up: FloatArray, down: FloatArray, free: NDArray[np.bool_], random: np.random.Generator
) -> NDArray[np.bool_]:
    """The free examples if they fit, and those that most want to rise and to fall."""
    size = int(free.sum())
    chosen, count = free.copy(), max(NEWCOMERS, min(size // 2, MOST_FREE - size))
    if not (fit := size <= MOST_FREE):
        chosen[:], count = False, BLOCK
    half = min(count, len(free)) // 2
    for urge in (up, down):
        chosen[urge.argmax()] = True
        if not fit:  # Otherwise two blocks may undo each other's work in turn.
            urge = urge * random.uniform(0.5, 1, len(urge))
        elif urge.max() > 1 and 2 * size < NEWCOMERS:  # At first the very worst are much alike.
            urge = urge * random.uniform(1e-9, 1, len(urge))
        chosen[np.argpartition(np.where(chosen, np.inf, -urge), half)[:half]] = True
    return chosen


def _solve(dual: Dual, K: KernelRows, rows: IntArray, aim: float) -> FloatArray:
    """Better weights for `rows`, which as a rule leave a gap of at most `aim` among them."""
    D, part = K.unlikeness(rows), dual.among(rows)
    # Pairs are usually far quicker, but can creep. They get the time that the sure method needs.
    for _ in range(1 + min(len(rows), MOST_INTERIOR) ** 2 // 30_000):
        if K.loops.trade(D, *part, aim, 10_000):
            return part.weights
    if len(rows) > MOST_INTERIOR:
        return part.weights
    return interior.minimise(similarities(K.X[rows], K.X[rows], K.gamma), *dual.among(rows))
