"""Large text files at the speed of pandas' parser, once their bytes show that it can be trusted.

A sample of rows suggests each column's type. A column that belies it is read as bare cells, to be
judged like a column of a small file.
"""

import warnings
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from coursekit.data.blocks import Irregular
from coursekit.data.body import Body, find_body, write_body
from coursekit.data.cells import Column, Grid, Row, tidy
from coursekit.data.columns import Reading
from coursekit.data.delimited import Lines, split_rows
from coursekit.data.layout import Layout
from coursekit.data.plan import Plan, make_plan
from coursekit.data.survey import Survey, row_lines, survey

HEAD_ROWS = 200
HEAD_CELLS = 10_000  # A wide table gives fewer rows to the sample.


def read_bulk(
    lines: Lines,
    separator: str,
    layout: Layout,
    as_text: set[int],
    decimal: str | None,
    missing: frozenset[str],
) -> Grid:
    """The same table as ``layout.grid(split_rows(...))``, with most columns already typed."""
    count = min(HEAD_ROWS, max(10, HEAD_CELLS // layout.most))
    head = list(islice(layout.body(split_rows(lines, separator)), count))
    layout = replace(layout, first_line=head[0].line)
    try:
        with TemporaryDirectory() as folder:
            body = find_body(lines, layout.first_line, Path(folder, "rows.csv"))
            spans, lasts = zip(*body.spans(separator, layout.fewest), strict=True)
            rows = _sample(head, lasts, layout, separator)
            sample = [
                Reading(j, column, rows.lines, missing, verbatim=j in as_text)
                for j, column in enumerate(rows.columns)
            ]
            plan = make_plan(sample, separator, decimal)
            surveys = survey(body, spans, layout, plan)
            plan.give_up({j for each in surveys for j in each.misread})
            if not _is_ready(body, surveys, layout, separator):
                blocks = (body.read(s.span) if s.mended is None else s.mended for s in surveys)
                body = write_body(Path(folder, "mended.csv"), blocks)
            table = _parse(body, surveys, layout, plan)
            if belied := plan.belied(table):
                plan.give_up(belied)
                table = _parse(body, surveys, layout, plan)
    except (Irregular, pd.errors.ParserError):
        for _row in layout.body(split_rows(lines, separator)):
            pass  # Look for a faulty line before spending memory on cells.
        return layout.grid(split_rows(lines, separator), separator)
    columns = [
        Column(table[j], each.proven_decimal) if j in plan.types else Column(table[j].to_numpy())
        for j, each in enumerate(sample)
    ]
    return Grid(layout.header, columns, row_lines(surveys, layout.first_line), separator)


def _sample(head: list[Row], later: Sequence[str], layout: Layout, separator: str) -> Grid:
    """The first rows, and up to as many again from lines all through the file."""
    anywhere = replace(layout, first_line=1)
    rows = list(head)
    with suppress(ValueError):  # A fault is reported later, in its turn and with its true line.
        rows += anywhere.body(split_rows(later[:: 1 + len(later) // len(head)], separator))
    return anywhere.grid(rows)


def _is_ready(body: Body, surveys: list[Survey], layout: Layout, separator: str) -> bool:
    """Whether pandas can have the file as it is.

    Only a plain header may be above the rows, since ``skiprows=`` slows it more than a copy does.
    """
    if any(each.mended is not None for each in surveys):
        return False
    if not body.above:
        return True
    if len(body.above) > 1 or layout.header is None:
        return False
    widths = {body.above[0].count(separator.encode()) + 1, *(each.width for each in surveys)}
    return widths == {layout.most}


def _parse(body: Body, surveys: list[Survey], layout: Layout, plan: Plan) -> list[pd.Series]:
    width = max(each.width for each in surveys)
    types = {j: plan.types.get(j, object) for j in range(width)}
    words = {j: kind for j, kind in types.items() if kind in (str, object)}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", pd.errors.DtypeWarning)
        parsed = pd.read_csv(
            body.path,
            header=0 if body.above else None,
            compression=None,
            encoding="utf-8",
            sep=plan.separator,
            names=range(width),
            dtype=words or None,
            decimal=plan.decimal or "\1",  # Until the mark is known, a cell with one is no number.
            thousands=plan.thousands,
            na_values={j: list(plan.missing[j]) for j in plan.types},
            keep_default_na=False,
            skipinitialspace=any(each.indented for each in surveys),
        )
    if len(parsed) != sum(each.rows for each in surveys):
        raise Irregular
    table = [cells for _, cells in parsed.items()]
    if any(each.untidy for each in surveys):
        untidy = np.repeat([each.untidy for each in surveys], [each.rows for each in surveys])
        for j in words:
            table[j] = _tidied(table[j], untidy, plan.missing[j] if j in plan.types else ())
    if any(cells.any() for cells in table[layout.most :]):
        raise Irregular
    return table


def _tidied(cells: pd.Series, rows: NDArray[np.bool_], missing: Collection[str]) -> pd.Series:
    """The column with these rows made `tidy`, at the cost of one call for each distinct cell."""
    codes, written = pd.factorize(np.asarray(cells)[rows])
    tidied = [tidy(cell) for cell in written]
    if tidied == written.tolist():
        return cells
    values = cells.to_numpy(object, copy=True)
    choices = [*(np.nan if cell in missing else cell for cell in tidied), np.nan]  # Code -1 is NaN.
    values[rows] = np.array(choices, object)[codes]
    return pd.Series(values, dtype=cells.dtype, copy=False)
