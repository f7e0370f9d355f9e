"""The figures of the class page: the histogram, and the table of submissions by checks."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from labgrader.reports.overview import Overview, Row, lateness, number
from labgrader.results import Kind, Verdict

_MOST_BARS = 20


@dataclass(frozen=True)
class Bar:
    label: str
    graded: int
    open: int


def top_score(rows: Sequence[Row]) -> float:
    return max((row.max_score for row in rows), default=0)


def histogram(rows: Sequence[Row]) -> list[Bar]:
    """Bars of whole points. Work that waits for a person stands at its score so far."""
    scored = [(row.points, row.is_graded) for row in rows if row.status != "not graded"]
    highest = int(max([top_score(rows), *(points for points, _ in scored)]))
    width = max(1, -(-highest // _MOST_BARS))
    bars = []
    for low in range(0, highest + 1, width):
        inside = [graded for points, graded in scored if low <= points < low + width]
        high = min(low + width - 1, highest)
        label = f"{low}–{high}" if high > low else str(low)
        bars.append(Bar(label, sum(inside), len(inside) - sum(inside)))
    return bars


def matrix(overview: Overview, links: Mapping[str, str]) -> dict[str, object]:
    """The table's data for the script, with each distinct outcome written once."""
    outcomes: dict[tuple[Verdict, str, bool, float], int] = {}
    checks = [column.id for column in overview.columns]
    rows = []
    for row in overview.rows:
        cells = {
            cell.id: outcomes.setdefault(
                (cell.verdict, cell.cause, cell.overridden, cell.points), len(outcomes)
            )
            for cell in row.cells
        }
        rows.append(
            {
                "name": row.name,
                "link": links[row.name],
                "students": ", ".join(s.name for s in row.students if s.name != row.name),
                "ids": " ".join(word for s in row.students for word in (s.email, *s.ids.values())),
                "sections": sorted(row.sections),
                "groups": sorted(row.groups),
                "status": row.status,
                "points": row.points,
                "grade": f"{number(row.points)}+" if row.status == "pending" else row.grade,
                "passed": row.passed,
                "failed": any(
                    cell.verdict is Verdict.FAIL and cell.kind is Kind.REQUIRED
                    for cell in row.cells
                ),
                "late": lateness(row.late),
                "cells": list(map(cells.get, checks)),
            }
        )
    kinds = [column.kind.value for column in overview.columns]
    return {"checks": checks, "kinds": kinds, "outcomes": list(outcomes), "rows": rows}
