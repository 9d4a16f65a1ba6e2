"""A small master, taken from the examples in its documentation, and students' copies of it."""

import copy
import csv
import json
import re
from dataclasses import replace
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from typer.testing import CliRunner

from coursekit.cli import app
from coursekit.homework.authoring.master import read_master
from coursekit.homework.authoring.notebook import cells_of
from coursekit.homework.marks.alignment import align
from coursekit.homework.marks.prose import find_answers
from coursekit.homework.running import confinement

TRUST = ["--trust"] if confinement.why_unavailable() else []
PAGE = Path(__file__).parents[2] / "docs" / "masters.md"
ID, GIVEN, WORST, WORST_TEST, TYPICAL, TYPICAL_TEST = re.findall(
    r"```python\n(.*?)\n```", PAGE.read_text(encoding="utf-8"), re.DOTALL
)
DOUBLE = "def double(x):\n    ### BEGIN SOLUTION\n    return x + x\n    ### END SOLUTION"
DOUBLE_TEST = """assert double(1) == 2
### BEGIN HIDDEN TESTS
assert double(4321) == 8642, "double(4321) should be 8642"
### END HIDDEN TESTS"""
RIGHT = {
    "worst_answer": "def worst_error(y, predicted):\n    return max(abs(predicted - y))",
    "typical_answer": "typical = sorted(minutes)[12]",
    "double_answer": "def double(x):\n    return 2 * x",
    "why": "One slow delivery pulls the mean, θ, but not the median.",
}

# Exports for an invented class, in the columns that Canvas and Moodle write.
CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz (54),Homework 0: deliveries (55),Final Score
,,,,,,Manual Posting,
    Points Possible,,,,,5.00,10.00,(read only)
"Doe, Jane",101,s1,jdoe,A,4.00,,80.00
"Park, Lee",102,s2,lpark,A,,,0.00
"Núñez, Ana",103,s3,anunez,A,5.00,EX,100.00
"""
MOODLE = """\
Identifier,Full name,ID number,Email address,Status,Grade,Maximum Grade,Grade can be changed,\
Last modified (submission),Last modified (grade),Feedback comments
Participant 71,Jane Doe,s1,jdoe@example.org,Submitted for grading,,100.00,Yes,"Monday, 9:00",-,
Participant 72,Lee Park,s2,lpark@example.org,Submitted for grading,,100.00,No,"Monday, 9:05",-,
"""


def run(*words):
    return CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)


def marked(source, name, points=None, *, solution=False, text=False, **more):
    marks = {"schema_version": 3, "grade_id": name, "solution": solution, "locked": not solution}
    marks |= {"grade": points is not None} | ({} if points is None else {"points": points}) | more
    return (new_markdown_cell if text else new_code_cell)(source, metadata={"nbgrader": marks})


def master_cells():
    return [
        new_markdown_cell("# Homework 0: deliveries"),
        new_code_cell(ID),
        marked(GIVEN, "data"),
        marked(WORST, "worst_answer", solution=True),
        marked(WORST_TEST, "worst", 2),
        marked(TYPICAL, "typical_answer", solution=True),
        marked(TYPICAL_TEST, "typical", 3),
        new_markdown_cell("Why the median?"),
        marked("It resists outliers.", "why", 4, solution=True, text=True),
        marked(DOUBLE, "double_answer", solution=True),
        marked(DOUBLE_TEST, "double", 1),
    ]


def write_master(path, cells=None, metadata=None):
    about = {"coursekit": {"format": 1}} if metadata is None else metadata
    nbformat.write(new_notebook(cells=cells or master_cells(), metadata=about), path)
    return read_master(path)


def named(notebook, name):
    """The index of the cell with this grade_id."""
    names = [cell["metadata"].get("nbgrader", {}).get("grade_id") for cell in notebook["cells"]]
    return names.index(name)


def filled(handout, student_id="s1", **answers):
    """The handout as a student leaves it: right, but for `answers`. None leaves the stub."""
    notebook = copy.deepcopy(handout)
    notebook["cells"][1]["source"] = f'student_id = "{student_id}"'
    for name, source in (RIGHT | answers).items():
        if source is not None:
            notebook["cells"][named(notebook, name)]["source"] = source
    return notebook


def handed_in(master, **answers):
    """The cells of any master's handout, with `answers` in the cells of those names."""
    return [replace(p.cell, source=answers.get(p.name, p.blank)) for p in master.parts]


def written_answers(master, notebook):
    found = find_answers(master, align(master, cells_of(notebook)))
    return {name: answer.text for name, answer in found.items()}


def points(marks):
    return {name: score.points for name, score in marks.scores.items()}


def save(path, notebook):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(notebook), encoding="utf-8")
    return path


def read_csv(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def write_csv(path, rows, encoding="utf-8", delimiter=","):
    with open(path, "w", encoding=encoding, errors="replace", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), delimiter=delimiter)
        writer.writeheader()
        writer.writerows(rows)
