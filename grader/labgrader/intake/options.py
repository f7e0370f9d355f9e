"""What the assistant and the lab say about a class, and what was found in it."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path
from typing import Literal

from labgrader.intake.submission import Submission
from labgrader.results import Student

ClassKind = Literal["folder", "git", "canvas", "moodle", "gradescope"]


@dataclass(frozen=True)
class ClassOptions:
    roster: Path | None = None
    deadline: datetime | None = None  # local time, if it has no zone
    late_penalty: float = 0  # the share of the score lost per started day, from 0 to 1
    # By a submission's name, or a student's name, email, id or group: more time, or a new date.
    extensions: Mapping[str, timedelta | datetime] = field(default_factory=dict)
    # The time that people have granted a submission of this name, with these students.
    granted: Callable[[str, Sequence[Student]], Sequence[timedelta | datetime]] = lambda *_: ()
    whole_group: bool = False  # a member's hand-in counts for those of the group who have none
    handed_in: datetime | None = None  # for those whose time is not known otherwise
    # By an entry's own name: the name and the students that it is known to have instead.
    known: Mapping[str, tuple[str, tuple[Student, ...]]] = field(default_factory=dict)
    only: Collection[str] | None = None  # the submissions wanted, if not all
    hand_in_message: str | None = None
    commit: Literal["auto", "latest"] = "auto"  # latest: pay no heed to hand-in commits
    expected: tuple[str, ...] = ()  # the lab's file names or globs
    ignore: tuple[Path, ...] = ()
    scratch: Path | None = None  # where a class that came as a tar is unpacked, until we exit


@dataclass(frozen=True)
class ClassIntake:
    kind: ClassKind
    submissions: tuple[Submission, ...]
    missing: tuple[Student, ...] = ()  # on the roster, with no hand-in
    notices: tuple[str, ...] = ()  # all that was ignored or odd
