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
    elsewhere: frozenset[str]  # the parts that are held by variants of the rules

    @classmethod
    def of(cls, task: Task, rules: type[Rules]) -> Holders:
        uses = list(_uses(task, [rules.__name__]))
        names = {held.draws: name for name, held in uses if held.draws}
        names |= {part: name for name, held in reversed(uses) for part in held.parts}
        base = [each for each in rules.__mro__ if issubclass(each, Rules)][-2]
        variants = _uses(task, [each.__name__ for each in _family(base)])
        elsewhere = frozenset(part for _, held in variants for part in held.parts)
        return cls(names, next((held for _, held in uses if held.parts), None), elsewhere)

    def is_unheld(self, part: str) -> bool:
        return part not in self.names and part not in self.elsewhere


def _uses(task: Task, judges: Collection[str]) -> Iterator[tuple[str, Held]]:
    for name, check in task.checks.items():
        steps = (step for scenario in check.scenarios for step in scenario.all_steps)
        settings = (step.expect.get(judge) for step in steps for judge in judges)
        yield from ((name, held) for held in settings if isinstance(held, Held))


def _family(rules: type[Rules]) -> Iterator[type[Rules]]:
    yield rules
    for variant in rules.__subclasses__():
        yield from _family(variant)
