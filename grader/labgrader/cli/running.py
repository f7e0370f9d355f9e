"""What the commands that grade into a class folder have in common."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any, NoReturn, TypeVar

import click

from labgrader.batch.run import ClassGrader, Resources
from labgrader.errors import InputError
from labgrader.gradebook import ClassFolder
from labgrader.gradebook.manifest import RunSettings
from labgrader.gradebook.telling import Finished, closing
from labgrader.grading.lab import Lab, load_lab
from labgrader.intake import parse_deadline, parse_extension
from labgrader.intake.dates import write_extension, zone_name
from labgrader.text import printable

PATH = click.Path(path_type=Path)
_F = TypeVar("_F", bound=Callable[..., Any])


def _all_of(*options: Callable[[_F], _F]) -> Callable[[_F], _F]:
    def decorate(command: _F) -> _F:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def resource_options(command: _F) -> _F:
    return _all_of(
        click.option(
            "--jobs", type=click.IntRange(1), metavar="N", help="At a time (default: all cores)."
        ),
        click.option("--no-sandbox", is_flag=True, help="Run even where no sandbox works."),
        click.option(
            "--scheduler", metavar="ADDRESS", help="Grade on this Dask scheduler's workers."
        ),
    )(command)


def class_options(command: _F) -> _F:
    return _all_of(
        click.option("--task", "tasks", multiple=True, help="Only this task. May be repeated."),
        click.option(
            "--seed", type=int, help="Seed of the generated inputs (default: the lab's, or 0)."
        ),
        click.option(
            "--roster", metavar="FILE", type=PATH, help="The students: a CSV, .xlsx or .ods file."
        ),
        click.option(
            "--whole-group",
            is_flag=True,
            help="A member's hand-in counts for all of their group on the roster.",
        ),
        click.option("--deadline", metavar="WHEN", help="Such as '2026-03-14 17:00'."),
        click.option("--late-penalty", metavar="PERCENT", help="Per started day, such as 10%."),
        click.option(
            "--extension",
            "extensions",
            metavar="WHO=TIME",
            multiple=True,
            help="More days, or a new deadline: group-07=2. May be repeated.",
        ),
        click.option(
            "--commit",
            type=click.Choice(["auto", "latest"]),
            help="In git: the hand-in commit if there is one (auto, the default), or the latest.",
        ),
        click.option(
            "--attempts",
            type=click.Choice(["latest", "best"]),
            help="Which of a student's attempts counts (default: as the lab says, or the latest).",
        ),
        click.option(
            "--similarity", is_flag=True, help="Also list pairs with much code in common."
        ),
        click.option(
            "--earlier",
            metavar="DIR",
            type=PATH,
            multiple=True,
            help="An earlier year's class folder, to compare with too. May be repeated.",
        ),
    )(command)


def with_options(settings: RunSettings, **given: Any) -> RunSettings:
    """The settings, changed by those of `class_options` that were given."""
    update = {
        key: value
        for key, value in given.items()
        if value is not None and value is not False and value != ()
    }
    if "roster" in update:
        update["roster"] = os.path.abspath(update["roster"])
    if "earlier" in update:
        for path in update["earlier"]:
            ClassFolder(path).run  # noqa: B018 - it must be a class folder
        update |= {"earlier": tuple(map(os.path.abspath, update["earlier"])), "similarity": True}
    if "late_penalty" in update:
        update["late_penalty"] = _share(update["late_penalty"])
    due = settings.due
    if "deadline" in update:
        due = parse_deadline(update["deadline"], due)
        update |= {"deadline": due, "zone": zone_name(due)}
    update["extensions"] = settings.extensions | _extensions(given["extensions"], due)
    return settings.model_copy(update=update)


def with_lab(settings: RunSettings, lab: Lab) -> RunSettings:
    return settings.model_copy(
        update={"lab": lab.folder.name if lab.is_bundled else str(lab.folder)}
    )


def remembered(folder: ClassFolder) -> RunSettings:
    """The settings of the folder's last run."""
    if not folder.run.settings.lab:
        raise InputError(
            f"{folder.path}: does not know the options of its last run, which an older labgrader "
            "made. Run `labgrader grade` once more with your options; decisions are kept."
        )
    return folder.run.settings.moved_to(folder.path.resolve())


def remembered_lab(settings: RunSettings) -> Lab:
    if os.path.isabs(settings.lab) and not os.path.exists(settings.lab):
        raise InputError(f"{settings.lab}: the lab is gone. Use `labgrader regrade --lab LAB`.")
    return load_lab(settings.lab)


def grader_as_before(folder: ClassFolder, resources: Resources) -> ClassGrader:
    settings = remembered(folder)
    return ClassGrader(remembered_lab(settings), settings, folder.path, resources)


def end(finished: Finished, out: Path) -> NoReturn:
    click.echo(printable("\n".join(closing(finished, out))))
    finished.publisher.told(finished.publisher.untold)
    raise SystemExit(
        3 if finished.errors or (finished.overview.unfinished and not finished.only) else 0
    )


def _share(text: str) -> float:
    found = re.fullmatch(r"(\d*[.,]?\d+)\s*(%?)", text.strip())
    percent = float(found[1].replace(",", ".")) if found else None
    if found is None or percent is None or percent > 100:
        raise InputError(f'--late-penalty: "{text}" is not a percentage from 0% to 100%.')
    if 0 < percent <= 1 and not found[2]:
        raise InputError(
            f"--late-penalty: {text} may mean {percent:g}% or {100 * percent:g}%; write the % sign."
        )
    return percent / 100


def _extensions(given: Sequence[str], due: datetime | None) -> dict[str, str]:
    extensions = {}
    for text in given:
        who, _, time = map(str.strip, text.rpartition("="))
        if not who or not time:
            raise InputError(f'--extension: write "{text}" as WHO=TIME, such as group-07=2.')
        if who in extensions:
            raise InputError(f"--extension: {who} is given two.")
        try:
            extensions[who] = write_extension(parse_extension(time, due))
        except InputError as error:
            raise InputError(f"--extension for {who}: {error}") from error
    return extensions
