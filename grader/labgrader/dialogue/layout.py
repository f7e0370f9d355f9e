"""Where one program shows each value of the rules, and at which prompts it wants a move."""

from __future__ import annotations

import functools
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from labgrader.dialogue.boards import Shape, grid_slots
from labgrader.dialogue.prompts import mentions
from labgrader.dialogue.rows import NumberList, row_slots
from labgrader.dialogue.rulebook import Rulebook
from labgrader.dialogue.rules import BLANK, Board
from labgrader.dialogue.screen import Shown, Slot, number_slots, wording
from labgrader.dialogue.steps import Edge
from labgrader.dialogue.texts import after_label, find_text
from labgrader.dialogue.vocabulary import (
    Section,
    Vocabulary,
    is_listing,
    listed_in,
    section_slots,
    sections_of,
    word_slots,
)

_HALF_A_CENT = 0.00501
_TEXT_SURPRISE = 2.0
_MOST_WORDS = 30
_NUMBER = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]*[1-9])?")


# What a value that has slots is: a board, a word, a list of numbers or of words, or a number.
Form = Shape | Vocabulary | NumberList | Section | None


class Reading(NamedTuple):
    """What a reply shows for a value."""

    value: Any
    surprise: float  # how unlikely it is to fit by chance, as a log
    slot: Slot | None = None
    found: frozenset[Any] | None = None  # for a text: those of the allowed ones that are there

    def fits(self, expected: Any) -> bool:
        if self.found is not None:
            return expected in self.found or not (expected or isinstance(self.value, tuple))
        return same(self.value, expected)


def _items(value: object) -> Iterable[str]:
    return (
        [value] if isinstance(value, str) else value if isinstance(value, tuple | frozenset) else ()
    )


def same(shown: Any, expected: Any) -> bool:
    """Whether they are equal; a fraction may be rounded to one decimal or more."""
    if shown == expected:
        return True
    if not isinstance(expected, float) or not isinstance(shown, float | int):
        return False
    return abs(shown - expected) < _HALF_A_CENT * (10 if round(shown, 1) == shown else 1)


def is_named(words: str, slot: Slot) -> bool:
    """Whether one of the words stands shortly before the slot's number, or right after it."""
    if slot.form not in ("sentence", "final"):
        return False
    pieces = slot.place[0].split("#")
    at = slot.place[1]
    near = "".join(pieces[at : at + 1]).split()[-3:] + "".join(pieces[at + 1 : at + 2]).split()[:2]
    return bool(mentions(" ".join(near), worded(words)))


def worded(words: str) -> str:
    """The words as a wording has them."""
    return "|".join(map(wording, words.split("|")))


@functools.lru_cache(maxsize=4096)
def _numbers_in(text: str, marks: bool, signs: bool) -> Mapping[Slot, Shown]:
    return {
        slot: each if signs or each.value >= 0 else each._replace(value=-each.value)
        for slot, each in number_slots(text).items()
        if marks or slot.form != "marks"
    }


@dataclass(frozen=True)
class Layout:
    shapes: Mapping[str, Form]
    lists: Mapping[str, Vocabulary]  # the values that are lists or sets of words
    drawn: frozenset[str]  # the values that the program chooses
    amounts: frozenset[str]  # those of them that may be shown as a loss, with a minus
    optional: frozenset[str]
    slots: Mapping[str, Mapping[Slot, float]] = field(default_factory=dict)  # with their surprise
    others: Mapping[str, frozenset[Slot]] = field(default_factory=dict)  # that show something else
    # Slots that are right wherever they appear, also where another of the value's is not.
    preferred: Mapping[str, frozenset[Slot]] = field(default_factory=dict)
    rejected: frozenset[tuple[str, Slot]] = frozenset()  # taken for a value, and then doubted
    labels: Mapping[str, frozenset[str]] = field(default_factory=dict)  # the words before a text
    unread: frozenset[str] = frozenset()  # values that are not believed while a game is followed
    move_prompts: frozenset[str] = frozenset()
    phases: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # the choices, by prompt
    last_prompts: frozenset[str] = frozenset()  # those that come only after a game

    @classmethod
    def empty(cls, book: Rulebook) -> Layout:
        shapes: dict[str, Form] = {}
        lists = {}
        for name, samples in book.samples.items():
            first = samples[0]
            items = sorted({item for each in samples for item in _items(each)})
            vocabulary = Vocabulary(tuple(items), tuple(book.rules.words.get(i, "") for i in items))
            if isinstance(first, float):
                shapes[name] = None
            elif isinstance(first, Board) and first.rows > 1:
                marks = {cell for each in samples if isinstance(each, Board) for cell in each.cells}
                shapes[name] = Shape(first.rows, first.columns, frozenset(marks - {BLANK}))
            elif isinstance(first, str) and name in book.drawn and len(items) <= _MOST_WORDS:
                shapes[name] = vocabulary
            elif isinstance(first, tuple | frozenset) and all(map(_NUMBER.fullmatch, items)):
                shapes[name] = NumberList(
                    isinstance(first, tuple), any("-" in each for each in items)
                )
            elif isinstance(first, tuple | frozenset) and items and min(map(len, items)) > 2:
                lists[name] = vocabulary
        owners = Counter(text for each in lists.values() for text in each.texts)
        for name, vocabulary in lists.items():
            if any(owners[text] > 1 for text in vocabulary.texts):
                shapes[name] = Section(vocabulary, isinstance(book.samples[name][0], tuple))
        lists = {name: each for name, each in lists.items() if name not in shapes}
        amounts = frozenset(n for n in book.drawn if min(book.numbers(n), default=-1) >= 0)
        return cls(shapes, lists, frozenset(book.drawn), amounts, frozenset(book.rules.optional))

    def with_slots(self, name: str, slots: Mapping[Slot, float]) -> Layout:
        return replace(self, slots={**self.slots, name: {**self.slots.get(name, {}), **slots}})

    def main_slot(self, name: str) -> Slot:
        return next(iter(self.slots[name]))

    def swapped(self, one: str, other: str) -> Layout:
        """With only the main slots, and those of two values exchanged."""
        slots = {**self.slots, one: self.slots[other], other: self.slots[one]}
        mains = {name: dict([next(iter(own.items()))]) for name, own in slots.items()}
        return replace(self, slots=mains, others={}, preferred={})

    def all_slots(self, name: str, text: str) -> Mapping[Slot, Shown]:
        """All in a reply that could be the value."""
        shape = self.shapes[name]
        if isinstance(shape, Vocabulary):
            return word_slots(text, shape)
        if isinstance(shape, Section):
            return section_slots(text, shape)
        if isinstance(shape, NumberList):
            return row_slots(text, shape)
        if shape:
            return grid_slots(text, shape)
        has_board = any(isinstance(each, Shape) for each in self.shapes.values())
        return _numbers_in(text, marks=not has_board, signs=name not in self.amounts)

    def read(
        self, name: str, text: str, allowed: Sequence[Edge], typed: str = ""
    ) -> Reading | None:
        """What a reply shows for a value: the last of its slots. None if it shows nothing."""
        if name in self.unread:
            return None
        if name in self.lists:
            return self._read_list(name, text, allowed, typed)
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
        last = max(
            present,
            key=lambda s: (s in first, s.form != "marks", shown[s].position, s.form == "comma"),
        )
        return Reading(shown[last].value, own[last], last)

    def _read_list(
        self, name: str, text: str, allowed: Sequence[Edge], typed: str
    ) -> Reading | None:
        shown = listed_in(text, self.lists[name])
        values = {edge.then.values[name] for edge in allowed if name in edge.then.values}
        found = frozenset(value for value in values if is_listing(shown, value, typed))
        if not found and (parts := sections_of(text, self.lists[name]).values()):
            found = frozenset(v for v in values if v and any(is_listing(p, v, "") for p in parts))
        if not shown and not found and not self.labels.get(name):
            return None  # it has never been seen to show any
        return Reading(shown, _TEXT_SURPRISE * bool(found and shown), found=found)

    def _read_text(self, name: str, text: str, allowed: Sequence[Edge]) -> Reading | None:
        values = {value for edge in allowed if (value := edge.then.values.get(name))}
        if found := frozenset(value for value in values if find_text(text, value) is not None):
            return Reading(min(found, key=repr), _TEXT_SURPRISE, found=found)
        labels = self.labels.get(name)
        other = after_label(text, labels, next(iter(values))) if labels and values else None
        return Reading(other, 0, found=frozenset()) if other else None
