"""Inside Gradescope's container: from the folders of its specification to results.json."""

import argparse
import json
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from coursekit.homework.authoring.handout import prove_solved
from coursekit.homework.authoring.master import Master, read_master
from coursekit.homework.authoring.notebook import Cell, HomeworkError, cells_of, parse
from coursekit.homework.gradescope.packing import SETTINGS
from coursekit.homework.marks.marking import Marks, lacking, mark
from coursekit.homework.platforms.owners import Owner
from coursekit.homework.platforms.submissions import open_submissions
from coursekit.homework.running.launcher import KernelsLost, Launcher
from coursekit.homework.running.supervision import Limits

Results = dict[str, Any]


def grade(folder: Path) -> Results:
    """The results for the submission in `folder`, which is Gradescope's /autograder."""
    users = json.loads((folder / "submission_metadata.json").read_bytes()).get("users") or []
    ids = [str(user[key]) for user in users for key in ("sid", "email") if user.get(key)]
    with proved(folder) as (master, launcher):
        try:
            name, cells = _notebook(folder / "submission", master)
            marks = mark(master, cells, launcher)
            remarks = []
            if ids and master.asks_for_id and not Owner("", "", tuple(ids)).has(marks.student_id):
                remarks.append(_about_id(marks.student_id, ids[0]))
                marks = mark(master, cells, launcher, student_id=ids[0])
        except KernelsLost:
            raise
        except HomeworkError as error:
            return _refusal(str(error))
    if marks.problem:
        return _refusal(f"{name} could not be graded: {marks.problem}.")
    if libraries := lacking(master, cells):  # marks.lacking would betray that marks were lost
        remarks.append(f"It imports what is not installed here: {', '.join(libraries)}.")
    return _results(master, marks, name, remarks)


@contextmanager
def proved(folder: Path) -> Iterator[tuple[Master, Launcher]]:
    """The master, once it has earned full marks in kernels that cannot reach `folder`."""
    folder.chmod(0o700)
    source = folder / "source"
    settings = json.loads((source / SETTINGS).read_bytes())
    master = read_master(
        source / "master" / settings["master"],
        tuple(source / "files" / name for name in settings["files"]),
        {region: (begin, end) for region, (begin, end) in settings["delimiters"].items()},
    )
    limits = Limits(settings["seconds"], settings["megabytes"])
    with Launcher(limits, master.files, own_users=True) as launcher:
        master = prove_solved(master, launcher, "", launcher.learn_from)
        with launcher.kernel() as kernel:
            if kernel.run(f"open({str(master.path)!r})").error != "PermissionError":
                raise HomeworkError("Students' code could read the master, so none has been run.")
        yield master, launcher


def _notebook(submission: Path, master: Master) -> tuple[str, list[Cell]]:
    wanted = master.path.name
    if not any(submission.iterdir()):
        raise HomeworkError(f"Nothing was uploaded. Upload {wanted}.")
    with open_submissions(submission) as found:
        notebooks = [one for one in found if ".ipynb" in one.file.lower()]
        named = [one for one in notebooks if Path(one.file).name == wanted]
        chosen = named or notebooks or found
        if len(chosen) > 1:
            raise HomeworkError(f"It is not clear which file to grade. Upload {wanted} alone.")
        try:
            return chosen[0].file, cells_of(parse(chosen[0].read()))
        except HomeworkError as error:
            raise HomeworkError(f"{chosen[0].file} is {error}. Upload {wanted}.") from error


def _about_id(typed: str, own: str) -> str:
    fault = f'Gradescope does not know you as "{typed}"' if typed else "You typed no id"
    return (
        f'{fault}, so your answers were checked on the data for "{own}". Type that as your '
        "student_id, run every cell, check your answers and upload again."
    )


def _results(master: Master, marks: Marks, name: str, remarks: list[str]) -> Results:
    tests = [
        {
            "name": master.heading_of(part) or part.name,
            "score": score.points,
            "max_score": part.points,
            "output": score.mistake or "Right.",
            "extra_data": {"grade_id": part.name},
        }
        for part in master.questions
        if (score := marks.scores.get(part.name))
    ]
    if marks.faults:
        tests.append({"name": "Errors in your cells", "output": "\n".join(marks.faults)})
    graded = f"{name} was graded. The marks are shown when your instructor publishes them."
    receipt = _receipt("\n".join([graded, *remarks]), passed=not remarks)
    return _whole(sum(score.points for score in marks.scores.values()), [receipt, *tests])


def _refusal(why: str) -> Results:
    return _whole(0, [_receipt(why, passed=False)])


def _receipt(words: str, *, passed: bool) -> Results:
    """All that a student sees at once. More would let them try answers against hidden tests."""
    status = "passed" if passed else "failed"
    return {"name": "Your file", "status": status, "output": words, "visibility": "visible"}


def _whole(score: float, tests: list[Results]) -> Results:
    formats = dict.fromkeys(("output_format", "test_output_format", "test_name_format"), "text")
    hidden = {"visibility": "after_published", "stdout_visibility": "hidden"}
    return {"score": score, **formats, **hidden, "tests": tests}


def main() -> None:
    """Write results.json, whatever happens; or with --prove, only try the master."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--prove", action="store_true")
    options = parser.parse_args()
    folder = options.folder.resolve()
    if options.prove:
        with proved(folder):
            print("The master earns full marks here, and kernels cannot read it.")
        return
    try:
        results = grade(folder)
    except Exception:
        traceback.print_exc(file=sys.stdout)  # which only instructors see
        results = _refusal("The autograder failed, so this 0 is no mark. Tell your instructor.")
    (folder / "results/results.json").write_text(json.dumps(results, indent=1), encoding="utf-8")


if __name__ == "__main__":
    main()
