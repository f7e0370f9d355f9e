"""How a grade comes about, as terms that add up to it."""

from __future__ import annotations

from dataclasses import dataclass

from labgrader.reports.evidence import points
from labgrader.reports.overview import Row, lateness
from labgrader.results import CheckResult, Kind, Result
from labgrader.text import plural


@dataclass(frozen=True)
class Term:
    name: str
    points: float
    out_of: float | None = None  # None for what is added or taken off
    note: str = ""


def terms(result: Result) -> list[Term]:
    """The terms whose points add up to `Row.points`. They name no hidden check."""
    shown = [check for check in result.checks if not check.hidden]
    found = [
        _checks(task, [c for c in shown if c.task == task and c.kind is not Kind.BONUS])
        for task in dict.fromkeys(check.task for check in shown)
    ]
    hidden = [check for check in result.checks if check.hidden and check.kind is not Kind.BONUS]
    found.append(_checks(plural(len(hidden), "hidden check"), hidden, "Only the staff see these."))
    found = [term for term in found if term.out_of]
    if bonus := [check for check in result.checks if check.kind is Kind.BONUS and check.max_points]:
        offered = plural(sum(check.max_points for check in bonus), "point")
        found.append(Term("Bonus", sum(c.points for c in bonus), None, f"Of {offered} on offer."))
    if whole := result.whole:
        note = f"The staff gave the hand-in {plural(whole.points, 'point')} as a whole: {whole.why}"
        change = whole.points - sum(term.points for term in found)
        found.append(Term("Set by the staff", change, None, note))
    row = Row.of(result)
    if row.penalty:
        note = f"{points(100 * row.penalty)}% of {points(row.score)} is taken off."
        found.append(Term(lateness(row.late).capitalize(), row.points - row.score, None, note))
    return found


def _checks(name: str, checks: list[CheckResult], note: str = "") -> Term:
    if decided := [c for c in checks if c.override and not c.override.stale and not c.hidden]:
        note = f"The staff decided {', '.join(check.id for check in decided)}."
    return Term(name, sum(c.points for c in checks), sum(c.max_points for c in checks), note)
