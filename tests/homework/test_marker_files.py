"""Merging the files that the marking pages save, with each other and with written.csv."""

import itertools
import json

import pytest

from coursekit.homework.authoring.notebook import HomeworkError
from coursekit.homework.marks.marking import Marks
from coursekit.homework.marks.records import make_records
from coursekit.homework.marks.store import Store
from coursekit.homework.marks.written import Ledger
from tests.homework.classroom import read_csv, write_csv


class Folder:
    """Results with one answer to mark."""

    def __init__(self, master, path):
        self.master, self.path = master, path
        self.grade()

    def grade(self, answer="Because."):
        store = Store(self.path, self.master)
        self.ledger = Ledger(store, self.master)
        self.ledger.read_sheets()
        (record,) = make_records(self.master, {"a": Marks("s1", written={"why": answer})}, None)
        self.ledger.settle([record])
        store.finish()
        (self.key,) = self.ledger.current
        self.revision = self.ledger.entries[self.key].remarks.revision
        return record.points.get("why", record.status)

    def save(self, marker, time, value, revision="", heading="mark"):
        edit = {"key": self.key, "heading": heading, "value": value}
        edits = [edit | {"revision": revision, "time": time}]
        content = {"coursekit marks": 1, "marker": marker, "browser": marker, "edits": edits}
        path = self.path / f"marking/from {marker}/{time}.json"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(content), encoding="utf-8")
        return path


@pytest.fixture
def folder(master, tmp_path):
    return Folder(master, tmp_path)


@pytest.mark.parametrize(
    ("files", "standing"),
    [
        ([("A", 1, "2"), ("A", 2, "3"), ("A", 3, "2,0")], {"2"}),
        ([("A", 1, "2"), ("B", 2, "3"), ("B", 3, "2")], {"2"}),
        ([("A", 1, "2"), ("B", 2, "2"), ("B", 3, "3")], {"2", "3"}),
        ([("A", 1, "2"), ("B", 2, "3"), ("A", 3, "")], {"3"}),
    ],
)
def test_each_markers_last_word_counts_in_any_order(master, tmp_path, files, standing):
    for number, order in enumerate(itertools.permutations(files)):
        folder = Folder(master, tmp_path / str(number))
        for file in order:
            folder.save(*file)
            folder.grade()
        assert set(folder.ledger.entries[folder.key].remarks.values["mark"]) == standing


def test_a_conflict_is_ended_on_a_new_page_and_old_files_do_not_bring_it_back(folder):
    folder.save("A", 1, "2")
    folder.save("B", 1, "3")
    assert "markers disagree on the mark for why: 2 (A) or 3 (B)" in folder.grade()
    last = folder.save("C", 1, "3", folder.revision)
    assert folder.grade() == folder.grade() == 3
    last.unlink()
    assert folder.grade() == 3


def test_the_sheet_and_the_pages_correct_each_other(folder):
    folder.save("A", 1, "2")
    assert folder.grade() == 2
    (row,) = read_csv(folder.path / "written.csv")
    write_csv(folder.path / "written.csv", [row | {"mark": "1"}])
    folder.save("A", 2, "Say why.", heading="comment")
    assert folder.grade() == 1 and read_csv(folder.path / "written.csv")[0]["comment"] == "Say why."
    folder.save("A", 3, "4", folder.revision)
    assert folder.grade() == 4


@pytest.mark.parametrize("first", ["Pourquoi\N{NO-BREAK SPACE}?", "Say\vwhy.", "'=' or '<'?"])
def test_a_comment_that_the_sheet_cannot_hold_exactly_makes_no_conflict(folder, first):
    folder.save("A", 1, first, heading="comment")
    folder.grade()
    folder.save("A", 2, "Good.", heading="comment")
    folder.grade()
    assert folder.ledger.entries[folder.key].remarks.values == {"comment": ["Good."]}


def test_a_mark_for_a_replaced_answer_or_above_the_points_does_not_count(folder):
    folder.save("A", 1, "2")
    assert "to mark" in folder.grade("Because of something else.")
    folder.save("A", 2, "5")
    assert "to mark" in folder.grade("Because of something else.")


def test_a_mark_from_the_first_release_outlasts_the_code_that_is_now_shown(folder):
    folder.save("A", 1, "2")
    folder.grade()
    stored = folder.path / ".coursekit/written.json"
    stored.write_bytes(stored.read_bytes().replace(b'"words_only": false', b'"words_only": true'))
    assert folder.grade() == folder.grade("Because.\n\n```python\nx = 1\n```") == 2
    assert "to mark" in folder.grade("Because.\n\n```python\nx = 2\n```")


def test_a_foreign_file_is_reported_and_a_damaged_one_stops_grading(folder):
    (folder.path / "settings.json").write_text("[", encoding="utf-8")
    folder.key = "k0"
    path = folder.save("A", 1, "2")
    assert "to mark" in folder.grade() and "1 of its answers are not" in folder.ledger.changes[0]
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(HomeworkError, match="1.json is damaged"):
        folder.grade()
