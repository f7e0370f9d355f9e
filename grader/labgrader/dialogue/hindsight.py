"""Telling which value is at fault, by following the games again without believing it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from labgrader.dialogue.faults import Fault
from labgrader.dialogue.following import Course, follow
from labgrader.dialogue.games import Game
from labgrader.dialogue.layout import same


def with_hindsight(games: Sequence[Game], courses: Sequence[Course]) -> Sequence[Course]:
    """The courses, with one clue to a hidden start doubted if that leaves fewer other faults.

    A wrong clue rules out the true start, and then the right clues seem wrong.
    """
    book, layout = courses[0].book, courses[0].layout
    if len(book.starts) == 1 or not _wrong_steps(courses, ""):
        return courses
    read = {name for course in courses for step in course.steps for name in step.readings}
    best, least = courses, (_wrong_steps(courses, ""), 0)
    for name in sorted(read - book.carried - book.drawn):
        doubting = replace(layout, unread=frozenset([name]))
        again = [follow(book, doubting, game) for game in games]
        others, every = _wrong_steps(again, name), _wrong_steps(again, "")
        if others < every and (others, every) < least:
            best, least = again, (others, every)
    return best


def _wrong_steps(courses: Sequence[Course], but_for: str) -> int:
    return sum(bool({*step.wrong} - {but_for}) for course in courses for step in course.steps)


def is_shown_early(believed: Sequence[Course], ignoring: Sequence[Course]) -> bool:
    """Whether the state that is shown wrongly is always the right one before the program's draw."""
    fits = []
    for one, other in zip(believed, ignoring, strict=True):
        for shown, step in zip(one.steps, other.steps, strict=False):
            if step.wrong or step.kind in one.book.refusals or (shown.wrong and not shown.readings):
                break
            draws = [r.value for r in step.readings.values() if isinstance(r.value, float)]
            for name in set(other.ignored).intersection(shown.readings) if draws else ():
                gaps = [abs(shown.readings[name].value - due) for due in step.due(name)]
                fits += [any(same(gap, draw) for gap in gaps for draw in draws)] * bool(gaps)
    return len(fits) > 10 and all(fits)


def without_false_endings(faults: Sequence[Fault], courses: Sequence[Course]) -> list[Fault]:
    """The faults, but for a rare one at a game's end that a move with a known fault may cause."""
    book = courses[0].book
    upsetting = {f.part for f in faults if f.firm and f.aspect in book.carried} & {*book.kinds}
    wrong = Counter(fault.part for fault in faults)
    met = Counter(course.steps[-1].kind for course in courses)

    def is_false(fault: Fault) -> bool:
        step = fault.seen.step
        if fault.part not in book.endings or 3 * wrong[fault.part] > met[fault.part]:
            return False
        drawn = book.drawn.intersection(step.readings)
        others = (edge for edge in step.allowed if edge.then.kind in upsetting - {fault.part})
        return any(all(step.fits(name, edge) for name in drawn) for edge in others)

    return [fault for fault in faults if not is_false(fault)]
