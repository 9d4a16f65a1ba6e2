"""The figures and claims of lesson 10."""

import numpy as np
import pytest
from pytest import approx
from sklearn.datasets import load_digits
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import rbf_kernel

from coursekit import svm
from coursekit.exercises import kernels as exercises
from coursekit.exercises import penguins
from tests.lessons.functions import defined_in
from tests.lessons.saved import printed

X, Y = penguins.standardised_bills()
LESSON = defined_in("10_kernels", rbf_kernel=rbf_kernel, LogisticRegression=LogisticRegression)
whitened, fit_logistic = LESSON.whitened, LESSON.fit_logistic


@pytest.mark.parametrize(
    "figure",
    [
        "A straight boundary: 40 mistakes",
        "z = -1.667 + 0.000 x + 0.667 x²",
        "With x₂²: 26 mistakes. With x₁x₂: 27 mistakes",
        "0.368",
        "Training birds: 0 mistakes\nHeld-out birds: 22 mistakes, and 36 are Chinstraps",
        "by hand: scores differ from SVC's by at most 0.00",
        "'rbf': scores differ from SVC's by at most 0.00",
    ],
)
def test_the_lesson_computes(figure):
    assert figure in printed("10_kernels")


def test_the_kernel_penalty_is_the_old_one_after_whitening():
    rows, labels = X[::12], Y[::12]
    K, features = rbf_kernel(rows, gamma=2), whitened(rows, rows, 2)
    model = svm.fit(features, labels, C=10)
    theta = np.r_[model.theta[0], np.linalg.solve(features, model.theta[1:])]
    assert exercises.kernel_cost(theta, K, labels, 10) == approx(model.cost)
    assert svm.fit(rows, labels, C=10, kernel="rbf", gamma=2).cost == approx(model.cost)


def test_a_giant_scores_the_intercept():
    model = svm.fit(X, Y, C=10, kernel="rbf", gamma=1)
    assert model.scores([[9, 0]])[0] == approx(model.theta[0])


@pytest.mark.parametrize("seed", range(8))
def test_the_most_flexible_settings_win_in_training_and_lose_held_out(seed):
    first, second = np.split(np.random.default_rng(seed).permutation(len(Y)), 2)

    def mistakes(C, gamma):
        wrong = svm.fit(X[first], Y[first], C=C, kernel="rbf", gamma=gamma).predict(X) != Y
        return wrong[first].sum(), wrong[second].sum()

    flexible, middling, stiff = mistakes(100, 100), mistakes(10, 1), mistakes(10, 0.01)
    assert flexible[0] == 0 and flexible[1] > Y[second].sum() / 2
    assert middling[1] < min(flexible[1], stiff[1])


@pytest.mark.parametrize("seed", range(4))
def test_data_features_and_penalty_matter_more_than_the_algorithm(seed):
    digits = load_digits()
    order = np.random.default_rng(seed).permutation(len(digits.target))
    pixels, odd = digits.data[order] / 16, digits.target[order] % 2

    def errors(features, C, size=1200):
        training = features[:size], odd[:size]
        logistic = fit_logistic(*training, C)
        models = svm.fit(*training, C=C), logistic
        return np.array([np.mean(each.predict(features[1200:]) != odd[1200:]) for each in models])

    similar = whitened(pixels, pixels[:300], 0.1)
    raw, good, stiff = errors(pixels, 1), errors(similar, 100), errors(similar, 0.1)
    assert raw == approx(0.09, abs=0.025) and good == approx(0.02, abs=0.015)
    assert max(np.ptp(raw), np.ptp(good)) < 0.02
    assert np.all(stiff > good + 0.03)
    assert np.all(errors(whitened(pixels, pixels[:75], 0.1), 100, size=75) > good + 0.03)
