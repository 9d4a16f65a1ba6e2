"""The outcomes of many runs of a random method."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes

from coursekit.figures import style


def draw_runs(axes: Axes, outcomes: Mapping[str, Sequence[float]], measure: str) -> None:
    """A row for each method: a dot for each run's `measure`, and a bar at their median."""
    for row, runs in enumerate(outcomes.values()):
        heights = row + np.linspace(-0.25, 0.25, len(runs))
        axes.plot(runs, heights, "o", ms=5, color=style.CANDIDATE)
        axes.plot(np.median(runs), row, "|", color=style.INK, ms=34, mew=2, zorder=1)
        axes.axhline(row + 0.5, color=style.FAINT, lw=0.8)
    axes.set_yticks(range(len(outcomes)), list(outcomes))
    axes.set(ylim=(len(outcomes) - 0.5, -0.5))
    axes.set(xlabel=f"{measure}: one dot a run, a bar at the median")
