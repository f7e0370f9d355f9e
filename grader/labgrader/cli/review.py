"""`labgrader review`: the open cases, one at a time. Each answer is saved at once."""

from __future__ import annotations

import re
import sys
from dataclasses import dataclass
from pathlib import Path

import click
from rich.console import Console
from rich.rule import Rule
from rich.text import Text

from labgrader.errors import InputError
from labgrader.gradebook import ClassFolder, cases
from labgrader.gradebook.publishing import refresh
from labgrader.reports.overview import number
from labgrader.reports.terminal import make_console, print_check
from labgrader.results import CheckResult, Result, Verdict
from labgrader.text import decode, plural, printable

_VERDICT = re.compile(r"(?P<word>p|pass|f|fail)(?: (?P<points>\d*[.,]?\d+))?(?P<all> all)?")


@dataclass(frozen=True)
class _Answer:
    verdict: Verdict | None  # None leaves the case open
    points: float = 0
    why: str = ""
    for_all: bool = False


@click.command("review")
@click.argument("directory", metavar="DIR", type=click.Path(path_type=Path))
@click.option("--who", help="Your name. Default: your login.")
def command(directory: Path, who: str | None) -> None:
    """Walk through what needs a person, in the class that `grade` wrote to DIR.

    That is every `review` and `error`, and every override of code that has changed since.
    Answers may be piped in, one a line. Students read your reasons in their feedback.
    """
    folder, console = ClassFolder(directory), make_console()
    overview = refresh(folder)
    queue = [(name, cause.check) for cause in overview.queue for name in cause.submissions]
    skipped: set[tuple[str, str]] = set()
    try:
        for index, (name, check_id) in enumerate(queue, 1):
            if (name, check_id) in skipped:
                continue
            result = folder.result(name)
            check = cases.find_check(result, check_id)
            if check.is_pending:  # unless `all`, or a colleague, has settled it
                console.print(Rule(Text(f"{index} of {len(queue)}: {name}"), align="left"))
                _show(console, folder, result, check)
                alike = [] if check.override else cases.alike(overview, name, check)
                answer = _ask(check, len(alike))
                others = alike if answer.for_all else []
                if answer.verdict is None:
                    skipped.update((other, check_id) for other in others)
                else:
                    _save(folder, result, check, others, answer, who or cases.current_user())
                    overview = refresh(folder)
    except EOFError:
        pass
    left = refresh(folder).summary.open_cases
    click.echo(f"{plural(left, 'case')} still open." if left else "Nothing needs a person.")
    if overview.unfinished:
        count = plural(len(overview.unfinished), "submission")
        click.echo(f"{count} not graded yet: run `labgrader grade` again.")


def _show(console: Console, folder: ClassFolder, result: Result, check: CheckResult) -> None:
    if result.students:
        click.echo(", ".join(student.name for student in result.students))
    print_check(console, check, result)
    if made := check.override:
        when = f"{made.when:%Y-%m-%d %H:%M}"
        click.echo(f"{made.who} set {made.verdict.value} on {when}: {made.why}")
        changed = "The code has changed since. " if made.stale else ""
        click.echo(f"{changed}The grader now says {made.computed.value}.")
    elif check.verdict is Verdict.ERROR:
        click.echo("This is not the student's fault. Best mend the cause and grade again.")
    page = folder.page_path(result.submission).resolve()
    click.echo(f"Source and evidence: {page.as_uri()}#{check.id}")


def _save(
    folder: ClassFolder,
    result: Result,
    check: CheckResult,
    others: list[str],
    answer: _Answer,
    who: str,
) -> None:
    name = result.submission
    assert answer.verdict
    # A colleague may have decided some of these while the question was on the screen.
    made = cases.find_check(folder.result(name), check.id).override
    if made and made != check.override and not made.stale:
        click.echo(
            f"Not saved: {made.who} has just set {made.verdict.value} ({made.why}). "
            "Use `labgrader override` to replace that."
        )
        return
    if others:
        still = set(cases.alike(refresh(folder), name, check))
        others = [other for other in others if other in still]
    notes = cases.decide(
        folder, result, others, check, answer.verdict, answer.points, why=answer.why, who=who
    )
    click.echo(printable("\n".join(notes)) + "\n")


def _ask(check: CheckResult, others: int) -> _Answer:
    """Raises EOFError to end the walk."""
    old = check.override if check.override and check.override.stale else None
    choices = "[p]ass, [f]ail, [k]eep the override" if old else "[p]ass, [f]ail"
    if check.max_points:
        click.echo(f"For part of the points, add a number: `pass {number(check.max_points / 2)}`.")
    if others:
        click.echo(f"To answer for {plural(others, 'other')} with this cause too, add `all`.")
    while True:
        line = " ".join(_read(f"{choices}, [s]kip or [q]uit? ").lower().split())
        if line in ("q", "quit"):
            raise EOFError
        if line.removesuffix(" all") in ("", "s", "skip"):
            return _Answer(None, for_all=line.endswith(" all"))
        if old and line in ("k", "keep"):
            return _Answer(old.verdict, old.points, old.why)
        try:
            verdict, points, for_all = _parse(line, check)
        except InputError as error:
            if not sys.stdin.isatty():  # the lines after it would answer the wrong questions
                raise
            click.echo(str(error))
            continue
        why = ""
        while not why:
            why = _read("Why? ")
        return _Answer(verdict, points, why, for_all)


def _parse(line: str, check: CheckResult) -> tuple[Verdict, float, bool]:
    match = _VERDICT.fullmatch(line)
    if not match:
        raise InputError(f"“{line}” is not an answer: say pass, fail, skip or quit.")
    verdict = Verdict.PASS if match["word"].startswith("p") else Verdict.FAIL
    points = float(match["points"].replace(",", ".")) if match["points"] else None
    return verdict, cases.points_for(check, verdict, points), bool(match["all"])


def _read(prompt: str) -> str:
    click.echo(prompt, nl=False)
    typed = sys.stdin.buffer.readline()
    line = printable(decode(typed).lstrip("\ufeff").strip())
    if not typed or not sys.stdin.isatty():
        click.echo(line)
    if not typed:
        raise EOFError
    return line
