"""Run lessons and save their outputs: ``python scripts/refresh.py [NOTEBOOK ...]``."""

import hashlib
import os
import sys
import tempfile
import tomllib
from collections import Counter
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbformat import NotebookNode

from coursekit import addresses
from coursekit.lab import own_kernel
from coursekit.lab.saved import fingerprint
from coursekit.resources import LESSONS
from scripts.glossary import glossary

WIDGET = "application/vnd.jupyter.widget-view+json"
PROJECT = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text(encoding="utf-8"))
STRICT = {
    "PYTHONWARNINGS": ",".join(PROJECT["tool"]["pytest"]["ini_options"]["filterwarnings"]),
    "COURSEKIT_PROGRESS": "off",
}
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}


def run(notebook: NotebookNode, python: str = sys.executable, strict: bool = True) -> NotebookNode:
    """Execute `notebook` in a fresh kernel, in an empty folder. If strict, warnings are errors."""
    with tempfile.TemporaryDirectory() as folder, own_kernel(python):
        client = NotebookClient(
            notebook, timeout=600, record_timing=False, coalesce_streams=True, kernel_name="python3"
        )
        return client.execute(cwd=folder, env=os.environ | (STRICT if strict else {}))


def tidy(notebook: NotebookNode) -> NotebookNode:
    """Keep only what reads well without a kernel, and is the same on every run.

    Cells lose their numbers, so that they look unrun. The edition lets ``coursekit lab`` tell
    whether a learner has changed their copy.
    """
    edition = {"coursekit": {"edition": fingerprint(notebook.cells)}}
    notebook.metadata, notebook.nbformat_minor = nbformat.from_dict(METADATA | edition), 5
    seen: Counter[str] = Counter()
    for cell in notebook.cells:
        seen[cell.source] += 1
        cell.id = hashlib.sha256(f"{seen[cell.source]}{cell.source}".encode()).hexdigest()[:8]
        if "install" not in cell.metadata.get("tags", []):
            cell.metadata = {"tags": cell.metadata.tags} if cell.metadata.get("tags") else {}
        for numbered in [cell, *cell.get("outputs", [])]:
            if "execution_count" in numbered:
                numbered.execution_count = None
        for output in cell.get("outputs", []):
            output.get("data", {}).pop(WIDGET, None)
    return notebook


def set_address(notebook: NotebookNode, address: str) -> NotebookNode:
    """Begin `notebook` with the cell that installs the course from `address`."""
    rest = [cell for cell in notebook.cells if "install" not in cell.metadata.get("tags", [])]
    notebook.cells = [nbformat.from_dict(addresses.install_cell(address)), *rest]
    return notebook


def set_glossary(notebook: NotebookNode) -> NotebookNode:
    """Rewrite the cell tagged ``glossary``, if there is one, from the lessons as they are saved."""
    for cell in notebook.cells:
        if "glossary" in cell.metadata.get("tags", []):
            cell.source = glossary(LESSONS.glob("[0-9]*.ipynb"))
    return notebook


if __name__ == "__main__":
    for path in map(Path, sys.argv[1:] or sorted(LESSONS.glob("*.ipynb"))):
        notebook = run(set_glossary(nbformat.read(path, 4)))
        nbformat.write(tidy(set_address(notebook, addresses.repository())), path)
        print(f"{path.name}: {path.stat().st_size / 1000:.0f} kB")
