"""What one cell of a table can hold, and the rows and columns that cells are gathered into."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from coursekit.arrays import IntArray

MISSING = frozenset({"", "NA", "N/A", "n/a", "#N/A", "NaN"})
# Among words these could be meant: None is an answer, and Nan is a town in Thailand.
MISSING_NUMBER = MISSING | {"na", "nan", "NAN", "<NA>", "null", "NULL", "None"}
GROUPING = " \u00a0\u202f'\u2019"  # Spaces and apostrophes, as in 1 234 and 1'234


def _number_pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:[{thousands}{GROUPING}]\d{{3}})+)"
    digits = rf"(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?"
    return re.compile(rf"[-+\u2212]?(?:{digits}|(?i:inf|infinity))", re.ASCII)


NUMBER = {".": _number_pattern(".", ","), ",": _number_pattern(",", ".")}  # by decimal mark


def is_number(cell: str) -> bool:
    """Whether the cell is a number with either decimal mark."""
    return bool(NUMBER["."].fullmatch(cell) or NUMBER[","].fullmatch(cell))


def is_word(cell: str) -> bool:
    """Whether the cell is neither a number nor a way to say that one is missing."""
    return cell not in MISSING_NUMBER and not is_number(cell)


class Row(NamedTuple):
    """A row's cells, without surrounding spaces, and the line it starts on, counting from 1."""

    line: int
    cells: list[str]

    @property
    def filled(self) -> int:
        return len(self.cells) - self.cells.count("")


@dataclass(frozen=True)
class Column:
    """A column on its way to being typed.

    Attributes
    ----------
    values
        Its cells as text, or numbers where those are already beyond doubt.
    codes
        Where cells repeat, `values` lists each once and row i holds ``values[codes[i]]``.
    decimal
        The decimal mark, where the source of the column has settled it.
    """

    values: NDArray[Any]
    codes: NDArray[Any] | None = None
    decimal: str | None = None

    @property
    def is_text(self) -> bool:
        return self.values.dtype == object

    def by_row(self, per_value: NDArray[Any]) -> NDArray[Any]:
        """Spread something known for each of `values` over the rows."""
        return per_value if self.codes is None else per_value[self.codes]

    def take(self, rows: slice | NDArray[Any]) -> "Column":
        if self.codes is None:
            return Column(self.values[rows], None, self.decimal)
        return Column(self.values, self.codes[rows], self.decimal)

    def cells(self, rows: slice) -> list[Any]:
        part = self.take(rows)
        return part.by_row(part.values).tolist()

    def total(self, count: Callable[[bytes], int]) -> int:
        """Add up a count over the text of every row."""
        if self.codes is None:
            return count(("\n" + "\n".join(self.values.tolist())).encode())
        counts = [count(f"\n{cell}".encode()) for cell in self.values]
        return int(np.bincount(self.codes, minlength=len(counts)) @ counts)


@dataclass(frozen=True)
class Grid:
    """A table that has been cut into cells: its header if any, its columns, each row's line."""

    header: Row | None
    columns: list[Column]
    lines: IntArray
    separator: str | None = None
