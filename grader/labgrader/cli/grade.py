"""`labgrader grade`: a class, from its hand-ins to the report."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

import click

from labgrader.batch.run import ClassGrader, Resources
from labgrader.cli.running import PATH, class_options, end, resource_options, with_lab, with_options
from labgrader.gradebook.manifest import RunSettings
from labgrader.grading.lab import load_lab


@click.command("grade")
@click.argument("lab_name", metavar="LAB")
@click.argument("source", type=PATH)
@click.option("--out", metavar="DIR", required=True, type=PATH, help="Where the results go.")
@class_options
@resource_options
def command(
    lab_name: str,
    source: Path,
    out: Path,
    jobs: int | None,
    no_sandbox: bool,
    scheduler: str | None,
    **options: Any,
) -> None:
    """Grade a class. SOURCE is a folder or an archive with one entry a submission, or a download
    from Canvas, Moodle or Gradescope.

    Run it again at any time: only what has changed, or was not finished, is graded anew. It uses
    just the options that you give; `regrade` uses those of the last run.
    With --task, DIR must not hold results of other tasks.
    """
    places = RunSettings(home=str(out.resolve()), source=os.path.abspath(source))
    settings, lab = with_options(places, **options), load_lab(lab_name)
    grader = ClassGrader(lab, with_lab(settings, lab), out, Resources(jobs, no_sandbox, scheduler))
    end(grader.grade(source), out)
