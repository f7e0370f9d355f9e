"""What the commands that make a decision have in common. They run on Windows too."""

from __future__ import annotations

import os
from collections.abc import Collection, Sequence
from pathlib import Path

import click

from labgrader.errors import InputError
from labgrader.gradebook import ClassFolder
from labgrader.gradebook.actions import Reset
from labgrader.gradebook.decisions import Decision
from labgrader.gradebook.publishing import Publisher
from labgrader.gradebook.telling import changed_grades, grade_line
from labgrader.text import printable

directory_argument = click.argument("directory", metavar="DIR", type=click.Path(path_type=Path))
why_option = click.option(
    "--why", default="", help="The reason. Students read it in their feedback."
)
who_option = click.option("--who", help="Your name. Default: your login.")


def require_reason(why: str) -> None:
    if not why.strip():
        raise click.UsageError("Give your reason with --why TEXT.")


def taking_back(folder: ClassFolder, name: str, case: str) -> Reset:
    if case not in folder.standing(name):
        what = {"late": "days late", "grade": "whole grade"}.get(case, case)
        raise InputError(f"{name} has no decision on {what} to take back.")
    return Reset(case=case)


def replaced(earlier: Collection[Decision]) -> list[str]:
    """A line for each decision that a new one takes the place of."""
    lines = (
        f"This replaces {old.who}'s decision ({old.describe()}: {old.why})." for old in earlier
    )
    return list(dict.fromkeys(lines))


def publish_and_tell(folder: ClassFolder, names: Sequence[str], lines: Sequence[str]) -> None:
    """Print `lines`, publish, and print what has become of these submissions' grades."""
    click.echo(printable("\n".join(lines)))
    publisher = Publisher(folder, os.cpu_count() or 1)
    rows = publisher.publish().rows
    changes = [change for change in publisher.untold if change.name in names]
    grades = (grade_line(row) for row in rows if row.name == names[0])
    if told := "\n".join([*changed_grades(changes, folder.path), *grades]).lstrip():
        click.echo(printable(told))
    publisher.told(changes)
