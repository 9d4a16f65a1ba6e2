"""The differentiator, against finite differences and gradients worked by hand."""

import math

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.differentiate import jacobian

from coursekit import losses, regression
from coursekit.autodiff import gradient, tape
from coursekit.autodiff.rules import RULES

A = np.arange(1.0, 13).reshape(3, 4) / 7

# Each takes a positive array of shape (2, 3).
FORMULAS = {
    "arithmetic": lambda t: -(t[0] + t[1]) * (t[0] - t[1]) / (2 + t) + 1 / t - (3 - t),
    "powers": lambda t: t**3 + 2**t + t[0] ** t[1] + np.square(t) + np.sqrt(t) + (t - 9) ** 2,
    "curves": lambda t: np.exp(t) + np.log(t) * np.log1p(t) + np.sin(t) * np.cos(t) + np.tanh(t),
    "logaddexp": lambda t: np.logaddexp(t[0], t[1]) + np.logaddexp(0, 900 * t) / 900,
    "kinks": lambda t: abs(t - 1) + np.maximum(t[0], t[1]) + 3 * np.minimum(t[0], t[1]),
    "where": lambda t: np.where(t > 1, t**2, -t) + np.where(t, 1, 2) + np.sign(t),
    "matrices": lambda t: (t @ A).T @ t + (A.T @ t.T) @ t,
    "vectors": lambda t: t[0] @ t[1] + (t @ t[0]) @ t + (t[1] @ A) @ A.T + [1, 2] @ t,
    "broadcasting": lambda t: t[:, :1] * t[0] + t[:, None] * t + t[0, 0] * np.ones((4, 1, 1, 3)),
    "sums": lambda t: np.sum(t, 0) * t.sum(axis=-1, keepdims=True) * t.sum() * np.sum(t, (0, 1)),
    "means": lambda t: np.mean(t, axis=0) * t.mean(1, keepdims=True) * t.mean(),
    "maxima": lambda t: np.max(t, axis=0) * t.max(1, keepdims=True) * t.max(),
    "picking": lambda t: t[[0, 0, 1], [2, 2, 1]] * t[t > 1].sum() * t[::-1, ...],
    "reshaping": lambda t: t.reshape(3, -1) * t.T + np.reshape(t.T, (3, 2)) * len(t),
    "unpacking": lambda t: sum(a * b * c for a, b, c in t),
}


@pytest.mark.parametrize("name", FORMULAS)
@pytest.mark.parametrize("seed", range(3))
def test_it_agrees_with_finite_differences(name, seed):
    def cost(theta):
        result = FORMULAS[name](theta.reshape(2, 3))
        return np.sum(result * np.random.default_rng(seed).normal(size=np.shape(result)))

    theta = np.random.default_rng(seed).uniform(0.3, 2, 6)
    peer = jacobian(lambda t: np.apply_along_axis(cost, 0, t), theta, initial_step=1e-4, maxiter=1)
    assert gradient(cost)(theta) == approx(peer.df, rel=1e-6, abs=1e-6)


def test_the_formulas_use_every_rule():
    start = tape.Node(np.ones((2, 3)), [])
    for formula in FORMULAS.values():
        formula(start)
    assert {operation for _, operation, *_ in start.tape} == RULES.keys()


def test_cases_worked_by_hand():
    assert gradient(lambda x: (x - 8) ** 2)(5) == -6
    assert gradient(lambda x: x * x * x if x > 0 else -x)(2) == 12
    assert gradient(lambda x: x**0 + x**1 + x**2 + 0.0 ** (x + 1))(0) == 1
    assert gradient(lambda x: np.maximum(0, 1 - x) + abs(x - 1))(1) == -0.5
    assert gradient(np.max)([3, 1, 3]).tolist() == [0.5, 0, 0.5]
    assert gradient(lambda x: 7)([[1, 2]]).tolist() == [[0, 0]]


def test_it_finds_the_gradient_of_ridge_regression():
    def cost(theta, X, y, penalty):
        errors = y - theta[0] - X @ theta[1:]
        return (errors @ errors + penalty * np.sum(theta[1:] ** 2)) / (2 * len(y))

    theta, y = [1, -2, 3, 0, 5], pd.Series([2.0, 0, 1])
    found = gradient(cost)(theta, A, y, penalty=3)
    assert found == approx(regression.gradient(theta, A, y, penalty=3))


def test_a_long_chain_needs_no_recursion_and_a_total_may_grow_in_place():
    def cost(x):
        total = before = x
        for _ in range(3000):
            total += x
        return total + before

    assert gradient(cost)(1) == 3002


def test_unused_results_and_constants_that_change_later_do_no_harm():
    def cost(theta):
        np.sqrt(theta - theta)  # Its own slope is infinite.
        weights, rows = np.array([1.0, 2.0]), [0, 1]
        total = weights @ theta[rows]
        weights[:], rows[:] = 0, [0, 0]
        return total

    assert gradient(cost)([5, 5]).tolist() == [1, 2]


def grows_in_place(theta):
    theta += 1


@pytest.mark.parametrize(
    ("cost", "message"),
    [
        (lambda t: t * 2, r"one number; got shape \(2,\)"),
        (lambda t: None, "one number; got None"),
        (lambda t: math.exp(t[0]), "lose its slope"),
        (lambda t: np.array([t[0], t[1]]).sum(), "lose its slope"),
        (lambda t: losses.cost1(t).sum(), "lose its slope"),
        (lambda t: pd.DataFrame(np.eye(2)) @ t, "to_numpy"),
        (lambda t: np.arctan(t).sum(), "no rule for np.arctan"),
        (np.linalg.norm, "no rule for np.linalg.norm"),
        (lambda t: np.sum(t, where=[True, False]), "with where="),
        (np.add.reduce, "np.add.reduce"),
        (lambda t: np.ones((2, 2, 2)) @ t, "more than two dimensions"),
        (lambda t: gradient(lambda u: u * t[0])(1), "another call"),
        (grows_in_place, "in place"),
    ],
)
def test_what_it_cannot_follow_is_refused(cost, message):
    with pytest.raises(TypeError, match=message):
        gradient(cost)([1.0, 2.0])
