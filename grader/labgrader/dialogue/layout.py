"""Where one program shows each value of the rules, and at which prompts it wants a move."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from labgrader.dialogue.boards import Shape, grid_slots
from labgrader.dialogue.prompts import mentions
from labgrader.dialogue.rulebook import Edge, Rulebook
from labgrader.dialogue.rules import BLANK, Board
from labgrader.dialogue.screen import Shown, Slot, number_slots, wording
from labgrader.dialogue.texts import after_label, find_text

_HALF_A_CENT = 0.00501
_TEXT_SURPRISE = 2.0


class Reading(NamedTuple):
    """What a reply shows for a value."""

    value: Any
    surprise: float  # how unlikely it is to fit by chance, as a log
    slot: Slot | None = None
    found: frozenset[Any] | None = None  # for a text: those of the allowed ones that are there

    def fits(self, expected: Any) -> bool:
        if self.found is not None:
            return expected in self.found or not expected
        return same(self.value, expected)


def same(shown: Any, expected: Any) -> bool:
    """Whether they are equal; a fraction may be rounded to cents."""
    if shown == expected:
        return True
    return isinstance(expected, float) and abs(shown - expected) < _HALF_A_CENT


def is_named(words: str, slot: Slot) -> bool:
    """Whether one of the words stands shortly before the slot's number, or right after it."""
    pieces = slot.place[0].split("#")
    at = slot.place[1]
    near = "".join(pieces[at : at + 1]).split()[-3:] + "".join(pieces[at + 1 : at + 2]).split()[:2]
    return bool(mentions(" ".join(near), "|".join(map(wording, words.split("|")))))


@dataclass(frozen=True)
class Layout:
    shapes: Mapping[str, Shape | None]  # the values that have slots: boards, and numbers (None)
    slots: Mapping[str, Mapping[Slot, float]] = field(default_factory=dict)  # with their surprise
    others: Mapping[str, frozenset[Slot]] = field(default_factory=dict)  # that show something else
    # Slots that are right wherever they appear, also where another of the value's is not.
    preferred: Mapping[str, frozenset[Slot]] = field(default_factory=dict)
    rejected: frozenset[tuple[str, Slot]] = frozenset()  # taken for a value, and then doubted
    labels: Mapping[str, frozenset[str]] = field(default_factory=dict)  # the words before a text
    unread: frozenset[str] = frozenset()  # values that are shown wrongly, whatever the state
    move_prompts: frozenset[str] = frozenset()
    last_prompts: frozenset[str] = frozenset()  # those that come only after a game

    @classmethod
    def empty(cls, book: Rulebook) -> Layout:
        shapes: dict[str, Shape | None] = {}
        for name, samples in book.samples.items():
            first = samples[0]
            if isinstance(first, float):
                shapes[name] = None
            elif isinstance(first, Board) and first.rows > 1:
                marks = {cell for each in samples if isinstance(each, Board) for cell in each.cells}
                shapes[name] = Shape(first.rows, first.columns, frozenset(marks - {BLANK}))
        return cls(shapes)

    def with_slots(self, name: str, slots: Mapping[Slot, float]) -> Layout:
        return replace(self, slots={**self.slots, name: {**self.slots.get(name, {}), **slots}})

    def all_slots(self, name: str, text: str) -> Mapping[Slot, Shown]:
        """All in a reply that could be the value."""
        shape = self.shapes[name]
        return grid_slots(text, shape) if shape else number_slots(text)

    def read(self, name: str, text: str, allowed: Sequence[Edge]) -> Reading | None:
        """What a reply shows for a value: the last of its slots. None if it shows nothing."""
        if name in self.unread:
            return None
        if name not in self.shapes:
            return self._read_text(name, text, allowed)
        own = self.slots.get(name)
        if not own:
            return None
        shown, others = self.all_slots(name, text), self.others.get(name, ())
        present = [slot for slot in own if slot in shown]
        present = [s for s in present if s.form != "neighbours" or shown[s].exact not in others]
        if not present:
            return None
        # A drawing is read only where no number is, since it is more easily misread.
        first = self.preferred.get(name, ())
        last = max(present, key=lambda s: (s in first, s.form != "marks", shown[s].position))
        return Reading(shown[last].value, own[last], last)

    def _read_text(self, name: str, text: str, allowed: Sequence[Edge]) -> Reading | None:
        values = {value for edge in allowed if (value := edge.then.values.get(name))}
        if found := frozenset(value for value in values if find_text(text, value) is not None):
            return Reading(min(found, key=repr), _TEXT_SURPRISE, found=found)
        labels = self.labels.get(name)
        other = after_label(text, labels, next(iter(values))) if labels and values else None
        return Reading(other, 0, found=frozenset()) if other else None
