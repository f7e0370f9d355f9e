"""The list of students, from a spreadsheet or from a course site's own gradebook."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from labgrader.errors import InputError
from labgrader.intake.dates import parse_deadline, parse_extension
from labgrader.results import Student
from labgrader.tables import Row, Table, heading, is_blank, read_table
from labgrader.worksheet import GROUP_HEADINGS, STATUS_HEADINGS, SubmissionStatus, read_status

# Headers, without case, spaces or punctuation.
_HEADERS = {
    "name": "name fullname student studentname namn fullständigtnamn helanamnet vollständigername",
    "first": "firstname givenname förnamn",
    "last": "lastname surname familyname efternamn",
    "email": "email emailaddress mail epost epostadress mejl mejladress emailadresse",
    "group": "groups groupname team grupper gruppnamn labgroup labbgrupp labgrupp pair "
    + " ".join(GROUP_HEADINGS),
    "section": "section sections sektion class klass",
    "extension": "extension extensiondays extradays deadline extendeddeadline newdeadline "
    "extendeduntil förlängning förlängningdagar anstånd uppskov dispens",
    "roster": "id studentid studentnumber studentnummer idnumber idnummer personnummer",
    "login": "login loginid username användarnamn liuid sisloginid githubusername",
    "sis": "sid sisid sisuserid",
    "canvas": "canvas canvasid canvasuserid",
    "moodle": "moodle moodleid identifier identifierare kennung",
    # Only in Moodle's worksheet.
    "status": " ".join(STATUS_HEADINGS),
    "time": "lastmodifiedsubmission senaständradinlämning zuletztgeändertabgabe",
}
_FIELDS = {header: field for field, headers in _HEADERS.items() for header in headers.split()}
_IDS = ("canvas", "moodle", "sis", "login", "roster")
_IDENTITIES = {"name", "first", "last", "email", *_IDS}
_LIKE_EXTENSION = re.compile(r"exten[sd]|deadline|due|extra|förläng|anstånd|uppskov|dispens", re.I)
_NOTHING = ("", "-", "–", "—", "n/a", "#n/a", "null")
# Rows of a gradebook or a spreadsheet that are no students.
_NOT_STUDENTS = re.compile(r"points possible|student, test|test student|(total|totalt|summa):?")


@dataclass(frozen=True)
class Member:
    student: Student
    extension: timedelta | datetime | None = None
    status: SubmissionStatus | None = None  # from Moodle's worksheet
    handed_in: datetime | None = None

    @property
    def group(self) -> str:
        return self.student.group


@dataclass(frozen=True)
class Roster:
    members: tuple[Member, ...] = ()
    notices: tuple[str, ...] = ()


def read_roster(path: Path, deadline: datetime | None = None) -> Roster:
    """The students in a sheet. Its dates are in the zone of `deadline`, unless they name one."""
    table = read_table(path, lambda sheet: any(f & _IDENTITIES for f in _known_headers(sheet)))
    top = _header_row(table)
    header = table.rows[top]
    columns, notices = _columns(table, top)
    members: list[Member] = []
    seen: dict[tuple[str, str], tuple[Member, int]] = {}
    for index in range(top + 1, len(table.rows)):
        row = table.rows[index]
        if is_blank(row) or row == header:
            continue
        if len(header) == 1:
            row = (table.delimiter.join(row),)  # a plain list of "Last, First"
        elif not is_blank(row[len(header) :]):
            raise InputError(
                f"{table.place(index)}: more cells than the header has; "
                f'put quotes around a cell that holds "{table.delimiter}"'
            )
        member = _member(row, columns, table.place(index), deadline)
        if member is None:
            notices.append(f"{table.place(index)}: ignored, since it names no student.")
            continue
        keys = [*member.student.ids.items(), ("email", member.student.email.lower())]
        earlier = next(((key, *seen[key]) for key in keys if key[1] and key in seen), None)
        if earlier is None:
            members.append(member)
            seen |= dict.fromkeys(keys, (member, table.lines[index]))
        elif earlier[1] == member:
            notices.append(f"{table.place(index)}: ignored, since it repeats line {earlier[2]}.")
        else:
            raise InputError(f"{table.place(index)}: {earlier[0][1]} is also on line {earlier[2]}")
    if not members:
        raise InputError(f"{path}: there are no students below the header")
    return Roster(tuple(members), tuple(notices))


def _field(cell: str) -> str | None:
    return _FIELDS.get(re.sub(r"[\W_]", "", heading(cell)))


def _known_headers(table: Table) -> list[set[str | None]]:
    """The fields that each of the first rows names."""
    return [{_field(cell) for cell in row} - {None} for row in table.rows[:50]]


def _header_row(table: Table) -> int:
    """The row with the most known headers, since a title row may hold one too."""
    known = _known_headers(table)
    rows = [index for index, fields in enumerate(known) if fields & _IDENTITIES]
    if not rows:
        raise InputError(
            f"{table.path}: no header row; a roster needs a column called name, id or email "
            "(and may have group and extension)"
        )
    return max(rows, key=lambda index: len(known[index]))


def _columns(table: Table, top: int) -> tuple[dict[str, int], list[str]]:
    header = table.rows[top]
    from_canvas = {"id", "section"} <= set(map(heading, header)) and (
        heading(header[0]) in ("student", "lastname")
    )
    from_classroom = "github_username" in map(heading, header)
    fields = [_field(cell) for cell in header]
    for index, cell in enumerate(map(heading, header)):
        if from_canvas and cell == "id":
            fields[index] = "canvas"
        elif cell.startswith("identifier") and (from_classroom or not _numbered(table, top, index)):
            fields[index] = "roster"  # any text, and no Moodle participant
        elif cell == "id" and "time" in fields and _numbered(table, top, index):
            fields[index] = "moodle"
    columns: dict[str, int] = {}
    unused = []
    for index, (cell, field) in enumerate(zip(header, fields, strict=True)):
        if field and field not in columns and (field != "status" or "moodle" in fields):
            columns[field] = index
        elif cell.strip():
            unused.append(cell.strip())
    if from_canvas or from_classroom or "moodle" in columns:
        # A site's sheet has many other columns, and nobody expects them to be read.
        unused = [c for c in unused if _LIKE_EXTENSION.search(c) and not re.search(r"\(\d+\)$", c)]
    if not unused:
        return columns, []
    return columns, [f"{table.place(top)}: columns that are not used: {', '.join(unused)}."]


def _numbered(table: Table, top: int, column: int) -> bool:
    """Whether a column holds one word and a number all the way, as `Participant 123`."""
    body = (row for row in table.rows[top + 1 :] if row != table.rows[top])
    cells = [heading(row[column]) for row in body if len(row) > column]
    words = [re.sub(r" ?\d+([.,]0+)?$", "", cell) for cell in cells if re.search(r"\d$", cell)]
    return len(set(words)) == 1 and len(words) * 2 >= sum(map(bool, cells))


def _member(row: Row, columns: dict[str, int], place: str, due: datetime | None) -> Member | None:
    cells = dict.fromkeys(_HEADERS, "")
    for field, index in columns.items():
        cell = " ".join(row[index].replace("\u200b", "").split()) if index < len(row) else ""
        cells[field] = "" if cell.lower() in _NOTHING else cell
    cells["moodle"] = re.sub(r"^\D+(?=\d+$)", "", cells["moodle"])  # "Participant 123"
    for system in (*_IDS, "group"):
        cells[system] = unicodedata.normalize("NFKC", cells[system])
        # Spreadsheets keep an id as text with ="007" or '007, and make 7.0 of a number.
        cells[system] = re.sub(r"""^="(.*)"$|^'(.*)$|^(\d+)[.,]0+$""", r"\1\2\3", cells[system])
        if re.fullmatch(r"\d[.,]\d+E\+\d+", cells[system], re.IGNORECASE):
            raise InputError(f"{place}: the id {cells[system]} has lost digits; format it as text")
    ids = {system: cells[system] for system in _IDS if cells[system]}
    name = cells["name"] or f"{cells['first']} {cells['last']}".strip()
    name = name or cells["email"] or cells["roster"] or next(iter(ids.values()), "")
    if not any(map(str.isalnum, name)) or _NOT_STUDENTS.fullmatch(name.lower()):
        return None
    try:
        extension = parse_extension(cells["extension"], due) if cells["extension"] else None
    except InputError as error:
        raise InputError(f"{place}: extension: {error}") from error
    email = cells["email"] or (cells["roster"] if "@" in cells["roster"] else "")
    student = Student(
        name=name, email=email, ids=ids, group=cells["group"], section=cells["section"]
    )
    status = read_status(cells["status"]) if cells["status"] else None
    extension = extension or _moment(status.extended_until if status else "", due)
    return Member(student, extension, status, _moment(cells["time"], due))


def _moment(text: str, due: datetime | None) -> datetime | None:
    """A time that Moodle wrote; None if it is in a language that we cannot read."""
    try:
        return parse_deadline(text, due) if text else None
    except InputError:
        return None
