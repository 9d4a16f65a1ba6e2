"""untangle beside Graphviz and NetworkX, and against the known fewest crossings."""

import timing  # isort: skip

import ast
import csv
from collections.abc import Iterator
from pathlib import Path

import networkx as nx
import numpy as np
from graph_peers import data_folder, graphviz, largest_component, mesh, sparse_graph

from coursekit import drawing

SIZES = (20, 45, 70, 95)
PEERS = {
    "sfdp": lambda graph: graphviz("sfdp", graph),
    "neato": lambda graph: graphviz("neato", graph),
    "NetworkX spring": lambda graph: nx.spring_layout(graph, seed=0),
    "NetworkX Kamada–Kawai": nx.kamada_kawai_layout,
    "NetworkX ForceAtlas2": lambda graph: nx.forceatlas2_layout(graph, seed=0),
}
OURS = {
    "force_directed": lambda graph: drawing.force_directed(graph, seed=0).x,
    "untangle, 1 s": lambda graph: drawing.untangle(graph, seconds=1, seed=0).x,
}
GENERATORS = {
    "tree with extra edges": lambda n: sparse_graph(n, seed=11),
    "random, 1.5 edges a vertex": lambda n: largest_component(
        nx.gnm_random_graph(n, n * 3 // 2, seed=11)
    ),
    "3-regular": lambda n: nx.random_regular_graph(3, n + n % 2, seed=11),
    "small world": lambda n: nx.connected_watts_strogatz_graph(n, 4, 0.1, seed=11),
    "preferential attachment": lambda n: nx.barabasi_albert_graph(n, 2, seed=11),
    "triangle mesh": lambda n: mesh(n, seed=11),
}


def mean_measures(graphs: list[nx.Graph]) -> dict[str, np.ndarray]:
    """Each layout's mean crossings, stress and crowding."""
    measures = drawing.crossings, drawing.stress, drawing.crowding
    means = {}
    for name, layout in (PEERS | OURS).items():
        drawn = [(graph, layout(graph)) for graph in graphs]
        means[name] = np.mean([[measure(*each) for measure in measures] for each in drawn], axis=0)
    return means


def against_peers(name: str, means: dict[str, np.ndarray]) -> list[str]:
    ours, sfdp = means["untangle, 1 s"], means["sfdp"]
    best = min(PEERS, key=lambda peer: means[peer][0])
    return [
        name,
        f"{ours[0]:.1f}",
        f"{means[best][0]:.1f} ({best})",
        f"{ours[0] / means[best][0]:.2f}",
        f"{ours[1]:.3f} / {sfdp[1]:.3f}",
        f"{ours[2]:.1f} / {sfdp[2]:.1f}",
    ]


def known_rows(path: Path) -> Iterator[list[object]]:
    with path.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            maker, _, arguments = row["networkx"].removesuffix(")").partition("(")
            graph = getattr(nx, maker)(*ast.literal_eval(f"[{arguments}]"))
            found = drawing.untangle(graph, stress=1e-6, clearance=1e-6, seconds=2, seed=0).x
            yield [row["graph"], len(graph), row["crossings"], drawing.crossings(graph, found)]


def main() -> None:
    folder = data_folder(__doc__)
    families = {name: mean_measures([make(n) for n in SIZES]) for name, make in GENERATORS.items()}
    sets = {
        f"all {len(SIZES) * len(families)} generated": {
            name: np.mean([means[name] for means in families.values()], axis=0)
            for name in PEERS | OURS
        }
    }
    if folder:
        rome = [drawing.read(path) for path in sorted(folder.glob("graphs/rome/*.graphml"))]
        sets = {f"{len(rome)} Rome graphs": mean_measures(rome)} | sets

    timing.print_table(
        ["Graphs", "Layout", "Mean crossings", "Stress", "Crowding"],
        (
            [name, layout, f"{crossings:.1f}", f"{stress:.3f}", f"{crowding:.1f}"]
            for name, means in sets.items()
            for layout, (crossings, stress, crowding) in means.items()
        ),
    )
    timing.print_table(
        ["Graphs", "untangle's crossings", "Best peer's", "Ratio"]
        + ["Stress, ours / sfdp's", "Crowding, ours / sfdp's"],
        (against_peers(name, means) for name, means in (sets | families).items()),
    )
    if folder:
        timing.print_table(
            ["Graph", "Vertices", "Fewest crossings known", "untangle, 2 s, weights 1e-6"],
            known_rows(folder / "graphs" / "known-crossings.csv"),
        )


if __name__ == "__main__":
    main()
