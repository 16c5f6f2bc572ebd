"""Lay a student's cells into the instructor's notebook, and list each repair."""

import itertools
import re
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from autograder.recover import code
from autograder.recover.joining import join_split_cells
from autograder.recover.matching import Matching, alike
from autograder.recover.reading import Cell
from autograder.recover.template import ANSWER, PLAIN, TEST, Slot, Template

_IMPORT = re.compile(r"^(?:import \w.*|from [\w.]+ import [^(\n]+)$", re.MULTILINE)


@dataclass
class Piece:
    """A cell of the rebuilt notebook."""

    kind: str
    source: str
    slot: Slot | None = None  # None for a cell that the student added
    own: bool = False  # the student wrote it
    attachments: Any = field(default=None, compare=False)


@dataclass
class Recovered:
    pieces: list[Piece]
    repairs: list[str]
    likeness: float  # above one half, the notebook is taken to be this assignment

    @property
    def code(self) -> list[str]:
        """What to run for each piece."""
        return [piece.source if piece.kind == "code" else "" for piece in self.pieces]

    @property
    def work(self) -> tuple[str, ...]:
        return tuple(piece.source.strip() for piece in self.pieces if piece.own)


def recover(cells: list[Cell], template: Template) -> Recovered:
    cells = join_split_cells(cells, {slot.essence for slot in template.slots})
    matching = Matching(cells, template.slots)
    steady = matching.in_order()
    added = _place_added_cells(matching, steady)
    pieces = [_added(cells[at]) for at in added[-1]]
    for place, slot in enumerate(template.slots):
        if slot.role == ANSWER:
            pieces += _answer(matching, place, added[place])
        else:
            pieces += _instructors(slot, [cells[at] for at in matching.owned(place)])
            pieces += [_added(cells[at]) for at in added[place]]
    return Recovered(pieces, _repairs(matching, set(steady)), _likeness(matching))


def _added(cell: Cell) -> Piece:
    return Piece(cell.kind, cell.source, own=True, attachments=cell.attachments)


def _place_added_cells(matching: Matching, steady: list[int]) -> dict[int, list[int]]:
    """For each slot, the added cells that follow it. Slot -1 is the top of the notebook."""
    placed: dict[int, list[int]] = defaultdict(list)
    cells, loose = matching.cells, matching.loose()
    posts = [
        (-1, -1),
        *((at, matching.owner[at]) for at in steady),
        (len(cells), len(matching.slots)),
    ]
    for (start, before), (stop, after) in itertools.pairwise(posts):
        between = [at for at in loose if start < at < stop]
        # Where slots between were deleted, a cell goes as late as it can, after any restored
        # set-up, unless it carries on the answer above it and must precede that answer's test.
        staying = 0
        if between and before >= 0 and (slot := matching.slots[before]).role == ANSWER:
            used = code.words(cells[start].source)
            for count, position in enumerate(between, 1):
                cell = cells[position]
                carries_on = code.words(cell.source) & slot.needs
                if carries_on or cell.defines & used or not slot.needs:
                    staying = count
        placed[before] += between[:staying]
        placed[max(before, after - 1)] += between[staying:]
    return placed


def _instructors(slot: Slot, holders: list[Cell]) -> list[Piece]:
    pieces = [Piece(slot.kind, slot.cell.source, slot, attachments=slot.cell.get("attachments"))]
    for cell in holders:
        if cell.source == slot.released:
            continue
        if slot.role == PLAIN:
            return [Piece(slot.kind, cell.source, slot, True, cell.attachments)]
        # Some editors ignore the lock, and the answers may rely on an import added here.
        imports = [line for line in _IMPORT.findall(cell.source) if line not in slot.released]
        if imports and slot.kind == "code":
            pieces.append(Piece("code", "\n".join(imports), own=True))
    return pieces


def _answer(matching: Matching, place: int, added: list[int]) -> list[Piece]:
    slot, written = matching.slots[place], matching.written(place)
    if not written:
        emptied = matching.owned(place) and not any(
            matching.cells[at].essence for at in matching.owned(place)
        )
        stub = Piece(slot.kind, "" if emptied else slot.released, slot)
        return [stub, *(_added(matching.cells[at]) for at in added)]

    cells = {position: matching.cells[position] for position in sorted(written + added)}
    pieces = {position: _added(cell) for position, cell in cells.items()}
    # Beside an answer that is whole, a copy turned into text is an old attempt, switched off.
    live = [at for at in written if cells[at].kind == slot.kind]
    if not (live and slot.needs and slot.needs <= set().union(*(cells[at].defines for at in live))):
        live = written
    for position in live:
        pieces[position].kind = slot.kind
    pieces[live[0]].slot = slot
    return list(pieces.values())


def _repairs(matching: Matching, steady: set[int]) -> list[str]:
    found: dict[str, list[str]] = defaultdict(list)
    for place, slot in enumerate(matching.slots):
        positions = matching.owned(place)
        cells = [matching.cells[at] for at in positions]
        spares = [matching.cells[at] for at, owner in matching.spare.items() if owner == place]
        untagged_stub = slot.role == ANSWER and any(cell.essence == slot.essence for cell in spares)
        instructors = slot.role not in (ANSWER, PLAIN)
        checks = {
            "Put back what was missing": not cells and not untagged_stub and slot.essence,
            "Undid changes to": instructors and any(cell.essence != slot.essence for cell in cells),
            "Recognised by content, as the tag was lost or changed": slot.grade_id
            and any(cell.grade_id != slot.grade_id for cell in cells),
            "Restored the cell type of": any(cell.kind != slot.kind for cell in cells),
            "Moved back into place": not steady.issuperset(positions),
            "Merged the copies or parts of": len(cells) + len(spares) > 1
            or any(cell.joined for cell in cells),
        }
        if slot.role != PLAIN or slot.kind == "code":
            for repair in (repair for repair, applies in checks.items() if applies):
                found[repair].append(slot.label)
    return [f"{repair}: {', '.join(labels)}." for repair, labels in found.items()]


def _likeness(matching: Matching) -> float:
    """Assignments share prose, set-up and even tags, so the best evidence is answers and tests."""
    seen: dict[str, list[bool]] = defaultdict(list)
    for place, slot in enumerate(matching.slots):
        cells = [matching.cells[at] for at in matching.owned(place)]
        if slot.role == ANSWER and slot.needs:
            seen[ANSWER].append(any(cell.defines & slot.needs for cell in cells))
        elif slot.role == TEST and slot.essence:
            seen[TEST].append(any(cell.essence == slot.essence for cell in cells))
        if slot.role != ANSWER and slot.essence:
            seen["text"].append(any(alike(cell, slot) for cell in cells))
    share = {kind: sum(found) / len(found) for kind, found in seen.items()}
    tags = {cell.grade_id for cell in matching.cells} - {None}
    foreign = tags - {slot.grade_id for slot in matching.slots}
    return max(
        0 if 2 * len(foreign) > len(tags) else share.get(ANSWER, 0),
        share.get(TEST, 0),
        share.get("text", 0 if share else 1) - 0.25,
    )
