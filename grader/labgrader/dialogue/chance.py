"""Whether a value that a program should draw at random is so drawn."""

from __future__ import annotations

import itertools
import time
from collections.abc import Iterator, Sequence
from typing import Any

from labgrader.dialogue.faults import Moment, either
from labgrader.dialogue.following import Course, Step, follow
from labgrader.dialogue.playing import Referee
from labgrader.dialogue.survey import Survey
from labgrader.trials.findings import Fail, Review

_A_NEW_SECOND = 1.02  # a generator that is seeded by the clock draws alike until that moves on
_REPLAYS = 24
_ROUNDS = 3
_REPEATS = 16  # of a free choice within games, which chance makes all alike once in 65,000 at most


def require_chance(referee: Referee, survey: Survey, name: str) -> None:
    """Raises Fail if the same moves always give the same value, and Review if that is unclear."""
    courses, games = list(survey.doubting.courses), list(survey.games)
    known = [(g, c) for g, c in zip(games, courses, strict=True) if any(_values(c, name))] or [
        (games[0], courses[0])
    ]
    texts_vary = False
    for number, (game, _) in zip(range(_REPLAYS), itertools.cycle(known[:8])):
        if _varies(courses, name):
            break
        if number and number % (_REPLAYS // _ROUNDS) == 0:
            time.sleep(_A_NEW_SECOND)
        again = referee.replay(survey.dialect, survey.layout, game.moves, 1000 + number)
        courses.append(follow(referee.book, survey.layout, again, courses[0].ignored))
        texts_vary |= [e.text for e in again.exchanges] != [e.text for e in game.exchanges]
    game, course = known[0]
    if _varies(courses, name):
        if _is_drawn_once(courses, name):
            raise Review(
                f"`{name}` differs between games, but never within one. Is it drawn for each move?",
                cause=f"`{name}` is the same throughout a game",
                evidence=game.evidence,
            )
        return
    at, value = next(_values(course, name), (0, None))
    if texts_vary and value is None:
        summary = f"Its games differ, but `{name}` could not be read. Is it drawn at random?"
        raise Review(summary, cause=f"could not find `{name}`", evidence=game.evidence)
    example = f" {Moment(game, course, at).occasion}, it is always {either([value])}." * bool(value)
    raise Fail(
        f"In {len(courses)} games, over several seconds, the same moves always gave the same "
        f"`{name}`.{example} Is it drawn at random, and is the generator seeded?",
        cause=f"`{name}` is the same in every run",
        evidence=game.evidence.model_copy(update={"marked": game.exchanges[at].turn}),
    )


def _value(step: Step, name: str) -> Any:
    due = step.due(name)
    if name in step.readings and due:
        return step.readings[name].value
    return next(iter(due)) if len(due) == 1 else None


def _values(course: Course, name: str) -> Iterator[tuple[int, Any]]:
    """The value at each step that has a known one."""
    pairs = ((at, _value(step, name)) for at, step in enumerate(course.steps))
    return ((at, value) for at, value in pairs if value is not None)


def _varies(courses: Sequence[Course], name: str) -> bool:
    first: dict[tuple[Any, ...], Any] = {}
    for course in courses:
        moves = [step.exchange.move for step in course.steps]
        for at, value in _values(course, name):
            if first.setdefault(tuple(moves[: at + 1]), value) != value:
                return True
    return False


def _is_drawn_once(courses: Sequence[Course], name: str) -> bool:
    repeats = 0
    for course in courses:
        choices = [{e.then.values.get(name) for e in step.allowed} for step in course.steps]
        widest = max(map(len, choices))
        free = [v for at, v in _values(course, name) if len(choices[at]) == widest > 1]
        if len(set(free)) > 1:
            return False
        repeats += len(free[1:])
    return repeats >= _REPEATS and name in courses[0].book.drawn
