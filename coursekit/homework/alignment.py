"""Laying a student's cells against the master's: what to run, and what they wrote."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from coursekit.homework.identity import typed_ids
from coursekit.homework.master import TEXT_STUB, Master, Part, Role, without_stubs
from coursekit.homework.notebook import Cell

LONGEST_ID = 100
_MASTERS_OWN = (Role.GIVEN, Role.TEST)


@dataclass(frozen=True)
class Slot:
    """One place in the merged notebook.

    Attributes
    ----------
    part
        The master's cell that belongs here, or of which `cell` is a copy; None for a new cell.
    cell, number
        The student's cell and its place in their file; None where they removed it.
    added
        Whether the student put this cell here, by writing, pasting or moving it.
    """

    part: Part | None
    cell: Cell | None
    number: int = 0
    added: bool = False


@dataclass(frozen=True)
class Step:
    """Code to run. `stub` says that it is an answer cell as it was handed out."""

    source: str
    slot: Slot
    stub: bool = False

    @property
    def test(self) -> Part | None:
        part = self.slot.part
        return part if part and part.role == Role.TEST and not self.slot.added else None


def align(master: Master, cells: Sequence[Cell]) -> list[Slot]:
    """Every cell of the master once and in order, with the student's other cells in between."""
    parts = master.parts
    origins = _origins(parts, cells)
    matcher = SequenceMatcher(None, range(len(parts)), origins, autojunk=False)
    slots = []
    for kind, first, last, start, stop in matcher.get_opcodes():
        if kind != "equal":
            slots += [Slot(part, None) for part in parts[first:last]]
        for index in range(start, stop):
            part = parts[origins[index]] if origins[index] >= 0 else None
            slots.append(Slot(part, cells[index], index + 1, added=kind != "equal"))
    return slots


def steps(slots: Sequence[Slot]) -> list[Step]:
    """The code to run: the student's answers, and the master's own given cells and tests."""
    present = {id(slot.part) for slot in slots if slot.cell}
    found = []
    for slot in slots:
        part, cell = slot.part, slot.cell
        if part is None or slot.added and cell and not part.is_untouched(cell.source):
            if cell and cell.kind == "code":
                found.append(Step(cell.source, slot))
        elif part.cell.kind != "code":
            continue
        elif part.role in _MASTERS_OWN:
            if not slot.added:
                found.append(Step(part.cell.source, slot))
        elif cell or id(part) not in present:
            source = cell.source if cell else part.blank
            found.append(Step(source, slot, part.role != Role.PLAIN and part.is_untouched(source)))
    return [step for step in found if step.source.strip() or step.test]


def typed_id(slots: Sequence[Slot]) -> str:
    """The id in the id cell or, if that has none, the last one anywhere else."""
    sources = [(slot.part, slot.cell.source) for slot in slots if slot.cell]
    own = [source for part, source in sources if part and part.role == Role.ID]
    other = [slot.cell.source for slot in slots if slot.cell and slot.cell.kind == "code"]
    ids = [typed for source in other + own for typed in typed_ids(source) if typed]
    return ids[-1][:LONGEST_ID] if ids else ""


def written_answers(slots: Sequence[Slot]) -> dict[str, str]:
    """What the student wrote for each question that is marked by hand; empty if nothing."""
    return {
        slot.part.name: _written(slots, index, slot.part)
        for index, slot in enumerate(slots)
        if slot.part and slot.part.by_hand and not slot.added
    }


def resembles(master: Master, slots: Sequence[Slot]) -> bool:
    """Whether the file has at least half of the master's questions."""
    present = {slot.part.name for slot in slots if slot.part and slot.cell}
    return 2 * sum(part.name in present for part in master.questions) >= len(master.questions)


def _origins(parts: Sequence[Part], cells: Sequence[Cell]) -> list[int]:
    """For each cell, the index of the master's cell that it came from, or -1."""
    by_name = {part.name: index for index, part in enumerate(parts) if part.name}
    by_id = {part.cell.id: i for i, part in enumerate(parts) if part.cell.id and not part.name}
    by_text = {part.blank.strip(): index for index, part in enumerate(parts)}
    for index, part in enumerate(parts):
        if by_text[part.blank.strip()] != index:
            by_text[part.blank.strip()] = -1  # two cells read alike
    return [
        by_name.get(cell.name, by_id.get(cell.id, by_text.get(cell.source.strip(), -1)))
        for cell in cells
    ]


def _written(slots: Sequence[Slot], index: int, part: Part) -> str:
    """The answer cell and its copies, new cells beside it, and words added to its question."""
    start, stop = index, index + 1
    while start > 0 and slots[start - 1].part is None:
        start -= 1
    while stop < len(slots) and (slots[stop].added or slots[stop].cell is None):
        stop += 1
    above = slots[start - 1] if start else Slot(None, None)
    if above.part and above.part.by_hand:  # cells between two answers go with the first
        start, above = index, Slot(None, None)
    near = [slot.cell for slot in slots[start:stop] if slot.cell and slot.part is None]
    copies = [slot.cell for slot in slots if slot.cell and slot.part is part]
    texts = [cell.source for cell in copies if not part.is_untouched(cell.source)]
    texts += [cell.source for cell in near if cell.kind != "code" or part.cell.kind == "code"]
    if not any(map(without_stubs, texts)):
        texts = [cell.source for cell in near]
        if above.part and above.cell and above.cell.kind == "markdown":
            asked = above.part.blank.splitlines()
            texts += [line for line in above.cell.source.splitlines() if line not in asked]
    texts = [text.replace(TEXT_STUB, "").strip() for text in texts if without_stubs(text)]
    return "\n\n".join(dict.fromkeys(texts))
