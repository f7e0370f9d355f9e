"""The programs that assistants are playing. All of them live on one thread, as sandboxes must."""

from __future__ import annotations

import secrets
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from labgrader.errors import InputError
from labgrader.results import CheckResult, Evidence, Result

if TYPE_CHECKING:
    from labgrader.desk.playing import LiveRun

_MOST_RUNS = 4  # beyond that, the one used longest ago is ended


@dataclass(frozen=True)
class Screen:
    """A run so far."""

    run: str
    seen: Evidence
    is_waiting: bool


class Runs:
    def __init__(self, folder: Path, lab: str | None = None, unconfined: bool = False) -> None:
        """`lab`: where the lab is, if it has moved. `unconfined`: run where no sandbox works."""
        self._folder, self._lab, self._unconfined = folder, lab, unconfined
        self._thread = ThreadPoolExecutor(1)
        self._plays: dict[str, LiveRun] = {}

    def start(self, result: Result, check: CheckResult, retype: bool) -> Screen:
        """Start a check's program; with `retype`, give it the recorded input. Raises InputError."""
        if sys.platform == "win32":
            raise InputError("Students' programs cannot be run on Windows. Start the desk in WSL.")
        return self._thread.submit(self._start, result, check, retype).result()

    def send(self, run: str, line: str | None) -> Screen:
        """Type a line, or with None press Ctrl-D."""
        return self._thread.submit(self._send, run, line).result()

    def stop(self, run: str) -> None:
        self._thread.submit(self._stop, run).result()

    def close(self) -> None:
        for run in list(self._plays):
            self.stop(run)
        self._thread.shutdown()

    def _start(self, result: Result, check: CheckResult, retype: bool) -> Screen:
        from labgrader.desk.playing import LiveRun  # the rest of the desk needs no sandbox

        if len(self._plays) >= _MOST_RUNS:
            self._stop(next(iter(self._plays)))
        run = secrets.token_hex(8)
        play = LiveRun(result, check, retype, self._folder, self._lab, self._unconfined)
        self._plays[run] = play
        return Screen(run, play.seen, play.is_waiting)

    def _send(self, run: str, line: str | None) -> Screen:
        if run not in self._plays:
            raise InputError("This run has ended. Start the program again.")
        play = self._plays[run] = self._plays.pop(run)
        play.send(line)
        return Screen(run, play.seen, play.is_waiting)

    def _stop(self, run: str) -> None:
        if play := self._plays.pop(run, None):
            play.close()
