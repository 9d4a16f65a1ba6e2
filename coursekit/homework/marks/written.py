"""Every written answer that has been seen, and what its markers have said about it.

An answer keeps its key for good, also when it is handed in again under another name. Nothing is
ever removed from the ledger.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from coursekit.homework.authoring.master import Master, Part, Role
from coursekit.homework.marks import marker_files, written_sheets
from coursekit.homework.marks.merging import Remarks, agreed
from coursekit.homework.marks.prose import words_alone
from coursekit.homework.marks.records import Record
from coursekit.homework.marks.store import Store, digest
from coursekit.homework.marks.written_sheets import LONGEST_ANSWER, NAME, Row
from coursekit.homework.platforms.handing_in import canvas_upload
from coursekit.homework.platforms.roster import id_key
from coursekit.homework.platforms.sheets import find_sheets, points_in, shown


@dataclass
class Entry:
    """One answer.

    Attributes
    ----------
    author
        Tags by which a resubmission finds its student's earlier answers.
    number
        What the marking page calls it, for good. The order says nothing of whose it is.
    edits
        The latest that was taken in from the marking pages, by browser and heading.
    words_only
        Whether the first release stored it, without its pictures and the code beside it.
    """

    question: str
    student: str
    file: str
    answer: str
    author: list[str] = field(default_factory=list)
    remarks: Remarks = field(default_factory=Remarks)
    number: int = 0
    edits: dict[str, dict[str, dict[str, Any]]] = field(default_factory=dict)
    words_only: bool = False

    def is_same(self, answer: str) -> bool:
        if self.words_only:
            return words_alone(answer) == words_alone(self.answer)
        return answer == self.answer

    @property
    def typed(self) -> dict[str, str]:
        """The mark, the comment and any column that a marker added, by heading."""
        return agreed(self.remarks.values)


class Ledger:
    """All the entries, by key.

    Attributes
    ----------
    changes
        A line for each mark that a further sheet altered, and for each file that was passed over.
    current, notes
        Once it is settled, the record of each answer that counts, and the note for its marker.
    """

    def __init__(self, store: Store, master: Master) -> None:
        self._store = store
        self._questions = {part.name: part for part in master.questions if part.by_hand}
        stored = store.load("written") or {}
        self.entries = {
            key: Entry(**entry | {"remarks": Remarks(**entry["remarks"])})
            for key, entry in stored.get("entries", {}).items()
        }
        self.changes: list[str] = []
        self.current: dict[str, Record] = {}
        self.notes: dict[str, str] = {}
        # For each sheet, when it was "saved" and the "rows" that it held at the last reading.
        self._read: dict[str, dict[str, Any]] = stored.get("read", {})

    def read_sheets(self) -> None:
        """Take in what has changed in the sheet, its copies, and the marking pages' files."""
        paths = find_sheets(self._store.folder, "written")
        sheets = {path: written_sheets.read(path, self._most_for) for path in paths}
        saved = [marker_files.read(path) for path in marker_files.find(self._store.folder)]
        for path, rows in sheets.items():
            self._merge(path, [self._as_written(row) for row in rows])
        for file in filter(None, saved):
            self._take(file)
        self._save()

    def settle(self, records: Sequence[Record]) -> None:
        """Give each record its written marks, and write the sheet afresh."""
        self.current = current = self._enter(records)
        earlier = {k: e for k, e in self.entries.items() if k not in current and e.remarks.values}
        by_author = _by_author(earlier)
        notes, doubles = self.notes, set()
        for key, record in current.items():
            entry = self.entries[key]
            own = {k: earlier[k] for tag in entry.author for k in by_author[entry.question, tag]}
            notes[key] = _apply(entry, list(own.values()), record, self._questions[entry.question])
            doubles |= {
                k for k in own if (own[k].answer, own[k].typed) == (entry.answer, entry.typed)
            }
        for key in earlier:
            if key not in doubles:
                notes[key] = "Not counted: this is from a file that has been replaced or removed."
        if notes:
            self._save()
            rows = [self._row(key, note) for key, note in notes.items()]
            self._store.write(NAME, written_sheets.as_csv(rows))
            self._read.pop(NAME, None)  # each row now names the revision that it shows
            self._save()

    def _most_for(self, row: Row) -> float | None:
        """The points that a new mark may not exceed. One given before they were cut may."""
        entry = self.entries.get(row.key)
        if entry and row.typed["mark"] in entry.remarks.sources.get("mark", {}):
            return None
        part = self._questions.get(entry.question if entry else row.fixed["question"])
        return part.points if part else None

    def _as_written(self, row: Row) -> Row:
        """A sheet cannot hold every character of a comment. That is no change by its marker."""
        remarks = self.entries[row.key].remarks if row.key in self.entries else Remarks()
        for heading, value in agreed(remarks.revisions.get(row.revision, {})).items():
            if row.typed.get(heading) == written_sheets.read_back(value):
                row.typed[heading] = value
        return row

    def _merge(self, path: Path, rows: Sequence[Row]) -> None:
        saved, last = path.stat().st_mtime, self._read.get(path.name, {"saved": 0, "rows": {}})
        said = {row.name: {h: cell for h, cell in row.typed.items() if cell} for row in rows}
        # A marker who carries on in a sheet leaves their marks in it. Another's sheet, or an
        # older one, may have been put here under the same name.
        carried_on = saved >= last["saved"] and not any(
            "mark" in cells and "mark" not in said.get(name, cells)
            for name, cells in last["rows"].items()
        )
        for row in rows:
            before = last["rows"].get(row.name)
            if not said[row.name] or said[row.name] == before:
                continue
            about = row.fixed
            found = Entry(about["question"], about["student"], about["file"], about["answer"])
            entry = self.entries.setdefault(row.key, found)
            # A row without a mark may just be stale, so its empty cells remove nothing.
            cells = row.typed if row.typed["mark"] else said[row.name]
            old = entry.typed.get("mark")
            entry.remarks.merge(path.name, row.revision, cells, before if carried_on else None)
            if path.name != NAME and old and (new := entry.typed.get("mark", old)) != old:
                self.changes.append(
                    f"{path.name} changes {entry.student}'s mark for {entry.question} from {old} "
                    f"to {new}."
                )
        self._read[path.name] = {"saved": saved, "rows": said}

    def _take(self, file: marker_files.Saved) -> None:
        """Of each marker's files the latest word counts, in whatever order they come."""
        if unknown := {edit.key for edit in file.edits} - self.entries.keys():
            line = f"{file.name}: {len(unknown)} of its answers are not in this folder of results."
            self.changes += [line] * (line not in self.changes)
        for edit in file.edits:
            if (entry := self.entries.get(edit.key)) is None:
                continue
            last = entry.edits.setdefault(file.browser, {}).pop(edit.heading, {})
            if last and last["time"] >= edit.time:
                entry.edits[file.browser][edit.heading] = last
                continue
            others = [said.get(edit.heading, {}).get("value") for said in entry.edits.values()]
            withdrawn = "" if last.get("value") in others else last.get("value", "")
            entry.remarks.put(file.marker, edit.revision, edit.heading, edit.value, withdrawn)
            entry.edits[file.browser][edit.heading] = {"time": edit.time, "value": edit.value}

    def _enter(self, records: Sequence[Record]) -> dict[str, Record]:
        """The record for each key, once every answer has an entry."""
        answers = [
            (Entry(name, record.student, record.file, answer, _author(record)), record)
            for name in self._questions
            for record in records
            if (answer := record.marks.written.get(name)) is not None
        ]
        known = {(e.question, e.file, e.answer): key for key, e in self.entries.items()}
        keys = [known.get((new.question, new.file, new.answer)) for new, _ in answers]
        taken, by_author, current = set(keys), _by_author(self.entries), {}
        for key, (new, record) in zip(keys, answers, strict=True):
            if key is None:
                own = [k for tag in new.author for k in by_author[new.question, tag]]
                same = [k for k in own if self.entries[k].is_same(new.answer) and k not in taken]
                key = max(reversed(same), key=lambda k: bool(self.entries[k].typed), default=None)
            key = key or _new_key(new, taken)
            if key in self.entries:
                old = self.entries.pop(key)
                new.remarks, new.number, new.edits = old.remarks, old.number, old.edits
                new.words_only = old.words_only and old.answer == new.answer
            self.entries[key], current[key] = new, record
            taken.add(key)
        last: dict[str, int] = defaultdict(int)
        for _, entry in sorted(self.entries.items(), key=lambda one: (-one[1].number, one[0])):
            entry.number = entry.number or last[entry.question] + 1
            last[entry.question] = max(last[entry.question], entry.number)
        return current

    def _row(self, key: str, note: str) -> Row:
        entry = self.entries[key]
        part = self._questions.get(entry.question)
        if len(entry.answer) > LONGEST_ANSWER:
            note = f"{note} Cut short here: see the marking page.".strip()
        fixed = {"question": entry.question, "student": entry.student, "file": entry.file}
        fixed |= {
            "answer": entry.answer,
            "out of": shown(part.points) if part else "",
            "note": note,
        }
        return Row(key, entry.remarks.revision, fixed, entry.typed)

    def _save(self) -> None:
        if self.entries:
            entries = {k: vars(e) | {"remarks": vars(e.remarks)} for k, e in self.entries.items()}
            self._store.save("written", {"entries": entries, "read": self._read})


def _author(record: Record) -> list[str]:
    tags = [f"file {record.file}"]
    if record.owner:
        tags.append(f"owner {record.owner.number or record.owner.ids}")
        if upload := canvas_upload(record.file, record.owner):  # which outlasts anonymous marking
            tags.append(f"upload {upload.number}")
    elif record.marks.student_id:
        tags.append(f"id {id_key(record.marks.student_id)}")
    return tags


def _by_author(entries: dict[str, Entry]) -> dict[tuple[str, str], list[str]]:
    keys = defaultdict(list)
    for key, entry in entries.items():
        for tag in entry.author:
            keys[entry.question, tag].append(key)
    return keys


def _new_key(entry: Entry, taken: set[str | None]) -> str:
    key = "k" + digest(entry.question, entry.file, entry.answer)[:15]  # a letter stops rounding
    while key in taken:
        key = "k" + digest(key)[:15]
    return key


def _apply(entry: Entry, before: Sequence[Entry], record: Record, part: Part) -> str:
    """Put the mark for `entry` on `record`, and return the note for its row."""
    if comment := entry.typed.get("comment"):
        record.comments[part.name] = comment
    notes = []
    for heading, values in entry.remarks.conflicts.items():
        notes.append(f"Conflict: {values}. Type the {heading} that counts.")
        if heading == "mark":
            record.disputed[part.name] = values
        else:
            record.flags.append(f"markers disagree on the {heading} for {part.name}: {values}")
    if part.name not in record.disputed:
        notes.append(_give_mark(entry, before, record, part))
    return " ".join(notes).strip()


def _give_mark(entry: Entry, before: Sequence[Entry], record: Record, part: Part) -> str:
    if (mark := points_in(entry.typed.get("mark", ""))) is not None:
        if mark <= part.points:
            record.points[part.name] = mark
            return ""
        return "Mark again: the question now has fewer points."
    if marked := [old for old in before if "mark" in old.typed]:
        return f"The answer has changed. You gave the earlier one {marked[-1].typed['mark']}."
    if part.role == Role.TASK and not entry.answer:
        return "A task: see the notebook."
    if not entry.answer:
        record.points[part.name] = 0.0
        return "No answer. It counts 0 unless you give a mark."
    return ""
