"""`labgrader override`: a person's verdict on one check, or on a whole hand-in."""

from __future__ import annotations

from pathlib import Path

import click

from labgrader.cli import deciding
from labgrader.errors import InputError
from labgrader.gradebook import ClassFolder, cases, decide
from labgrader.gradebook.actions import GRADE, Action, Mark, Reset, WholeGrade
from labgrader.gradebook.publishing import overview
from labgrader.intake.names import some
from labgrader.reports.csv_grades import absences
from labgrader.reports.overview import Overview, Row
from labgrader.results import QUESTION, Result, Verdict
from labgrader.text import plural


@click.command("override")
@deciding.directory_argument
@click.argument("submission")
@click.argument("check_id", metavar="CHECK")
@click.argument(
    "word",
    metavar="VERDICT",
    type=click.Choice(["pass", "fail", "review", "undo"], case_sensitive=False),
)
@deciding.why_option
@click.option("--points", type=float, help="Default: all for pass, none for fail.")
@deciding.who_option
@click.option("--alike", is_flag=True, help="Also everyone with this verdict for the same cause.")
def command(
    directory: Path,
    submission: str,
    check_id: str,
    word: str,
    why: str,
    points: float | None,
    who: str | None,
    alike: bool,
) -> None:
    """Set a verdict by hand, in the class that `grade` wrote to DIR.

    SUBMISSION is its name, or a student's name, id, login or email. CHECK is a check's id, or
    `all` to grade the whole hand-in, or a student who has none.

    VERDICT is pass, fail, review (hold the grade for someone else to decide) or undo (let the
    grader's own verdict count again). All but undo need --why.
    """
    verdict = None if word == "undo" else Verdict(word)
    if verdict:
        deciding.require_reason(why)
    if points is not None and verdict not in (Verdict.PASS, Verdict.FAIL):
        raise InputError("Points go only with pass or fail.")
    folder = ClassFolder(directory)
    name = folder.find(submission)
    if name in folder.unfinished():
        raise InputError(f"{directory}: {name} is not graded yet. Run `labgrader regrade`.")
    result = folder.result(name)
    action = _action(folder, result, check_id, verdict, points)
    others = _alike(folder, result, action)
    names = [name, *(others if alike else [])]
    earlier = [r.decision for each in names for r in folder.rulings(each).get(action.case, [])[-1:]]
    made = decide(folder, name, action, why=why, who=who or cases.current_user(), also=names[1:])

    whom = f"{plural(len(names), 'submission')} ({some(names, 50)})" if names[1:] else name
    lines = [f"{made.describe()}, for {whom}.", *deciding.replaced(earlier if verdict else [])]
    if isinstance(action, Mark) and (skipped := _skipped_after(result, action.check)):
        lines.append(
            "Skipped checks are not run by this. They stay skipped, with no points, "
            f"unless you override them too: {', '.join(skipped)}"
        )
    if others and not alike:
        lines.append(f"With --alike, this would also go for {plural(len(others), 'other')}.")
    deciding.publish_and_tell(folder, names, lines)


def _action(
    folder: ClassFolder, result: Result, check: str, verdict: Verdict | None, points: float | None
) -> Action:
    case = GRADE if check == "all" else check
    if verdict is None:
        if case not in folder.rulings(result.submission):
            if case != GRADE:
                cases.find_check(result, check)
            raise InputError(f"{result.submission}: {check} has no override to take back.")
        return Reset(case=case)
    if case != GRADE:
        return Mark(check=check, verdict=verdict, points=points)
    if verdict is Verdict.REVIEW:
        raise InputError("To hold a grade, set one of its checks to review.")
    return WholeGrade(points=points, passed=verdict is Verdict.PASS)


def _alike(folder: ClassFolder, result: Result, action: Action) -> list[str]:
    """Those whom the standing decision covers too; and the undecided with the same cause."""
    name, now, case = result.submission, overview(folder), action.case
    decision = folder.standing(name).get(case)
    keys = decision.submissions if decision else {}
    covered = [other for key in keys for other in folder.run.names_by_key.get(key, ())]
    with folder.decisions.held():
        covered = [other for other in covered if folder.standing(other).get(case) is decision]
    asked = [row.name for row in now.rows if any(c.id == QUESTION + case for c in row.cells)]
    if isinstance(action, Reset):
        others = [*covered, *(asked if name in asked else [])]
    else:  # a new verdict does not vouch for code that has changed unseen
        changed = {row.name for row in now.rows for c in row.cells if c.id == case and c.stale}
        others = [other for other in covered if other not in changed and other not in asked]
        others += _same_cause(folder, now, result, action)
    return [other for other in dict.fromkeys(others) if other != name]


def _same_cause(folder: ClassFolder, now: Overview, result: Result, action: Action) -> list[str]:
    if isinstance(action, Mark):
        return cases.alike(now, result.submission, cases.find_check(result, action.check))
    if result.attempt == 0:
        alone = {id(student) for student, _, partner in absences(now) if partner is None}
        return [name for name, student in folder.run.absent.items() if id(student) in alone]
    held = _shared_causes(Row.of(result))
    return [row.name for row in now.rows if held and _shared_causes(row) == held]


def _shared_causes(row: Row) -> set[str]:
    return {cell.cause.replace(row.name, "") for cell in row.cells if cell.shared}


def _skipped_after(result: Result, check_id: str) -> list[str]:
    """The checks that may have been skipped because of this one, in order."""
    check = cases.find_check(result, check_id)
    computed = check.override.computed if check.override else check.verdict
    return [
        other.id
        for other in result.checks
        if computed is not Verdict.PASS
        and other.verdict is Verdict.SKIPPED
        and other.id != check.id
        and (other.task == check.task or check.id in other.summary)
    ]
