"""Writing grades into a gradebook's own sheet.

Only rows that get a grade are kept: to Canvas, a blank cell over a grade is a change.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from labgrader.errors import InputError
from labgrader.reports.csv_grades import as_text, to_csv
from labgrader.reports.csv_scales import Steps, step_of
from labgrader.reports.csv_sheets import Sheet, SheetRow
from labgrader.reports.matching import match
from labgrader.reports.overview import Overview, Row, number


@dataclass(frozen=True)
class Filled:
    text: str
    count: int
    notes: list[str]
    left_out: list[str]  # graded work that has no row, and rows that have no work


def graded_rows(sheet: Sheet, overview: Overview) -> tuple[list[tuple[SheetRow, Row]], list[str]]:
    """The sheet's rows that have graded work, each with that work; and what is left out."""
    rows = {row.name: row for row in overview.rows}
    # Open work claims its rows too, so that nobody else's grade lands in them.
    handed_in = {name: row.students for name, row in rows.items()}
    handed_in |= dict.fromkeys(overview.unfinished, ())
    matches = match([entry.person for entry in sheet.entries], handed_in)
    graded = {name for name, row in rows.items() if row.is_graded}
    left_out = [f"{name}: {problem}" for name, problem in matches.problems if name in graded]
    if graded and not matches.submissions:
        raise InputError(
            f"{sheet.name}: no row fits a submission. Is this the sheet of the right course and "
            f"assignment? For example, {left_out[0]}"
        )
    found = []
    for index, entry in enumerate(sheet.entries):
        name, submission = entry.person.student.name, matches.submissions.get(index)
        if submission is None:
            left_out.append(f"{name}: is in the sheet, but no one submission is known as theirs")
        elif submission in graded:
            found.append((entry, rows[submission]))
    return found, left_out


def fill(
    sheet: Sheet,
    overview: Overview,
    scale: bool,
    steps: Steps,
    comment: Callable[[str, str], str] | None = None,
) -> Filled:
    """`comment` gives the comment cell for a submission's name and the cell as it was."""
    if comment and sheet.comments is None:
        raise InputError(
            f"{sheet.name}: has no column for comments. In the assignment's settings, turn on "
            "“Feedback comments”, and download the worksheet again."
        )
    found, left_out = graded_rows(sheet, overview)
    table: list[list[str]] = [list(row) for row in sheet.head]
    notes: list[str] = []
    for entry, row in found:
        if entry.closed:
            left_out.append(f"{entry.person.student.name}: {entry.closed}")
            continue
        grade = _grade(sheet, entry, row, scale, steps, notes)
        notes += _remarks(sheet, entry, row, grade)
        cells = [
            as_text(cell) if place in sheet.free_text and cell != "-" else cell
            for place, cell in enumerate(entry.cells)
        ]
        cells[sheet.column] = grade
        if comment and sheet.comments is not None:
            cells[sheet.comments] = comment(row.name, cells[sheet.comments])
        table.append(cells)
    # Canvas's import stumbles on a byte order mark.
    text = to_csv(table).removeprefix("\ufeff") if sheet.site == "Canvas" else to_csv(table)
    return Filled(text, len(table) - len(sheet.head), list(dict.fromkeys(notes)), left_out)


def _remarks(sheet: Sheet, entry: SheetRow, row: Row, grade: str) -> Iterator[str]:
    """What the uploader should know about one row."""
    name, old = entry.person.student.name, entry.cells[sheet.column].strip()
    if old and not _same(old, grade):
        yield f"{name}: {grade} replaces {old}."
        if sheet.site == "Moodle":
            yield (
                "If Moodle passes over a grade that replaces another, tick “Allow updating records "
                "that have been modified more recently”: it cannot read dates in every language."
            )
    if entry.status.draft:
        yield f"{name}: Moodle shows a draft that was never submitted. It gets {grade}."
    if entry.status.seconds_late and not row.late:
        yield (
            f"{name}: Moodle shows it as late, and it is graded as on time. "
            "A worksheet tells lateness when it is the --roster."
        )
    if sheet.comments is not None and entry.cells[sheet.comments].strip():
        yield "Comments that are in the worksheet go back to Moodle without their formatting."


def _same(old: str, new: str) -> bool:
    try:
        return float(old.replace(",", ".")) == float(new)
    except ValueError:
        return old == new


def _grade(
    sheet: Sheet, entry: SheetRow, row: Row, scale: bool, steps: Steps, notes: list[str]
) -> str:
    """The cell's text. Whatever is not plainly the lab's points is added to `notes`."""
    if steps and sheet.site == "Moodle" and not entry.scale:
        raise InputError(f"{sheet.name}: the assignment is graded in points, so it has no steps.")
    if steps or entry.scale:
        step, rule = step_of(row, entry.scale, steps, sheet.name)
        notes.append(rule)
        return step
    if row.pass_fail:
        failed, passed = _two_grades(sheet, entry)
        notes.append(f"A pass is written as {passed}, a fail as {failed}.")
        return passed if row.passed else failed
    points, maximum, own = row.points, entry.maximum, number(row.max_score)
    if maximum is None:
        if scale:
            raise InputError(f"{sheet.name}: the sheet gives no maximum grade to scale to.")
        notes.append(f"The sheet gives no maximum grade. These are points out of {own}.")
        return number(points)
    if number(maximum) != own:
        differ = f"{sheet.name}: the sheet's maximum is {number(maximum)}, but the lab's is {own}."
        if not (maximum and row.max_score):
            raise InputError(f"{differ} Change the assignment's maximum.")
        if not scale:
            raise InputError(
                f"{differ} Add --scale to convert, or change the assignment's maximum."
            )
        notes.append(f"Scaled from {own} to {number(maximum)} points.")
        points *= maximum / row.max_score
    if round(points, 2) > maximum and sheet.site == "Moodle":
        if points > maximum + 0.01:
            notes.append(
                f"{entry.person.student.name}: {number(points)} with bonus is written as "
                f"{maximum:g}, since Moodle drops a grade above the maximum."
            )
        return f"{maximum:g}"
    return number(points)


def _two_grades(sheet: Sheet, entry: SheetRow) -> tuple[str, str]:
    """How this sheet says fail and pass."""
    if entry.maximum:
        return "0", f"{entry.maximum:g}"
    if entry.maximum == 0 and sheet.site == "Canvas":
        return "incomplete", "complete"
    raise InputError(
        f"{sheet.name}: a pass/fail lab needs an assignment with a maximum grade, or with a scale."
    )
