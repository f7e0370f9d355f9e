"""Trying one guess at a program's dialect, and how well the program then keeps to the rules."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from labgrader.dialogue.dialect import Dialect
from labgrader.dialogue.faults import Moment
from labgrader.dialogue.following import Course, follow
from labgrader.dialogue.games import Game
from labgrader.dialogue.gaps import missing_in
from labgrader.dialogue.layout import Layout
from labgrader.dialogue.locating import locate, with_prompts
from labgrader.dialogue.planning import Planner
from labgrader.dialogue.playing import Referee
from labgrader.dialogue.rulebook import Rulebook
from labgrader.dialogue.screen import wordings
from labgrader.dialogue.transitions import STOPPING

_MOVES_NEEDED = 12
_LONGEST = 20  # moves in a game
_MOST_GAMES = 4  # in one attempt


@dataclass
class Attempt:
    """A few games of good moves in one dialect."""

    book: Rulebook
    dialect: Dialect
    games: list[Game]
    layout: Layout
    courses: list[Course]
    proofs: int = 0  # so many of the games, the first ones, are those that found the entries

    @cached_property
    def _steps(self) -> int:
        return sum(len(game.exchanges) - 1 for game in self.games)

    @cached_property
    def recurs(self) -> bool:
        """Whether the first prompt, or the reply to the first move, is usual later.

        That is so if the first prompt is for a move, and not if it is for a name.
        """
        later = [e for game in self.games for e in game.exchanges[1:] if e.status.waiting]
        first = {game.exchanges[0].prompt for game in self.games}
        if any(map(_begins_at_a_gate, self.games)):
            return False
        phases = 1 + len(self.dialect.offers)
        if (1 + phases) * sum(exchange.prompt in first for exchange in later) >= len(later):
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
        return (
            self.proofs > 1 or self.reads_values or ends or (self.recurs and len(self._replies) > 1)
        )

    @cached_property
    def flawless(self) -> bool:
        if self.fluent or self._is_proved:
            return True
        pairs = list(zip(self.games, self.courses, strict=True))
        if self.dialect.unfound or any(
            step.wrong for course in self.courses for step in course.steps
        ):
            return False
        moments = (Moment(g, c, at) for g, c in pairs for at in range(1, len(c.steps)))
        if any(missing_in(each) and not each.step.edges[0].then.over for each in moments):
            return False
        going_on = self.book.shown_in_play - self.layout.optional
        return self.reads_values or (self.understood and self.recurs and not going_on)

    @cached_property
    def _is_proved(self) -> bool:
        """Whether it works so well that what goes wrong must be the program's own fault."""
        book, dialect = self.book, self.dialect
        if len(book.rules.questions) > 1 or not dialect.known.issuperset(book.heads):
            return False
        if dialect.entries or book.has_spellings:  # a wrong spelling may work for most moves
            return self.proofs > 1
        due = [
            [s for s in course.steps[1:] if s.edges[0].then.values or s.wrong]
            for course in self.courses
        ]
        right = [[bool(s.readings) and not s.wrong for s in steps] for steps in due if steps]
        every = [each for game in right for each in game]
        return (
            self.reads_values
            and self.recurs
            and 2 * sum(game[0] for game in right) > len(right)
            and 3 * sum(every) >= max(2 * len(every), 15)
        )

    @cached_property
    def fluent(self) -> bool:
        """Whether the menu names each choice, which gets its own reply, and games end rightly."""
        steps = [step for course in self.courses for step in course.steps[1:]]
        ends = self.book.endings and self.book.rules.menu and not self.dialect.entries
        ends = ends and self.dialect.known.issuperset(self.book.heads)
        sound = not any(STOPPING.intersection(step.wrong) for step in steps)
        apart = all(len(choices) == 1 for choices in self._replies.values())
        tried = {self.book.choice_of(step.exchange.move) for step in steps}
        return bool(ends) and sound and apart and len(tried) > 1 and self.recurs and self.understood

    @cached_property
    def starts_badly(self) -> bool:
        """Whether every first move went wrong, and the prompts may have been for something else."""
        firsts = [course.steps[1] for course in self.courses if len(course.steps) > 1]
        first = {game.exchanges[0].prompt for game in self.games}
        strange = not self.recurs or all(step.exchange.prompt not in first for step in firsts)
        return (
            strange
            and all(step.wrong or step.due_unread for step in firsts)
            and not self.dialect.entries
        )

    @cached_property
    def score(self) -> float:
        """For about a dozen moves."""
        total = sum(course.score for course in self.courses)
        total *= _MOVES_NEEDED / max(self._steps, _MOVES_NEEDED)
        return (
            total
            + min(len(self._replies), 3)
            + 1.5 * self.recurs
            + 20 * self.understood
            - 5 * len(self.dialect.unfound)
        )


def _begins_at_a_gate(game: Game) -> bool:
    """Whether the first prompt is repeated until some move suits it, and then never comes again."""
    asked = [exchange.prompt for exchange in game.exchanges if exchange.status.waiting]
    rest = list(itertools.dropwhile(asked[0].__eq__, asked))
    bare = wordings(game.exchanges[0].text) >= wordings(game.exchanges[min(1, len(asked) - 1)].text)
    return bare and 3 < len(rest) < len(asked) - 1 and asked[0] not in rest


def attempt_with(referee: Referee, dialect: Dialect, proofs: Sequence[Game] = ()) -> Attempt:
    """A dozen moves; and more, if those leave it open whether the dialect or the program errs."""
    book = referee.book
    planner, layout = Planner(book), Layout.empty(book)
    games = _play(referee, dialect, layout, planner, [])
    if book.rules.menu and not dialect.entries:
        # With the wrong keys games end wrongly, and then there is no use in looking for values.
        layout = with_prompts(layout, games)
        courses = [follow(book, layout, game) for game in games]
        if 2 * sum(bool(course.steps[-1].wrong) for course in courses) >= len(courses):
            return Attempt(book, dialect, games, layout, courses)
    attempt = Attempt(
        book, dialect, [*proofs, *games], *locate(book, [*proofs, *games]), len(proofs)
    )
    if (
        attempt.understood
        and not attempt.flawless
        and len(book.samples) > 1
        and not dialect.entries
    ):
        games = _play(referee, dialect, layout, planner, games)
        return Attempt(book, dialect, games, *locate(book, games))
    return attempt


def _play(
    referee: Referee, dialect: Dialect, layout: Layout, planner: Planner, earlier: list[Game]
) -> list[Game]:
    games = list[Game]()
    while len(games) < _MOST_GAMES and sum(len(game.moves) for game in games) < _MOVES_NEEDED:
        draw = len(earlier) + len(games) + 1
        games.append(referee.play(dialect, layout, planner, draw, longest=_LONGEST))
        if games[-1].exchanges[-1].status.timed_out or dialect.guess_taken is False:
            break
    return earlier + games
