"""People's decisions, kept apart from what the grader computes.

Each decision is a file of its own that is never rewritten, so two assistants need no lock and
the whole history stays. For one check of one submission, the latest decision counts.
"""

from __future__ import annotations

import os
from collections.abc import Mapping
from datetime import datetime
from pathlib import Path

from pydantic import AwareDatetime, Field

from labgrader.atomic import write_atomically
from labgrader.gradebook.files import FORMAT
from labgrader.results import (
    CheckResult,
    Override,
    Points,
    Record,
    Result,
    Text,
    Verdict,
    read_record,
)


class Decision(Record):
    format: int = FORMAT
    number: int  # orders decisions even when two machines' clocks disagree
    check: str
    verdict: Verdict | None  # None takes the earlier decision back
    points: Points = Field(ge=0, allow_inf_nan=False)
    out_of: Points = Field(ge=0, allow_inf_nan=False)  # what the check was worth then
    why: Text
    who: Text
    when: AwareDatetime
    submissions: dict[str, str]  # the hash of the source that each had


# By submission, then by check.
Standing = dict[str, dict[str, Decision]]


def source_hash(result: Result, check: CheckResult) -> str:
    """Identifies what was handed in for this check's task; empty if nothing was."""
    return "+".join(source.sha256 for source in result.sources if source.task == check.task)


class DecisionLog:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._read: dict[Path, Decision] = {}  # a file never changes

    def _all(self) -> list[Decision]:
        self._read = {
            path: self._read.get(path) or read_record(path, Decision, FORMAT)
            for path in sorted(self._path.glob("[!.]*.json"))
        }
        return sorted(self._read.values(), key=lambda decision: (decision.number, decision.when))

    def standing(self) -> Standing:
        """The decisions that count now, those that others have just made included."""
        standing: Standing = {}
        for decision in self._all():
            for name in decision.submissions:
                checks = standing.setdefault(name, {})
                checks[decision.check] = decision
                if decision.verdict is None:
                    del checks[decision.check]
        return standing

    def add(
        self,
        submissions: dict[str, str],
        check: CheckResult,
        verdict: Verdict | None,
        points: float,
        *,
        why: str,
        who: str,
    ) -> None:
        """Record one decision for the given submissions, each with the hash of its source."""
        decision = Decision(
            number=max((earlier.number for earlier in self._all()), default=0) + 1,
            check=check.id,
            verdict=verdict,
            points=points,
            out_of=check.max_points,
            why=why,
            who=who,
            when=datetime.now().astimezone(),
            submissions=submissions,
        )
        path = self._path / f"{decision.number:05}-{os.urandom(4).hex()}.json"
        write_atomically(path, decision.model_dump_json(indent=1) + "\n")


def apply(result: Result, decisions: Mapping[str, Decision]) -> Result:
    """Join a submission's standing decisions to its computed result."""
    if not decisions:
        return result
    checks = tuple(
        _overridden(result, check, decisions[check.id]) if check.id in decisions else check
        for check in result.checks
    )
    return result.model_copy(update={"checks": checks})


def _overridden(result: Result, check: CheckResult, decision: Decision) -> CheckResult:
    if decision.verdict is None:
        return check
    # A share, so that the decision follows the teacher's later change of the check's worth.
    passed = decision.verdict is Verdict.PASS
    share = min(decision.points / decision.out_of, 1) if decision.out_of else float(passed)
    verdict, points = decision.verdict, round(share * check.max_points, 6)
    override = Override(
        verdict=verdict,
        points=points,
        why=decision.why,
        who=decision.who,
        when=decision.when,
        computed=check.verdict,
        stale=decision.submissions[result.submission] != source_hash(result, check),
    )
    if override.stale and (verdict, points) != (check.verdict, check.points):
        # It was made about other code, and the grader disagrees: neither may reach a gradebook.
        verdict, points = Verdict.REVIEW, 0
    return check.model_copy(update={"verdict": verdict, "points": points, "override": override})
