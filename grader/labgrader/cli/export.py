"""`labgrader export`: grades for a gradebook, or feedback for students."""

from __future__ import annotations

from pathlib import Path

import click

from labgrader.atomic import write_atomically
from labgrader.errors import InputError
from labgrader.gradebook import ClassFolder
from labgrader.gradebook.feedback_files import write_feedback
from labgrader.gradebook.publishing import refresh
from labgrader.reports.csv_filling import fill
from labgrader.reports.csv_grades import student_table
from labgrader.reports.csv_sheets import Sheet, canvas_sheet, moodle_sheet, new_canvas_sheet
from labgrader.reports.overview import Overview, lateness, number
from labgrader.tables import read_table
from labgrader.text import plural, printable

_PATH = click.Path(path_type=Path)


@click.command("export")
@click.argument("directory", metavar="DIR", type=_PATH)
@click.option("--to", required=True, type=click.Choice(["csv", "canvas", "moodle", "feedback"]))
@click.option("--out", required=True, type=_PATH, help="The file to write; for feedback, a folder.")
@click.option("--sheet", type=_PATH, help="Canvas's gradebook export, or Moodle's worksheet.")
@click.option("--column", help="The heading of the sheet's column for this grade.")
@click.option("--scale", is_flag=True, help="Convert the lab's points to the sheet's maximum.")
def command(
    directory: Path, to: str, out: Path, sheet: Path | None, column: str | None, scale: bool
) -> None:
    """Write grades for a gradebook, or feedback for students, from the class in DIR.

    Work that is pending or not graded is left out and listed, never written as 0.
    """
    if to in ("csv", "feedback") and (sheet or column or scale):
        raise click.UsageError("--sheet, --column and --scale go with --to canvas or moodle.")
    if to == "moodle" and not sheet:
        raise click.UsageError(
            "Choose “Download grading worksheet” in Moodle, and give that file with --sheet."
        )
    folder = ClassFolder(directory)
    overview = refresh(folder)
    _guard(out, folder, sheet)
    notes: list[str] = []
    left_out = [f"{row.name}: {row.held_by}" for row in overview.rows if not row.is_graded]
    left_out += [f"{name}: not graded yet" for name in overview.unfinished]
    graded = [row for row in overview.rows if row.is_graded]
    if to == "feedback":
        wrote = plural(write_feedback(folder, overview, out), "feedback file")
    elif to == "csv":
        write_atomically(out, student_table(graded))
        wrote = plural(sum(len(row.students) or 1 for row in graded), "grade")
    else:
        blank = _sheet(to, sheet, column, folder, overview)
        filled = fill(blank, overview, scale=scale)
        write_atomically(out, filled.text)
        wrote = f"{plural(filled.count, 'grade')} in the column “{blank.head[0][blank.column]}”"
        notes, left_out = filled.notes, left_out + filled.left_out
        if not sheet:
            notes.append("The file also sets the assignment's maximum to the lab's.")
    if not sheet:
        left_out += [f"{student.name}: no hand-in" for student in overview.missing]
    for row in graded:
        if row.late:
            effect = f"{number(100 * row.penalty)}% taken off" if row.penalty else "no penalty"
            notes.append(f"{row.name}: {lateness(row.late)}, {effect}.")
    lines = [f"Wrote {wrote} to {out}.", *notes]
    if left_out:
        lines += ["Left out:", *(f"  {line}" for line in left_out)]
    # Beside a file that is the standard output, the messages go to the other stream.
    click.echo(printable("\n".join(lines)), err=out.is_relative_to("/dev"))


def _guard(out: Path, folder: ClassFolder, sheet: Path | None) -> None:
    """Refuse to write over what the export is made from."""
    target, home = out.resolve(), folder.path.resolve()
    if sheet and target == sheet.resolve():
        raise InputError(f"{out}: is the sheet itself. Rows are left out, so choose another --out.")
    own = "class.json", "grades.csv", "report.html", "results", "overrides", "report"
    if target == home or any(target.is_relative_to(home / name) for name in own):
        raise InputError(f"{out}: labgrader keeps its own files there. Choose another --out.")


def _sheet(
    to: str, path: Path | None, column: str | None, folder: ClassFolder, overview: Overview
) -> Sheet:
    if path is None:
        maximum = max((row.max_score for row in overview.rows), default=0)
        students = [student for row in overview.rows for student in row.students]
        return new_canvas_sheet(column or overview.title, maximum, students)
    if to == "moodle":
        return moodle_sheet(read_table(path), column)
    return canvas_sheet(read_table(path), column, [folder.run.lab, overview.title])
