"""Finding where a program shows each value: in the slot that moves as the rules say it should."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from labgrader.dialogue.following import Course, follow
from labgrader.dialogue.games import Game
from labgrader.dialogue.labels import crossed_in, pairs_in
from labgrader.dialogue.layout import Layout, is_named
from labgrader.dialogue.rulebook import Rulebook
from labgrader.dialogue.screen import Slot
from labgrader.dialogue.tallies import (
    Tally,
    candidates_for,
    is_anothers,
    is_plausible,
    is_read_already,
    tallies_of,
    tracks,
    trust_in,
)
from labgrader.dialogue.texts import find_text
from labgrader.dialogue.transitions import Transition
from labgrader.dialogue.vetting import ending_prompts, phases_of, weakest_slot

_LEAST_GAIN = 3.0
_MOST_TRIED = 12  # slots for a value
_ROUNDS = 4
_MOST_DOUBTS = 5


def locate(
    book: Rulebook, games: Sequence[Game], known: Layout | None = None, effort: int = 30
) -> tuple[Layout, list[Course]]:
    """The layout that explains the games best, and their courses by it.

    The main slots of `known` are kept. Others are tried on about `effort` replies.
    """
    blank = with_prompts(Layout.empty(book), games)
    layout, courses = _fit(book, games, _with_main_slots(blank, known or blank), effort)
    for pair in list(pairs_in(book, layout)):
        if has_flaws(courses) and _are_alike(book, layout, pair):
            tried = _fit(book, games, layout.swapped(*pair), effort)
            layout, courses = max((layout, courses), tried, key=lambda each: merit(each[1]))
    for _ in range(_MOST_DOUBTS):
        if last := ending_prompts(layout, courses):
            moves = blank.move_prompts - last
            blank = replace(blank, move_prompts=moves, last_prompts=blank.last_prompts | last)
        elif weakest := weakest_slot(book, courses):
            blank = replace(blank, rejected=blank.rejected | {weakest})
        else:
            break
        layout, courses = _fit(book, games, _with_main_slots(blank, layout), effort)
    else:  # no slot holds for these, so they are not read
        while weakest := weakest_slot(book, courses):
            layout = replace(
                layout, slots={n: s for n, s in layout.slots.items() if n != weakest[0]}
            )
            courses = [follow(book, layout, game) for game in games]
    if len(set((phases := phases_of(book, courses)).values())) > 1:
        layout = replace(layout, phases=phases)
        courses = [follow(book, layout, game) for game in games]
    if any(step.wrong for course in courses for step in course.steps):
        return by_labels(book, games, layout) or (layout, courses)  # behaviour does not tell
    return layout, courses


def by_labels(
    book: Rulebook, games: Sequence[Game], layout: Layout
) -> tuple[Layout, list[Course]] | None:
    """As `locate`, with two values where their labels are, if they were found crossed."""
    for pair in crossed_in(book, layout):
        layout = layout.swapped(*pair)
        return layout, [follow(book, layout, game) for game in games]
    return None


def _unread(courses: Sequence[Course]) -> int:
    steps = (step for course in courses for step in course.steps)
    return sum(
        all(s.due(n) or [0]) for s in steps for n in s.edges[0].then.values if n not in s.readings
    )


def has_flaws(courses: Sequence[Course]) -> bool:
    return any(step.wrong for course in courses for step in course.steps) or bool(_unread(courses))


def merit(courses: Sequence[Course]) -> float:
    return sum(course.score for course in courses) - _unread(courses)


def _are_alike(book: Rulebook, layout: Layout, pair: tuple[str, str]) -> bool:
    """Whether two values have much the same range, so that their slots may have been mixed up."""
    ours, theirs = (set(book.samples[name]) for name in pair)
    return layout.slots.keys() >= set(pair) and 2 * len(ours & theirs) > len(ours | theirs)


def _with_main_slots(layout: Layout, known: Layout) -> Layout:
    for name, slots in known.slots.items():
        main = known.main_slot(name)
        if slots[main] > 1 and (name, main) not in layout.rejected:
            layout = layout.with_slots(name, {main: slots[main]})
    return layout


def _fit(
    book: Rulebook, games: Sequence[Game], layout: Layout, effort: int
) -> tuple[Layout, list[Course]]:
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


def with_prompts(layout: Layout, games: Sequence[Game]) -> Layout:
    """A prompt wants a move if games go on from it to other prompts, and not only end there."""
    moves, last = {game.exchanges[0].prompt for game in games}, Counter[str]()
    finals = Counter[str]()  # also those at which a move made it exit
    for game in games:
        asked = [e.prompt if e.status.waiting and not e.leaves else None for e in game.exchanges]
        stays = len(list(next(itertools.groupby(reversed(asked)))[1]))
        moves.update(filter(None, asked[: len(asked) - max(stays, 2)]))
        moves.update(exchange.prompt for exchange in game.exchanges if exchange.at_menu)
        last.update(filter(None, asked[-1:]))
        finals.update([*filter(None, asked)][-1:])
    often = {prompt for prompt, count in last.items() if count >= max(3, len(games) / 4)}
    often |= {
        prompt for prompt, count in finals.items() if count == len(games) > 3 and not layout.shapes
    }
    return replace(layout, move_prompts=frozenset(moves), last_prompts=frozenset(often - moves))


def _main_slot(
    book: Rulebook, layout: Layout, games: Sequence[Game], courses: Sequence[Course], effort: int
) -> Layout | None:
    """The layout with the one more value located that explains most, if any explains enough."""
    best, most = None, _LEAST_GAIN
    unlocated = [name for name in layout.shapes if name not in layout.slots]
    for name in sorted(unlocated, key=lambda name: name not in book.carried):
        if best and name not in book.carried:
            break  # the state narrows what the others can be
        having = [
            (game, course)
            for game, course in zip(games, courses, strict=True)
            if any(step.due(name) for step in course.steps)
        ]
        sizes = itertools.accumulate(sum(bool(s.due(name)) for s in c.steps) for _, c in having)
        sample = having[: 1 + sum(size < effort for size in sizes)]
        steps = [step for _, course in sample for step in course.steps]
        before = sum(course.score for _, course in sample)
        for slot, tally in itertools.islice(candidates_for(layout, name, steps), _MOST_TRIED):
            unlikely = 2 * tally.agrees < tally.seen and is_anothers(layout, name, slot)
            if unlikely or is_read_already(layout, name, slot, steps):
                continue
            tried = layout.with_slots(name, {slot: tally.surprise})
            after = sum(follow(book, tried, game).score for game, _ in sample)
            trust = trust_in(slot) * (1.3 if is_named(book.words_for(name), slot) else 1)
            if (gain := (after - before) * trust) > most:
                best, most = tried, gain
    return best


def _with_further_slots(book: Rulebook, layout: Layout, steps: Sequence[Transition]) -> Layout:
    """Add other wordings of a value: slots that agree with it wherever they appear."""
    for name in layout.shapes:
        lacking = any(s.due(name) and (name not in s.readings or name in s.wrong) for s in steps)
        if not lacking:
            continue
        tallies, own = tallies_of(layout, name, steps), layout.slots.get(name, {})
        others = {s for s, t in tallies.items() if t.seen > 2 and t.strays > t.agrees} - set(own)
        others |= {slot for slot in tallies if is_anothers(layout, name, slot)}
        proven = {s for s, t in tallies.items() if len(t.values - {0}) > 1 and not t.differs}
        others |= _not_the_state(book, layout, name, steps) - set(own) - proven
        layout = replace(layout, others={**layout.others, name: frozenset(others)})
        fitting = [
            (slot, tally)
            for slot, tally in tallies.items()
            if tally.mends and slot not in (*own, *others) and is_plausible(slot, tally)
            if _shows_value(slot, tally, located=bool(own))
        ]
        fitting.sort(key=lambda e: (bool(e[1].differs), -len(e[1].mends) * trust_in(e[0])))
        mended: set[int] = set()
        for slot, tally in fitting:
            if not tally.mends <= mended:
                mended |= tally.mends
                layout = layout.with_slots(name, {slot: min(tally.surprise, 1)})
                if not tally.differs and any(name in steps[at].wrong for at in tally.mends):
                    first = layout.preferred.get(name, frozenset()) | {slot}
                    layout = replace(layout, preferred={**layout.preferred, name: first})
    return layout


def _not_the_state(
    book: Rulebook, layout: Layout, name: str, steps: Sequence[Transition]
) -> set[Slot]:
    """The slots of refusals that do not show a carried value, such as "You need 3 more"."""
    agreement = Counter[Slot]()
    for step in steps if name in book.carried else ():
        if step.kind in book.refusals and not step.wrong:
            kept = {book.value_in(edge.state, name) for edge in step.edges}
            for slot, shown in layout.all_slots(name, step.exchange.text).items():
                agreement[slot] += 1 if shown.value in kept else -1
    return {slot for slot, count in agreement.items() if count < 0}


def _only_candidate(book: Rulebook, layout: Layout, courses: Sequence[Course]) -> Layout | None:
    """With one more value located by its label or its range, if it is too often wrong."""
    steps = [step for course in courses for step in course.steps]
    unlocated = [name for name in layout.shapes if name not in layout.slots]
    for name in sorted(unlocated, key=lambda name: name not in book.drawn):
        due = [step for step in steps if step.due(name) and not step.wrong]
        texts = {step.exchange.text for step in due}
        fitting = [
            (slot, tally)
            for slot, tally in candidates_for(layout, name, steps)
            if slot.form in ("sentence", "final")
            and 3 * tally.seen > len(texts)
            and tally.agrees > 1
            if not is_anothers(layout, name, slot) and len(due) >= 6
        ]
        named = [each for each in fitting if is_named(book.words_for(name), each[0])]
        unchecked = name in book.drawn or 2 * sum(len(s.due(name)) > 1 for s in due) > len(due)
        in_range = [e for e in fitting if unchecked and e[1].possible >= 0.7 * e[1].seen]
        tracking = [
            (slot, tally)
            for slot, tally in tallies_of(layout, name, steps).items()
            if slot.form == "sentence" and not is_anothers(layout, name, slot)
            if len(due) >= 6 and 2 * tally.seen > len(texts) and tracks(tally)
        ]
        for found in (named, in_range, tracking):
            if len({slot.place[:2] for slot, _ in found}) == 1:
                return layout.with_slots(name, {found[0][0]: found[0][1].surprise})
    return None


def _shows_value(slot: Slot, tally: Tally, located: bool) -> bool:
    varies = len(tally.values) > 1
    if tally.differs:  # then the program is wrong at times, and only there is it shown
        alone = not located or len(tally.mends) == tally.agrees
        needed = alone and slot.form in ("sentence", "cents")
        return needed and varies and tally.certain >= 3 and tally.agrees >= tally.differs
    return bool(tally.certain) or (varies and (located or tally.agrees >= 4))


def _reads_others(layout: Layout, steps: Sequence[Transition]) -> bool:
    """Whether a value was found wrong by a reading that the layout no longer makes."""
    return any(
        layout.read(name, step.exchange.text, step.allowed) != step.readings[name]
        for step in steps
        for name in step.wrong
        if name in layout.shapes
    )


def _with_labels(book: Rulebook, layout: Layout, steps: Sequence[Transition]) -> Layout:
    """Note after which words each text stands, to see when something else stands there."""
    labels = {}
    for name in book.samples.keys() - layout.shapes.keys():
        counts = Counter(
            "" if name in layout.lists else find_text(step.exchange.text, reading.value)
            for step in steps
            if (reading := step.readings.get(name)) and reading.found and reading.value
        )
        labels[name] = frozenset(k for k, count in counts.items() if k is not None and count > 1)
    return replace(layout, labels=labels)
