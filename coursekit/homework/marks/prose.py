"""Finding a student's written answers, wherever in the notebook they put them."""

import re
import zlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby, takewhile

from coursekit import addresses
from coursekit.homework.authoring import code
from coursekit.homework.authoring.master import TEXT_STUB, Master, Part, Role, without_stubs
from coursekit.homework.authoring.notebook import PASTED, Cell
from coursekit.homework.marks.alignment import Slot

ELSEWHERE = "[Nothing was written under the question. This is from elsewhere in the notebook.]"
_ADDED = re.compile(r"\[picture \w+\]|^```python\n.*?\n```$", re.DOTALL | re.MULTILINE)


@dataclass(frozen=True)
class Answer:
    """The cells that answer a question, and their text, by which the answer is known.

    The text cells are cut down to the student's own words.
    """

    cells: tuple[Cell, ...] = ()
    text: str = ""


def find_answers(master: Master, slots: Sequence[Slot]) -> dict[str, Answer]:
    """What the student gave for each question that is marked by hand; empty if nothing.

    An empty answer counts 0 unread. So where the usual places hold nothing, any words that no
    other question accounts for are offered instead.
    """
    # In the student's own order, and without the cell that installs the course.
    slots = [s for s in slots if s.cell and not s.cell.source.startswith(addresses.SET_UP)]
    asked = {piece for p in master.parts if not p.by_hand for piece in _paragraphs(p.blank)}

    def answer(cells: Sequence[Cell], code_beside: Sequence[Cell] = ()) -> Answer:
        chosen = {*cells, *code_beside}
        ordered = (s.cell for s in slots if s.cell and s.cell in chosen)
        own = (c if c.kind == "code" else replace(c, source=_own_words(c, asked)) for c in ordered)
        texts = {
            _as_text(cell, cell not in cells): cell for cell in own if without_stubs(cell.source)
        }
        return Answer(tuple(texts.values()), "\n\n".join(texts))

    # A new cell that sets one of these names stands in for another question's answer cell.
    gone = (p for p in master.parts if p.role == Role.ANSWER and not _copies(slots, p))
    moved = {name for part in gone for name in code.binds(part.cell.source)}
    beside, answers, used = _new_cells(master, slots), {}, set()
    for place, part in enumerate(master.parts):
        if not part.by_hand:
            continue
        near = beside[part.name]
        cells = _changed(slots, [part])
        cells += [cell for cell in near if cell.kind != "code" or part.cell.kind == "code"]
        if not answer(cells).text:  # comments in a code cell, or words added to the question
            above = master.parts[place - 1]
            question = _copies(slots, above) if place and not above.by_hand else []
            cells = [cell for cell in question if cell.kind != "code"] + near
        added = [
            cell for cell in near if cell.kind == "code" and not moved & code.binds(cell.source)
        ]
        answers[part.name] = answer(cells, added + _changed(slots, _untested_work(master, place)))
        used.update(cells)
    rest = [s.cell for s in slots if s.cell and (s.part is None or s.part.role == Role.PLAIN)]
    stray = answer([cell for cell in rest if cell.kind != "code" and cell not in used])
    if stray.text:
        stray = Answer((Cell("markdown", ELSEWHERE), *stray.cells), f"{ELSEWHERE}\n\n{stray.text}")
    return {name: found if found.text else stray for name, found in answers.items()}


def words_alone(text: str) -> list[str]:
    """The words of an answer without its pictures and added code, as the first release had it."""
    return sorted(_ADDED.sub("", PASTED.sub("", text)).split())


def _as_text(cell: Cell, beside: bool) -> str:
    """A picture stands as its checksum, so that another picture makes another answer."""
    if cell.kind == "code":
        return f"```python\n{cell.source.strip()}\n```" if beside else cell.source.strip()

    def named(data: str) -> str:
        return f"[picture {zlib.crc32(data.encode()):08x}]"

    text = PASTED.sub(lambda found: named(found[0]), cell.source)
    return " ".join([text, *(named(data) for _, data in cell.attachments if "attachment:" in text)])


def _untested_work(master: Master, place: int) -> list[Part]:
    """The answer cells that no test follows: those above a question, and those below a task."""

    def is_between(part: Part) -> bool:
        return not part.by_hand and part.role != Role.TEST

    parts = master.parts
    above = list(takewhile(is_between, reversed(parts[:place])))
    below = list(takewhile(is_between, parts[place + 1 :]))
    if len(above) < place and parts[place - len(above) - 1].role == Role.TASK:
        above = []
    wanted = above + below if parts[place].role == Role.TASK else above
    return [part for part in wanted if part.role == Role.ANSWER]


def _changed(slots: Sequence[Slot], parts: Sequence[Part]) -> list[Cell]:
    return [c for part in parts for c in _copies(slots, part) if not part.is_untouched(c.source)]


def _copies(slots: Sequence[Slot], part: Part) -> list[Cell]:
    return [slot.cell for slot in slots if slot.cell and slot.part is part]


def _new_cells(master: Master, slots: Sequence[Slot]) -> dict[str, list[Cell]]:
    """The cells that are not the master's, under the name of each answer that they stand by."""
    places = {id(part): place for place, part in enumerate(master.parts)}
    present = {id(slot.part) for slot in slots}
    found: dict[str, list[Cell]] = defaultdict(list)
    above = None
    for is_new, group in groupby(slots, lambda slot: slot.part is None):
        run = list(group)
        if not is_new:
            above = run[-1].part
            continue
        # They follow the cell above, and may stand in for the master's cells that are gone.
        answered = above is not None and above.by_hand
        owners = [above] if above and answered else []
        for part in master.parts[places.get(id(above), -1) + 1 :]:
            if not (id(part) in present and answered):
                owners.append(part)
            if id(part) in present:
                break
        for part in owners:
            found[part.name] += [slot.cell for slot in run if slot.cell]
    return found


def _own_words(cell: Cell, asked: set[str]) -> str:
    """A cell's text, less the placeholder and any of the assignment's paragraphs."""
    text = cell.source.replace(TEXT_STUB, "").strip()
    return "\n\n".join(piece for piece in _paragraphs(text) if piece not in asked)


def _paragraphs(text: str) -> list[str]:
    return [piece.rstrip() for piece in re.split(r"\n(?:[ \t]*\n)+", text.strip())]
