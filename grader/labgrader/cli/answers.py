"""Asking for an assistant's answer to one case, on a terminal or from a pipe."""

from __future__ import annotations

import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum

import click

from labgrader.errors import InputError
from labgrader.gradebook import cases
from labgrader.gradebook.actions import Mark
from labgrader.reports.evidence import points as written
from labgrader.results import CheckResult, Verdict
from labgrader.text import decode_file, plural, printable

_VERDICT = re.compile(r"(?P<word>p|pass|f|fail)? ?(?P<points>\d*[.,]?\d+)?(?P<all> all)?")


class Detour(Enum):
    """An answer that decides nothing, by what may be typed for it."""

    SKIP = ("", "s", "skip")
    SKIP_ALL = ("s all", "skip all")
    VIEW = ("v", "view")
    UNDO = ("u", "undo")


@dataclass(frozen=True)
class Ruled:
    marks: Sequence[Mark]
    why: str
    for_all: bool = False


def ask(case: Sequence[CheckResult], others: int, can_undo: bool) -> Ruled | Detour:
    """`others` are alike. Raises EOFError to end the walk, and InputError for a bad piped line."""
    check, worth = case[0], cases.worth(case)
    old = check.override if check.override and check.override.stale else None
    choices = ["[p]ass", "[f]ail"]
    if check.by_hand and not case[1:]:
        levels = ", ".join(written(level.points) for level in check.levels)
        choices = [f"Points ({levels or f'0 to {written(worth)}'})"]
    elif worth:
        click.echo(f"For part of the points, add a number: `pass {written(worth / 2)}`.")
    if others:
        click.echo(f"To answer for {plural(others, 'other')} with this cause too, add `all`.")
    choices += ["[k]eep the override"] * bool(old) + ["[v]iew the code"] + ["[u]ndo"] * can_undo
    while True:
        line = " ".join(_read(f"{', '.join(choices)}, [s]kip or [q]uit? ").lower().split())
        if line in ("q", "quit"):
            raise EOFError
        if old and line in ("k", "keep"):
            return Ruled([Mark(check=check.id, verdict=old.verdict, points=old.points)], old.why)
        try:
            return _parsed(line, case, can_undo)
        except InputError as error:
            if not sys.stdin.isatty():  # the lines after it would answer the wrong questions
                raise
            click.echo(str(error))


def _parsed(line: str, case: Sequence[CheckResult], can_undo: bool) -> Ruled | Detour:
    if command := next((each for each in Detour if line in each.value), None):
        if command is Detour.UNDO and not can_undo:
            raise InputError("There is nothing to undo.")
        return command
    match, check = _VERDICT.fullmatch(line), case[0]
    if not match or not (match["word"] or (match["points"] and check.by_hand)):
        wanted = "give the points, or say" if check.by_hand else "say pass, fail,"
        raise InputError(f"“{line}” is not an answer: {wanted} skip or quit.")
    points = float(match["points"].replace(",", ".")) if match["points"] else None
    verdict = {"p": Verdict.PASS, "f": Verdict.FAIL}.get((match["word"] or "")[:1])
    marks = cases.marks(case, verdict, points)
    if not verdict:  # points alone, for a check that is marked by hand
        level = next((level for level in check.levels if level.points == points), None)
        if check.levels and not level:
            raise InputError(f"The rubric has no such level. For other points: `pass {line}`.")
        return Ruled(marks, level.text if level else "", bool(match["all"]))
    why = ""
    while not why:
        why = _read("Why? ")
    return Ruled(marks, why, bool(match["all"]))


def _read(prompt: str) -> str:
    click.echo(prompt, nl=False)
    typed = sys.stdin.buffer.readline()
    line = printable(decode_file(typed).lstrip("\ufeff").strip())
    if not typed or not sys.stdin.isatty():
        click.echo(line)
    if not typed:
        raise EOFError
    return line
