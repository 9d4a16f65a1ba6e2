"""Cutting CSV, TSV and their relatives into rows."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import chain, groupby, islice

from coursekit.data.cells import Row, is_number, tidy
from coursekit.data.layout import SAMPLE_ROWS

SEPARATORS = "\t;|,"
SPACES = " "  # As a separator it stands for any run of spaces.
LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n|$)")


def text_lines(text: str) -> Iterator[str]:
    """The lines, with every kind of line end turned into a newline."""
    start = 0
    while start < len(text):  # A piece at a time, since StringIO copies all that it is given.
        end = next(LINE.finditer(text, start + 20_000)).end()
        yield from io.StringIO(text[start:end], newline=None)
        start = end


def blank_out(text: str, skip: Collection[int]) -> str:
    """Empty the lines with these numbers, so that the others keep theirs."""
    return "".join("\n" if at in skip else line for at, line in enumerate(text_lines(text), 1))


def split_rows(text: str, separator: str) -> Iterator[Row]:
    """The rows that are not empty. A quoted cell may run over several lines."""
    pending: list[str] = []

    def remembered() -> Iterator[str]:
        for each in chain(text_lines(text), ["\n"]):  # A quote left open runs into the last.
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


def find_separator(text: str) -> str:
    """The separator that cuts the first lines most evenly and, in a tie, into the most numbers."""
    lines = list(islice(filter(str.strip, text_lines(text)), SAMPLE_ROWS))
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
