"""Running a class's notebooks side by side, and only those whose marks are not yet known."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import replace

import psutil
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

import coursekit
from coursekit.homework.authoring.handout import prove_solved
from coursekit.homework.authoring.master import Master
from coursekit.homework.authoring.notebook import (
    HomeworkError,
    cells_of,
    metadata,
    parse,
    require_format,
)
from coursekit.homework.marks import batches
from coursekit.homework.marks.marking import Marks, Work, mark
from coursekit.homework.marks.source import is_installed
from coursekit.homework.marks.store import FORMAT, Store, digest
from coursekit.homework.platforms.submissions import Submission
from coursekit.homework.reports.answers import Answers
from coursekit.homework.running.launcher import KernelsLost, Launcher
from coursekit.homework.running.supervision import Kernel, Limits

# Slow to import or compile. Where a word occurs in students' files, its code runs once for all.
WARM_UPS = {
    b"matplotlib": "import matplotlib.pyplot",
    b"pandas": "import pandas",
    b"scipy": "import scipy.optimize",
    # Given seconds, it compiles its loops for breeding as well as those for annealing.
    b"tsp.anneal": (
        "from coursekit import tsp; tsp.anneal([(n, n % 7) for n in range(30)], seconds=0.01)"
    ),
}


def mark_class(
    master: Master,
    batch: dict[batches.HandIn, Submission],
    earlier: Sequence[batches.HandIn],
    store: Store,
    limits: Limits,
    jobs: int | None,
) -> int:
    """Bring the marks of a batch and of earlier ones up to date, and say how many files ran."""
    contents = {one.content for one in batch}
    others = [one for one in earlier if one.content not in contents]
    files = batch | {one: copy for one in others if (copy := batches.copy_of(store, one))}
    marks, fresh = _mark_all(
        master, list(files.values()), store, limits, jobs or _default_jobs(limits)
    )
    by_content = {one.content: earned for one, earned in zip(files, marks, strict=True)}
    for one, earned in zip(files, marks, strict=True):
        one.marks = earned
    for one in earlier:
        if one.content and one not in files:
            one.marks = by_content.get(one.content, one.marks)
    return fresh


def _default_jobs(limits: Limits) -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(1, min(cores or 1, psutil.virtual_memory().total // (limits.megabytes * 2**20)))


def _mark_all(
    master: Master, found: Sequence[Submission], store: Store, limits: Limits, jobs: int
) -> tuple[list[Marks], int]:
    """The marks of each file, and how many had to be run. Each is saved as soon as it is known."""
    conditions = _conditions(master, limits)
    marks: dict[int, Marks] = {}
    warm_ups: set[str] = set()
    for index, submission in enumerate(found):
        try:
            content = submission.read()
        except HomeworkError as error:
            marks[index] = Marks(problem=f"the file is {error}")
            continue
        earlier = store.marks(digest(conditions, content))
        if earlier and not any(map(is_installed, earlier.lacking)):
            marks[index] = earlier
        else:
            warm_ups |= {code for word, code in WARM_UPS.items() if word in content}
    waiting = [index for index in range(len(found)) if index not in marks]
    if not waiting:
        return [marks[index] for index in range(len(found))], 0

    def prepare(kernel: Kernel) -> None:
        # A short limit is meant for students, and must not cut the compiling short.
        kernel.limits = replace(limits, seconds=max(limits.seconds, Limits().seconds))
        if not any(kernel.run(code).fatal for code in sorted(warm_ups)):
            launcher.learn_from(kernel)

    def run(index: int) -> None:
        try:
            content = found[index].read()
            marks[index] = _mark_file(master, content, launcher, Answers(store, master))
        except KernelsLost:
            raise
        except Exception as error:  # not saved, so the next run tries this file again
            marks[index] = Marks(problem=str(error) or type(error).__name__)
        else:
            store.save_marks(digest(conditions, content), marks[index])

    # The launcher closes first: after an interrupt, that ends the kernels that the pool waits for.
    with ThreadPoolExecutor(jobs) as pool, Launcher(limits, master.files) as launcher:
        try:
            with _Counter(len(waiting)) as counter:
                # Or else a class could get silent zeros.
                master = prove_solved(master, launcher, "", prepare)
                for done in as_completed([pool.submit(run, index) for index in waiting]):
                    done.result()
                    counter.count_one()
        finally:
            launcher.stop()
            pool.shutdown(cancel_futures=True)
    return [marks[index] for index in range(len(found))], len(waiting)


def _mark_file(master: Master, content: bytes, launcher: Launcher, answers: Answers) -> Marks:
    try:
        notebook = parse(content)
        cells = cells_of(notebook)
    except HomeworkError as error:
        return Marks(problem=f"the file is {error}")
    require_format(metadata(notebook, "coursekit"), "the file")
    work: Work = {}
    return answers.keep(mark(master, cells, launcher, work), work)


def _conditions(master: Master, limits: Limits) -> str:
    """A name for everything but the file itself that its marks depend on."""
    paths = [path for file in master.files for path in [file, *sorted(file.rglob("*"))]]
    data = [digest(path.name, path.read_bytes()) for path in paths if path.is_file()]
    return digest(coursekit.__version__, str(FORMAT), repr(master.parts), repr(limits), *data)


class _Counter(Progress):
    """A bar in a terminal, and a line for each tenth in a log."""

    def __init__(self, total: int) -> None:
        console = Console(stderr=True)
        columns = (*Progress.get_default_columns(), MofNCompleteColumn())
        super().__init__(*columns, console=console, disable=not console.is_terminal)
        self._task, self._total, self._done = self.add_task("Grading", total=total), total, 0

    def __enter__(self) -> "_Counter":
        super().__enter__()
        return self

    def count_one(self) -> None:
        self._done += 1
        self.advance(self._task)
        if self.disable and 10 * self._done // self._total > 10 * (self._done - 1) // self._total:
            self.console.print(f"Grading: {self._done} of {self._total}")
