"""Whether a value that a program should draw at random is so drawn."""

from __future__ import annotations

import itertools
import math
import time
from collections.abc import Iterator, Sequence
from typing import Any

from labgrader.dialogue.faults import Moment, either
from labgrader.dialogue.following import Course, follow
from labgrader.dialogue.planning import Planner
from labgrader.dialogue.playing import Referee
from labgrader.dialogue.rulebook import Rulebook
from labgrader.dialogue.survey import Survey
from labgrader.dialogue.transitions import Transition
from labgrader.trials.findings import Fail, Review

_A_NEW_SECOND = 1.02  # a generator that is seeded by the clock draws alike until that moves on
_REPLAYS = 24
_ROUNDS = 3
_RANGE_GAMES = 160
_FEW_STARTS = 20
_RARITY = 3
_BAD_LUCK = 1e-5
_REPEATS = 16  # of a free choice within games, which chance makes all alike once in 65,000 at most


def require_chance(referee: Referee, survey: Survey, name: str, whole: bool) -> None:
    """Raises Fail if the same moves always give the same value, and Review if that is unclear.

    With `whole`, it must also be drawn anew each time, and from all of its range.
    """
    courses, games = list(survey.last.courses), list(survey.games)
    known = [(g, c) for g, c in zip(games, courses, strict=True) if any(_values(c, name))] or [
        (games[0], courses[0])
    ]
    texts_vary = False
    for number, (game, _) in zip(range(_REPLAYS), itertools.cycle(known[:8])):
        if _varies(courses, name):
            break
        if number and number % (_REPLAYS // _ROUNDS) == 0:
            time.sleep(_A_NEW_SECOND)
        again = referee.replay(survey.dialect, survey.last.layout, game.moves, 1000 + number)
        courses.append(follow(referee.book, survey.last.layout, again, courses[0].ignored))
        texts_vary |= [e.text for e in again.exchanges] != [e.text for e in game.exchanges]
    game, course = known[0]
    if _varies(courses, name):
        return _require_range(referee, survey, courses, name, whole)
    at, value = next(_values(course, name), (0, None))
    if value is None and (texts_vary or not survey.plays):
        summary = f"`{name}` could not be read. Is it drawn at random?"
        raise Review(summary, cause=f"could not find `{name}`", evidence=game.evidence)
    example = f" {Moment(game, course, at).occasion}, it is always {either([value])}." * bool(value)
    raise Fail(
        f"In {len(courses)} games, over several seconds, the same moves always gave the same "
        f"`{name}`.{example} Is it drawn at random, and is the generator seeded?",
        cause=f"`{name}` is the same in every run",
        evidence=game.evidence.model_copy(update={"marked": game.exchanges[at].turn}),
    )


def _require_range(
    referee: Referee, survey: Survey, courses: list[Course], name: str, whole: bool
) -> None:
    book, layout = referee.book, survey.last.layout
    # Not every outcome is as likely as the others: think of the sum of two dice.
    rarity, luck = (_RARITY, _BAD_LUCK / 10) if whole else (1, _BAD_LUCK)
    longest = sorted(survey.games, key=lambda game: -len(game.moves))[:3]
    for number, game in zip(range(_RANGE_GAMES * whole), itertools.cycle(longest)):
        chances = _never_drawn(courses, name, whole, rarity).values()
        if not chances or min(chances) < luck:
            break
        again = referee.replay(survey.dialect, layout, game.moves * 4, 2000 + number)
        courses.append(follow(book, layout, again, courses[0].ignored))
    never = [v for v, chance in _never_drawn(courses, name, whole, rarity).items() if chance < luck]
    likely = [
        v for v, chance in _never_drawn(courses, name, whole, 1).items() if chance < _BAD_LUCK
    ]
    evidence = min(longest, key=lambda game: len(game.moves)).evidence
    sure = whole and survey.trusted and not any(fault.aspect == name for fault in survey.faults)
    if _is_drawn_once(courses, name):
        summary = f"`{name}` differs between games, but never within one. Is it drawn each time?"
        cause = f"`{name}` is the same throughout a game"
        raise (Fail if sure else Review)(summary, cause=cause, evidence=evidence)
    if likely:
        draws = sum(1 for course in courses for _ in _values(course, name))
        summary = (
            f"In {draws} draws, `{name}` was never {either(never or likely)}. Is its range right?"
        )
        cause = f"`{name}` is drawn from a part of its range"
        raise (Fail if sure and never else Review)(summary, cause=cause, evidence=evidence)


def require_random_start(referee: Referee, survey: Survey) -> None:
    """Raises Fail unless its hidden start is seen in both halves of those that the rules list."""
    book, layout = referee.book, survey.last.layout
    places = {then.state: at for at, then in enumerate(book.starts)}
    courses, cues = list(survey.last.courses), survey.last.meaning.cues()

    def starts() -> list[list[int]]:
        """For each game that rules out one half: the places of the starts that fit it."""
        each = ([places[e.then.state] for e in course.steps[0].edges] for course in courses)
        return [fit for fit in each if len({2 * at < len(places) for at in fit}) == 1]

    for number in range(2 * _REPLAYS):
        if len({2 * fit[0] < len(places) for fit in starts()}) > 1:
            return
        if len(starts()) > _REPLAYS and number > _REPLAYS // 2:
            break
        if number % (_REPLAYS // 2) == _ROUNDS:
            time.sleep(_A_NEW_SECOND)
        game = referee.play(survey.dialect, layout, Planner(book), 1000 + number, cues=cues)
        courses.append(follow(book, layout, game, courses[0].ignored))
    evidence = survey.games[0].evidence
    if len(starts()) <= _REPLAYS:
        summary = "Its games do not show which state it starts in. Is that drawn at random?"
        raise Review(summary, cause="its start could not be told", evidence=evidence)
    seen = [at for fit in starts() for at in fit]
    first, last = (_secret(book, at) for at in (min(seen), max(seen)))
    always = first if first == last else f"one from {first} to {last}"
    raise Fail(
        f"In {len(starts())} games, over several seconds, its start was always {always}. Is the "
        "random generator seeded, and does it draw from the whole range?",
        cause="the same in every run" if first == last else "draws from a part of the range",
        evidence=evidence,
    )


def require_every_start(referee: Referee, survey: Survey) -> None:
    """Raises Fail if one of a few hidden starts never comes."""
    book, layout, cues = referee.book, survey.last.layout, survey.last.meaning.cues()
    unseen = {then.state: at for at, then in enumerate(book.starts)}
    enough = math.ceil(len(unseen) * math.log(len(unseen) / _BAD_LUCK))
    for number in range(enough if len(unseen) <= _FEW_STARTS else 0):
        game = referee.play(survey.dialect, layout, Planner(book), 3000 + number, cues=cues)
        for edge in follow(book, layout, game, survey.last.courses[0].ignored).steps[0].edges:
            unseen.pop(edge.then.state, None)
        if not unseen:
            return
        if number == enough - 1:
            never = " or ".join(_secret(book, at) for at in list(unseen.values())[:3])
            summary = f"In {enough} games, it never started with {never}. Is its range right?"
            finding = Review if survey.faults else Fail
            raise finding(summary, cause="draws from a part of the range", evidence=game.evidence)


def _secret(book: Rulebook, at: int) -> str:
    """A start as a student can read it: without the parts that all starts share."""
    state = book.starts[at].state
    if not isinstance(state, tuple):
        return repr(state)
    shared = zip(*(then.state for then in book.starts), strict=False)
    return ", ".join(repr(p) for p, each in zip(state, shared, strict=False) if len(set(each)) > 1)


def _value(step: Transition, name: str) -> Any:
    due = step.due(name)
    if name in step.readings and due:
        return step.readings[name].value
    implied = len(due) == 1 and step.exchange.move is not None
    return next(iter(due)) if implied else None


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


def _never_drawn(
    courses: Sequence[Course], name: str, whole: bool, rarity: int
) -> dict[Any, float]:
    """The values that have not come, each with the chance of that if it is `rarity` times rarer
    than the average outcome."""
    unlucky: dict[Any, float] = {}  # the chance that it has not come
    seen = set()
    for course in courses:
        for at, value in _values(course, name):
            if not at and name in course.book.drawn and len(course.steps) > 1:
                continue  # the start is drawn by other code
            seen.add(value)
            each = [edge.then.values.get(name) for edge in course.steps[at].allowed]
            free = set(each) if whole or len(set(each)) == len(each) else set()
            for other in free if len(free) > 1 else ():
                unlucky[other] = unlucky.get(other, 1) * (1 - 1 / len(free) / rarity)
    return {v: chance for v, chance in unlucky.items() if v not in seen and v is not None}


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
