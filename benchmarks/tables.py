"""data.read_table, told nothing, beside pandas.read_csv given the right options.

python benchmarks/tables.py [--data FOLDER] [--megabytes 100]
"""

import argparse
import tempfile
from collections.abc import Iterator
from pathlib import Path

from timing import best_times, print_table  # isort: skip

import numpy as np
import pandas as pd

from coursekit import data

ROWS = 50_000  # This many are generated, and repeated up to the size wanted.
GERMAN = {"sep": ";", "decimal": ","}


def forms() -> Iterator[tuple[str, pd.DataFrame, str, dict, dict]]:
    """A name, a table, a title, the options to write it with, and those to read it with."""
    random = np.random.default_rng(0)
    numbers = pd.DataFrame(random.normal(100, 30, (ROWS, 10)).round(4)).add_prefix("x")
    counts = pd.DataFrame(random.integers(0, 100_000, (ROWS, 10))).add_prefix("n")
    penguins = data.load("penguins").sample(ROWS, replace=True, random_state=0)
    places = data.load("cities").sample(ROWS, replace=True, random_state=0)
    places["id"] = [f"{number:07}" for number in range(ROWS)]
    windows = GERMAN | {"encoding": "cp1252"}
    utf16 = {"sep": "\t", "encoding": "utf-16"}
    as_written = {"dtype": {"id": str}, "keep_default_na": False}
    yield "Decimals", numbers, "", {}, {}
    yield "Whole numbers", counts, "", {}, {}
    yield "Words, numbers and NA", penguins, "", {"na_rep": "NA"}, {}
    yield "Accented names and padded ids", places, "", {}, as_written
    yield "Title, semicolons, Windows", numbers, "Größen\n\n", windows, windows | {"skiprows": 2}
    yield "Tabs, UTF-16", numbers, "", utf16, utf16
    yield "Thousands marks", counts.map("{:,}.5".format), "", {}, {"thousands": ","}


def compare(name: str, path: Path, options: dict, repeats: int) -> list[str]:
    ours, theirs = best_times(
        lambda: data.read_table(path), lambda: pd.read_csv(path, **options), repeats=repeats
    )
    size = f"{path.stat().st_size / 1e6:.3g} MB"
    return [name, size, f"{ours:.3g} s", f"{theirs:.3g} s", f"{ours / theirs:.2f}"]


def generated(folder: Path, megabytes: float) -> Iterator[list[str]]:
    path = folder / "table.csv"
    for name, table, title, writing, reading in forms():
        encoding = writing.get("encoding", "utf-8")
        header, body = table.to_csv(index=False, **writing).split("\n", 1)
        copies = max(1, round(megabytes * 1e6 / len(body.encode(encoding))))
        path.write_bytes(f"{title}{header}\n{body * copies}".encode(encoding))
        yield compare(name, path, reading, repeats=3)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="a folder whose tables/ holds public CSV files")
    parser.add_argument("--megabytes", type=float, default=100)
    arguments = parser.parse_args()
    header = ["Table", "Size", "read_table", "read_csv", "Ratio"]
    with tempfile.TemporaryDirectory() as folder:
        print_table(header, generated(Path(folder), arguments.megabytes))
    if arguments.data:
        paths = sorted((arguments.data / "tables").glob("*.csv"))
        options = {"Howell1.csv": {"sep": ";"}}
        print_table(header, (compare(p.name, p, options.get(p.name, {}), 20) for p in paths))


if __name__ == "__main__":
    main()
