"""Cutting CSV, TSV and their relatives into rows."""

import csv
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, groupby, islice
from typing import TextIO

from coursekit.data.cells import Row, is_number, tidy
from coursekit.data.layout import SAMPLE_ROWS

SEPARATORS = "\t;|,"
SPACES = " "  # As a separator it stands for any run of spaces.


@dataclass(frozen=True)
class Lines:
    """An open file's lines, from the top each time. Skipped ones are empty, so none moves up."""

    file: TextIO
    skip: Collection[int] = ()

    def __iter__(self) -> Iterator[str]:
        self.file.seek(0)
        first = self.file.readline().removeprefix("\ufeff")
        for number, line in enumerate(chain([first], self.file), 1):
            yield "\n" if number in self.skip else line


def split_rows(lines: Iterable[str], separator: str) -> Iterator[Row]:
    """The rows that are not empty. A quoted cell may run over several lines."""
    pending: list[str] = []

    def remembered() -> Iterator[str]:
        for each in chain(lines, ["\n"]):  # A quote left open runs into the last.
            pending.append(" ".join(each.split()) + "\n" if separator == SPACES else each)
            yield pending[-1]

    line = 1
    try:
        for cells in csv.reader(remembered(), delimiter=separator, skipinitialspace=True):
            if len(pending) > 1:  # A stray quote would swallow the rows after it.
                list(csv.reader(pending, delimiter=separator, skipinitialspace=True, strict=True))
            if "\0" in "".join(pending):
                raise ValueError(
                    f"line {line} holds a NUL character. Save the file as xlsx or as CSV in UTF-8 "
                    "or, if it is UTF-16 with no byte-order mark, pass encoding='utf-16-le'."
                )
            cells = list(map(tidy, cells))
            if any(cells):
                yield Row(line, cells)
            line += len(pending)
            pending.clear()
    except csv.Error as error:
        raise ValueError(
            f"line {line} opens a quote that is not closed at the end of a cell, or has a cell "
            f"of over {csv.field_size_limit():,} characters. Close or remove the quote."
        ) from error


def find_separator(text: Iterable[str]) -> str:
    """The separator that cuts the first lines most evenly and, in a tie, into the most numbers."""
    lines = list(islice(filter(str.strip, text), SAMPLE_ROWS))
    merits = {each: _merit(lines, each) for each in SEPARATORS}
    best = max(merits, key=merits.__getitem__)
    if best == "," and _one_column_of_numbers(lines):
        raise ValueError(
            f"{lines[-1].strip()!r} could be one number or two, for there is one name above it. "
            "Pass separator=';' for one column, or separator=',' and header=False for two."
        )
    if any(merits[best]):
        return best
    evenness, numbers = _merit([" ".join(line.split()) for line in lines], SPACES)
    return SPACES if evenness and numbers and not _one_column_of_numbers(lines) else ";"


def _merit(lines: list[str], separator: str) -> tuple[int, float]:
    """The longest run of rows that have the usual length, and the share of numbers in the last."""
    if not any(separator in line for line in lines):
        return 0, 0.0
    try:
        rows = list(csv.reader(lines, delimiter=separator, skipinitialspace=True))
    except csv.Error:
        rows = [line.split(separator) for line in lines]
    lengths = Counter(len(row) for row in rows[len(rows) // 2 :])
    usual = max(lengths, key=lambda length: (lengths[length], length))
    if usual < 2:
        return 0, 0.0
    even = max(len(list(run)) for length, run in groupby(map(len, rows)) if length == usual)
    cells = [cell.strip() for row in rows[-5:] for cell in row]
    return even, sum(map(is_number, cells)) / len(cells)


def _one_column_of_numbers(lines: list[str]) -> bool:
    name, *cells = map(str.strip, lines or [""])
    return bool(cells) and "," not in name and all(map(is_number, cells))
