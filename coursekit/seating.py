"""A seating plan: the guests, what a plan does to them, and ways to change it.

There is no cost here. Writing one is the open problem of lesson 15.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, combinations

import numpy as np

Pair = tuple[str, str]
Plan = list[list[str]]  # the names at each table


@dataclass(frozen=True, repr=False)
class Party:
    """The guests, the seats at each table, and three lists of pairs of guests."""

    guests: Sequence[str]
    seats: int
    couples: Sequence[Pair] = ()
    feuds: Sequence[Pair] = ()
    friends: Sequence[Pair] = ()

    def __post_init__(self) -> None:
        if repeated := [name for name, count in Counter(self.guests).items() if count > 1]:
            raise ValueError(f"{repeated[0]!r} is listed twice. Give each guest their own name.")
        if not 0 < self.seats < len(self.guests):
            raise ValueError(
                f"seats must be at least 1 and fewer than the {len(self.guests)} guests, so that "
                f"there are two tables or more; got {self.seats!r}."
            )
        paired = set(chain(*self.couples, *self.feuds, *self.friends))
        if strangers := paired - set(self.guests):
            raise ValueError(f"{min(strangers)!r} is in a pair but not among the guests.")

    def __repr__(self) -> str:
        kinds = {"couples": self.couples, "feuds": self.feuds, "friends": self.friends}
        told = [f"{kind} {' '.join(map('–'.join, each))}" for kind, each in kinds.items() if each]
        return f"a party with {'; '.join(told) or 'no ties'}"


def split_couples(plan: Plan, party: Party) -> list[Pair]:
    """The couples who are at different tables."""
    together = _together(plan, party.couples)
    return [pair for pair in party.couples if pair not in together]


def clashes(plan: Plan, party: Party) -> list[Pair]:
    """The feuding pairs who share a table."""
    return _together(plan, party.feuds)


def friendships(plan: Plan, party: Party) -> list[Pair]:
    """The pairs of friends who share a table."""
    return _together(plan, party.friends)


def lonely(plan: Plan, party: Party) -> list[str]:
    """The guests who have neither a friend nor their partner at their table."""
    in_company = set(chain(*_together(plan, [*party.friends, *party.couples])))
    return [guest for guest in party.guests if guest not in in_company]


def random_plan(party: Party, rng: np.random.Generator) -> Plan:
    """Shuffle the guests and fill the tables in turn. The last table takes those left over."""
    order = [party.guests[index] for index in rng.permutation(len(party.guests))]
    return [order[first : first + party.seats] for first in range(0, len(order), party.seats)]


def swap(plan: Plan, rng: np.random.Generator) -> Plan:
    """A neighbour of `plan`, in which two guests at different tables have changed places."""
    neighbour = [list(table) for table in plan]
    one, other = (neighbour[index] for index in rng.permutation(len(plan))[:2])
    i, j = rng.integers(len(one)), rng.integers(len(other))
    one[i], other[j] = other[j], one[i]
    return neighbour


def _together(plan: Plan, pairs: Sequence[Pair]) -> list[Pair]:
    table_of = {guest: number for number, table in enumerate(plan) for guest in table}
    return [(one, other) for one, other in pairs if table_of[one] == table_of[other]]


def circles(*groups: str) -> list[Pair]:
    """Every pair within each group, once. A group is written as names between spaces."""
    pairs = (pair for group in groups for pair in combinations(sorted(group.split()), 2))
    return list(dict.fromkeys(pairs))


_FAMILY = "Ada Ben Cai Dev Eva Fay Gus"
_COLLEGE = "Hal Ida Jon Kit Lea Max"
_OFFICE = "Nia Oli Pam Raj Sam"
_CHOIR = "Tom Uma Val"
_FEUDS = circles("Ada Ben", "Cai Dev", "Hal Ida", "Nia Oli", "Eva Tom")

# An invented party: four circles of friends, and three guests who know one person each.
WEDDING = Party(
    guests=f"{_FAMILY} {_COLLEGE} {_OFFICE} {_CHOIR} Wes Yan Zoe".split(),
    seats=6,
    couples=circles("Fay Jon", "Kit Pam", "Sam Uma"),
    feuds=_FEUDS,
    friends=[
        pair
        for pair in circles(_FAMILY, _COLLEGE, _OFFICE, _CHOIR, "Gus Wes", "Lea Yan", "Max Zoe")
        if pair not in _FEUDS
    ],
)
