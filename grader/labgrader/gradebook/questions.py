"""What holds a grade for a person, though it is no check of the lab's.

Each is shown as an open check of no points, so that it is answered like any other case.
"""

from __future__ import annotations

from collections.abc import Iterator

from labgrader.errors import InputError
from labgrader.gradebook.actions import GRADE, LATE, Action, Mark, Reset, WholeGrade
from labgrader.gradebook.late import granted, terms_of
from labgrader.gradebook.manifest import RunSettings
from labgrader.gradebook.standing import Standing
from labgrader.gradebook.upgrade import receipt_of
from labgrader.results import QUESTION, CheckResult, Kind, Result, Verdict

DRAFT, ATTEMPT, COMMIT = f"{QUESTION}draft", f"{QUESTION}attempt", f"{QUESTION}commit"
_GAP = f"{QUESTION}missing"


def questions(
    result: Result, rulings: Standing, days_fit: bool, settings: RunSettings
) -> Iterator[CheckResult]:
    """The questions about a latest attempt, which has the decisions that fit it put on it."""
    receipt, known = receipt_of(result), {check.id for check in result.checks}
    for case, (*_, ruling) in rulings.items():
        said = f"{ruling.action.describe()} ({ruling.by}: {ruling.decision.why})"
        if "/" in case and isinstance(ruling.action, Mark) and case not in known:
            task, _, name = case.partition("/")
            yield question(
                QUESTION + case,
                f"a decision on {case} fits no check",
                f"The lab no longer has this check, and it was decided: {said}. If it was renamed, "
                f"give the new one `was: {name}` ({task}/{name} if it is in another task) and "
                "regrade. Pass or fail drops the decision.",
            )
        elif (case == GRADE and not result.whole) or (case == LATE and not days_fit):
            what = "The grader gives more" if ruling.fits(result) else "The hand-in has changed"
            yield question(
                QUESTION + case,
                # Only those with the same decision are alike, since a pass renews it.
                f"{what.lower()} since this was decided: {ruling.action.describe()}",
                f"{what} since this was decided: {said}. Pass keeps the decision; fail drops it.",
            )
    if result.whole:
        return
    if receipt.draft and not is_answered(DRAFT, result, rulings):
        yield question(
            DRAFT,
            "a draft that was never submitted",
            "Moodle shows this as a draft that was never submitted. "
            "Pass grades it all the same; fail gives it no points.",
        )
    if receipt.gaps and not is_answered(_GAP, result, rulings):
        yield question(
            _GAP,
            "a submodule or an LFS file is missing",
            f"{' '.join(receipt.gaps)} Then regrade. Pass or fail lets it count as it is.",
        )
    cutoff = terms_of(result, settings).extended(granted(rulings)).deadline
    if receipt.has_later_commits and cutoff != receipt.cutoff:
        yield question(
            COMMIT,
            "its deadline has changed",
            "Its deadline has changed, so another commit may be the hand-in. "
            "Run `labgrader regrade`.",
            Verdict.ERROR,
        )


def question(id_: str, cause: str, summary: str, verdict: Verdict = Verdict.REVIEW) -> CheckResult:
    return CheckResult(
        id=id_,
        kind=Kind.REQUIRED,
        verdict=verdict,
        points=0,
        max_points=0,
        title=cause.capitalize(),
        cause=cause,
        summary=summary,
    )


def is_answered(case: str, result: Result, rulings: Standing) -> bool:
    return any(ruling.fits(result) for ruling in rulings.get(case, ()))


def answer(mark: Mark, rulings: Standing) -> Action:
    """What a pass or a fail on a question stands for."""
    case, passed = mark.check.removeprefix(QUESTION), mark.verdict is Verdict.PASS
    if mark.check == COMMIT:
        raise InputError("Run `labgrader regrade` for this, or give the hand-in a whole grade.")
    if mark.verdict not in (Verdict.PASS, Verdict.FAIL):
        raise InputError(f"{mark.check} is answered with pass or fail.")
    if mark.check == DRAFT and not passed:
        return WholeGrade(passed=False)
    if mark.check in (DRAFT, ATTEMPT, _GAP):
        return mark
    return rulings[case][-1].action if passed and case in (GRADE, LATE) else Reset(case=case)
