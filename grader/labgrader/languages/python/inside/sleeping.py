"""Sleeps that take no time, since a check may start the program hundreds of times.

A sleep is real for as long as another thread or process could use the time. The rest is skipped:
the clocks jump ahead, and a mark on the terminal tells the grader.
"""

from __future__ import annotations

import _thread
import os
import time

_MOST_MARKS = 20_000  # so that a silent loop of sleeps never reaches the output limit
_SLICE = 0.02
_real_sleep, _real_clock = time.sleep, time.monotonic


class _Sleep:
    """An object, since a function would turn into a method if a class kept it."""

    def __init__(self) -> None:
        self.skipped = 0.0
        self._pid, self._thread = os.getpid(), _thread.get_ident()
        self._marks = _MOST_MARKS if os.environ.get("LABGRADER_SLEEPS") else 0

    def __call__(self, seconds: float) -> None:
        if not isinstance(seconds, (int, float)) or not 0 <= seconds < 1e9:
            return _real_sleep(seconds)  # which refuses it in Python's own words
        left, end = float(seconds), _real_clock() + seconds
        while left > 0 and not self._alone():
            _real_sleep(min(left, _SLICE))
            left = end - _real_clock()
        self.skipped += max(left, 0)
        if self._marks and _thread.get_ident() == self._thread and os.isatty(1):
            self._marks -= 1
            os.write(1, b"\x1b]slept;%d\x07" % (max(left, 0) * 1e6))
        return None

    def _alone(self) -> bool:
        if _thread._count() or os.getpid() != self._pid:
            return False
        try:
            os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
        except (ChildProcessError, AttributeError):  # macOS got waitid in Python 3.13
            return True
        return False


class _Clock:
    def __init__(self, name: str, sleep: _Sleep) -> None:
        self._read, self._sleep, self._in_ns = getattr(time, name), sleep, name.endswith("_ns")

    def __call__(self) -> float:
        ahead = self._sleep.skipped
        now: float = self._read()
        return now + (round(ahead * 1e9) if self._in_ns else ahead)


def install() -> None:
    """Replace `time.sleep` and the clocks."""
    vars(time)["sleep"] = sleep = _Sleep()
    for clock in ("time", "monotonic", "perf_counter"):
        for name in (clock, f"{clock}_ns"):
            vars(time)[name] = _Clock(name, sleep)
