"""An explorer beside `interact` drawing the same figure anew, both in a real kernel.

``python benchmarks/explorer.py``. The time is that of setting a slider, until the kernel has sent
the new picture.
"""

import json
import sys
from pathlib import Path

from timing import print_table

sys.path.insert(0, str(Path(__file__).parents[1]))

from nbformat.v4 import new_code_cell, new_notebook

from scripts.refresh import run

CODE = """
import json, statistics, time
import matplotlib.pyplot as plt
from ipywidgets import interact
from coursekit import data
from coursekit.figures import lines, style
from coursekit.figures.landscape import contour_map

x, y = data.load("age_height").to_numpy().T
surface = lines.cost_surface(x, y)

def line_beside(slope):
    _, (left, right) = plt.subplots(1, 2, figsize=(9, 3.6), dpi=100, layout="constrained")
    errors = lines.LinePanel(left, x, y).show((80, slope))
    left.set(title="The line and its errors")
    return right, errors

def bars(slope):
    right, errors = line_beside(slope)
    right.bar(x, errors**2, color=style.ERROR, width=0.6)
    right.set(title="What each example is charged", ylim=(0, 100), xticks=x)
    right.set(xlabel="age (years)", ylabel="squared error (cm²)")
    plt.show()

def contours(slope):
    right, _ = line_beside(slope)
    contour_map(right, *surface, lines.LEVELS)
    right.plot(80, slope, **style.CANDIDATE_MARK)
    right.set(title="Among the parameters it is a point")
    right.set(xlabel="intercept θ₀ (cm)", ylabel="slope θ₁ (cm a year)")
    plt.show()

report = {}
for anew, explorer in {bars: lines.error_explorer, contours: lines.parameter_explorer}.items():
    theirs = interact(anew, slope=(4.0, 9.0, 0.05)).widget.children[0]
    sliders = explorer(x, y).inputs["slope"], theirs
    times = [], []
    for index in range(1, 100, 4):
        for slider, taken in zip(sliders, times):
            change = ("value", 4 + index / 20) if slider is theirs else ("index", index)
            started = time.perf_counter()
            setattr(slider, *change)
            taken.append(time.perf_counter() - started)
    report[f"a line beside {anew.__name__}"] = [statistics.median(taken) for taken in times]
"""

if __name__ == "__main__":
    cells = [new_code_cell(CODE), new_code_cell("print(json.dumps(report))")]
    report = json.loads(run(new_notebook(cells=cells)).cells[-1].outputs[0].text)
    print_table(
        ["Figure, 900 × 360", "Explorer (ms)", "`interact` (ms)", "Ratio"],
        (
            [name, f"{1000 * ours:.1f}", f"{1000 * theirs:.0f}", f"1/{theirs / ours:.0f}"]
            for name, (ours, theirs) in report.items()
        ),
    )
