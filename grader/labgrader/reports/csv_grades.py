"""Grades as CSV that a spreadsheet opens safely."""

from __future__ import annotations

import csv
import functools
import io
import math
from collections.abc import Iterable, Sequence

from labgrader.reports.overview import Overview, Row, lateness, number
from labgrader.results import QUESTION, Student

_BY_STAFF = "set as a whole"  # what a whole grade adds to the checks' points, or takes off
_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def as_text(cell: str) -> str:
    """Keep a spreadsheet from running text that a student chose."""
    runs = cell.startswith(("\t", "\r", "\n")) or cell.lstrip().startswith(_FORMULA_STARTS)
    return f"'{cell}" if runs else cell


def to_csv(rows: Iterable[Sequence[str]]) -> str:
    out = io.StringIO()
    minimal, quoted = csv.writer(out), csv.writer(out, quoting=csv.QUOTE_ALL)
    for row in rows:
        # Where spreadsheets split at ";" or tab, a bare one would start a cell, perhaps a formula.
        risky = any(";" in cell or "\t" in cell or cell.startswith("'") for cell in row)
        (quoted if risky else minimal).writerow(row)
    text = out.getvalue()
    return text if text.isascii() else f"\ufeff{text}"  # Excel reads UTF-8 only after this mark


def class_table(overview: Overview) -> str:
    """A row for every submission, and for everyone without one. What is open stays blank."""
    checks = [column.id for column in overview.columns if not column.id.startswith(QUESTION)]
    checks += [_BY_STAFF] if any(row.whole for row in overview.rows) else []
    header = ["submission", "students", "status", "grade", "score", "max_score", "pending"]
    header += ["late", "penalty", *map(as_text, checks)]
    rows = [header]
    for row in overview.rows:
        score, points = _adding_up(row)
        rows.append(
            [
                as_text(row.name),
                as_text(", ".join(student.name for student in row.students)),
                row.status,
                row.grade,
                score if row.is_graded else "",
                number(row.max_score),
                number(row.pending),
                *_late_cells(row),
                *(points.get(check, "") for check in checks),
            ]
        )
    for name in overview.unfinished:
        students = ", ".join(student.name for student in overview.owners.get(name, ()))
        rows.append([as_text(name), as_text(students), "not graded"])
    rows += [["", as_text(student.name), status] for student, status, _ in absences(overview)]
    return to_csv(row + [""] * (len(header) - len(row)) for row in rows)


def _adding_up(row: Row) -> tuple[str, dict[str, str]]:
    """The score and each check's points, written so that they add up."""
    points = {cell.id: cell.points for cell in row.cells if not cell.is_pending}
    if row.whole:
        points[_BY_STAFF] = round(row.score - sum(points.values()), 6)
    if not all(_is_short(each) for each in set(points.values())):  # thirds, say
        cents = {key: math.floor(each * 100 + 1e-6) for key, each in points.items()}
        spare = round(float(number(sum(points.values()))) * 100) - sum(cents.values())
        for key in sorted(cents, key=lambda key: cents[key] - points[key] * 100)[:spare]:
            cents[key] += 1
        points = {key: each / 100 for key, each in cents.items()}
    return _exactly(sum(points.values())), {key: _exactly(each) for key, each in points.items()}


@functools.cache
def _is_short(points: float) -> bool:
    return abs(round(points, 4) - points) < 1e-9


@functools.cache
def _exactly(points: float) -> str:
    return f"{points + 0.0:.4f}".rstrip("0").rstrip(".")


def absences(overview: Overview) -> list[tuple[Student, str, Row | None]]:
    """Each student with no hand-in, their status, and their group's hand-in if it has one."""
    groups = {
        student.group.casefold(): row
        for row in (overview.rows if overview.missing else ())
        for student in row.students
        if student.group and row.attempt
    }
    found = ((student, groups.get(student.group.casefold())) for student in overview.missing)
    return [(student, "partner handed in" if row else "no hand-in", row) for student, row in found]


def student_table(rows: Sequence[Row]) -> str:
    """A row for each student of the given, fully graded, submissions."""
    systems = sorted({key for row in rows for student in row.students for key in student.ids})
    header = ["student", "email", *(f"{system}_id" for system in systems), "submission"]
    table = [[*header, "grade", "score", "max_score", "late", "penalty"]]
    for row in rows:
        for student in row.students or [Student(name=row.name)]:
            ids = (student.ids.get(system, "") for system in systems)
            who = map(as_text, [student.name, student.email, *ids, row.name])
            marks = row.grade, _adding_up(row)[0], number(row.max_score)
            table.append([*who, *marks, *_late_cells(row)])
    return to_csv(table)


def _late_cells(row: Row) -> tuple[str, str]:
    return lateness(row.late), f"{number(100 * row.penalty)}%" if row.penalty else ""
