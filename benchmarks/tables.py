"""data.read_table, told nothing, beside pandas.read_csv given the right options.

python benchmarks/tables.py [--data FOLDER] [--megabytes 100] [--seed 0]

"Encoding" is the part of read_table's time in which charset-normalizer names the file's encoding.
"""

import argparse
import csv
import tempfile
from collections.abc import Iterator
from pathlib import Path

from timing import best_times, print_table  # isort: skip

import numpy as np
import pandas as pd

from coursekit import data
from coursekit.text import open_text

ROWS = 50_000  # This many are generated, and repeated up to the size wanted.
GERMAN = {"sep": ";", "decimal": ","}


def forms(seed: int) -> Iterator[tuple[str, str, str, dict]]:
    """A name, the text that comes once, the rows to repeat, and the options to read it with."""

    def written(table: pd.DataFrame, title: str = "", **options: object) -> tuple[str, str]:
        header, rows = table.to_csv(index=False, **options).split("\n", 1)
        return f"{title}{header}\n", rows

    random = np.random.default_rng(seed)
    precise = pd.DataFrame(random.normal(100, 30, (ROWS, 10))).add_prefix("x")
    numbers = precise.round(4)
    counts = pd.DataFrame(random.integers(0, 100_000, (ROWS, 10))).add_prefix("n")
    penguins = data.load("penguins").sample(ROWS, replace=True, random_state=seed)
    places = data.load("cities").sample(ROWS, replace=True, random_state=seed)
    places["id"] = [f"{number:07}" for number in range(ROWS)]
    log = numbers.iloc[:, :3].assign(time=pd.date_range("2020", periods=ROWS, freq="min"))
    notes = penguins.assign(note=random.choice(["fine, really", 'said "no"', "two\nlines"], ROWS))
    late = numbers.assign(x0=numbers["x0"].mask(numbers.index < 1000))
    wide = pd.DataFrame(random.normal(size=(500, 1000)).round(4)).add_prefix("x")

    yield "Decimals", *written(numbers), {}
    yield "Decimals of 17 digits", *written(precise), {}
    yield "Whole numbers", *written(counts), {}
    yield "Thousands marks", *written(counts.map("{:,}.5".format)), {"thousands": ","}
    yield "A column that starts late", *written(late), {}
    yield "1,000 columns", *written(wide), {}
    header, rows = written(numbers)
    yield "Blank lines here and there", header, rows.replace("77\n", "77\n\n"), {}
    yield "Rows of commas alone", header, rows.replace("77\n", "77\n,,,,,,,,,\n"), {}
    yield "Times and decimals", *written(log), {}
    yield "Words, numbers and NA", *written(penguins, na_rep="NA"), {}
    yield "Quoted words, as from R", *written(penguins, quoting=csv.QUOTE_NONNUMERIC), {}
    header, rows = written(penguins)
    yield "A space after each comma", header, rows.replace(",", ", "), {"skipinitialspace": True}
    yield "Line breaks inside cells", *written(notes), {}
    as_written = {"dtype": {"id": str}, "keep_default_na": False}
    yield "Accented names and padded ids", *written(places), as_written
    windows = GERMAN | {"encoding": "cp1252", "skiprows": 2}
    yield "Title, semicolons, Windows", *written(numbers, "Größen\n\n", **GERMAN), windows
    yield "Tabs, UTF-16", *written(numbers, sep="\t"), {"sep": "\t", "encoding": "utf-16"}


def compare(name: str, path: Path, options: dict, repeats: int) -> list[str]:
    ours, encoding, theirs = best_times(
        lambda: data.read_table(path),
        lambda: open_text(path).close(),
        lambda: pd.read_csv(path, **options),
        repeats=repeats,
    )
    times = (f"{1000 * each:.{1 if theirs < 0.01 else 0}f}" for each in (ours, encoding, theirs))
    ratios = (f"{each / theirs:.2f}" for each in (ours, ours - encoding))
    return [name, f"{path.stat().st_size / 1e6:.3g}", *times, *ratios]


def generated(folder: Path, megabytes: float, seed: int) -> Iterator[list[str]]:
    path = folder / "table.csv"
    for name, top, rows, options in forms(seed):
        encoding = options.get("encoding", "utf-8")
        copies = max(1, round(megabytes * 1e6 / len(rows.encode(encoding))))
        path.write_bytes((top + rows * copies).encode(encoding))
        yield compare(name, path, options, repeats=5)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="a folder whose tables/ holds public CSV files")
    parser.add_argument("--megabytes", type=float, default=100)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    header = ["Table", "MB", "read_table, ms", "Encoding, ms", "read_csv, ms"]
    header += ["Ratio", "Ratio without encoding"]
    with tempfile.TemporaryDirectory() as folder:
        print_table(header, generated(Path(folder), arguments.megabytes, arguments.seed))
    if arguments.data:
        paths = sorted((arguments.data / "tables").glob("*.csv"))
        options = {"Howell1.csv": {"sep": ";"}}
        print_table(header, (compare(p.name, p, options.get(p.name, {}), 20) for p in paths))


if __name__ == "__main__":
    main()
