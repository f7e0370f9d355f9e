"""Telling which value is at fault, by following the games again without believing it."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace

from labgrader.dialogue.following import Course, follow
from labgrader.dialogue.games import Game
from labgrader.dialogue.layout import Layout, same
from labgrader.dialogue.rulebook import Rulebook


def with_hindsight(games: Sequence[Game], courses: Sequence[Course]) -> Sequence[Course]:
    """The courses, with one clue to a hidden start doubted if that leaves fewer other faults.

    A wrong clue rules out the true start, and then the right clues seem wrong.
    """
    book, layout = courses[0].book, courses[0].layout
    if len(book.starts) == 1 or not _wrong_steps(courses, ""):
        return courses
    read = {name for course in courses for step in course.steps for name in step.readings}
    if len(read & book.shown_in_play) < 2:
        return courses  # there is no other clue to go by
    best, least = courses, (_wrong_steps(courses, ""), 0)
    for name in sorted(read - book.carried - book.drawn):
        doubting = replace(layout, unread=frozenset([name]))
        again = [follow(book, doubting, game) for game in games]
        others, every = _wrong_steps(again, name), _wrong_steps(again, "")
        if others < every and (others, every) < least:
            best, least = again, (others, every)
    return best


def without_believing(
    games: Sequence[Game], layout: Layout, book: Rulebook, wrong: Collection[str]
) -> list[Course]:
    """The courses with these values unread; or with one of them, if the rest are right then."""
    for name in sorted(wrong) if len(wrong) > 1 else ():
        courses = [follow(book, layout, game, [name]) for game in games]
        if not _wrong_steps(courses, ""):
            return courses
    return [follow(book, layout, game, wrong) for game in games]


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
