"""The options by which `serve` and `review` take a part of the marking."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

import click

F = TypeVar("F", bound=Callable[..., None])

_OPTIONS = (
    click.option("--who", help="Your name. Default: your login."),
    click.option("--section", default="", help="Only this section's hand-ins."),
    click.option("--group", default="", help="Only this group's hand-in."),
    click.option("--check", default="", help="Only this check, or this task's checks."),
    click.option("--fails", is_flag=True, help="Also look over the checks that the grader failed."),
    click.option("--by-hand-in", is_flag=True, help="One hand-in at a time, not one check."),
    click.option("--hide-names", is_flag=True, help="Do not show whose work it is."),
)


def share_options(command: F) -> F:
    """Adds `who`, and a parameter for each field of Share."""
    for option in reversed(_OPTIONS):
        command = option(command)
    return command
