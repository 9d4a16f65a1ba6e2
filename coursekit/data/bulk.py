"""Large text files at the speed of pandas' parser, with its guesses checked.

pandas pads a short row, turns 007 into 7 and lets a stray quote swallow rows. A few counts over
the file's bytes show whether any of that happened. Where one did, the slower reader decides.
"""

import io
import re
import warnings
from collections.abc import Callable, Collection
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from coursekit.arrays import IntArray
from coursekit.data.cells import GROUPING, MISSING_NUMBER, Column, Grid, is_word
from coursekit.data.columns import EXACT_DIGITS, TRUTH, Reading
from coursekit.data.delimited import SPACES, split_rows
from coursekit.data.layout import Layout

HEAD_ROWS = 200
FEW = 10
BLOCK = 1 << 17  # Bytes scanned at a time, so that the scratch arrays stay in the cache.
LINE = re.compile(rb"[^\r\n]*(?:\r\n?|\n|$)")


def read_bulk(
    content: bytes,
    separator: str,
    layout: Layout,
    *,
    saved: Path | None,
    as_text: Collection[int],
    decimal: str | None,
    missing: frozenset[str],
) -> Grid:
    """The same table as ``layout.grid(split_rows(...))``, with plain numbers already parsed.

    `saved` is a file that holds exactly `content`: given a path, pandas can use several cores.
    """
    rows = split_rows(content, separator)
    head = layout.grid(islice(layout.body(rows), HEAD_ROWS), separator)
    readings = [Reading(j, column, head.lines, missing) for j, column in enumerate(head.columns)]
    proven = {each.proven_decimal for each in readings} - {None}
    mark = decimal or ("." if separator == "," else proven.pop() if len(proven) == 1 else None)
    plain = [j for j, each in enumerate(readings) if j not in as_text and _is_plain(each, mark)]
    repeating = {j for j, each in enumerate(head.columns) if _few_words(each, j in as_text)}
    start = next(islice(LINE.finditer(content), layout.first_line - 1, None)).start()
    if content.count(b"\r", 0, start) != content.count(b"\r\n", 0, start):
        saved = None  # pandas miscounts the lines to skip when they end as on an old Mac.
    # Skipping the spaces before a cell slows pandas by a third, and only a quoted cell needs it.
    padded = f"{separator} ".encode() in content[:BLOCK] or (b'"' in content and b' "' in content)

    def parse(numbers: list[int], only: list[int] | None = None) -> dict[int, Column]:
        rest = io.BytesIO(content)
        rest.seek(start)
        words = [j for j in range(layout.most) if j not in numbers]
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", pd.errors.DtypeWarning)
            warnings.simplefilter("ignore", pd.errors.ParserWarning)
            table = pd.read_csv(
                saved or rest,
                skiprows=layout.first_line - 1 if saved else 0,
                compression=None,
                sep=r"\s+" if separator == SPACES else separator,
                names=range(layout.most),
                usecols=only,
                index_col=False,
                dtype={j: "category" if j in repeating else object for j in words} or None,
                decimal=mark or ".",
                na_values={j: list(MISSING_NUMBER | missing) for j in numbers},
                keep_default_na=False,
                skip_blank_lines=False,
                skipinitialspace=padded,
                encoding="utf-8",
            )
        return {j: Column(table[j].to_numpy()) if j in numbers else _words(table[j]) for j in table}

    try:
        columns = parse(plain)
    except pd.errors.ParserError:
        for _ in layout.body(rows):  # Look for the faulty line before spending memory on cells.
            pass
        return layout.grid(split_rows(content, separator), separator)

    body = memoryview(content)[start:]
    if doubtful := _doubtful(columns, plain, mark, body, separator):
        columns |= parse([], doubtful)
    found = list(columns.values())
    kept = _rows_if_regular(found, content, start, separator)
    if kept is None:
        lines = np.fromiter((row.line for row in layout.body(split_rows(content, separator))), int)
        if len(lines) != len(found[0].by_row(found[0].values)):
            return layout.grid(split_rows(content, separator), separator)
    else:
        lines = layout.first_line + np.flatnonzero(kept)
        if not kept.all():
            found = [_without_blank_rows(column, kept) for column in found]
    for j in set(plain) - set(doubtful):
        found[j] = _as_in_head(found[j].values, readings[j], mark)
    return Grid(layout.header, found, lines, separator)


def _is_plain(head: Reading, mark: str | None) -> bool:
    """Whether the first cells are numbers that pandas reads as we do: no thousands marks."""
    foreign = GROUPING + "\u2212" + {".": ",", ",": ".", None: ".,"}[mark]
    cells = "".join(head.column.values)
    return bool(cells and head.is_numeric and head.decimals) and not set(foreign) & set(cells)


def _few_words(head: Column, verbatim: bool) -> bool:
    """Whether a column repeats a few words, so that each can be cleaned and judged only once."""
    distinct = set(head.values)
    # pandas retypes categories that all look like numbers, and respells TRUE as True.
    words = {cell.lower() for cell in distinct if is_word(cell) and cell[0].isalpha()}
    return bool(words - set(TRUTH) if verbatim else words) and len(distinct) <= FEW


def _words(series: pd.Series) -> Column:
    codes, cells = None, series
    if isinstance(series.dtype, pd.CategoricalDtype):
        codes, cells = series.cat.codes.to_numpy(), series.cat.categories.map(str)
    return Column(np.fromiter(map(str.strip, cells.tolist()), object, len(cells)), codes)


def _doubtful(
    columns: dict[int, Column], plain: list[int], mark: str | None, body: memoryview, separator: str
) -> list[int]:
    """The columns that pandas read as numbers, or tried to, and that need a look at their text."""
    kinds = "if" if mark else "i"
    doubtful = [j for j in plain if columns[j].values.dtype.kind not in kinds]
    whole = [j for j in plain if j not in doubtful and _is_whole(columns[j].values)]
    doubtful += [j for j in whole if _is_huge(columns[j].values)]

    def leading_zeros(block: NDArray[np.uint8]) -> int:
        before, zero, after = block[:-2], block[1:-1], block[2:]
        found = before <= ord('"')  # A quote, a space or a line end
        found |= before == ord(separator)
        found &= zero == ord("0")
        return int(np.count_nonzero(found & (after - ord("0") < 10))) if found.any() else 0

    def count(text: bytes | memoryview) -> int:
        return _scan(text, leading_zeros, overlap=2)

    if whole and (zeros := count(body) + count(b"\n" + body[:2])):
        words = [column for j, column in columns.items() if j not in plain]
        if _left_over(zeros, words, count):
            doubtful += whole
    return sorted(set(doubtful))


def _left_over(found: int, words: list[Column], count: Callable[[bytes], int]) -> int:
    """How many of the things found in the file lie outside these columns of text."""
    for column in sorted(words, key=lambda each: -each.take(slice(HEAD_ROWS)).total(count)):
        if found > 0:
            found -= column.total(count)
    return found


def _is_whole(numbers: NDArray[Any]) -> bool:
    if numbers.dtype.kind == "i":
        return True
    return not any((np.floor(part) < part).any() for part in (numbers[:HEAD_ROWS], numbers))


def _is_huge(numbers: NDArray[Any]) -> bool:
    limit = 10**EXACT_DIGITS
    return bool(np.fmax.reduce(numbers) >= limit or np.fmin.reduce(numbers) <= -limit)


def _scan(
    text: bytes | memoryview, count: Callable[[NDArray[np.uint8]], int], overlap: int = 0
) -> int:
    octets = np.frombuffer(text, np.uint8)
    return sum(count(octets[at : at + BLOCK + overlap]) for at in range(0, len(octets), BLOCK))


def _occurrences(text: bytes | memoryview, character: str) -> int:
    return _scan(text, lambda block: int(np.count_nonzero(block == ord(character))))


def _rows_if_regular(
    columns: list[Column], content: bytes, start: int, separator: str
) -> NDArray[np.bool_] | None:
    """Which rows are not blank, if each is one line with a cell for every column; else None."""
    body = memoryview(content)[start:]
    empty = _is_empty(columns[-1])
    if _occurrences(body, "\n") + (not content.endswith(b"\n")) != len(empty):
        return None
    if separator == SPACES:
        return None if empty.any() else ~empty
    for column in columns[:-1]:
        if empty.any():
            empty &= _is_empty(column)

    separators = _occurrences(body, separator)
    kept = np.ones(len(empty), dtype=bool)
    if empty.any():  # A row of NA is data, and a row of nothing is not.
        edges = _line_edges(body)
        for row in np.flatnonzero(empty):
            line = bytes(body[edges[row] : edges[row + 1]])
            if not line.strip(b' \t\r\n"' + separator.encode()):
                kept[row] = False
                separators -= line.count(separator.encode())
    surplus = separators - (len(columns) - 1) * int(np.count_nonzero(kept))
    words = [column for column in columns if column.is_text and b'"' in content]
    count = partial(_occurrences, character=separator)
    if _is_empty(columns[-1])[kept].any():  # Short rows could cancel out quoted separators.
        return None if surplus != sum(column.total(count) for column in words) else kept
    return None if _left_over(surplus, words, count) else kept


def _is_empty(column: Column) -> NDArray[np.bool_]:
    return column.by_row(column.values == "" if column.is_text else np.isnan(column.values))


def _line_edges(body: memoryview) -> IntArray:
    ends = np.flatnonzero(np.frombuffer(body, np.uint8) == ord("\n")) + 1
    return np.concatenate([[0], ends, [len(body)]])


def _without_blank_rows(column: Column, kept: NDArray[np.bool_]) -> Column:
    column = column.take(kept)
    if column.codes is None:
        return column
    used = np.bincount(column.codes, minlength=len(column.values)) > 0
    return Column(column.values[used], (np.cumsum(used) - 1)[column.codes])


def _as_in_head(numbers: NDArray[Any], head: Reading, mark: str | None) -> Column:
    """Undo the change to floats that a blank row forces on whole numbers."""
    if head.has_marks:
        return Column(numbers, decimal=mark if head.proven_decimal else None)
    if numbers.dtype.kind == "f" and np.isfinite(numbers).all() and _is_whole(numbers):
        return Column(numbers.astype(np.int64))
    return Column(numbers)
