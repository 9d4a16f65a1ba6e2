"""Large text files at the speed of pandas' parser, once their bytes show that it can be trusted.

The first rows suggest each column's type. A column that belies it is read as bare cells, to be
judged like a column of a small file.
"""

import os
import warnings
from codecs import BOM_UTF8
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
import pandas as pd

from coursekit.arrays import IntArray
from coursekit.data.blocks import Block, Irregular
from coursekit.data.cells import GROUPING, MISSING_NUMBER, Column, Grid, is_number, tidy
from coursekit.data.columns import EXACT_DIGITS, Reading
from coursekit.data.delimited import LINE, split_rows
from coursekit.data.layout import Layout

HEAD_ROWS = 200
BLOCK = 1 << 19  # Characters surveyed at a time, so that the scratch arrays stay in the cache.


@dataclass
class Plan:
    """How to parse a file. `types` maps columns to float, bool or str; the rest stay bare cells."""

    layout: Layout
    separator: str
    decimal: str | None
    thousands: str | None = None
    types: dict[int, type] = field(default_factory=dict)
    missing: dict[int, frozenset[str]] = field(default_factory=dict)
    fragile: set[int] = field(default_factory=set)  # Numbers that could turn out to be misread


class Survey(NamedTuple):
    """What a `Block` showed. `mended` is its content, where the text would not do as it stands."""

    span: slice
    size: int
    mended: bytes | None
    lines: IntArray
    height: int
    width: int
    untidy: bool
    misread: set[int]


def read_bulk(
    text: str,
    saved: Path | None,
    separator: str,
    layout: Layout,
    as_text: set[int],
    decimal: str | None,
    missing: frozenset[str],
) -> Grid:
    """The same table as ``layout.grid(split_rows(...))``, with most columns already typed.

    `saved` is the file that `text` came from, unless its encoding was named or lines left out.
    """
    first = layout.grid(islice(layout.body(split_rows(text, separator)), HEAD_ROWS))
    head = [
        Reading(j, column, first.lines, missing, verbatim=j in as_text)
        for j, column in enumerate(first.columns)
    ]
    plan = _plan(head, layout, separator, decimal)
    try:
        with ThreadPoolExecutor(min(4, os.cpu_count() or 1)) as pool:
            surveys = list(pool.map(lambda span: _survey(text, span, plan), _spans(text, plan)))
        for j in {j for each in surveys for j in each.misread}:
            del plan.types[j]
        with TemporaryDirectory() as folder:
            source, skip = _source(text, saved, surveys, layout, Path(folder))
            table = _read(source, skip, surveys, plan)
            if belied := [j for j in plan.types if _belies(table[j], head[j], plan.types[j])]:
                plan.types = {j: kind for j, kind in plan.types.items() if j not in belied}
                table = _read(source, skip, surveys, plan)
    except (Irregular, pd.errors.ParserError, UnicodeError):
        for _row in layout.body(split_rows(text, separator)):
            pass  # Look for a faulty line before spending memory on cells.
        return layout.grid(split_rows(text, separator), separator)
    firsts = np.cumsum([layout.first_line, *(each.height for each in surveys[:-1])])
    lines = np.concatenate([at + each.lines for at, each in zip(firsts, surveys, strict=True)])
    columns = [
        Column(table[j], each.proven_decimal) if j in plan.types else Column(table[j].to_numpy())
        for j, each in enumerate(head)
    ]
    return Grid(layout.header, columns, lines, separator)


def _plan(head: list[Reading], layout: Layout, separator: str, decimal: str | None) -> Plan:
    proven = {each.proven_decimal for each in head} - {None}
    settled = decimal or (proven.pop() if len(proven) == 1 else None)
    plan = Plan(layout, separator, settled or ("." if separator == "," else None))
    for j, each in enumerate(head):
        if each.is_truth:
            plan.types[j], plan.missing[j] = bool, each.missing
        elif not each.is_numeric:
            # Among missing values, pandas would take "00" to mean "0" too.
            if each.sample and not any(map(is_number, each.missing)):
                plan.types[j], plan.missing[j] = str, each.missing_text
        elif each.sample and (plan.decimal or ".") in each.decimals:
            marks = set("".join(each.sample)) & set(GROUPING + ".,") - {plan.decimal}
            if len(marks) == 1 and marks <= set(" '.," if settled else " '"):
                plan.thousands = plan.thousands or min(marks)
            if marks <= {plan.thousands}:
                plan.types[j], plan.missing[j] = float, MISSING_NUMBER | each.missing
    numbers = [j for j, kind in plan.types.items() if kind is float]
    plan.fragile = {j for j in numbers if plan.thousands or not head[j].has_marks}
    return plan


def _spans(text: str, plan: Plan) -> Iterator[slice]:
    """Cut after lines that look like whole rows. A cut inside quotes makes a block irregular."""
    start = next(islice(LINE.finditer(text), plan.layout.first_line - 1, None)).start()
    while start < len(text):
        ends = (
            line.end()
            for line in islice(LINE.finditer(text, start + BLOCK), 1, None)
            if line[0].count('"') % 2 == 0
            and line[0].count(plan.separator) >= plan.layout.fewest - 1
        )
        end = next(ends, len(text))
        yield slice(start, end)
        start = end


def _survey(text: str, span: slice, plan: Plan) -> Survey:
    block = Block(text[span], plan.separator)
    width = plan.layout.most
    if not block.is_full(width):
        block.drop_empty_rows()
        widths = block.widths()
        if (widths < plan.layout.fewest).any():
            raise Irregular
        width = widths.max(initial=width)
    only_numbers = list(plan.types.values()).count(float) == width and b" " not in block.content
    untidy = not only_numbers and (block.is_padded() or not block.has_plain_letters())
    misread = plan.fragile and plan.fragile & block.misread_columns(plan.thousands)
    mended = block.content[1:] if block.mended else None
    return Survey(span, block.size, mended, block.lines, block.height, width, untidy, misread)


def _source(
    text: str, saved: Path | None, surveys: list[Survey], layout: Layout, folder: Path
) -> tuple[Path, int]:
    """A file for pandas, which uses several cores only on UTF-8 on disk, and the lines to skip."""
    above = text[: surveys[0].span.start]
    size = len(above.encode()) + sum(each.size for each in surveys)
    intact = all(each.mended is None for each in surveys)
    # pandas counts lines in its own way if they leave a quote open or end as on an old Mac.
    lines = above.replace("\r\n", "\n").split("\n")
    countable = not any("\r" in line or line.count('"') % 2 for line in lines)
    if saved and intact and countable and saved.stat().st_size - size in (0, len(BOM_UTF8)):
        return saved, layout.first_line - 1
    with (folder / "rows.csv").open("wb") as copy:
        for each in surveys:
            copy.write(text[each.span].encode() if each.mended is None else each.mended)
    return folder / "rows.csv", 0


def _read(source: Path, skip: int, surveys: list[Survey], plan: Plan) -> list[pd.Series]:
    width = max(each.width for each in surveys)
    untidy = any(each.untidy for each in surveys)
    types = {j: plan.types.get(j, object) for j in range(width)}
    words = {j: kind for j, kind in types.items() if kind in (str, object)}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", pd.errors.DtypeWarning)
        parsed = pd.read_csv(
            source,
            skiprows=skip,
            compression=None,
            encoding="utf-8",
            sep=plan.separator,
            names=range(width),
            dtype=words or None,
            decimal=plan.decimal or "\1",  # Until the mark is known, a cell with one is no number.
            thousands=plan.thousands,
            na_values={j: list(plan.missing[j]) for j in plan.types},
            keep_default_na=False,
            skip_blank_lines=False,
            skipinitialspace=untidy,
        )
    table = [cells for _, cells in parsed.items()]
    for j in words:
        if untidy or (j not in plan.types and table[j].any()):
            cells = table[j].map(tidy, na_action="ignore").astype(table[j].dtype)
            table[j] = cells.mask(cells.isin(plan.missing[j])) if j in plan.types else cells
    surplus = any(cells.any() for cells in table[plan.layout.most :])
    if surplus or len(parsed) != sum(len(each.lines) for each in surveys):
        raise Irregular
    return table


def _belies(column: pd.Series, head: Reading, kind: type) -> bool:
    """Whether a column is not what its first cells suggested."""
    if kind is str:
        spread = column.iloc[HEAD_ROWS :: len(column) // 1000 or 1].dropna()
        whole = replace(head, column=Column(np.array([*head.column.values, *spread], object)))
        return whole.is_numeric or whole.missing_text != head.missing_text
    if column.dtype.kind not in ("b" if kind is bool else "if"):
        return True
    if kind is bool or head.has_marks:
        return False
    numbers = column.to_numpy()  # Long whole numbers are ids.
    return max(np.fmax.reduce(numbers), -float(np.fmin.reduce(numbers))) >= 10**EXACT_DIGITS
