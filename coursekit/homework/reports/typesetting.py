"""Markdown, formulas, code and pictures as HTML that needs no script, font or network.

All of it may be a student's. What comes out has passed a list of allowed tags and attributes, in
which no address can stand but that of a picture held in the page itself.
"""

import base64
import html
import io
import re
from collections.abc import Mapping
from functools import cache, lru_cache
from typing import Any
from urllib.parse import unquote
from xml.etree import ElementTree

import nh3
import pygments
from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markupsafe import Markup, escape
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from PIL import Image, ImageOps
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer
from pygments.token import STANDARD_TYPES

from coursekit.homework.authoring.notebook import PASTED

LONGEST_TEXT = 50_000  # longer text is shown as it was typed
LONGEST_FORMULA = 3_000
LARGEST_PICTURE = 300_000  # characters. A larger one is shrunk to fit WIDEST.
WIDEST = 1_600

PICTURE = re.compile(r"data:image/(png|jpeg|jpg|gif|webp|svg\+xml);base64,[A-Za-z0-9+/=]+")
_TAGS = """a b blockquote br caption center code dd del details div dl dt em figcaption figure h1 h2
    h3 h4 h5 h6 hr i img ins kbd li mark ol p pre s samp small span strong sub summary sup table
    tbody td tfoot th thead tr tt u ul var"""
_MATH_TAGS = """math menclose mfrac mi mmultiscripts mn mo mover mpadded mphantom mprescripts mroot
    mrow mspace msqrt mstyle msub msubsup msup mtable mtd mtext mtr munder munderover"""
_MATH_ATTRIBUTES = """accent accentunder alttext columnalign display displaystyle fence form largeop
    linebreak linethickness lspace mathcolor mathvariant maxsize minsize movablelimits notation
    rspace scriptlevel separator stretchy width"""
_MACROS = re.compile(r"\\(def|let|(re)?new(command|environment))(?![a-zA-Z])")
_TEX_COMMENT = re.compile(r"(?<!\\)%")  # which would hide the words between two prices
# The < of "if x<y then ... and x>y". A tag is a known name alone, or has an attribute with a value.
_LESS_THAN = re.compile(
    rf"<(?=[a-z])(?!(?:{'|'.join(f'{_TAGS} {_MATH_TAGS} style script'.split())})\s*/?>"
    r"|[\w:-]+\s+[\w:-]+\s*=|details open)",
    re.IGNORECASE,
)
_IN_A_LINE = re.compile(r"`([^`]+)`|\$([^\s$](?:[^$\n]*[^\s$])?)\$(?!\d)")


def markdown(source: str, attachments: Mapping[str, str] | None = None) -> Markup:
    """A Markdown cell as Jupyter shows it. `attachments` has its pictures as data, by name."""
    pictures = dict(attachments or {})

    def set_aside(found: re.Match[str]) -> str:
        pictures[name := f"pasted-{len(pictures)}"] = found[0]
        return f"attachment:{name}"

    source = PASTED.sub(set_aside, source)
    if len(source) > LONGEST_TEXT:
        return printed(source)
    return _clean(_parser(notebook=True).render(source), pictures)


@lru_cache(1024)
def comment(source: str) -> Markup:
    """A marker's words. Markdown and formulas are typeset, and a tag or a price stays text."""
    return _clean(_parser(notebook=False).render(source), {})


@lru_cache(1024)
def line(text: str) -> Markup:
    """A heading or a diagnosis, with its `code`, its $formulas$ and its **bold** words."""
    words, *rest = _IN_A_LINE.split(text)
    pieces = [str(escape(words))]
    for source, tex, words in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        pieces += [f"<code>{escape(source)}</code>" if source else _formula(tex), escape(words)]
    bold = re.sub(r"(?<!\S)\*\*(\w[^*<\n]*)\*\*(?!\w)", r"<b>\1</b>", "".join(pieces))
    return _clean(bold, {})


def code(source: str) -> Markup:
    """A code cell."""
    inside = _highlighted(source, "python") if len(source) <= LONGEST_TEXT else escape(source)
    return Markup(f'<pre class="code"><code>{inside}</code></pre>')


def printed(text: str, kind: str = "printed") -> Markup:
    """Text as a terminal would leave it, without its colours."""
    text = re.sub(r"\x1b\[[0-9;]*[A-Za-z]", "", text)
    lines = (row.rstrip("\r").rpartition("\r")[2] for row in text.rstrip().split("\n"))
    return Markup('<pre class="{}">{}</pre>').format(kind, "\n".join(lines))


def output(kind: str, content: str) -> Markup:
    """One output of a code cell, by its media type."""
    if kind.startswith("image/"):
        if kind == "image/svg+xml":
            content = base64.b64encode(content.encode("utf-8", "replace")).decode()
        return markdown("![An output](attachment:0)", {"0": f"data:{kind};base64,{content}"})
    if kind == "text/html":
        return _clean(content, {})
    if kind in ("text/markdown", "text/latex"):
        return markdown(content)
    return printed(content, "error" if kind == "error" else "printed")


@cache
def _parser(*, notebook: bool) -> MarkdownIt:
    options = {"html": notebook, "breaks": not notebook, "highlight": _highlighted}
    parser = MarkdownIt("commonmark", options).enable(["table", "strikethrough"])
    parser.use(amsmath_plugin).use(
        dollarmath_plugin,
        allow_labels=False,
        allow_space=notebook,
        allow_digits=notebook,
        double_inline=True,
    )

    def formula(_: Any, tokens: Any, at: int, *__: Any) -> str:
        return _formula(tokens[at].content, block=tokens[at].type != "math_inline")

    def tags(_: Any, tokens: Any, at: int, *__: Any) -> str:
        return _LESS_THAN.sub("&lt;", tokens[at].content)

    for rule in ("html_inline", "html_block"):
        parser.add_render_rule(rule, tags)
    for rule in ("math_inline", "math_inline_double", "math_block", "amsmath"):
        parser.add_render_rule(rule, formula)
    return parser


def _highlighted(source: str, language: str, *_: str) -> str:
    if language not in ("python", "py"):
        return ""
    return str(pygments.highlight(source, PythonLexer(), HtmlFormatter(nowrap=True))).rstrip("\n")


def _formula(tex: str, *, block: bool = False) -> str:
    """MathML, or else the formula as it was typed. Macros could multiply it without end."""
    as_typed = f"<code>${escape(tex)}$</code>"
    if len(tex) > LONGEST_FORMULA or _MACROS.search(tex) or _TEX_COMMENT.search(tex):
        return as_typed
    known = re.sub(r"(\\(?:begin|end))\{(?:align|aligned|eqnarray\*?)\}", r"\1{align*}", tex)
    try:
        root = convert_to_element(known, display="block" if block else "inline")
        for element in root.iter():  # its symbols are entities, and its text is not escaped
            element.text = html.unescape(element.text or "")
        for power in root.iter("msup"):  # a font's prime is raised already
            power.tag = "mrow" if power[1].text in ("′", "″", "‴") else "msup"
        root.set("alttext", tex.strip())
        return ElementTree.tostring(root, encoding="unicode")
    except Exception:  # the converter has no one kind of error
        return as_typed


def _clean(unsafe: str, pictures: Mapping[str, str]) -> Markup:
    """The allowed part of any HTML. A link or a picture from elsewhere becomes its address."""
    unused = dict(pictures)  # each is shown once, so a short text cannot make a huge page

    def picture(found: re.Match[str]) -> str:
        source = re.search(r' src="([^"]*)"', found[0])
        address = html.unescape(source[1]) if source else ""
        name = address.removeprefix("attachment:")
        data = _fitted(unused.pop(name, "") or unused.pop(unquote(name), "") or address)
        if source and data:
            return found[0].replace(source[0], f' src="{data}"')
        return f'<span class="absent">[A picture that cannot be shown: {escape(name[:80])}]</span>'

    # The cleaner quotes every attribute and leaves no < in one, so a pattern finds its tags.
    clean = _cleaner().clean(unsafe.encode("utf-8", "replace").decode())
    clean = re.sub(r'<img(?: [a-z]+="[^"]*")*>', picture, clean)
    clean = re.sub(r'<a href="([^"]*)">', r'<a title="\1">', clean)
    return Markup(clean)


@cache
def _cleaner() -> nh3.Cleaner:
    attributes = {tag: set(_MATH_ATTRIBUTES.split()) for tag in _MATH_TAGS.split()}
    attributes |= dict.fromkeys(("td", "th"), {"colspan", "rowspan"})
    attributes |= {"*": set(), "a": {"href"}, "img": {"src", "alt", "width"}, "ol": {"start"}}
    return nh3.Cleaner(
        tags={*_TAGS.split(), *_MATH_TAGS.split()},
        attributes=attributes,
        attribute_filter=lambda tag, name, value: value.replace("<", "\\lt " * (tag == "math")),
        allowed_classes={"span": set(STANDARD_TYPES.values())},
        url_schemes={"attachment", "data", "http", "https", "mailto"},
        link_rel=None,
    )


def _fitted(address: str) -> str:
    """A picture's data, made smaller if it is a large photograph; nothing for any other address."""
    address = address.replace("\n", "")
    if not (found := PICTURE.fullmatch(address)):
        return ""
    if len(address) <= LARGEST_PICTURE or found[1] == "svg+xml":
        return address if len(address) <= 10 * LARGEST_PICTURE else ""
    file = io.BytesIO()
    try:
        content = io.BytesIO(base64.b64decode(address.partition(",")[2]))
        with Image.open(content, formats=("PNG", "JPEG", "GIF", "WEBP")) as large:
            if large.width * large.height > 80_000_000:
                return ""
            large.thumbnail((WIDEST, WIDEST))
            upright = ImageOps.exif_transpose(large).convert("RGBA")
        paper = Image.new("RGB", upright.size, "white")
        paper.paste(upright, mask=upright)
        paper.save(file, "JPEG", quality=80)
    except Exception:  # each format has errors of its own
        return ""
    return f"data:image/jpeg;base64,{base64.b64encode(file.getvalue()).decode()}"
