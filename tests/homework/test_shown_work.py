"""What a marker is shown: the cells of an answer, their outputs, and how they are typeset."""

import base64
import io
import re
from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st
from nbformat.v4 import new_code_cell, new_markdown_cell
from PIL import Image

from coursekit.homework.authoring.notebook import cells_of
from coursekit.homework.marks.marking import mark
from coursekit.homework.marks.prose import words_alone
from coursekit.homework.reports import guides, typesetting
from tests.homework.classroom import RIGHT, filled, marked, points, write_master, written_answers
from tests.homework.large_class import photograph

FULL = {"worst": 2, "typical": 3, "double": 1}


@pytest.fixture
def shown(master, handout, launcher):
    """The outputs of code cells that are put under the written answer."""

    def shown(*sources, above=""):
        notebook, work = filled(handout), {}
        notebook["cells"][9:9] = map(new_code_cell, sources)
        notebook["cells"].insert(3, new_code_cell(above))
        marks = mark(master, cells_of(notebook), launcher, work)
        assert points(marks) == FULL
        assert marks.written["why"].startswith(f"{RIGHT['why']}\n\n```python\n{sources[0]}\n```")
        return [outputs for _, outputs in work["why"][1:]]

    return shown


def test_prints_displays_values_and_errors_come_in_order(shown):
    markdown = "from IPython.display import Markdown\nprint(1)\ndisplay(Markdown('$x$'))\n2 + 3"
    assert shown(markdown, "7;", "print('so far')\n1 / 0") == [
        [("printed", "1\n"), ("text/markdown", "$x$"), ("text/plain", "5")],
        [],
        [("printed", "so far\n"), ("error", "Line 2: ZeroDivisionError: division by zero")],
    ]


def test_each_figure_is_shown_once_and_the_courses_own_are_drawn(shown):
    earlier = """from coursekit.figures import style
from coursekit.figures.picture import picture
early = picture(style.panels()[0], 'Empty axes.')"""
    twice = "import matplotlib.pyplot as plt\nplt.plot([1, 2])\nplt.show()\nplt.plot([2, 1]);"
    two, one, ((_, page),) = shown(twice, "fig, _ = plt.subplots()\nfig", "early", above=earlier)
    assert [kind for kind, _ in two + one] == ["image/png"] * 3 and two[0] != two[1]
    assert picture_in(typesetting.output("text/html", page)).width > 500


def test_endless_output_and_a_crash_are_cut_short(shown):
    ((_, text),), ((_, crash),) = shown("print('x' * 10**7)", "import os; os._exit(0)")
    assert len(text) < 21_000 and text.endswith("left out.]") and crash == "It ended Python."


def test_another_picture_under_the_same_name_is_another_answer(master, handout):
    def text(seed):
        notebook = filled(handout, why="See ![it](attachment:image.png)")
        notebook["cells"][8]["attachments"] = {"image.png": {"image/png": photograph(seed=seed)}}
        return written_answers(master, notebook)["why"]

    assert text(1) == text(1) != text(2) and len(text(1)) < 60
    assert words_alone(text(1)) == words_alone("See ![it](attachment:image.png)")


def test_a_photograph_in_the_text_does_not_make_a_notebook_too_long(master, handout):
    notebook = filled(handout, why=f"![](data:image/png;base64,{'A' * 6_000_000})")
    text = written_answers(master, notebook)["why"]
    assert re.fullmatch(r"!\[\]\(\[picture \w{8}\]\)", text)


def test_a_task_shows_the_work_below_it_and_a_question_the_untested_work_above(tmp_path):
    scheme = "Draw it.\n=== BEGIN MARK SCHEME ===\nOne for axes.\n=== END MARK SCHEME ==="
    cells = [
        marked("first()", "a", solution=True),
        new_markdown_cell("## Explain"),
        marked("So.", "why", 1, solution=True, text=True),
        marked(scheme, "task", 1, text=True, task=True, grade=False),
        marked("second()", "b", solution=True),
    ]
    master = write_master(tmp_path / "m.ipynb", cells)
    cells[3]["source"] = "Draw it."
    assert written_answers(master, {"cells": cells}) == {
        "why": "```python\nfirst()\n```\n\nSo.",
        "task": "```python\nsecond()\n```",
    }
    task = master.questions[1]
    assert guides.asked(master, task).striptags() == "Draw it."
    assert guides.guide(master, task).striptags() == "One for axes."


def picture_in(page):
    return Image.open(io.BytesIO(base64.b64decode(re.search(r'base64,([^"]*)', page)[1])))


def test_a_large_photograph_is_shrunk_and_a_broken_one_is_named():
    large = f"![](data:image/png;base64,{photograph((2000, 100))})"
    assert picture_in(typesetting.markdown(large)).size == (1600, 80)
    assert "cannot be shown" in typesetting.markdown(large.replace("base64,i", "base64,A"))
    assert "cannot be shown: plot.png" in typesetting.markdown("![](plot.png)")


@pytest.mark.parametrize(
    ("source", "part"),
    [
        (r"$\frac{a}{b_1}$ and $c_2$", "<mfrac>"),
        ("$$\nx^2\n$$", 'display="block"'),
        (r"$$\begin{aligned} a &= b \\ c &= d \end{aligned}$$", "<mtr>"),
        ("\\begin{align}a &= b\\end{align}", "<mtable"),
        (r"$\text{a<b}$", "<mtext>a&lt;b</mtext>"),
        (r"$\frac{1}{$", r"<code>$\frac{1}{$</code>"),
        (r"$\def\a{bb}\a$", r"<code>$\def\a{bb}\a$</code>"),
        ("`$x$`", "<code>$x$</code>"),
        ("x<sub>1</sub>", "x<sub>1</sub>"),
        ('a<BR/><font color = "red">b</font>', "a<br>b"),
        (r"$50\%$", "<mi>%</mi>"),
        ("[see](https://example.org/a)", '<a title="https://example.org/a">see</a>'),
    ],
)
def test_markdown_is_typeset_and_a_formula_that_cannot_be_stays_as_typed(source, part):
    assert part in typesetting.markdown(source)


@pytest.mark.parametrize(
    "words",
    [
        "If theta<y the slope is negative and if theta>y it is positive.",
        "So a<b and b>c.",
        "Here x<y and k=2 so z>1.",
        "<It never settles>",
        "Put a <title> on it.",
        "Waste costs $2, which is 29% of the $7 for a shortage.",
    ],
)
def test_words_that_look_like_a_tag_or_a_formulas_comment_are_all_shown(words):
    assert typesetting.markdown(words).striptags() == words


def test_a_comment_keeps_its_prices_and_its_tags_as_text():
    said = typesetting.comment("From $5 to $6 <b>, as $x^2$ says.")
    assert "From $5 to $6 &lt;b&gt;, as <math" in said
    assert typesetting.line("Use `a < $b$`, **not** $5.") == (
        "Use <code>a &lt; $b$</code>, <b>not</b> $5."
    )


class Tags(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.found = []
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        self.found.append((tag, dict(attributes)))


FRAGMENTS = """<img <a <math> <mtext> <svg> <style> <script> </math> </mtext> <table> <!-- --> > " '
    src=x src="//x" href=//x href="http://x" alt=" title=" onerror=x id=mark style=x class=cells
    $ $$ \\href{http://x}{a} \\text{ } ![a]( [a]( javascript:x ) ` <iframe <form> <meta <link"""


@given(st.lists(st.sampled_from([*FRAGMENTS.split(), "\n\n"]), min_size=8, max_size=30))
def test_no_mixture_of_tags_leaves_an_address_a_script_or_a_style(pieces):
    text = " ".join(pieces)
    for page in (typesetting.markdown(text), typesetting.output("text/html", text)):
        for tag, attributes in Tags(page).found:
            assert tag not in ("img", "svg", "style", "script", "iframe", "form", "meta", "link")
            assert not {"src", "href", "onerror", "id", "style"} & attributes.keys()
            assert attributes.get("class") != "cells"
