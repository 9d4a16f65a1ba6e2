"""Local search: shorten the tour around each city whose legs have changed."""

from coursekit.core.arrays import IntArray
from coursekit.tsp.compiled.tours import (
    BACK,
    CUT,
    DEEPEST,
    EFFORT,
    END,
    FRONT,
    GAIN,
    JOINED,
    JOURNAL,
    SPENT,
    STEPS,
    TRIED,
    WRITTEN,
    Roads,
    Search,
    after,
    city_at,
    distance,
    inlined,
    inner,
    two_opt,
    wrap,
)


@inlined
def depth_allowed(counts: IntArray) -> int:
    """How many reversals a chain may have: fewer, while the steps so far have cost too much.

    Along a valley, or beside any very long leg, nearly every chain looks hopeful to its very end,
    and each tiny saving sets off dozens more. Short chains do as well there, and far sooner.
    """
    steps_in_hand = counts[STEPS] - counts[SPENT] // counts[EFFORT]
    return max(2, min(DEEPEST, DEEPEST + steps_in_hand // 8))


@inlined
def was_cut(chain: IntArray, depth: int, anchor: int, city: int, a: int, b: int) -> bool:
    """Whether the chain has already cut the leg from `city` to `a`, or to `b`."""
    one = anchor
    for level in range(depth + 1):
        other = chain[level, END]
        if city in (one, other) and one + other - city in (a, b):
            return True
        one = chain[level, JOINED]
    return False


@inner
def reverse_chain(roads: Roads, search: Search, anchor: int, direction: int) -> int:
    """Look for a chain of reversals that shortens the tour. Make it, and return the saving.

    This is Lin and Kernighan's move. Cut the leg that leaves `anchor`, so that the tour is a path
    from a loose end round to the anchor. Join the loose end to a neighbour, and cut the leg just
    before that neighbour: the head of the path turns round, and has a new loose end. Go on while
    more has been cut than joined, and close the tour wherever that saves the most.

    Nothing moves during the trial. To find a city on the path, we follow it through the reversals.
    """
    position, chain, count = search.position, search.chain, len(search.tour)
    origin = wrap(position[anchor] + direction, count)
    chain[0, END], chain[0, TRIED] = city_at(search, origin), 0
    chain[0, GAIN] = distance(roads, anchor, city_at(search, origin))
    depth = saving = best_depth = 0
    deepest = depth_allowed(search.counts)
    while depth >= 0:
        end, gain = chain[depth, END], -1
        for slot in range(roads.starts[end] + chain[depth, TRIED], roads.starts[end + 1]):
            chain[depth, TRIED] += 1
            joined, left = roads.neighbours[slot], chain[depth, GAIN] - roads.reach[slot]
            if left <= saving:
                break
            cut, heading = wrap((position[joined] - origin) * direction, count), direction
            for level in range(depth):
                turned = cut < chain[level, CUT]
                cut = chain[level, CUT] - 1 - cut if turned else cut
                heading = -heading if turned else heading
            freed = after(search, joined, -heading)
            if cut == 1 or joined == anchor or was_cut(chain, depth, anchor, joined, end, freed):
                continue
            left += distance(roads, joined, freed)
            if left > gain:
                chain[depth, JOINED], chain[depth, CUT] = joined, cut
                chain[depth + 1, END], gain = freed, left
            if depth == 0:  # Every first reversal gets its turn. Later ones must be the best.
                break
        if gain >= 0:
            depth += 1
            search.counts[SPENT] += 4 + depth  # Each reversal makes the next slower to try.
            chain[depth, GAIN], chain[depth, TRIED] = gain, 0
            closed = gain - distance(roads, chain[depth, END], anchor)
            if closed > saving:
                saving, best_depth = closed, depth
        if gain < 0 or depth == deepest:
            if saving > 0:
                break
            depth = min(depth, 1) - 1
    for level in range(best_depth):
        two_opt(
            roads, search, anchor, chain[level, END], chain[level + 1, END], chain[level, JOINED]
        )
    return saving


@inner
def swap_stretches(roads: Roads, search: Search, a: int, b: int, c: int) -> None:
    """Turn the tour a a2 … b b2 … c c2 into a b2 … c a2 … b c2. Nothing is walked backwards."""
    position, count = search.position, len(search.tour)
    # Any two of the three stretches give the same tour, so leave the longest alone.
    if wrap(position[b] - position[a], count) > count // 2:
        a, b, c = b, c, a
    elif wrap(position[c] - position[b], count) > count // 2:
        a, b, c = c, a, b
    a2, b2, c2 = after(search, a), after(search, b), after(search, c)
    for p, p2, q, q2 in ((a, a2, b, b2), (a2, b2, c, c2), (a, b, b2, c2)):
        two_opt(roads, search, p, p2, q, q2)


@inner
def exchange(roads: Roads, search: Search, a: int) -> int:
    """Swap two stretches that follow `a`, if that shortens the tour. Return the saving.

    Only three legs change, even where roads differ by direction. As in a chain, b2 and c2 are
    sought among the neighbours, and only while more has been cut than joined.
    """
    position, count, a2 = search.position, len(search.tour), after(search, a)
    for slot in range(roads.starts[a], roads.starts[a + 1]):
        b2, gain = roads.neighbours[slot], distance(roads, a, a2) - roads.reach[slot]
        if gain <= 0:
            break
        b, first = after(search, b2, -1), wrap(position[b2] - position[a2], count)
        gain += distance(roads, b, b2)
        for other in range(roads.starts[b], roads.starts[b + 1]):
            c2, left = roads.neighbours[other], gain - roads.reach[other]
            if left <= 0:
                break
            c = after(search, c2, -1)
            saving = left + distance(roads, c, c2) - distance(roads, c, a2)
            if saving > 0 and wrap(position[c2] - position[a2], count) > first:
                swap_stretches(roads, search, a, b, c)
                return saving
    return 0


@inner
def shift(roads: Roads, search: Search, city: int) -> int:
    """Move `city` next to one of its neighbours, if that shortens the tour. Return the saving.

    Two of the three new legs need not be in the lists, and a chain allows only one such. That
    matters where long legs meet a row of cities, as on a circuit board.
    """
    a, b2 = after(search, city, -1), after(search, city)
    arriving, leaving = distance(roads, a, city), distance(roads, city, b2)
    first, last = roads.starts[city], min(roads.starts[city] + 4, roads.starts[city + 1])
    if max(arriving, leaving) <= roads.reach[last - 1]:
        return 0
    detour = arriving + leaving - distance(roads, a, b2)
    for slot in range(first, last):
        for side in (0, -1):
            c = after(search, roads.neighbours[slot], side)
            if c != a and c != city:
                c2 = after(search, c)
                added = (
                    distance(roads, c, city) + distance(roads, city, c2) - distance(roads, c, c2)
                )
                if added < detour:
                    swap_stretches(roads, search, a, city, c)
                    return detour - added
    return 0


@inner
def repair(roads: Roads, search: Search, damage: int) -> int:
    """Improve the tour around each waiting city until none is left. Return the saving.

    Saving exactly the `damage` of a kick nearly always means that it was undone, so stop there.
    """
    counts, saving = search.counts, 0
    while counts[FRONT] != counts[BACK]:
        city = search.waiting[counts[FRONT]]
        counts[FRONT] = wrap(counts[FRONT] + 1, len(search.waiting))
        search.is_waiting[city] = False
        for direction in (-1, 1, 0):  # A chain each way, and last a shift.
            if 0 < saving == damage or counts[WRITTEN] + DEEPEST > JOURNAL:
                break
            if direction == 0:
                saving += shift(roads, search, city)
            elif roads.symmetric:
                saving += reverse_chain(roads, search, city, direction)
            elif direction > 0:
                saving += exchange(roads, search, city)
    return saving
