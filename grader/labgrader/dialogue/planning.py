"""Choosing moves so that every outcome of the rules is reached, by every move that leads to it."""

from __future__ import annotations

import contextlib
import itertools
import random
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from labgrader.dialogue.following import Step
from labgrader.dialogue.guard import RulesError
from labgrader.dialogue.rulebook import Move, Rulebook, State
from labgrader.dialogue.rules import Then

_TIMES = (2, 2, 2, 6)  # that a situation is played, by its number of outcomes
_RARE = 30  # tries for a kind that is up to chance
_MOVES_TOLD_APART = 30  # of more in one state, one is as good as another
_WALKS = 14
_DEPTH = 10
_LONG_GAME = 30  # moves, after which only its end is sought


class Situation(NamedTuple):
    """What a move puts to the test."""

    kinds: tuple[str, ...]
    outcomes: int  # up to 4
    place: int  # among the moves of its state
    border: bool  # with one more or less in the state, the kinds would be others
    level: int  # for a refusal: whether the state holds little, some or much
    repeated: bool = False  # a refusal right after a refusal


class Option(NamedTuple):
    move: Move
    thens: Sequence[Then]
    situation: Situation
    refused: bool


class Planner:
    """Looks ahead by random walks through the rules, for what has been played least."""

    def __init__(self, book: Rulebook) -> None:
        self._book, self.random = book, random.Random(0)
        self._options: dict[State, list[Option]] = {}
        self._groups: dict[tuple[State, bool], dict[tuple[str, ...], list[Option]]] = {}
        self._played: defaultdict[Situation, float] = defaultdict(float)
        self._met, self._sought = Counter[str](), Counter[str]()  # by kind
        self._costly: set[Situation] = set()
        self._spoiling: set[tuple[str, ...]] = set()  # kinds after which a game says little
        self._plan: list[tuple[State, Option]] = []
        self._last: Option | None = None
        self._is_open = bool(book.rules.menu and book.carried and not book.views)
        self.news = 0  # how many moves have been made that were still needed

    @property
    def hopes(self) -> bool:
        """Whether a kind that is up to chance has not come yet, and is still being tried for."""
        return any(not self._met[kind] and tries < _RARE for kind, tries in self._sought.items())

    def options(self, state: State) -> list[Option]:
        if state not in self._options:
            moves, options = self._book.moves(state), []
            for index, move in enumerate(moves):
                thens = self._book.step(state, move)
                kinds = tuple(sorted({then.kind for then in thens}))
                refused = self._book.refusals.issuperset(kinds)
                few = len(moves) <= _MOVES_TOLD_APART or refused
                border = len(thens) == 1 and self._is_border(state, move, thens[0].kind)
                level = self._level(state) if refused else 0
                situation = Situation(
                    kinds, min(len(thens), len(_TIMES)), index * few, border, level
                )
                options.append(Option(move, thens, situation, refused))
            self._options[state] = options
        return self._options[state]

    def _is_border(self, state: State, move: Move, kind: str) -> bool:
        book = self._book
        names = book.carried if len(book.carried) == 1 else ()  # more would cost too much
        for name, change in itertools.product(names, (-1, 1)):
            near = book.with_value(state, name, book.value_in(state, name) + change)
            with contextlib.suppress(RulesError):  # the rules need not cover such a state
                if near is not None and any(then.kind != kind for then in book.step(near, move)):
                    return True
        return False

    def _level(self, state: State) -> int:
        for name in sorted(self._book.carried)[:1]:
            value, samples = self._book.value_in(state, name), self._book.samples[name]
            less = sum(isinstance(each, float) and each < value for each in samples)
            return min(3 * less // len(samples), 2)
        return 0

    def record(self, step: Step, certain: bool, lost: bool) -> None:
        """Take in how the latest move went. `certain`: its state was known.

        A move that broke the program, or a bad one after which the game was lost sight of, is
        made again only if it must be.
        """
        assert self._last is not None
        situation = self._last.situation
        self.news += self._worth(self._last) > 0
        self._played[situation] += 1 if certain else 0.25
        self._met.update(filter(None, [step.kind]))
        self._sought.update(situation.kinds)
        if step.wrong and not self._book.is_one_value:
            self._spoiling.add(situation.kinds)
        if step.exchange.broke or (lost and self._last.refused):
            self._costly.add(situation)

    def choose(
        self, state: State, made: int, settled: bool, bad: bool, can_make: Callable[[Move], bool]
    ) -> Move | None:
        """The next move of a game in which `made` moves have been made, or None if there is none.

        `settled`: the state has been shown since it last could change. `bad`: refusals are tried.
        """
        last = self._last if made else None
        options = [o for o in self.options(state) if (bad or not o.refused) and can_make(o.move)]
        views = [o for o in options if self._book.views.issuperset(o.situation.kinds)]
        options = [o for o in options if o.situation not in self._costly] or options
        if last and last.refused:
            twice = last.situation._replace(repeated=True)
            if (
                not last.situation.repeated
                and self._played[twice] < 1 < self._played[last.situation]
            ):
                again = [o._replace(situation=twice) for o in options if o.move == last.move]
                if again:
                    return self._take(again[0])
            options = [o for o in options if not o.refused]
        if views and not settled and last not in views:
            return self._take(views[0])
        if not options:
            return None
        needed = [o for o in options if self._worth(o) and not any(t.over for t in o.thens)]
        needed = [o for o in needed if o.situation.kinds not in self._spoiling or o.refused]
        # Bad moves cost no progress, so they are spread over the game.
        needed = [o for o in needed if o.refused or o.thens[0].state == state or views]
        if needed and made < _LONG_GAME and (views or self.random.random() < 0.5):
            return self._take(self.random.choice(needed))
        return self._take(self._best(state, options, bad, finishing=made >= _LONG_GAME))

    def _take(self, option: Option) -> Move:
        self._last = option
        return option.move

    def _worth(self, option: Option) -> float:
        situation = option.situation
        played = self._played[situation]
        if situation in self._costly:
            return 0
        if played < _TIMES[situation.outcomes - 1]:
            return 1 / (1 + min(played, 1)) ** 2
        by_chance = situation.kinds if len(situation.kinds) > 1 else ()
        return 0.2 * any(self._met[k] < 2 and self._sought[k] < _RARE for k in by_chance)

    def _best(self, state: State, options: list[Option], bad: bool, finishing: bool) -> Option:
        firsts = list(_by_kinds(options).values())
        walks = [self._walk(state, self.random.choice(f), bad) for f in firsts[:_WALKS]]
        while len(walks) < _WALKS:
            walks.append(self._walk(state, self.random.choice(self.random.choice(firsts)), bad))
        if self._plan and self._plan[0][0] == state and self._plan[0][1] in options:
            walks.insert(0, self._plan)

        def worth(walk: list[tuple[State, Option]]) -> float:
            each = {option.situation: option for _, option in walk}.values()
            # Only one ending fits in a game, so it is the dearest thing to reach.
            gains = (self._worth(o) * (4 if any(t.over for t in o.thens) else 1) for o in each)
            ends = any(then.over for then in walk[-1][1].thens)
            # A dialogue that the user ends is kept going, to meet states by chance too.
            length = 0.005 * len(walk) * (-1 if finishing or not self._is_open else 4)
            spoils = any(o.situation.kinds in self._spoiling for _, o in walk[:-1])
            return (0 if finishing else sum(gains)) / (1 + 9 * spoils) + 0.1 * ends + length

        best = max(walks, key=worth)
        self._plan = best[1:]
        return best[0][1]

    def _walk(self, state: State, option: Option, bad: bool) -> list[tuple[State, Option]]:
        walk = [(state, option)]
        while len(walk) < _DEPTH and not (then := self.random.choice(option.thens)).over:
            if (then.state, bad) not in self._groups:
                options = self.options(then.state)
                self._groups[then.state, bad] = _by_kinds(
                    [o for o in options if bad or not o.refused]
                )
            groups = self._groups[then.state, bad]
            if not groups:
                break
            kinds = option.situation.kinds
            if option.refused or kinds not in groups or self.random.random() > 0.7:
                kinds = self.random.choice(list(groups))
            option = self.random.choice(groups[kinds])
            others = self.random.choice(list(groups.values()))
            needed = (o for o in others[:_MOVES_TOLD_APART] if self._worth(o))
            option = next((o for o in needed if all(o is not had for _, had in walk)), option)
            walk.append((then.state, option))
        return walk


def _by_kinds(options: Sequence[Option]) -> dict[tuple[str, ...], list[Option]]:
    groups: dict[tuple[str, ...], list[Option]] = {}
    for option in options:
        groups.setdefault(option.situation.kinds, []).append(option)
    return groups
