"""Finding where a program shows each value: in the slot that moves as the rules say it should."""

from __future__ import annotations

import itertools
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from labgrader.dialogue.following import Course, Step, follow
from labgrader.dialogue.games import Game
from labgrader.dialogue.layout import Layout, is_named, same
from labgrader.dialogue.rulebook import Rulebook
from labgrader.dialogue.screen import Slot
from labgrader.dialogue.texts import find_text
from labgrader.numerals import numbers_in

_LEAST_GAIN = 3.0
_MOST_TRIED = 12  # slots for a value
_TRUST = {"sentence": 1.0, "grid": 1.0, "cents": 0.95, "neighbours": 0.75, "marks": 0.6}
_ROUNDS = 4


@dataclass
class _Tally:
    """How one slot agrees with one value, over the replies in which that value is due."""

    agrees: int = 0
    differs: int = 0
    certain: int = 0  # it agrees, and the value could have been nothing else
    echoes: int = 0
    possible: int = 0  # it shows something that the value can be at some time
    values: set[Any] = field(default_factory=set)
    mends: set[int] = field(default_factory=set)  # steps where it agrees, and nothing read does

    @property
    def seen(self) -> int:
        return self.agrees + self.differs

    @property
    def surprise(self) -> float:
        return math.log(len(self.values) + 0.4)


def locate(
    book: Rulebook, games: Sequence[Game], known: Layout | None = None, effort: int = 30
) -> tuple[Layout, list[Course]]:
    """The layout that explains the games best, and their courses by it.

    The main slots of `known` are kept. Others are tried on about `effort` replies.
    """
    layout = _with_prompts(Layout.empty(book), games)
    for name, slots in known.slots.items() if known else ():
        main = next(iter(slots))
        if slots[main] > 1:
            layout = layout.with_slots(name, {main: slots[main]})
    courses = [follow(book, layout, game) for game in games]
    while better := (
        _main_slot(book, layout, games, courses, effort) or _only_candidate(book, layout, courses)
    ):
        layout = better
        courses = [follow(book, layout, game) for game in games]
    for _ in range(_ROUNDS):
        steps = [step for course in courses for step in course.steps]
        better = _with_labels(book, _with_further_slots(book, layout, steps), steps)
        changed = [(each.slots, each.labels) for each in (layout, better)]
        if changed[0] == changed[1] and not _reads_others(better, steps):
            return better, [replace(course, layout=better) for course in courses]
        layout = better
        courses = [follow(book, layout, game) for game in games]
    return layout, courses


def _with_prompts(layout: Layout, games: Sequence[Game]) -> Layout:
    """A prompt wants a move if games go on from it to other prompts, and not only end there."""
    moves, last = {game.exchanges[0].prompt for game in games}, Counter[str]()
    for game in games:
        asked = [e.prompt if e.status.waiting and not e.leaves else None for e in game.exchanges]
        stays = len(list(next(itertools.groupby(reversed(asked)))[1]))
        moves.update(filter(None, asked[: len(asked) - max(stays, 2)]))
        last.update(filter(None, asked[-1:]))
    often = {prompt for prompt, count in last.items() if count >= max(3, len(games) / 4)}
    return replace(layout, move_prompts=frozenset(moves), last_prompts=frozenset(often - moves))


def _tallies(layout: Layout, name: str, steps: Sequence[Step]) -> dict[Slot, _Tally]:
    tallies: dict[Slot, _Tally] = {}
    possible = {edge.then.values.get(name) for step in steps for edge in step.allowed}
    seen = set()
    for number, step in enumerate(steps):
        due, text = step.due(name), step.exchange.text
        unread = name not in step.readings or name in step.wrong
        key = (text, step.exchange.typed, frozenset(due), unread)
        in_doubt = name not in step.wrong and step.wrong and step.exchange.move is not None
        if not due or in_doubt or (key in seen and not unread):
            continue
        seen.add(key)
        typed = numbers_in(" ".join(step.exchange.typed))[-1:]
        for slot, shown in layout.all_slots(name, text).items():
            tally = tallies.get(slot) or tallies.setdefault(slot, _Tally())
            tally.values.add(shown.value)
            tally.possible += shown.value in possible
            tally.echoes += shown.value in typed
            if shown.value in due or (len(due) == 1 and same(shown.value, next(iter(due)))):
                tally.agrees += 1
                tally.certain += len(due) == 1
                if unread and shown.value != 0:  # which may go unsaid
                    tally.mends.add(number)
            else:
                tally.differs += 1
    return tallies


def _main_slot(
    book: Rulebook, layout: Layout, games: Sequence[Game], courses: Sequence[Course], effort: int
) -> Layout | None:
    """The layout with the one more value located that explains most, if any explains enough."""
    best, most = None, _LEAST_GAIN
    for name in (name for name in layout.shapes if name not in layout.slots):
        having = [
            (game, course)
            for game, course in zip(games, courses, strict=True)
            if any(step.due(name) for step in course.steps)
        ]
        sizes = itertools.accumulate(sum(bool(s.due(name)) for s in c.steps) for _, c in having)
        sample = having[: 1 + sum(size < effort for size in sizes)]
        steps = [step for _, course in sample for step in course.steps]
        before = sum(course.score for _, course in sample)
        for slot, tally in itertools.islice(_candidates(layout, name, steps), _MOST_TRIED):
            if 2 * tally.agrees < tally.seen and _is_anothers(layout, name, slot):
                continue
            tried = layout.with_slots(name, {slot: tally.surprise})
            after = sum(follow(book, tried, game).score for game, _ in sample)
            if (gain := (after - before) * _TRUST[slot.form]) > most:
                best, most = tried, gain
    return best


def _candidates(layout: Layout, name: str, steps: Sequence[Step]) -> Iterator[tuple[Slot, _Tally]]:
    """The slots that vary, each behaviour once, and first those that agree most."""
    tallies = _tallies(layout, name, steps)
    varying = [(slot, tally) for slot, tally in tallies.items() if len(tally.values) > 1]
    varying.sort(key=lambda each: (-each[1].agrees * _TRUST[each[0].form], -each[1].seen))
    texts = [layout.all_slots(name, step.exchange.text) for step in steps]
    seen = set()
    for slot, tally in varying:
        behaviour = tuple(each[slot].value if slot in each else None for each in texts)
        if behaviour not in seen and _is_plausible(slot, tally):
            seen.add(behaviour)
            yield slot, tally


def _is_plausible(slot: Slot, tally: _Tally) -> bool:
    """False for a mere echo of the move, and for punctuation that is counted as marks."""
    if tally.echoes == tally.seen and tally.certain < max(tally.agrees, 1):
        return False
    return slot.form != "marks" or (len(tally.values) > 2 and max(tally.values) > 2)


def _with_further_slots(book: Rulebook, layout: Layout, steps: Sequence[Step]) -> Layout:
    """Add other wordings of a value: slots that agree with it wherever they appear."""
    for name in layout.shapes:
        lacking = any(s.due(name) and (name not in s.readings or name in s.wrong) for s in steps)
        if not lacking:
            continue
        tallies, own = _tallies(layout, name, steps), layout.slots.get(name, {})
        others = {s for s, t in tallies.items() if t.seen > 2 and t.differs > t.agrees} - set(own)
        others |= {slot for slot in tallies if _is_anothers(layout, name, slot)}
        others |= set(_not_the_state(book, layout, name, steps)) - set(own)
        layout = replace(layout, others={**layout.others, name: frozenset(others)})
        fitting = [
            (slot, tally)
            for slot, tally in tallies.items()
            if tally.mends and slot not in (*own, *others) and _is_plausible(slot, tally)
            if _shows_value(slot, tally, located=bool(own))
        ]
        fitting.sort(key=lambda e: (bool(e[1].differs), -len(e[1].mends) * _TRUST[e[0].form]))
        mended: set[int] = set()
        for slot, tally in fitting:
            if not tally.mends <= mended:
                mended |= tally.mends
                layout = layout.with_slots(name, {slot: min(tally.surprise, 1)})
    return layout


def _not_the_state(book: Rulebook, layout: Layout, name: str, steps: Sequence[Step]) -> set[Slot]:
    """The slots of refusals that do not show a carried value, such as "You need 3 more"."""
    agreement = Counter[Slot]()
    for step in steps if name in book.carried else ():
        if step.kind in book.refusals and not step.wrong:
            kept = {book.value_in(edge.state, name) for edge in step.edges}
            for slot, shown in layout.all_slots(name, step.exchange.text).items():
                agreement[slot] += 1 if shown.value in kept else -1
    return {slot for slot, count in agreement.items() if count < 0}


def _is_anothers(layout: Layout, name: str, slot: Slot) -> bool:
    """Whether the slot's sentence, wherever it stands in a reply, is for another value alone."""
    owners = {
        owner
        for owner, slots in layout.slots.items()
        if any(
            each.form == slot.form == "sentence" and each.place[:-1] == slot.place[:-1]
            for each in slots
        )
    }
    return bool(owners) and name not in owners


def _only_candidate(book: Rulebook, layout: Layout, courses: Sequence[Course]) -> Layout | None:
    """With one more value located by its label or its range, if it is too often wrong."""
    steps = [step for course in courses for step in course.steps]
    unlocated = [name for name in layout.shapes if name not in layout.slots]
    for name in sorted(unlocated, key=lambda name: name not in book.drawn):
        due = [step for step in steps if step.due(name) and not step.wrong]
        texts = {step.exchange.text for step in due}
        fitting = [
            (slot, tally)
            for slot, tally in _candidates(layout, name, steps)
            if slot.form == "sentence" and 3 * tally.seen > len(texts) and tally.agrees > 1
            if not _is_anothers(layout, name, slot) and len(due) >= 6
        ]
        named = [each for each in fitting if is_named(book.words_for(name), each[0])]
        unchecked = name in book.drawn or 2 * sum(len(s.due(name)) > 1 for s in due) > len(due)
        in_range = [e for e in fitting if unchecked and e[1].possible >= 0.7 * e[1].seen]
        for found in (named, in_range):
            if len({slot.place[:-1] for slot, _ in found}) == 1:
                return layout.with_slots(name, {found[0][0]: found[0][1].surprise})
    return None


def _shows_value(slot: Slot, tally: _Tally, located: bool) -> bool:
    varies = len(tally.values) > 1
    if tally.differs:  # then the program is wrong at times, and only there is it shown
        needed = len(tally.mends) == tally.agrees and slot.form in ("sentence", "cents")
        return needed and varies and tally.certain >= 4 and tally.agrees >= tally.differs
    return bool(tally.certain) or (varies and (located or tally.agrees >= 4))


def _reads_others(layout: Layout, steps: Sequence[Step]) -> bool:
    """Whether a value was found wrong by a reading that the layout no longer makes."""
    return any(
        layout.read(name, step.exchange.text, step.allowed) != step.readings[name]
        for step in steps
        for name in step.wrong
        if name in layout.shapes
    )


def _with_labels(book: Rulebook, layout: Layout, steps: Sequence[Step]) -> Layout:
    """Note after which words each text stands, to see when something else stands there."""
    labels = {}
    for name in book.samples.keys() - layout.shapes.keys():
        counts = Counter(
            find_text(step.exchange.text, reading.value)
            for step in steps
            if (reading := step.readings.get(name)) and reading.found
        )
        labels[name] = frozenset(k for k, count in counts.items() if k is not None and count > 1)
    return replace(layout, labels=labels)
