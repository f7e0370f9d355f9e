"""What a lab's rules imply: their kinds and values, and the part that each of them plays."""

from __future__ import annotations

import dataclasses
import functools
import itertools
from collections.abc import Callable, Hashable
from numbers import Number
from typing import Any

from labgrader.dialogue.exploring import explore
from labgrader.dialogue.guard import problem
from labgrader.dialogue.rules import Board, Rules, Then
from labgrader.dialogue.steps import Move, State, Steps, parts_of

Value = float | str | Board | frozenset[str] | tuple[str, ...]

_ROUNDING = 0.11
_WHOLE = ""  # the place in a state that is all of it


class Rulebook(Steps):
    """What is said about kinds and values comes from a fixed walk, so it is the same for all."""

    def __init__(self, rules: Rules) -> None:
        super().__init__(rules)
        steps = explore(self)
        outcomes = [*self.starts, *(then for _, _, thens in steps for then in thens)]
        self.explored = list(dict.fromkeys(state for state, _, _ in steps))
        self.has_phases = len({bool(self.choices(state)) for state in self.explored}) > 1
        self.kinds = list(dict.fromkeys(then.kind for then in outcomes))
        self.endings = list(dict.fromkeys(then.kind for then in outcomes if then.over))
        self.final = [k for k in self.endings if all(t.over for t in outcomes if t.kind == k)]
        going_on = {move for _, move, thens in steps if not all(then.over for then in thens)}
        # The endings that come by play, and not by the choice to quit.
        self.earned = {t.kind for _, m, thens in steps for t in thens if t.over and m in going_on}
        self.ending_moves = {m for _, m, thens in steps if any(then.over for then in thens)}
        self.samples = self._samples(outcomes)
        typed = {part for _, move, _ in steps for part in parts_of(move)}
        self.worked_out = {n for n in self.samples if not typed.issuperset(self.numbers(n))}
        self.kinds_showing = {n: {t.kind for t in outcomes if n in t.values} for n in self.samples}
        self.showing = set().union(*self.kinds_showing.values())  # the kinds that have values
        # The other values are shown only at an ending.
        self.shown_in_play = {n for n, k in self.kinds_showing.items() if k - {*self.endings}}
        by_move: dict[Move, list[str]] = {}
        for _, move, thens in steps:
            by_move.setdefault(move, []).extend(then.kind for then in thens)
        # These have one kind in any state.
        self.steady_moves = {
            m for m, kinds in by_move.items() if len(kinds) > 20 * len(set(kinds)) == 20
        }
        self.heads = list(dict.fromkeys(filter(None, (self.head_of(m) for _, m, _ in steps))))
        self.is_sure = all(len({t.state for t in ts}) == 1 for _, m, ts in steps if self.head_of(m))
        one_way = all(len({then.state for then in thens}) == 1 for _, _, thens in steps)
        self.is_determined = one_way and len(self.starts) == 1  # the moves alone give the state
        self.by_chance = {then.kind for _, _, thens in steps if thens[1:] for then in thens}
        self.choices_of: dict[str, set[str | None]] = {}  # by kind
        for _, move, thens in steps:
            for then in thens:
                self.choices_of.setdefault(then.kind, set()).add(self.choice_of(move))
        self.has_spellings = type(rules).spellings is not Rules.spellings
        self.revealing = _revealing(outcomes)  # kinds whose values show the whole state
        self.longest_move = max(len(parts_of(move)) for _, move, _ in steps)
        self._place = {
            name: place for name in self.samples if (place := _place_of(name, outcomes)) is not None
        }
        self.carried = set(self._place)  # values that are a part of the state
        self.is_one_value = _WHOLE in self._place.values()  # showing it shows the whole state
        self._least = {
            name: min(
                (t.values[name] for t in outcomes if name in t.values and not t.over), default=0
            )
            for name in self.carried
        }
        self.greatest = {name: max(self.numbers(name)) for name in self.carried}
        self.changers = {  # by carried value, the kinds that change it
            name: {
                then.kind
                for state, _, thens in steps
                for then in thens
                if not then.over and self.value_in(state, name) != self.value_in(then.state, name)
            }
            for name in self.carried
        }
        # These change a part of the state that they do not show.
        self.quiet = {
            then.kind
            for state, _, thens in steps
            for then in thens
            if then.kind not in self.revealing and self._with_shown(state, then) != then.state
        }
        self.drawn = {  # values that the program chooses
            name
            for _, _, thens in steps
            for name in self.samples.keys() - self.carried
            if _differ([then.values[name] for then in thens if name in then.values])
        }
        # A tie changes nothing, but is no refusal, since the same move could have won.
        busy = {
            then.kind
            for state, _, thens in steps
            if any(each.over or each.state != state for each in thens)
            for then in thens
        }
        idle = set(self.kinds) - busy - {then.kind for then in self.starts}
        # These tell of a state that is not shown: by their kind, or by their values.
        self.hints = idle & self._hidden_kinds(lambda then: then.kind)
        clues = idle & self._hidden_kinds(lambda then: (then.kind, *then.values.values()))
        doing = {self.head_of(m) for _, m, thens in steps for t in thens if t.kind not in idle}
        self.views = idle & {  # they only show the state, or a part of it
            then.kind
            for _, move, thens in steps
            for then in thens
            if then.values and self.head_of(move) not in {(), *doing}
        }
        self.refusals = idle - clues - self.views
        self.has_secret = bool(clues)

    def words_for(self, name: str) -> str:
        """The words that suggest a choice, a question or a value. Its name is one of them."""
        return f"{name}|{self.rules.words.get(name, '')}".strip("|")

    def numbers(self, name: str) -> list[float]:
        """The samples of a value, if it is a number."""
        return [each for each in self.samples[name] if isinstance(each, float)]

    def value_in(self, state: State, name: str) -> float:
        """A carried value, as a state holds it."""
        place = self._place[name]
        if isinstance(place, str):
            return round(float(getattr(state, place) if place else state), 6)
        return round(float(state[place]), 6)

    def with_value(self, state: State, name: str, value: float) -> State | None:
        """The state that a program is in if it shows this value, or None if there can be none."""
        place = self._place[name]
        if value < self._least[name]:
            return None
        shown = int(value) if value == int(value) else value
        if place == _WHOLE:
            return shown
        if isinstance(place, str):
            return dataclasses.replace(state, **{place: shown})
        items = (*state[:place], shown, *state[place + 1 :])
        return state._make(items) if hasattr(state, "_make") else items

    def _with_shown(self, state: State, then: Then) -> State:
        for name in self.carried.intersection(then.values):
            state = state if state is None else self.with_value(state, name, then.values[name])
        return state

    def _samples(self, outcomes: list[Then]) -> dict[str, list[Value]]:
        samples: dict[str, dict[Value, None]] = {}
        for then in outcomes:
            for name, value in then.values.items():
                known = samples.setdefault(name, {})
                first = next(iter(known), value)
                if name in self.kinds or type(first) is not type(value):
                    what = "a kind" if name in self.kinds else f"{first!r} elsewhere"
                    cause = f"`{name}` is the value {value!r} here, and {what}"
                    raise problem(self.rules, "step", cause, then.line)
                known[value] = None
        return {name: list(values) for name, values in samples.items()}

    def _hidden_kinds(self, told: Callable[[Then], Hashable]) -> set[str]:
        """The kinds of first moves whose reply depends on a start that is not shown."""
        alike = [then.state for then in self.starts if then.values == self.starts[0].values]
        states = alike[:: max(len(alike) // 5, 1)] + alike[-1:]
        found: set[str] = set()
        for move in self.moves(states[0])[:200]:
            each = [thens for state in states if (thens := self.step(state, move))]
            if len({frozenset(map(told, thens)) for thens in each}) > 1:
                found.update(then.kind for thens in each for then in thens)
        return found


@functools.lru_cache(maxsize=8)
def rulebook_of(rules: Callable[[], Rules]) -> Rulebook:
    return Rulebook(rules())


def _differ(values: list[Any]) -> bool:
    """Whether they are more than one value, with its roundings."""
    if values and isinstance(values[0], float):
        return bool(max(values) - min(values) > _ROUNDING)
    return len(set(values)) > 1


def _revealing(outcomes: list[Then]) -> set[str]:
    states: dict[str, dict[Hashable, set[State]]] = {}
    for then in (then for then in outcomes if then.values):
        by_values = states.setdefault(then.kind, {})
        by_values.setdefault(tuple(then.values.values()), set()).add(then.state)
    return {kind for kind, each in states.items() if sum(map(len, each.values())) < 1.2 * len(each)}


def _place_of(name: str, outcomes: list[Then]) -> str | int | None:
    """Where in the state a number always is: all of it, an index or a field."""
    having = [then for then in outcomes if name in then.values and not then.over]
    if not having or not isinstance(having[0].values[name], float):
        return None

    def places(then: Then) -> list[str | int]:
        return [at for at, item in _items_of(then.state) if item == then.values[name]]

    always = set.intersection(*(set(places(then)) for then in itertools.islice(having, 2000)))
    for then in (then for then in outcomes if not then.over):  # another phase may have another form
        always &= {at for at, item in _items_of(then.state) if isinstance(item, Number)}
    return next((place for place in places(having[0]) if place in always), None)


def _items_of(state: State) -> list[tuple[str | int, Hashable]]:
    items: list[tuple[str | int, Hashable]] = [(_WHOLE, state)]
    if isinstance(state, tuple):
        items += enumerate(state)
    elif dataclasses.is_dataclass(state):
        items += ((f.name, getattr(state, f.name)) for f in dataclasses.fields(state))
    return items
