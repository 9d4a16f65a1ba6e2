"""Σ 1/d over all pairs of points, with its gradient: exactly, or quickly."""

import math

import numpy as np

from coursekit.arrays import FloatArray
from coursekit.drawing.graphs import coordinates

LEAF = 32  # the most points in a cell that is not split
FAR = 2.0  # A cell counts as one mass from this many times its own radius.
_BLOCK = 512  # so few points that their sums stay in the processor's fastest cache


def exact(points: FloatArray, blur: float = 0.0) -> tuple[float, FloatArray]:
    """Σ 1/√(d² + blur²) over the pairs that do not coincide, and its gradient."""
    from coursekit.drawing.repulsion_loops import repel

    n, (x, y) = len(points), coordinates(points)
    sources, sums = np.ones((n, 3)), np.zeros((3, n))
    sources[:, :2] = points
    for begin in range(0, n, _BLOCK):
        block = slice(begin, begin + _BLOCK)
        repel(sources, n, x[block], y[block], blur, sums, begin)
    return float(sums[0].sum()) / 2, sums[1:].T


def estimate(points: FloatArray, blur: float = 0.0) -> tuple[float, FloatArray]:
    """As `exact`, to about 1%, in time n·log n: the method of Barnes and Hut on a k-d tree."""
    from scipy.spatial import KDTree

    from coursekit.drawing.repulsion_loops import repel_by_cells

    n = len(points)
    order = KDTree(points, leafsize=LEAF // 2, compact_nodes=False).indices
    x, y = coordinates(points[order])
    bounds, levels = np.array([0, n]), [np.zeros((1, 4))]
    while True:
        first, mass = bounds[:-1], np.diff(bounds)
        centre_x, centre_y = np.add.reduceat(x, first) / mass, np.add.reduceat(y, first) / mass
        squared = (x - centre_x.repeat(mass)) ** 2 + (y - centre_y.repeat(mass)) ** 2
        radius = np.sqrt(np.maximum.reduceat(squared, first))
        levels.append(np.column_stack([centre_x, centre_y, mass, radius]))
        if math.ceil(n / len(mass)) <= LEAF:
            break
        bounds = np.sort(np.concatenate([bounds, first + mass // 2]))  # as the k-d tree splits
    sums, gradient = np.zeros((3, n)), np.empty((n, 2))
    repel_by_cells(x, y, np.concatenate(levels), bounds, FAR, blur, sums, np.empty((n, 3)))
    gradient[order] = sums[1:].T
    return float(sums[0].sum()) / 2, gradient
