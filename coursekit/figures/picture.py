"""A finished figure with its alt text, as a notebook shows and saves it."""

import base64
import io
from dataclasses import dataclass
from html import escape
from typing import Any

from matplotlib.figure import Figure
from PIL import Image

SHARPNESS = 1.5  # image pixels for each pixel of the page, in a still picture


@dataclass(frozen=True, repr=False)
class Picture:
    """A PNG, the words that stand in for it, its size on the page, and a caption."""

    png: bytes
    alt: str
    width: int
    height: int
    caption: str = ""

    @property
    def html(self) -> str:
        # JupyterLab drops alt text given as output metadata, so the picture travels as HTML.
        return (
            f'<img src="data:image/png;base64,{base64.b64encode(self.png).decode()}" '
            f'alt="{escape(self.alt)}" width="{self.width}" decoding="sync" style="height: auto; '
            f'max-width: 100%; aspect-ratio: {self.width} / {self.height}; display: block">'
        ) + (self.caption and f'<div style="line-height: 1.5">{escape(self.caption)}</div>')

    def __repr__(self) -> str:
        return f"[{self.alt}] {self.caption}".rstrip()

    def _repr_mimebundle_(self, **_: object) -> dict[str, Any]:
        png = base64.b64encode(self.png).decode()
        return {"text/plain": repr(self), "text/html": self.html, "image/png": png}


def picture(figure: Figure, alt: str) -> Picture:
    """Draw `figure`. `alt` says what it shows, for a reader who cannot see it."""
    width, height = page_size(figure)
    figure.set_dpi(figure.dpi * SHARPNESS)
    figure.canvas.draw()
    return Picture(encode(figure, effort=6), alt, width, height)


def page_size(figure: Figure) -> tuple[int, int]:
    """The figure's width and height. Some versions of matplotlib take 4.6 × 100 to be 459."""
    return round(figure.bbox.width), round(figure.bbox.height)


def encode(figure: Figure, *, effort: int) -> bytes:
    """The pixels now on the figure's canvas as a PNG of 256 colours, which is quick and small."""
    pixels = figure.canvas.buffer_rgba()  # type: ignore[attr-defined]
    image = Image.frombuffer(
        "RGBA", (pixels.shape[1], pixels.shape[0]), pixels, "raw", "RGBA", 0, 1
    )
    indexed = image.quantize(256, Image.Quantize.FASTOCTREE)
    # Quantising averages white with its near neighbours, which would leave the page a pale grey.
    palette, page = indexed.getpalette("RGB") or [], 3 * indexed.crop((0, 0, 1, 1)).tobytes()[0]
    palette[page : page + 3] = [255, 255, 255]
    indexed.putpalette(palette)
    file = io.BytesIO()
    indexed.save(file, "PNG", compress_level=effort)
    return file.getvalue()
