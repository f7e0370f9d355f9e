"""What the writers of drivers share."""

from __future__ import annotations

import functools
import re
from dataclasses import dataclass
from pathlib import Path

from labgrader.errors import GraderError
from labgrader.languages.base import Driver, Program
from labgrader.languages.calls.script import ScriptStep
from labgrader.languages.calls.statements import Statements, cut
from labgrader.store import digest

_SCRIPT_NAME = re.compile(r"labgraderScript(\d+)")


@dataclass(frozen=True)
class DriverSource:
    driver: Driver
    name: str  # of the file that holds the scripts

    def lines_named(self, messages: str) -> list[int]:
        """The lines of that file that a compiler's messages point to, warnings aside."""
        place = re.compile(rf"""{re.escape(self.name)}(?::\(?|\(|"?,? line )(\d+)""")
        rows = (row for row in messages.split("\n") if not re.search(r"\bwarning\b", row))
        return [int(line) for row in rows for line in place.findall(row)]

    def script_at(self, line: int) -> int | None:
        """The number of the script that holds this line."""
        found = _SCRIPT_NAME.findall("\n".join(self.lines[:line]))
        return int(found[-1]) if found else None

    @functools.cached_property
    def lines(self) -> list[str]:
        return self.driver.files[self.name].decode(errors="replace").split("\n")


def script_name(number: int) -> str:
    return f"labgraderScript{number}"


def mark_of(program: Program) -> str:
    """What a report starts with. It depends on the student's code, which so cannot hold it."""
    return f"@{digest('mark', program.bundle.sha256)[:16]}"


@functools.cache
def inside(name: str) -> bytes:
    """One of our files that are built with every driver."""
    return (Path(__file__).with_name("inside") / name).read_bytes()


@functools.lru_cache(maxsize=4096)
def statements_of(step: ScriptStep) -> Statements:
    found = cut(step.code)
    if step.reads and (found.ends_in_block or not found.last):
        raise GraderError(f"The lab's `call` must end in an expression, for `returns`: {step.code}")
    return found
