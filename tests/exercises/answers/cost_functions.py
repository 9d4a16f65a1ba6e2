import math

import numpy as np


def far(depot, shops):
    return [math.dist(depot, shop) for shop in shops]


def walk_by_recursion(cost, start, step, in_order=sorted):
    for height, there in in_order((cost(x), x) for x in (start + step, start - step)):
        if height < cost(start):
            return walk_by_recursion(cost, there, step, in_order)
    return start


def walk_on_level_ground(cost, start, step):
    while cost(lower := min(start - step, start + step, key=cost)) <= cost(start):
        start = lower
    return start


RIGHT = {
    "weighted_distance": lambda depot, shops, trips: trips @ far(depot, shops),
    "ambulance": "C",
    "moves_the_depot": "d.",
    "out_of_reach": lambda depot, shops, reach: sum(d > reach for d in far(depot, shops)),
    "walk_downhill": walk_by_recursion,
}

WRONG = {
    "weighted_distance": [
        (lambda d, s, t: np.sum(np.linalg.norm(s - d) * t), "axis=1"),
        (lambda d, s, t: sum(far(d, s)), "counts once"),
        (lambda d, s, t: sum(far(d, s)) * sum(t), "two totals"),
        (lambda d, s, t: t @ ((s - d) ** 2).sum(axis=1), "square root"),
    ],
    "ambulance": [("a", "hide"), ("b", "still trade"), ("d", "does matter")],
    "moves_the_depot": [("a", "fixed charge"), ("b", "units"), ("c", "smaller square")],
    "out_of_reach": [
        (lambda d, s, r: sum(x < r for x in far(d, s)), "near shops"),
        (lambda d, s, r: len([x > r for x in far(d, s)]), "only the True"),
        (lambda d, s, r: sum(x > 5 for x in far(d, s)), "fixed distance"),
        (lambda d, s, r: sum(x <= r for x in far(d, s)), "served"),
        (lambda d, s, r: sum(x >= r for x in far(d, s)), "exactly at the limit"),
        (lambda d, s, r: [x > r for x in far(d, s)], "sum or a mean missing"),
    ],
    "walk_downhill": [
        (lambda *case: walk_by_recursion(*case, list), "first neighbour"),
        (lambda cost, a, step: walk_by_recursion(cost, a, -step, list), "first neighbour"),
        (walk_on_level_ground, "strictly lower"),
        (lambda cost, a, step: cost(walk_by_recursion(cost, a, step)), "Return the position"),
        (lambda cost, a, step: min([a, a + step, a - step], key=cost), "one step"),
    ],
}
