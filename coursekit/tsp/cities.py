"""A set of cities, and what counts as a tour through them."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from coursekit.core.arrays import FloatArray, IntArray, vector
from coursekit.tsp.rules import Rule, in_space, measure

MOST_CITIES = 1_000_000
MOST_IN_MATRIX = 10_000
LARGEST_VALUE = 1e100  # Its square, and a sum of a million of it, are still finite.


@dataclass(frozen=True, eq=False, repr=False)
class Cities:
    """Cities, numbered from 0, and the distances between them.

    Make one with `read`, `from_table` or `from_matrix`.

    Attributes
    ----------
    names
        A label for each city: its name, or else the number or row label that it came with.
    rule
        How distances are found.
    points
        Shape (n, 2): x and y, or longitude and latitude in degrees. Beside a matrix they are
        only for drawing, and may be None.
    matrix
        Shape (n, n) where the distances were given one by one, and None otherwise. A row holds
        the distances from one city, with ``inf`` for a barred road.
    """

    names: Sequence[Hashable]
    rule: Rule
    points: FloatArray | None = None
    matrix: FloatArray | None = None

    def __post_init__(self) -> None:
        require_size(len(self), self.rule)
        if self.points is not None and (largest := np.abs(self.points).max()) > LARGEST_VALUE:
            raise ValueError(
                f"Coordinates must be within ±{LARGEST_VALUE:g}; got {largest:g}. "
                "Use a larger unit."
            )

    def __len__(self) -> int:
        return len(self.names)

    def __repr__(self) -> str:
        measured = {
            Rule.PLANE: "by x and y, with straight lines between them",
            Rule.GLOBE: "by longitude and latitude, with distances in km",
            Rule.MATRIX: "with a table of distances"
            + " that differ by direction" * (not self.symmetric),
        }.get(self.rule, f"with distances by TSPLIB's rule {self.rule.name}")
        return f"<{len(self):,} cities, {measured}>"

    @cached_property
    def space(self) -> FloatArray:
        """The points in three dimensions, where nearer in a straight line means nearer."""
        assert self.points is not None
        return in_space(self.points, self.rule)

    @cached_property
    def symmetric(self) -> bool:
        """Whether every distance is the same in both directions."""
        return self.matrix is None or np.array_equal(self.matrix, self.matrix.T)

    def distance(self, a: Any, b: Any) -> FloatArray:
        """The distance from city `a` to city `b`: two indices, or arrays that broadcast."""
        _refuse_name(a)
        _refuse_name(b)
        if self.matrix is not None:
            return self.matrix[a, b]
        squared = sum((axis[a] - axis[b]) ** 2 for axis in self.space.T)
        return measure(self.rule, squared) * np.not_equal(a, b)

    def legs(self, tour: IntArray) -> FloatArray:
        """The distance from each city of `tour` to the next, and from the last to the first."""
        return self.distance(tour, np.roll(tour, -1))

    def take(self, chosen: ArrayLike) -> "Cities":
        """Some of the cities, numbered afresh.

        `chosen` is their indices, in the order wanted, or a True or False for every city.
        """
        chosen = np.asarray(chosen)
        require_size(chosen.size, self.rule)
        if chosen.ndim != 1 or chosen.dtype.kind not in "biu":
            raise ValueError(
                "Choose cities by a list of indices, or of True and False; "
                f"got {chosen.tolist()!r:.80}."
            )
        kept = np.arange(len(self))[chosen]
        return Cities(
            [self.names[city] for city in kept.tolist()],
            self.rule,
            None if self.points is None else self.points[kept],
            None if self.matrix is None else self.matrix[np.ix_(kept, kept)],
        )


def require_size(count: int, rule: Rule) -> None:
    """Raise a ValueError for no cities, or for more than the limit."""
    limit, form = (MOST_IN_MATRIX, "a matrix") if rule == Rule.MATRIX else (MOST_CITIES, "points")
    if count < 1:
        raise ValueError("A tour needs at least one city; got none.")
    if count > limit:
        raise ValueError(
            f"The limit is {limit:,} cities given as {form}; got {count:,}. "
            "Split them into regions and tour each."
        )


def _refuse_name(city: object) -> None:
    if isinstance(city, str):
        raise ValueError(
            f"Give each city by its index, not by its name; got {city!r}. "
            f"Its index is list(cities.names).index({city!r})."
        ) from None


def as_tour(tour: ArrayLike, count: int, first: int = 0) -> IntArray:
    """`tour` as indices from 0, if it lists `count` cities numbered from `first`, once each."""
    try:
        stops, last = vector(tour, "The tour"), first + count - 1
    except ValueError:
        _refuse_name(next(np.asarray(tour, dtype=object).flat, None))
        raise
    wanted = f"A tour lists each city from {first} to {last} once"
    for place in np.flatnonzero((stops < first) | (stops > last) | (stops % 1 != 0))[:1]:
        shifted = stops.min() == first + 1 and stops.max() == last + 1
        raise ValueError(
            f"{wanted}, but position {place + first} holds {stops[place]:.12g}."
            + f" This one seems to count from {first + 1}: subtract 1." * int(shifted)
        )
    order = stops.astype(np.int64) - first
    visits = np.bincount(order, minlength=count)
    faults = []
    for city in np.flatnonzero(visits > 1)[:1]:
        here, again = np.flatnonzero(order == city)[:2] + first
        faults.append(f"city {city + first} is at positions {here} and {again}")
    for city in np.flatnonzero(visits == 0)[:1]:
        faults.append(f"city {city + first} is missing")
    if faults:
        closed = len(order) == count + 1 and order[0] == order[-1]
        raise ValueError(
            f"{wanted}, but {' and '.join(faults)}."
            + " Leave off the last entry: the leg back to the start is added for you." * int(closed)
        )
    return order
