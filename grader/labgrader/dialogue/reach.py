"""Searching for the answers that take a program from its start to where a judge needs it."""

from __future__ import annotations

import heapq
import itertools
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from labgrader.dialogue import prompts
from labgrader.dialogue.menus import keys_for
from labgrader.terminal import Session
from labgrader.text import plural
from labgrader.trials.findings import Review

T = TypeVar("T")

_BEGIN = {"begin": "play|start|new game|begin|spela|starta|nytt spel|börja"}
_FIRST = "first|start|begin|ready|play|börja|först|redo|spela"
_OUTPUT = 300_000  # bytes for an answer that may be wrong, and so start an endless loop


@dataclass(frozen=True)
class Question:
    """Something that the program must be told, whenever and however it asks."""

    name: str
    answer: str
    words: str = ""  # that suggest it, as `a|b|c`; the beginning of a word is enough
    required: bool = True


@dataclass(frozen=True)
class Route:
    """What to type from the start: the lab's questions, and answers to the program's own."""

    steps: tuple[Question | str, ...] = ()
    asked: tuple[str, ...] = ()  # what was printed before each step

    def lines(self, answers: Mapping[str, object] | None = None) -> list[str]:
        """The lines to type, with other `answers` to the questions of those names."""
        given = answers or {}
        return [
            step if isinstance(step, str) else str(given.get(step.name, step.answer))
            for step in self.steps
        ]

    @property
    def questions(self) -> list[str]:
        """The names of the lab's questions, in the order in which they are asked."""
        return [step.name for step in self.steps if isinstance(step, Question)]

    def then(self, step: Question | str, asked: str = "") -> Route:
        return Route((*self.steps, step), (*self.asked, asked))

    def without(self, at: int) -> Route:
        return Route(self.steps[:at] + self.steps[at + 1 :], self.asked[:at] + self.asked[at + 1 :])

    def instead(self, at: int, answer: str) -> Route:
        """The route with another answer to one of the program's own questions."""
        return Route((*self.steps[:at], answer, *self.steps[at + 1 :]), self.asked)

    def other_answers(self, usual: Sequence[str]) -> list[tuple[int, str]]:
        """Each index of a question of the program's own, with another answer: likeliest first."""
        ranked = [
            (order, at, answer)
            for at, (step, asked) in enumerate(zip(self.steps, self.asked, strict=True))
            if isinstance(step, str)
            for order, answer in enumerate(prompts.answers(asked, usual))
            if answer != step
        ]
        return [(at, answer) for _, at, answer in sorted(ranked)]


class Search:
    """Gives routes that answer every required question, the likeliest first, each with its run.

    The prompts' words say what is likely. Only the caller can say what is right, by playing on.
    `start` makes a fresh run. `extra` are further answers to try, such as a file's name. At most
    `runs` routes are tried, of at most `longest` lines; each line gets `cpu` seconds.
    `past_asides`: a route that stops at a pause, a name or a yes or no comes after longer ones,
    unless it has words of `goal`: one for a yes or no, and else two.
    """

    def __init__(
        self,
        start: Callable[[], Session],
        questions: Sequence[Question] = (),
        *,
        extra: Sequence[str] = (),
        runs: int = 60,
        longest: int = 8,
        cpu: float | None = None,
        past_asides: bool = False,
        goal: str = "",
    ) -> None:
        self._start, self._questions, self._extra = start, questions, extra
        self._runs, self._longest, self._cpu = runs, longest, cpu
        self._past_asides, self._goal = past_asides, goal
        self.tried = 0
        self.furthest = Route()  # of those after which the program still waited

    def enter(self, route: Route, answers: Mapping[str, object] | None = None) -> Session:
        """A fresh run in which the route has been typed."""
        session = self._start()
        for line in route.lines(answers):
            self._type(session, line)
        return session

    def _type(self, session: Session, line: str) -> None:
        session.send(line, cpu=self._cpu, output=_OUTPUT if self._cpu else None)

    def __iter__(self) -> Iterator[tuple[Route, Session]]:
        order = itertools.count()
        queue = [(0.0, next(order), Route(), False)]
        seen: set[tuple[tuple[str, ...], tuple[str, ...]]] = set()
        unused: tuple[Route, Session] | None = None  # a run that can be typed on
        while queue and self.tried < self._runs:
            cost, _, route, put_off = heapq.heappop(queue)
            self.tried += 1
            if unused and route.steps and unused[0].steps == route.steps[:-1]:
                self._type(session := unused[1], route.lines()[-1])
            else:
                session = self.enter(route)
            text, waiting = session.last.text, session.status.waiting
            unused = (route, session) if waiting else None
            if all(q.name in route.questions for q in self._questions if q.required):
                if self._past_asides and waiting and not put_off and self._is_passed(text):
                    heapq.heappush(queue, (cost + 2, next(order), route, True))
                elif len(session.turns) > len(route.steps):
                    unused = None
                    yield route, session
            if not waiting or put_off or len(route.steps) >= self._longest:
                continue
            self.furthest = max(self.furthest, route, key=lambda each: len(each.questions))
            asked = prompts.last_words(text)
            place = (tuple(route.questions), asked)
            if asked and route.asked and asked == prompts.last_words(route.asked[-1]):
                cost += 6  # refused, most likely
            elif place in seen:
                cost += 3 if asked else 1  # another answer has led here already
            seen.add(place)
            for more, step in self._next_steps(text, route):
                heapq.heappush(queue, (cost + more, next(order), route.then(step, text), False))

    def plain_orders(self) -> Iterator[tuple[Route, Session]]:
        """The questions and one no, in every order, for a program that refuses in silence."""
        for no in prompts.NO[:5]:
            unordered: list[Question | str] = [*self._questions, no]
            for steps in itertools.permutations(unordered):
                route, session = Route(), self._start()
                for step in steps:
                    route = route.then(step, session.last.text)
                    self._type(session, route.lines()[-1])
                if session.status.waiting:
                    yield route, session

    def _is_passed(self, text: str) -> bool:
        named = {each[0] for each in prompts.mentions(prompts.last_line(text), self._goal)}
        wanted = len(named) > (0 if prompts.offers_yes_and_no(text) else 1)
        return _is_aside(text) and not wanted

    def first(self, works: Callable[[Route, Session], T | None]) -> tuple[Route, T] | None:
        """The first route for which `works` gives something, less the lines that it can spare."""
        for route, session in self:
            if found := works(route, session):
                return self.shortest(route, found, works)
        return None

    def shortest(
        self, route: Route, found: T, works: Callable[[Route, Session], T | None]
    ) -> tuple[Route, T]:
        """The route without answers that were refused or that spilled into what follows."""
        for at in reversed(range(len(route.steps))):
            fewer = route.without(at)
            if isinstance(route.steps[at], str) and (also := works(fewer, self.enter(fewer))):
                route, found = fewer, also
        return route, found

    def review(self, goal: str) -> Review:
        """The finding for a search that did not reach `goal`, which says how far it got."""
        lines = self.furthest.lines()
        got = f"It got as far as {', '.join(map(repr, lines))}. " if lines else ""
        return Review(
            f"{plural(self.tried, 'way')} of answering its questions did not lead to {goal}. "
            f"{got}Run it once, and judge by hand.",
            cause="its dialogue could not be followed",
            evidence=self.enter(self.furthest).evidence(),
        )

    def _next_steps(self, text: str, route: Route) -> Iterator[tuple[float, Question | str]]:
        """Possible answers to a prompt, each with a cost that grows as it gets less likely."""
        still_open = [q for q in self._questions if q.name not in route.questions]
        subject, aside = subject_of(text, still_open), _is_aside(text)
        choice = prompts.offers_yes_and_no(text) or prompts.is_pause(text)
        for order, question in enumerate(still_open):
            likely = 0.1 if question is subject else 2 if subject or aside else 0.3 + order / 2
            yield 2.5 if choice else likely, question
        base = 2.5 if subject and not choice else 0.1 if aside or not still_open else 1
        base += sum(isinstance(step, str) for step in route.steps) / 8
        usual = [*prompts.answers(text, prompts.NO[:4])[:12], *prompts.YES[:5], "N", "2", "false"]
        named = [each for each in self._extra if each in text or "file" in prompts.last_words(text)]
        plain = _plain_answers(text)
        steps = [*named, *plain, *([] if plain else [prompts.NAME, "", "1"]), *usual]
        for order, step in enumerate(dict.fromkeys([*steps, prompts.NAME, "", *self._extra])):
            yield 0 if step in named else base + order / (2 if plain else 4), step


def subject_of(text: str, questions: Sequence[Question]) -> Question | None:
    """The question that a prompt's words suggest: the one with most, or else the earliest."""
    for line in (prompts.last_line(text), prompts.ending(text, 2)):
        found = [(prompts.mentions(line, f"{q.words}|{q.name}"), q) for q in questions]
        ranked = [((-len(places), places[0].start()), q) for places, q in found if places]
        if ranked:
            return min(ranked, key=lambda each: each[0])[1]
    return None


def _plain_answers(text: str) -> list[str]:
    """The answers to a pause, a yes or no, a name or a menu that starts a game, by its words."""
    if prompts.is_pause(text):
        return [""]
    if prompts.offers_yes_and_no(text):
        both = [prompts.yes_or_no(text, prompts.NO), prompts.yes_or_no(text, prompts.YES)]
        return both[:: -1 if prompts.mentions(prompts.last_line(text), _FIRST) else 1]
    if prompts.asks_name(text):
        return [prompts.NAME]
    if prompts.speaks_of_quitting(text, 6):
        keys = (way["begin"] for way in keys_for(prompts.ending(text, 7), _BEGIN))
        return [key for key in keys if len(key) == 1][:1]
    return []


def _is_aside(text: str) -> bool:
    return bool(_plain_answers(text))
