"""One step of breeding: a tour borrows some legs from another, and keeps them if they pay.

This is Nagata and Kobayashi's edge assembly crossover. Nothing moves during a trial. The leg from
position p to p + 1 has two ends, numbered 2p and 2p + 1, and the trial only notes which end is
joined to which. The cut legs part the tour into stretches, and stretch i stops at cut i.
"""

from typing import NamedTuple

import numpy as np

from coursekit.core.arrays import IntArray
from coursekit.tsp.compiled.tours import Roads, compiled, distance, inlined, inner, wrap

LONGEST_WALK = 400
TURN = 50  # How many steps running one tour borrows, while it is in the processor's cache.


class Herd(NamedTuple):
    """Several tours, and the room that the loops work in."""

    tours: IntArray  # A row for each.
    positions: IntArray
    lengths: IntArray
    mate: IntArray  # The end that each end is joined to.
    cuts: IntArray  # The legs that this trial has cut, in order.
    loop_of: IntArray  # The closed loop that each stretch lies on.
    walk: IntArray
    reached: IntArray  # For even and for odd steps, a row of when a walk came to each city.


@inlined
def has_leg(position: IntArray, a: int, b: int) -> bool:
    """Whether the tour with these positions goes straight between two cities."""
    apart = abs(position[a] - position[b])
    return (apart == 1) | (apart == len(position) - 1)


@inlined
def city_of(tour: IntArray, end: int) -> int:
    """The city at an end of a leg."""
    return int(np.int64(tour[wrap((end + 1) >> 1, len(tour))]))


@inlined
def end_of(position: IntArray, a: int, b: int) -> int:
    """The end at city `a` of its leg to `b`."""
    count = len(position)
    return wrap(2 * position[a] - (wrap(position[a] + 1, count) != position[b]), 2 * count)


@inlined
def rank(cuts: IntArray, cut: int, spot: int) -> int:
    """How many of the first `cut` cuts come before a position."""
    before = 0
    for index in range(cut):
        before += cuts[np.uint64(index)] < spot
    return before


@inner
def across(cuts: IntArray, cut: int, end: int, count: int) -> tuple[int, int, int]:
    """The stretch that has this end, how many cities it holds, and its other end."""
    stretch = wrap(rank(cuts, cut, (end + 1) >> 1), cut)
    before, last = cuts[wrap(stretch - 1, cut)], cuts[stretch]
    return stretch, wrap(last - before, count), 2 * last if end % 2 else 2 * before + 1


@inner
def join(herd: Herd, cut: int, one: int, other: int) -> int:
    """Join two ends, and add their legs to the `cut` cuts so far. Return the new number of cuts."""
    cuts = herd.cuts
    herd.mate[one], herd.mate[other] = other, one
    for leg in (one >> 1, other >> 1):
        place = rank(cuts, cut, leg)
        if place == cut or cuts[place] != leg:
            for index in range(cut, place, -1):
                cuts[index] = cuts[index - 1]
            cuts[place], cut = leg, cut + 1
    return cut


@inner
def borrow(herd: Herd, ours: int, theirs: int, spot: int, roll: int) -> int:
    """Swap legs that only our tour has for legs that only theirs has. Return the number of cuts.

    Walk along one of ours and one of theirs by turns, until the walk closes into a ring. Swapping
    that ring's legs leaves every city with two.
    """
    tours, positions, walk, reached = herd.tours, herd.positions, herd.walk, herd.reached
    count, tour, their_position = tours.shape[1], tours[ours], positions[theirs]
    for _ in range(count):
        city, spot = np.int64(tour[spot]), wrap(spot + 1, count)
        if not has_leg(their_position, city, np.int64(tour[spot])):
            break
    else:
        return 0
    for step in range(LONGEST_WALK):
        first, passed = reached[step % 2, city], reached[1 - step % 2, city]
        if first < step and walk[first] == city:
            break
        walk[step], reached[step % 2, city] = city, step
        taken = walk[passed - 1] if 0 < passed < step and walk[passed] == city else -1
        along, other = (theirs, ours) if step % 2 else (ours, theirs)
        here, side = positions[along, city], (roll >> step % 63) % 2 * 2 - 1
        ahead = np.int64(tours[along, wrap(here + side, count)])
        if ahead == taken or has_leg(positions[other], city, ahead):
            ahead = np.int64(tours[along, wrap(here - side, count)])
        city = ahead
    else:
        return 0
    cut, size, position = int(np.int64(0)), step - first, positions[ours]
    for index in range(1 - first % 2, size, 2):
        before, a = walk[first + wrap(index - 1, size)], walk[first + index]
        b, after = walk[first + wrap(index + 1, size)], walk[first + wrap(index + 2, size)]
        cut = join(herd, cut, end_of(position, a, before), end_of(position, b, after))
    return cut


@inner
def smallest_loop(herd: Herd, cut: int) -> int:
    """Number the closed loops that the stretches make. Return the smallest, or -1 if only one."""
    loop_of, count = herd.loop_of, herd.tours.shape[1]
    for stretch in range(cut):
        loop_of[stretch] = -1
    smallest, fewest = -1, count
    for loop in range(cut):
        size, end = 0, 2 * herd.cuts[loop]
        while loop_of[loop] < 0:
            stretch, cities, end = across(herd.cuts, cut, herd.mate[end], count)
            loop_of[stretch], size = loop, size + cities
        if 0 < size < fewest:
            smallest, fewest = loop, size
    return smallest


@inner
def splice(roads: Roads, herd: Herd, ours: int, cut: int, loop: int) -> tuple[int, int]:
    """The ends, one on `loop` and one off it, whose joining merges two loops most cheaply."""
    tour, position, cuts, mate = herd.tours[ours], herd.positions[ours], herd.cuts, herd.mate
    count, least, ends = len(tour), 2**62, (-1, -1)
    for stretch in range(cut):
        first = wrap(cuts[wrap(stretch - 1, cut)] + 1, count)
        size = wrap(cuts[stretch] - first, count) + 1
        for offset in range(size if herd.loop_of[stretch] == loop else 0):
            here = wrap(first + offset, count)
            a = np.int64(tour[here])
            for slot in range(roads.starts[a], roads.starts[a + 1]):
                b = roads.neighbours[np.uint64(slot)]
                there = int(np.int64(position[np.uint64(b)]))
                in_stretch = wrap(there - first, count) < size
                if in_stretch or herd.loop_of[wrap(rank(cuts, cut, there), cut)] == loop:
                    continue
                for one in (2 * here, wrap(2 * here - 1, 2 * count)):
                    a2 = city_of(tour, mate[one])
                    opened = roads.reach[slot] - distance(roads, a, a2)
                    for other in (2 * there, wrap(2 * there - 1, 2 * count)):
                        if opened < least:
                            b2 = city_of(tour, mate[other])
                            added = opened + distance(roads, a2, b2) - distance(roads, b, b2)
                            if added < least:
                                least, ends = added, (one, other)
    return ends


@inner
def saving(roads: Roads, herd: Herd, ours: int, cut: int) -> int:
    """How much shorter the trial is than our tour."""
    tour, saved = herd.tours[ours], 0
    for index in range(2 * cut):
        end = 2 * herd.cuts[index // 2] + index % 2
        saved += distance(roads, city_of(tour, end), city_of(tour, end ^ 1))
        saved -= distance(roads, city_of(tour, end), city_of(tour, herd.mate[end]))
    return saved // 2  # Each leg was measured from both its ends.


@inner
def adopt(herd: Herd, ours: int, cut: int) -> None:
    """Make the trial our tour, by following its stretches."""
    tour, position = herd.tours[ours], herd.positions[ours]
    count, end, done = len(tour), 2 * herd.cuts[0], 0
    while done < count:
        near = herd.mate[end]
        _, size, end = across(herd.cuts, cut, near, count)
        spot, way = (near + 1) >> 1, near % 2 * 2 - 1
        for offset in range(size):
            position[np.uint64(tour[np.uint64(wrap(spot + way * offset, count))])] = done + offset
        done += size
    for city in range(count):
        tour[np.uint64(position[city])] = city


@compiled
def take_steps(roads: Roads, herd: Herd, dice: IntArray) -> int:
    """Take a step for each row of `dice`, and return how many were accepted."""
    (size, count), mate, accepted = herd.tours.shape, herd.mate, 0
    for step in range(len(dice)):
        ours = dice[step - step % TURN, 0] % size
        # The first tour never lends. It is far ahead, and the rest would become copies of it.
        theirs = 1 + dice[step, 1] % (size - 1)
        cut = borrow(herd, ours, theirs, dice[step, 2] % count, dice[step, 3])
        while 0 < cut <= len(herd.cuts) - 2:
            loop = smallest_loop(herd, cut)
            if loop < 0:
                saved = saving(roads, herd, ours, cut)
                if saved > 0:
                    adopt(herd, ours, cut)
                    herd.lengths[ours] -= saved
                    accepted += 1
                break
            one, other = splice(roads, herd, ours, cut, loop)
            if one < 0:
                break
            for a, b in ((one, other), (mate[one], mate[other])):
                cut = join(herd, cut, a, b)
        for index in range(cut):
            end = 2 * herd.cuts[index]
            mate[end], mate[end + 1] = end + 1, end
    return accepted
