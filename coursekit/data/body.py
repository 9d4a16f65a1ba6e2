"""The rows of a large file as UTF-8 on disk, the one form that pandas parses on several cores."""

import codecs
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from coursekit.data.delimited import Lines

BLOCK = 1 << 21  # Bytes handled at a time, so that scratch arrays stay in the cache.


@dataclass(frozen=True)
class Body:
    """The rows are in `path` from byte `start` on. `above` is the lines before them."""

    path: Path
    start: int = 0
    above: tuple[bytes, ...] = ()

    def read(self, span: range) -> bytes:
        with self.path.open("rb") as file:
            file.seek(span.start)
            return file.read(len(span))

    def spans(self, separator: str, fewest: int) -> Iterator[tuple[range, str]]:
        """Blocks that end on a line that looks like a whole row, each with that line.

        If one ends inside quotes after all, its survey will show it.
        """
        start, size = self.start, self.path.stat().st_size
        with self.path.open("rb") as file:
            while start < size:
                file.seek(start + BLOCK)
                rows = (
                    line
                    for line in islice(file, 1, None)
                    if line.count(b'"') % 2 == 0 and line.count(separator.encode()) >= fewest - 1
                )
                last = next(rows, b"")
                end = min(file.tell(), size)
                yield range(start, end), last.decode().rstrip("\r\n") + "\n"
                start = end


def find_body(lines: Lines, first: int, spare: Path) -> Body:
    """The rows from line `first` on: in the file itself if that will do, or copied to `spare`."""
    file = lines.file
    next(islice(lines, first, None), None)  # Then `newlines` holds the line ends met on the way.
    old_mac = "\r" in (file.newlines if isinstance(file.newlines, tuple) else [file.newlines])
    on_disk = hasattr(file, "name") and codecs.lookup(file.encoding).name == "utf-8"
    if old_mac or not on_disk or max(lines.skip, default=0) >= first:
        return write_body(spare, (piece.encode() for piece in _pieces(lines, first)))
    with open(file.name, "rb") as saved:
        above = tuple(islice(saved, first - 1))
        marked = not above and saved.read(len(codecs.BOM_UTF8)) == codecs.BOM_UTF8
    return Body(Path(file.name), sum(map(len, above)) + marked * len(codecs.BOM_UTF8), above)


def write_body(path: Path, blocks: Iterable[bytes]) -> Body:
    with path.open("wb") as file:
        file.writelines(blocks)
    return Body(path)


def _pieces(lines: Lines, first: int) -> Iterator[str]:
    """The same text as the lines from `first` on, in pieces of many lines."""
    yield next(islice(lines, first - 1, None))
    top = first + 1
    skip = sorted((line for line in lines.skip if line >= top), reverse=True)
    while piece := lines.file.read(BLOCK // 8) + lines.file.readline():
        if skip:
            beyond = top + piece.count("\n", 0, -1) + 1
            if skip[-1] < beyond:
                rows = piece.split("\n")
                while skip and skip[-1] < beyond:
                    rows[skip.pop() - top] = ""
                piece = "\n".join(rows)
            top = beyond
        yield piece
