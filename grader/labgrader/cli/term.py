"""`labgrader term`: students by labs."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import click

from labgrader.atomic import write_atomically
from labgrader.errors import InputError
from labgrader.gradebook import ClassFolder
from labgrader.gradebook.exporting import checked_overview, refuse_own_place
from labgrader.intake.names import some
from labgrader.reports.csv_term import enrolments, listed, term_table
from labgrader.text import plural, printable

_PATH = click.Path(path_type=Path)
_MOST_SHOWN = 30


@click.command("term")
@click.argument("directories", metavar="DIR...", nargs=-1, required=True, type=_PATH)
@click.option("--out", required=True, type=_PATH, help="The CSV file to write.")
def command(directories: tuple[Path, ...], out: Path) -> None:
    """Write a table of students by labs, with totals and who still owes what.

    Each DIR is a class folder, and names a column. Students are joined by id or email, or else by
    a name that only one has.
    """
    if out.suffix.lower() in (".xlsx", ".xls", ".ods"):
        raise InputError(f"{out}: the table is CSV, which spreadsheets open. Name it .csv.")
    labs, lines = {}, []
    for heading, directory in zip(_headings(directories), directories, strict=True):
        folder = ClassFolder(directory)
        refuse_own_place(out, folder)
        labs[heading], warnings = checked_overview(folder)
        lines += [f"{heading}: {warning}" for warning in warnings]
    people, unclear = enrolments(labs)
    write_atomically(out, term_table(labs, people))
    if unclear:
        lines.append(
            f"These names fit more than one student, and stand on several rows: {some(unclear)}. "
            "Grade with a --roster to tell them apart."
        )
    for title, what in ("Still owed", "owes"), ("Waiting for the staff", "waits"):
        each = ((p, listed({lab: getattr(p, what)(lab) for lab in labs})) for p in people)
        found = [f"  {person.student.name}: {text}" for person, text in each if text]
        more = [f"  and {len(found) - _MOST_SHOWN:,} more"] if found[_MOST_SHOWN:] else []
        lines += [f"{title}:", *found[:_MOST_SHOWN], *more] if found else []
    wrote = f"Wrote {plural(len(people), 'student')} and {plural(len(labs), 'lab')} to {out}."
    click.echo(printable("\n".join([wrote, *lines])), err=out.is_relative_to("/dev"))


def _headings(directories: Sequence[Path]) -> list[str]:
    """Each folder's name, with as many of its parents as tell them all apart."""
    paths = [directory.resolve() for directory in directories]
    if len(set(paths)) < len(paths):
        twice = next(each for each in directories if paths.count(each.resolve()) > 1)
        raise InputError(f"{twice}: is given twice.")
    depth = 1
    while len({path.parts[-depth:] for path in paths}) < len(paths):
        depth += 1
    return ["/".join(path.parts[-depth:]) for path in paths]
