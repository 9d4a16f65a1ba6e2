"""The SVM's cost, and the classifier that minimises it."""

import math
from dataclasses import dataclass, field
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from coursekit.arrays import FloatArray, IntArray, feature_matrix, require_same_length, vector
from coursekit.losses import cost1
from coursekit.svm import gaussian, newton, screening
from coursekit.svm.gaussian import Landmarks
from coursekit.svm.labels import label_column, two_classes

DEFAULT_LANDMARKS = 2_000
MAX_KERNEL_VALUES = 250_000_000  # Rows times landmarks: 2 GB of features.


@dataclass(frozen=True, eq=False)
class Classifier:
    """A fitted support vector machine.

    Attributes
    ----------
    theta
        θ₀, then a weight for each feature. With a kernel, those are the kernel's features.
    cost
        C·Σ hinge + ½Σθⱼ² on the training examples.
    support
        Positions of the support vectors: the examples on the margin's edge or short of it.
    classes
        The two labels, sorted. The second plays the part of label 1.
    landmarks
        What the kernel's features are measured from, or None for a linear SVM.
    columns
        The features' names, if it was fitted to a DataFrame.
    """

    theta: FloatArray
    cost: float
    support: IntArray
    classes: NDArray[Any]
    landmarks: Landmarks | None = field(repr=False)
    columns: tuple[Any, ...] | None = field(repr=False)

    def scores(self, X: ArrayLike) -> FloatArray:
        """The score θᵀx of each row: 0 on the boundary, and ±1 on the edges of the margin."""
        rows = feature_matrix(self._in_fitted_order(X))
        n = len(self.theta) - 1 if self.landmarks is None else self.landmarks.points.shape[1]
        if rows.shape[1] != n:
            raise ValueError(
                f"The classifier was fitted to {n} features and X has {rows.shape[1]}. "
                "Give a row per example, as in [[x1, x2]] for a single one."
            )
        if self.landmarks is None:
            return newton.scores(self.theta, rows)
        return self.landmarks.scores(self.theta, rows)

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The label of each row: the second of `classes` where its score is 0 or more."""
        return self.classes[(self.scores(X) >= 0).astype(int)]

    def _in_fitted_order(self, X: Any) -> Any:
        names = _column_names(X)
        if self.columns is None or names is None or names == self.columns:
            return X
        if absent := [name for name in self.columns if name not in names]:
            raise ValueError(
                f"X has no column {absent[0]!r}. Give it the columns that were fitted: "
                f"{list(self.columns)!r:.200}."
            )
        return X[list(self.columns)]


def objective(theta: ArrayLike, X: ArrayLike, y: ArrayLike, C: float) -> float:
    """C·Σ[y·cost₁(θᵀx) + (1 − y)·cost₀(θᵀx)] + ½Σθⱼ², where θ₀ is not penalised.

    Parameters
    ----------
    theta
        θ₀, then a weight for each feature.
    X
        Shape (m,) or (m, n), with no column of ones.
    y
        Labels 0 and 1, or any two labels, of which the later in sorted order counts as 1.
    C
        The weight of the hinge losses against the penalty.
    """
    parameters, rows, labels = vector(theta, "theta"), feature_matrix(X), label_column(y)
    require_same_length(rows, labels)
    if len(parameters) != rows.shape[1] + 1:
        raise ValueError(
            f"theta must hold θ₀ and a weight for each of the {rows.shape[1]} columns of X, which "
            f"makes {rows.shape[1] + 1} numbers; got {len(parameters)}. X needs no column of ones."
        )
    # Labels 0 and 1 say which is which by themselves, so one class alone can be scored.
    ones = labels == 1
    signs = 2.0 * ones - 1.0 if (ones | (labels == 0)).all() else two_classes(labels)[1]
    return _cost(parameters, signs * newton.scores(parameters, rows), _positive("C", C))


def fit(
    X: ArrayLike,
    y: ArrayLike,
    *,
    C: float = 1.0,
    kernel: str = "linear",
    gamma: float | str | None = None,
    landmarks: int | None = None,
    seed: int | None = 0,
) -> Classifier:
    """The classifier that minimises `objective`.

    Parameters
    ----------
    X
        Shape (m,) or (m, n), with no column of ones.
    y
        A label for each row, of exactly two kinds: numbers, strings or booleans.
    C
        The weight of the hinge losses against the penalty. It is 1/λ.
    kernel
        ``"linear"``, or ``"rbf"`` for the Gaussian kernel exp(−γ·|x − l|²).
    gamma
        γ. By default, or given ``"scale"``, it is 1 / (n · the variance of all of X).
    landmarks
        The most landmarks that the kernel may use: 2,000 by default, and fewer above 125,000
        rows. The fit is exact if they span the support vectors, as they always do with one
        for every row.
    seed
        Seeds the choice of landmarks, and the sample that a large fit starts from. An exact fit
        gives the same scores for any seed.
    """
    rows, (classes, signs) = feature_matrix(X), two_classes(y)
    require_same_length(rows, signs)
    if rows.shape[1] == 0:
        raise ValueError("X has no columns. Give it at least one feature.")
    C, random = _positive("C", C), np.random.default_rng(seed)
    if kernel not in ("linear", "rbf"):
        raise ValueError(f"kernel must be 'linear' or 'rbf'; got {kernel!r}.")
    most = _most_landmarks(landmarks, len(rows))
    gamma = None if gamma in (None, "scale") else _positive("gamma", gamma)

    try:
        with np.errstate(over="raise", invalid="raise"):
            if kernel == "linear":
                theta, features, chosen = screening.minimise(rows, signs, C, random), rows, None
            else:
                gamma = gamma or 1 / (rows.shape[1] * float(rows.var()) or 1.0)
                theta, features, chosen = gaussian.minimise(rows, signs, C, gamma, most, random)
            theta, margins = _finish(theta, features, signs, C)
    except FloatingPointError as error:
        raise ValueError(
            f"C = {C:g} with features as large as {np.abs(rows).max():.3g} needs more digits than "
            "a float has. Standardise the features, or use a smaller C."
        ) from error
    support = np.flatnonzero(margins <= 1 + newton.EDGE)
    return Classifier(theta, _cost(theta, margins, C), support, classes, chosen, _column_names(X))


def _cost(theta: FloatArray, margins: FloatArray, C: float) -> float:
    """A margin is a score times its example's sign, and cost₀(z) = cost₁(−z)."""
    return float(C * cost1(margins).sum() + theta[1:] @ theta[1:] / 2)


def _finish(
    theta: FloatArray, X: FloatArray, signs: FloatArray, C: float
) -> tuple[FloatArray, FloatArray]:
    """θ with the middle one of its best intercepts, and the margin that it gives each example."""
    # As θ₀ rises, each example's kink adds C to the cost's slope, which starts at −C for each
    # example of label 1. So the cost is flat after passing as many kinks as there are of those.
    sums, ones = X @ theta[1:], np.count_nonzero(signs > 0)
    kinks = np.partition(signs - sums, ones)
    theta = np.concatenate([[(kinks[:ones].max() + kinks[ones]) / 2], theta[1:]])
    margins = signs * (theta[0] + sums)
    # The solver leaves examples a hair short of the edge, which a huge C would charge for.
    stretch = 1 + 10 * newton.EXACT
    if _cost(stretch * theta, stretch * margins, C) < (1 - newton.EXACT) * _cost(theta, margins, C):
        return stretch * theta, stretch * margins
    return theta, margins


def _positive(name: str, value: object) -> float:
    if not (isinstance(value, Real) and 0 < float(value) < math.inf):
        raise ValueError(f"{name} must be a finite number above 0, such as 1; got {value!r}.")
    return float(value)


def _most_landmarks(landmarks: int | None, m: int) -> int:
    room = max(1, MAX_KERNEL_VALUES // m)
    if landmarks is None:
        return min(m, DEFAULT_LANDMARKS, room)
    if not (isinstance(landmarks, Integral) and landmarks >= 1):
        raise ValueError(f"landmarks must be a whole number, 1 or more; got {landmarks!r}.")
    if min(m, landmarks) > room:
        raise ValueError(
            f"{m:,} rows leave room for {room:,} landmarks in 2 GB; got landmarks={landmarks:,}. "
            "Ask for fewer, or fit a sample of the rows."
        )
    return min(m, landmarks)


def _column_names(X: Any) -> tuple[Any, ...] | None:
    return tuple(X.columns) if hasattr(X, "columns") else None
