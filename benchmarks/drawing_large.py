"""force_directed beside Graphviz's sfdp on large graphs, and the time to count crossings."""

import timing  # isort: skip

import tracemalloc
from collections.abc import Iterator
from functools import partial

import networkx as nx
import numpy as np
from graph_peers import (
    data_folder,
    dot_text,
    graphviz_positions,
    mesh,
    nearby,
    run_graphviz,
    sparse_graph,
)

from coursekit import drawing


def layout_rows(graphs: dict[str, nx.Graph], repeats: int) -> Iterator[list[object]]:
    """sfdp's time includes starting it and its reading of the graph, but not our writing it."""
    figures = []
    for name, graph in graphs.items():
        ours = partial(drawing.force_directed, graph, seed=0)
        sfdp = partial(run_graphviz, "sfdp", dot_text(graph))
        drawings = ours().x, graphviz_positions(graph, sfdp())
        times = timing.best_times(ours, sfdp, repeats=repeats)
        figures.append([*times, *(drawing.crossings(graph, each) for each in drawings)])
        yield [name, f"{len(graph):,}", f"{graph.number_of_edges():,}", *compared(*figures[-1])]
    if len(figures) > 1:
        yield ["mean", "", "", *compared(*np.mean(figures, axis=0))]


def compared(time: float, sfdp_time: float, crossings: float, sfdp_crossings: float) -> list[str]:
    times = [f"{time:.3f}", f"{sfdp_time:.3f}", f"{time / sfdp_time:.2f}"]
    return [*times, f"{crossings:,.0f}", f"{sfdp_crossings:,.0f}"]


def growth_rows() -> Iterator[list[str]]:
    for n in (5_000, 20_000, 100_000):
        layout = partial(drawing.force_directed, mesh(n, seed=7), seed=0)
        (seconds,) = timing.best_times(layout, repeats=1)
        tracemalloc.start()
        layout(steps=20)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        yield [f"{n:,}", f"{seconds:.2f}", f"{peak / 1e6:.0f}"]


def counting_rows() -> Iterator[list[str]]:
    graph, grid = mesh(4_700, seed=7), nx.grid_2d_graph(85, 85)
    drawings = {
        "mesh, by force_directed": (graph, drawing.force_directed(graph, seed=0).x),
        "mesh, at random": (graph, nx.random_layout(graph, seed=0)),
        "mesh, on a circle": (graph, nx.circular_layout(graph)),
        "grid, on whole numbers": (grid, {vertex: vertex for vertex in grid}),
    }
    for name, (drawn, positions) in drawings.items():
        count = partial(drawing.crossings, drawn, positions)
        found, (seconds,) = count(), timing.best_times(count, repeats=3)
        yield [name, f"{drawn.number_of_edges():,}", f"{found:,}", f"{seconds:.3f}"]


def main() -> None:
    folder = data_folder(__doc__)
    files = sorted(folder.glob("graphs/large/*.mtx")) if folder else []
    graphs = {path.stem: drawing.read(path) for path in files} | {
        "grid": nx.grid_2d_graph(25, 32),
        "triangle mesh": mesh(5_000, seed=7),
        "nearby points": nearby(3_000, seed=7),
        "3-D grid": nx.grid_graph([8, 12, 15]),
        "hexagons": nx.hexagonal_lattice_graph(30, 30),
        "random tree": nx.random_labeled_tree(2_500, seed=7),
        "tree with extra edges": sparse_graph(2_000, seed=7, edges_per_vertex=1.1),
        "small world": nx.connected_watts_strogatz_graph(1_500, 6, 0.02, seed=7),
        "preferential attachment": nx.barabasi_albert_graph(800, 2, seed=7),
        "20 components": nx.disjoint_union_all(sparse_graph(200, seed) for seed in range(20)),
        "100 components": nx.disjoint_union_all(sparse_graph(10, seed) for seed in range(100)),
    }
    header = ["Graph", "Vertices", "Edges", "force_directed, s", "sfdp, s", "Ratio"]
    header += ["Our crossings", "sfdp's"]
    timing.print_table(header, layout_rows(graphs, repeats=3))
    timing.print_table(header, layout_rows({"triangle mesh": mesh(20_000, seed=7)}, repeats=1))
    timing.print_table(["Mesh's vertices", "force_directed, s", "Peak memory, MB"], growth_rows())
    timing.print_table(["Drawing", "Edges", "Crossings", "crossings, s"], counting_rows())


if __name__ == "__main__":
    main()
