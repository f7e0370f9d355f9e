"""Playing one game against a program, with moves that are planned or given."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from labgrader.dialogue import prompts
from labgrader.dialogue.dialect import Dialect
from labgrader.dialogue.following import Course
from labgrader.dialogue.games import Exchange, Game, Player
from labgrader.dialogue.guard import RulesError
from labgrader.dialogue.layout import Layout
from labgrader.dialogue.planning import Planner
from labgrader.dialogue.rulebook import Rulebook
from labgrader.dialogue.runs import lines_so_far
from labgrader.dialogue.screen import wordings
from labgrader.dialogue.steps import Move, State
from labgrader.terminal import Session
from labgrader.trials.trial import Trial

_OUTPUT = 200_000  # bytes in one turn
_AFTER_A_FAULT = 12  # moves, when its state is in doubt
_LONGEST_GAME = 45  # moves, besides one for each secret that only hints tell of


class Referee:
    def __init__(self, trial: Trial, book: Rulebook) -> None:
        self._trial, self.book = trial, book
        self._limits = replace(
            trial.program.limits, output=min(trial.program.limits.output, _OUTPUT)
        )
        self.time_outs = self.starts = self.moves = 0

    @cached_property
    def _blind(self) -> Layout:
        return replace(Layout.empty(self.book), unread=frozenset(self.book.samples))

    def start(self, draw: int = 0) -> Session:
        """A fresh run, with the scenario's own lines typed."""
        self.starts += 1
        session = self._trial.start(limits=self._limits, draw=draw)
        for line in lines_so_far(self._trial):
            session.send(line)
        return session

    def _begin(self, dialect: Dialect, layout: Layout, draw: int) -> tuple[Player, Course]:
        session = self.start(draw)
        for line in dialect.route.lines():
            session.send(line)
        player, course = Player(self.book, dialect, session), Course(self.book, layout, live=True)
        course.take(player.exchanges[0])
        return player, course

    def reach(self, dialect: Dialect, moves: Sequence[Move], draw: int = 0) -> Player:
        """A fresh run in which the moves have been made, whatever its replies showed."""
        return self._replay(dialect, self._blind, moves, draw)

    def _make(self, player: Player, course: Course, move: Move) -> None:
        ahead = course.ahead(move)
        exchange = player.make(move, ahead)
        course.take(exchange, ahead)
        self.moves += 1
        self.time_outs += exchange.status.timed_out

    def replay(self, dialect: Dialect, layout: Layout, moves: Sequence[Move], draw: int) -> Game:
        """A game of as many of the moves as can be made."""
        return self._replay(dialect, layout, moves, draw).game()

    def _replay(self, dialect: Dialect, layout: Layout, moves: Sequence[Move], draw: int) -> Player:
        player, course = self._begin(dialect, layout, draw)
        for move in moves:
            if (
                not (course.states and course.ahead(move) and player.can_make(move))
                or player.spoilt
            ):
                break
            self._make(player, course, move)
        return player

    def play(
        self,
        dialect: Dialect,
        layout: Layout,
        planner: Planner,
        draw: int,
        *,
        longest: int = _LONGEST_GAME,
        bad: bool = False,
        cues: Mapping[str, str] | None = None,
    ) -> Game:
        """A game of planned moves, with refused ones if `bad`. `cues` tell hints by their words."""
        player, course = self._begin(dialect, layout, draw)
        likely = course.states
        for made in range(longest + (min(len(course.states), 300) if self.book.hints else 0)):
            if not course.states or player.spoilt:
                break
            state = planner.random.choice(self._at_prompt(likely, player.exchanges))
            try:
                player.look_at_menu(state, draw)
                settled = course.steps[-1].confirms
                move = planner.choose(state, made, settled, bad, player.can_make)
            except RulesError:
                if not course.strayed:
                    raise
                break
            if move is None:
                break
            certain = len(course.states) == 1 or self.book.has_secret
            self._make(player, course, move)
            step = course.steps[-1]
            planner.record(step, certain and not step.spoilt, lost=not course.states)
            if sum(each.spoilt for each in course.steps) > _AFTER_A_FAULT:
                break
            likely = _hinted(course, likely, cues) if cues else course.states
        return player.game()

    def _at_prompt(self, states: list[State], exchanges: Sequence[Exchange]) -> list[State]:
        """Those of the states whose choices the program seems to be offering."""
        book = self.book
        if not book.rules.menu or len(states) == 1:
            return states
        offers = prompts.unmarked(prompts.ending(exchanges[-1].text, 1))
        named = {c for c in book.rules.menu if prompts.mentions(offers, book.words_for(c))}
        if named:
            return [state for state in states if named.intersection(book.choices(state))] or states
        first, as_first = (
            book.choices(book.starts[0].state),
            exchanges[-1].prompt == exchanges[0].prompt,
        )
        return [state for state in states if (book.choices(state) == first) == as_first] or states


def _hinted(course: Course, likely: list[State], cues: Mapping[str, str]) -> list[State]:
    """The likely states after the latest reply, if its words are taken to mean what they have."""
    step, before = course.steps[-1], set(likely)
    kinds = {cues[wording] for wording in wordings(step.exchange.text) if wording in cues}
    after = (
        edge.then.state
        for edge in step.edges
        if edge.state in before
        and not edge.then.over
        and (len(kinds) != 1 or edge.then.kind in kinds)
    )
    possible = set(course.states)
    return [state for state in dict.fromkeys(after) if state in possible] or course.states
