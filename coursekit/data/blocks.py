"""Finding rows and cells in a block of text by array operations on its bytes.

pandas pads a short row, reads 007 as 7 and 1,2,3 as 123, and lets a stray quote swallow rows.
A `Block` shows where any of that would happen.
"""

import re
import unicodedata

import numpy as np
from numpy.typing import NDArray

from coursekit.arrays import IntArray
from coursekit.data.delimited import SPACES

Mask = NDArray[np.bool_]
NEWLINE, RETURN, SPACE, QUOTE, ZERO = b'\n\r "0'


class Irregular(Exception):
    """Text that only the careful reader can be trusted to split, or to refuse."""


class Block:
    """Whole rows of delimited text, as UTF-8.

    Attributes
    ----------
    content
        The rows, after one newline, so that every cell follows an edge.
    edges, breaks
        Which bytes end a cell, and which end a row. None that is inside quotes does.
    lines
        The line that each row starts on, counting from 0.
    height, size
        How many lines and bytes the text had.
    mended
        Whether anything has been taken out: empty rows, spare spaces or odd line ends.
    """

    def __init__(self, text: str, separator: str) -> None:
        encoded = text.encode()
        content = b"".join([b"\n", encoded, b"" if text.endswith("\n") else b"\n"])
        if b"\0" in content:  # pandas would end a cell there.
            raise Irregular
        self.separator, self.size = separator, len(encoded)
        self._cut(_single_spaced(content) if separator == SPACES else content)
        self.mended = self.content is not content
        self.height = int(np.count_nonzero(self.breaks)) - 1
        self.lines = np.arange(self.height)
        if self._multiline:
            self.lines = np.flatnonzero(self.breaks[self.octets == NEWLINE])[:-1]
            self.height = self.content.count(b"\n") - 1

    def _cut(self, content: bytes) -> None:
        self.content, self.octets = content, np.frombuffer(content, np.uint8)
        self.breaks = self.octets == NEWLINE
        self.edges = self.octets == ord(self.separator)
        self.edges |= self.breaks
        self._multiline = False
        if b'"' in content:
            quotes = self.octets == QUOTE
            quoted = _odd_so_far(quotes)
            if (self.edges & quoted).any():
                self._multiline = bool((self.breaks & quoted).any())
                self.edges &= ~quoted
                self.breaks &= self.edges
                self._check_quotes(quotes, quoted)
        if b"\r" in content and ((self.octets[:-1] == RETURN) & ~self.breaks[1:]).any():
            self._cut(content.replace(b"\r\n", b"\n").replace(b"\r", b"\n"))

    def _check_quotes(self, quotes: Mask, quoted: Mask) -> None:
        """Pairing the quotes off is right if each pair is around a cell."""
        border = self.edges | quotes
        if b" " in self.content:
            border[1:] |= self.edges[:-1] & (self.octets[1:] == SPACE)
        if quoted[-1] or (quotes[1:] & quoted[1:] & ~border[:-1]).any():
            raise Irregular
        if self._multiline:
            border |= self.octets == RETURN
            if (quotes[:-1] & ~quoted[:-1] & ~border[1:]).any():
                raise Irregular

    def is_full(self, width: int) -> bool:
        """A quick proof that no row is empty or short, unless one after the first is too long."""
        first = np.count_nonzero(self.edges[: self.breaks[1:].argmax() + 1])
        if not 1 < first == width or np.count_nonzero(self.edges) - 1 != width * len(self.lines):
            return False
        faint = self.edges | (self.octets <= QUOTE)
        return not (self.breaks[:-2] & faint[1:-1] & faint[2:]).any()

    def widths(self) -> IntArray:
        """How many cells each row has."""
        return np.diff(np.flatnonzero(self.breaks[np.flatnonzero(self.edges)]))

    def drop_empty_rows(self) -> None:
        """Drop the rows with nothing in any cell."""
        bounds = np.flatnonzero(self.breaks)
        ink = (self.octets > SPACE) & (self.octets != QUOTE) & ~self.edges
        filled = np.logical_or.reduceat(ink, bounds[:-1])
        if filled.all():
            return
        kept = np.append(filled.repeat(np.diff(bounds)), True)
        if re.search(rb'"[ "]+"', self.octets[~kept].tobytes()):  # A quote may be a cell's text.
            raise Irregular
        self.lines, self.mended = self.lines[filled], True
        self._cut(self.octets[kept].tobytes())

    def is_padded(self) -> bool:
        """Whether a cell may start or end with a space, a tab or a line break."""
        blank = (self.octets <= SPACE) & ~self.edges
        if b"\r" in self.content:
            blank &= self.octets != RETURN
        if not blank.any():
            return False
        border = self.edges | (self.octets == QUOTE) | (self.octets == RETURN)
        return bool((blank[1:-1] & (border[:-2] | border[2:])).any())

    def has_plain_letters(self) -> bool:
        """Whether every accented letter is in one piece, and every space an ordinary one."""
        if self.content.isascii():
            return True
        foreign = self.octets > 127
        foreign[:-1] |= foreign[1:]  # An accent may belong to the letter before it.
        letters = self.octets[foreign].tobytes().decode()
        return unicodedata.is_normalized("NFC", letters) and not re.search(r"[^\S\0- ]", letters)

    def misread_columns(self, thousands: str | None) -> set[int]:
        """The columns with a leading zero, or with a thousands mark out of place."""
        octets = self.octets
        digit = octets - ZERO < 10
        opening = (octets <= QUOTE) | self.edges  # Spaces come before the quote mark.
        if not thousands:
            return self._columns(opening[:-2] & (octets[1:-1] == ZERO) & digit[2:])
        marks = (octets == ord(thousands)) & ~self.edges
        opening |= (octets == ord("-")) | (octets == ord("+"))
        three = digit[:-2] & digit[1:-1] & digit[2:]
        proper = np.zeros_like(marks)
        proper[1:-4] = digit[:-5] & three[2:-1] & ~digit[5:]
        proper[4:] &= ~(three[:-2] & digit[3:-1])
        zeros = (opening & ~marks)[:-2] & (octets[1:-1] == ZERO) & (digit | marks)[2:]
        return self._columns(zeros | (marks & ~proper)[1:-1])

    def _columns(self, found: Mask) -> set[int]:
        """The columns in which these bytes lie. `found` starts at the second byte."""
        if not found.any():
            return set()
        edges = np.flatnonzero(self.edges)
        cells = edges.searchsorted(np.flatnonzero(found), side="right") - 1
        firsts = np.flatnonzero(self.breaks[edges])
        columns = cells - firsts.repeat(np.diff(firsts, append=len(edges)))[cells]
        return set(np.flatnonzero(np.bincount(columns)).tolist())


def _odd_so_far(mask: Mask) -> Mask:
    """``np.cumsum(mask) % 2 == 1``, worked out for eight places at a time."""
    bits = np.packbits(mask)
    for shift in (1, 2, 4):
        bits ^= bits >> shift
    bits[1:] ^= np.bitwise_xor.accumulate(bits[:-1] & 1) * 255
    return np.unpackbits(bits, count=len(mask)).view(bool)


def _single_spaced(content: bytes) -> bytes:
    octets = np.frombuffer(content.replace(b"\t", b" "), np.uint8)
    spare = np.append((octets[:-1] == SPACE) & (octets[1:] <= SPACE), False)
    return octets[~spare].tobytes().replace(b"\n ", b"\n").replace(b"\r ", b"\r")
