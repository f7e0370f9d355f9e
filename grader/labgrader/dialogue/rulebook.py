"""A lab's rules as the engine uses them: checked, remembered, and explored for what they imply."""

from __future__ import annotations

import dataclasses
import functools
import itertools
import random
from collections.abc import Callable, Hashable, Iterator
from numbers import Number
from typing import Any, NamedTuple

from labgrader.dialogue.guard import RulesError, call, called, problem
from labgrader.dialogue.rules import START, Board, Rules, Then

State = Any
Move = Any
Head = tuple[str, ...]  # the choices that a move begins with
Value = float | str | Board | frozenset[str] | tuple[str, ...]

_WALKS = 80
_LONGEST_WALK = 25
_MOST_EXPLORED = 6000  # outcomes
_MOST_REMEMBERED = 300_000  # steps
_ROUNDING = 0.11
_WHOLE = ""  # the place in a state that is all of it


class Edge(NamedTuple):
    """An outcome, with the state that it comes from."""

    state: State
    then: Then


class Rulebook:
    """What is said about kinds and values comes from a fixed walk, so it is the same for all."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self._moves: dict[State, list[Move]] = {}
        self._steps: dict[tuple[State, Move], list[Then]] = {}
        self.edges = functools.lru_cache(maxsize=512)(self._edges)
        given = call(rules, "start")
        self.starts = [self._checked(_as_start(each), "start") for each in given]
        if not self.starts:
            raise problem(rules, "start", "start() yields no state")
        steps = list(self._explore())
        outcomes = [*self.starts, *(then for _, _, thens in steps for then in thens)]
        self.explored = {state for state, _, _ in steps}
        self.kinds = list(dict.fromkeys(then.kind for then in outcomes))
        self.endings = list(dict.fromkeys(then.kind for then in outcomes if then.over))
        self.final = [k for k in self.endings if all(t.over for t in outcomes if t.kind == k)]
        going_on = {move for _, move, thens in steps if not all(then.over for then in thens)}
        # The endings that come by play, and not by the choice to quit.
        self.earned = {t.kind for _, m, thens in steps for t in thens if t.over and m in going_on}
        self.ending_moves = {m for _, m, thens in steps if any(then.over for then in thens)}
        self.samples = self._samples(outcomes)
        self.kinds_showing = {n: {t.kind for t in outcomes if n in t.values} for n in self.samples}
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

    def words_for(self, name: str) -> str:
        """The words that suggest a choice, a question or a value. Its name is one of them."""
        return f"{name}|{self.rules.words.get(name, '')}".strip("|")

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

    def _explore(self) -> Iterator[tuple[State, Move, list[Then]]]:
        """Every step from the states on some random walks, which keep to one kind for a while."""
        draw, size = random.Random(0), 0
        by_kind: dict[State, dict[str, list[Then]]] = {}
        for _ in range(_WALKS):
            then = draw.choice(self.starts)
            for _ in range(_LONGEST_WALK):
                if then.over or (then.state not in by_kind and size > _MOST_EXPLORED):
                    break
                if then.state not in by_kind:
                    kinds = by_kind[then.state] = {}
                    for move in self.moves(then.state):
                        thens = self.step(then.state, move)
                        if size < 300:
                            self._require_steady(then.state, move, thens)
                        size += len(thens)
                        yield then.state, move, thens
                        for each in thens:
                            kinds.setdefault(each.kind, []).append(each)
                kinds = by_kind[then.state]
                same = then.kind in kinds and draw.random() < 0.6
                then = draw.choice(kinds[then.kind if same else draw.choice(list(kinds))])

    def _require_steady(self, state: State, move: Move, thens: list[Then]) -> None:
        def said(outcomes: list[Then]) -> list[object]:
            return [(t.state, t.kind, t.over, t.values) for t in outcomes]

        again = self._call_step(state, move)
        if said(again) != said(thens):
            cause = (
                f"{called('step', state, move)} gave {thens[0]}, and then {again[0]}. Yield every "
                "outcome that is allowed, and keep all that changes in the state"
            )
            raise problem(self.rules, "step", cause, again[0].line)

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


def parts_of(move: Move) -> tuple[Any, ...]:
    return move if isinstance(move, tuple) and move else (move,)


def _as_start(given: object) -> Then:
    if not isinstance(given, Then):
        given = Then(given)
        given.line = 0
    given.kind = START if given.kind == "on" else given.kind
    return given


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
        state, items = then.state, list[tuple[str | int, Hashable]]()
        if isinstance(state, tuple):
            items += enumerate(state)
        elif dataclasses.is_dataclass(state):
            items += ((f.name, getattr(state, f.name)) for f in dataclasses.fields(state))
        return [at for at, item in [(_WHOLE, state), *items] if item == then.values[name]]

    always = set.intersection(*(set(places(then)) for then in itertools.islice(having, 2000)))
    return next((place for place in places(having[0]) if place in always), None)
