"""The functions that a lesson defines, taken from its own cells without running the rest."""

import ast
from types import SimpleNamespace

import numpy as np

from coursekit.resources import LESSONS
from tests.lessons.saved import read


def defined_in(name, **names):
    """The functions of lesson `name`, as attributes. `names` are the globals that they use."""
    cells = [cell for cell in read(LESSONS / f"{name}.ipynb").cells if cell.cell_type == "code"]
    nodes = [node for cell in cells for node in ast.parse(cell.source).body]
    functions = ast.Module([node for node in nodes if isinstance(node, ast.FunctionDef)], [])
    names["np"] = np
    exec(compile(functions, name, "exec"), names)
    return SimpleNamespace(**names)
