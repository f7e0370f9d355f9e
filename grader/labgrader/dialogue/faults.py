"""A place where a game departs from the rules, and the words for it."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from labgrader.dialogue.following import Course
from labgrader.dialogue.games import Game
from labgrader.dialogue.rulebook import Rulebook
from labgrader.dialogue.runs import quoted
from labgrader.dialogue.screen import sentences
from labgrader.dialogue.transitions import BREAKS, ENDS, Transition

_CLOSE = 2  # moves from a bad one to the reply that shows it, if the bad one is to be marked

Sign = tuple[str, str]  # what was wrong, and the kind of the reply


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
        return _named(self.course.book, self.step)

    @property
    def occasion(self) -> str:
        """Starts a sentence about the reply."""
        book = self.course.book
        steps = [s for s in self.course.steps[1 : self.at] if s.kind not in book.views]
        moves = [_named(book, step) for step in (*steps, self.step)]
        if not self.at:
            return "At the start"
        return f"After {'..., ' * (len(moves) > 6)}{', '.join(moves[-6:])}"

    @property
    def other_views(self) -> list[Transition]:
        """For a view: those of other kinds that were taken beside it, of the same state."""
        steps, views = self.course.steps, self.course.book.views
        sides = (steps[: self.at][::-1], steps[self.at + 1 :]) if self.kind in views else ()
        beside = (s for side in sides for s in itertools.takewhile(lambda s: s.kind in views, side))
        return [step for step in beside if step.kind != self.kind]

    @property
    def news(self) -> set[str]:
        """The values that this reply, or a view beside it, rightly shows as changed."""
        steps, views = self.course.steps, self.course.book.views
        beside = [self.step, *self.other_views]
        first = self.at
        while self.kind in views and steps[first - 1].kind in views:
            first -= 1
        found = set()
        for step in beside:
            move = step.exchange.move
            earlier = [
                s for s in steps[:first] if s.exchange.move == move or step.kind not in views
            ]
            for name in step.readings.keys() - set(step.wrong):
                before = [s.readings[name].value for s in earlier if name in s.readings]
                found.update([name] * (before[-1:] not in ([], [step.readings[name].value])))
        return found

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
    shown_by: Moment | None = None  # the faulty reply, if an earlier one is marked
    plain_cause: str = ""  # as it was before an earlier move was blamed

    @property
    def seen(self) -> Moment:
        return self.shown_by or self.moment

    @property
    def sign(self) -> Sign:
        return self.aspect or self.plain_cause or self.cause, self.seen.kind

    def blamed_on(self, source: Moment) -> Fault:
        """The same fault, counted against the kind of a move: its own, or an earlier one."""
        seen, kind, book = self.moment, source.kind, source.course.book
        fault = replace(self, part=kind, shown_by=seen, plain_cause=self.cause)
        if kind in book.refusals:
            summary = f"By the rules, `{source.name}` is `{kind}` here, and changes nothing. "
            stops = self.aspect in (BREAKS, ENDS) and source == seen
            cause = f"{self.cause}, where a move" if stops else "takes a move that"
            marked = source if seen.at - source.at <= _CLOSE else seen
            cause += f" should be `{kind}`"
            return replace(fault, moment=marked, summary=summary + self.summary, cause=cause)
        if source == seen and self.aspect not in book.samples:
            return fault
        between = seen.course.steps[source.at + 1 : seen.at + 1]
        later = any(step.kind not in book.views for step in between)
        summary = self.summary + f" That goes wrong only after `{kind}`." * later
        return replace(fault, summary=summary, cause=f"{self.cause} after `{kind}`")


def _named(book: Rulebook, step: Transition) -> str:
    move = step.exchange.move
    if book.has_spellings and not book.head_of(move):
        move = step.exchange.typed  # a student would not know it by the rules' own notation
    return " ".join(map(str, move)) if isinstance(move, tuple) else str(move) or "''"


def shown(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.12g}"
    if isinstance(value, frozenset | tuple):
        items = sorted(value) if isinstance(value, frozenset) else value
        return quoted(", ".join(items)) if items else "nothing"
    return quoted(str(value))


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
