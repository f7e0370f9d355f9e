"""One attempt as the grader computed it, with people's decisions put on it."""

from __future__ import annotations

from collections.abc import Iterator

from labgrader.gradebook.actions import GRADE, LATE, Mark, Remark, WholeGrade
from labgrader.gradebook.late import with_lateness
from labgrader.gradebook.manifest import RunSettings
from labgrader.gradebook.questions import questions
from labgrader.gradebook.standing import Ruling, Standing, code_of
from labgrader.gradebook.upgrade import receipt_of
from labgrader.results import CheckResult, Comment, Override, Result, Verdict, WholeMark

_ROUNDING = 1e-5


def joined(result: Result, latest: Result, rulings: Standing, settings: RunSettings) -> Result:
    """`result` with the decisions that were made about its code.

    In the `latest` attempt, one that was made about other code is put before a person.
    """
    code, is_latest = code_of(result), result is latest
    checks = tuple(
        _marked(result, check, code.get(check.task, ""), rulings[check.id], is_latest)
        if check.id in rulings
        else check
        for check in result.checks
    )
    shown = result.model_copy(
        update={"checks": checks, "comments": tuple(_comments(result, rulings))}
    )
    graded, late = (_fitting(result, rulings, case) for case in (GRADE, LATE))
    if graded and not _is_exceeded(result, graded):
        shown = _graded_whole(shown, graded)
    shown = with_lateness(shown, latest, rulings, late, settings)
    if is_latest and (asked := tuple(questions(shown, rulings, late is not None, settings))):
        shown = shown.model_copy(update={"checks": (*asked, *shown.checks)})
    return shown


def grader_share(result: Result, case: str) -> float:
    """The share of a check's points, or of the whole hand-in's, that the grader gave."""
    if case == GRADE:
        return result.score / (result.max_score or 1)
    check = next((check for check in result.checks if check.id == case), None)
    if check is None or not check.max_points:
        return float(check is not None and check.verdict is Verdict.PASS)
    return check.points / check.max_points


def _fitting(result: Result, rulings: Standing, case: str) -> Ruling | None:
    return next((each for each in reversed(rulings.get(case, ())) if each.fits(result)), None)


def _marked(
    result: Result, check: CheckResult, code: str, rulings: list[Ruling], is_latest: bool
) -> CheckResult:
    now = grader_share(result, check.id)
    before = receipt_of(result).before

    def fits(ruling: Ruling) -> bool:
        then = ruling.seen.code.get(ruling.action.case.partition("/")[0], "")
        return then in (code, before.get(ruling.action.case, (code,))[0])

    fitting = next(filter(fits, reversed(rulings)), None)
    ruling = fitting or rulings[-1]
    mark, decision = ruling.action, ruling.decision
    if not isinstance(mark, Mark) or not (fitting or is_latest):
        return check
    then = ruling.seen.shares.get(mark.check, before.get(mark.check, ("", now))[1])
    exceeded = fitting is not None and now > max(then, mark.share) + _ROUNDING
    verdict, points = mark.verdict, round(mark.share * check.max_points, 6)
    override = Override(
        verdict=verdict,
        points=points,
        why=decision.why,
        who=decision.who,
        when=decision.when,
        computed=check.verdict,
        stale=exceeded or not fitting,
        exceeded=exceeded,
    )
    if override.stale and (verdict, points) != (check.verdict, check.points):
        # It was made about something else, and the grader disagrees: neither may be exported.
        verdict, points = Verdict.REVIEW, 0
    return check.model_copy(update={"verdict": verdict, "points": points, "override": override})


def _is_exceeded(result: Result, ruling: Ruling) -> bool:
    whole = ruling.action
    assert isinstance(whole, WholeGrade)
    given = (whole.points or 0) / (whole.out_of or 1)
    return grader_share(result, GRADE) > max(ruling.seen.shares.get(GRADE, 0), given) + _ROUNDING


def _graded_whole(result: Result, ruling: Ruling) -> Result:
    whole, decision = ruling.action, ruling.decision
    assert isinstance(whole, WholeGrade)
    scale = result.max_score / whole.out_of if whole.out_of else 1
    mark = WholeMark(
        points=round((whole.points or 0) * scale, 6),
        passed=bool(whole.passed),
        why=decision.why,
        who=decision.who,
        when=decision.when,
    )
    closed = {
        "verdict": Verdict.SKIPPED,
        "summary": "The hand-in was graded as a whole.",
        "cause": "",
        "override": None,
    }
    checks = tuple(c.model_copy(update=closed) if c.is_pending else c for c in result.checks)
    return result.model_copy(update={"whole": mark, "checks": checks})


def _comments(result: Result, rulings: Standing) -> Iterator[Comment]:
    """Those made about this code, and those on a line that still reads the same."""
    for case, (*_, ruling) in rulings.items():
        remark, decision = ruling.action, ruling.decision
        if not isinstance(remark, Remark):
            continue
        place = remark.location
        if ruling.fits(result) or (
            place and place.text.strip() and line_of(result, place.path, place.line) == place.text
        ):
            yield Comment(
                text=remark.text, who=decision.who, when=decision.when, location=place, case=case
            )


def line_of(result: Result, path: str, line: int) -> str | None:
    """The text of a line of the graded source; None if there is no such line."""
    for source in result.sources:
        lines = source.files[path].split("\n") if path in source.files else []
        if 1 <= line <= len(lines):
            return lines[line - 1]
    return None
