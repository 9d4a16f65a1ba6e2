"""Notebooks as editors leave them: cells split, merged and moved, and metadata lost."""

import copy

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from coursekit.homework.authoring.notebook import Cell
from coursekit.homework.marks.alignment import ids_in
from coursekit.homework.marks.prose import ELSEWHERE
from coursekit.homework.marks.source import imported
from tests.homework.classroom import (
    GIVEN,
    RIGHT,
    filled,
    marked,
    named,
    write_master,
    written_answers,
)


def total(marks):
    return sum(score.points for score in marks.scores.values())


def without_metadata(cells):
    return [{"cell_type": cell["cell_type"], "source": cell["source"]} for cell in cells]


@pytest.mark.parametrize("survivor", [0, 1], ids=["into the upper", "into the lower"])
@pytest.mark.parametrize("upper", [1, 2, 3, 4, 5, 7, 9])
def test_merged_cells_cost_nothing(handout, marks_of, upper, survivor):
    cells = filled(handout)["cells"]
    source = "\n\n".join("".join(cell["source"]) for cell in cells[upper : upper + 2])
    cells[upper : upper + 2] = [cells[upper + survivor] | {"source": source}]
    marks = marks_of({"cells": cells})
    assert (total(marks), marks.written, marks.student_id) == (6, {"why": RIGHT["why"]}, "s1")


def test_split_cells_cost_nothing(handout, marks_of):
    cells = filled(handout)["cells"]
    pieces = {8: ["One.", "Two."], 5: ["middle = 12", "typical = sorted(minutes)[middle]"]}
    for index, sources in pieces.items():  # JupyterLab gives each piece the cell's metadata
        cells[index : index + 1] = [cells[index] | {"source": s, "id": s[:3]} for s in sources]
    marks = marks_of({"cells": cells})
    assert (total(marks), marks.written) == (6, {"why": "One.\n\nTwo."})


def test_what_is_added_to_a_given_cell_runs_and_its_own_code_runs_once(handout, marks_of):
    notebook = filled(handout, typical_answer="typical = statistics.median(minutes)")
    added = "%matplotlib inline\nimport statistics\nlabel = '\\sigma'"
    notebook["cells"][named(notebook, "data")]["source"] = f"{GIVEN}\n{added}\nminutes = []\n1 / 0"
    marks = marks_of(notebook)
    line = len(GIVEN.splitlines()) + 5
    assert total(marks) == 6
    assert marks.faults == [f"Cell 3, line {line} (`1 / 0`): It stops with ZeroDivisionError."]


def test_a_library_or_file_that_only_the_student_has_costs_nothing(handout, marks_of):
    answer = f"import not_installed as ni\nni.plot()\nopen('mine.csv')\n{RIGHT['double_answer']}"
    marks = marks_of(filled(handout, double_answer=answer))
    assert (total(marks), marks.lacking) == (6, [])
    assert len(marks.faults) == 1 and "line 1" in marks.faults[0]


def test_imports_are_read_without_running_them():
    code = "import a.b as c, d  # e\n  from f.g import h\nfrom google.colab import drive"
    assert imported([code, "from here on, import the data\nimport the data"]) == {"a", "d", "f"}


@pytest.mark.parametrize(
    ("sources", "ids"),
    [
        (["'typo'", "'s1'", "DATA"], ["s1", "typo"]),
        (["'s1'", "''", "DATA"], ["s1"]),
        (["'s1'", "DATA", "'test'"], ["s1", "test"]),
        (["''", "DATA", "'s1'", "'S1'"], ["s1"]),
    ],
)
def test_the_id_is_the_one_in_force_when_the_data_are_made(sources, ids):
    cells = [Cell("code", GIVEN if text == "DATA" else f"student_id = {text}") for text in sources]
    assert ids_in(cells) == ids


def test_a_second_id_is_noted_only_if_it_may_have_cost_marks(handout, marks_of):
    for answer, others in [(RIGHT["typical_answer"], []), ("typical = 1", ["s2"])]:
        notebook = filled(handout, typical_answer=answer)
        notebook["cells"].append(new_code_cell("student_id = 's2'"))
        assert marks_of(notebook).other_ids == others


@pytest.fixture
def essays(tmp_path):
    """The cells of a handout with two written questions, and a way to read their answers."""
    cells = [new_markdown_cell("# Essays")]
    for name in ("first", "second"):
        cells += [new_markdown_cell(f"## The {name}\n\nWhy?")]
        cells += [marked("So.", name, 1, solution=True, text=True)]
    master = write_master(tmp_path / "m.ipynb", cells)
    blank = [c | {"source": p.blank} for c, p in zip(cells, master.parts, strict=True)]

    def read(cells):
        return list(written_answers(master, {"cells": cells}).values())

    assert [master.heading_of(part) for part in master.questions] == ["The first", "The second"]
    return blank, read


@pytest.mark.parametrize("edit", [copy.copy, without_metadata])
@pytest.mark.parametrize("moved", [False, True])
@pytest.mark.parametrize("place", ["its cell", "a new cell", "the question", "a comment"])
def test_each_written_answer_goes_to_its_own_question(essays, place, moved, edit):
    (title, *cells), read = essays
    groups, answers = [cells[:2], cells[2:]], ["# One.", "# Two."]
    for group, answer in zip(groups, answers, strict=True):
        if place == "its cell":
            group[1]["source"] = answer
        elif place == "the question":
            group[0]["source"] += f"\n\n{answer}"
        else:
            group.append((new_code_cell if place == "a comment" else new_markdown_cell)(answer))
    assert read(edit([title, *groups[moved], *groups[not moved]])) == answers


@pytest.mark.parametrize("edit", [copy.copy, without_metadata])
def test_words_far_from_their_question_are_not_counted_as_no_answer(essays, edit):
    cells, read = essays
    assert read(edit(cells)) == ["", ""]
    cells[2]["source"] = "One."
    assert read(edit(cells)) == ["One.", ""]
    assert read(edit([new_markdown_cell("Two."), *cells])) == ["One.", f"{ELSEWHERE}\n\nTwo."]
