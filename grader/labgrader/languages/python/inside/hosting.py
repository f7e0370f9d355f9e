"""Running a program again and again, each time in a fork of a Python that has already started.

The marks and the typed line are those of `languages/hosting.py`.
"""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]  # `signal` takes 3 ms longer to import
import gc
import os
import sys

from . import running, world


def main() -> None:
    if os.environ.get("LABGRADER_RANDOM"):
        from . import drawing  # noqa: F401 (once, for every run)
    files = _files()
    _signal.signal(_signal.SIGQUIT, _signal.SIG_IGN)
    gc.freeze()  # or each run's end would copy all of this process's memory
    while child := os.fork():
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        is_stopped = status == -_signal.SIGQUIT
        if (status and not is_stopped) or _files() != files:
            _end_as(status)
        _mark("stopped" if is_stopped else "ended;0")
        while not (line := os.read(0, 4096)).startswith(b"\0"):
            pass
        os.environ["LABGRADER_DRAW"] = line[1:].decode().strip()
        _mark("again")
    _signal.signal(_signal.SIGQUIT, _signal.SIG_DFL)
    running.main()


def _mark(text: str) -> None:
    os.write(1, f"\x1b]{text}\x07".encode())


def _end_as(status: int) -> None:
    if status == -_signal.SIGQUIT:
        _mark("no-more")
    elif status < 0:
        os.kill(os.getpid(), -status)
    sys.exit(max(status, 0))


def _files() -> list[tuple[str, int, int]]:
    """Whatever a run could leave for the next."""
    root, found = os.path.dirname(world.APP), []
    for top in ("run", "tmp"):
        for folder, _, names in os.walk(f"{root}/{top}"):
            for path in (folder, *(f"{folder}/{name}" for name in names)):
                status = os.lstat(path)
                found.append((path, status.st_size, status.st_ctime_ns))
    return found
