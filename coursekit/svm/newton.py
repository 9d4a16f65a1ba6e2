"""Minimising Σ priceᵢ·hinge(uᵢ) + ½|w|² by Newton's method, on a hinge whose kink is rounded off.

Here θ = (θ₀, w), each example has a sign of ±1, and u = 1 − sign·score is its *shortfall*. The
rounded hinge is 0 for u ≤ 0, a parabola in the *band* 0 < u < width, and a line of slope 1
beyond. So long as no example enters or leaves the band, the cost is a quadratic, and one Newton
step lands on its minimum. Then the band is narrowed, until it is too thin to matter.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import lapack, qr

from coursekit.arrays import FloatArray, IntArray

EXACT = 1e-9  # The band is narrowed until no shortfall in it is larger.
EDGE = 1e-6  # An example whose score is this close to ±1 counts as on the margin's edge.
MAX_STEPS = 5_000
FLAT, BAND, SLOPE = 0, 1, 2  # The three zones of the rounded hinge.


@dataclass(frozen=True, eq=False)
class Examples:
    """Rows of features, each with a sign of ±1 and the price of a unit of its hinge loss."""

    X: FloatArray
    signs: FloatArray
    prices: FloatArray


def scores(theta: FloatArray, X: FloatArray) -> FloatArray:
    """θ₀ + θ₁x₁ + … + θₙxₙ for each row of `X`."""
    return theta[0] + X @ theta[1:]


def minimise(examples: Examples, start: FloatArray, width: float, tolerance: float) -> FloatArray:
    """The θ of least cost, from `start` and a band of the given `width`.

    It stops once no shortfall in the band is above `tolerance`: at the rounded cost's very minimum
    if that is `EXACT`, and otherwise near it.
    """
    # Centring the features changes only θ₀, and saves the steps from much rounding error.
    centre = np.ones(len(examples.X)) @ examples.X / len(examples.X)
    centred = Examples(np.subtract(examples.X, centre, order="C"), examples.signs, examples.prices)
    # With a huge C or huge features, a narrow band would hold shortfalls too small for a float.
    spread = np.vdot(centred.X, centred.X) / len(centred.X)
    width = max(width, 1e-8 * examples.prices.min() * spread)
    theta = start.copy()
    theta[0] += centre @ theta[1:]
    theta = _descend(centred, theta, width, max(tolerance, EXACT))
    theta[0] -= centre @ theta[1:]
    return theta


def _descend(examples: Examples, theta: FloatArray, width: float, tolerance: float) -> FloatArray:
    shortfall = 1 - examples.signs * scores(theta, examples.X)
    zones, narrowed = _zones(shortfall, width), False
    for _ in range(MAX_STEPS):
        band = (zones == BAND).nonzero()[0]
        step = _newton_step(examples, theta, shortfall, zones, band, width)
        gain = examples.signs * scores(step, examples.X)
        moved = (_zones(shortfall - gain, width) != zones).nonzero()[0]
        # Straight after narrowing, the old zones are the best guess, and the step is taken whole.
        length = 1.0
        if len(moved) and not narrowed:
            # When many examples leave a full band, the lowest point is often beyond the step.
            longest = 2.0 if 5 * len(moved) > len(band) > 2 * len(theta) else 1.0
            length = _line_search(theta, step, shortfall, gain, examples.prices, width, longest)
        theta, shortfall = theta + length * step, shortfall - length * gain

        largest = shortfall[band].max(initial=0.0)
        noise = 1e-6 * min(largest, width) + 1e-14
        unmoved = len(moved) == 0 or (not narrowed and np.abs(gain[moved]).max() <= noise)
        settled = (unmoved or length == 0) and (len(band) > 0 or step[0] == 0)
        close = not narrowed and 5 * len(moved) <= len(band) and length > 0.5
        if largest <= tolerance and (settled or (close and tolerance > EXACT)):
            return theta
        if settled or (close and largest > tolerance):
            # Zones that survived one narrowing are probably the final ones.
            width *= 1e-4 if settled and narrowed else 0.2
            narrowed = True
        else:
            zones, narrowed = _zones(shortfall, width), False
    raise FloatingPointError(f"no minimum within {MAX_STEPS:,} steps")


def _zones(shortfall: FloatArray, width: float) -> NDArray[np.int8]:
    return (shortfall > 0).view(np.int8) + (shortfall >= width).view(np.int8)


def _newton_step(
    examples: Examples,
    theta: FloatArray,
    shortfall: FloatArray,
    zones: NDArray[np.int8],
    band: IntArray,
    width: float,
) -> FloatArray:
    """The step to the minimum of the quadratic that holds while all stay in their zones."""
    X, signs, prices = examples.X, examples.signs, examples.prices
    pulls = (zones == SLOPE) * prices * signs
    force, imbalance = pulls @ X - theta[1:], pulls.sum()
    step = np.zeros_like(theta)
    if len(band) == 0:
        if abs(imbalance) > 1e-6 * prices.min():
            # The cost is linear in θ₀: go far enough to carry any example across the band.
            step[0] = np.sign(imbalance) * (np.abs(shortfall).max() + width)
        else:
            step[1:] = force
        return step

    # The band acts like a least-squares fit to its own shortfalls. Centring it takes θ₀ out.
    stiffness = prices[band] / width
    total, root = stiffness.sum(), np.sqrt(stiffness)
    rows, targets = X.take(band, axis=0), signs[band] * shortfall[band]
    centre, level = stiffness @ rows / total, stiffness @ targets / total
    # Centred rows sum to zero, so one is redundant. Measuring the others from a point part of the
    # way towards it leaves it out and keeps the same sums of squares.
    share = root[0] / (root[0] + np.sqrt(total))
    rows[1:] -= centre + share * (rows[0] - centre)
    targets[1:] -= level + share * (targets[0] - level)
    rows *= root[:, None]
    step[1:] = _ridge(rows[1:], (root * targets)[1:], force - imbalance * centre)
    step[0] = level - centre @ step[1:] + imbalance / total
    return step


def _ridge(A: FloatArray, b: FloatArray, prior: FloatArray) -> FloatArray:
    """The d that minimises |A·d − b|² + |d − prior|², by the quickest way that is accurate."""
    rows, columns = A.shape
    if rows == 0:
        return prior
    if columns > max(rows, 32) and (factor := _cholesky(A @ A.T)) is not None:
        d, residual = prior, np.zeros(rows)
        for _ in range(3):  # Each pass removes the rounding errors of the one before.
            change = lapack.dpotrs(factor, b - A @ d - residual)[0]
            d, residual = d + change @ A, residual + change
        return d
    if columns > 2 * max(rows, 32):
        # Only the part of d in the span of A's rows can differ from the prior.
        basis, triangle = qr(A.T, mode="economic")
        outside = prior - basis @ (prior @ basis)
        return outside + basis @ (_ridge(triangle.T, b, prior @ basis) - outside @ basis)
    if (factor := _cholesky(A.T @ A)) is None:
        factor = qr(np.vstack([A, np.eye(columns)]), mode="r")[0][:columns]
    return lapack.dpotrs(factor, prior + b @ A)[0]


def _cholesky(product: FloatArray) -> FloatArray | None:
    """The triangle R with RᵀR = product + I, or None if rounding took most of its digits."""
    product.flat[:: len(product) + 1] += 1
    factor, failed = lapack.dpotrf(product.T)
    return None if failed or (factor.diagonal() ** 2 / product.diagonal()).min() < 1e-9 else factor


def _line_search(
    theta: FloatArray,
    step: FloatArray,
    shortfall: FloatArray,
    gain: FloatArray,
    prices: FloatArray,
    width: float,
    longest: float,
) -> float:
    """The multiple of the step, from 0 to `longest`, at which the rounded cost is lowest.

    The cost's slope along the step is piecewise linear. It bends only where an example meets an
    end of the band, so we add it up from one such place to the next, and see where it is zero.
    """
    work, zones = prices * gain, _zones(shortfall, width)
    slope = theta[1:] @ step[1:] - work @ np.minimum(np.maximum(shortfall, 0.0), width) / width
    if slope >= 0:
        return 0.0
    least = step[1:] @ step[1:]
    curvature = least + (work * gain) @ (zones == BAND) / width

    moved = (_zones(shortfall - longest * gain, width) != zones).nonzero()[0]
    u, g = shortfall[moved], gain[moved]
    bend = work[moved] * np.abs(g) / width
    low, high = (u > 0) == (g > 0), (u >= width) == (g > 0)
    places = np.concatenate([[0.0], (u / g)[low], ((u - width) / g)[high], [longest]])
    bends = np.concatenate([[curvature], -bend[low], bend[high], [0.0]])
    order = places.argsort()
    places, curvatures = places[order], np.maximum(bends[order].cumsum(), least)
    rises = np.concatenate([[slope], curvatures[:-1] * (places[1:] - places[:-1])])
    return min(longest, float(np.interp(0.0, rises.cumsum(), places)))
