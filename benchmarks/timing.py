"""What the benchmarks share. Import it before NumPy: it holds the process to one thread."""

import os
from collections.abc import Callable, Iterable, Sequence
from time import perf_counter

for _library in ("OMP", "OPENBLAS", "MKL", "NUMBA"):
    os.environ[f"{_library}_NUM_THREADS"] = "1"
os.environ["COURSEKIT_PROGRESS"] = "off"


def best_times(*calls: Callable[[], object], repeats: int = 5) -> list[float]:
    """The shortest time of each call, in seconds. They take turns, so they share any noise."""
    best = [float("inf")] * len(calls)
    for _ in range(repeats):
        for index, call in enumerate(calls):
            started = perf_counter()
            call()
            best[index] = min(best[index], perf_counter() - started)
    return best


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a Markdown table, each row as soon as it is measured."""
    print("\n| " + " | ".join(header) + " |\n|" + " --- |" * len(header), flush=True)
    for row in rows:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
