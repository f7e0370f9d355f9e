"""Grades as CSV that a spreadsheet opens safely."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterable, Sequence

from labgrader.reports.overview import Overview, Row, lateness, number
from labgrader.results import QUESTION, Student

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
    header = ["submission", "students", "status", "grade", "score", "max_score", "pending"]
    header += ["late", "penalty", *map(as_text, checks)]
    rows = [header]
    for row in overview.rows:
        points = {cell.id: number(cell.points) for cell in row.cells if not cell.is_pending}
        rows.append(
            [
                as_text(row.name),
                as_text(", ".join(student.name for student in row.students)),
                row.status,
                row.grade,
                number(row.score) if row.is_graded else "",
                number(row.max_score),
                number(row.pending),
                *_late_cells(row),
                *(points.get(check, "") for check in checks),
            ]
        )
    rows += [[as_text(name), "", "not graded"] for name in overview.unfinished]
    partners = {id(student): row for student, row in partners_of(overview)}
    for student in overview.missing:
        status = "partner handed in" if id(student) in partners else "no hand-in"
        rows.append(["", as_text(student.name), status])
    return to_csv(row + [""] * (len(header) - len(row)) for row in rows)


def partners_of(overview: Overview) -> list[tuple[Student, Row]]:
    """The students with no hand-in whose group has one, each with that one."""
    groups = {
        student.group.casefold(): row
        for row in (overview.rows if overview.missing else ())
        for student in row.students
        if student.group and row.attempt
    }
    found = ((student, groups.get(student.group.casefold())) for student in overview.missing)
    return [(student, row) for student, row in found if row]


def student_table(rows: Sequence[Row]) -> str:
    """A row for each student of the given, fully graded, submissions."""
    systems = sorted({key for row in rows for student in row.students for key in student.ids})
    header = ["student", "email", *(f"{system}_id" for system in systems), "submission"]
    table = [[*header, "grade", "score", "max_score", "late", "penalty"]]
    for row in rows:
        for student in row.students or [Student(name=row.name)]:
            ids = (student.ids.get(system, "") for system in systems)
            who = map(as_text, [student.name, student.email, *ids, row.name])
            marks = row.grade, number(row.score), number(row.max_score)
            table.append([*who, *marks, *_late_cells(row)])
    return to_csv(table)


def _late_cells(row: Row) -> tuple[str, str]:
    return lateness(row.late), f"{number(100 * row.penalty)}%" if row.penalty else ""
