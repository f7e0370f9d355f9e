"""What every report shows of a check: its label, its parts, and the turn that matters."""

from __future__ import annotations

from collections.abc import Iterable

from labgrader.results import CheckResult, Evidence, Kind, Part, Verdict

# What stands under a check that is not passed and is no fail, by its label.
OPTIONAL = {
    "advice": "This is advice. It does not change your grade.",
    "bonus": "This is a bonus. You lose nothing without it.",
}


def label(check: CheckResult) -> str:
    """The verdict as people read it. Advice not followed, or a bonus not earned, is no fail."""
    is_optional = check.kind is not Kind.REQUIRED and check.verdict is Verdict.FAIL
    return check.kind.value if is_optional else check.verdict.value


def points(value: float) -> str:
    """`8`, `8.5`, `0.125`: with the decimals that it takes for a column of them to add up."""
    return f"{value:.4f}".rstrip("0").rstrip(".")


def judged_parts(check: CheckResult) -> list[Part]:
    """The parts that count: all but the skipped."""
    return [part for part in check.parts if part.verdict is not Verdict.SKIPPED]


def parts_tally(check: CheckResult) -> str:
    """`3 of 5 pass`, or nothing for a check without parts."""
    verdicts = [part.verdict for part in judged_parts(check)]
    return f"{verdicts.count(Verdict.PASS):,} of {len(verdicts):,} pass" if verdicts else ""


def parts_line(check: CheckResult) -> str:
    """The tally, and how the points follow from it."""
    tally = parts_tally(check)
    if not tally or not check.max_points or check.override or check.is_pending:
        return tally
    if check.partial:
        worth = f"{points(check.points)} of {points(check.max_points)}"
        return f"{tally}, and each earns an equal share of the points: {worth}"
    return tally if check.verdict is Verdict.PASS else f"{tally}; the points need all of them"


def leading_part(check: CheckResult) -> Part | None:
    """The part whose message and evidence are also the check's own."""
    own = check.summary, check.evidence
    faulty = (part for part in check.parts if part.verdict is not Verdict.PASS)
    return next((part for part in faulty if (part.summary, part.evidence) == own), None)


def marked_turn(evidence: Evidence) -> int | None:
    """The index of the turn that the judge marked, if there is such a turn."""
    return evidence.marked if evidence.marked in range(len(evidence.turns)) else None


def central_turn(evidence: Evidence) -> int:
    """The index of the turn to keep in sight: the marked one, or else the last."""
    marked = marked_turn(evidence)
    return len(evidence.turns) - 1 if marked is None else marked


def can_replay(check: CheckResult) -> bool:
    """Whether there is a run, or there are tests, to go through again."""
    return bool(check.parts or (check.evidence and check.evidence.turns))


def first_fault(checks: Iterable[CheckResult]) -> CheckResult | None:
    """The first required check that fails."""
    return next((check for check in checks if label(check) == "fail"), None)
