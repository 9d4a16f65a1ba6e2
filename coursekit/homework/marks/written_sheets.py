"""written.csv, and the copies of it that markers hand back.

A row is known by the cell under "key", which names an answer and the revision of its marks that
the row was written from. So a spreadsheet may sort the rows and mangle the other columns.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from coursekit.homework.authoring.notebook import HomeworkError
from coursekit.homework.platforms.sheets import (
    Sheet,
    as_text,
    csv_bytes,
    plain,
    points_in,
    sheets_in,
    shown,
)

NAME = "written.csv"
COLUMNS = ["question", "student", "answer", "out of", "mark", "comment", "note", "file", "key"]
LONGEST_ANSWER = 30_000  # a cell in Excel holds 32,767 characters
_FIXED = [heading for heading in COLUMNS if heading not in ("mark", "comment")]


@dataclass(frozen=True)
class Row:
    """By heading, the cells that grading fills in, and those that a marker types."""

    key: str
    revision: str
    fixed: dict[str, str]
    typed: dict[str, str]

    @property
    def name(self) -> str:
        return f"{self.key}-{self.revision}" if self.revision else self.key


def read(path: Path, most_for: Callable[[Row], float | None]) -> list[Row]:
    """The rows of a sheet, or an error at a mark that is no number or is above `most_for` it."""
    rows: dict[str, tuple[int, Row]] = {}
    for sheet in sheets_in(path, lambda row: {"key", "mark"} <= set(row), "'mark' and 'key'"):
        for number, row in _rows(sheet):
            where, mark = f"{path.name}, row {number}", row.typed["mark"]
            if not row.key:
                if mark and (row.fixed["student"] or row.fixed["answer"]):
                    raise HomeworkError(
                        f"{where}: there is a mark but no key. Put the mark in the row that "
                        "grading wrote for that answer."
                    )
                continue
            points, most = points_in(mark), most_for(row)
            if mark and (points is None or (most is not None and points > most)):
                wanted = "of 0 or more" if most is None else f"from 0 to {shown(most)}"
                raise HomeworkError(f"{where}: the mark must be a number {wanted}; got {mark!r}.")
            first, twin = rows.get(row.name, (number, row))
            if mark and twin.typed["mark"] not in ("", mark):
                raise HomeworkError(
                    f"{where} and row {first} give one answer different marks. Make them agree."
                )
            row.typed.update({h: cell for h, cell in twin.typed.items() if not row.typed.get(h)})
            rows[row.name] = number, row
    return [row for _, row in rows.values()]


def as_csv(rows: Sequence[Row]) -> bytes:
    """The sheet, with any columns that markers added after its own."""
    table = [list(dict.fromkeys([*COLUMNS, *(heading for row in rows for heading in row.typed)]))]
    for row in rows:
        cells = row.fixed | row.typed | {"key": row.name}
        cells["answer"] = cells["answer"][:LONGEST_ANSWER]
        table.append([as_text(cells.get(heading, "")) for heading in table[0]])
    return csv_bytes(table)


def read_back(cell: str) -> str:
    """What `read` finds in a cell that `as_csv` wrote and nobody touched."""
    return _unguarded(as_text(cell).replace("\N{NO-BREAK SPACE}", " "))


def _rows(sheet: Sheet) -> Iterator[tuple[int, Row]]:
    headings = [plain(text) if plain(text) in COLUMNS else text.strip() for text in sheet.header]
    for heading in ("mark", "comment", "key"):
        if headings.count(heading) > 1:
            raise HomeworkError(f"{sheet.path.name} has two columns {heading!r}. Rename one.")
    for number, cells in sheet.rows.items():
        typed = {h: _unguarded(cell) for h, cell in zip(headings, cells, strict=False) if h}
        fixed = {heading: typed.pop(heading, "") for heading in _FIXED}
        typed["mark"] = shown(points_in(typed["mark"])) or typed["mark"]
        key, _, revision = fixed["key"].lower().partition("-")
        yield number, Row(key, revision, fixed, typed)


def _unguarded(cell: str) -> str:
    cell = cell.strip().replace("\r\n", "\n")
    return cell[1:] if as_text(cell[1:]) == cell else cell
