"""Cutting a sheet of an xlsx workbook into rows."""

import datetime
import io
import re
import warnings
import zipfile
import zlib
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

import openpyxl

from coursekit.data.cells import Grid, Row, tidy
from coursekit.data.layout import SAMPLE_ROWS, find_layout


class Fraction(str):
    """The text of a number that the workbook stores as one, so that its point is no puzzle."""


def read_workbook(
    content: bytes, sheet: str | None, header: bool | int | None, skip: Collection[int]
) -> Grid:
    """The table on the named sheet, or on the only sheet that holds one."""
    try:
        with warnings.catch_warnings():  # openpyxl warns of styles that it would lose on saving.
            warnings.simplefilter("ignore", UserWarning)
            chosen = _choose_sheet(_open(content, values=True), sheet)
            rows = [row for row in _rows(chosen) if row.line not in skip]
            if any(not all(row.cells) for row in rows) or len({len(r.cells) for r in rows}) > 1:
                _require_results(chosen, _open(content, values=False)[chosen.title])
    except (zipfile.BadZipFile, zlib.error, KeyError, OSError, SyntaxError) as error:
        raise ValueError(
            f"this is not an xlsx workbook, or it is damaged ({error}). Save it as xlsx or CSV."
        ) from error
    used = sorted({j for row in rows for j, cell in enumerate(row.cells) if cell})
    rows = [Row(line, [cells[j] if j < len(cells) else "" for j in used]) for line, cells in rows]
    grid = find_layout(rows, header).grid(rows)
    columns = [
        replace(each, decimal=".") if Fraction in map(type, each.values) else each
        for each in grid.columns
    ]
    return replace(grid, columns=columns)


def _open(content: bytes, *, values: bool) -> Any:
    return openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=values)


def _choose_sheet(book: Any, name: str | None) -> Any:
    sheets = {sheet.title: sheet for sheet in book.worksheets}
    if name is not None:
        if name not in sheets:
            raise ValueError(f"there is no sheet {name!r}. The sheets are {list(sheets)}.")
        return sheets[name]
    visible = [sheet for sheet in sheets.values() if sheet.sheet_state == "visible"]
    if len(visible) == 1:
        return visible[0]
    heads = {title: list(islice(_rows(sheets[title]), SAMPLE_ROWS)) for title in sheets}
    filled = [sheet.title for sheet in visible if heads[sheet.title]]
    tables = [title for title in filled if sum(row.filled > 1 for row in heads[title]) > 1]
    titles = tables or filled or list(sheets)[:1]
    if len(titles) != 1:
        raise ValueError(f"the sheets {titles} each hold a table. Name one with sheet=.")
    return sheets[titles[0]]


def _rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # Some programs record the wrong size, which would cut rows off.
    for line, cells in enumerate(sheet.iter_rows(), start=1):
        texts = [_text(cell) for cell in cells]
        while texts and not texts[-1]:
            texts.pop()
        if texts:
            yield Row(line, texts)


def _text(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, float):
        return Fraction(value)
    if type(value) is int and re.fullmatch("00+", cell.number_format):  # An id shown as 007
        return str(value).zfill(len(cell.number_format))
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    return tidy(str(value))


def _require_results(values: Any, formulas: Any) -> None:
    """Refuse a formula that was never calculated, which would pass for an empty cell."""
    formulas.reset_dimensions()
    pending = {cell.coordinate for row in formulas.rows for cell in row if cell.data_type == "f"}
    for row in values.rows if pending else ():
        for cell in row:
            uncalculated = cell.value is None and cell.data_type == "n"
            if uncalculated and getattr(cell, "coordinate", None) in pending:
                raise ValueError(
                    f"cell {cell.coordinate} holds a formula with no saved result. "
                    "Open the workbook in a spreadsheet program and save it again."
                )
