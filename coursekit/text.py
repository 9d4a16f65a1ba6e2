"""The one place where a user's bytes become text."""

import math
import os
from pathlib import Path

from charset_normalizer import from_bytes

# In order of preference. Left to choose among a hundred encodings, charset-normalizer takes a
# short French table for Chinese, and one with a few symbols in UTF-8 for Japanese.
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "cp1251", "cp1250"]
GARBLED = 0.6  # On its scale of noise, Western text stays below this however many accents it has.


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
    readings = from_bytes(
        Path(path).read_bytes(),
        cp_isolation=[encoding] if encoding else ENCODINGS,
        threshold=math.inf,
        preemptive_behaviour=False,
    )
    readings = sorted(
        (reading for reading in readings if "\0" not in str(reading)),
        key=lambda r: (
            r.chaos > GARBLED and r.encoding != "utf_8",
            [name not in r.could_be_from_charset for name in ENCODINGS],
        ),
    )
    if not readings:
        wanted = encoding or "UTF-8, UTF-16 with a byte-order mark or a Windows code page"
        raise ValueError(
            f"{Path(path).name} is not text in {wanted}: it holds NUL or other bytes that are "
            "not characters. Save it again as UTF-8, or name its encoding with encoding=."
        )
    return str(readings[0])
