"""What the drawing benchmarks share: Graphviz as a layout function, and generated graphs."""

import argparse
import shutil
import subprocess
import sys
from pathlib import Path

import networkx as nx
import numpy as np
from scipy.spatial import Delaunay


def data_folder(description: str) -> Path | None:
    """The folder given as --data. Stops the benchmark if Graphviz is missing."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, help="a folder that holds graphs/")
    folder = parser.parse_args().data
    if folder and not (folder / "graphs").is_dir():
        parser.error(f"{folder} holds no folder named graphs")
    if not shutil.which("sfdp"):
        sys.exit("This benchmark needs Graphviz's sfdp and neato. On Debian: apt install graphviz")
    return folder


def dot_text(graph: nx.Graph) -> str:
    """The graph for Graphviz, which is asked to place vertices and to do nothing else."""
    number = {vertex: index for index, vertex in enumerate(graph)}
    lines = ["graph { overlap=true; splines=none; node [shape=point];"]
    lines += [f"{index};" for index in number.values()]
    lines += [f"{number[u]} -- {number[v]};" for u, v in graph.edges]
    return "\n".join([*lines, "}"])


def run_graphviz(program: str, dot: str) -> str:
    """What a Graphviz layout program prints for `dot`."""
    done = subprocess.run(
        [program, "-Tplain"], input=dot, capture_output=True, encoding="utf-8", check=True
    )
    return done.stdout


def graphviz_positions(graph: nx.Graph, printed: str) -> dict:
    """The positions in the output of `run_graphviz`."""
    vertices = list(graph)
    rows = (line.split() for line in printed.splitlines() if line.startswith("node "))
    return {vertices[int(row[1])]: (float(row[2]), float(row[3])) for row in rows}


def graphviz(program: str, graph: nx.Graph) -> dict:
    """The positions that a Graphviz layout program gives."""
    return graphviz_positions(graph, run_graphviz(program, dot_text(graph)))


def largest_component(graph: nx.Graph) -> nx.Graph:
    return graph.subgraph(max(nx.connected_components(graph), key=len)).copy()


def sparse_graph(n: int, seed: int, edges_per_vertex: float = 1.35) -> nx.Graph:
    """A random tree with random edges added, by default as dense as the Rome graphs."""
    graph, rng = nx.random_labeled_tree(n, seed=seed), np.random.default_rng(seed)
    while graph.number_of_edges() < edges_per_vertex * n:
        graph.add_edge(*rng.choice(n, 2, replace=False).tolist())
    return graph


def mesh(n: int, seed: int) -> nx.Graph:
    """The Delaunay triangulation of random points in a square."""
    triangles = Delaunay(np.random.default_rng(seed).random((n, 2))).simplices.tolist()
    return nx.Graph(edge for a, b, c in triangles for edge in ((a, b), (b, c), (c, a)))


def nearby(n: int, seed: int) -> nx.Graph:
    """Random points in a square, each joined to those close by: about eight of them."""
    return largest_component(nx.random_geometric_graph(n, (2.6 / n) ** 0.5, seed=seed))
