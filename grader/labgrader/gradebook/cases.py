"""Deciding cases: finding the one that a person means, the ones like it, and what follows."""

from __future__ import annotations

import getpass
from collections.abc import Sequence

from labgrader.errors import InputError
from labgrader.gradebook import deciding
from labgrader.gradebook.actions import Mark
from labgrader.gradebook.folder import ClassFolder
from labgrader.reports.overview import Overview, cause_of, number
from labgrader.results import CheckResult, Result, Verdict


def current_user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError, ImportError) as error:  # a container's user may have no name
        raise InputError("Your user has no name here. Say who you are with --who.") from error


def find_check(result: Result, wanted: str) -> CheckResult:
    for check in result.checks:
        if check.id == wanted:
            return check
    known = ", ".join(check.id for check in result.checks)
    raise InputError(f"{result.submission} has no check {wanted}. Its checks are: {known}")


def points_for(check: CheckResult, verdict: Verdict | None, points: float | None) -> float:
    if points is None:
        return check.max_points if verdict is Verdict.PASS else 0
    if verdict not in (Verdict.PASS, Verdict.FAIL):
        raise InputError("Points go only with pass or fail.")
    if not 0 <= points <= check.max_points:
        raise InputError(
            f"{check.id} gives 0 to {number(check.max_points)} points, not {points:g}."
        )
    return points


def alike(overview: Overview, name: str, check: CheckResult) -> list[str]:
    """The undecided others to whom the grader gave this check's verdict, for the same cause."""
    verdict = check.override.computed if check.override else check.verdict
    if verdict is Verdict.PASS:
        return []
    key = check.id, verdict, cause_of(check)
    return [
        row.name
        for row in overview.rows
        for cell in row.cells
        if (cell.id, cell.verdict, cell.cause) == key and not cell.overridden and row.name != name
    ]


def decide(
    folder: ClassFolder,
    seen: Result,
    others: Sequence[str],
    check: CheckResult,
    verdict: Verdict,
    points: float,
    *,
    why: str,
    who: str,
) -> list[str]:
    """Record a decision about `seen` and the others, and return what its maker should know."""
    mark = Mark(check=check.id, verdict=verdict, points=points)
    made = deciding.decide(folder, seen.submission, mark, why=why, who=who, also=others)
    return [f"{made.describe()}, for {', '.join(made.submissions)}."]
