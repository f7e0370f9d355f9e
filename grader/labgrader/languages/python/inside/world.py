"""What students' code finds around it, whether it is called or run as a program."""

from __future__ import annotations

import builtins
import io
import os
import sys

from . import accounts, polling, sleeping

TYPE_CHECKING = False  # importing typing would slow every start
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

APP = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
SOURCES = f"{os.path.dirname(APP)}/run/"
_OWN = os.environ.get("LABGRADER_OWN", "").split("\n")
_HARNESS_FRAMES = 30


def prepare() -> Callable[[], None]:
    """Returns what must be called before the process ends."""
    vars(builtins).update(exit=sys.exit, quit=sys.exit)  # they come with `site`, which is off
    sys.setrecursionlimit(sys.getrecursionlimit() + _HARNESS_FRAMES)
    sleeping.install()
    accounts.install()
    polling.install()
    if rules := os.environ.get("LABGRADER_FILES"):
        vars(builtins)["open"] = vars(io)["open"] = _Open(rules)
    if os.environ.get("LABGRADER_RANDOM"):
        from . import drawing

        drawing.install(int(os.environ.get("LABGRADER_DRAW", 0)))
    finish = _start_measuring() if os.environ.get("LABGRADER_COVERAGE") else lambda: None
    sys.path += filter(None, os.environ.get("LABGRADER_PACKAGES", "").split(":"))
    sys.dont_write_bytecode = True  # the next run gets a fresh folder
    return finish


def _start_measuring() -> Callable[[], None]:
    from . import measuring

    return measuring.start()


class _Open:
    """`open`, which finds a data file by its name where the path is of another machine."""

    def __init__(self, rules: str) -> None:
        self._rules, self._open = [rule.split("\t", 1) for rule in rules.split("\n")], io.open

    def __call__(self, file: Any, mode: str = "r", *rest: Any, **options: Any) -> Any:
        try:
            return self._open(file, mode, *rest, **options)
        except (FileNotFoundError, PermissionError):
            if "r" not in mode or not (found := self._meant(os.fsdecode(file))):
                raise
        return self._open(found, mode, *rest, **options)

    def _meant(self, path: str) -> str:
        from fnmatch import fnmatchcase

        name = path.replace("\\", "/").rpartition("/")[2].lower()
        return next((rule[-1] for rule in self._rules if fnmatchcase(name, rule[0].lower())), "")


def leave_note(name: str, text: str) -> None:
    """For the grader to read even if the process dies."""
    with open(f"{os.path.dirname(APP)}/tmp/.{name}", "w", encoding="utf-8") as file:
        file.write(text)


def own_path(filename: str) -> str | None:
    """A file's path in the submission, or None if it is not the student's."""
    path = os.path.normpath(filename[len(SOURCES) :]) if filename.startswith(SOURCES) else None
    return path if path in _OWN else None


def import_beside(path: str) -> None:
    """Let a file import what lies beside it, as when it is run, and what an editor would find."""
    folders = path.split("/")[:-1]
    above = ["/".join(folders[:depth]) for depth in range(len(folders))]
    others = [SOURCES + folder for folder in (*above, *map(os.path.dirname, _OWN))]
    usual = (folder for folder in sys.path if folder != APP)
    sys.path[:] = dict.fromkeys([SOURCES + "/".join(folders), *usual, *others])
