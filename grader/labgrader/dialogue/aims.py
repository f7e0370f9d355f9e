"""Steering straight to what random walks would miss, where the moves alone give the state."""

from __future__ import annotations

import random
from collections import Counter, deque
from collections.abc import Callable, Collection

from labgrader.dialogue.rulebook import Rulebook
from labgrader.dialogue.rules import START
from labgrader.dialogue.situations import Option, Plan, Situation, situations_of
from labgrader.dialogue.steps import State

_MOST_SEARCHED = 400  # states
_OF_A_SORT = 3
_ALWAYS = 1000
_TIMES = 6  # that a kind is steered to, so that its values can be located


class Aims:
    """`met` counts the kinds that have come, and `costly` are avoided. The planner updates both."""

    def __init__(
        self, book: Rulebook, draw: random.Random, met: Counter[str], costly: Collection[Situation]
    ) -> None:
        self._book, self._draw, self._met, self._costly = book, draw, met, costly
        self._situations = situations_of(book)
        self._enough = {k: _TIMES if k in book.showing else 2 for k in book.kinds if k != START}
        # What is shown only at the end must be seen after bad moves too, so chance is not enough.
        final = (kinds for n, kinds in book.kinds_showing.items() if n in book.worked_out)
        self._enough |= {k: _ALWAYS for kinds in final if kinds <= {*book.final} for k in kinds}
        self._aimed = Counter[str]()  # by kind
        self.is_due = True  # once in a game

    def is_sought(self, option: Option) -> bool:
        kind = option.thens[0].kind
        return kind in self._aimed and self._met[kind] < self._enough[kind]

    def way(
        self, state: State, options: list[Option], bad: bool, worth: Callable[[Option], float]
    ) -> Plan:
        """To a move that a small lab has left untried, or else to a rare kind. It may be empty."""

        def is_untried(option: Option) -> bool:
            return worth(option) > 0 and not option.thens[0].over

        if self._situations.are_few and (way := self._nearest(state, options, bad, is_untried)):
            return way
        if not (self._book.is_determined and bad and self.is_due):
            return []
        self.is_due = False
        rare = {k for k, n in self._enough.items() if self._met[k] < n and self._aimed[k] < _TIMES}
        if rare:
            return self._to_one_of(rare, state, options)
        # Few states of each sort are gone on from, so that the search gets deep.
        deep = self._situations.has_sizes
        return self._nearest(state, options, bad, is_untried, _OF_A_SORT) if deep else []

    def _to_one_of(self, kinds: set[str], state: State, options: list[Option]) -> Plan:
        detour: Plan = []  # so that the ways differ
        for _ in range(self._aimed.total() % _TIMES):
            if going := [o for o in options if not o.refused and not o.thens[0].over]:
                detour.append((state, self._draw.choice(going)))
                state = detour[-1][1].thens[0].state
                options = self._situations.options(state)
        way = self._nearest(state, options, True, lambda option: option.thens[0].kind in kinds)
        self._aimed.update([way[-1][1].thens[0].kind] if way else kinds)
        return detour + way if way else []

    def _nearest(
        self,
        state: State,
        options: list[Option],
        bad: bool,
        is_goal: Callable[[Option], bool],
        alike: int = _MOST_SEARCHED,
    ) -> Plan:
        sorts = Counter[tuple[object, ...]]()
        queue, seen = deque([(state, option)] for option in options), {state}
        while queue:
            way = queue.popleft()
            option, then = way[-1][1], way[-1][1].thens[0]
            if option.situation in self._costly:
                continue
            if is_goal(option):
                return way
            sort = option.situation.kinds, option.situation.level
            if (
                not then.over
                and then.state not in seen
                and len(seen) < _MOST_SEARCHED
                and sorts[sort] < alike
            ):
                sorts[sort] += 1
                seen.add(then.state)
                later = (o for o in self._situations.options(then.state) if bad or not o.refused)
                queue += ([*way, (then.state, each)] for each in later)
        return []
