"""Finding how a program wants its input: the answers, keys and spellings that make it play."""

from __future__ import annotations

import itertools
import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from labgrader.dialogue import prompts
from labgrader.dialogue.following import Course
from labgrader.dialogue.games import Dialect, Game
from labgrader.dialogue.gaps import gaps_in
from labgrader.dialogue.guard import call
from labgrader.dialogue.layout import Layout
from labgrader.dialogue.locating import locate
from labgrader.dialogue.planning import Planner
from labgrader.dialogue.playing import Referee
from labgrader.dialogue.reach import Question, Route, Search
from labgrader.dialogue.rulebook import Rulebook, parts_of
from labgrader.dialogue.screen import wordings
from labgrader.terminal import Session
from labgrader.trials.findings import Unusable

_MOST_ATTEMPTS = 60
_ROUTES_AFTER_A_FAIR_ONE = 3
_MOVES_NEEDED = 12
_MOST_GAMES = 4  # in one attempt
_JOINERS = ("\n", " ", ",")


@dataclass
class Attempt:
    """A few games of good moves in one dialect."""

    book: Rulebook
    dialect: Dialect
    games: list[Game]
    layout: Layout
    courses: list[Course]
    planner: Planner

    @cached_property
    def _steps(self) -> int:
        return sum(len(game.exchanges) - 1 for game in self.games)

    @cached_property
    def recurs(self) -> bool:
        """Whether the first prompt, or the reply to the first move, is met again later.

        That is so if the first prompt is for a move, and not if it is for a name.
        """
        later = [e for game in self.games for e in game.exchanges[1:] if e.status.waiting]
        first = {game.exchanges[0].prompt for game in self.games}
        if not later or any(exchange.prompt in first for exchange in later):
            return True
        replies = {wordings(e.text) for game in self.games for e in game.exchanges[1:2]}
        again = {wordings(e.text) for game in self.games for e in game.exchanges[2:]}
        return bool(self.book.hints and replies & again)

    @cached_property
    def _replies(self) -> dict[frozenset[str], set[str | None]]:
        """By how a reply is worded, the choices that got it."""
        found: dict[frozenset[str], set[str | None]] = {}
        for exchange in (e for game in self.games for e in game.exchanges[1:]):
            if len(exchange.typed) == 1:
                choice = self.book.choice_of(exchange.move)
                found.setdefault(wordings(exchange.text), set()).add(choice)
        return found

    @cached_property
    def reads_values(self) -> bool:
        readings = (r for c in self.courses for step in c.steps[1:] for r in step.readings.values())
        return len({reading.value for reading in readings if reading.surprise}) > 1

    @cached_property
    def understood(self) -> bool:
        """Whether there is any sign that the moves were taken for moves."""
        lasts = (course.steps[-1] for course in self.courses if not course.steps[-1].wrong)
        ends = any(last.exchange.leaves or last.exchange.status.exited for last in lasts)
        return self.reads_values or ends or (self.recurs and len(self._replies) > 1)

    @cached_property
    def flawless(self) -> bool:
        pairs = list(zip(self.games, self.courses, strict=True))
        if any(step.wrong for course in self.courses for step in course.steps):
            return False
        gaps = (m for game, course in pairs for _, m in gaps_in(game, course) if m.at)
        if any(not moment.step.edges[0].then.over for moment in gaps):
            return False
        return self.understood and (self.recurs or self.reads_values)

    @cached_property
    def score(self) -> float:
        """For about a dozen moves."""
        total = sum(course.score for course in self.courses)
        total *= _MOVES_NEEDED / max(self._steps, _MOVES_NEEDED)
        return total + min(len(self._replies), 3) + 1.5 * self.recurs + 20 * self.understood


def learn(referee: Referee) -> Attempt:
    """The first flawless attempt, or else the best. Raises Unusable, or the search's Review."""
    book = referee.book
    questions = [
        Question(name, str(answer), book.words_for(name))
        for name, answer in book.rules.questions.items()
    ]
    search = Search(referee.start, questions, runs=40, longest=len(questions) + 5, past_asides=True)
    attempts: list[Attempt] = []
    routes_left = _MOST_ATTEMPTS
    for route, session in search:
        if not session.status.waiting:
            _require_input(route, session)
            continue
        if (
            len(questions) > 1
            and attempts
            and _best(attempts).recurs
            and _is_tried(route, attempts)
        ):
            continue
        for attempt in itertools.islice(_attempts(referee, route), _MOST_ATTEMPTS - len(attempts)):
            if attempt.flawless:
                return attempt
            attempts.append(attempt)
        best = _best(attempts)
        routes_left -= 1
        if best.understood:
            # Only the order of the lab's questions could still be wrong.
            more = (
                _ROUTES_AFTER_A_FAIR_ONE if not best.recurs else math.factorial(len(questions)) - 1
            )
            routes_left = min(routes_left, more)
        if not routes_left or len(attempts) >= _MOST_ATTEMPTS or referee.time_outs > 1:
            break
    if attempts and (_best(attempts).understood or _breaks_at_once(attempts[0])):
        return _best(attempts) if _best(attempts).understood else attempts[0]
    if not attempts:
        _require_input(Route(), referee.start())
    raise search.review("a dialogue that follows the rules")


def _is_tried(route: Route, attempts: list[Attempt]) -> bool:
    """Whether the lab's questions have been answered in this order, with some effect."""
    return any(a.understood and a.dialect.route.questions == route.questions for a in attempts)


def _best(attempts: list[Attempt]) -> Attempt:
    """The words speak for the first, so a later one must be clearly better."""
    ranked = ((a.score - 2 * bool(rank) - rank / 20, a) for rank, a in enumerate(attempts))
    return max(ranked, key=lambda each: each[0])[1]


def _require_input(route: Route, session: Session) -> None:
    if not route.steps and not session.status.waiting:
        raise Unusable(
            f"The program {session.status} before it asked for a move.",
            cause=f"asks for no move: {session.status}",
            status=session.status,
        )


def _breaks_at_once(attempt: Attempt) -> bool:
    """Whether it stops at every first move, and that could not have been typed otherwise."""
    book = attempt.book
    plain = book.longest_move == 1 and not book.rules.menu and _spellings(book) == [1]
    return plain and all(len(g.moves) == 1 and g.exchanges[1].broke for g in attempt.games)


def _spellings(book: Rulebook) -> list[int]:
    """The number of parts in each spelling of the longest first move."""
    move = max(book.moves(book.starts[0].state), key=lambda each: len(parts_of(each)))
    return [len(parts_of(each)) for each in call(book.rules, "spellings", move)]


def _attempts(referee: Referee, route: Route) -> Iterator[Attempt]:
    """One for each spelling; then with other keys; then with an extra question answered."""
    sizes = _spellings(referee.book)
    forms = [
        (spelling, joiner)
        for joiner in _JOINERS
        for spelling, size in enumerate(sizes)
        if joiner == "\n" or size > 1
    ]
    firsts = []
    for form in forms:
        firsts.append(_attempt(referee, Dialect(route, *form)))
        yield firsts[-1]
    best = _best(firsts)
    own, form = best.dialect, (best.dialect.spelling, best.dialect.joiner)
    if (prompt := _extra_question(best)) is not None:
        for answer in ("", "y", prompts.NAME, "n", "1"):
            dialect = Dialect(route, *form, asides={prompt: answer}, guesses_asides=True)
            attempt = _attempt(referee, dialect)
            yield from () if dialect.misfits else [attempt]
    for filling in range(1, own.fillings):
        yield _attempt(referee, Dialect(route, *form, filling=filling))
    for way in range(1, min(own.ways, 8)):
        yield _attempt(referee, Dialect(route, *form, way=way))


def _extra_question(attempt: Attempt) -> str | None:
    """A prompt that follows most first moves, where the rules' own prompt was to be expected."""
    first = {game.exchanges[0].prompt for game in attempt.games}
    later = [e for game in attempt.games for e in game.exchanges[1:] if e.status.waiting]
    counts = Counter(exchange.prompt for exchange in later if exchange.prompt not in first)
    for prompt, count in counts.most_common(1):
        early = any(e.leaves and e.prompt == prompt for g in attempt.games for e in g.exchanges[:4])
        if early or 4 * count >= len(later):
            return prompt
    return None


def _attempt(referee: Referee, dialect: Dialect) -> Attempt:
    book, games = referee.book, list[Game]()
    planner, layout = Planner(book), Layout.empty(book)
    while len(games) < _MOST_GAMES and sum(len(game.moves) for game in games) < _MOVES_NEEDED:
        games.append(referee.play(dialect, layout, planner, len(games) + 1))
        if games[-1].exchanges[-1].status.timed_out or dialect.misfits:
            break
    return Attempt(book, dialect, games, *locate(book, games), planner)
