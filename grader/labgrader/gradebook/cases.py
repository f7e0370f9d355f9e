"""What an assistant's answer means for the checks of a case, at the desk and in the terminal."""

from __future__ import annotations

import getpass
from collections.abc import Sequence

from labgrader.errors import InputError
from labgrader.gradebook.actions import Mark
from labgrader.gradebook.decisions import Decision
from labgrader.reports.evidence import judged_parts, open_cases
from labgrader.reports.overview import Overview, cause_of, is_shared
from labgrader.results import CheckResult, Kind, Result, Verdict
from labgrader.text import plural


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


def case_of(result: Result, check: CheckResult) -> list[CheckResult]:
    """The check, with all others that the same cause keeps open."""
    return next((case for case in open_cases(result.checks) if check in case), [check])


def has_likes(check: CheckResult) -> bool:
    """Whether one answer can fit all with its cause: not a mark by hand, nor shared points."""
    return is_shared(check) or not (check.by_hand or (check.partial and check.parts))


def worth(case: Sequence[CheckResult]) -> float:
    """The most points that an answer can give. Among several checks, a bonus is not earned."""
    return sum(c.max_points for c in case if c.kind is not Kind.BONUS or len(case) == 1)


def marks(case: Sequence[CheckResult], verdict: Verdict | None, points: float | None) -> list[Mark]:
    """A mark for each check, sharing `points` by worth. With no verdict, any points are a pass."""
    most = worth(case)
    if points is not None and not 0 <= points <= most:
        raise InputError(f"{case[0].id} gives 0 to {plural(most, 'point')}, not {points:g}.")
    verdict = verdict or (Verdict.PASS if points else Verdict.FAIL)
    if len(case) == 1:
        if points is None:
            verdict, points = _by_parts(case[0], verdict)
        return [Mark(check=case[0].id, verdict=verdict, points=points)]
    share = points / most if points else float(points is None and verdict is Verdict.PASS)
    return [
        Mark(check=check.id, verdict=Verdict.FAIL, points=0)
        if check.kind is Kind.BONUS
        else Mark(check=check.id, verdict=verdict, points=min(share, 1) * check.max_points)
        for check in case
    ]


def _by_parts(check: CheckResult, verdict: Verdict) -> tuple[Verdict, float | None]:
    """Where parts share the points, an answer is about those in doubt: the others keep theirs."""
    parts = [part.verdict for part in judged_parts(check)]
    in_doubt = Verdict.REVIEW in parts
    if not (check.partial and parts) or (verdict is Verdict.PASS and not in_doubt):
        return verdict, None
    right = parts.count(Verdict.PASS) + parts.count(Verdict.REVIEW) * (verdict is Verdict.PASS)
    if right == len(parts):
        return verdict, None
    return Verdict.FAIL, check.max_points * right / len(parts)


def receipt(made: Decision, before: Result, label: str) -> str:
    """What to tell the maker of a decision about the hand-in `before`, which they call `label`."""
    others = len(made.submissions) - 1
    whom = f"{label} and {plural(others, 'other')}" if others else label
    what = plural(len(made.actions), "check") if made.actions[1:] else made.describe()[:200]
    passed = [a.check for a in made.actions if isinstance(a, Mark) and a.verdict is Verdict.PASS]
    skipped = [
        check.id
        for check in before.checks
        if check.verdict is Verdict.SKIPPED and any(f" {id_} " in check.summary for id_ in passed)
    ]
    left = (
        f"\nThis does not run the {plural(len(skipped), 'check')} that it stopped: no points yet."
    )
    return f"Saved for {whom}: {what}{left if skipped else ''}"
