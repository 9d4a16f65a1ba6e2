"""The one place where a user's bytes become text."""

import codecs
import math
import os
from pathlib import Path

from charset_normalizer import from_bytes

# In order of preference. Left to choose among a hundred encodings, charset-normalizer takes a
# short French table for Chinese, and one with a few symbols in UTF-8 for Japanese.
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "cp1251", "cp1250"]
GARBLED = 0.6  # On its scale of noise, Western text stays below this however many accents it has.
EXCERPT = 1 << 16


def read_text(path: str | os.PathLike[str], *, encoding: str | None = None) -> str:
    """Read a text file saved as UTF-8, UTF-16 or in a European Windows code page.

    Parameters
    ----------
    path
        The file.
    encoding
        The name of its encoding, such as ``"cp932"``, where it is none of those.

    Returns
    -------
    str
        The text, without a byte-order mark and with its line ends as they are.
    """
    return read_utf8(path, encoding=encoding).decode()


def read_utf8(path: str | os.PathLike[str], *, encoding: str | None = None) -> bytes:
    """The text of `read_text` as UTF-8, which for most files spares a copy in each direction."""
    content = Path(path).read_bytes()
    remedy = "Save it again as UTF-8, or name its encoding with encoding=."
    if encoding or not content.isascii():
        encoding = encoding or _likeliest_encoding(content)
        try:
            if encoding == "utf_8":  # Only check it, a little at a time.
                pieces = (content[at : at + EXCERPT] for at in range(0, len(content), EXCERPT))
                all(codecs.iterdecode(pieces, encoding))
            else:
                content = content.decode(encoding).encode()
        except (UnicodeError, LookupError) as error:
            raise ValueError(f"{Path(path).name} is not text: {error}. {remedy}") from None
    if b"\0" in content:
        raise ValueError(f"{Path(path).name} is not text: it holds a NUL character. {remedy}")
    return content.removeprefix(codecs.BOM_UTF8)


def _likeliest_encoding(content: bytes) -> str:
    """Judge by the first part that is not plain ASCII, cut between two characters."""
    start = next(
        at for at in range(0, len(content), EXCERPT) if not content[at : at + EXCERPT].isascii()
    )
    ends = range(start + 2 * EXCERPT, len(content), 4)
    end = next((at for at in ends if content[at : at + 2].isascii()), None)
    readings = from_bytes(
        content[start:end], cp_isolation=ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    noise = {name: reading.chaos for reading in readings for name in reading.could_be_from_charset}
    possible = [name for name in ENCODINGS if name in noise]
    return min(
        possible, key=lambda name: name != "utf_8" and noise[name] > GARBLED, default="utf_8"
    )
