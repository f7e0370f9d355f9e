"""Gradescope's results.json. Only what is marked hidden there may depend on a hidden check."""

from __future__ import annotations

import json
from collections.abc import Sequence

from labgrader.reports.evidence import label
from labgrader.reports.plain import explanation
from labgrader.reports.terminal import score_line
from labgrader.results import FORMAT, CheckResult, Kind, Result, Verdict
from labgrader.text import clip, plural, printable

_OUTPUT_KEPT = 10_000  # characters of one test
_PENDING = {Verdict.REVIEW: "awaits review", Verdict.ERROR: "could not be graded"}


def gradescope_json(result: Result) -> str:
    shown = result.for_student()
    lines = [score_line(shown), *(f"Note: {note}" for note in shown.notes)]
    if len(shown.checks) < len(result.checks):
        lines.append("That leaves out the hidden checks, which also count.")
    if pending := sum(c.is_pending and c.kind is not Kind.ADVICE for c in shown.checks):
        lines.append(
            f"This score is not final: the course staff must decide {plural(pending, 'check')}, "
            f"worth {plural(shown.pending, 'point')}."
        )
    for_student = {check.id: check for check in shown.checks}
    tests = [_test(for_student.get(check.id, check)) for check in result.checks]
    return _document(result.score, "\n".join(lines), tests, graded=True)


def ungraded_json(reason: str) -> str:
    """Gradescope needs a number even when there is no result, so the text says it is no grade."""
    output = f"Not graded, so this 0 is not a mark for your work.\n{printable(reason)}"
    return _document(0, output, [], graded=False)


def _document(score: float, output: str, tests: Sequence[object], graded: bool) -> str:
    document = {
        "score": round(score, 6),
        "output": output,
        # Anything else would read a student's text as HTML.
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "visibility": "visible",
        "stdout_visibility": "hidden",
        "extra_data": {"labgrader_format": FORMAT, "graded": graded},
        "tests": tests,
    }
    return json.dumps(document, indent=1) + "\n"


def _test(check: CheckResult) -> dict[str, object]:
    name = ": ".join(filter(None, (check.id, check.title)))
    test: dict[str, object] = {
        "name": name if check.kind is Kind.REQUIRED else f"{name} ({check.kind.value})",
        "visibility": "hidden" if check.hidden else "visible",
        "tags": [label(check)],
        "output": clip(explanation(check), _OUTPUT_KEPT),
    }
    if check.kind is Kind.ADVICE:
        return test | ({"status": "passed"} if check.verdict is Verdict.PASS else {})
    if check.is_pending:  # a score of 0 would look like a decision
        worth = plural(check.max_points, "point")
        return test | {"name": f"[{_PENDING[check.verdict]}, {worth}] {name}"}
    if check.kind is Kind.BONUS and check.verdict is Verdict.SKIPPED:
        return test
    return test | {
        "status": "passed" if check.verdict is Verdict.PASS else "failed",
        "score": check.points,
        "max_score": check.max_points if check.kind is Kind.REQUIRED else 0,
    }
