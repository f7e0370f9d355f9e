from __future__ import annotations

import contextlib
import itertools
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click
from rich.text import Text

from labgrader.atomic import write_atomically
from labgrader.cli import outlets
from labgrader.errors import GraderError, InputError
from labgrader.grading.handin import HandIn
from labgrader.grading.lab import Lab, load_lab
from labgrader.grading.single import (
    check_ids,
    exit_code,
    grader_for,
    read_one,
    task_by_task,
    unmeasured,
)
from labgrader.languages.base import BuildMode
from labgrader.reports.coverage import print_coverage
from labgrader.reports.gradescope import gradescope_json, ungraded_json
from labgrader.reports.junit import junit_xml
from labgrader.reports.terminal import make_console, print_result, print_score
from labgrader.results import Result
from labgrader.sandbox import Isolation, best_isolation
from labgrader.text import printable

_FILE = click.Path(dir_okay=False, path_type=Path)


@dataclass(frozen=True)
class _Options:
    path: Path
    tasks: tuple[str, ...]
    json_file: Path | None
    junit_file: Path | None
    gradescope_file: Path | None
    seed: int | None
    strict: bool
    hidden: bool
    coverage: bool
    watch: bool


@click.command("check")
@click.argument("lab_name", metavar="LAB")
@click.argument("path", default=".", type=click.Path(readable=False, path_type=Path))
@click.option("--task", "tasks", multiple=True, help="Only this task. May be repeated.")
@click.option("--watch", is_flag=True, help="Check again at each save, until Ctrl-C.")
@click.option("--coverage", is_flag=True, help="Show the lines that no check ran.")
@click.option("--json", "json_file", type=_FILE, help="Write the result as JSON.")
@click.option("--junit", "junit_file", type=_FILE, help="Write the result as JUnit XML.")
@click.option(
    "--gradescope", "gradescope_file", type=_FILE, help="Write Gradescope's results.json."
)
@click.option("--seed", type=int, help="Seed of the generated inputs (default 0).")
@click.option("--strict", is_flag=True, help="Exit with 1 on `review` too.")
@click.option("--hidden", is_flag=True, help="Include the lab's hidden checks. For staff.")
def command(lab_name: str, **given: Any) -> None:
    """Check one submission: a folder, a file or an archive."""
    options = _Options(**given)
    # A fault in the lab is told only on stderr, since its message may quote what is hidden.
    _note_ungraded(options, "The grader did not finish. Please tell the course staff.")
    lab = load_lab(lab_name)
    if best_isolation() is Isolation.NONE:
        click.echo("No sandbox works here, so check only code that you trust.", err=True)
    with outlets.guarded_log():
        hand_in = _read(lab, options)
        if options.watch:
            return _watch(lab, options)
        result = _check(lab, hand_in, options)
    outlets.tell_github(result, options.path)
    raise SystemExit(exit_code(result, options.strict))


def _note_ungraded(options: _Options, reason: str) -> None:
    if options.gradescope_file:
        write_atomically(options.gradescope_file, ungraded_json(reason))


def _read(lab: Lab, options: _Options) -> HandIn:
    try:
        return read_one(lab, options.path, options.tasks)
    except (InputError, GraderError) as refusal:
        _note_ungraded(options, str(refusal))
        raise


def _check(lab: Lab, hand_in: HandIn, options: _Options) -> Result:
    """Grade, write the files and print. Gives the result as it was shown."""
    asked = check_ids(lab, options.hidden)
    with _progress("Checking", asked) as announce:
        grader = grader_for(lab, options.path, options.seed, announce=announce)
        if options.gradescope_file:  # a run that is cut off then keeps what it has found
            for result in task_by_task(grader, hand_in):
                write_atomically(options.gradescope_file, gradescope_json(result))
        else:
            result = grader.grade(hand_in, only=asked).result
    if not options.hidden:
        result = result.for_student()
    if options.json_file:
        write_atomically(options.json_file, result.to_json())
    if options.junit_file:
        paths = outlets.repository_paths(result, options.path)
        write_atomically(options.junit_file, junit_xml(result, paths))

    console = make_console()
    if options.watch:
        console.clear()
    replay = outlets.keep_for_replay(result, options.json_file)
    print_result(console, result, replay, brief=options.watch)
    if options.coverage:
        # A run of its own, since a measuring build is slower and must not decide a verdict.
        with _progress("Measuring", asked) as announce:
            grader = grader_for(lab, options.path, options.seed, BuildMode.COVERAGE, announce)
            uncovered = grader.grade(hand_in, only=asked).uncovered
        print_coverage(console, result, uncovered, unmeasured(lab, result, uncovered))
    checks = (check for task in hand_in.choices for check in lab.tasks[task].checks.values())
    if not options.hidden and any(check.hidden for check in checks):
        console.print(Text("\nThe lab's hidden checks are left out here (see --hidden).", "dim"))
    print_score(console, result)
    return result


@contextlib.contextmanager
def _progress(doing: str, shown: list[str]) -> Iterator[Callable[[str], None] | None]:
    """One line on a terminal, rewritten for each check and wiped at the end."""
    console = make_console(stderr=True)
    if not sys.stderr.isatty() or console.is_dumb_terminal:
        yield None
        return

    def show(line: str) -> None:
        click.echo(f"\r\x1b[K{line[: console.width - 1]}", nl=False, err=True)

    try:
        yield lambda check: show(f"{doing} {check if check in shown else ''}...")
    finally:
        show("")


def _watch(lab: Lab, options: _Options) -> None:
    """Only a change in what is graded starts a run: not a swap file, a build or our own files."""
    from watchfiles import watch  # slow to import, and most runs do not watch

    console = make_console()
    seen: object = None
    # Looking again now and then sees the saves that no event tells of, as on a network mount.
    saves = watch(
        options.path, rust_timeout=2000, yield_on_timeout=True, ignore_permission_denied=True
    )
    with contextlib.suppress(KeyboardInterrupt):
        for _ in itertools.chain([None], saves):
            try:
                hand_in = _read(lab, options)
            except InputError as refusal:  # as while an archive is being written
                if seen == str(refusal):
                    continue
                seen = str(refusal)
                console.print(printable(seen))
            else:
                if seen == hand_in.choices:
                    continue
                seen = hand_in.choices
                _check(lab, hand_in, options)
            console.print(Text(time.strftime("%H:%M:%S Waiting for a save. Ctrl-C ends."), "dim"))
    console.print()
