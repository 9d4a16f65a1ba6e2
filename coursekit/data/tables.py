"""Reading a table of your own, as people and spreadsheets really save them."""

import os
import re
import zipfile
from collections.abc import Iterable, Sequence
from numbers import Integral
from pathlib import Path
from typing import Any, TextIO

import pandas as pd

from coursekit.data.bulk import read_bulk
from coursekit.data.cells import Grid, Row
from coursekit.data.columns import Reading
from coursekit.data.delimited import Lines, find_separator, split_rows
from coursekit.data.layout import find_layout
from coursekit.text import open_text

MAX_BYTES = 500_000_000
BULK_BYTES = 50_000
ZIP, OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
SEPARATOR_HINT = re.compile(r'(?i)"?sep=([ -~\t])"?\n')  # A first line meant for Excel
TOTAL = re.compile(r"(?i)((grand )?totals?|sum|mean|average|summe|gesamt|totale|totaal|итого):?")

Name = str | int


def read_table(
    path: str | os.PathLike[str],
    *,
    columns: Sequence[Name] | None = None,
    header: bool | int | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    text: bool | Sequence[Name] = False,
    missing: Sequence[str] = (),
    skip: Iterable[int] = (),
    sheet: str | None = None,
    encoding: str | None = None,
    line_numbers: bool = False,
) -> pd.DataFrame:
    """Read a CSV, TSV or xlsx file of up to 500 MB.

    The path is usually enough. Where a file can be read in two ways, the error gives the line
    and names the argument that settles it. Lines count from 1, as in an editor or a spreadsheet.

    Parameters
    ----------
    path
        The file.
    columns
        The columns to return, under these names; letter case does not matter. What the other
        columns hold is then no concern.
    header
        True if there is a row of names, False if there is none, or its line number.
        Without names, the columns are numbered from 0.
    separator
        The character between cells. A space stands for any run of spaces.
    decimal
        The decimal mark, ``"."`` or ``","``. The other then separates thousands.
    text
        Columns to keep as written, or True for all. In them, ``NA`` is not missing.
    missing
        More cells that stand for no value, such as ``["?", "-999"]``.
    skip
        Numbers of lines to leave out, such as a row of units or totals.
    sheet
        The name of a workbook's sheet.
    encoding
        The name of a text file's encoding.
    line_numbers
        Label each row with its line in the file, rather than 0, 1, 2 and so on.

    Returns
    -------
    pandas.DataFrame
        A row for each row of data that is not empty. Dates and ids such as 007 stay text.
    """
    path = Path(path).expanduser()
    skip = set(_listed(skip))
    _check_arguments(header, separator, decimal, skip)
    absent = frozenset(str(cell).strip() for cell in _listed(missing))
    file = None if _is_workbook(path) else open_text(path, encoding=encoding)
    try:
        if file is None:
            from coursekit.data.workbook import read_workbook  # openpyxl is slow to import.

            grid = read_workbook(path.read_bytes(), sheet, header, skip)
        else:
            with file:
                grid = _read_delimited(file, separator, header, skip, text, decimal, absent)
        table = _typed_table(grid, columns, text, decimal, absent)
    except ValueError as error:
        raise ValueError(f"{path.name}: {error}") from None
    if line_numbers:
        table.index = pd.Index(grid.lines, name="line")
    return table


def _listed(items: Any) -> list[Any]:
    return list(items) if isinstance(items, Iterable) and not isinstance(items, str) else [items]


def _check_arguments(header: object, separator: object, decimal: object, skip: set[int]) -> None:
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal must be '.' or ','; got {decimal!r}.")
    if separator is not None and not re.fullmatch(r"[\t !#-/:-@^|~]", str(separator)):
        raise ValueError(f"separator must be one character, such as ';'; got {separator!r}.")
    lines = [*skip] if header is None or isinstance(header, bool) else [*skip, header]
    if not all(isinstance(line, Integral) and int(line) >= 1 for line in lines):
        raise ValueError(f"header and skip take line numbers, counting from 1; got {lines}.")


def _is_workbook(path: Path) -> bool:
    """Go by the first bytes, since the name may mislead, and refuse a file unfit to read."""
    if not path.is_file():
        raise FileNotFoundError(
            f"There is no file at {path.absolute()}. Check the name, or give the whole path."
        )
    with path.open("rb") as file:
        signature = file.read(4)
    if signature == OLD_OFFICE:
        raise ValueError(
            f"{path.name} is an old xls workbook, or has a password. Save it as xlsx or CSV."
        )
    size, zipped = path.stat().st_size, signature == ZIP
    if zipped and zipfile.is_zipfile(path):
        try:
            with zipfile.ZipFile(path) as archive:
                size = sum(member.file_size for member in archive.infolist())
        except zipfile.BadZipFile:
            pass  # Opening it as a workbook will say so.
    if size > MAX_BYTES:
        raise ValueError(
            f"{path.name} holds {size / 1e6:,.0f} MB{' unpacked' * zipped}, and the limit is "
            f"{MAX_BYTES / 1e6:,.0f} MB. Split it, or use pandas.read_csv with chunksize=."
        )
    return zipped


def _read_delimited(
    file: TextIO,
    separator: str | None,
    header: bool | int | None,
    skip: set[int],
    text: bool | Sequence[Name],
    decimal: str | None,
    missing: frozenset[str],
) -> Grid:
    if declared := SEPARATOR_HINT.match(next(iter(Lines(file)))):
        separator, skip = separator or declared[1], skip | {1}
    lines = Lines(file, skip)
    separator = separator or find_separator(lines)
    layout = find_layout(split_rows(lines, separator), header)
    small = file.seek(0, os.SEEK_END) < BULK_BYTES
    if small or not any(layout.body(split_rows(lines, separator))):
        return layout.grid(split_rows(lines, separator), separator)
    as_text = _kept_as_text(text, _names(layout.header, layout.most))
    return read_bulk(lines, separator, layout, as_text, decimal, missing)


def _typed_table(
    grid: Grid,
    columns: Sequence[Name] | None,
    text: bool | Sequence[Name],
    decimal: str | None,
    missing: frozenset[str],
) -> pd.DataFrame:
    if not len(grid.lines):
        raise ValueError(
            "there are column names but no rows. If those names are data, pass header=False."
        )
    names = _names(grid.header, len(grid.columns))
    as_text = _kept_as_text(text, names)
    if columns is None:
        wanted = [names[j] for j in range(len(names)) if not _is_margin(grid, j)]
    else:
        wanted = _listed(columns)
    positions = _positions(wanted, names)
    _refuse_total(grid, names, as_text)
    readings = [
        Reading(names[j], column, grid.lines, missing, verbatim=j in as_text)
        for j, column in enumerate(grid.columns)
    ]
    proven = {each.proven_decimal for each in readings if each.proven_decimal}
    typed = {
        name: readings[j].typed(decimal, proven, grid.separator)
        for name, j in zip(wanted, positions, strict=True)
    }
    return pd.DataFrame(typed, copy=False)


def _names(header: Row | None, count: int) -> list[Name]:
    if header is None:
        return list(range(count))
    tidy = (" ".join(cell.split()) for cell in header.cells)
    return [name or f"column {j + 1}" for j, name in enumerate(tidy)]


def _is_margin(grid: Grid, j: int) -> bool:
    """Whether a column has neither a name nor a value."""
    named = grid.header is not None and grid.header.cells[j]
    return not named and not grid.columns[j].is_typed and not grid.columns[j].values.any()


def _kept_as_text(text: bool | Sequence[Name], names: list[Name]) -> set[int]:
    if isinstance(text, bool):
        return set(range(len(names))) if text else set()
    return set(_positions(_listed(text), names))


def _positions(wanted: list[Name], names: list[Name]) -> list[int]:
    """Where each wanted column is: by its exact name or, failing that, in any letter case."""
    exact: dict[Name, list[int]] = {}
    loose: dict[str, list[int]] = {}
    for j, name in enumerate(names):
        exact.setdefault(name, []).append(j)
        loose.setdefault(str(name).casefold(), []).append(j)
    positions = []
    for name in wanted:
        found = exact.get(name) or loose.get(str(name).strip().casefold())
        if not found:
            raise ValueError(
                f"there is no column {name!r}. The columns are {str(names):.400}. "
                "If the names are on another line, give its number with header=."
            )
        if len(found) > 1:
            raise ValueError(
                f"columns {found[0] + 1} and {found[1] + 1} are both called {name!r}. "
                "Rename one in the file, or choose others with columns=."
            )
        positions += found
    return positions


def _refuse_total(grid: Grid, names: list[Name], as_text: set[int]) -> None:
    """A last row that adds up the others would pass for one more, enormous, example."""
    for j, column in enumerate(grid.columns):
        (last,) = column.values[-1:]
        if j not in as_text and TOTAL.fullmatch(str(last)) and (column.values == last).sum() == 1:
            line = grid.lines[-1]
            raise ValueError(
                f"line {line} is labelled {last!r}, like a row of totals. Pass skip=[{line}] "
                f"to leave it out, or text=[{names[j]!r}] to keep it."
            )
