"""The figures and claims of lesson 6."""

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import approx_fprime

from coursekit import data, optimize, regression
from coursekit.exercises import fitting_the_line as exercises
from coursekit.figures import narrow_valley
from coursekit.resources import LESSONS
from tests.lessons.functions import defined_in
from tests.lessons.saved import printed, read

AGES, HEIGHTS = data.load("age_height").to_numpy().T
A = np.array([80.0, 5.0])
BEST = regression.fit(AGES, HEIGHTS)
NAME = "06_fitting_the_line"
LESSON = defined_in(NAME, regression=regression, optimize=optimize, heights=HEIGHTS, A=A)


def curvatures(x):
    design = np.column_stack([np.ones(len(x)), x])
    return np.linalg.svd(design, compute_uv=False) ** 2 / len(x)


@pytest.mark.parametrize(
    "figure",
    [
        "-32.7 / 9 =  -3.63",
        "-279.1 / 9 = -31.01",
        "θ = (80.0363, 5.3101): J falls from 13.42 to 5.79",
        "step 1000: θ = (76.37, 6.24)",
        "α = 0.047: diverged",
        "2 / 43.51 = 0.04596",
        "condition number 284",
        "1 step: θ = (113.633, 16.477),  J = 0.4567",
        "θ = (75.343, 6.382),  J = 0.4567",
        "in years:     θ = (75.343, 6.382)",
        "standardised: θ = (113.633, 16.477)",
        "below, then above, then below",
        "267 cm at age 30",
        "body_mass = -5780.8 +49.686",
    ],
)
def test_the_lesson_computes(figure):
    assert figure in printed(NAME)


@pytest.mark.parametrize(("theta", "x", "y"), exercises.gradient.cases)
def test_the_gradient_by_finite_differences(theta, x, y):
    numeric = approx_fprime(theta, regression.cost, 1e-7, x, y)
    assert exercises.gradient(theta, x, y) == approx(numeric, abs=1e-4)


def test_the_limit_on_the_learning_rate_is_sharp():
    below, above = (
        regression.cost(LESSON.walk(AGES, a, 2000).x, AGES, HEIGHTS) for a in (0.04596, 0.04597)
    )
    assert below < regression.cost(A, AGES, HEIGHTS) < above


def test_claims_about_the_crawl():
    steep, gentle = curvatures(AGES)
    assert LESSON.curvatures(AGES) == approx([gentle, steep])
    assert steep / gentle == approx(284, abs=0.05)
    assert np.log(0.5) / np.log(1 - 2 * gentle / steep) == approx(100, abs=3)
    assert 4.5 < regression.cost(LESSON.walk(AGES, 0.01, 10).x, AGES, HEIGHTS) / BEST.cost < 5


def test_ages_in_months():
    steep, gentle = curvatures(12 * AGES)
    assert steep / curvatures(AGES)[0] == approx(140, abs=2)
    assert 2 / steep == approx(0.00033, abs=5e-6)
    assert steep / gentle == approx(39_000, abs=500)


def test_standardised_parameters_convert_back():
    theta = regression.fit(exercises.standardise(AGES), HEIGHTS).x
    assert exercises.in_original_units(theta, 6, AGES.std()) == approx(BEST.x)


def test_the_line_against_the_growth_chart():
    girls = data.load("growth").query("sex == 'female'")
    excess = regression.predict(BEST.x, girls.age) - girls["median"]
    assert excess[girls.age <= 13].abs().max() < 3.2
    assert regression.predict(BEST.x, 30)[0] - girls["median"].max() == approx(100, abs=5)


def test_the_explorers_show_real_descent():
    theta = LESSON.walk(AGES, 0.04, 100).x
    caption = narrow_valley.rate_explorer(AGES, HEIGHTS, A).picture(rate=0.04, step=100).caption
    assert f"({theta[0]:.2f}, {theta[1]:.2f})" in caption
    assert f"{regression.cost(theta, AGES, HEIGHTS):.4f}" in caption
    caption = narrow_valley.rescaling_explorer(AGES).picture(shift=6, divisor=2.58).caption
    assert "number 1.0." in caption and "leave 0%" in caption


def test_a_learner_changes_only_the_path_and_two_names(tmp_path, capsys):
    path = tmp_path / "mine.csv"
    saved = "Meine Daten\n\nName;Fläche;Preis $ (in $)\nA;1,5;4\nB;NA;9\n?;2,5;6\n\nD;4;9\n"
    path.write_text(saved, encoding="cp1252")
    notebook = read(LESSONS / f"{NAME}.ipynb")
    code = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
    assert "path = " in code[-3]
    names = {"path": str(path), "feature": "fläche", "target": "Preis $ (in $)"}
    for source in (code[0], *code[-2:]):
        exec(source, names)
    assert names["mine"].x == approx([1, 2])
    assert "lines [5]" in capsys.readouterr().out
