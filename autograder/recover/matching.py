"""Decide which of the instructor's cells each of a student's cells stands for.

The evidence, strongest first: unchanged text, nbgrader's tag or the cell's id, similar text, the
names that a cell defines, and its position.
"""

import bisect
from collections import defaultdict

from rapidfuzz import fuzz

from autograder.recover.code import words
from autograder.recover.reading import Cell
from autograder.recover.template import ANSWER, LOCKED, PLAIN, TEST, Slot

_ALIKE = 85


def alike(cell: Cell, slot: Slot) -> bool:
    return cell.essence == slot.essence or bool(
        fuzz.ratio(cell.essence, slot.essence, score_cutoff=_ALIKE)
    )


class Matching:
    """`owner` maps a cell's position to its slot's. Cells in `spare` are copies and leftovers."""

    def __init__(self, cells: list[Cell], slots: list[Slot]) -> None:
        self.cells, self.slots = cells, slots
        self.owner: dict[int, int] = {}
        self.spare: dict[int, int] = {}
        self._match_tags_and_text()
        self._thin_out_copies()
        self._match_similar_text()
        self._set_aside_fragments()
        for place, slot in enumerate(slots):
            if slot.role == ANSWER:
                self._find_by_names(place)
        for place, slot in enumerate(slots):
            if slot.role == ANSWER:
                self._find_by_position(place)

    def owned(self, place: int) -> list[int]:
        return sorted(position for position, owner in self.owner.items() if owner == place)

    def written(self, place: int) -> list[int]:
        """The cells of an answer slot, less untouched stubs."""
        stub = self.slots[place].essence
        return [at for at in self.owned(place) if self.cells[at].essence not in (stub, "")]

    def loose(self) -> list[int]:
        taken = self.owner.keys() | self.spare.keys()
        return [at for at, cell in enumerate(self.cells) if at not in taken and cell.essence]

    def in_order(self) -> list[int]:
        """The longest run of matched cells that the student left in the instructor's order."""
        ends: list[int] = []
        before: dict[int, int | None] = {}
        for position in sorted(self.owner):
            length = bisect.bisect(ends, self.owner[position], key=self.owner.__getitem__)
            before[position] = ends[length - 1] if length else None
            ends[length : length + 1] = [position]
        run, last = [], ends[-1] if ends else None
        while last is not None:
            run.append(last)
            last = before[last]
        return run[::-1]

    def _gap(self, place: int, fence: tuple[str, ...] = (ANSWER, TEST, LOCKED, PLAIN)) -> range:
        """The positions between the nearest cells, of the `fence` roles, on each side of a slot."""
        posts = [at for at in self.in_order() if self.slots[self.owner[at]].role in fence]
        start = max((at for at in posts if self.owner[at] < place), default=-1)
        stop = min((at for at in posts if self.owner[at] > place), default=len(self.cells))
        return range(start + 1, stop)

    def _match_tags_and_text(self) -> None:
        by_text = defaultdict(list)
        by_tag: dict[tuple[str, str | None], int] = {}
        for place, slot in enumerate(self.slots):
            if slot.essence and slot.role != ANSWER:
                by_text[slot.essence].append(place)
            by_tag |= {("tag", slot.grade_id): place, ("id", slot.cell.get("id")): place}
        last = -1
        for position, cell in enumerate(self.cells):
            tags = [("tag", cell.grade_id), ("id", cell.id)]
            tagged = next((by_tag[tag] for tag in tags if tag[1] and tag in by_tag), None)
            twins = by_text.get(cell.essence, [])
            # An answer may rightly repeat a plain cell, but never a test.
            answer = tagged is not None and self.slots[tagged].role == ANSWER
            if answer:
                twins = [place for place in twins if self.slots[place].role == TEST]
            if twins and tagged not in twins:
                tagged = next((place for place in twins if place > last), twins[-1])
            if tagged is not None:
                self.owner[position] = last = tagged

    def _thin_out_copies(self) -> None:
        """Leave each of the instructor's cells one owner, and each answer no repeats."""
        steady = set(self.in_order())
        for place, slot in enumerate(self.slots):
            copies = self.owned(place)
            if len(copies) < 2:
                continue
            if slot.role == ANSWER:
                # Keep the last copy of each text, which is the one that Jupyter leaves standing.
                latest = {self.cells[at].source.rstrip(): at for at in copies}
                extra = [at for at in copies if at not in latest.values()]
            else:
                best = max(copies, key=lambda at: (alike(self.cells[at], slot), at in steady))
                extra = [at for at in copies if at != best]
            for position in extra:
                cell = self.cells[position]
                del self.owner[position]
                # Set-up code pasted further down is there to be run again.
                beside = position - 1 in copies or position + 1 in copies
                repeat = alike(cell, slot) if slot.role == TEST else cell.essence == slot.essence
                if slot.role == ANSWER or (repeat and (beside or slot.role == TEST)):
                    self.spare[position] = place

    def _match_similar_text(self) -> None:
        needed = set().union(*(slot.needs for slot in self.slots))
        for place, slot in enumerate(self.slots):
            if slot.role == ANSWER or not slot.essence or self.owned(place):
                continue
            similar = [at for at in self.loose() if alike(self.cells[at], slot)]
            gap = self._gap(place) if similar else range(0)
            for position in similar:
                if position in gap and not self.cells[position].defines & needed:
                    self.owner[position] = place
                    break

    def _set_aside_fragments(self) -> None:
        """Parts of a split instructor's cell, and stubs that lost their tag, would run twice."""
        loose = self.loose()
        needed = set().union(*(slot.needs for slot in self.slots))
        for place, slot in enumerate(self.slots if loose else []):
            holders = [self.cells[at] for at in self.owned(place)]
            whole = any(cell.essence == slot.essence for cell in holders)
            if slot.role != ANSWER and (whole or (holders and slot.role == PLAIN)):
                continue
            lines = f"\n{slot.released}\n"
            for position in loose:
                cell = self.cells[position]
                if slot.role == ANSWER:
                    leftover = cell.essence == slot.essence
                else:
                    part = cell.source.strip("\n")
                    leftover = f"\n{part}\n" in lines and (
                        position in self._gap(place)
                        and not (slot.role == TEST and cell.defines & needed)
                    )
                if leftover:
                    self.spare.setdefault(position, place)

    def _find_by_names(self, place: int) -> None:
        """Look elsewhere for what the tests need and the answer's own cells do not define."""
        slot, written = self.slots[place], self.written(place)
        missing = slot.needs.difference(*(self.cells[at].defines for at in written))
        if not missing:
            return
        # An answer may also sit in a cell that bears another's tag, or be merged into one.
        strays = [
            at
            for at, owner in self.owner.items()
            if owner != place
            and not (other := self.slots[owner]).needs & self.cells[at].defines
            and self.cells[at].essence != other.essence
            and (other.role in (TEST, LOCKED) or other.needs)
        ]
        candidates = sorted(self.loose() + (strays if missing == slot.needs else []))
        candidates = [at for at in candidates if self.cells[at].defines & missing]
        if not candidates:
            return
        shared = set().union(*(other.needs for other in self.slots if other is not slot))
        for region in (self._gap(place), self._gap(place, fence=(ANSWER,)), range(len(self.cells))):
            for position in candidates:
                found = self.cells[position].defines & missing
                if found and position in region:
                    self.owner[position] = place
                    missing -= found
                    self._take_upper_part(place, position)
            # Further afield, a name that another exercise uses too proves nothing.
            missing -= shared

    def _take_upper_part(self, place: int, position: int) -> None:
        """An answer that was turned into text may have been split as well."""
        cell, above = self.cells[position], position - 1
        is_text = above in self.loose() and self.cells[above].kind == cell.kind != "code"
        if is_text and self.cells[above].defines & words(cell.source):
            self.owner[above] = place
            self._take_upper_part(place, above)

    def _find_by_position(self, place: int) -> None:
        slot = self.slots[place]
        by_hand = slot.points is not None
        if (
            self.written(place)
            or (self.owned(place) and not by_hand)
            or not (loose := self.loose())
        ):
            return
        gap = self._gap(place)
        inside = [at for at in loose if at in gap]
        same_kind = [at for at in inside if self.cells[at].kind == slot.kind]
        # A marker should see a written answer even if it was typed into the wrong kind of cell.
        for position in (same_kind or (inside if by_hand else []))[:1]:
            self.owner[position] = place
