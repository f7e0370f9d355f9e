"""`labgrader regrade`: a class again, as it was last graded."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

import click

from labgrader.batch.run import ClassGrader, Resources
from labgrader.cli import running
from labgrader.errors import InputError
from labgrader.gradebook import ClassFolder
from labgrader.grading.lab import load_lab


@click.command("regrade")
@click.argument("directory", metavar="DIR", type=running.PATH)
@click.argument("source", required=False, type=running.PATH)
@click.option("--lab", "lab_name", metavar="LAB", help="Where the lab is, if it has moved.")
@running.class_options
@running.resource_options
def command(
    directory: Path,
    source: Path | None,
    lab_name: str | None,
    jobs: int | None,
    no_sandbox: bool,
    scheduler: str | None,
    **options: Any,
) -> None:
    """Grade the class in DIR again, with the options of its last run.

    SOURCE is a newer download of the whole class. An option that you give replaces the last
    run's, and is remembered too. It ends with the grades that changed, and why.
    """
    settings = running.with_options(running.remembered(ClassFolder(directory)), **options)
    if source is None and not os.path.exists(settings.source):
        raise InputError(f"{settings.source}: the class is gone. Give its place after DIR.")
    source = source or Path(settings.source)
    lab = load_lab(lab_name) if lab_name else running.remembered_lab(settings)
    settings = running.with_lab(settings, lab).model_copy(
        update={"source": os.path.abspath(source)}
    )
    grader = ClassGrader(lab, settings, directory, Resources(jobs, no_sandbox, scheduler))
    running.end(grader.grade(source), directory)
