"""What every report shows of a check: its label, its parts, and the turn that matters."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from labgrader.reports.overview import cause_of, is_shared
from labgrader.results import CheckResult, Evidence, Kind, Part, Verdict

# What stands under a check that is not passed and is no fail, by its label.
OPTIONAL = {
    "advice": "This is advice. It does not change your grade.",
    "bonus": "This is a bonus. You lose nothing without it.",
}


MARKED = "look here"
_LINES_BEFORE = 8  # of a transcript, in sight above the turn that matters


@dataclass(frozen=True)
class ShownTurn:
    """A turn as it stood on the screen, with the question on the line of its answer."""

    prompt: str
    sent: str | None
    printed: str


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


def flag(evidence: Evidence, index: int) -> str:
    """What to write beside a turn: the judge's mark, or where a long run was stopped."""
    if index != central_turn(evidence):
        return ""
    if marked_turn(evidence) is not None:
        return MARKED
    return "last input" if index > 1 else ""


def exchanges(evidence: Evidence) -> list[ShownTurn]:
    """One for each turn. A reply's unfinished last line moves to the input that follows it."""
    found, prompt = [], ""
    for index, turn in enumerate(evidence.turns, 1):
        printed, following = turn.printed, ""
        answered = any(each.sent is not None for each in evidence.turns[index : index + 1])
        # The marked reply stays whole: the fault may be in its last line.
        if evidence.mode == "terminal" and answered and index - 1 != evidence.marked:
            printed, _, following = printed.rpartition("\n")
        found.append(ShownTurn(prompt[-600:], turn.sent, printed.strip("\n")))
        prompt = following
    return found


def turns_in_sight(evidence: Evidence) -> tuple[int, int]:
    """The start and end of the turns that a page shows unfolded."""
    first = centre = central_turn(evidence)
    room = _LINES_BEFORE
    while first and (room := room - 1 - evidence.turns[first - 1].printed.count("\n")) >= 0:
        first -= 1
    return first if first > 1 else 0, centre + 1 + (len(evidence.turns) == centre + 2)


def by_label(checks: Iterable[CheckResult]) -> defaultdict[str, list[CheckResult]]:
    groups = defaultdict(list)
    for check in checks:
        groups[label(check)].append(check)
    return groups


def open_cases(checks: Iterable[CheckResult]) -> list[list[CheckResult]]:
    """The checks that wait for a person, with those that one cause holds as one case."""
    return by_cause(check for check in checks if check.is_pending)


def by_cause(checks: Iterable[CheckResult]) -> list[list[CheckResult]]:
    """Each check by itself, but those that one cause has held, and were decided alike, together."""
    cases: dict[object, list[CheckResult]] = {}
    for check in checks:
        why = check.override.why if check.override and not check.is_pending else ""
        key = (cause_of(check), why) if check.held or is_shared(check) else check.id
        cases.setdefault(key, []).append(check)
    return list(cases.values())


def can_replay(check: CheckResult) -> bool:
    """Whether there is a run, or there are tests, to go through again."""
    return bool(check.parts or (check.evidence and check.evidence.turns))


def first_fault(checks: Iterable[CheckResult]) -> CheckResult | None:
    """The first required check that fails."""
    return next((check for check in checks if label(check) == "fail"), None)
