"""A hand-in as it is found in a class, before the roster and the deadline have their say."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import datetime

from labgrader.intake.nodes import Folder
from labgrader.results import Student


@dataclass(frozen=True)
class DownloadEntry:
    name: str  # must stay the same when other hand-ins come or go: decisions are filed under it
    root: Folder
    entries: tuple[str, ...]  # the entries of the class that it is made of
    students: tuple[Student, ...] = ()  # as the course site names them
    label: str = ""  # what may be the name of a group or, without `students`, of a student
    uploaded: bool = True  # to a course site, so its files count and not its git history
    single_file: str | None = None
    handed_in: datetime | None = None
    marked_late: bool = False
    upload: str = ""  # how Canvas begins its files' names, and wants those of feedback
    notes: tuple[str, ...] = ()
