RIGHT = {
    "nearest_first": """
route = [0]
while len(route) < 7:
    left = [home for home in range(7) if home not in route]
    route.append(min(left, key=lambda home: np.hypot(*(stops[home] - stops[route[-1]]))))
nearest_first = round(route_length(stops, route))
""",
    "route_length": """
def route_length(points, route):
    import math
    return sum(math.dist(points[a], points[b]) for a, b in zip(route, route[1:]))
""",
    "shortest_route": """
def shortest_route(points):
    routes = [route for route in permutations(range(len(points))) if route[0] == 0]
    return routes[np.argmin([route_length(points, route) for route in routes])]
""",
    "cut_tour": """
tour = min(([0, *p, 0] for p in permutations(range(1, 7))), key=lambda t: route_length(stops, t))
cut_tour = round(min(route_length(stops, tour[1:]), route_length(stops, tour[:-1])))
""",
    "relocation_change": """
def relocation_change(points, route, i, j):
    home, left, joined = route[i], route[i + 1 : i + 2], route[j + 1 : j + 2]
    old = route_length(points, [route[i - 1], home, *left])
    old += route_length(points, [route[j], *joined])
    new = route_length(points, [route[j], home, *joined])
    new += route_length(points, [route[i - 1], *left])
    return new - old
""",
    "freezing_step": """
from scipy.spatial import KDTree
gap = KDTree(busy_day).query(busy_day, 2)[0][:, 1].mean()
freezing_step = np.sum(np.exp(-gap / np.geomspace(1000, 10, 5000)) > 1 / 20)
""",
    "mean_wait": """
def mean_wait(points, route):
    return np.mean([route_length(points, route[: k + 1]) for k in range(1, len(route))])
""",
}

WRONG = {
    "nearest_first": [("(stops, route)", "(stops, route + [0])", "leg back")],
    "route_length": [
        ("route[1:]", "route[1:] + route[:1]", "leg back"),
        ("route[1:]", "route[1:-1]", "last leg"),
        ("points[b])", "points[b]) ** 2", "square root"),
    ],
    "shortest_route": [
        ("(points, route)", "(points, [*route, 0])", "closed tour"),
        (" if route[0] == 0", "", "start at the kitchen"),
        ("argmin", "argmax", "shorter route"),
        ("routes[np.argmin(", "[min(", "every stop once"),
    ],
    "cut_tour": [("round(min", "round(max", "shorter leg")],
    "relocation_change": [
        ("    home, ", "    route = route + [0]\n    home, ", "close the tour"),
        ("route[j + 1 : j + 2]", "[route[j + 1]]", "no stop after"),
        ("new += ", "", "leaves a gap"),
        ("old += ", "", "that leg goes"),
        (
            "new - old",
            "route_length(points, relocate(route, i, j)) - route_length(points, route)",
            "do not change",
        ),
    ],
    "freezing_step": [("geomspace", "linspace", "equal amounts"), ("1 / 20", "1 / np.e", "1/e")],
    "mean_wait": [("range(1, ", "range(", "kitchen"), ("np.mean", "sum", "total wait")],
}
