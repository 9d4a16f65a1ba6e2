"""Latitudes and longitudes as people write them: -0.13, 0,13° W or 0°7′39″W."""

import math
import re

_NUMBER = r"(?:\d+(?:\.\d*)?|\.\d+)"
_ANGLE = re.compile(
    rf"(?P<before>[NSEW]?) ?(?P<sign>[-+]?) ?(?P<degrees>{_NUMBER})"
    rf"(?:(?: ?[°:] ?| )(?P<minutes>{_NUMBER})"
    rf"(?:(?: ?[':] ?| )(?P<seconds>{_NUMBER})(?: ?\"| ?'')?| ?')?| ?°)?"
    r" ?(?P<after>[NSEW]?)"
)
_PLAIN = str.maketrans(",º˚′’´″”−–", ".°°'''\"\"--")


def parse_degrees(cell: object, letters: str) -> float:
    """A cell as signed degrees, or NaN if it is no angle on the axis of `letters`, "NS" or "EW".

    Degrees never reach a thousand, so a comma can only be a decimal mark.
    """
    try:
        return float(str(cell).replace(",", "."))
    except ValueError:
        match = _ANGLE.fullmatch(" ".join(str(cell).translate(_PLAIN).upper().split()))
    if match is None or (letter := match["before"] + match["after"]) not in ("", *letters):
        return math.nan
    parts = [float(part) for part in match.group("degrees", "minutes", "seconds") if part]
    if any(part % 1 for part in parts[:-1]) or any(part >= 60 for part in parts[1:]):
        return math.nan
    size = sum(part / 60**place for place, part in enumerate(parts))
    return -size if match["sign"] == "-" or letter == letters[1] else size
