"""Run inside a lesson's kernel: move the real widgets, and remember what they showed."""

import re

import coursekit.figures.explorer

seen = []


def tour(explorer):
    """Move each control to both ends, then all to their first and last. Return every view."""
    views = {}
    limits = [axes.viewLim.bounds for axes in explorer.figure.axes]
    for name, widget in explorer.inputs.items():
        for end in (0, len(widget.options) - 1):
            widget.index = end
            views[name, end > 0] = explorer.view.value
        widget.index = explorer.controls[name].start_index
    for last in (False, True):
        for widget in explorer.inputs.values():
            widget.index = len(widget.options) - 1 if last else 0
        views["all", last] = explorer.view.value
    for name, widget in explorer.inputs.items():
        widget.index = explorer.controls[name].start_index
    assert limits == [axes.viewLim.bounds for axes in explorer.figure.axes], "the axes moved"
    return views


def visit(explorer):
    assert isinstance(explorer, coursekit.figures.explorer.Explorer)
    first, views = explorer.view.value, tour(explorer)
    assert explorer.view.value == first, "the picture depends on where the controls have been"
    for name in explorer.controls:
        low, high = (re.search(r'src="[^"]+"', views[name, end])[0] for end in (False, True))
        assert low != high, f"{name} does not change the picture"
    seen.append((explorer, views))


def revisit():
    for explorer, views in seen:
        assert tour(explorer) == views, f"a later cell changed this explorer: {explorer.alt}"
