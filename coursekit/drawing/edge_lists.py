"""Reading a list of edges: which rows are edges, and which two columns hold their ends."""

import re
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path
from unicodedata import normalize

import networkx as nx

Rows = dict[int, list[str]]  # the cells on each line of the file

END_WORDS = (
    "source|target|from|to|src|dst|dest|destination|origin|start|end|tail|head|parent|child"
    "|sender|receiver|recipient|node|vertex"
)
END_NAME = re.compile(rf"(node|vertex)?({END_WORDS})(node|vertex)?(id|name)?[12ab]?|[uvij]")
OTHER_NAME = re.compile(r"|id|edge(id)?|index|unnamed0|weight|value|label|type|length|distance")
NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")
# Neither 007 nor 1.000, which may be a thousand, is plainly a number.
NUMERAL = re.compile(r"(?!0\d|\d{1,3}\.000$)-?\d{1,30}(\.\d+)?([eE][-+]?\d\d?)?")
MISSING = re.compile(r"(?i)nan?|n/a|null|none|#N/A|#[A-Z/0]+[!?]")
# A column may be called #, and a spreadsheet's errors begin with one.
COMMENT = re.compile(r"%|#(?![,;\t]|N/A|[A-Z/0]+[!?]([,;\t]|$))")
ARROW = re.compile(r"<?[-=–—]+>?|[→↔]")
ATTRIBUTES = re.compile(r"\s\{('.*)?\}\s*$")  # as networkx.write_edgelist ends a line


def read(
    path: Path,
    text: str | None,
    header: bool | None,
    columns: Sequence[str] | None,
    encoding: str | None,
) -> nx.Graph:
    """The graph in a workbook, for which `text` is None, or in a text file."""
    lines = dict(enumerate(re.split(r"\r\n?|\n", text or ""), 1))
    comments = _comments(lines)
    bare = {
        number: ATTRIBUTES.sub("", line).partition(" # ")[0].strip()
        for number, line in lines.items()
        if line.strip() and number not in comments
    }
    if text is not None and not bare:
        raise ValueError("there are only comments, and no edges.")
    spaced = text is not None and _only_spaces_separate(list(bare.values()))
    if spaced:
        rows = {number: _words(line) for number, line in bare.items()}
    else:
        from coursekit.data import read_table  # pandas is slow to import.

        table = read_table(
            path, header=False, text=True, skip=comments, encoding=encoding, line_numbers=True
        )
        rows = dict(zip(table.index, table.fillna("").to_numpy().tolist(), strict=True))
    _refuse_matrix(list(rows.values()))

    rows = _from_named_header(rows) if header is not False else rows
    first_line, first = next(iter(rows.items()))
    if header is None:
        header = columns is not None or _is_header(first_line, rows, by_default_data=spaced)
    if header:
        rows = {number: cells for number, cells in rows.items() if cells != first}
    elif columns is not None:
        raise ValueError("columns= picks columns by name, so it cannot go with header=False.")
    if not rows:
        raise ValueError("there are column names but no edges. If they are one, pass header=False.")
    return _graph(rows, _end_columns(first, rows, columns) if header else _bare_ends(rows))


def _comments(lines: dict[int, str]) -> set[int]:
    """The lines that begin with # or %, unless those may begin names, as in '#python,#numpy'."""
    filled = {number: line.strip() for number, line in lines.items() if line.strip()}
    marked = {number for number, line in filled.items() if COMMENT.match(line)}
    others = [line for number, line in filled.items() if number not in marked]
    if others and all(line[0].isdigit() for line in others):
        return marked
    return {number for number in marked if not filled[number][1:2].isalnum()}


def _only_spaces_separate(lines: list[str]) -> bool:
    if all(re.match(r"\d+\s+\d+(\s|$)", line) for line in lines):
        return True
    # NetworkX writes a grid's vertices as (0, 1).
    return not any(re.search(r"[,;|\t]", re.sub(r'\(.*?\)|".*?"', "", line)) for line in lines)


def _words(line: str) -> list[str]:
    if '"' not in line and "(" not in line:
        return line.split()
    return [word.strip('"') for word in re.findall(r'"[^"]*"|\([^)]*\)(?!\S)|\S+', line)]


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


def _ends_by_name(names: list[str]) -> list[int]:
    return [j for j, name in enumerate(names) if END_NAME.fullmatch(_plain(name))]


def _refuse_matrix(rows: list[list[str]]) -> None:
    """A table with a row and a column for each vertex would pass for a few nonsensical edges."""
    width = len(rows[0])
    if width < 3 or len(rows) - width not in (0, 1) or any(len(row) != width for row in rows):
        return
    body, across = rows[-width:], [list(column) for column in zip(*rows[-width:], strict=True)]
    numeric = all(NUMBER.fullmatch(cell or "0") for row in body[1:] for cell in row[1:])
    labelled = rows[0][1:] == across[0][1:] and not NUMBER.fullmatch(rows[0][0])
    binary = all(re.fullmatch(r"[01](\.0*(e\+00)?)?", cell) for row in body for cell in row)
    hollow = body == across and not any(row[j].strip("0.e+") for j, row in enumerate(body))
    if numeric and (labelled or binary or hollow):
        raise ValueError(
            "this looks like an adjacency matrix. Save it with one edge on each row, or pass it "
            "to networkx.from_pandas_adjacency."
        )


def _from_named_header(rows: Rows) -> Rows:
    """Leave out any titles above a row that plainly names the two ends, as source and target."""
    for line in list(rows)[1:20]:
        ends = [rows[line][j] for j in _ends_by_name(rows[line])]
        if len(ends) >= 2 and min(map(len, ends)) > 1:
            if not any(set(ends) & set(cells) for other, cells in rows.items() if other != line):
                return {number: cells for number, cells in rows.items() if number >= line}
            break
    return rows


def _is_header(line: int, rows: Rows, by_default_data: bool) -> bool:
    first = rows[line]
    others = [cells for cells in rows.values() if cells != first]
    if first[:3] == ["", "0", "1"]:
        return True  # pandas numbers the columns that have no names, and leaves the index blank.
    if first[:2] == ["0", "1"] and others:
        return not any(NUMBER.fullmatch(cell) for cells in others for cell in cells[:2])
    if any(NUMBER.fullmatch(cell) for cell in first):
        return False
    if set(first[:2]) & {cell for cells in others for cell in cells[:2]} - {""}:
        return False  # A vertex turns up again, and a column's name does not.
    columns = zip(*others, strict=False)
    if len(_ends_by_name(first)) >= 2 or any(
        name and all(map(NUMBER.fullmatch, column))
        for name, column in zip(first, columns, strict=False)
    ):
        return True
    if by_default_data or not others:
        return False
    stems = {re.sub(r"[12ab]$", "", _plain(name)) for name in first[:2]}
    if len(stems) == 1 and not _plain(others[0][0]).startswith(min(stems)):
        return True  # such as person1 and person2
    raise ValueError(
        f"line {line}, {str(first):.80}, could be column names or an edge between two vertices "
        "that have no other. Pass header=True or header=False."
    )


def _end_columns(names: list[str], rows: Rows, wanted: Sequence[str] | None) -> Sequence[int]:
    if wanted is not None:
        folded = [name.casefold() for name in names]
        if len(wanted) != 2 or not all(str(name).casefold() in folded for name in wanted):
            raise ValueError(f"columns must name two of {names}; got {wanted!r}.")
        return [folded.index(str(name).casefold()) for name in wanted]
    named = _ends_by_name(names)
    if len(named) == 2:
        return named
    for pair in (("source", "target"), ("from", "to")):
        if len(found := [j for j in named if _plain(names[j]) in pair]) == 2:
            return found
    likely = [j for j, name in enumerate(names) if not OTHER_NAME.fullmatch(_plain(name))]
    if len(likely) == 2:
        return likely
    if len(names) <= 2 and not {"weight", "label"} & set(map(_plain, names)):
        return 0, 1
    values = [set(column) for column in zip(*rows.values(), strict=False)]
    text = [j for j, column in enumerate(values) if not all(map(NUMBER.fullmatch, column))]
    # The first two are the custom. Hold to it if the cells bear it out.
    if likely[:2] == [0, 1] and len(values) > 2 and (text == [0, 1] or values[0] & values[1]):
        return 0, 1
    raise ValueError(
        f"which two of the columns {str(names):.200} hold an edge's ends? Name them with columns=."
    )


def _bare_ends(rows: Rows) -> Sequence[int]:
    """With no header the ends come first, or around an arrow. Refuse cells that belie that."""
    values = [set(column) for column in zip(*rows.values(), strict=False)]
    if all(cell.endswith(":") for cell in values[0]):
        raise ValueError("this looks like lists of neighbours. Save it with one edge on each row.")
    arrows = [j for j in range(1, len(values) - 1) if all(map(ARROW.fullmatch, values[j]))]
    if arrows == [1]:
        return 0, 2
    if len(values) > 2 and not values[0] & values[1]:
        again = (values[0] | values[1]) & set().union(*values[2:]) - {""}
        tagged = values[0] in ({"e"}, {"a"}) and values[1] & values[2]  # as DIMACS marks an edge
        if arrows or tagged or not all(map(NUMBER.fullmatch, again)):
            raise ValueError(
                "an edge's ends do not seem to be the first two columns. Add a first line that "
                "names the columns, with source and target for the ends, and put quotes around "
                "a name with a space."
            )
    return 0, 1


def _graph(rows: Rows, ends: Sequence[int]) -> nx.Graph:
    usual, edges = len(next(reversed(rows.values()))), []
    for line, cells in rows.items():
        if len(cells) <= max(ends) or not all(cells[j] for j in ends):
            raise ValueError(f"line {line}, {str(cells):.80}, does not give both ends of an edge.")
        edges.append((cells[ends[0]], cells[ends[1]]))
    for line, cells in rows.items():
        if len(cells) != usual:
            raise ValueError(
                f"line {line}, {str(cells):.80}, has {len(cells)} words, and the last line has "
                f"{usual}. Give one edge on each line, put quotes around a name with a space, "
                "and begin a comment with #."
            )
    labels = {label for edge in edges for label in edge}
    words = {label for label in labels if not NUMERAL.fullmatch(label)}
    if words and words != labels and all(map(MISSING.fullmatch, words)):
        line, edge = next(each for each in zip(rows, edges, strict=True) if words & set(each[1]))
        raise ValueError(f"line {line}, {list(edge)}, lacks the number of one end.")
    numbers = {label: (int if label.isdigit() else Fraction)(label) for label in labels - words}
    whole = not words and all(number.denominator == 1 for number in numbers.values())
    vertex = {label: int(numbers[label]) if whole else normalize("NFC", label) for label in labels}
    return nx.Graph((vertex[u], vertex[v]) for u, v in edges)
