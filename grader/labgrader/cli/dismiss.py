"""`labgrader dismiss`: a similar pair that a person has read, and found no fault with."""

from __future__ import annotations

from pathlib import Path

import click

from labgrader.cli import deciding
from labgrader.gradebook import ClassFolder, cases, decide
from labgrader.gradebook.actions import Dismissal, Reset
from labgrader.gradebook.index import Index
from labgrader.gradebook.similarity import other_half


@click.command("dismiss")
@deciding.directory_argument
@click.argument("submission")
@click.argument("other")
@click.option("--why", default="", help="The reason. Only staff read it.")
@deciding.who_option
@click.option("--undo", is_flag=True, help="List the pair again.")
def command(
    directory: Path, submission: str, other: str, why: str, who: str | None, undo: bool
) -> None:
    """Take a similar pair off the report of the class in DIR, until either hands in new code."""
    folder = ClassFolder(directory)
    name, who = folder.find(submission), who or cases.current_user()
    other = other_half(folder, Index(folder).known.comparison, name, other)
    if undo:
        resets = (Reset(case=Dismissal(other=each).case) for each in (name, other))
        decide(
            folder, name, *resets, why=why, who=who, also=folder.run.submissions.keys() & {other}
        )
    else:
        deciding.require_reason(why)
        decide(folder, name, Dismissal(other=other), why=why, who=who)
    line = f"{name} and {other} are {'listed again' if undo else 'no longer listed'}."
    deciding.publish_and_tell(folder, [name], [line])
