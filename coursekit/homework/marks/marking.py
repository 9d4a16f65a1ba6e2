"""What one notebook earns from the master's tests, with each mistake in words safe to show."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from coursekit.homework.authoring import code
from coursekit.homework.authoring.identity import computes_id
from coursekit.homework.authoring.master import Master, Role
from coursekit.homework.authoring.notebook import Cell
from coursekit.homework.marks.alignment import Slot, Step, align, ids_in, resembles, steps
from coursekit.homework.marks.prose import find_answers
from coursekit.homework.marks.run import Run, points_for
from coursekit.homework.marks.source import imported, is_installed
from coursekit.homework.running.launcher import Launcher
from coursekit.homework.running.supervision import Outcome

NOT_STARTED = "Not started."
MOST_SHOWN = 20
MOST_OUTPUTS = 100
_FATAL = {
    "time": "It did not finish in the time allowed.",
    "memory": "It used more memory than is allowed.",
    "exit": "It ended Python.",
}
_ERRORS = {
    "AssertionError": "It does not pass the tests.",
    "EOFError": "It waits for input, and nobody is there to type.",
    "MemoryError": _FATAL["memory"],
    "ModuleNotFoundError": "It imports a library that the grading machine does not have.",
    "NotImplementedError": NOT_STARTED,
    "SystemExit": _FATAL["exit"],
    **dict.fromkeys(("SyntaxError", "IndentationError", "TabError"), "It has a syntax error."),
}


@dataclass(frozen=True)
class Score:
    """The points for one test and, unless they are full, the mistake in words safe to show."""

    points: float
    mistake: str = ""


@dataclass(frozen=True)
class Marks:
    """What one file earned.

    Attributes
    ----------
    student_id
        The id as it was typed.
    scores, written
        For each test its score, and for each question marked by hand the answer.
    faults
        What went wrong in the student's own cells.
    problem
        Why the file could not be graded. There are then no scores.
    other_ids, lacking
        Where marks were lost, what may be to blame: more ids that were typed, and libraries that
        the code imports and this machine does not have.
    typeset
        The name under which the answers that are marked by hand are stored as HTML, if they are.
    """

    student_id: str = ""
    scores: dict[str, Score] = field(default_factory=dict)
    written: dict[str, str] = field(default_factory=dict)
    faults: list[str] = field(default_factory=list)
    problem: str = ""
    other_ids: list[str] = field(default_factory=list)
    lacking: list[str] = field(default_factory=list)
    typeset: str = ""


# For each question that is marked by hand, its cells, each with its outputs as kind and content.
Work = dict[str, list[tuple[Cell, list[tuple[str, str]]]]]


def mark(
    master: Master,
    cells: Sequence[Cell],
    launcher: Launcher,
    work: Work | None = None,
    *,
    student_id: str = "",
) -> Marks:
    """Grade a student's cells, or raise a `HomeworkError` that says why that cannot be done.

    If `work` is given, it is filled with what a marker needs to see. A `student_id` takes the
    place of the one that was typed.
    """
    slots = align(master, cells)
    typed = _ids(master, cells, launcher) if master.asks_for_id and not student_id else []
    student_id, *other_ids = typed or [student_id]
    run = Run(master, launcher, student_id if master.asks_for_id else None)
    answers = find_answers(master, slots)
    if work is not None:
        run.showing = {cell for answer in answers.values() for cell in answer.cells}
    run.through(steps(slots))
    if work is not None:
        ran = {step.slot.cell: outcome for step, outcome in run.history if step.is_students}
        for name, answer in answers.items():
            work[name] = [(cell, _outputs(ran.get(cell, Outcome()))) for cell in answer.cells]
    scores = score_tests(run.history)
    if not resembles(master, slots) and not any(score.points for score in scores.values()):
        return Marks(student_id, problem="it is not this assignment, or little of it is left")
    faults = [
        _fault(step, outcome)
        for step, outcome in run.history
        if step.is_students and outcome.failed and outcome.error != "NotImplementedError"
    ]
    written = {name: answer.text for name, answer in answers.items()}
    marks = Marks(student_id, scores, written, faults[:MOST_SHOWN])
    if not any(score.mistake for score in scores.values()):
        return marks
    return replace(marks, other_ids=other_ids[:MOST_SHOWN], lacking=lacking(master, cells))


def lacking(master: Master, cells: Sequence[Cell]) -> list[str]:
    """The libraries that a student's code imports and this machine does not have."""
    libraries = imported(cell.source for cell in cells if cell.kind == "code")
    libraries -= {file.stem for file in master.files}
    return sorted(name for name in libraries if not is_installed(name))[:MOST_SHOWN]


def score_tests(history: Sequence[tuple[Step, Outcome]]) -> dict[str, Score]:
    """The last score of each test. Where an answer never came to exist, its cell says why."""
    scores: dict[str, Score] = {}
    broken: list[Outcome] = []  # answer cells since the last test, and not rough work
    for step, outcome in history:
        if (test := step.test) is None:
            part = step.slot.part
            if step.is_students and outcome.failed and part and part.role == Role.ANSWER:
                broken.append(outcome)
            continue
        points, mistake = points_for(test, outcome), _mistake(outcome)
        if broken and outcome.error in ("NameError", "NotImplementedError"):
            mistake = _mistake(broken[0])
        if points < test.points:
            mistake = mistake or "It passes only some of the tests."
        scores[test.name], broken = Score(points, mistake), []
    return scores


def _ids(master: Master, cells: Sequence[Cell], launcher: Launcher) -> list[str]:
    """The ids in a notebook. Where one is computed, the cells are run as far as that."""
    sources = {index: cell.source for index, cell in enumerate(cells) if cell.kind == "code"}
    computing = [index for index, source in sources.items() if computes_id(source)]
    if not computing:
        return ids_in(cells)
    run = Run(master, launcher, None)
    run.through(
        [Step(text, Slot(None, None, i)) for i, text in sources.items() if i <= computing[-1]]
    )
    computed: dict[int, str] = {}
    for step, outcome in run.history:
        # An id that was typed without its quotes is a name that nothing defines.
        unquoted = outcome.missing and not any(
            outcome.missing in code.binds(s) for s in sources.values()
        )
        if step.slot.number in computing and (outcome.identity or not unquoted):
            computed[step.slot.number] = outcome.identity or computed.get(step.slot.number, "")
    return ids_in(cells, computed)


def _mistake(outcome: Outcome) -> str:
    """Words for a failure that quote nothing of a hidden test, as an exception's text might."""
    if outcome.fatal:
        return _FATAL.get(outcome.fatal, _FATAL["exit"])
    if outcome.unfinished:
        return f"It calls `{outcome.unfinished}`, which is not finished."
    if outcome.error == "NotImplementedError":
        return NOT_STARTED
    if outcome.missing:
        return f"The name `{outcome.missing}` is not defined."
    error = outcome.error or ("AssertionError" if outcome.complained else "")
    return outcome.diagnosis or _ERRORS.get(error, error and f"It stops with {error}.")


def _outputs(outcome: Outcome) -> list[tuple[str, str]]:
    """What a cell showed, and then its error. The kernel that says so is the student's."""
    try:
        found = [(str(kind), str(content)) for kind, content in json.loads(outcome.shown or "[]")]
    except (ValueError, TypeError, RecursionError):
        found = []
    if outcome.failed:
        where = f"Line {outcome.line}: " if outcome.line > 0 else ""
        found[MOST_OUTPUTS:] = [("error", where + (outcome.detail or _mistake(outcome)))]
    return found[: MOST_OUTPUTS + 1]


def _fault(step: Step, outcome: Outcome) -> str:
    lines = step.source.splitlines()
    # IPython does not count the blank lines at the top of a cell.
    line = outcome.line + next(index for index, text in enumerate(lines) if text.strip())
    words = _mistake(outcome)
    where = f"Cell {step.slot.number}"
    if outcome.line > 0 and line <= len(lines):
        where += f", line {line} (`{lines[line - 1].strip()[:120]}`)"
    return f"{where}: {words}"
