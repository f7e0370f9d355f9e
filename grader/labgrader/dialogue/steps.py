"""Asking a lab's rules for moves and outcomes: each answer is checked, and then remembered."""

from __future__ import annotations

import functools
import itertools
from numbers import Number
from typing import Any, NamedTuple

from labgrader.dialogue.guard import RulesError, call, called, problem
from labgrader.dialogue.rules import START, Board, Rules, Then

State = Any
Move = Any
Head = tuple[str, ...]  # the choices that a move begins with

_MOST_REMEMBERED = 300_000  # steps


class Edge(NamedTuple):
    """An outcome, with the state that it comes from."""

    state: State
    then: Then


class Steps:
    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self._moves: dict[State, list[Move]] = {}
        self._steps: dict[tuple[State, Move], list[Then]] = {}
        self.edges = functools.lru_cache(maxsize=512)(self._edges)
        given = call(rules, "start")
        self.starts = [self._checked(_as_start(each), "start") for each in given]
        if not self.starts:
            raise problem(rules, "start", "start() yields no state")

    def moves(self, state: State) -> list[Move]:
        if state not in self._moves:
            given = call(self.rules, "moves", state)
            moves = [tuple(move) if isinstance(move, list) else move for move in given]
            odd = [m for m in moves if not all(isinstance(p, str | Number) for p in parts_of(m))]
            if odd or not moves:
                what = (
                    f"{odd[0]!r}, which cannot be typed" if odd else "nothing, but it is not over"
                )
                raise problem(self.rules, "moves", f"{called('moves', state)} gives {what}")
            self._moves[state] = moves
        return self._moves[state]

    def step(self, state: State, move: Move) -> list[Then]:
        """The outcomes. There may be none for a move that `moves` does not give in this state."""
        found = self._steps.get((state, move))
        if found is None:
            if len(self._steps) > _MOST_REMEMBERED:
                self._steps, self._moves = {}, {}
            offered = self.moves(state)
            try:
                sort = self.choice_of(move) in map(self.choice_of, offered)
                found = self._call_step(state, move) if sort else []
            except RulesError:
                if move in offered:
                    raise
                found = []
            self._steps[state, move] = found
        return found

    def _edges(self, states: tuple[State, ...], move: Move) -> list[Edge]:
        return [Edge(state, then) for state in states for then in self.step(state, move)]

    def _call_step(self, state: State, move: Move) -> list[Then]:
        thens = [self._checked(each, "step") for each in call(self.rules, "step", state, move)]
        if not thens:
            cause = (
                f"{called('step', state, move)} yields no outcome, though `moves` gives that move"
            )
            raise problem(self.rules, "step", cause)
        return thens

    def choice_of(self, move: Move) -> str | None:
        """The choice of the menu that a move begins with."""
        first = parts_of(move)[0]
        return first if first in self.rules.menu else None

    def head_of(self, move: Move) -> Head:
        """All the choices that a move begins with."""
        return tuple(itertools.takewhile(lambda part: part in self.rules.menu, parts_of(move)))

    def choices(self, state: State) -> list[str]:
        parts = (part for move in self.moves(state) for part in parts_of(move))
        return [part for part in dict.fromkeys(parts) if part in self.rules.menu]

    def _checked(self, then: object, method: str) -> Then:
        if not isinstance(then, Then):
            raise problem(self.rules, method, f"it yields {then!r}, which is not a `Then`")
        try:
            hash(then.state)
        except TypeError:
            cause = f"the state {then.state!r} can be changed; use a tuple, a text or a frozenset"
            raise problem(self.rules, method, cause, then.line) from None
        if not isinstance(then.kind, str):
            cause = f"the kind of an outcome is a text, not {then.kind!r}"
            raise problem(self.rules, method, cause, then.line)
        for name, value in then.values.items():
            if isinstance(value, Number) and not isinstance(value, bool | complex):
                then.values[name] = round(float(value), 6)  # type: ignore[arg-type]
            elif isinstance(value, set | frozenset):
                then.values[name] = frozenset(str(each).casefold() for each in value)
            elif isinstance(value, list | tuple):
                then.values[name] = tuple(str(each).casefold() for each in value)
            elif not isinstance(value, str | Board):
                cause = f"`{name}` is {value!r}, but a value is a number, text, list, set or Board"
                raise problem(self.rules, method, cause, then.line)
        return then

    def require_steady(self, state: State, move: Move, thens: list[Then]) -> None:
        def said(outcomes: list[Then]) -> list[object]:
            return [(t.state, t.kind, t.over, t.values) for t in outcomes]

        again = self._call_step(state, move)
        if said(again) != said(thens):
            cause = (
                f"{called('step', state, move)} gave {thens[0]}, and then {again[0]}. Yield every "
                "outcome that is allowed, and keep all that changes in the state"
            )
            raise problem(self.rules, "step", cause, again[0].line)


def parts_of(move: Move) -> tuple[Any, ...]:
    return move if isinstance(move, tuple) and move else (move,)


def _as_start(given: object) -> Then:
    if not isinstance(given, Then):
        given = Then(given)
        given.line = 0
    given.kind = START if given.kind == "on" else given.kind
    return given
