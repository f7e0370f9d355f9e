"""Telling from two runs whether a question of the set-up refused a bad answer.

It was refused if what follows goes as it does without it. The caller says what to observe.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from labgrader.dialogue.prompts import last_words
from labgrader.dialogue.reach import Question, Route
from labgrader.results import Evidence
from labgrader.sandbox import Status
from labgrader.terminal import Session

# What a lab's code may use, through `labgrader.api`.
__all__ = ["place_of_question", "refusal_by_prompts", "starting_over", "with_first"]

T = TypeVar("T")


@dataclass(frozen=True)
class Observation(Generic[T]):
    """What a run showed. Two are equal if the same was seen in them."""

    seen: T
    evidence: Evidence = field(compare=False)
    status: Status = field(compare=False)

    @classmethod
    def of(cls, session: Session, seen: T) -> Observation[T]:
        return cls(seen, session.evidence(), session.status)


def side_by_side(
    run: Evidence, caption: str, other: Evidence, other_caption: str, marked: int | None = None
) -> Evidence:
    """The evidence of a fault that is a difference between `run` and `other`."""
    compared = other.model_copy(update={"caption": other_caption})
    marked = marked if marked is None else min(marked, len(run.turns) - 1)
    return run.model_copy(update={"caption": caption, "compared": compared, "marked": marked})


def place_of_question(route: Route, name: str) -> int:
    """The index of the step that answers the question of this name."""
    return [isinstance(step, Question) and step.name == name for step in route.steps].index(True)


def with_first(route: Route, name: str, answers: Sequence[str]) -> Route:
    """The route with these answers given to a question before its own."""
    at = place_of_question(route, name)
    return Route((*route.steps[:at], *answers, *route.steps[at:]))


def starting_over(route: Route, name: str, answer: str) -> Iterator[Route]:
    """Routes for a program that refuses by going back, at once or after its later questions."""
    steps, at = route.steps, place_of_question(route, name)
    wrong = (*steps[:at], answer, *steps[at + 1 :])
    for end in range(at + 1, len(steps) + 1):
        for start in range(at + 1):
            if (end, start) != (at + 1, at):
                yield Route((*wrong[:end], *steps[start:]))


def refusal_by_prompts(
    route: Route, name: str, answers: Sequence[str], enter: Callable[[Route], Session]
) -> Observation[bool]:
    """Whether each answer is refused, for a program in which only the prompts can be compared.

    `enter` types a route into a fresh run. The questions must have words of their own.
    """
    steps, at = route.steps, place_of_question(route, name)
    asked = [last_words(text) for text in route.asked]

    def after(*typed: Question | str) -> Observation[tuple[bool, tuple[str, ...]]]:
        session = enter(Route((*steps[:at], *typed)))
        return Observation.of(session, (session.status.waiting, last_words(session.last.text)))

    good = after(steps[at])
    for count in range(1, len(answers) + 1):
        bad = after(*answers[:count])
        moved_on = bad == good
        if moved_on:  # it may look at all its answers together, and then go back
            bad = after(*answers[:count], *steps[at + 1 :])
        is_waiting, prompt = bad.seen
        if moved_on or not is_waiting or prompt in asked[:at]:
            went_back = is_waiting and prompt in asked[: at + 1]
            return Observation(went_back, bad.evidence, bad.status)
        if prompt != asked[at] and after(*answers[:count], steps[at]) != good:
            return Observation(False, bad.evidence, bad.status)
    return Observation(True, bad.evidence, bad.status)
