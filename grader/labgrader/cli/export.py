"""`labgrader export`: grades for a gradebook, or feedback for students."""

from __future__ import annotations

from pathlib import Path

import click

from labgrader.atomic import write_atomically
from labgrader.errors import InputError
from labgrader.gradebook import ClassFolder
from labgrader.gradebook.exporting import TARGETS, export, refuse_own_place
from labgrader.reports.csv_scales import parse_steps
from labgrader.text import printable

_PATH = click.Path(path_type=Path)


@click.command("export")
@click.argument("directory", metavar="DIR", type=_PATH)
@click.option("--to", required=True, type=click.Choice(TARGETS), help="What to write.")
@click.option("--out", required=True, type=_PATH, help="The file to write; for feedback, a folder.")
@click.option("--sheet", type=_PATH, help="Canvas's gradebook export, or Moodle's worksheet.")
@click.option("--column", help="The heading of the sheet's column for this grade.")
@click.option("--scale", is_flag=True, help="Convert the lab's points to the sheet's maximum.")
@click.option(
    "--steps",
    multiple=True,
    help="What earns each step of a scale: 'U=0, G=6, VG=90%', or 'U=fail, K=completion, G=pass'.",
)
@click.option(
    "--comments", is_flag=True, help="Also fill in Moodle's column for feedback comments."
)
def command(
    directory: Path,
    to: str,
    out: Path,
    sheet: Path | None,
    column: str | None,
    scale: bool,
    steps: tuple[str, ...],
    comments: bool,
) -> None:
    """Write grades for a gradebook, or feedback for students, from the class in DIR.

    canvas-feedback and moodle-feedback are zips that the course site takes in one upload.
    Work that is pending or not graded is left out and listed, never written as 0.
    """
    has_sheet = to == "moodle-feedback" or not (sheet or column)
    if to not in ("canvas", "moodle") and (scale or steps or not has_sheet):
        raise click.UsageError(
            "--sheet, --column, --scale and --steps go with --to canvas or moodle."
        )
    if comments and to != "moodle":
        raise click.UsageError("--comments goes with --to moodle.")
    folder = ClassFolder(directory)
    refuse_own_place(out, folder)
    if sheet and out.resolve() == sheet.resolve():
        raise InputError(f"{out}: is the sheet itself. Rows are left out, so choose another --out.")
    made = export(
        folder,
        to,
        sheet=sheet,
        column=column,
        scale=scale,
        steps=parse_steps(steps),
        comments=comments,
        into=out,
    )
    if to != "feedback":
        write_atomically(out, made.data)
    lines = [f"Wrote {made.what} to {out}.", *made.notes]
    if made.left_out:
        lines += ["Left out:", *(f"  {line}" for line in made.left_out)]
    # Beside a file that is the standard output, the messages go to the other stream.
    click.echo(printable("\n".join(lines)), err=out.is_relative_to("/dev"))
