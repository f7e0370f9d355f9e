"""A place where a game departs from the rules, and the words for it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from labgrader.dialogue.following import Course, Transition
from labgrader.dialogue.games import Game
from labgrader.dialogue.rules import Board
from labgrader.dialogue.runs import quoted
from labgrader.dialogue.screen import sentences


class Moment(NamedTuple):
    """One step of one game."""

    game: Game
    course: Course
    at: int

    @property
    def step(self) -> Transition:
        return self.course.steps[self.at]

    @property
    def text(self) -> str:
        return self.step.exchange.text

    @property
    def kind(self) -> str:
        """The step's kind; the likeliest, if several explain it."""
        return self.step.likeliest.then.kind

    @property
    def move(self) -> str:
        return ", ".join(line or "''" for line in self.step.exchange.typed)

    @property
    def name(self) -> str:
        """The move as the rules have it, where `move` is what was typed."""
        return _named(self.step)

    @property
    def occasion(self) -> str:
        """Starts a sentence about the reply."""
        book = self.course.book
        steps = [s for s in self.course.steps[1 : self.at] if s.kind not in book.views]
        moves = [_named(step) for step in (*steps, self.step)]
        if not self.at:
            return "At the start"
        return f"After {'..., ' * (len(moves) > 6)}{', '.join(moves[-6:])}"

    def said(self, among: Iterable[str]) -> str:
        """The sentences of the reply that have these wordings, quoted; or "nothing"."""
        wanted = set(among)
        text = " ".join(each.text for each in sentences(self.text) if each.wording in wanted)
        return quoted(text) if text else "nothing"


@dataclass(frozen=True, eq=False)
class Fault:
    part: str  # the kind or the value whose check it counts against
    moment: Moment  # the reply to mark
    summary: str
    cause: str
    proved_at: int  # the last step that is needed to see it
    firm: bool = True  # else a person must look
    compared: Moment | None = None
    aspect: str = ""  # what was wrong: a value or the ending; empty for a wording
    refusals: frozenset[str] = frozenset()  # the kinds of earlier bad moves that may be why


def _named(step: Transition) -> str:
    move = step.exchange.move
    return " ".join(map(str, move)) if isinstance(move, tuple) else str(move) or "''"


def shown(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.12g}"
    if isinstance(value, frozenset | tuple):
        items = sorted(value) if isinstance(value, frozenset) else value
        return quoted(", ".join(items)) if items else "nothing"
    return repr(value) if isinstance(value, Board) else quoted(str(value))


def either(values: Iterable[object]) -> str:
    ordered = sorted(set(values), key=lambda v: (v, "") if isinstance(v, float) else (0, repr(v)))
    texts = [shown(value) for value in ordered]
    if len(texts) > 4:
        return f"{texts[0]}, {texts[1]}, ... or {texts[-1]}"
    return " or ".join(filter(None, [", ".join(texts[:-1]), texts[-1]]))


def stretches(game: Game, course: Course) -> Iterator[list[Moment]]:
    """The steps of a game, cut after each that shows the state or departs from it."""
    stretch: list[Moment] = []
    for at, step in enumerate(course.steps):
        stretch.append(Moment(game, course, at))
        if step.confirms or course.upsets(step) or at == len(course.steps) - 1:
            yield stretch
            stretch = []


def is_in_doubt(stretch: list[Moment]) -> bool:
    """Whether the state went wrong in it, or may have by a bad move that was taken."""
    course = stretch[-1].course
    last, taken = stretch[-1].step, any(moment.kind in course.taken for moment in stretch)
    return course.upsets(last) or last.spoilt or taken


def is_sound(stretch: list[Moment]) -> bool:
    """Whether its last step shows that all of it went by the rules."""
    course, last = stretch[-1].course, stretch[-1].step
    ended = all(edge.then.over for edge in last.edges)
    return not is_in_doubt(stretch) and (last.confirms or ended or not course.book.carried)
