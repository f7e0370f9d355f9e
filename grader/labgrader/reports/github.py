"""GitHub Actions: annotations, the step summary, and a log in which students give no commands."""

from __future__ import annotations

import contextlib
import html
import re
import secrets
from collections.abc import Callable, Iterator, Mapping

from labgrader.reports.evidence import label, parts_tally, points
from labgrader.reports.overview import is_shared
from labgrader.reports.places import place_in
from labgrader.reports.plain import explanation
from labgrader.reports.terminal import harmless, score_line
from labgrader.results import CheckResult, Kind, Result, Verdict
from labgrader.text import clip, printable

_ANNOTATIONS_KEPT = 10  # of each level, by GitHub
_MESSAGE_KEPT = 3900  # GitHub cuts at 4,096 characters, and would lose the hint
_SUMMARY_KEPT = 900_000  # bytes; GitHub refuses more than 1 MiB
_SIGNS = {
    "pass": "✅",
    "fail": "❌",
    "review": "👀",
    "error": "⚠️",
    "advice": "💡",
    "bonus": "💡",
    "skipped": "➖",
}


@contextlib.contextmanager
def commands_stopped(write_line: Callable[[str], None]) -> Iterator[None]:
    """The runner obeys nothing that is printed meanwhile."""
    token = secrets.token_hex(16)
    write_line(f"::stop-commands::{token}")
    try:
        yield
    finally:
        write_line(f"::{token}::")


def annotation_lines(result: Result, in_repository: Mapping[str, str]) -> list[str]:
    """`in_repository` turns a submission's paths into the repository's, where they are there."""
    sources = {source.task: source for source in result.sources}
    lines = []
    for level in ("error", "warning", "notice"):
        for check in [c for c in _told(result) if _level(c) == level][:_ANNOTATIONS_KEPT]:
            properties = {}
            source, place = sources.get(check.task), place_in(result, check)
            # The line of another branch would mark the wrong text.
            if source and not source.branch and place and place.path in in_repository:
                properties["file"] = in_repository[place.path]
                properties["line"] = str(place.line or 1)
            properties["title"] = f"{label(check)} {check.id}: {check.title}".rstrip(": ")
            listed = ",".join(f"{key}={_escape(text, ':,')}" for key, text in properties.items())
            lines.append(f"::{level} {listed}::{_escape(clip(explanation(check), _MESSAGE_KEPT))}")
    return lines


def _told(result: Result) -> list[CheckResult]:
    """The checks that need explaining. A cause that holds many is told once."""
    told = {
        check.summary if is_shared(check) else check.id: check
        for check in reversed(result.checks)
        if check.verdict is Verdict.FAIL or check.is_pending
    }
    return [check for check in result.checks if check in told.values()]


def _level(check: CheckResult) -> str:
    """Only what changes the exit code is an error."""
    if check.verdict is Verdict.REVIEW:
        return "warning"
    return "error" if check.verdict is Verdict.ERROR or check.kind is Kind.REQUIRED else "notice"


def _escape(text: str, also: str = "") -> str:
    return re.sub(f"[%\r\n{also}]", lambda sign: f"%{ord(sign[0]):02X}", harmless(printable(text)))


def step_summary(result: Result) -> str:
    """Markdown reads nothing inside a block of HTML, so each block is kept on one line."""
    rows = "".join(map(_table_row, result.checks))
    blocks = [
        f"<h2>{_html(result.lab)}: {score_line(result)}</h2>",
        f"<table><tr><th>Verdict</th><th>Check</th><th>Points</th><th>About</th></tr>{rows}</table>",
    ]
    room = _SUMMARY_KEPT - sum(len(block.encode()) for block in blocks)
    told = _told(result)
    for check in [*told, *(c for c in result.checks if c.parts and c not in told)]:
        block = (
            f"<details{' open' * (label(check) in ('fail', 'error'))}>"
            f"<summary>{label(check)} <code>{_html(check.id)}</code></summary>"
            f"<pre>{_html(clip(explanation(check), 10_000))}</pre></details>"
        )
        room -= len(block.encode()) + 2
        if room < 0:
            blocks.append("<p>The rest is in the step's log.</p>")
            break
        blocks.append(block)
    return "".join(f"\n{block}\n" for block in blocks) + "\n"


def _table_row(check: CheckResult) -> str:
    tally = parts_tally(check)
    cells = (
        f"{_SIGNS[label(check)]} {label(check)}",
        f"<code>{_html(check.id)}</code>",
        f"{points(check.points)}/{points(check.max_points)}" if check.max_points else "",
        _html(f"{check.title} ({tally})".lstrip() if tally else check.title),
    )
    return f"<tr><td>{'</td><td>'.join(cells)}</td></tr>"


def _html(text: str) -> str:
    return html.escape(printable(text)).replace("\n", "&#10;")
