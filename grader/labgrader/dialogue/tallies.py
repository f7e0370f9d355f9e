"""How well each slot of a program's replies agrees with a value of the rules."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from labgrader.dialogue.layout import Layout, same
from labgrader.dialogue.rules import Board
from labgrader.dialogue.screen import Slot
from labgrader.dialogue.transitions import Transition
from labgrader.numerals import numbers_in

# By a slot's form: how little it is likely to mix up two things.
_TRUST = {
    "sentence": 1,
    "grid": 1,
    "row": 1,
    "comma": 1,
    "cents": 0.95,
    "final": 0.9,
    "neighbours": 0.75,
    "marks": 0.6,
}
_SMALL = 20  # such a number may stand in a reply by chance


@dataclass
class Tally:
    """How one slot agrees with one value, over the replies in which that value is due."""

    drawn: bool  # the program chooses the value
    agrees: int = 0
    differs: int = 0
    strays: int = 0  # it differs, and no outcome of the move has it
    certain: int = 0  # it agrees, and the value could have been nothing else
    echoes: int = 0
    negated: int = 0  # it is right but for its sign
    possible: int = 0  # it shows something that the value can be at some time
    values: set[Any] = field(default_factory=set)
    agreed: set[Any] = field(default_factory=set)  # of those, the ones that were certain
    offsets: dict[float, set[float]] = field(default_factory=dict)  # what was due, by how far off
    mends: set[int] = field(default_factory=set)  # steps where it agrees, and nothing read does

    @property
    def seen(self) -> int:
        return self.agrees + self.differs

    @property
    def surprise(self) -> float:
        """How unlikely some other number is to fit, as a log. It could be outside the range."""
        boards = any(isinstance(value, Board) for value in self.values)
        return math.log(len(self.values) + 0.4) + (len(self.values) > 3) + 2 * boards


def trust_in(slot: Slot) -> float:
    """From 0 to 1. Of two places that are worded alike, the later is likelier to be meant."""
    return _TRUST[slot.form] * (0.8 if str(slot.place[-1]).endswith(("first", "the last")) else 1)


def tallies_of(layout: Layout, name: str, steps: Sequence[Transition]) -> dict[Slot, Tally]:
    tallies: dict[Slot, Tally] = {}
    lists = {id(step.allowed): step.allowed for step in steps}.values()
    possible = {edge.then.values.get(name) for edges in lists for edge in edges}
    seen = set()
    for number, step in enumerate(steps):
        due, text = step.due(name), step.exchange.text
        unread = name not in step.readings or name in step.wrong
        key = (text, step.exchange.typed, frozenset(due), unread)
        in_doubt = name not in step.wrong and step.wrong and step.exchange.move is not None
        if not due or in_doubt or (key in seen and not unread):
            continue
        is_new = key not in seen
        seen.add(key)
        typed = [*numbers_in(" ".join(step.exchange.typed))[-1:], step.exchange.move]
        for slot, shown in layout.all_slots(name, text).items():
            if (name, slot) in layout.rejected:
                continue
            tally = tallies.get(slot) or tallies.setdefault(slot, Tally(name in layout.drawn))
            tally.values.add(shown.value)
            if len(due) == 1 and isinstance(value := next(iter(due)), float):
                tally.offsets.setdefault(shown.value - value, set()).add(value)
            tally.negated += isinstance(shown.value, float) and -shown.value in due
            tally.possible += shown.value in possible
            tally.echoes += shown.value in typed
            if shown.value in due or (len(due) == 1 and same(shown.value, next(iter(due)))):
                tally.agrees += 1
                tally.certain += len(due) == 1
                tally.agreed.update(due if len(due) == 1 else ())
                if unread and shown.value != 0:  # which may go unsaid
                    tally.mends.add(number)
            else:
                tally.differs += 1
                together = name in step.wrong and any(step.fits(name, e) for e in step.allowed)
                tally.strays += is_new and not (
                    together and step.readings[name].value == shown.value
                )
    return tallies


def candidates_for(
    layout: Layout, name: str, steps: Sequence[Transition]
) -> Iterator[tuple[Slot, Tally]]:
    """The slots that vary, each behaviour once, and first those that agree most."""
    tallies = tallies_of(layout, name, steps)
    varying = [(slot, tally) for slot, tally in tallies.items() if len(tally.values) > 1]
    varying.sort(key=lambda each: (-each[1].agrees * trust_in(each[0]), -each[1].seen))
    most = max((tally.seen for tally in tallies.values()), default=0)
    texts = [layout.all_slots(name, step.exchange.text) for step in steps]
    seen = set()
    for slot, tally in varying:
        behaviour = tuple(each[slot].value if slot in each else None for each in texts)
        if behaviour not in seen and 4 * tally.seen >= most and is_plausible(slot, tally):
            seen.add(behaviour)
            yield slot, tally


def is_plausible(slot: Slot, tally: Tally) -> bool:
    """False for a mere echo of the move, and for punctuation that is counted as marks."""
    doubtful = tally.certain < max(tally.agrees, 1) or (tally.drawn and tally.seen > 3)
    if tally.echoes == tally.seen and doubtful:
        return False
    if slot.form != "marks":
        return True
    least = 2 if slot.place[0] in ".,:;!?'()-" or len(slot.place[0]) > 1 else 1
    return len(tally.values) > least and max(tally.values) > least


def tracks(tally: Tally) -> bool:
    """Whether a slot that is often wrong must be the value's all the same.

    It is always off by one or by its sign, is stuck at a large value that was right at first, or
    has been right for values that cannot be chance.
    """
    large = [value for value in tally.agreed if isinstance(value, float) and abs(value) > _SMALL]
    if large and len(tally.agreed) > 1 and tally.echoes < tally.agrees:
        return True
    if tally.negated == tally.seen and len(tally.values) > 1:
        return True
    if len(tally.values) == 1:
        return bool(tally.certain) and len(tally.offsets) > 2 and abs(min(tally.values)) > _SMALL
    return set(tally.offsets) in ({1}, {-1}) and len(tally.values) > 1 and tally.echoes < tally.seen


def _overlap(one: Slot, other: Slot) -> bool:
    """Whether two slots of sentences may be the same number."""
    items = one.place[2], other.place[2]
    return one.place[:2] == other.place[:2] and (items[0] == items[1] or set(items) == {0, -1})


def owners_of(layout: Layout, slot: Slot) -> set[str]:
    """The values that are read from the slot's sentence, wherever that stands in a reply."""
    return {
        owner
        for owner, slots in layout.slots.items()
        for each in slots
        if {each.form, slot.form} <= {"sentence", "final"} and _overlap(each, slot)
    }


def is_anothers(layout: Layout, name: str, slot: Slot) -> bool:
    owners = owners_of(layout, slot)
    return bool(owners) and name not in owners


def is_read_already(layout: Layout, name: str, slot: Slot, steps: Sequence[Transition]) -> bool:
    """Whether the slot mostly has the very thing that is read for some other value."""
    shared = []
    for step in (step for step in steps if step.due(name)):
        own = layout.all_slots(name, step.exchange.text).get(slot)
        for other, reading in step.readings.items():
            alike = type(layout.shapes.get(other, ())) is type(layout.shapes[name])
            alike &= (other in layout.drawn) == (name in layout.drawn)  # else vetting decides
            differ = (e.then.values.get(other) != e.then.values.get(name) for e in step.allowed)
            if own and reading.slot and alike and any(differ):
                theirs = layout.all_slots(other, step.exchange.text)[reading.slot]
                shared.append((other, own.position == theirs.position and slot.form != "marks"))
    counts = Counter(shared)
    return any(counts[other, True] > counts[other, False] for other, _ in counts)
