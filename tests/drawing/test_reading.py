import csv

import networkx as nx
import pandas as pd
import pytest
import scipy.io

from coursekit import drawing

NAMES = [("Zoë", "Bo"), ("Bo", "NA"), ("NA", "Zoë")]
NUMBERS = [(1, 2), (2, 3), (3, 1)]
BANNER = "%%MatrixMarket matrix coordinate pattern symmetric\n"
GRAPHML = "<graphml><graph><node id='a'/><node id='b'/>{}</graph></graphml>"


@pytest.fixture
def read(tmp_path):
    def read(text, name="graph.txt", saved_as="utf-8", **options):
        (tmp_path / name).write_bytes(text.encode(saved_as))
        return drawing.read(tmp_path / name, **options)

    return read


def edge_set(edges):
    return set(map(frozenset, edges))


@pytest.mark.parametrize(
    "write", [nx.write_graphml, nx.write_gml, nx.write_edgelist, nx.write_weighted_edgelist]
)
def test_what_networkx_writes_whatever_the_name(write, tmp_path):
    graph = nx.les_miserables_graph()
    nx.set_edge_attributes(graph, "one, two", "note")
    write(graph, tmp_path / "graph")
    found = drawing.read(tmp_path / "graph")
    assert type(found) is nx.Graph
    assert edge_set(found.edges) == edge_set(graph.edges)


def test_what_scipy_writes(tmp_path):
    graph = nx.karate_club_graph()
    scipy.io.mmwrite(tmp_path / "club.mtx", nx.adjacency_matrix(graph))
    found = drawing.read(tmp_path / "club.mtx")
    assert edge_set(found.edges) == edge_set((u + 1, v + 1) for u, v in graph.edges)


@pytest.mark.parametrize("edges", [NAMES, NUMBERS], ids=["names", "numbers"])
@pytest.mark.parametrize("separator", [",", ";", "\t", " ", ", "])
@pytest.mark.parametrize(
    "above", ["", "Source|TARGET\n", "# a, comment\n", "My graph\n\nfrom|to\n"]
)
@pytest.mark.parametrize(("saved_as", "end"), [("utf-8", "\n"), ("utf-16", "\r\n\r\n")])
def test_edge_lists_as_people_save_them(read, edges, separator, above, saved_as, end):
    text = (above + "".join(f"{u}|{v}{end}" for u, v in edges)).replace("|", separator)
    assert edge_set(read(text, saved_as=saved_as).edges) == edge_set(edges)


@pytest.mark.parametrize("header", [["source", "target"], False])
def test_a_workbook(tmp_path, header):
    pd.DataFrame(NUMBERS).to_excel(tmp_path / "edges.xlsx", header=header, index=False)
    assert edge_set(drawing.read(tmp_path / "edges.xlsx").edges) == edge_set(NUMBERS)


@pytest.mark.parametrize(
    ("text", "edges"),
    [
        ("left,right\n1,2\n", [(1, 2)]),
        ("0,1\n1,2\n", [(0, 1), (1, 2)]),
        ("0,1\nAda,Bo\n", [("Ada", "Bo")]),
        ("1.000000000000000000e+00 1.200000000000000000e+01\n", [(1, 12)]),
        ("1.000;1\n1;2\n", [("1.000", "1"), ("1", "2")]),
        ("#,source,target\n1,5,6\n2,6,7\n", [(5, 6), (6, 7)]),
        ("u,v\nv,w\n", [("u", "v"), ("v", "w")]),
        ("person1,person2\nAda,Bo\n", [("Ada", "Bo")]),
        ("who,whom,times\nAda,Bo,3\n", [("Ada", "Bo")]),
        ("Ada,Bo,1\nCy,Di,2\n", [("Ada", "Bo"), ("Cy", "Di")]),
        ("Id,Weight,Source,Target\n7,0.5,1,2\n", [(1, 2)]),
        (",source,target\n0,5,6\n1,6,7\n", [(5, 6), (6, 7)]),
        (",0,1\n0,5,6\n1,6,7\n2,7,8\n", [(5, 6), (6, 7), (7, 8)]),
        ("#python,#numpy\n#numpy,#scipy\n", [("#python", "#numpy"), ("#numpy", "#scipy")]),
        ("Ada -> Bo\nBo -> Cy\n", [("Ada", "Bo"), ("Bo", "Cy")]),
        ("1 -- 2 0.5\n3 -- 4 0.7\n", [(1, 2), (3, 4)]),
        ("1 2 -\n2 3 -\n", [(1, 2), (2, 3)]),
        ("1,101,2\n2,102,1\n", [(1, 101), (2, 102)]),
        ("007,7\n7,8\n", [("007", "7"), ("7", "8")]),
        ("1,2.0\n2,3.0\n", [(1, 2), (2, 3)]),
        ('"New York" Boston\n', [("New York", "Boston")]),
        ("New York,Boston\nBoston,Salem\n", [("New York", "Boston"), ("Boston", "Salem")]),
        ("(0, 0) (0, 1) {}\n", [("(0, 0)", "(0, 1)")]),
        ("%sym\n1 2 0,5\n2\t3 1,5 # note\n", [(1, 2), (2, 3)]),
        ("%%MatrixMarket\n% note\n3 3 3\n1 1 5\n1 2 -1\n2 3 0\n", [(1, 2)]),
        ("graph [ node [id 1] node [id 2]" + " edge [source 1 target 2]" * 2 + "]", [(1, 2)]),
        ('Creator "x"\ngraph\n[\nnode [id 1 label "é"] edge [source 1 target 1]]', [("é", "é")]),
        (
            GRAPHML.format("<node id='g'><graph><edge source='a' target='b'/></graph></node>"),
            [("a", "b")],
        ),
    ],
)
def test_particular_files(read, text, edges):
    assert edge_set(read(text).edges) == edge_set(edges)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Ada,knows,Bo\nBo,knows,Cy\n", "not seem to be the first two columns"),
        ("e 1 2\ne 2 3\n", "not seem to be the first two columns"),
        ("0,Ada,Bo\n1,Bo,Cy\n", "not seem to be the first two columns"),
        ("Ada L -> Bo K\nCy M -> Di N\n", "put quotes around a name"),
        ("1: 2 3\n2: 1 3\n3: 1 2\n", "lists of neighbours"),
        ("source,weight\nAda,1.5\nBo,2\n", "which two of the columns"),
        ("Id,Label\n1,Ada\n2,Bo\n", "which two of the columns"),
        ("[(1, 2), (2, 3)]\n", "a Python list"),
    ],
)
def test_other_columns_are_not_taken_for_the_ends(read, text, message):
    with pytest.raises(ValueError, match=message):
        read(text)


def test_a_matrix_keeps_its_lone_vertices(read):
    assert list(read(BANNER + "4 4 1\n2 1\n")) == [1, 2, 3, 4]


def test_options_settle_what_is_ambiguous(read):
    assert len(read("Ada,Bo\nCy,Di\n", header=False)) == 4
    assert len(read("Ada,Bo\nCy,Di\n", header=True)) == 2
    assert list(read("club,who,whom\nx,Ada,Bo\n", columns=["Who", "whom"])) == ["Ada", "Bo"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (" \n", "empty"),
        ("# nothing\n", "only comments"),
        ("source,target\n", "no edges"),
        ("Ada,Bo\nCy,Di\n", "header=True or header=False"),
        ("year,who,whom\n1999,Ada,Bo\n", "columns="),
        ("1 2\n3\n4 5\n", "line 2.*both ends"),
        ("from,to\n1,2\n3,\n", "line 3"),
        ("1,2\n#DIV/0!,2\n", "line 2.*lacks the number"),
        ("1,2\n2,NA\n", "line 2.*lacks the number"),
        ("1 2 3 4\n2 3\n", "line 1.*4 words"),
        ("0,1,1\n1,0,0\n1,0,0\n", "adjacency matrix"),
        (",a,b\na,0,2\nb,2,0\n", "adjacency matrix"),
        ("digraph G {\na -> b\n}", "DOT"),
        ('{"nodes": []}', "JSON"),
        (GRAPHML.format("")[:-5], "broken or cut short.*line 1"),
        (GRAPHML.format("<edge source='a' target='c'/>"), "target 'c'"),
        (GRAPHML.format("<edge source='a'/>"), "no target"),
        (GRAPHML.format("<hyperedge/>"), "hyperedges"),
        (GRAPHML.format("</graph><graph>"), "has 2"),
        ("graph [ node [id 1] edge [source 1 target 2] ]", "undefined target 2"),
        ("graph [ node [id 1]", "not valid GML.*EOF"),
        (BANNER, "rows columns entries"),
        (BANNER + "2 3 0\n", "2 by 3"),
        (BANNER + "3 3 2\n1 2\n", "promises 2 entries and holds 1"),
        (BANNER + "3 3 1\n0 2\n", "line 3.*outside 1 to 3"),
        (BANNER + "3 3 1\n1 x\n", "line 3.*'1 x'"),
        (BANNER + "9999999999 9999999999 0\n", "limit"),
    ],
)
def test_a_broken_file_is_told_why(read, text, message):
    with pytest.raises(ValueError, match=f"^graph.txt: .*{message}"):
        read(text)


def test_files_that_cannot_be_opened(read, tmp_path, monkeypatch):
    with pytest.raises(FileNotFoundError, match="no file at"):
        drawing.read(tmp_path / "absent.gml")
    with pytest.raises(ValueError, match="Unpack it"):
        read("", name="graph.mtx.gz")
    monkeypatch.setattr(drawing.reading, "MOST_BYTES", 3)
    with pytest.raises(ValueError, match="the limit is"):
        read("1 2\n")


def test_published_graphs(shared_data):
    with (shared_data / "graphs/rome/index.csv").open(encoding="utf-8") as file:
        sizes = {f"rome/{name}": (int(n), int(m)) for name, n, m in list(csv.reader(file))[1:]}
    sizes |= {"large/dwt_1005.mtx": (1005, 3808), "large/3elt.mtx": (4720, 13722)}
    for name, size in sizes.items():
        graph = drawing.read(shared_data / "graphs" / name)
        assert (len(graph), graph.number_of_edges()) == size
