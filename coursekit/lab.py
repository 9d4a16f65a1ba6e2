"""Giving a learner their own copy of the lessons, and opening JupyterLab on it."""

import json
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from coursekit.resources import LESSONS

FIRST_LESSON = "00_start_here.ipynb"


def copy_lessons(folder: Path) -> tuple[list[str], list[str]]:
    """Add the lessons that `folder` lacks. Return the names of those added and those kept."""
    folder.mkdir(parents=True, exist_ok=True)
    added, kept = [], []
    for lesson in sorted(LESSONS.glob("*.ipynb")):
        target = folder / lesson.name
        try:
            file = target.open("xb")  # fails on anything already there, a broken link included
        except FileExistsError:
            kept.append(lesson.name)
            continue
        try:
            with file:
                file.write(lesson.read_bytes())
        except BaseException:
            target.unlink()  # or the next run would keep half a lesson as the learner's work
            raise
        added.append(lesson.name)
    return added, kept


@contextmanager
def own_kernel(python: str = sys.executable) -> Iterator[None]:
    """Make Jupyter's "python3" kernel mean `python`, whatever else is registered by that name."""
    spec = {
        "argv": [python, "-m", "ipykernel_launcher", "-f", "{connection_file}"],
        "display_name": "Python 3",
        "language": "python",
    }
    before = os.environ.get("JUPYTER_PATH", "")
    with tempfile.TemporaryDirectory(prefix="coursekit-") as home:
        kernel = Path(home, "kernels", "python3")
        kernel.mkdir(parents=True)
        (kernel / "kernel.json").write_text(json.dumps(spec), encoding="utf-8")
        os.environ["JUPYTER_PATH"] = os.pathsep.join(filter(None, [home, before]))
        try:
            yield
        finally:
            os.environ["JUPYTER_PATH"] = before


def open_lab(folder: Path, jupyter_arguments: Sequence[str]) -> int:
    """Serve `folder` in JupyterLab until it is shut down, and return its exit code."""
    ours = {
        "--ServerApp.root_dir": folder.resolve(),
        "--LabApp.default_url": f"/lab/tree/{FIRST_LESSON}",
    }
    theirs = {argument.split("=")[0] for argument in jupyter_arguments}
    options = [f"{name}={value}" for name, value in ours.items() if name not in theirs]
    with own_kernel():
        # -P keeps a learner's own random.py or csv.py from standing in for Python's.
        command = [sys.executable, "-P", "-m", "jupyterlab", *options, *jupyter_arguments]
        server = subprocess.Popen(command)
        # The terminal sends Ctrl-C to Jupyter too, which asks before it shuts down.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        signal.signal(signal.SIGTERM, lambda *_: server.terminate())
        return server.wait()
