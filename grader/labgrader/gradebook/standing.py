"""Which of the decisions about a hand-in stand, and whether they still fit it."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from labgrader.gradebook.actions import Action, Reset, Undo
from labgrader.gradebook.decisions import Decision, Seen
from labgrader.results import Result

Renames = Mapping[str, tuple[str, ...]]  # a check's earlier id, and the ids that it became


@dataclass(frozen=True)
class Ruling:
    """One action of a decision, as it concerns one hand-in."""

    decision: Decision
    action: Action
    seen: Seen

    @property
    def by(self) -> str:
        return f"{self.decision.who} on {self.decision.when:%Y-%m-%d}"

    def fits(self, result: Result) -> bool:
        """Whether it was made about this code."""
        before = result.receipt.before if result.receipt else {}
        in_format_1 = {check.partition("/")[0]: code for check, (code, _) in before.items()}
        return same_code(self.seen.code, code_of(result)) or (
            bool(before) and same_code(self.seen.code, in_format_1)
        )


Standing = dict[str, list[Ruling]]  # by case, oldest first; the last is the one in force


def standing(decisions: Sequence[Decision], keys: Sequence[str], renames: Renames) -> Standing:
    """What is left of a hand-in's decisions once undos, resets and renamed checks are followed."""
    undone: set[str] = set()
    for decision in reversed(decisions):
        if decision.id not in undone:
            undone |= {each.decision for each in decision.actions if isinstance(each, Undo)}
    cases: Standing = {}
    for decision in decisions:
        seen = next(decision.submissions[key] for key in keys if key in decision.submissions)
        for action in () if decision.id in undone else decision.actions:
            for case in _followed(action.case, renames, decision.reused):
                if isinstance(action, Reset):
                    cases.pop(case, None)
                elif not isinstance(action, Undo):
                    cases.setdefault(case, []).append(Ruling(decision, action, seen))
    return cases


def _followed(case: str, renames: Renames, reused: Collection[str]) -> tuple[str, ...]:
    return (case,) if case in reused else renames.get(case, (case,))


def code_of(result: Result) -> dict[str, str]:
    """For each task, a hash of what was handed in for it; empty if nothing was."""
    fingerprint = result.receipt.fingerprint if result.receipt else ""
    held = {check.task for check in result.checks if check.held}
    code = {}
    for task in dict.fromkeys(check.task for check in result.checks if "/" in check.id):
        hashes = "+".join(s.code_sha256 or s.sha256 for s in result.sources if s.task == task)
        code[task] = hashes or (fingerprint if task in held else "")
    return code


def same_code(one: Mapping[str, str], other: Mapping[str, str]) -> bool:
    """Tasks that only one of them knows do not count, unless that is all of them."""
    if common := one.keys() & other.keys():
        return all(one[task] == other[task] for task in common)
    return set(one.values()) - {""} == set(other.values()) - {""}
