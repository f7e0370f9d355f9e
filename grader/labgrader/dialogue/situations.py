"""What each move of a lab's rules puts to the test. It is the same for every program."""

from __future__ import annotations

import ast
import bisect
import contextlib
import functools
import itertools
from collections.abc import Sequence
from typing import NamedTuple

from labgrader.dialogue.guard import RulesError, file_of
from labgrader.dialogue.rulebook import Rulebook
from labgrader.dialogue.rules import Then
from labgrader.dialogue.steps import Move, State

_OUTCOMES = (1, 2, 3, 4, 13)  # the least number in each class of situation
_MOVES_TOLD_APART = 30  # of more in one state, one is as good as another
_FEW_STEPS = 150  # so that every move is made in every state
_MOST_REMEMBERED = 50_000  # states


class Situation(NamedTuple):
    """What a move puts to the test."""

    kinds: tuple[str, ...]
    outcomes: int  # the class of their number, from 1 to 5
    place: int  # among the moves of its state
    border: bool  # with one more or less in the state, the kinds would be others
    level: int  # how much the state holds, where that may matter
    at_stake: frozenset[str]  # the endings that other moves of the state lead to
    repeated: bool = False  # a refusal right after a refusal


class Option(NamedTuple):
    move: Move
    thens: Sequence[Then]
    situation: Situation
    refused: bool


Plan = list[tuple[State, Option]]


class Situations:
    def __init__(self, book: Rulebook) -> None:
        self._book = book
        self._samples = sorted(v for name in sorted(book.carried)[:1] for v in book.numbers(name))
        self._starts = {then.state for then in book.starts if not book.has_secret}
        self._limits = _limits_of(book)
        # Whether a move can change something that only a later move brings to light.
        self.has_traces = bool(book.heads) and book.is_sure and not book.showing <= book.revealing
        self.has_sizes = bool(book.heads) and book.is_sure and not book.carried
        self._sizes = sorted(set(map(_size, book.explored)))
        self.are_few = (
            book.is_determined and sum(map(len, map(book.moves, book.explored))) <= _FEW_STEPS
        )
        self._numbered = {state: at for at, state in enumerate(book.explored) if self.are_few}
        self.options = functools.lru_cache(_MOST_REMEMBERED)(self._options)
        self.groups = functools.lru_cache(_MOST_REMEMBERED)(self._groups)

    def _groups(self, state: State, bad: bool) -> list[list[Option]]:
        return by_kinds([option for option in self.options(state) if bad or not option.refused])

    def _options(self, state: State) -> list[Option]:
        book = self._book
        moves, options = book.moves(state), []
        views = (
            t for m in moves if self._limits for t in book.step(state, m) if t.kind in book.views
        )
        viewed = {value for then in views for value in then.values.values()}
        forced = (book.step(state, move) for move in moves)
        endings = frozenset(ts[0].kind for ts in forced if len(ts) == 1) & book.earned
        for place, move in enumerate(moves):
            thens = book.step(state, move)
            kinds = tuple(sorted({then.kind for then in thens}))
            refused = book.refusals.issuperset(kinds)
            few = len(moves) <= _MOVES_TOLD_APART or refused
            sure = len(thens) == 1 and move not in book.steady_moves
            border = sure and self._is_border(state, move, thens[0].kind)
            border |= not refused and self._is_at_limit(thens, viewed)
            level = self._level(state) if refused else 0
            if self.has_sizes and book.head_of(move) and not refused:
                level = min(bisect.bisect_left(self._sizes, _size(state)), 5)
            level = self._numbered.get(state, level)
            if move in book.steady_moves and thens[0].over and book.carried:
                level = self._changed(state)
            if (refused or book.is_determined) and state in self._starts and not self.are_few:
                few, level = False, -1  # nothing has been set yet, which is a case of its own
            at_stake = endings.difference(kinds) if not refused else frozenset()
            situation = Situation(
                kinds, bisect.bisect(_OUTCOMES, len(thens)), place * few, border, level, at_stake
            )
            options.append(Option(move, thens, situation, refused))
        return options

    def _is_border(self, state: State, move: Move, kind: str) -> bool:
        book = self._book
        names = book.carried if len(book.carried) == 1 else ()  # more would cost too much
        for name, change in itertools.product(names, (-1, 1)):
            near = book.with_value(state, name, book.value_in(state, name) + change)
            with contextlib.suppress(RulesError):  # the rules need not cover such a state
                if near is not None and any(then.kind != kind for then in book.step(near, move)):
                    return True
        return False

    def _is_at_limit(self, thens: Sequence[Then], viewed: set[object]) -> bool:
        """Whether a value just equals a number that the rules compare with, at an ending."""
        ending = (then for then in thens if then.over)
        return any(not self._limits.isdisjoint({*viewed, *t.values.values()}) for t in ending)

    def _changed(self, state: State) -> int:
        """Which of the first carried values are not as at the start, as bits."""
        book, start = self._book, self._book.starts[0].state
        names = enumerate(sorted(book.carried)[:2])
        return sum((book.value_in(state, n) != book.value_in(start, n)) << at for at, n in names)

    def _level(self, state: State) -> int:
        for name in sorted(self._book.carried)[:1]:
            value = self._book.value_in(state, name)
            return min(3 * bisect.bisect_left(self._samples, value) // len(self._samples), 2)
        return 0


@functools.lru_cache(maxsize=8)
def situations_of(book: Rulebook) -> Situations:
    return Situations(book)


def _limits_of(book: Rulebook) -> set[float]:
    """The numbers above 3 that the rules' file has beside `<`, `>` and the like."""
    tree, names = ast.parse(file_of(book.rules).read_bytes()), book.rules.step.__globals__
    compared = (node for node in ast.walk(tree) if isinstance(node, ast.Compare))
    sides = [side for node in compared for side in (node.left, *node.comparators)]
    values = [side.value for side in sides if isinstance(side, ast.Constant)]
    values += [names.get(side.id) for side in sides if isinstance(side, ast.Name)]
    return {value for value in values if isinstance(value, int | float) and value > 3}


def _size(state: State) -> int:
    return sum(map(_size, state)) if isinstance(state, tuple | frozenset) else 1


def by_kinds(options: Sequence[Option]) -> list[list[Option]]:
    groups: dict[tuple[str, ...], list[Option]] = {}
    for option in options:
        groups.setdefault(option.situation.kinds, []).append(option)
    return list(groups.values())
