"""An explorer in a notebook: the widget that answers the view's requests for frames."""

import gc
from functools import cache
from pathlib import Path
from time import perf_counter
from typing import TYPE_CHECKING, Any
from uuid import uuid4

import anywidget
import traitlets
from IPython import get_ipython

from coursekit.figures.explorer import frames
from coursekit.figures.picture import Picture

if TYPE_CHECKING:
    from coursekit.figures.explorer.explorer import Explorer

WIDGET = "application/vnd.jupyter.widget-view+json"
ASLEEP = "This is a saved picture. To wake the explorer, run the cells above it and then its own."


def source(name: str) -> str:
    """One of the view's files."""
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


@cache
def _set_libraries_aside() -> None:
    """Spare the garbage collector all that is loaded so far. Walking through it stalls a drag."""
    gc.freeze()


class Link(anywidget.AnyWidget):
    """Hands an explorer's description and first frame to the view, and then what it asks for."""

    _esm = source("view.js") + source("notebook.js")
    _css = source("view.css")
    setup = traitlets.Dict().tag(sync=True)
    at: Any = traitlets.List().tag(sync=True)  # the state to open in, also after a reload

    def __init__(self, explorer: "Explorer") -> None:
        _set_libraries_aside()
        self.explorer = explorer
        started = perf_counter()
        first = explorer.frame(explorer.state)
        took = 1000 * (perf_counter() - started)
        setup = explorer.describe() | {"name": uuid4().hex, "first": first, "took": took}
        super().__init__(setup=setup, at=list(explorer.state))
        self.on_msg(self._answer)

    def _answer(self, _: object, request: dict[str, Any], buffers: object) -> None:
        started = perf_counter()
        if "at" in request:
            self.explorer.state = tuple(request["at"])
            self.at = request["at"]
        if "ask" in request:
            packed = frames.pack([self._frame(state) for state in request["ask"]])
            self.send({"id": request["id"], "took": 1000 * (perf_counter() - started)}, [packed])

    def _frame(self, state: list[int]) -> dict[str, Any]:
        try:
            return self.explorer.frame(state)
        except Exception as error:  # It may come from the learner's own function.
            return {"state": state, "caption": f"There is no picture for these values: {error!r}"}

    def bundle(self, still: Picture) -> dict[str, Any]:
        """A cell's output, which stays a picture with a word on waking it when it is saved."""
        html = f'{still.html}<div style="line-height: 1.5"><i>{ASLEEP}</i></div>'
        shown = still._repr_mimebundle_()
        if _in_jupyterlab():
            # It would prefer a widget to the picture even when that widget's kernel has gone.
            # So it is given none, and the view finds this element and takes its place.
            name = self.setup["name"]
            live = f'<coursekit-live data-name="{name}"><div>{html}</div></coursekit-live>'
            return shown | {"text/html": live}
        view = {"version_major": 2, "version_minor": 0, "model_id": self.model_id}
        return shown | {"text/html": html, WIDGET: view}


def _in_jupyterlab() -> bool:
    """Whether the cell was run from JupyterLab or Notebook 7, which list the deleted cells."""
    request = getattr(get_ipython(), "parent_header", None) or {}
    return "deletedCells" in request.get("metadata", {})
