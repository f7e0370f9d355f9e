"""How far a run has come: a bar on a terminal, and a line now and then in a pipe or a log."""

from __future__ import annotations

import sys
import time
from datetime import timedelta
from typing import TYPE_CHECKING

import click

from labgrader.text import printable

if TYPE_CHECKING:
    from rich.progress import Progress as Bar

_BETWEEN_FRAMES = 0.1  # seconds
_BETWEEN_LINES = 30


class RunProgress:
    """It draws only when it is called: a drawing thread would make it unsafe to fork."""

    def __init__(self, total: int) -> None:
        self.total, self.done = total, 0
        self._bar: Bar | None = None
        self._began = self._shown = time.monotonic()

    def __enter__(self) -> RunProgress:
        self._began = self._shown = time.monotonic()
        if sys.stderr.isatty():
            self._bar = _started_bar(self.total)
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar:
            self._bar.stop()
            self._bar = None

    def say(self, text: str) -> None:
        if self._bar:
            self._bar.console.print(printable(text), soft_wrap=True)
        else:
            click.echo(printable(text), err=True)

    def advance(self, steps: int) -> None:
        self.done += steps
        now = time.monotonic()
        if now - self._shown < (_BETWEEN_FRAMES if self._bar else _BETWEEN_LINES):
            return
        self._shown = now
        if self._bar:
            self._bar.update(self._bar.task_ids[0], completed=self.done, refresh=True)
        else:
            left = self.done and round((now - self._began) * (self.total / self.done - 1))
            estimate = f", about {timedelta(seconds=left)} left" if left else ""
            self.say(f"{self.done:,} of {self.total:,} done{estimate}.")


def _started_bar(total: int) -> Bar | None:
    """None on a terminal that cannot redraw a line."""
    from rich import progress as bars
    from rich.console import Console

    console = Console(stderr=True, markup=False, emoji=False, highlight=False)
    if not console.is_interactive:
        return None
    bar = bars.Progress(
        bars.BarColumn(),
        bars.MofNCompleteColumn(),
        bars.TimeRemainingColumn(),
        "left",
        console=console,
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
        speed_estimate_period=120,
    )
    bar.add_task("", total=total)
    bar.start()
    return bar
