"""`labgrader add`: one more hand-in or attempt."""

from __future__ import annotations

from pathlib import Path

import click

from labgrader.batch.run import Resources
from labgrader.cli.running import PATH, end, grader_as_before, resource_options
from labgrader.errors import InputError
from labgrader.gradebook import ClassFolder
from labgrader.intake import parse_deadline


@click.command("add")
@click.argument("directory", metavar="DIR", type=PATH)
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=PATH)
@click.option("--for", "whose", metavar="STUDENT", help="Whose it is, if its name does not tell.")
@click.option("--handed-in", metavar="WHEN", help="When it came, so that lateness can be counted.")
@resource_options
def command(
    directory: Path,
    paths: tuple[Path, ...],
    whose: str | None,
    handed_in: str | None,
    jobs: int | None,
    no_sandbox: bool,
    scheduler: str | None,
) -> None:
    """Grade one more hand-in into the class in DIR. The rest of the class stays as it is.

    PATH is a folder, a file, an archive or a part of a course site's download. If the student has
    handed in before, this is a new attempt. It is copied into DIR, and `regrade` keeps it.
    """
    for path in paths:
        if not (path.is_dir() or path.is_file()):
            raise InputError(f"{path}: there is no such folder or file.")
    if whose is not None and not whose.strip():
        raise click.UsageError("--for needs a name.")
    folder = ClassFolder(directory)
    when = parse_deadline(handed_in, folder.run.settings.due) if handed_in else None
    grader = grader_as_before(folder, Resources(jobs, no_sandbox, scheduler))
    end(grader.add(paths, whose, when), directory)
