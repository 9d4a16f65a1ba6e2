"""The look of every figure. The same thing has the same colour in every lesson."""

from typing import Any

import matplotlib
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure

# Okabe and Ito's palette, which stays distinct under the common kinds of colour blindness.
INK = "#222222"
GREY = "#8A8A8A"
FAINT = "#DADADA"
BLUE = "#0072B2"
SKY = "#56B4E9"
GREEN = "#009E73"
ORANGE = "#E69F00"
RED = "#D55E00"
PURPLE = "#CC79A7"

DATA = INK  # what is given: examples, shops, vertices, cities
CANDIDATE = BLUE  # what is being tried: a line, a boundary, a drawing's edges, a tour
RIVAL = PURPLE  # a second candidate, dashed
ERROR = RED  # what the cost charges for: errors, mistakes, crossings
BEST = GREEN  # the optimum, or the best found
PATH = ORANGE  # the trail of a search
COST = INK  # a cost drawn as a curve
LANDSCAPE = LinearSegmentedColormap.from_list("cost", ["#FFFFFF", "#93A5B8"])  # low to high

BEST_MARK: dict[str, Any] = {"marker": "*", "ms": 15, "color": BEST, "mec": "white", "ls": ""}
CANDIDATE_MARK: dict[str, Any] = {"marker": "D", "ms": 8, "color": CANDIDATE, "ls": ""}
DATA_MARK: dict[str, Any] = {"marker": "o", "ms": 6, "color": DATA, "ls": ""}
LABEL_MARKS: tuple[dict[str, Any], ...] = (
    {"marker": "o", "ms": 5.5, "color": SKY, "mec": INK, "mew": 0.5, "ls": ""},  # label 0
    {"marker": "^", "ms": 6.5, "color": ORANGE, "mec": INK, "mew": 0.5, "ls": ""},  # label 1
)

matplotlib.rcParams.update(
    {
        "font.size": 10.5,
        "text.color": INK,
        "axes.titlesize": 11,
        "axes.titlelocation": "left",
        "axes.edgecolor": GREY,
        "axes.labelcolor": INK,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.prop_cycle": f"cycler(color={[BLUE, ORANGE, GREEN, PURPLE, RED, SKY]})",
        "xtick.color": GREY,
        "ytick.color": GREY,
        "xtick.labelcolor": INK,
        "ytick.labelcolor": INK,
        "legend.frameon": False,
        "legend.fontsize": 10,
        "lines.linewidth": 2,
    }
)


def panels(
    columns: int = 1, rows: int = 1, *, width: float = 0, height: float = 3.6, **options: Any
) -> tuple[Figure, Any]:
    """A figure and its axes, as `pyplot.subplots` gives them but unknown to pyplot.

    Sizes are in hundreds of pixels on the page. One panel is 6 wide, and several share 9.
    """
    size = (width or (6 if columns == 1 else 9), height)
    figure = Figure(figsize=size, dpi=100, layout="constrained", facecolor="white")
    FigureCanvasAgg(figure)
    return figure, figure.subplots(rows, columns, **options)
