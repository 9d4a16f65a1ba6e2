import numpy as np
import pytest

from coursekit import svm
from coursekit.svm import newton


@pytest.mark.parametrize("C", [0.001, 1, 1000])
@pytest.mark.parametrize(
    "apart, share, change",
    [
        (1, 0.5, np.array),
        (6, 0.5, np.array),
        (1, 0.002, np.array),
        (1, 0.4, np.round),
        (1, 0.3, np.exp),
    ],
)
def test_screening_finds_the_minimum_over_all_the_rows(apart, share, change, C):
    random = np.random.default_rng(0)
    y = random.random(8_000) < share
    X = change(random.normal(size=(8_000, 4)) + apart * y[:, None])
    everything = newton.Examples(X, 2.0 * y - 1, np.full(len(X), float(C)))
    direct = newton.minimise(everything, np.zeros(5), 1.01, newton.EXACT)
    for seed in range(3):
        cost = svm.fit(X, y, C=C, seed=seed).cost
        assert cost == pytest.approx(svm.objective(direct, X, y, C), rel=1e-4)
        assert cost <= svm.objective(direct, X, y, C) * (1 + 1e-7)


def test_a_whole_class_on_the_edge_is_not_chased_through_rounding_errors(monkeypatch):
    random, solve, calls = np.random.default_rng(0), newton.minimise, []
    X, y = random.normal(size=(12_000, 10)), random.random(12_000) < 0.2
    monkeypatch.setattr(newton, "minimise", lambda *given: calls.append(1) or solve(*given))
    assert svm.fit(X, y, C=10).theta == pytest.approx([-1] + [0] * 10, abs=1e-6)
    assert len(calls) < 15
