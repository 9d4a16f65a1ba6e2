"""How long a user waits before any work begins: installing, importing and each command.

``python benchmarks/starting.py [--install]``. With --install it also times the README's command
in a fresh copy of the repository, which needs a package registry.
"""

import argparse
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from time import perf_counter

from timing import best_times, print_table

sys.path.insert(0, str(Path(__file__).parents[1]))

from coursekit.lab import FIRST_LESSON
from tests.installing import ROOT, checkout
from tests.lessons import browser

MODULES = "exercises losses optimize regression svm tsp drawing data figures.lines"
call = partial(subprocess.run, check=True, capture_output=True)


def imports_and_commands(folder: Path) -> Iterator[tuple[str, float]]:
    master = ROOT / "notebooks/homework/hw1_soup.ipynb"
    class_of_one = ["grade", master, folder / "handout", "--out"]
    runs = {
        f"import coursekit.{name}": ["-c", f"import coursekit.{name}"] for name in MODULES.split()
    }
    for name, words in {
        "import numpy": ["-c", "import numpy"],
        "import coursekit": ["-c", "import coursekit"],
        **runs,
        "coursekit --help": ["-m", "coursekit", "--help"],
        "coursekit assign": ["-m", "coursekit", "assign", master, "--out", folder / "handout"],
    }.items():
        yield f"`{name}`", best_times(partial(call, [sys.executable, *words]), repeats=3)[0]
    grade = partial(call, [sys.executable, "-m", "coursekit", *class_of_one, folder / "marks"])
    yield "`coursekit grade`, one file", best_times(grade, repeats=1)[0]
    yield "`coursekit grade`, again", best_times(grade, repeats=1)[0]


def first_figure(folder: Path, coursekit: list) -> float:
    """From starting ``coursekit lab`` until the first lesson has run, in a browser."""
    with browser.chromium() as page:
        started = perf_counter()
        with browser.serve(folder, [*coursekit, "lab", "--"]) as server:
            browser.open_lesson(page, server, FIRST_LESSON, by_default=True)
            browser.run_all(page)
            return perf_counter() - started


def rows(folder: Path, install: bool) -> Iterator[tuple[str, float]]:
    yield from imports_and_commands(folder)
    yield (
        "`coursekit lab`, until lesson 0 has run",
        first_figure(folder, [sys.executable, "-m", "coursekit"]),
    )
    if install:
        clone, started = checkout(folder / "clone"), perf_counter()
        call([sys.executable, "-m", "venv", ".venv"], cwd=clone)
        call([".venv/bin/pip", "install", "--no-cache-dir", "-e", "."], cwd=clone)
        installing = perf_counter() - started
        yield (
            "A fresh clone, until lesson 0 has run",
            installing + first_figure(clone, [".venv/bin/coursekit"]),
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--install", action="store_true")
    with tempfile.TemporaryDirectory() as home:
        measured = rows(Path(home), parser.parse_args().install)
        print_table(["What", "Seconds"], ([name, f"{took:.2f}"] for name, took in measured))
