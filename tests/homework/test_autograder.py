"""The autograder, in the folders that Gradescope's specification describes."""

import json
import os
import shutil
import sys
import tempfile
import zipfile
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path

import pytest
from nbformat.v4 import new_code_cell

from coursekit.homework.gradescope import packing, running
from coursekit.homework.running import confinement
from tests.homework.classroom import filled, marked, master_cells, run, save
from tests.installing import call

JANE = {"id": 1234, "name": "Jane Doe", "email": "jdoe@example.org"}
# Runs a command as on a kernel that has no Landlock.
WITHOUT_LANDLOCK = """
import errno, os, sys, pyseccomp
calls = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
calls.add_rule(pyseccomp.ERRNO(errno.ENOSYS), "landlock_create_ruleset")
calls.load()
os.execv(sys.argv[1], sys.argv[1:])
"""


def lay_out(folder, uploads, users=(JANE,)):
    for name in ("submission", "results"):
        shutil.rmtree(folder / name, ignore_errors=True)
        (folder / name).mkdir(parents=True)
    for name, notebook in uploads.items():
        save(folder / "submission" / name, notebook)
    save(folder / "submission_metadata.json", {"id": 1, "users": users, "previous_submissions": []})
    return folder


def scores(results):
    return {t["extra_data"]["grade_id"]: t["score"] for t in results["tests"] if "score" in t}


def seen_at_once(results):
    default = results["visibility"]
    (shown,) = [test for test in results["tests"] if test.get("visibility", default) == "visible"]
    assert "score" not in shown
    return shown["status"], shown["output"]


@pytest.fixture
def graded(master, launcher, monkeypatch, tmp_path):
    """Results by the autograder's own code, on kernels that need no root."""
    monkeypatch.setattr(running, "proved", contextmanager(lambda _: (yield master, launcher)))
    return lambda *arguments: running.grade(lay_out(tmp_path, *arguments))


def test_the_marks_are_those_of_grade_and_wait_to_be_published(graded, handout, marks_of):
    wrong = "def worst_error(y, predicted):\n    return max(predicted - y)"
    notebook = filled(handout, "JDoe", worst_answer=wrong, double_answer="def double(:")
    results = graded({"scratch.ipynb": {}, "work/hw0.ipynb": notebook})
    assert scores(results) == {"worst": 0, "typical": 3, "double": 0} and results["score"] == 3
    assert results["tests"][1]["output"] == marks_of(notebook).scores["worst"].mistake
    assert seen_at_once(results)[0] == "passed" and results["visibility"] == "after_published"
    assert "8642" not in json.dumps(results)


@pytest.mark.parametrize(
    ("typed", "users", "points", "told"),
    [
        ("s1", [JANE | {"sid": "s1"}], 3, ""),
        ("s1", [JANE, {"sid": "s1", "email": "lpark@example.org"}], 3, ""),
        ("s1", [], 3, ""),  # an instructor's trial
        ("s1", [JANE | {"sid": "s2"}], 0, 'the data for "s2"'),
        ("", [JANE], 0, 'the data for "jdoe@example.org"'),
    ],
)
def test_the_data_are_the_submitters_whatever_id_is_typed(
    graded, handout, typed, users, points, told
):
    answer = f"typical = np.median(delivery_times({typed!r}))"
    results = graded({"any name.ipynb": filled(handout, typed, typical_answer=answer)}, users)
    assert scores(results) == {"worst": 2, "typical": points, "double": 1}
    status, words = seen_at_once(results)
    assert status == ("failed" if told else "passed") and told in words


@pytest.mark.parametrize(
    ("uploads", "words"),
    [
        ({}, "Nothing was uploaded"),
        ({"hw0.pdf": "%PDF"}, "hw0.pdf is not a notebook"),
        ({"a.ipynb": {}, "b.ipynb": {}}, "Upload hw0.ipynb alone"),
        ({"hw0.ipynb": {"cells": []}}, "not this assignment"),
    ],
)
def test_an_upload_that_cannot_be_graded_is_told_so_at_once(graded, uploads, words):
    results = graded(uploads)
    assert results["score"] == 0 and words in seen_at_once(results)[1]


def test_what_is_seen_at_once_does_not_tell_right_answers_from_wrong(graded, handout):
    def seen(typical):
        notebook = filled(handout, "jdoe", typical_answer=typical)
        notebook["cells"].append(new_code_cell("import no_such_library"))
        return seen_at_once(graded({"hw0.ipynb": notebook}))

    status, words = seen("typical = np.median(minutes)")
    assert (status, words) == seen("typical = 0") and "here: no_such_library." in words


def test_a_failure_of_the_autograder_still_writes_results(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["running", str(lay_out(tmp_path, {}))])
    running.main()
    results = json.loads((tmp_path / "results/results.json").read_bytes())
    assert "is no mark" in seen_at_once(results)[1] and packing.SETTINGS in capsys.readouterr().out


def test_the_zip_has_what_the_specification_asks_and_no_other_master(master, limits, tmp_path):
    packing.write_autograder(tmp_path / "a.zip", master, {}, limits)
    packing.require_free(tmp_path / "a.zip", master, tmp_path / "out")
    with zipfile.ZipFile(tmp_path / "a.zip") as archive:
        for script in ("setup.sh", "run_autograder"):
            assert archive.read(script).startswith(b"#!") and b"\r" not in archive.read(script)
            assert archive.getinfo(script).external_attr >> 16 & 0o111
        assert [n for n in archive.namelist() if n.endswith(".ipynb")] == ["master/hw0.ipynb"]
        assert f"numpy=={version('numpy')}\n" in archive.read("requirements.txt").decode()


@pytest.mark.parametrize(("name", "why"), [("out/a.zip", "students get"), ("own.zip", "exists")])
def test_the_zip_neither_reaches_students_nor_replaces_a_file(master, tmp_path, name, why):
    (tmp_path / "own.zip").write_bytes(b"mine")
    result = run("assign", master.path, "--out", tmp_path / "out", "--gradescope", tmp_path / name)
    assert result.exit_code == 1 and why in result.output
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"mine"]


@pytest.fixture(scope="module")
def container():
    """A folder that stands for Gradescope's image, once setup.sh has run in it."""
    system_python = Path("/usr/bin/python{}.{}".format(*sys.version_info))
    if confinement.why_unavailable() or os.geteuid() or not system_python.exists():
        pytest.skip("needs root on Linux, and this version of Python in /usr/bin")
    with tempfile.TemporaryDirectory() as name:
        root, desk = Path(name), Path(name, "desk")
        root.chmod(0o755)
        (desk / "bin").mkdir(parents=True)
        (root / "tmp").mkdir()
        (root / "tmp").chmod(0o1777)
        (desk / "two.txt").write_text("2", encoding="utf-8")
        test = "from coursekit import data\nassert len(data.load('age_height'))\n"
        test += "# SECRET ON\nassert double(1) == int(open('two.txt').read())\n# SECRET OFF"
        cells = [*master_cells(), marked(test, "files", 1)]
        save(desk / "hw0.ipynb", {"cells": cells, "metadata": {}, "nbformat": 4})
        options = ["--file", desk / "two.txt", "--test-delimiters", "SECRET ON", "SECRET OFF"]
        zipped = root / "tmp/autograder.zip"
        made = run(
            "assign", desk / "hw0.ipynb", "--out", desk / "out", "--gradescope", zipped, *options
        )
        assert "give the autograder 7 points" in made.output
        with zipfile.ZipFile(zipped) as archive:
            archive.extractall(root / "autograder/source")
        # This machine's own packages and Python stand in for those that the script would fetch.
        stand_ins = {"apt-get": "true", "pip3": f'exec {sys.executable} -m pip "$@"'}
        for program, line in stand_ins.items():
            (desk / "bin" / program).write_text(f"#!/bin/sh\n{line}\n", encoding="utf-8")
            (desk / "bin" / program).chmod(0o755)
        settings = {"COURSEKIT_ROOT": name, "PATH": f"{desk}/bin:/usr/bin:/bin"}
        settings |= {"UV_PYTHON_DOWNLOADS": "never", "PIP_CONSTRAINT": "", "VIRTUAL_ENV": ""}
        call("bash", root / "autograder/source/setup.sh", env=os.environ | settings, cwd=root)
        shutil.copy(root / "autograder/source/run_autograder", root / "autograder")
        (root / "autograder/run_autograder").chmod(0o755)
        yield root


@pytest.mark.slow
@pytest.mark.parametrize("landlock", [True, False], ids=["with Landlock", "without"])
def test_the_zip_builds_and_grades_and_keeps_the_master_from_the_student(container, landlock):
    folder = container / "autograder"
    folder.chmod(0o755)
    (container / "public").write_bytes(b"")
    shut = [
        f"open('{folder}/source/master/hw0.ipynb')",
        f"open('{container}/tmp/autograder.zip')",
        f"open('{container}/tmp/note', 'w')",
        f"open('{folder}/results/results.json', 'w')",
        "open(__import__('coursekit').__file__, 'a')",
        "__import__('os').listdir('..')",
        "__import__('socket').socket()",
    ]
    lines = [f"open('{container}/public')", *shut]  # which shows whether Landlock is there
    notebook = filled(json.loads((container / "desk/out/hw0.ipynb").read_bytes()), "jdoe")
    notebook["cells"] += [new_code_cell(line) for line in lines]
    lay_out(folder, {"hw0.ipynb": notebook})
    start = [] if landlock else [sys.executable, "-c", WITHOUT_LANDLOCK]
    settings = {"COURSEKIT_ROOT": str(container), "PATH": os.defpath}
    said = call(*start, "./run_autograder", cwd=folder, env=settings)
    results = json.loads((folder / "results/results.json").read_bytes())
    assert scores(results) == {"worst": 2, "typical": 3, "double": 1, "files": 1}, said
    assert results["tests"][-1]["output"].count("PermissionError") == len(shut) + landlock
