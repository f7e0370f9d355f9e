"""`labgrader grade`: a class, from its hand-ins to the report."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from pathlib import Path
from typing import Literal

import click

from labgrader.batch.rounds import Assignment
from labgrader.batch.run import Finished, Resources, grade_class
from labgrader.errors import InputError
from labgrader.grading.lab import load_lab
from labgrader.grading.single import seed_for
from labgrader.intake import ClassOptions, parse_deadline, parse_extension
from labgrader.text import plural, printable

_PATH = click.Path(path_type=Path)
_MOST_SHOWN = 5
_LONGEST_LINE = 300


@click.command("grade")
@click.argument("lab_name", metavar="LAB")
@click.argument("source", type=_PATH)
@click.option("--out", metavar="DIR", required=True, type=_PATH, help="Where the results go.")
@click.option("--task", "tasks", multiple=True, help="Only this task. May be repeated.")
@click.option("--jobs", type=click.IntRange(1), metavar="N", help="At a time (default: all cores).")
@click.option("--seed", type=int, help="Seed of the generated inputs (default: the lab's, or 0).")
@click.option("--roster", metavar="CSV", type=_PATH, help="The students, and their groups.")
@click.option("--deadline", metavar="WHEN", help="Such as '2026-03-14 17:00'.")
@click.option("--late-penalty", metavar="PERCENT", help="Per started day, such as 10%.")
@click.option(
    "--extension",
    "extensions",
    metavar="WHO=TIME",
    multiple=True,
    help="More days, or a new deadline: group-07=2. May be repeated.",
)
@click.option(
    "--commit",
    type=click.Choice(["auto", "latest"]),
    default="auto",
    help="In git: the hand-in commit if there is one (auto), or the latest.",
)
@click.option("--similarity", is_flag=True, help="Also list pairs with much code in common.")
@click.option("--no-sandbox", is_flag=True, help="Run even where no sandbox works.")
@click.option("--scheduler", metavar="ADDRESS", help="Grade on this Dask scheduler's workers.")
def command(
    lab_name: str,
    source: Path,
    out: Path,
    tasks: tuple[str, ...],
    jobs: int | None,
    seed: int | None,
    roster: Path | None,
    deadline: str | None,
    late_penalty: str | None,
    extensions: tuple[str, ...],
    commit: Literal["auto", "latest"],
    similarity: bool,
    no_sandbox: bool,
    scheduler: str | None,
) -> None:
    """Grade a class. SOURCE is a folder or an archive with one entry a submission, or a download
    from Canvas, Moodle or Gradescope.

    Run it again at any time: only what has changed, or was not finished, is graded anew.
    With --task, DIR must not hold results of other tasks.
    """
    options = ClassOptions(
        roster=roster,
        deadline=None if deadline is None else parse_deadline(deadline),
        late_penalty=0 if late_penalty is None else _share(late_penalty),
        extensions=_extensions(extensions),
        commit=commit,
    )
    lab = load_lab(lab_name)
    assignment = Assignment(lab, tasks, seed_for(lab, seed))
    resources = Resources(jobs, no_sandbox, scheduler)
    finished = grade_class(assignment, source, out, options, resources, similarity)
    click.echo(printable("\n".join(_closing(finished, out))))
    raise SystemExit(3 if finished.errors else 0)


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


def _extensions(given: Sequence[str]) -> dict[str, timedelta | datetime]:
    extensions = {}
    for text in given:
        who, _, time = map(str.strip, text.rpartition("="))
        if not who or not time:
            raise InputError(f'--extension: write "{text}" as WHO=TIME, such as group-07=2.')
        if who in extensions:
            raise InputError(f"--extension: {who} is given two.")
        try:
            extensions[who] = parse_extension(time)
        except InputError as error:
            raise InputError(f"--extension for {who}: {error}") from error
    return extensions


def _closing(finished: Finished, out: Path) -> Iterator[str]:
    summary = finished.summary
    counts = f"{summary.graded:,} graded, {summary.pending:,} pending review"
    counts += f", {summary.ungraded:,} not graded"
    yield counts + (f", {summary.missing:,} not handed in." if summary.missing else ".")
    yield from _section("Notices", finished.notices)
    yield from _section(
        "Errors (these cost no student any points)",
        [f"{count:>4,}  {why}" for why, count in finished.errors.most_common()],
    )
    yield from _section(
        "Commonest faults",
        [f"{len(each.submissions):>4,}  {each.check}: {each.cause}" for each in summary.causes],
    )
    yield from _section("Warnings", summary.warnings)
    yield ""
    if summary.similar_pairs is not None:
        yield f"Similarity: {plural(summary.similar_pairs, 'pair')} to look at in the report."
    yield f"Report: {out / 'report.html'}"
    place = shlex.quote(str(out))
    if finished.errors:
        yield f"Next: mend the errors and grade again, or `labgrader review {place}`"
    elif summary.open_cases:
        yield f"Next: labgrader review {place}"
    else:
        yield f"Next: labgrader export {place} --to csv|canvas|moodle|feedback --out FILE"


def _section(title: str, lines: Sequence[str]) -> Iterator[str]:
    if lines:
        yield f"\n{title}:"
    for line in lines[:_MOST_SHOWN]:
        cut = "..." if len(line) > _LONGEST_LINE else ""
        yield "  " + line[:_LONGEST_LINE].replace("\n", " ") + cut
    if lines[_MOST_SHOWN:]:
        yield f"  and {len(lines) - _MOST_SHOWN:,} more, in the report"
