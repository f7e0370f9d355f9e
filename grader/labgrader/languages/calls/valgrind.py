"""Running a program under one of valgrind's tools."""

from __future__ import annotations

import sys
from dataclasses import replace

from labgrader.errors import GraderError
from labgrader.languages.tools import require_tool
from labgrader.sandbox import Launch
from labgrader.spec.models import Task

LANGUAGES = ("c", "cpp")
_SLOWDOWN = 25
_START_SECONDS = 20


def needed_by(task: Task) -> bool:
    """Whether any of the task's checks runs valgrind."""
    judges = {name for check in task.checks.values() for name in check.judge_names}
    return bool(judges & {"memory", "grows"} and set(task.languages).intersection(LANGUAGES))


def command(tool: str, *options: str) -> list[str]:
    if sys.platform != "linux":
        raise GraderError("This check needs valgrind, which runs only on Linux.")
    usual = ("--quiet", "--vgdb=no", "--read-inline-info=no", "--command-line-only=yes")
    return [str(require_tool("valgrind")), f"--tool={tool}", *usual, *options]


def with_room(launch: Launch) -> Launch:
    """The launch with the time and the memory that it needs under valgrind."""
    limits = launch.limits
    cpu, memory = limits.cpu * _SLOWDOWN + _START_SECONDS, limits.memory * 3 + 512
    return replace(launch, limits=replace(limits, cpu=cpu, memory=memory, sparse=True))
