"""Pages that need no server and no network. Jinja and Pygments load only when one is drawn."""

from __future__ import annotations

import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import median
from urllib.parse import quote

from labgrader.reports.overview import Overview, Row, lateness, number
from labgrader.results import CheckResult, Kind, Result, Verdict

_MOST_BARS = 20


@dataclass(frozen=True)
class Pair:
    """Two submissions with much of one task's code in common."""

    task: str
    names: tuple[str, str]
    shares: tuple[float, float]  # how much of each one's own code the other has too
    page: str  # from the class folder


@dataclass(frozen=True)
class SourceListing:
    """A source file, and the lines to mark in it."""

    path: str
    text: str
    marked: frozenset[int]


@dataclass(frozen=True)
class _Bar:
    label: str
    graded: int
    open: int


def page_path(stem: str) -> str:
    """Where a submission's page lies, from the class folder."""
    return f"report/{stem}.html"


def render(template: str, **values: object) -> str:
    from labgrader.reports.html.engine import environment

    return environment().get_template(template).render(values)


def class_page(
    overview: Overview, stems: Mapping[str, str], folder: str, pairs: Sequence[Pair] | None
) -> str:
    links = {name: quote(page_path(stem)) for name, stem in stems.items()}
    graded = [row for row in overview.rows if row.is_graded]
    return render(
        "class.html",
        overview=overview,
        links=links,
        pairs=pairs,
        review=shlex.join(["labgrader", "review", folder]),
        bars=_histogram(overview.rows),
        top=_top(overview.rows),
        median=median(row.points for row in graded) if graded else None,
        passed=sum(row.passed for row in graded),
        matrix=_matrix(overview, links),
    )


def submission_page(result: Result, title: str, folder: str, stored: str) -> str:
    """An assistant's view of one result, which lies in the file `stored`."""

    def override(check: CheckResult, verdict: str) -> str:
        words = [folder, result.submission, check.id, verdict]
        why = [] if verdict == "undo" else ["--why", ""]
        dashed = result.submission.startswith("-")
        return shlex.join(
            ["labgrader", "override", *([*why, "--", *words] if dashed else [*words, *why])]
        )

    def replay(check: CheckResult) -> str:
        return shlex.join(["labgrader", "replay", stored, check.id])

    places = [
        check.evidence.location
        for check in result.checks
        if check.evidence and check.evidence.location and check.verdict is not Verdict.PASS
    ]
    # Tasks on different branches may each have their own text of one file.
    listings = {
        (path, text): SourceListing(path, text, frozenset(p.line for p in places if p.path == path))
        for source in result.sources
        for path, text in source.files.items()
    }
    anchors = {
        (source.task, path): list(listings).index((path, text))
        for source in result.sources
        for path, text in source.files.items()
    }
    return render(
        "submission.html",
        result=result,
        row=Row.of(result),
        title=title,
        override=override,
        replay=replay,
        listings=list(listings.values()),
        anchors=anchors,
    )


def pair_page(pair: Pair, sides: Sequence[Sequence[SourceListing]], title: str) -> str:
    return render("pair.html", pair=pair, sides=sides, title=title)


def _top(rows: Sequence[Row]) -> float:
    return max((row.max_score for row in rows), default=0)


def _histogram(rows: Sequence[Row]) -> list[_Bar]:
    """Bars of whole points. Work that waits for a person stands at its score so far."""
    scored = [row for row in rows if row.status != "not graded"]
    highest = int(max([_top(rows), *(row.points for row in scored)]))
    width = max(1, -(-highest // _MOST_BARS))
    bars = []
    for low in range(0, highest + 1, width):
        inside = [row.is_graded for row in scored if low <= row.points < low + width]
        high = min(low + width - 1, highest)
        label = f"{low}–{high}" if high > low else str(low)
        bars.append(_Bar(label, sum(inside), len(inside) - sum(inside)))
    return bars


def _matrix(overview: Overview, links: Mapping[str, str]) -> dict[str, object]:
    """The table's data for the script, with each distinct outcome written once."""
    outcomes: dict[tuple[str, str, bool, float], int] = {}
    rows = []
    for row in overview.rows:
        cells = {
            cell.id: outcomes.setdefault(
                (cell.verdict.value, cell.cause, cell.overridden, cell.points), len(outcomes)
            )
            for cell in row.cells
        }
        rows.append(
            {
                "name": row.name,
                "link": links[row.name],
                "students": ", ".join(s.name for s in row.students if s.name != row.name),
                "ids": " ".join(word for s in row.students for word in (s.email, *s.ids.values())),
                "status": row.status,
                "points": row.points,
                "grade": f"{number(row.points)}+" if row.status == "pending" else row.grade,
                "passed": row.passed,
                "failed": any(
                    cell.kind is Kind.REQUIRED and cell.verdict is Verdict.FAIL
                    for cell in row.cells
                ),
                "late": lateness(row.late),
                "cells": [cells.get(column.id) for column in overview.columns],
            }
        )
    checks = [column.id for column in overview.columns]
    kinds = [column.kind.value for column in overview.columns]
    return {"checks": checks, "kinds": kinds, "outcomes": list(outcomes), "rows": rows}
