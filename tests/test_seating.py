from itertools import chain

import numpy as np
import pytest

from coursekit import seating
from coursekit.seating import Party, circles

PARTY = Party(
    list("ABCDEFG"),
    3,
    couples=[("A", "B"), ("C", "G")],
    feuds=[("A", "C"), ("A", "D")],
    friends=circles("D E G", "A F"),
)


def test_the_reports_on_a_plan_worked_by_hand():
    plan = [["A", "B", "C"], ["D", "E", "F"], ["G"]]
    assert seating.split_couples(plan, PARTY) == [("C", "G")]
    assert seating.clashes(plan, PARTY) == [("A", "C")]
    assert seating.friendships(plan, PARTY) == [("D", "E")]
    assert seating.lonely(plan, PARTY) == ["C", "F", "G"]


@pytest.mark.parametrize("seed", range(20))
def test_a_swap_moves_two_guests_and_leaves_the_plan_alone(seed):
    rng = np.random.default_rng(seed)
    plan = seating.random_plan(PARTY, rng)
    before = [list(table) for table in plan]
    after = seating.swap(plan, rng)
    assert plan == before
    assert [len(table) for table in after] == [3, 3, 1]
    assert sorted(chain(*after)) == PARTY.guests
    assert sum(len(set(new) - set(old)) for new, old in zip(after, plan, strict=True)) == 2


def test_circles_give_each_pair_once():
    assert circles("B A C", "A B") == [("A", "B"), ("A", "C"), ("B", "C")]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((list("ABA"), 2), "'A' is listed twice"),
        ((list("AB"), 2), "two tables or more"),
        ((list("ABC"), 2, [("A", "Z")]), "'Z' is in a pair"),
    ],
)
def test_a_faulty_party_is_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        Party(*arguments)
