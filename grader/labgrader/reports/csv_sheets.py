"""Reading the sheets that Canvas and Moodle hand out, to find where each grade goes."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from labgrader.errors import InputError
from labgrader.reports.csv_scales import split_scale
from labgrader.reports.matching import Person
from labgrader.results import Student
from labgrader.tables import Table, heading, is_blank
from labgrader.worksheet import GROUP_HEADINGS, STATUS_HEADINGS, SubmissionStatus, read_status

_CANVAS_IDS = {
    "id": "canvas",
    "sis user id": "sis",
    "sis login id": "login",
    "integration id": "integration",
}
_ASSIGNMENT = re.compile(r"(.*) \(\d+\)")
_COMPUTED = re.compile(r"(current|final|override) (score|points|grade|status)")
_CLOSED = {"ex": "is excused in Canvas", "n/a": "is not assigned this in Canvas"}
_COMPLETE = "incomplete", "complete"
_COMMENTS = re.compile(r"comment|komment|feedback|återkoppling|coment|palaute")
_PARTICIPANT = re.compile(r"\D+?(\d+)")


@dataclass(frozen=True)
class SheetRow:
    """One student's row."""

    cells: tuple[str, ...]
    person: Person
    maximum: float | None  # None: the sheet does not say
    scale: tuple[str, ...] = ()  # the grades to choose from, lowest first, if not points
    closed: str = ""  # why this grade must not be written
    status: SubmissionStatus = field(default_factory=SubmissionStatus)


@dataclass(frozen=True)
class Sheet:
    name: str  # for messages
    head: tuple[tuple[str, ...], ...]
    entries: tuple[SheetRow, ...]
    column: int
    free_text: frozenset[int]  # columns that students may have written and the site does not import
    site: Literal["Canvas", "Moodle"]
    comments: int | None = None  # the column for feedback comments


def canvas_sheet(table: Table, column: str | None, titles: Sequence[str]) -> Sheet:
    """A gradebook export. `titles` are the names that the lab's column may have."""
    top = table.find_row(lambda row: "id" in row and ("student" in row or "lastname" in row))
    if top is None:
        raise InputError(
            f"{table.path}: no row has the headings Student and ID. "
            "In Canvas, choose Grades > Export to get the sheet."
        )
    header, body = _header_and_body(table, top)
    names = [heading(cell) for cell in header]
    if "section" not in names:
        raise InputError(f"{table.place(top)}: Canvas needs the column Section, which is missing")
    grade = _canvas_column(table.place(top), header, column, titles)
    parts = [names.index(name) for name in ("student", "lastname", "firstname") if name in names]
    own_id = names.index("id")
    head, entries, maximum = [header], [], None
    for index, row in body:
        if "points possible" in heading(row[0]):
            head.append(row)
            maximum = _number(row[grade], table.place(index))
        elif is_blank(row[: names.index("section")]):  # such as "Manual Posting"
            head.append(row)
        else:
            cells = list(row)
            cells[own_id] = re.sub(r"^(\d+)[.,]0+$", r"\1", row[own_id])  # a spreadsheet's 12.0
            entries.append(tuple(cells))

    # Such an assignment takes any points as complete. Only its grades so far give it away.
    scale = _COMPLETE if any(heading(row[grade]) in _COMPLETE for row in entries) else ()

    def entry(row: tuple[str, ...]) -> SheetRow:
        ids = {key: row[names.index(name)] for name, key in _CANVAS_IDS.items() if name in names}
        student = Student(name=", ".join(row[part].strip() for part in parts), ids=ids)
        return SheetRow(row, Person(student), maximum, scale, _CLOSED.get(heading(row[grade]), ""))

    free_text = frozenset([*parts, names.index("section")])
    return Sheet(
        str(table.path), tuple(head), tuple(map(entry, entries)), grade, free_text, "Canvas"
    )


def _canvas_column(
    place: str, header: Sequence[str], wanted: str | None, titles: Sequence[str]
) -> int:
    names = [heading(cell) for cell in header]
    after = range(names.index("section") + 1, len(names))
    free = [index for index in after if names[index] and not _COMPUTED.search(names[index])]
    choices = [index for index in free if _ASSIGNMENT.fullmatch(names[index])] or free
    if wanted is None and len(choices) == 1:
        return choices[0]
    sought = {heading(title) for title in ([wanted] if wanted else titles)}
    fitting = [i for i in free if {names[i], _ASSIGNMENT.sub(r"\1", names[i])} & sought]
    if len(fitting) == 1:
        return fitting[0]
    if not choices:
        raise InputError(f"{place}: the sheet has no assignment. Create it in Canvas first.")
    listed = "".join(f"\n  {header[index]}" for index in choices)
    raise InputError(f"{place}: say with --column which of these the grades go in:{listed}")


def new_canvas_sheet(title: str, maximum: float, students: Sequence[Student]) -> Sheet:
    """A sheet with one assignment, for the students whose Canvas number or SIS id is known."""
    header = "Student", "ID", "SIS User ID", "SIS Login ID", "Section", title
    entries = {}
    for student in students:
        ids = tuple(student.ids.get(system, "") for system in ("canvas", "sis", "login"))
        if any(ids):
            entries[ids] = SheetRow((student.name, *ids, "", ""), Person(student), maximum)
    if not entries:
        raise InputError(
            "No submission has an id that Canvas knows. Choose Grades > Export in Canvas, "
            "and give that file with --sheet."
        )
    head = header, ("Points Possible", "", "", "", "", f"{maximum:g}")
    return Sheet("the class", head, tuple(entries.values()), 5, frozenset([0]), "Canvas")


def moodle_sheet(table: Table, column: str | None) -> Sheet:
    """A grading worksheet. In other languages than English, columns are found by their order."""
    wanted = heading(column or "Grade")
    top = table.find_row(lambda row: wanted in row and sum(map(bool, row)) > 2)
    if top is None:
        raise InputError(
            f"{table.path}: no column is headed “{column or 'Grade'}”. Give the file from Moodle's "
            "“Download grading worksheet”, and if it is not in English, name the grade's column "
            "with --column."
        )
    header, body = _header_and_body(table, top)
    names = [heading(cell) for cell in header]
    grade = names.index(wanted)

    def find(name: str, otherwise: int | None = None) -> int | None:
        return names.index(name) if name in names else otherwise

    def cell(row: Sequence[str], index: int | None) -> str:
        return row[index].strip() if index is not None and index < len(row) else ""

    identifier = find("identifier", 0)
    # In any language, the maximum (or the scale) follows the grade.
    limit = find("maximum grade", find("scale", None if "identifier" in names else grade + 1))
    status = next((names.index(name) for name in STATUS_HEADINGS if name in names), None)
    group = next((names.index(name) for name in GROUP_HEADINGS if name in names), None)
    if group is None and status is not None and status + 1 < grade and "identifier" not in names:
        group = status + 1
    comments = next((i for i in range(grade + 1, len(names)) if _COMMENTS.search(names[i])), None)
    entries = []
    for index, row in body:
        participant = _PARTICIPANT.fullmatch(cell(row, identifier))
        if not participant:
            raise InputError(
                f"{table.place(index)}: “{cell(row, identifier)}” is not a Moodle identifier, "
                "such as “Participant 123”"
            )
        emails = (text.strip() for text in row[:grade] if re.fullmatch(r"\s*\S+@\S+\s*", text))
        student = Student(
            name=cell(row, find("full name", 1)),
            email=cell(row, find("email address")) or next(emails, ""),
            ids={
                "moodle": participant[1],
                "sis": cell(row, find("id number")),
                "login": cell(row, find("username")),
            },
        )
        scale = split_scale(cell(row, limit))
        # Moodle writes no mark between thousands, and up to five decimals.
        top_grade = re.sub(r"^(\d+[.,]\d{3})$", r"\g<1>0", cell(row, limit))
        maximum = None if scale else _number(top_grade, table.place(index))
        changeable = find("grade can be changed", None if "identifier" in names else grade + 2)
        locked = heading(cell(row, changeable)) in ("no", "nej", "nein", "non", "nee", "nei", "ei")
        closed = "has a grade that is locked in Moodle" if locked else ""
        person, told = Person(student, cell(row, group)), read_status(cell(row, status))
        entries.append(SheetRow(row, person, maximum, scale, closed, told))
    imported = {identifier, grade, len(header) - 1 if comments is None else comments}
    free_text = frozenset(index for index in range(len(header)) if index not in imported)
    return Sheet(str(table.path), (header,), tuple(entries), grade, free_text, "Moodle", comments)


def _header_and_body(
    table: Table, top: int
) -> tuple[tuple[str, ...], list[tuple[int, tuple[str, ...]]]]:
    """The header, and the numbered rows below it, all equally wide and without empty margins."""
    filled = [index for index, cell in enumerate(table.rows[top]) if cell.strip()]
    start, end = filled[0], filled[-1] + 1
    header = tuple(cell.strip() for cell in table.rows[top][start:end])
    body = []
    for index, row in enumerate(table.rows[top + 1 :], top + 1):
        if not is_blank(row[end:]):
            raise InputError(f"{table.place(index)}: the row has more cells than the header")
        if not is_blank(row) and row != table.rows[top]:
            body.append((index, (row + ("",) * end)[start:end]))
    return header, body


def _number(cell: str, place: str) -> float | None:
    text = "".join(cell.split())
    if not text:
        return None
    # Canvas writes at most two decimals, so three digits after a mark are thousands.
    parts = re.fullmatch(r"(\d+(?:[.,']\d{3})*)(?:[.,](\d+))?", text)
    if not parts:
        raise InputError(f"{place}: the maximum grade “{cell}” is not a number")
    if parts[2] is None and not parts[1].isdigit():
        raise InputError(f"{place}: the maximum grade “{cell}” can be read two ways; add decimals")
    return float(re.sub(r"\D", "", parts[1]) + "." + (parts[2] or "0"))
