"""How long Stop takes in each solver, with real interrupts sent by another process.

Run it as ``python benchmarks/stopping.py [WORD ...]``, for the cases whose names hold a WORD. It
needs Linux or macOS, and about eight minutes. Every case has a process of its own.

Longest deaf spell
    One run gets an interrupt every 20 ms, and only notes when each arrives. This is the longest
    wait between two, so it covers every moment of that run.
Slowest stop
    Further runs are really stopped, at moments spread over that time. This is the longest from an
    interrupt until the caller has control again. A run that ignores one shows "lost".

A "first use" has a new process and an empty numba cache for each run. Once stopped, it is run
again to its end, which shows that the interrupt broke nothing.
"""

import math
import os
import signal
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from functools import partial
from time import monotonic, sleep

from timing import print_table

# isort: split
import networkx as nx
import numpy as np

from coursekit import drawing, optimize, regression, svm, tsp

LONGEST, MOMENTS = 12.0, 5  # No run is watched for longer than this many seconds.
random = np.random.default_rng(0)


def labelled(m, n):
    X = random.normal(size=(m, n))
    return X, np.sin(2 * X[:, 0]) + X[:, 1] + random.normal(size=m) > 0


def measured(m, n):
    X = random.normal(size=(m, n))
    return X, X @ random.normal(size=n) + random.normal(size=m)


def slope(theta, X, y):
    return (X @ theta - y) @ X / len(y)


def small_parts(n):
    return nx.gnm_random_graph(n, 2 * n // 5, seed=0)


def roads(n):
    return tsp.from_matrix(random.integers(1, 1000, (n, n)) * (1 - np.eye(n)))


kernel_fit = partial(svm.fit, kernel="rbf")
# Each makes its data, and returns the call to stop.
CASES = {
    "svm, linear, 2,000,000 × 20": lambda: partial(svm.fit, *labelled(2_000_000, 20)),
    "svm, linear, 5,000 × 3,000": lambda: partial(svm.fit, *labelled(5_000, 3_000)),
    "svm, kernel, 50,000 × 20": lambda: partial(kernel_fit, *labelled(50_000, 20)),
    "svm, kernel, 60,000 × 20, 4,000 landmarks": lambda: partial(
        kernel_fit, *labelled(60_000, 20), landmarks=4_000
    ),
    "regression.fit, 1,500 × 5,000": lambda: partial(
        regression.fit, *measured(1_500, 5_000), penalty=1
    ),
    "regression.lasso, 6,000 × 5,000": lambda: partial(
        regression.lasso, *measured(6_000, 5_000), penalty=1
    ),
    "optimize.gradient_descent, 1,000,000 parameters": lambda: partial(
        optimize.gradient_descent, np.sin, random.normal(size=10**6), max_steps=200
    ),
    "optimize.minibatch_descent, 2,000,000 × 20": lambda: partial(
        optimize.minibatch_descent, slope, np.zeros(20), *measured(2_000_000, 20), epochs=2
    ),
    "optimize.anneal, restarted": lambda: partial(
        optimize.restart,
        lambda rng: optimize.anneal(abs, 9, lambda x, rng: x + rng.normal(), seed=rng),
        50,
    ),
    "force_directed, grid of 90,000": lambda: partial(
        drawing.force_directed, nx.grid_2d_graph(300, 300), steps=40
    ),
    "force_directed, 100,000 in small parts": lambda: partial(
        drawing.force_directed, small_parts(100_000)
    ),
    "untangle, 5,000 with 20,000 edges": lambda: partial(
        drawing.untangle, nx.gnm_random_graph(5_000, 20_000, seed=0), steps=20_000
    ),
    "tsp, 200,000 cities": lambda: partial(tsp.anneal, random.random((200_000, 2)), seconds=5),
    "tsp, 1,000,000 cities": lambda: partial(tsp.anneal, random.random((10**6, 2))),
    "tsp, 5,000 in herds": lambda: partial(tsp.anneal, random.random((5_000, 2)), seconds=8),
    "tsp, 3,000 with one-way roads": lambda: partial(tsp.anneal, roads(3_000), seconds=4),
    "tsp, 300 in a strip": lambda: partial(tsp.anneal, random.random((300, 2)) * [100, 0.1]),
    "svm, first use": lambda: partial(kernel_fit, *labelled(1_000, 5)),
    "force_directed, first use": lambda: partial(drawing.force_directed, nx.path_graph(400)),
    "untangle, first use": lambda: partial(drawing.untangle, nx.petersen_graph(), steps=100),
    "tsp, first use": lambda: partial(tsp.anneal, random.random((50, 2)), steps=100),
}


def press(process, moments):
    """Interrupt `process` at each of the `moments`, and return when the last was really sent."""
    for moment in moments:
        sleep(max(0.0, moment - monotonic()))
        sent = monotonic()
        os.kill(process, signal.SIGINT)
    return sent


def deaf_spell(call, hand):
    """The longest time for which `call` noticed no interrupt, and how long it was watched."""
    heard, presses = [monotonic()], []

    def note(*_):
        heard.append(monotonic())
        if heard[-1] > heard[0] + LONGEST >= heard[-2]:
            raise SystemExit  # Unlike an interrupt, no solver catches it.

    signal.signal(signal.SIGINT, note)
    for start in np.arange(heard[0], heard[0] + LONGEST + 0.2, 0.1):
        presses.append(hand.submit(press, os.getpid(), start + np.arange(5) / 50))
    with suppress(SystemExit):
        call()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    heard.append(monotonic())
    for each in [each for each in presses if not each.cancel()]:
        each.result()
    return np.diff(heard).max(), min(heard[-1] - heard[0], LONGEST)


def stop(call, hand, delay):
    """The time that `call` takes to give way to an interrupt, or infinity if it never does."""
    heard = []

    def interrupt(*_):
        heard.append(True)
        raise KeyboardInterrupt

    signal.signal(signal.SIGINT, interrupt)
    pressed = hand.submit(press, os.getpid(), [monotonic() + delay])
    try:
        call()
    except KeyboardInterrupt:
        return monotonic() - pressed.result()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    pressed.result()
    return math.inf if heard else 0.0


def child(name, *delays):
    """Print the deaf spell and the time watched, or else the slowest stop after these delays."""
    with ProcessPoolExecutor(1) as hand:
        hand.submit(int).result()
        call = CASES[name]()
        if not delays:
            print(*deaf_spell(call, hand))
            return
        print(max(stop(call, hand, float(delay)) for delay in delays))
        if "first use" in name:
            call()


def in_child(name, *delays):
    with tempfile.TemporaryDirectory() as empty:
        cache = {"NUMBA_CACHE_DIR": empty} if "first use" in name else {}
        command = [sys.executable, __file__, "--child", name, *map(str, delays)]
        return [*map(float, subprocess.check_output(command, env=os.environ | cache).split())]


def row(name):
    deaf, watched = in_child(name)
    delays = watched * np.linspace(0.15, 0.95, MOMENTS) ** 2
    groups = delays[:, None] if "first use" in name else [delays]
    slowest = max(in_child(name, *group)[0] for group in groups)
    return (
        name,
        f"{watched:.1f}",
        f"{deaf:.2f}",
        "lost" if slowest == math.inf else f"{slowest:.2f}",
    )


if __name__ == "__main__":
    if sys.argv[1:2] == ["--child"]:
        child(*sys.argv[2:])
    else:
        names = [name for name in CASES if any(word in name for word in sys.argv[1:] or [""])]
        header = ["Solver", "Watched, s", "Longest deaf spell, s", "Slowest stop, s"]
        print_table(header, map(row, names))
