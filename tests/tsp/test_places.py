import pandas as pd
import pytest
from pytest import approx

from coursekit import tsp

ROWS = [("Zürich", 47.367, 8.55), ("Quito", -0.23, -78.525), ("Perth", -31.952, 115.861)]
TABLE = pd.DataFrame(ROWS, columns=["name", "latitude", "longitude"])
POINTS = TABLE[["longitude", "latitude"]].to_numpy()


@pytest.mark.parametrize(
    "headings",
    [("City", "LAT", "Lng"), ("stop", " Latitude (°N)", "long_deg"), ("Name", "lat", "LON")],
)
@pytest.mark.parametrize("order", [1, -1])
def test_headings_in_any_case_and_order(headings, order):
    cities = tsp.from_table(TABLE.set_axis(headings, axis=1).iloc[:, ::order])
    assert cities.rule == tsp.Rule.GLOBE
    assert cities.points == approx(POINTS)
    assert cities.names == ["Zürich", "Quito", "Perth"]


def test_names_in_the_index_win_over_other_text():
    assert tsp.from_table(TABLE.assign(country="?").set_index("name")).names[0] == "Zürich"


def test_a_column_of_notes_is_not_taken_for_names():
    assert tsp.from_table(TABLE.drop(columns="name").assign(note="seen")).names == [0, 1, 2]


def test_x_and_y_are_flat_and_can_be_chosen():
    flat = pd.DataFrame({"Y": [0, 0, 4], "X": [0, 3, 3]})
    assert tsp.length(flat, [0, 1, 2]) == 12
    assert tsp.from_table(TABLE.join(flat)).rule == tsp.Rule.GLOBE
    assert tsp.length(tsp.from_table(TABLE.join(flat), x="X", y="Y"), [0, 1, 2]) == 12


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (TABLE.assign(latitude=[1, None, 2]), "missing value in the row labelled 'Quito'"),
        (TABLE.assign(longitude=["1", "2", "3 E"]), "'3 E' in the row labelled 'Perth'"),
        (TABLE.set_axis(["name", "lon", "lat"], axis=1), "'Perth' has 115.861.*swapped"),
        (TABLE.assign(lat=0), "could be any of"),
        (TABLE.drop(columns="latitude"), "needs columns"),
        (TABLE[:0], "at least one city"),
    ],
)
def test_bad_tables(table, message):
    with pytest.raises(ValueError, match=message):
        tsp.from_table(table)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_from_a_german_spreadsheet(tmp_path, encoding):
    rows = TABLE.set_axis(["Ort", "Breite", "Länge"], axis=1).to_csv(
        sep=";", decimal=",", index=False, lineterminator="\n"
    )
    (tmp_path / "orte.txt").write_text("Meine Reise\n\n" + rows, encoding=encoding)
    cities = tsp.read(tmp_path / "orte.txt", latitude="Breite", longitude="Länge")
    assert cities.points == approx(POINTS)
    assert cities.names[0] == "Zürich"


def test_a_workbook(tmp_path):
    TABLE.to_excel(tmp_path / "places.xlsx", index=False)
    assert tsp.read(tmp_path / "places.xlsx").points == approx(POINTS)
