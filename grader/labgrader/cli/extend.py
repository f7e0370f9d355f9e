"""`labgrader extend`: more time for one student, or a completion."""

from __future__ import annotations

from pathlib import Path

import click

from labgrader.cli import deciding
from labgrader.gradebook import ClassFolder, cases, decide
from labgrader.gradebook.actions import COMPLETION, EXTENSION, Action, Completion, Extension
from labgrader.gradebook.questions import COMMIT
from labgrader.text import printable


@click.command("extend")
@deciding.directory_argument
@click.argument("student")
@click.argument("time", required=False)
@deciding.why_option
@deciding.who_option
@click.option(
    "--completion",
    is_flag=True,
    help="Ask for a new attempt, which will not be late. TIME, if given, counts from now.",
)
@click.option("--no-sandbox", is_flag=True, help="Run even where no sandbox works.")
def command(
    directory: Path,
    student: str,
    time: str | None,
    why: str,
    who: str | None,
    completion: bool,
    no_sandbox: bool,
) -> None:
    """Give a student of the class in DIR more time. It holds through every later run.

    TIME is days (2), hours ('12 h'), a new deadline ('2026-03-20 17:00'), or undo. The student
    need not have handed in yet. A git repository is graded again if another commit now counts.
    """
    if time is None and not completion:
        raise click.UsageError("Give the TIME: days, hours or a new deadline.")
    folder = ClassFolder(directory)
    name, case = folder.find(student), COMPLETION if completion else EXTENSION
    action: Action
    if time == "undo":
        action, earlier = deciding.taking_back(folder, name, case), None
    else:
        deciding.require_reason(why)
        action = Completion(until=time or "") if completion else Extension(time=time or "")
        earlier = folder.standing(name).get(case)
    made = decide(folder, name, action, why=why, who=who or cases.current_user())
    result = folder.result(name)
    lines = [f"{made.describe()}, for {name}.", *deciding.replaced([earlier] if earlier else [])]
    lines += filter(None, [result.deadline_note])
    if result.receipt is None and any(source.commit for source in result.sources):
        lines.append("Run `labgrader grade` again, in case a later commit now counts.")
    if all(check.id != COMMIT for check in result.checks):
        deciding.publish_and_tell(folder, [name], lines)
        return
    click.echo(printable("\n".join(lines)))
    from labgrader.batch.run import Resources
    from labgrader.cli.running import end, grader_as_before

    end(grader_as_before(folder, Resources(no_sandbox=no_sandbox)).grade_again([name]), directory)
