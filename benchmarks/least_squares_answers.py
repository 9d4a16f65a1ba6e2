"""Answers to judge `regression.fit` by: exact fractions, a plain QR, and NIST's own values."""

import math
import re
from fractions import Fraction
from pathlib import Path

import numpy as np
from scipy.linalg import solve_triangular

NIST_SETS = ("Norris", "Pontius", "Longley")


def exact_fit(X, y, penalty=0):
    """θ from the normal equations, solved in fractions and so with no rounding at all."""
    table = np.vectorize(Fraction)(np.column_stack([np.ones(len(y)), X, y]))
    system = table[:, :-1].T @ table
    for j in range(1, len(system)):
        system[j, j] += Fraction(penalty)
    for j in range(len(system)):
        pivot = system[j] / system[j, j]
        system = system - np.outer(system[:, j], pivot)
        system[j] = pivot
    return system[:, -1].astype(float)


def centred_qr_fit(X, y):
    """θ from one QR factorisation of all the centred columns."""
    Q, R = np.linalg.qr(X - X.mean(axis=0))
    slopes = solve_triangular(R, Q.T @ (y - y.mean()))
    return np.concatenate([[y.mean() - X.mean(axis=0) @ slopes], slopes])


def digits(theta, right):
    """How many significant digits the worst parameter has right, from 0 to 16."""
    return max(0.0, -math.log10(max(np.max(np.abs(theta / right - 1)), 1e-16)))


def read_nist(folder: Path, name: str):
    """X, y and the certified θ of one of NIST's reference sets."""
    text = (folder / "nist" / f"{name}.dat").read_text(encoding="ascii")
    certified = np.array(re.findall(r"^\s+B\d+\s+(\S+)\s+\S+\s*$", text, re.MULTILINE), dtype=float)
    table = np.loadtxt(text.splitlines()[60:])
    X = table[:, 1:]
    if X.shape[1] == 1:  # The model is then a polynomial in that one column.
        X = X ** np.arange(1, len(certified))
    return X, table[:, 0], certified
