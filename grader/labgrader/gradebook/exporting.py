"""What leaves the class folder: grades for a gradebook, and feedback for students."""

from __future__ import annotations

import io
import zipfile
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from labgrader.errors import GraderError, InputError
from labgrader.gradebook import feedback_files
from labgrader.gradebook.changes import Ledger
from labgrader.gradebook.folder import ClassFolder
from labgrader.gradebook.index import Index
from labgrader.gradebook.publishing import refresh
from labgrader.intake.names import some
from labgrader.reports.csv_comments import comment_html
from labgrader.reports.csv_filling import fill, graded_rows
from labgrader.reports.csv_grades import absences, student_table
from labgrader.reports.csv_scales import Steps
from labgrader.reports.csv_sheets import Sheet, canvas_sheet, moodle_sheet, new_canvas_sheet
from labgrader.reports.overview import Overview, Row, lateness, number
from labgrader.results import Student
from labgrader.tables import read_table
from labgrader.text import plural

TARGETS = (
    "csv",
    "canvas",
    "moodle",
    "feedback",
    "feedback-zip",
    "canvas-feedback",
    "moodle-feedback",
)


@dataclass
class Export:
    data: bytes = b""
    count: int = 0
    what: str = ""  # such as "3 grades"
    notes: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)


def checked_overview(folder: ClassFolder) -> tuple[Overview, list[str]]:
    """The class as it stands, and warnings. Raises InputError if a decision is not to be had."""
    folder.run  # noqa: B018 - it must be a class folder
    with suppress(InputError, GraderError):  # the folder may be read-only
        refresh(folder)
    index = Index(folder)
    overview = index.update()
    if lost := Ledger(folder).lost_decisions():
        raise InputError(
            f"{folder.decisions.path}: decisions are gone from it: {some(lost)}. Restore them, "
            "or if they are meant to be gone, grade the class again."
        )
    return overview, index.warnings


def export(
    folder: ClassFolder,
    to: str,
    *,
    sheet: Path | None = None,
    column: str | None = None,
    scale: bool = False,
    steps: Steps | None = None,
    comments: bool = False,
    into: Path | None = None,
) -> Export:
    """The content of one of TARGETS. `feedback` is many files, and is written `into` a folder."""
    folder = ClassFolder(folder.path)  # so that every decision is read anew
    overview, warnings = checked_overview(folder)
    graded = [row for row in overview.rows if row.is_graded]
    made = Export(notes=warnings)
    made.left_out += [f"{row.name}: {row.held_by}" for row in overview.rows if not row.is_graded]
    made.left_out += [f"{name}: not graded yet" for name in overview.unfinished]
    with folder.decisions.held():
        if to == "csv":
            made.data = student_table(graded).encode()
            made.count = sum(len(row.students) or 1 for row in graded)
            made.what = plural(made.count, "grade")
        elif to in ("canvas", "moodle"):
            blank = _sheet(to, sheet, column, folder, overview)
            _fill(made, folder, overview, blank, scale, steps or {}, comments)
            made.notes += (
                [] if sheet else ["The file also sets the assignment's maximum to the lab's."]
            )
        else:
            if to == "feedback" and into:
                rows = {row.name: row for row in overview.rows}
                made.count = feedback_files.write_feedback(folder, rows, into)
            else:
                _zip(made, folder, _files(to, made, folder, overview, sheet, column))
            made.what = plural(made.count, "feedback file")
    made.left_out += [] if sheet else [f"{s.name}: {why}" for s, why, _ in absences(overview)]
    for row in graded:
        if row.late:
            effect = f"{number(100 * row.penalty)}% taken off" if row.penalty else "no penalty"
            made.notes.append(f"{row.name}: {lateness(row.late)}, {effect}.")
        if row.completion:
            made.notes.append(f"{row.name}: a completion is asked for, and has not come.")
    return made


def _fill(
    made: Export,
    folder: ClassFolder,
    overview: Overview,
    sheet: Sheet,
    scale: bool,
    steps: Steps,
    comments: bool,
) -> None:
    places = feedback_files.private_places(folder)

    def comment(name: str, before: str) -> str:
        return comment_html(folder.result(name), overview.title, before, places)

    filled = fill(sheet, overview, scale, steps, comment if comments else None)
    made.data, made.count = filled.text.encode(), filled.count
    made.what = f"{plural(filled.count, 'grade')} in the column “{sheet.head[0][sheet.column]}”"
    made.notes += filled.notes
    made.left_out += filled.left_out


def _files(
    to: str,
    made: Export,
    folder: ClassFolder,
    overview: Overview,
    sheet: Path | None,
    column: str | None,
) -> list[feedback_files.FeedbackFile]:
    graded = [row for row in overview.rows if row.is_graded]
    if to == "canvas-feedback":
        files = feedback_files.canvas_files(folder, graded, made.left_out)
    elif to == "moodle-feedback":
        people: list[tuple[Student, Row]]
        people = [(s, row) for row in graded for s in row.students or [Student(name=row.name)]]
        if sheet:
            found, left_out = graded_rows(moodle_sheet(read_table(sheet), column), overview)
            people = [(entry.person.student, row) for entry, row in found]
            made.left_out += left_out
        files = feedback_files.moodle_files(people, made.left_out)
    else:
        return feedback_files.plain_files(graded)
    if graded and not files:
        raise InputError(f"{folder.path}: no feedback can be addressed. {made.left_out[-1]}.")
    return files


def _zip(made: Export, folder: ClassFolder, files: list[feedback_files.FeedbackFile]) -> None:
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, text in feedback_files.pages(folder, files):
            archive.writestr(path, text)
    made.data, made.count = out.getvalue(), len(files)


def _sheet(
    to: str, path: Path | None, column: str | None, folder: ClassFolder, overview: Overview
) -> Sheet:
    if path is None and to == "moodle":
        raise InputError(
            "Choose “Download grading worksheet” in Moodle, and give that file with --sheet."
        )
    if path is None:
        maximum = max((row.max_score for row in overview.rows), default=0)
        students = [student for row in overview.rows for student in row.students]
        return new_canvas_sheet(column or overview.title, maximum, students)
    if to == "moodle":
        return moodle_sheet(read_table(path), column)
    return canvas_sheet(read_table(path), column, [folder.run.lab, overview.title])


def refuse_own_place(out: Path, folder: ClassFolder) -> None:
    """Raise InputError if writing `out` would replace a file that the folder keeps."""
    target, home = out.resolve(), folder.path.resolve()
    own = "class.json grades.csv changes.csv announced.json report.html unfinished.txt"
    own += " results attempts added overrides report"
    if target == home or any(target.is_relative_to(home / name) for name in own.split()):
        raise InputError(f"{out}: labgrader keeps its own files there. Choose another --out.")
