"""What students' code finds around it, whether it is called or run as a program."""

from __future__ import annotations

import builtins
import os
import sys

from . import accounts, sleeping

TYPE_CHECKING = False  # importing typing would slow every start
if TYPE_CHECKING:
    from collections.abc import Callable

APP = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
SOURCES = f"{APP}/src/"
_HARNESS_FRAMES = 30


def prepare() -> Callable[[], None]:
    """Returns what must be called before the process ends."""
    vars(builtins).update(exit=sys.exit, quit=sys.exit)  # they come with `site`, which is off
    sys.setrecursionlimit(sys.getrecursionlimit() + _HARNESS_FRAMES)
    sleeping.install()
    accounts.install()
    if os.environ.get("LABGRADER_RANDOM"):
        import random

        random.seed(int(os.environ.get("LABGRADER_DRAW", 0)))
    if os.environ.get("LABGRADER_COVERAGE"):
        from . import measuring

        return measuring.start()
    return lambda: None


def leave_note(name: str, text: str) -> None:
    """For the grader to read even if the process dies."""
    with open(f"{os.path.dirname(APP)}/tmp/.{name}", "w", encoding="utf-8") as file:
        file.write(text)


def own_path(filename: str) -> str | None:
    """A file's path in the submission, or None if it is not the student's."""
    return filename[len(SOURCES) :] if filename.startswith(SOURCES) else None


def import_beside(path: str) -> None:
    """Let a file import what lies beside it, as when it is run, and from the folders above."""
    folders = path.split("/")[:-1]
    above = [SOURCES + "/".join(folders[:depth]) for depth in range(len(folders))]
    sys.path[:] = [SOURCES + "/".join(folders), *(p for p in sys.path if p != APP), *above]
