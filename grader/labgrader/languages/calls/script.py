"""The code that a scenario runs, without what it expects."""

from __future__ import annotations

from dataclasses import dataclass

from labgrader.spec.models import Scenario, Step, Task

USUAL_SIZE = 100  # `n`, for the other judges of a scenario that has `grows`
_LOOK_AT_NO_VALUE = {"prints", "raises", "memory", "grows", "forbids", "uses", "builds"}


@dataclass(frozen=True)
class ScriptStep:
    code: str
    reads: bool = False  # the value of its last expression is reported
    raises: bool = False  # its last statement may raise, and the script then goes on


@dataclass(frozen=True)
class Script:
    steps: tuple[ScriptStep, ...]
    sized: bool = False  # it has the variable `n`


def script_of(scenario: Scenario) -> Script:
    """One step for each of the scenario's that has a `call`."""
    calls: list[tuple[str, set[str]]] = []
    for step in scenario.all_steps:
        if step.call:
            calls.append((step.call.strip(), set()))
        if calls:
            calls[-1][1].update(step.expect)
    steps = (ScriptStep(code, _reads(code, judges), "raises" in judges) for code, judges in calls)
    return Script(tuple(steps), is_sized(scenario))


def _reads(code: str, judges: set[str]) -> bool:
    """A value is left alone unless it is asked for, since to read one may itself go wrong."""
    return "returns" in judges or bool(judges - _LOOK_AT_NO_VALUE and code[-1] not in ";}")


def is_sized(scenario: Scenario) -> bool:
    return any("grows" in step.expect for step in scenario.all_steps)


def call_number(scenario: Scenario, step: Step) -> int:
    """The index in the script of this step's call, or of the latest before it; else -1."""
    steps = scenario.all_steps
    end = next(number for number, each in enumerate(steps, 1) if each is step)
    return sum(bool(each.call) for each in steps[:end]) - 1


def typed_for(scenario: Scenario) -> bytes:
    """The scenario's standard input."""
    return "".join(f"{line}\n" for step in scenario.all_steps for line in step.send).encode()


def scripts_of(task: Task, hidden: bool) -> list[Script]:
    """The different scripts of the task's open checks, or of its hidden ones."""
    checks = (check for check in task.checks.values() if check.hidden == hidden)
    scripts = (script_of(scenario) for check in checks for scenario in check.scenarios)
    return list(dict.fromkeys(script for script in scripts if script.steps))
