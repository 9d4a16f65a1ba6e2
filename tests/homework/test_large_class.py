"""A week with a class of 180, and the marking pages as a marker uses them, in Chromium."""

import json
import re
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from axe_playwright_python.sync_playwright import Axe
from nbformat.v4 import new_code_cell
from playwright.sync_api import expect

from tests.homework import large_class
from tests.homework.classroom import TRUST, read_csv, run, write_master
from tests.homework.large_class import COLUMN, canvas_name, essay, work, write_zip
from tests.lessons.browser import chromium


@pytest.fixture(scope="module")
def browser():
    with chromium() as page:
        yield page.context.browser


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    return write_master(tmp_path_factory.mktemp("tiny") / "hw0.ipynb", large_class.master_cells())


def grade(master, source, out, *options):
    result = run("grade", master.path, source, "--out", out, *options, *TRUST)
    assert result.exit_code == 0, result.output
    return result.output


class Marker:
    """Someone at a browser of their own."""

    def __init__(self, browser, name, out):
        self.context, self.name, self.folder = browser.new_context(), name, out / "marking"

    def open(self, question, share="1/1"):
        for tab in self.context.pages:
            tab.close()
        self.page = self.context.new_page()
        self.page.goto((self.folder / f"{question}.html").as_uri())
        self.page.fill("#marker", self.name)
        self.page.select_option("#share", share)
        return self.page

    def type(self, *keys):
        for key in keys:
            named = key in ("Tab", "Enter", "ArrowDown", "ArrowUp")
            (self.page.keyboard.press if named else self.page.keyboard.insert_text)(key)

    def mark_all(self, mark_for):
        """Give each answer that waits a mark, by the number in it, and return those numbers."""
        seen = []
        look = "() => [progress.textContent, document.getElementById('answer').textContent]"
        while True:
            progress, text = self.page.evaluate(look)
            if re.match(r"(\d+) of \1 ", progress):
                return seen
            seen.append(int(re.search(r"Essay (\d+)|$", text)[1] or 0))
            self.type(str(mark_for(seen[-1])), "Enter")

    def find(self, student):
        self.page.check("#names")
        (label,) = self.page.locator("option", has_text=f"({student})").all_inner_texts()
        self.page.select_option("#jump", label=label)
        self.page.locator("#mark").select_text()

    def save(self):
        with self.page.expect_download() as download:
            self.page.keyboard.press("Control+s")
        path = self.folder / download.value.suggested_filename
        download.value.save_as(path)
        return path


def test_a_class_of_180_goes_from_the_zip_to_the_gradebook_and_back_to_canvas(
    tiny, browser, tmp_path
):
    late, wrong, plotted, copiers = range(170, 178), range(0, 180, 9), range(20, 26), range(30, 36)
    files = {
        canvas_name(n, late=n in late): work(
            tiny, n, right=n not in wrong, plot=n in plotted, why=essay(30 if n in copiers else n)
        )
        for n in range(179)  # the last comes later
    }
    files[canvas_name(1)] = json.dumps(files[canvas_name(1)]).encode()[:300]
    files[canvas_name(2)]["cells"][3]["source"] = "def double(x:"
    out, export = tmp_path / "out", large_class.canvas_export(tmp_path / "export.csv", 180)
    lists = ("--roster", export, "--gradebook", export, "--late-penalty", "20%")
    said = grade(tiny, write_zip(tmp_path / "class.zip", files), out, *lists)
    assert "Graded 178 of 179 files" in said and "Late files: 8" in said and "0 filled in" in said

    markers = [Marker(browser, name, out) for name in ("A", "B", "C")]
    shares = []
    for number, marker in enumerate(markers, 1):
        marker.open("why", f"{number}/3")
        shares.append(marker.mark_all(lambda essay: essay % 5))
        assert marker.save().stat().st_size < 10_000
    assert sorted(map(len, shares)) == [59, 59, 60] and shares[0] != sorted(shares[0])
    first, second, third = markers
    disputed = next(n for n in shares[0] if 60 < n < 170 and n % 5)
    second.open("why")
    second.find(f"s{disputed}")
    second.type("0", "Tab", "Is it a minimum? Look at $J''$.")
    second.save()
    page = third.open("plot")
    assert page.locator("#answer img").evaluate("img => img.decode().then(() => img.width)") > 300
    assert len(third.mark_all(lambda _: 2.5)) == 6
    third.save()

    # One sends the same essay with mended code, one a new essay, and one a first file.
    more = {
        canvas_name(9, late=True, upload=9500): work(tiny, 9),
        canvas_name(4, late=True, upload=9500): work(tiny, 4, why=essay(1003)),
        canvas_name(179, late=True): work(tiny, 179),
    }
    with (out / "adjustments.csv").open("a", encoding="utf-8") as sheet:
        sheet.write("s2,double,2,A bracket was missing\ns170,extension,,Ill\ns1,total,5,On paper\n")
    said = grade(tiny, write_zip(tmp_path / "late.zip", more), out)
    assert "(3 run now)" in said and f"s{disputed}: markers disagree" in said
    assert "177 filled in" in said

    page = first.open("why")
    expect(page.locator("#progress")).to_have_text("176 of 179 marked · 1 in conflict")
    first.find(f"s{disputed}")
    expect(page.locator("#notices button")).to_have_text([f"{disputed % 5} (A)", "0 (B)"])
    page.locator("#notices button").first.click()
    first.type("Enter")
    assert sorted(first.mark_all(lambda essay: essay % 5)) == [179, 1003]
    first.save()
    said = grade(tiny, tmp_path / "class.zip", out)
    assert "(0 run now)" in said and "180 filled in" in said and "180 to upload to Canvas" in said

    expected = {
        n: 3 * (n not in wrong) + (0 if n in copiers else n % 5) + 2.5 * (n in plotted)
        for n in range(180)
    }
    expected |= {1: 5, 2: 2 + 2, 4: 3 + 3, 9: 3 + 4}
    expected |= {n: max(0, expected[n] - 2) for n in [*late[1:], 4, 9, 179]}
    book = {int(row["ID"]) - 1000: float(row[COLUMN]) for row in read_csv(out / "gradebook.csv")}
    assert book == expected
    with zipfile.ZipFile(out / "feedback.zip") as archive:
        names = {large_class.canvas_recipient(name): name for name in archive.namelist()}
        pages = {}
        for n, total in expected.items():
            name = names[str(1000 + n), str(n + (9500 if n in (4, 9) else 9000))]
            pages[n] = json.loads(archive.read(name))["cells"][0]["outputs"][0]["data"]["text/html"]
            assert f"Family{n}, Given" in pages[n] and f">{total:g} out of 10" in pages[n]
    assert "A bracket was missing" in pages[2] and "extension" in pages[170]
    assert "late penalty of <b>2</b>" in pages[172] and "Is it a minimum?" in pages[disputed]
    page.goto((out / "summary.html").as_uri())
    assert page.locator(".same-work .member").all_inner_texts() == [f"s{n}" for n in copiers]
    for marker in markers:
        marker.context.close()


@pytest.fixture(scope="module")
def listener():
    """A server of our own, and the paths that it has been asked for."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", asked
        server.shutdown()


@pytest.fixture(scope="module")
def results(tiny, listener, tmp_path_factory):
    """A class of three, of whom the first puts active content wherever it can go."""
    url, folder = listener[0], tmp_path_factory.mktemp("results")
    script = f"document.title = 'ran'; fetch('{url}/script')"
    svg = f"""<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40" onload="{script}">
<script>{script}</script><image href="{url}/svg" width="9" height="9"/></svg>"""
    tags = f"""</script></article><script>{script}</script><img src=x onerror="{script}">
<img src="{url}/img"><link rel=stylesheet href="{url}/css"><iframe src="{url}/frame"></iframe>
<meta http-equiv=refresh content="0;{url}/meta"><style>@import "{url}/css";</style>{svg}
<a href="{url}/link">one</a><a href="javascript:{script}">two</a><input id=mark>"""
    text = rf"""{tags}

![remote]({url}/md) [three]({url}/link) ![drawn](attachment:a.svg) $\href{{{url}/tex}}{{x}}$
$\text{{<img src={url}/text>}}$ {"long" * 40} ${"+".join("a" * 60)}$"""
    files = {canvas_name(n): work(tiny, n, why=text if n == 0 else None) for n in range(3)}
    cells = files[canvas_name(0)]["cells"]
    cells[6]["attachments"] = {"a.svg": {"image/svg+xml": svg}}
    outputs = {"text/html": tags.replace("script>", "SCRIPT>"), "image/svg+xml": svg}
    shown = f"for kind, text in {outputs!r}.items(): display({{kind: text}}, raw=True)"
    cells.insert(7, new_code_cell(f"{shown}\nprint(len('hidden') * 1111)"))
    export = large_class.canvas_export(folder / "export.csv", 4)
    grade(tiny, write_zip(folder / "class.zip", files), folder / "out", "--roster", export)
    return folder / "out"


@pytest.fixture
def marker(browser, results):
    marker = Marker(browser, "A", results)
    yield marker
    marker.context.close()


def test_nothing_of_a_students_runs_or_is_fetched(marker, results, listener):
    page = marker.open("why")
    refused = []
    page.on("console", lambda message: refused.append(message.text))
    marker.find("s0")
    assert "6666" in page.inner_text("#answer") and page.locator("#mark").count() == 1
    for address in (None, (results / "feedback/s0.html").as_uri()):
        if address:
            page.goto(address)
            assert "6666" not in page.content()  # an output could quote a hidden test
        here = page.url
        for link in page.locator(".cells a, .cells mi:text-is('x')").all():
            link.click()
        assert page.locator(".cells img").count() == (1 if address else 2)
        assert (page.url, listener[1], refused) == (here, [], []) and page.title() != "ran"


def test_marks_are_typed_reused_and_kept_when_the_tab_closes(marker):
    page = marker.open("why")
    assert "Family" not in page.inner_text("body") and "the derivative" in page.inner_text("#guide")
    marker.type("5", "Enter")
    expect(page.locator("#notices")).to_contain_text("from 0 to 4")
    page.fill("#mark", "2,5")
    marker.type("Tab", "No second derivative.", "Enter", "Tab", "second", "ArrowDown", "Enter")
    expect(page.locator("#comment")).to_have_value("No second derivative.")
    expect(page.locator("#mark")).to_have_value("2,5")
    marker.type("Enter", "Tab", "Half a tho")

    page = marker.open("why")
    expect(page.locator("#comment")).to_have_value("Half a tho")
    expect(page.locator("#progress")).to_have_text("2 of 3 marked · 3 not yet in a file")
    other = marker.context.new_page()
    other.goto(page.url)
    other.fill("#mark", "1")
    expect(page.locator("#mark")).to_have_value("1")
    edits = json.loads(marker.save().read_bytes())["edits"]
    assert sorted(e["value"] for e in edits if e["heading"] == "mark") == ["1", "2,5", "2,5"]


def test_a_marker_who_is_asked_for_a_name_is_then_told_where_the_file_is(marker):
    page = marker.open("why")
    page.fill("#marker", "")
    page.click("#save")
    with page.expect_download():
        marker.type("B", "Enter")
    assert page.inner_text("#progress").startswith("Saved among your downloads.")


@pytest.mark.parametrize("name", ["marking/why", "feedback/s0", "feedback/s1", "summary"])
def test_each_page_is_typeset_and_fits_a_phone(marker, results, name):
    page = marker.context.new_page()
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto((results / f"{name}.html").as_uri())
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert page.locator("math").count() and "\\frac" not in page.inner_text("body")
    if name != "feedback/s0":
        options = {"runOnly": ["wcag2a", "wcag2aa"]}
        assert not Axe().run(page, options=options).response["violations"]
