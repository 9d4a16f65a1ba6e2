"""The compiled loops over pairs that repel.

The inner loop runs over the vertices that are pushed, and each keeps its own sums. The processor
can then take several at a time without changing the order of any addition, so every machine gets
the same digits.
"""

import math

from numba import njit

from coursekit.arrays import FloatArray, IntArray


@njit("void(f8[:, ::1], i8, f8[::1], f8[::1], f8, f8[:, ::1], i8)", cache=True, error_model="numpy")
def repel(
    sources: FloatArray,
    count: int,
    x: FloatArray,
    y: FloatArray,
    blur: float,
    sums: FloatArray,
    offset: int,
) -> None:
    """Add what the first `count` sources, rows of (x, y, mass), do to each point (x, y).

    The rows of `sums`, from `offset` on, collect Σ mass/d and its slopes in x and y, with
    d² + blur² standing for d². A source exactly on a point is skipped: it is the point itself.
    """
    total, slope_x, slope_y = sums[0][offset:], sums[1][offset:], sums[2][offset:]
    for s in range(count):
        source_x, source_y, mass = sources[s, 0], sources[s, 1], sources[s, 2]
        for v in range(len(x)):
            dx, dy = source_x - x[v], source_y - y[v]
            squared = dx * dx + dy * dy
            inverse = 1 / math.sqrt(squared + blur * blur)
            inverse = inverse if squared > 0 else 0.0
            push = mass * inverse * inverse * inverse
            total[v] += mass * inverse
            slope_x[v] += push * dx
            slope_y[v] += push * dy


@njit(cache=True, error_model="numpy")
def repel_by_cells(
    x: FloatArray,
    y: FloatArray,
    cells: FloatArray,
    bounds: IntArray,
    far: float,
    blur: float,
    sums: FloatArray,
    sources: FloatArray,
) -> None:
    """As `repel` among all points, but a distant cell pushes as one mass at its centre.

    `cells` is a binary tree with rows of (x, y, mass, radius): cell c splits into 2c and 2c + 1,
    and the leaf numbered k from the left holds the points from bounds[k] to bounds[k + 1].
    """
    leaves = len(bounds) - 1
    for leaf in range(leaves):
        here, count, cell = leaves + leaf, 0, 1
        while cell:
            dx, dy = cells[cell, 0] - cells[here, 0], cells[cell, 1] - cells[here, 1]
            if math.sqrt(dx * dx + dy * dy) > cells[here, 3] + far * cells[cell, 3]:
                for column in range(3):
                    sources[count, column] = cells[cell, column]
                count += 1
            elif cell < leaves:
                cell *= 2
                continue
            else:
                for v in range(bounds[cell - leaves], bounds[cell - leaves + 1]):
                    sources[count, 0], sources[count, 1], sources[count, 2] = x[v], y[v], 1.0
                    count += 1
            while cell & 1:  # Climb until there is a right-hand sibling to visit.
                cell >>= 1
            cell += cell > 0
        begin, stop = bounds[leaf], bounds[leaf + 1]
        repel(sources, count, x[begin:stop], y[begin:stop], blur, sums, begin)
