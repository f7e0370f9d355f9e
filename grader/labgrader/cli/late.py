"""`labgrader late`: how many days late a hand-in counts as."""

from __future__ import annotations

from pathlib import Path

import click

from labgrader.cli import deciding
from labgrader.gradebook import ClassFolder, cases, decide
from labgrader.gradebook.actions import LATE, Action, DaysLate


@click.command("late")
@deciding.directory_argument
@click.argument("student")
@click.argument("days")
@deciding.why_option
@deciding.who_option
def command(directory: Path, student: str, days: str, why: str, who: str | None) -> None:
    """Set how many days late a hand-in of the class in DIR is.

    DAYS is a whole number (0 for on time), or undo. It stands before any deadline or extension.
    """
    if days != "undo" and not days.isdecimal():
        raise click.UsageError(f"DAYS is a whole number, or undo; not {days}.")
    folder = ClassFolder(directory)
    name = folder.find(student)
    action: Action
    if days == "undo":
        action, earlier = deciding.taking_back(folder, name, LATE), None
    else:
        deciding.require_reason(why)
        action, earlier = DaysLate(days=int(days[:9])), folder.standing(name).get(LATE)
    made = decide(folder, name, action, why=why, who=who or cases.current_user())
    lines = [f"{made.describe()}, for {name}.", *deciding.replaced([earlier] if earlier else [])]
    if not folder.run.settings.late_penalty:
        lines.append("The class has no late penalty. `regrade --late-penalty` sets one.")
    deciding.publish_and_tell(folder, [name], lines)
