"""Where the result of `check` goes besides the terminal: files, the cache and GitHub Actions."""

from __future__ import annotations

import contextlib
import os
import shlex
import shutil
import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path

import click

from labgrader.atomic import write_atomically
from labgrader.errors import GraderError, InputError
from labgrader.reports import github
from labgrader.reports.terminal import harmless
from labgrader.results import Result
from labgrader.store import digest, user_cache


def keep_for_replay(result: Result, json_file: Path | None) -> str | None:
    """Store the result, and give the shell words that replay it, all but the check's name."""
    tasks = [source.task for source in result.sources]
    name = digest(result.lab, result.lab_path, result.origin, tasks, result.seed)[:8]
    stored = user_cache() / "results" / f"{name}.json"
    try:
        write_atomically(stored, result.to_json())
    except (InputError, GraderError):  # a home that cannot be written must not stop the check
        if not (json_file and json_file.is_file()):
            return None
        stored = json_file
    return f"{_own_command()} replay {_shell_path(stored)}"


def _own_command() -> str:
    """How the user's shell can start this very installation, from any folder."""
    script = Path(sysconfig.get_path("scripts"), "labgrader")
    if not script.is_file():
        return f"{_shell_path(Path(sys.executable))} -m labgrader"
    found = shutil.which("labgrader")
    # A Makefile may have put it on a PATH that the user's shell does not have.
    if found and script.samefile(found) and "MAKELEVEL" not in os.environ:
        return "labgrader"
    return _shell_path(script)


def _shell_path(path: Path) -> str:
    path, home = path.absolute(), Path(os.environ.get("HOME") or "/")
    if home in path.parents and home != home.parent:
        return f"~/{shlex.quote(str(path.relative_to(home)))}"
    return shlex.quote(str(path))


def repository_paths(result: Result, submission: Path) -> dict[str, str]:
    """The graded files' paths as a CI system wants them: from the root of the checkout."""
    root = os.environ.get("GITHUB_WORKSPACE") or os.environ.get("CI_PROJECT_DIR") or "."
    checkout, submission = Path(root).resolve(), submission.resolve()
    paths = {}
    for name in (name for source in result.sources for name in source.files):
        file = submission if name == submission.name and submission.is_file() else submission / name
        if os.path.isfile(file) and checkout in file.parents:
            paths[name] = file.relative_to(checkout).as_posix()
    return paths


def _on_github() -> bool:
    return os.environ.get("GITHUB_ACTIONS") == "true"


@contextlib.contextmanager
def guarded_log() -> Iterator[None]:
    """Nothing that is printed or raised meanwhile can be taken for a workflow command."""
    try:
        with github.commands_stopped(click.echo) if _on_github() else contextlib.nullcontext():
            yield
    except (InputError, GraderError) as error:  # it may quote a student's file name
        kind = InputError if isinstance(error, InputError) else GraderError
        raise kind(harmless(str(error))) from error


def tell_github(result: Result, submission: Path) -> None:
    if not _on_github():
        return
    for line in github.annotation_lines(result, repository_paths(result, submission)):
        click.echo(line)
    if summary_file := os.environ.get("GITHUB_STEP_SUMMARY"):
        try:
            with open(summary_file, "a", encoding="utf-8") as summary:
                summary.write(github.step_summary(result))
        except OSError as error:  # as in a container that was given the name but not the file
            click.echo(f"{summary_file}: no step summary is written: {error.strerror}", err=True)
