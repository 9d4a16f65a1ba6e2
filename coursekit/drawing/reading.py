"""Opening a graph file: GraphML, GML, Matrix Market, or a list of edges."""

import os
import re
import warnings
from collections.abc import Sequence
from pathlib import Path
from xml.etree import ElementTree

import networkx as nx

from coursekit.drawing import edge_lists
from coursekit.text import read_text

MOST_BYTES = 100_000_000
MOST_VERTICES = 2_000_000
GRAPHML = "{http://graphml.graphdrawing.org/xmlns}"
GML_OPENING = re.compile(r"^\s*graph\s*\[", re.MULTILINE)
OTHER_FORMATS = {
    "Graphviz DOT": r"(?im)^\s*(strict\s+)?(di)?graph\b[^\n,;]*\s*\{(?!['}])",
    "Pajek": r"(?im)^\*vertices\b",
    "JSON": r'\A\s*[\[{]\s*["\[{]',
    "a Python list": r"\A\s*\[\s*\(",
    "DIMACS": r"(?m)^p (edge|col|sp) \d+ \d+",
}


def read(
    path: str | os.PathLike[str],
    *,
    header: bool | None = None,
    columns: Sequence[str] | None = None,
    encoding: str | None = None,
) -> nx.Graph:
    """Open a GraphML, GML or Matrix Market file, or a list of edges, of up to 100 MB.

    A list of edges has one on each row, as CSV, TSV, xlsx or words between spaces.

    Parameters
    ----------
    path
        The file. Its content tells the format.
    header
        Whether a list of edges begins with column names. Needed only if an error asks for it.
    columns
        The names of the two columns that hold an edge's ends. By default they are those called
        source and target, or the like, or else the first two.
    encoding
        The name of the text's encoding, where it is not UTF-8, UTF-16 or a Windows code page.

    Returns
    -------
    networkx.Graph
        Undirected, with each edge once.

    Raises
    ------
    ValueError
        For a broken or ambiguous file, naming the cause.
    """
    path = Path(path).expanduser()
    if not path.is_file():
        raise FileNotFoundError(
            f"There is no file at {path.absolute()}. Check the name, or give the whole path."
        )
    if (size := path.stat().st_size) > MOST_BYTES:
        raise ValueError(
            f"{path.name} holds {size / 1e6:,.0f} MB, and the limit is {MOST_BYTES / 1e6:,.0f} MB. "
            "Save a part of the graph."
        )
    suffix = path.suffix.lower()
    if suffix in (".gz", ".bz2", ".xz", ".zip", ".graphmlz"):
        raise ValueError(f"{path.name} is compressed. Unpack it first.")
    text = None if suffix in (".xlsx", ".xlsm", ".xls") else read_text(path, encoding=encoding)
    try:
        graph = None if text is None else _from_graph_format(text, suffix)
        if graph is None:
            graph = edge_lists.read(path, text, header, columns, encoding)
    except ValueError as error:
        message = str(error)
        named = message.startswith(path.name)
        raise ValueError(message if named else f"{path.name}: {message}") from None
    return graph


def _from_graph_format(text: str, suffix: str) -> nx.Graph | None:
    """The graph, or None for text that can only be a list of edges."""
    opening = text.lstrip()[:10_000]
    if not opening:
        raise ValueError("the file is empty.")
    if re.match(r"<(\?xml|!|(\w+:)?(graphml|gexf|html)\b)", opening) or suffix == ".graphml":
        return _from_graphml(text)
    if opening.lower().startswith(("%%matrixmarket", "%matrixmarket")) or suffix == ".mtx":
        return _from_matrix_market(text)
    if GML_OPENING.search(opening) or suffix == ".gml":
        return _from_gml(text)
    for name, pattern in OTHER_FORMATS.items():
        if re.search(pattern, opening):
            raise ValueError(f"this looks like {name}. Save it as GraphML, GML or a list of edges.")
    return None


def _from_graphml(text: str) -> nx.Graph:
    try:
        root = ElementTree.fromstring(text.lstrip())
    except ElementTree.ParseError as error:
        raise ValueError(f"the XML is broken or cut short: {error}.") from None
    for element in root.iter():  # Older files leave out the namespace.
        element.tag = element.tag if element.tag.startswith("{") else GRAPHML + element.tag
    graphs = root.findall(GRAPHML + "graph")
    if len(graphs) != 1:
        raise ValueError(
            f"a GraphML file with one <graph> is wanted; this <{root.tag.rpartition('}')[2]}> "
            f"document has {len(graphs)} in GraphML."
        )

    # NetworkX would skip most nested graphs, and make up a vertex for a misspelt end.
    (top,) = graphs
    nodes, edges = list(top.iter(GRAPHML + "node")), list(top.iter(GRAPHML + "edge"))
    declared = {node.get("id") for node in nodes}
    if None in declared:
        raise ValueError("a <node> has no id.")
    for node in nodes:
        node.attrib.pop("yfiles.foldertype", None)
        node[:] = node.findall(GRAPHML + "data")
    for number, edge in enumerate(edges, 1):
        edge.attrib.pop("directed", None)
        for end in ("source", "target"):
            if (label := edge.get(end)) not in declared:
                fault = f"no {end}" if label is None else f"the {end} {label!r}, which no node is"
                raise ValueError(f"edge number {number} has {fault}.")
    top[:] = [*top.findall(GRAPHML + "data"), *top.iter(GRAPHML + "hyperedge"), *nodes, *edges]
    try:
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            return nx.Graph(nx.parse_graphml(ElementTree.tostring(root, encoding="unicode")))
    except (nx.NetworkXError, KeyError, TypeError, ValueError, AttributeError) as error:
        raise ValueError(f"this is not valid GraphML: {error}.") from None


def _from_gml(text: str) -> nx.Graph:
    # NetworkX refuses a repeated edge unless the file says that it may have them.
    text = GML_OPENING.sub(r"\g<0> multigraph 1 ", text, count=1)
    try:
        graph = nx.Graph(nx.parse_gml(text.splitlines(), label=None))
    except (nx.NetworkXError, TypeError, ValueError, AttributeError, IndexError) as error:
        raise ValueError(f"this is not valid GML: {error}.") from None
    labels = nx.get_node_attributes(graph, "label")
    names = {label for label in labels.values() if isinstance(label, str | int)}
    return nx.relabel_nodes(graph, labels) if len(names) == len(graph) else graph


def _from_matrix_market(text: str) -> nx.Graph:
    """Vertices count from 1, and each entry off the diagonal that is not 0 is an edge.

    SciPy's reader is not used because it refuses the shortened banners of many published graphs.
    """
    lines = [(number, line.split()) for number, line in enumerate(text.splitlines(), 1)]
    banner = [word.lower() for word in next(words for _, words in lines if words)]
    lines = [(number, words) for number, words in lines if words and words[0][0] not in "%#"]
    if "array" in banner:
        raise ValueError("this is a dense 'array' matrix. Save it in the 'coordinate' format.")
    if not lines or len(lines[0][1]) != 3 or not all(map(str.isdecimal, lines[0][1])):
        raise ValueError("the comments must be followed by 'rows columns entries', in numbers.")
    (_, sizes), *entries = lines
    n, width, promised = map(int, sizes)
    if n != width:
        raise ValueError(f"a graph's matrix is square, and this one is {n:,} by {width:,}.")
    if n > MOST_VERTICES:
        raise ValueError(f"it has {n:,} vertices, and the limit is {MOST_VERTICES:,}.")
    if len(entries) != promised:
        raise ValueError(
            f"it promises {promised:,} entries and holds {len(entries):,}. "
            "The file may have been cut short or edited."
        )
    graph = nx.empty_graph(range(1, n + 1))
    for number, words in entries:
        try:
            u, v, values = int(words[0]), int(words[1]), list(map(float, words[2:]))
        except (ValueError, IndexError):
            raise ValueError(
                f"line {number} must be 'row column' and perhaps a value; got {' '.join(words)!r}."
            ) from None
        if not (1 <= u <= n and 1 <= v <= n):
            raise ValueError(f"line {number} has the entry ({u}, {v}), outside 1 to {n}.")
        if u != v and any(values or [1]):
            graph.add_edge(u, v)
    return graph
