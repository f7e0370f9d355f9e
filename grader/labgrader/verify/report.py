"""What each part of a verification found, and how a terminal shows it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from rich.console import Console
from rich.text import Text

from labgrader.reports.terminal import print_check
from labgrader.results import CheckResult
from labgrader.text import printable


@dataclass(frozen=True)
class Problem:
    text: str
    details: Sequence[str] = ()
    check: CheckResult | None = None  # shown with its counter-example


@dataclass(frozen=True)
class PartReport:
    title: str
    summary: str
    problems: Sequence[Problem] = ()
    notes: Sequence[str] = ()
    advice: str = ""  # what to do about the problems
    is_evidence: bool = True  # False: nothing was tried, or it only informs


def said(check: CheckResult) -> str:
    """A verdict and its reason, on one line."""
    reason = " ".join(check.summary.split())
    return f"{check.verdict.value} ({reason})" if reason else check.verdict.value


def print_part(console: Console, part: PartReport) -> None:
    mark = Text("ok      ", "green") if part.is_evidence else Text("note    ", "dim")
    if part.problems:
        mark = Text("PROBLEM ", "bold red")
    console.print(Text.assemble(mark, (f"{part.title}: ", "bold"), printable(part.summary)))
    for note in part.notes:
        console.print(printable(f"        {note}"))
    for problem in part.problems:
        console.print(printable(f"\n  - {problem.text}"))
        for detail in problem.details:
            console.print(printable(f"      {detail}"))
        if problem.check:
            with console.capture() as captured:
                print_check(console, problem.check)
            for line in captured.get().splitlines():
                console.print(Text("      ") + Text.from_ansi(line))
    if part.problems:
        console.print(f"\n  {part.advice}\n" if part.advice else "")
