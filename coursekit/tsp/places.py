"""Cities from a table of places."""

import re
from collections.abc import Hashable
from typing import TYPE_CHECKING

import numpy as np

from coursekit.arrays import feature_matrix, row_name
from coursekit.tsp.cities import Cities, require_size
from coursekit.tsp.rules import Rule

if TYPE_CHECKING:
    import pandas as pd

HEADINGS = {
    "longitude": ("longitude", "lon", "lng", "long"),
    "latitude": ("latitude", "lat"),
    "x": ("x", "easting"),
    "y": ("y", "northing"),
    "name": ("name", "city", "place", "town", "label"),
}


def from_table(table: "pd.DataFrame", **columns: Hashable) -> Cities:
    """Cities from a table with a row for each place.

    Latitude and longitude, in degrees, give great-circle kilometres. Without them, x and y give
    straight lines. Columns are found by their headings, in any order and letter case.

    Parameters
    ----------
    table
        A DataFrame. City i is its row i, whatever the index says.
    **columns
        Any of `latitude`, `longitude`, `x`, `y` and `name`, for a column with another heading,
        as in ``latitude="Breite"``.

    Raises
    ------
    ValueError
        If the columns cannot be told, or a coordinate is missing, text or out of range.
    """
    if not hasattr(table, "columns"):
        raise ValueError(f"Expected a DataFrame of places; got {type(table).__name__}.")
    for role, heading in columns.items():
        if role not in HEADINGS:
            raise TypeError(f"{role!r} is not one of the arguments {', '.join(HEADINGS)}.")
        if heading not in table.columns:
            raise ValueError(f"There is no column {heading!r} among {list(table.columns)}.")
    options = {
        role: [columns[role]] if role in columns else _headings_for(role, table)
        for role in HEADINGS
    }
    on_globe = _choose_globe(options, columns, table)
    roles = ("longitude", "latitude") if on_globe else ("x", "y")
    for role in roles:
        if len(options[role]) > 1:
            raise ValueError(
                f"The {role} could be any of the columns {options[role]}. "
                f"Choose one, as in {role}={options[role][0]!r}."
            )
    rule = Rule.GLOBE if on_globe else Rule.PLANE
    require_size(len(table), rule)
    names = options["name"]
    if not names and table.index.dtype.kind != "O":  # An index of text holds the names already.
        names = [key for key, held in table.items() if held.dtype.kind == "O" and held.is_unique]
    coordinates = table[[options[role][0] for role in roles]]
    if coordinates.shape[1] != 2:
        raise ValueError(f"The headings {list(coordinates.columns)} repeat. Rename the extra one.")
    if names and names[0] not in coordinates.columns:
        coordinates = coordinates.set_axis(table[[names[0]]].iloc[:, 0])
    points = feature_matrix(coordinates, "The table of places").copy()
    if on_globe:
        for row, axis in np.argwhere(np.abs(points) > [360, 90])[:1]:
            raise ValueError(
                f"A {roles[axis]} is in degrees, within ±{(360, 90)[axis]}, but "
                f"{row_name(coordinates, row)} has {points[row, axis]:g}. Are the columns "
                "swapped? For coordinates on a flat map, name them as x and y."
            )
    return Cities(coordinates.index.tolist(), rule, points)


def _headings_for(role: str, table: "pd.DataFrame") -> list[Hashable]:
    """Headings that name a role outright, or else those with it as a word, like "Lat (°N)"."""
    words = {heading: re.findall(r"[^\W\d_]+", str(heading).lower()) for heading in table.columns}
    known = set(HEADINGS[role])
    outright = [heading for heading in words if str(heading).strip().lower() in known]
    return outright or [heading for heading in words if known.intersection(words[heading])]


def _choose_globe(
    options: dict[str, list[Hashable]], chosen: dict[str, Hashable], table: "pd.DataFrame"
) -> bool:
    """Whether to use latitude and longitude, which win over x and y unless those were chosen."""
    if options["latitude"] and options["longitude"] and not chosen.keys() & {"x", "y"}:
        return True
    if options["x"] and options["y"] and not chosen.keys() & {"latitude", "longitude"}:
        return False
    raise ValueError(
        "A table of places needs columns for latitude and longitude, or for x and y; got "
        f"{list(table.columns)!r:.300}. Say which they are to tsp.read or tsp.from_table, as in "
        "latitude='Breite', longitude='Länge'. For a table of distances, use tsp.from_matrix."
    )
