"""One hand-in, whatever it came in."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Protocol

from labgrader.intake.limits import MAX_READ
from labgrader.results import Lateness, Receipt, Student


class Tree(Protocol):
    """The regular files of a hand-in, by relative POSIX path. Nothing leads outside it."""

    @property
    def commit(self) -> str | None: ...

    @property
    def notes(self) -> Sequence[str]:
        """What was left out or unpacked, which is known only once the hand-in is open."""

    def paths(self) -> Sequence[str]:
        """Sorted, and without `.git`, `__MACOSX` and the like."""

    def read(self, path: str, limit: int = MAX_READ) -> bytes:
        """Raises Refused for a file that is damaged, or larger than `limit` bytes."""

    def branch(self, name: str) -> Tree | None:
        """The files of a git branch of that name (in any letter case), if there is one."""


@dataclass(frozen=True)
class Submission:
    """Small and picklable: the files are read only inside `open()`, which may raise Refused."""

    name: str  # unique within its class
    origin: Path
    open: Callable[[], AbstractContextManager[Tree]]
    students: tuple[Student, ...] = ()
    handed_in: datetime | None = None
    late: Lateness | None = None
    notes: tuple[str, ...] = ()
    single_file: str | None = None  # its path in the tree, when the hand-in is one plain file
    label: str = ""  # its name without a suffix such as .zip
    receipt: Receipt | None = None
