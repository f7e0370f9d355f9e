"""Doubting a layout where it finds fault: a fail must not rest on a slot that was misread."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from labgrader.dialogue.following import Course
from labgrader.dialogue.layout import Layout, is_named, same
from labgrader.dialogue.rows import NumberList
from labgrader.dialogue.rulebook import Rulebook
from labgrader.dialogue.screen import Slot, number_slots
from labgrader.dialogue.tallies import owners_of
from labgrader.dialogue.transitions import GOES_ON, Transition
from labgrader.numerals import numbers_in

_FIRM = 0.8  # of its readings, if another number in the reply would have been right
_FEWEST = 4  # readings that agree


@dataclass
class _Record:
    """How the readings of one slot have fared."""

    right: Counter[str] = field(default_factory=Counter)  # by kind
    wrong: Counter[str] = field(default_factory=Counter)
    excused: int = 0  # wrong, but another number of the reply would have been right
    overtaken: int = 0  # that number stands later in the reply
    corrected: list[bool] = field(default_factory=list)  # the same, for each game's first fault
    joint: int = 0  # wrong only together with another value
    anothers: int = 0  # wrong, where it rightly shows another value
    telling: bool = False  # the value has been due as something other than 0
    moves: bool = False  # it has changed within a game
    by_move: dict[object, set[object]] = field(default_factory=dict)  # what it has shown
    repeats: int = 0  # it has been read again within a game

    @property
    def share(self) -> float:
        return self.right.total() / (self.right.total() + self.wrong.total())


def weakest_slot(book: Rulebook, courses: Sequence[Course]) -> tuple[str, Slot] | None:
    """The value and the slot that are likeliest to be a misreading, if any is likely."""
    records = _records(book, courses)
    doubtful = [key for key, record in records.items() if _is_doubtful(book, *key, record)]

    def trust(key: tuple[str, Slot]) -> tuple[bool, bool, float]:
        name, slot = key
        return _has_name(book, name, slot), name in book.carried, records[key].share

    return min(doubtful, key=trust, default=None) or _partial_row(courses)


def _partial_row(courses: Sequence[Course]) -> tuple[str, Slot] | None:
    """The slot of a list that is never right for several items, though the reply has them all."""
    fared: dict[tuple[str, Slot], list[bool]] = {}
    for course, step in ((c, step) for c in courses for step in c.steps if not step.spoilt):
        for name, reading in step.readings.items():
            due = next(iter(step.due(name)), ())
            if (
                isinstance(course.layout.shapes.get(name), NumberList)
                and reading.slot
                and len(due) > 1
            ):
                has_all = {*map(float, due)} <= {*numbers_in(step.exchange.text)}
                partly = name in step.wrong and has_all and len(reading.value) < len(due)
                fared.setdefault((name, reading.slot), []).append(partly)
    return next((key for key, each in fared.items() if all(each)), None)


def _has_name(book: Rulebook, name: str, slot: Slot) -> bool:
    return is_named(book.words_for(name), slot)


def _is_doubtful(book: Rulebook, name: str, slot: Slot, record: _Record) -> bool:
    wrong, right = record.wrong.total(), record.right.total()
    if not wrong:
        return False
    if name in book.drawn and record.repeats >= _FEWEST and not record.moves:
        return record.share < _FIRM  # what is drawn anew would not stand still
    if record.anothers or not record.telling or (slot.form == "marks" and record.share < _FIRM):
        return True
    if sum(record.corrected) >= 0.7 * len(record.corrected) > 1 and name not in book.drawn:
        return True  # a later number corrects it, as after a ladder
    shown = record.by_move.values()
    echoes = all(len(values) == 1 for values in shown) and len(set().union(*shown)) > 1
    if name in book.drawn and echoes and right + wrong > 2 * len(shown):
        return True  # it only repeats the move, in other words
    if record.joint == wrong and name in book.drawn and record.excused:
        # Any card in a row may fit the sum. The last one is believed, as the last word always is.
        return bool(record.overtaken) or record.share < 0.6 or right < _FEWEST
    if record.excused < 0.8 * wrong:
        return right < _FEWEST - 1 and not _has_name(book, name, slot) and slot.form != "sentence"
    never_right = any(not record.right[kind] and count > 1 for kind, count in record.wrong.items())
    return right < _FEWEST or record.share < _FIRM or never_right


def _records(book: Rulebook, courses: Sequence[Course]) -> dict[tuple[str, Slot], _Record]:
    records: dict[tuple[str, Slot], _Record] = {}
    shown: dict[Slot, set[float]] = {}
    for step in (step for course in courses for step in course.steps):
        for slot, each in number_slots(step.exchange.text).items():
            shown.setdefault(slot, set()).add(each.value)
    varying = {slot for slot, values in shown.items() if len(values) > 1}
    for course in courses:
        first: dict[tuple[str, Slot], float] = {}
        refused = False
        fault = next((step for step in course.steps if step.wrong), None)
        for step in course.steps:
            involved, kind = set(involved_in(step)), step.edges[0].then.kind
            refused |= kind in book.refusals
            if refused and not book.drawn.issuperset(step.wrong):
                break  # that may be the bad move's doing
            for name, reading in step.readings.items():
                if (
                    reading.slot is None
                    or reading.slot.form in ("grid", "row")
                    or not step.due(name)
                ):
                    continue
                record = records.setdefault(key := (name, reading.slot), _Record())
                record.by_move.setdefault(step.exchange.move, set()).add(reading.value)
                record.repeats += key in first
                record.moves |= first.setdefault(key, reading.value) != reading.value
                (record.wrong if name in involved else record.right)[kind] += 1
                excuses = _excuses(name, step, varying) if name in involved else []
                record.excused += bool(excuses)
                record.overtaken += any(excuses)
                record.corrected += [any(excuses)] * (step is fault and name in step.wrong)
                shared = name in book.drawn and owners_of(course.layout, reading.slot) - book.drawn
                record.anothers += name in step.wrong and bool(shared or _shows_another(name, step))
                record.telling |= any(step.due(name))
                record.joint += name in involved and len(involved) > 1
    return records


def _shows_another(name: str, step: Transition) -> bool:
    """Whether the very number that was read for a value is also read, rightly, for another."""
    slots = number_slots(step.exchange.text)
    places = {n: slots[r.slot].position for n, r in step.readings.items() if r.slot in slots}
    right = (other for other in places if other not in step.wrong and step.due(other))
    return any(places[other] == places.get(name) for other in right)


def involved_in(step: Transition) -> Iterator[str]:
    """The values at fault in a step: those that no outcome has, or all that do not go together."""
    wrong = [name for name in step.wrong if name in step.readings]
    impossible = [name for name in wrong if not any(step.fits(name, e) for e in step.allowed)]
    yield from impossible or (filter(step.due, step.readings) if wrong else ())


def _excuses(name: str, step: Transition, varying: set[Slot]) -> list[bool]:
    """For each other number that would have been right: whether it stands after the one read."""
    others = [other for other in step.readings if other != name]
    edges = [
        edge
        for edge in step.allowed
        if name in edge.then.values and edge.then.over == step.edges[0].then.over
        if all(step.fits(other, edge) or other not in edge.then.values for other in others)
    ]
    slots = number_slots(step.exchange.text)
    read = {slots[r.slot].position for r in step.readings.values() if r.slot in slots}
    numbers = [
        each
        for slot, each in slots.items()
        if slot.form in ("sentence", "final", "neighbours") and each.position not in read
        if slot in varying
    ]
    typed = numbers_in(" ".join(step.exchange.typed))[-1:]
    own = max(
        (each.position for s, each in slots.items() if s == step.readings[name].slot), default=0
    )
    return [
        each.position > own
        for each in numbers
        if each.value not in typed and any(same(each.value, e.then.values[name]) for e in edges)
    ]


def phases_of(book: Rulebook, courses: Sequence[Course]) -> dict[str, tuple[str, ...]]:
    """For each prompt that nearly always comes with the same choices, those choices."""
    counts: dict[str, Counter[tuple[str, ...]]] = {}
    for step in (s for c in courses if book.has_phases and not c.strayed for s in c.steps):
        each = {tuple(book.choices(e.then.state)) if not e.then.over else None for e in step.edges}
        choices = each.pop()
        if choices is not None and not (
            each or step.wrong or step.spoilt or step.kind in book.refusals
        ):
            counts.setdefault(step.exchange.prompt, Counter())[choices] += 1
    tops = ((prompt, *count.most_common(1)[0], count.total()) for prompt, count in counts.items())
    return {
        prompt: choices
        for prompt, choices, n, total in tops
        if n >= max(_FIRM * total, 2 * _FEWEST)
    }


def ending_prompts(layout: Layout, courses: Sequence[Course]) -> set[str]:
    """Prompts that were taken to want a move, but mostly come where the game is over."""
    balance = Counter[str]()
    for step in (step for course in courses for step in course.steps):
        if step.exchange.status.waiting and step.exchange.prompt in layout.move_prompts:
            over = GOES_ON in step.wrong or all(edge.then.over for edge in step.edges)
            balance[step.exchange.prompt] += 1 if over else -1
    first = {course.steps[0].exchange.prompt for course in courses}
    return {prompt for prompt, count in balance.items() if count > 0} - first
