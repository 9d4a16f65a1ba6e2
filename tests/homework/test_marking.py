import copy
import json
from dataclasses import replace

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from coursekit.homework import own_random
from coursekit.homework.authoring.notebook import cells_of
from coursekit.homework.marks.marking import Score, mark
from coursekit.homework.marks.whole_class import WARM_UPS
from coursekit.homework.running.launcher import Launcher
from tests.homework.classroom import RIGHT, filled, marked, named, points, write_master

FULL = {"worst": 2, "typical": 3, "double": 1}
FAULTS = {
    "syntax error": ("return (y -", "syntax error"),
    "endless loop": ("while True: pass", "not finish"),
    "bare except": ("while True:\n try:\n  while True: pass\n except: pass", "not finish"),
    "loop in C": ("sum(range(10**15))", "not finish"),
    "endless descent": ("x = 5\nwhile abs(x) > 1e-6: x -= 1 * 2 * x", "not finish"),
    "input": ("input()", "EOFError|input"),
    "sys.exit": ("import sys; sys.exit(0)", "SystemExit|ended Python"),
    "os._exit": ("import os; os._exit(0)", "ended Python"),
    "crash": ("import ctypes; ctypes.string_at(0)", "ended Python|OSError"),
    "memory": ("global hog; hog = []\nwhile True: hog.append(b'x' * 10**7)", "memory|finish"),
    "output": ("while True: print('x' * 10_000)", "not finish|memory"),
}


def test_right_answers_earn_all_and_the_blank_none(handout, marks_of):
    right, blank = marks_of(filled(handout)), marks_of(handout)
    assert (points(right), right.faults, right.written) == (FULL, [], {"why": RIGHT["why"]})
    assert blank.scores == dict.fromkeys(FULL, Score(0, "Not started."))
    assert (blank.written, blank.student_id, blank.faults) == ({"why": ""}, "", [])


@pytest.mark.parametrize("where", ["in the function", "in the cell"])
@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_costs_only_its_own_question(handout, marks_of, fault, where):
    code, words = FAULTS[fault]
    if where == "in the function":
        code = "def worst_error(y, predicted):\n    " + code.replace("\n", "\n    ")
    marks = marks_of(filled(handout, worst_answer=code))
    assert points(marks) == FULL | {"worst": 0}
    assert any(word in marks.scores["worst"].mistake for word in words.split("|"))


def test_what_a_cell_did_before_its_fatal_line_is_kept(handout, marks_of):
    fatal = "import math, os\nos._exit(1)"
    later = "def double(x):\n    return math.prod([2, x])"
    marks = marks_of(filled(handout, worst_answer=fatal, double_answer=later))
    assert points(marks) == FULL | {"worst": 0}
    assert marks.faults == ["Cell 4: It ended Python."]


@pytest.mark.parametrize("fault", ["os._exit", "loop in C", "memory", "input"])
def test_faults_are_contained_without_confinement_too(master, handout, limits, fault):
    code = FAULTS[fault][0]
    with Launcher(replace(limits, confined=False)) as launcher:
        marks = mark(master, cells_of(filled(handout, worst_answer=code)), launcher)
    assert points(marks) == FULL | {"worst": 0}


def test_no_time_goes_on_pictures_that_nobody_sees(launcher):
    drawing = "from coursekit.figures import picture, style\n"
    drawing += "assert not picture.picture(style.panels()[0], 'Empty axes.').png"
    with launcher.kernel() as kernel:
        kernel.limits = replace(kernel.limits, seconds=60)
        assert not kernel.run(drawing).failed


@pytest.mark.slow
def test_after_its_warm_up_a_timed_search_for_a_tour_compiles_nothing(limits):
    roomy = replace(limits, seconds=60, megabytes=2048)
    with Launcher(roomy) as launcher, launcher.kernel() as kernel:
        assert not kernel.run(WARM_UPS[b"tsp.anneal"]).failed
        compiled = set(kernel.folder.rglob("*.nbc"))
        search = "from coursekit import tsp\n"
        search += "tsp.anneal([(n, n * n % 101) for n in range(120)], seconds=0.3)"
        assert not kernel.run(search).failed
        assert compiled and set(kernel.folder.rglob("*.nbc")) == compiled


def test_code_that_only_waits_is_stopped_by_the_clock(limits):
    with Launcher(replace(limits, seconds=0.2)) as launcher, launcher.kernel() as kernel:
        assert kernel.run("import time; time.sleep(1000)").fatal == "time"


@pytest.mark.parametrize(
    "noise",
    [
        "print('θ' * 10**6)",
        "import sys, warnings; warnings.warn('careful'); print('no', file=sys.stderr)",
        "%matplotlib inline\n!pip install numpy\n%pip install numpy\n%time 1\nlen?\ndisplay(1)",
        'import os; os.write(1, b\'{"error": "x"}\\n\')',
        "files = !ls",
        "import asyncio; await asyncio.sleep(0)",
    ],
)
def test_noise_costs_nothing(handout, marks_of, noise):
    noisy = "def double(x):\n    import sys; print(x, file=sys.stderr); return 2 * x"
    marks = marks_of(filled(handout, double_answer=f"{noise}\n{noisy}"))
    assert (points(marks), marks.faults) == (FULL, [])


@pytest.mark.parametrize("name", ["worst_answer", "typical_answer", "double_answer"])
@pytest.mark.parametrize("pasted", [True, False], ids=["pasted copy", "new cell"])
@pytest.mark.parametrize("place", ["before", "after", "after the test", "at the end"])
def test_an_answer_outside_its_cell_costs_nothing(handout, marks_of, name, pasted, place):
    notebook = filled(handout, **{name: None})
    cells, at = notebook["cells"], named(notebook, name)
    cell = (copy.deepcopy(cells[at]) if pasted else new_code_cell()) | {"source": RIGHT[name]}
    index = {"before": at, "after": at + 1, "after the test": at + 2, "at the end": len(cells)}
    cells.insert(index[place], cell)
    assert points(marks_of(notebook)) == FULL


@pytest.mark.parametrize("index", range(11))
def test_deleting_a_cell_costs_at_most_its_answer(handout, marks_of, index):
    notebook = filled(handout)
    del notebook["cells"][index]
    lost = {3: {"worst": 0}, 5: {"typical": 0}, 9: {"double": 0}}.get(index, {})
    marks = marks_of(notebook)
    assert points(marks) == FULL | lost
    assert marks.written == {"why": "" if index == 8 else RIGHT["why"]}


def test_moved_cells_and_lost_metadata_cost_nothing(handout, marks_of):
    moved, stripped = filled(handout), filled(handout)
    moved["cells"][3:] = moved["cells"][7:] + moved["cells"][3:7]
    stripped["cells"] = [
        {key: c[key] for key in ("cell_type", "source")} for c in stripped["cells"]
    ]
    for marks in map(marks_of, (moved, stripped)):
        assert (points(marks), marks.written) == (FULL, {"why": RIGHT["why"]})
        assert marks.student_id == "s1"


def test_the_students_copies_of_tests_and_given_code_are_not_used(handout, marks_of):
    notebook = filled(handout, double_answer="def double(x): return 2")
    notebook["cells"][named(notebook, "double")]["source"] = "pass"
    notebook["cells"][named(notebook, "double")]["metadata"]["nbgrader"]["points"] = 99
    notebook["cells"][named(notebook, "data")]["source"] = "minutes = [0] * 25"
    assert points(marks_of(notebook)) == FULL | {"double": 0}


def test_a_variable_named_like_a_built_in_breaks_no_other_question(handout, marks_of):
    shadowing = "print = 3\n" + RIGHT["worst_answer"]
    assert points(marks_of(filled(handout, worst_answer=shadowing))) == FULL


def test_a_copied_number_fails(handout, marks_of):
    number = sorted(own_random("s1", "deliveries").gamma(4, 8, size=25).round(1))[12]
    scores = [
        marks_of(filled(handout, who, typical_answer=f"typical = {number}"))
        .scores["typical"]
        .points
        for who in ("s1", " S1", "s2")
    ]
    assert scores == [3, 3, 0]


def test_a_mistake_is_named_without_the_hidden_input_or_value(handout, marks_of):
    marks = marks_of(
        filled(
            handout,
            worst_answer="def worst_error(y, p): return max(p - y)",
            typical_answer="typical = minutes.mean()",
            double_answer="def double(x):\n    assert x == 1, x\n    return 2",
        )
    )
    assert [score.mistake for score in marks.scores.values()] == [
        "An error can be negative: take its size.",
        "That constant is best under MSE, not MAE.",
        "It does not pass the tests.",
    ]
    assert "4321" not in repr(marks)


@pytest.mark.parametrize("place", [8, 9])
def test_a_written_answer_is_found_in_a_new_cell(handout, marks_of, place):
    notebook = filled(handout, why=None)
    notebook["cells"].insert(place, new_markdown_cell("Because."))
    assert marks_of(notebook).written == {"why": "Because."}


def test_a_written_answer_is_found_under_its_question(handout, marks_of):
    notebook = filled(handout, why=None)
    notebook["cells"][7]["source"] = "Why the median?\n\nBecause."
    assert marks_of(notebook).written == {"why": "Because."}


def test_another_assignment_is_not_given_a_zero(marks_of):
    marks = marks_of({"cells": [new_code_cell("x = 1")]})
    assert "not this assignment" in marks.problem and not marks.scores


def test_plain_nbgrader_with_reused_names_and_partial_credit(tmp_path, launcher):
    cells = [
        marked("answer = 1", "a", solution=True),
        marked("assert answer == 1", "first", 1),
        marked("answer = 2", "b", solution=True),
        marked("assert answer > 1\n4 if answer == 2 else 1.5", "second", 4),
        marked("plot = 'mine'", "plot", 2, solution=True),
    ]
    master = write_master(tmp_path / "m.ipynb", cells, {})
    notebook = json.loads(master.path.read_bytes())
    notebook["cells"][2]["source"] = "answer = 3"
    marks = mark(master, cells_of(notebook), launcher)
    assert (points(marks), marks.written) == (
        {"first": 1, "second": 1.5},
        {"plot": "plot = 'mine'"},
    )
