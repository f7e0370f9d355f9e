"""Which of a task's checks holds each kind and value of some rules."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from labgrader.dialogue.rules import Held, Rules
from labgrader.spec.models import Task


@dataclass(frozen=True)
class Holders:
    names: dict[str, str]  # of the checks, by part
    first: Held | None  # it also gets the faults that no check holds

    @classmethod
    def of(cls, task: Task, rules: type[Rules]) -> Holders:
        """A part that no check of these rules holds may be held in a variant of them."""
        base = [each for each in rules.__mro__ if issubclass(each, Rules)][-2]
        variants = list(_uses(task, [each.__name__ for each in _family(base)]))
        own = list(_uses(task, [rules.__name__]))
        names = {value: name for name, held in own for value in held.draws}
        names |= {part: name for name, held in reversed(own + variants) for part in held.parts}
        return cls(names, next((held for _, held in own if held.parts), None))


def _uses(task: Task, judges: Collection[str]) -> Iterator[tuple[str, Held]]:
    for name, check in task.checks.items():
        steps = (step for scenario in check.scenarios for step in scenario.all_steps)
        settings = (step.expect.get(judge) for step in steps for judge in judges)
        yield from ((name, held) for held in settings if isinstance(held, Held))


def _family(rules: type[Rules]) -> Iterator[type[Rules]]:
    yield rules
    for variant in rules.__subclasses__():
        yield from _family(variant)
