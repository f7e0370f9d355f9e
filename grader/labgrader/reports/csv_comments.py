"""A few lines of feedback, for the comment column of Moodle's worksheet."""

from __future__ import annotations

from collections.abc import Iterator
from html import escape

from labgrader.reports.feedback import for_student
from labgrader.reports.overview import Row, number
from labgrader.reports.sums import terms
from labgrader.results import Kind, Result, Verdict
from labgrader.text import clip

_MOST_CHECKS = 20


def comment_html(result: Result, title: str, before: str, places: list[str]) -> str:
    """The cell, which Moodle takes as HTML. It follows what a person wrote `before`."""
    opening = f"Result of {title}:"
    own = before.partition(opening)[0].strip()  # the rest is from an earlier export
    lines = [*own.splitlines(), *_lines(result, opening, places)]
    return "".join(f"<p>{escape(line, quote=False)}</p>" for line in lines if line.strip())


def _lines(result: Result, opening: str, places: list[str]) -> Iterator[str]:
    row, shown = Row.of(result), for_student(result, places)
    yield f"{opening} {row.grade}" + ("" if row.pass_fail else f" of {number(row.max_score)}")
    if not row.pass_fail:
        for term in terms(result):
            out_of = "" if term.out_of is None else f" of {number(term.out_of)}"
            yield f"{term.name}: {number(term.points)}{out_of}. {term.note}".strip()
    elif result.whole:
        yield result.whole.why
    yield result.deadline_note
    if result.completion:
        until = result.completion.until
        by = f" by {until:%Y-%m-%d %H:%M}" if until else ""
        yield f"Please hand in again{by}: {result.completion.why}"
    told = [c for c in shown.checks if c.verdict is Verdict.FAIL or c.override]
    for check in told[:_MOST_CHECKS]:
        what = "advice" if check.kind is Kind.ADVICE else check.verdict.value
        summary = check.summary if check.verdict is Verdict.FAIL else ""
        said = clip(summary, 400), check.hint, check.override.why if check.override else ""
        yield f"{check.title or check.id} ({what}): {' '.join(filter(None, said))}"
    for comment in result.comments:
        place = comment.location
        yield f"{place.path}, line {place.line}: {comment.text}" if place else comment.text
