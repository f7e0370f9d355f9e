"""Choosing moves so that every outcome of the rules is reached, by every move that leads to it."""

from __future__ import annotations

import random
from collections import Counter, defaultdict
from collections.abc import Callable

from labgrader.dialogue.aims import Aims
from labgrader.dialogue.rulebook import Rulebook
from labgrader.dialogue.situations import Option, Plan, Situation, by_kinds, situations_of
from labgrader.dialogue.steps import Move, State, parts_of
from labgrader.dialogue.transitions import Transition

_TIMES = (2, 2, 2, 6, 14)  # that a situation is played, by its number of outcomes
_RARE = 30  # tries for a kind that is up to chance
_MOST_COMPARED = 30  # moves of one kind
_MOST_LOOKS = 3  # views after one move
_WALKS = 14
_DEPTH = 10
_WORK_A_MOVE = 800
_MOST_VISITED = 3000  # states
_LONG_GAME = 30  # moves, after which only its end is sought


class Planner:
    """Looks ahead by random walks through the rules, for what has been played least."""

    def __init__(self, book: Rulebook) -> None:
        self._book, self.random = book, random.Random(0)
        self._situations = situations_of(book)
        self._played: defaultdict[Situation, float] = defaultdict(float)
        self._met, self._sought = Counter[str](), Counter[str]()  # by kind
        self._costly: set[Situation] = set()
        self._spoiling: set[tuple[str, ...]] = set()  # kinds after which a game says little
        self._plan: Plan = []
        self._last: Option | None = None
        self._is_open = bool(book.rules.menu and book.carried and not book.views)
        self._pairs: set[tuple[object, ...]] = set()  # of a move, and the kinds of the next
        self._led = Counter[object]()  # how often a move has been the first of a pair
        self._doing: Option | None = None  # the latest move that did more than show the state
        self._looks: list[Option] = []  # the views that are still to follow it
        self._visited: set[State] = set()
        self._aims = Aims(book, self.random, self._met, self._costly)
        self._work = 0  # outcomes that were worked out for this move
        self._in_vain = 0  # plans in a row that found nothing new
        self.news = 0  # how many moves have been made that were still needed

    @property
    def hopes(self) -> bool:
        """Whether a kind that is up to chance has not come yet, and is still being tried for."""
        return any(not self._met[k] and tries < _RARE for k, tries in self._sought.items())

    def record(self, step: Transition, certain: bool, lost: bool) -> None:
        """Take in how the latest move went. `certain`: its state was known.

        A move that broke the program, or a bad one after which the game was lost sight of, is
        made again only if it must be.
        """
        assert self._last is not None
        situation = self._last.situation
        self.news += self._worth(self._last) > 0
        if not self._book.views.issuperset(situation.kinds):
            self.news += self._is_new_pair(self._last) and not step.edges[0].then.over
            self._pairs.add((_lead(self._doing), situation.kinds))
            self._led[_lead(self._doing)] += 1
            self._doing = self._last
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
        self._doing = self._doing if made else None
        self._aims.is_due |= not made
        options = [
            o
            for o in self._situations.options(state)
            if (bad or not o.refused) and can_make(o.move)
        ]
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
            few = self._situations.are_few
            options = [o for o in options if not o.refused or (few and self._worth(o))]
        if not last or last not in views:
            self._looks = [] if settled and self._is_whole(last) else self._looks_after(last, views)
        if self._looks and self._looks[0] in views:
            return self._take(self._looks.pop(0))
        if not options or (made >= _LONG_GAME and not self._book.endings):
            return None
        needed = [o for o in options if self._worth(o) and not any(t.over for t in o.thens)]
        needed = [o for o in needed if o.situation.kinds not in self._spoiling or o.refused]
        # Bad moves cost no progress, so they are spread over the game.
        needed = [o for o in needed if o.refused or o.thens[0].state == state or views]
        if needed and made < _LONG_GAME and (views or self.random.random() < 0.5):
            return self._take(self.random.choice(needed))
        # What a bad move has cost may be shown only at the end.
        aiming = self._plan and self._aims.is_sought(self._plan[-1][1])
        refusals = by_kinds([option for option in options if option.refused and aiming])
        if refusals and self.random.random() < 0.3:
            return self._take(self.random.choice(self.random.choice(refusals)))
        pairing = self._situations.has_traces and not (needed or self._plan) and made < _LONG_GAME
        if pairing and (paired := self._paired(options)):
            return self._take(self.random.choice(paired))
        return self._take(self._best(state, options, bad, finishing=made >= _LONG_GAME))

    def _is_whole(self, last: Option | None) -> bool:
        book = self._book
        return len(book.views) < 2 or not last or book.revealing.issuperset(last.situation.kinds)

    def _looks_after(self, last: Option | None, views: list[Option]) -> list[Option]:
        """One view of each kind: if there are several, one of the thing that was just touched."""
        touched = set(parts_of(last.move) if last else ())
        views = self.random.sample(views, len(views)) if views[1:] else views
        groups = sorted(by_kinds(views), key=lambda group: group[0].situation.kinds)
        looks = [max(g, key=lambda view: len(touched & {*parts_of(view.move)})) for g in groups]
        whole = [look for look in looks if self._book.revealing.issuperset(look.situation.kinds)]
        return looks[:_MOST_LOOKS] if len(looks) > len(whole) else whole[:1]

    def _take(self, option: Option) -> Move:
        self._last = option
        return option.move

    def _paired(self, options: list[Option]) -> list[Option]:
        """The moves that have not followed the latest one yet; else those that led few pairs."""
        book = self._book
        plain = book.views.union(book.endings)
        options = [option for option in options if plain.isdisjoint(option.situation.kinds)]
        new = [option for option in options if self._is_new_pair(option)]
        return new or [
            o for o in options if self._led[_lead(o)] < len(book.kinds) and not o.refused
        ]

    def _is_new_pair(self, option: Option) -> bool:
        traced = self._doing is not None and self._situations.has_traces
        return traced and (_lead(self._doing), option.situation.kinds) not in self._pairs

    def _worth(self, option: Option) -> float:
        situation = option.situation
        played = self._played[situation]
        if situation in self._costly:
            return 0
        if played < (1 if self._situations.are_few else _TIMES[situation.outcomes - 1]):
            return 1 / (1 + min(played, 1)) ** 2
        by_chance = situation.kinds if len(situation.kinds) > 1 else ()
        return 0.2 * any(self._met[k] < 2 and self._sought[k] < _RARE for k in by_chance)

    def _best(self, state: State, options: list[Option], bad: bool, finishing: bool) -> Option:
        planned = bool(self._plan) and self._plan[0][0] == state and self._plan[0][1] in options
        wanted = (self._worth(option) or self._aims.is_sought(option) for _, option in self._plan)
        if planned and not finishing and any(wanted):
            return self._plan.pop(0)[1]
        if not finishing and (way := self._aims.way(state, options, bad, self._worth)):
            self._plan = way[1:]
            self.news += self._aims.is_sought(way[-1][1])
            return way[0][1]
        firsts, self._work = by_kinds(options), 0
        walks = [self._walk(state, self.random.choice(f), bad) for f in firsts[:_WALKS]]
        while len(walks) < (_WALKS if self._in_vain < 3 or self._in_vain % 4 == 0 else 2):
            walks.append(self._walk(state, self.random.choice(self.random.choice(firsts)), bad))
        if planned:
            walks.insert(0, self._plan)

        def worth(walk: Plan) -> float:
            each = {option.situation: option for _, option in walk}.values()
            # Only one ending fits in a game, so it is the dearest thing to reach.
            gains = (self._worth(o) * (4 if any(t.over for t in o.thens) else 1) for o in each)
            ends = any(then.over for then in walk[-1][1].thens)
            # A dialogue that the user ends is kept going, to meet states by chance too.
            length = 0.005 * len(walk) * (-1 if finishing or not self._is_open else 4)
            spoils = any(o.situation.kinds in self._spoiling for _, o in walk[:-1])
            return (0 if finishing else sum(gains)) / (1 + 9 * spoils) + 0.1 * ends + length

        best = max(walks, key=worth)
        self._in_vain = 0 if any(self._worth(option) for _, option in best) else self._in_vain + 1
        self._plan = [] if self._in_vain else best[1:]
        return best[0][1]

    def _walk(self, state: State, option: Option, bad: bool) -> Plan:
        walk = [(state, option)]
        while len(walk) < _DEPTH and not (then := self.random.choice(option.thens)).over:
            is_new = then.state not in self._visited
            if is_new and (self._work > _WORK_A_MOVE or len(self._visited) > _MOST_VISITED):
                break
            groups = self._situations.groups(then.state, bad)
            if is_new:
                self._visited.add(then.state)
                self._work += sum(len(each.thens) for group in groups for each in group)
            if not groups:
                break
            same = (g for g in groups if g[0].situation.kinds == option.situation.kinds)
            keeps_on = not option.refused and self.random.random() < 0.7
            group = (keeps_on and next(same, None)) or self.random.choice(groups)
            option, others = self.random.choice(group), self.random.choice(groups)
            needed = (o for o in others[:_MOST_COMPARED] if self._worth(o))
            option = next((o for o in needed if all(o is not had for _, had in walk)), option)
            walk.append((then.state, option))
        return walk


def _lead(option: Option | None) -> object:
    return option and (option.situation.kinds, option.situation.place)
