"""Packed sets of places, against Python's own sets."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from coursekit.data.bits import Bits

SIZE = 256
sets = st.sets(st.integers(0, SIZE - 1))


def packed(places):
    return Bits.where(np.isin(np.arange(SIZE), list(places)))


def unpacked(bits):
    return set((bits & packed(range(SIZE))).places().tolist())


@given(sets, sets)
def test_they_combine_as_sets_do(a, b):
    assert unpacked(packed(a) | packed(b)) == a | b
    assert unpacked(packed(a) & packed(b)) == a & b
    assert unpacked(packed(a) - packed(b)) == a - b
    assert (len(packed(a)), bool(packed(a))) == (len(a), bool(a))
    assert not a or packed(a).first() == min(a)


@given(sets, st.integers(1, 63))
def test_places_move_across_words(places, steps):
    assert unpacked(packed(places) >> steps) == {p + steps for p in places if p + steps < SIZE}
    assert unpacked(packed(places) << steps) == {p - steps for p in places if p >= steps}


@given(sets, sets)
def test_counting_the_places_before(places, asked):
    counts = packed(places).before(np.array(sorted(asked), np.int64))
    assert counts.tolist() == [sum(p < each for p in places) for each in sorted(asked)]


@given(sets)
def test_spans_are_where_the_running_count_is_odd(places):
    odd = {each for each in range(SIZE) if sum(p <= each for p in places) % 2}
    assert unpacked(packed(places).spans()) == odd
