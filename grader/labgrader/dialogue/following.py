"""Following a game: keeping every state that explains all that the program has shown."""

from __future__ import annotations

import functools
import math
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from enum import Enum

from labgrader.dialogue.endings import announced, fitting_names, is_belied
from labgrader.dialogue.games import Exchange, Game
from labgrader.dialogue.guard import RulesError
from labgrader.dialogue.layout import Layout, Reading
from labgrader.dialogue.rulebook import Rulebook
from labgrader.dialogue.rules import Board, Then
from labgrader.dialogue.steps import Edge, Move, State
from labgrader.dialogue.transitions import (
    ASKS_AGAIN,
    ASKS_OTHER,
    BREAKS,
    ENDS,
    GOES_ON,
    STOPPING,
    Transition,
)

_FAULT_COST = 2.0
_ENDING_GAIN = 2.0
_MOST_STATES = 200  # or as many as it may start in; with more, the game is lost sight of


class Progress(Enum):
    ON = "on"
    OVER = "over"
    UNSURE = "unsure"  # it waits at a prompt that is not known


@dataclass(eq=False)
class Course:
    """A game as far as it could be followed."""

    book: Rulebook
    layout: Layout
    ignored: Collection[str] = ()  # values that are not read
    live: bool = False  # the game is being played, so an unknown prompt is tried
    steps: list[Transition] = field(default_factory=list)
    states: list[State] = field(default_factory=list)  # none when it is over, or lost
    score: float = 0  # how much likelier the replies are by the rules than by chance, as a log
    taken: Collection[str] = ()  # kinds of bad move that the program is known to take at times
    strayed: bool = False  # from the states that the rules can reach
    _restarted: Transition | None = None

    def ahead(self, move: Move) -> list[Edge]:
        if not self.steps:
            return [Edge(None, then) for then in self.book.starts]
        try:
            return self.book.edges(tuple(self.states), move)
        except RulesError:
            if self.strayed:
                return []
            raise

    def take(self, exchange: Exchange, allowed: list[Edge] | None = None) -> None:
        allowed = self.ahead(exchange.move) if allowed is None else allowed
        if not allowed:
            self.states = []
            return
        names = [name for name in self.book.samples if _has(allowed, name)]
        readings = {
            name: reading
            for name in names
            if name not in self.ignored
            and (
                reading := self.layout.read(name, exchange.text, allowed, " ".join(exchange.typed))
            )
        }
        step = self._explain(exchange, allowed, readings)
        if step.kind in self.book.refusals and not step.wrong and self.steps:
            step = self._moved(step) or step
        if self._restarted:
            odd = {*step.wrong} - {GOES_ON} or (self.layout.slots and step.due_unread)
            if odd and step.kind not in self.book.refusals:
                self._restarted.wrong = (GOES_ON,)
                self.score -= _FAULT_COST
            if step.kind not in self.book.refusals or step.wrong:
                self.states = []
            return
        if self.steps and not self.reveals(last := self.steps[-1]):
            step.spoilt = last.spoilt or self.upsets(last)
        self.steps.append(step)
        self.states = self._fallen_back(step) or self._next_states(step)
        if len(self.states) > max(_MOST_STATES, len(self.book.starts)):
            self.states = []

    def upsets(self, step: Transition) -> bool:
        """Whether what is wrong in a step puts the state in doubt, and not only its display."""
        book, wrong = self.book, set(step.wrong)
        if not wrong or wrong & {*STOPPING, *book.carried, *book.drawn}:
            return bool(wrong)
        return not any(step.due(name) for name in step.readings.keys() - wrong - book.drawn)

    def reveals(self, step: Transition) -> bool:
        """Whether the program's whole state is known after a step, right or not."""
        book, then = self.book, step.edges[0].then
        whole = then.kind in book.revealing and step.readings.keys() >= then.values.keys()
        known = book.is_one_value and not self.ignored
        whole &= book.carried.issuperset(step.wrong)
        # The rules may say nothing sensible about a value beyond all that they reach.
        shown = book.carried.intersection(step.readings) if self.strayed else ()
        return known or (whole and all(step.readings[n].value <= self._greatest(n) for n in shown))

    def _greatest(self, name: str) -> float:
        """By the rules, or by the start if the program has another."""
        first = self.steps[0].readings.get(name)
        return float(max(self.book.greatest[name], first.value if first else 0))

    def _fallen_back(self, refusal: Transition) -> list[State]:
        """The states of an earlier question, if a refusal has begun the round again there."""
        prompt, steps = refusal.exchange.prompt, self.steps
        if refusal.kind not in self.book.refusals or refusal.wrong or refusal.exchange.asks_part:
            return []
        for at in range(len(steps) - 1, 0, -1):
            step, good = steps[at], steps[at].kind not in self.book.refusals
            if good and (step.exchange.prompt == prompt or step.edges[0].then.values):
                break
            if good and steps[at - 1].exchange.prompt == prompt:
                state, now = step.edges[0].state, refusal.edges[0].state
                if self.book.choices(state) != self.book.choices(now):
                    refusal.instead = {edge.then.state: edge.state for edge in step.edges}
                    return list(dict.fromkeys(edge.state for edge in step.edges))
        return []

    def _moved(self, step: Transition) -> Transition | None:
        """A refusal as a wrong step, if its reply shows that the state has changed."""
        book, last = self.book, self.steps[-1]
        before = {n: r for n, r in last.readings.items() if last.due(n) and n not in last.wrong}
        lasting = {*(book.carried if last.confirms else ()), *before.keys() - book.drawn}
        for name in sorted(lasting.difference(self.ignored, step.readings)):
            reading = self.layout.read(name, step.exchange.text, [])
            if not reading or not reading.slot or reading.slot.form not in ("sentence", "grid"):
                continue
            if name not in book.carried and book.heads and reading.slot.form != "grid":
                continue  # it belongs to one choice, as a fee does
            if name in book.carried:
                kept = [(e, book.value_in(e.then.state, name)) for e in step.edges]
            else:
                kept = [(e, before[name].value) for e in step.edges]
            if not any(reading.fits(value) for _, value in kept):
                edges = [
                    Edge(e.state, Then(e.then.state, e.then.kind, over=False, **{name: value}))
                    for e, value in kept
                ]
                read = {name: reading}
                return Transition(step.exchange, edges, edges, read, (name,), confirms=True)
        return None

    def _progress(self, exchange: Exchange, allowed: list[Edge]) -> Progress:
        if exchange.leaves or not exchange.status.waiting:
            return Progress.OVER
        if exchange.asks_part or not self.steps or exchange.prompt in self.layout.move_prompts:
            return Progress.ON
        refused = allowed[0].then.kind in self.book.refusals
        last = exchange.prompt in self.layout.last_prompts and not refused
        return Progress.OVER if last else Progress.UNSURE

    def _explain(
        self, exchange: Exchange, allowed: list[Edge], read: dict[str, Reading]
    ) -> Transition:
        progress, carried = self._progress(exchange, allowed), self.book.carried
        best = _fitting(allowed, read, progress)
        if (
            progress is Progress.ON
            and self.layout.slots
            and (told := announced(self.book, exchange, best, allowed, read))
        ):
            return Transition(exchange, told, allowed, read, (GOES_ON,))
        least, wrong = (math.inf, math.inf), list[str]()
        order = {name: 0.001 * (len(read) - at) for at, name in enumerate(read)}
        # A value that alone tells the outcomes apart is what the program drew.
        ranges = {name: {e.then.values.get(name) for e in allowed} for name in read if not best}
        deciding = {name for name, each in ranges.items() if len(each) == len(allowed) > 3}
        fitting = functools.cache(lambda: fitting_names(allowed, read))
        for edge in () if best else allowed:
            values = edge.then.values
            own = [name for name in read if name in values and not read[name].fits(values[name])]
            if edge.then.over and progress is not Progress.ON:  # the last board need not be drawn
                own = [name for name in own if not isinstance(values[name], Board)]
            # What a program draws is believed before what it works out from that, and then
            # the values that the rules name first.
            drawn_wrong = sum(
                1 if name not in carried else 0.5 * (name in deciding) for name in own
            )
            cost = (drawn_wrong, len(own) + math.fsum(order[name] for name in own))
            if progress is (Progress.ON if edge.then.over else Progress.OVER):
                own.append(GOES_ON if edge.then.over else ENDS)
                belied = edge.then.over and is_belied(self.book, edge.then, fitting(), read)
                cost = (cost[0], cost[1] + 0.9 + 0.5 * belied)
            if cost < least:
                least, best, wrong = cost, [edge], own
            elif cost == least:
                best.append(edge)
        if not wrong and (in_phase := self._in_phase(exchange, best)) is not None:
            best, wrong = in_phase or best, [] if in_phase else [ASKS_OTHER]
        shown = [name for name in read if _has(best, name)]
        if exchange.asks_part and not any(e.then.kind in self.book.refusals for e in allowed):
            wrong = [ASKS_AGAIN]
        if exchange.broke:
            wrong = [name for name in wrong if name in self.book.drawn] or [BREAKS]
        if drawn := [name for name in wrong if name in self.book.drawn]:
            # The rest follows from it, as a board does from the square that was taken.
            wrong = [min(drawn, key=lambda name: not isinstance(read[name].value, float))]
        # What follows a fault or a bad move says little about how the replies are to be read.
        doubtful = any(step.spoilt or step.kind in self.book.refusals for step in self.steps[-2:])
        self.score += math.log(len(best) / len(allowed))
        self.score -= _FAULT_COST * bool(wrong) * (0.1 if doubtful else 1)
        self.score += sum(read[name].surprise for name in shown if name not in wrong)
        self.score += _ENDING_GAIN * (progress is Progress.OVER and not wrong)
        confirms = bool(carried.intersection(shown) if carried else shown)
        confirms |= bool(shown) and best[0].then.kind in self.book.views
        return Transition(exchange, best, allowed, read, tuple(wrong), confirms)

    def _in_phase(self, exchange: Exchange, edges: list[Edge]) -> list[Edge] | None:
        """The outcomes whose choices are those of the prompt. None if the prompt does not tell."""
        book, choices = self.book, self.layout.phases.get(exchange.prompt)
        if choices is None or self.strayed:
            return None
        if not exchange.status.waiting or edges[0].then.kind in book.refusals:
            return None
        return [e for e in edges if e.then.over or tuple(book.choices(e.then.state)) == choices]

    def _next_states(self, step: Transition) -> list[State]:
        progress = self._progress(step.exchange, step.allowed)
        going = [edge.then for edge in step.edges if not edge.then.over]
        if step.wrong == (GOES_ON,) and self._may_restart(step):
            step.wrong, self._restarted = (), step
            return [then.state for then in self.book.starts]
        if progress is Progress.OVER or STOPPING.intersection(step.wrong):
            return []
        tries_on = self.live and 2 * len(going) >= len(step.edges)
        if progress is Progress.UNSURE and len(going) < len(step.edges) and not tries_on:
            return []
        if not step.wrong:
            return list(dict.fromkeys(then.state for then in going))
        shown = {n: r.value for n, r in step.readings.items() if n in self.book.carried}
        others = set(step.wrong) - self.book.carried
        if not shown and others & self.book.drawn:
            return []  # where its draw has led cannot be told
        for then in going:
            state = then.state
            for name in (name for name in shown if name in then.values):
                state = state if state is None else self.book.with_value(state, name, shown[name])
            step.instead.update({} if state is None else {then.state: state})
        self.strayed |= bool(shown)
        return list(dict.fromkeys(step.instead.values()))

    def _may_restart(self, step: Transition) -> bool:
        """Whether it may have begun another game without asking. The next move will show."""
        exchange = step.exchange
        shows = self.book.carried.difference(self.ignored) or (self.book.drawn and not self.ignored)
        quits = self.book.choice_of(exchange.move) and len(step.allowed) == 1
        if quits or not shows:
            return False
        for name in self.book.carried.difference(self.ignored):
            slots = self.layout.all_slots(name, exchange.text)
            own = {slot.place[:3] for slot in self.layout.slots.get(name, ())}
            values = {each.value for slot, each in slots.items() if slot.place[:3] in own} - {0}
            starts = (self.book.value_in(then.state, name) for then in self.book.starts)
            if values and values.isdisjoint(starts):
                return False
        return True

    def finish(self) -> Course:
        """Drop the outcomes that later replies have ruled out, and return itself."""
        for step, later in zip(self.steps[-2::-1], self.steps[::-1], strict=False):
            sources = {edge.state for edge in later.edges}
            going = (edge for edge in step.edges if not edge.then.over)
            step.keep([e for e in going if step.instead.get(e.then.state, e.then.state) in sources])
        for name in self.layout.unread:
            self._read_late(name)
        return self

    def _read_late(self, name: str) -> None:
        """Hold a value that was not believed against what the rest of the game has shown."""
        layout = replace(self.layout, unread=frozenset())
        for step in self.steps:
            typed = " ".join(step.exchange.typed)
            if step.due(name) and (
                reading := layout.read(name, step.exchange.text, step.edges, typed)
            ):
                step.readings[name] = reading
                step.wrong += (name,) * (not any(step.fits(name, edge) for edge in step.edges))


def _has(edges: list[Edge], name: str) -> bool:
    return any(name in edge.then.values for edge in edges)


def _fitting(edges: list[Edge], read: dict[str, Reading], progress: Progress) -> list[Edge]:
    """The outcomes that have just the values that were read. It is the usual case, and quick."""
    for name, reading in read.items():
        if reading.found is not None:
            return []
        value = reading.value
        edges = [edge for edge in edges if edge.then.values.get(name, value) == value]
    if progress is not Progress.UNSURE:
        over = progress is Progress.OVER
        edges = [edge for edge in edges if edge.then.over is over]
    return edges


def follow(book: Rulebook, layout: Layout, game: Game, ignored: Collection[str] = ()) -> Course:
    course = Course(book, layout, ignored)
    for exchange in game.exchanges:
        course.take(exchange)
        if not course.states:
            break
    return course.finish()
