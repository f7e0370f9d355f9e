"""class.json: the settings of the last run, and who is in the class."""

from __future__ import annotations

import os
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Annotated, Literal

from pydantic import StringConstraints

from labgrader.gradebook.files import FORMAT
from labgrader.intake.dates import zone_named
from labgrader.results import CheckResult, Record, Student, Text

_Stem = Annotated[str, StringConstraints(pattern=r"^[^./\\\x00][^/\\\x00]*$")]


class RunSettings(Record):
    """What `grade` was given. Paths are absolute, as they were when the folder lay at `home`."""

    home: str = ""
    lab: str = ""  # a path, or a bundled lab's name; empty if the folder does not know
    source: str = ""
    tasks: tuple[str, ...] = ()
    seed: int | None = None
    roster: str = ""
    deadline: datetime | None = None
    zone: str = ""  # the deadline's, if it is more than an offset
    late_penalty: float = 0
    extensions: dict[str, str] = {}
    commit: Literal["auto", "latest"] = "auto"
    attempts: Literal["latest", "best"] | None = None  # None: as the lab says
    whole_group: bool = False
    similarity: bool = False
    earlier: tuple[str, ...] = ()  # class folders to compare with

    @property
    def due(self) -> datetime | None:
        """The deadline in its own zone, so that days can be added to it."""
        if self.deadline and self.zone:
            return self.deadline.astimezone(zone_named(self.zone))
        return self.deadline

    def moved_to(self, home: Path) -> RunSettings:
        """These settings for a folder that now lies at `home`. What moved with it is used."""

        def place(path: str) -> str:
            if not (self.home and os.path.isabs(path)):
                return path
            beside = os.path.normpath(home / os.path.relpath(path, self.home))
            return beside if os.path.exists(beside) else path

        paths = {key: place(getattr(self, key)) for key in ("lab", "source", "roster")}
        earlier = tuple(map(place, self.earlier))
        return self.model_copy(update={**paths, "earlier": earlier, "home": str(home)})


class Owner(Record):
    """Whose a submission is."""

    students: tuple[Student, ...] = ()
    label: Text = ""  # its name without a suffix such as .zip
    was: tuple[str, ...] = ()  # names that it had in earlier runs


class ClassRun(Record):
    format: int = FORMAT
    lab: str
    title: Text
    submissions: dict[str, _Stem]  # each name's file in results/, without ".json"
    tasks: tuple[str, ...] = ()  # those that were graded
    missing: tuple[Student, ...] = ()
    notices: tuple[Text, ...] = ()
    settings: RunSettings = RunSettings()
    scheme: Literal["points", "pass-fail"] = "points"
    attempts: Literal["latest", "best"] = "latest"
    lab_digest: str = ""
    checks: tuple[CheckResult, ...] = ()  # the lab's, with no outcome
    renames: dict[str, tuple[str, ...]] = {}  # every id that a check has had, and its ids now
    owners: dict[str, Owner] = {}
    gone: dict[str, _Stem] = {}  # submissions of earlier runs, in results/earlier/
    waiting: tuple[str, ...] = ()  # those that an unfinished run set out to grade

    @cached_property
    def absent(self) -> dict[str, Student]:
        """The students with no hand-in, each by a name that no other row has."""
        taken = dict.fromkeys(self.submissions, 1)
        for student in self.missing:
            taken[student.name] = taken.get(student.name, 0) + 1
        absent = {}
        for number, student in enumerate(self.missing, 1):
            mark = next(iter(student.ids.values()), student.email or number)
            absent[student.name if taken[student.name] == 1 else f"{student.name} ({mark})"] = (
                student
            )
        return absent

    def keys_of(self, name: str) -> list[str]:
        """All that decisions about a submission or an absent student may be filed under.

        The first is where a new one goes. It follows a student who hands in later.
        """
        if name in self.absent:
            # With a namesake and no id, only the name of the row tells the two apart.
            return student_keys(self.absent[name].model_copy(update={"name": name}))
        owner = self.owners.get(name, Owner())
        return [name, *owner.was, *(key for s in owner.students for key in student_keys(s))]

    @cached_property
    def names_by_key(self) -> dict[str, list[str]]:
        names: dict[str, list[str]] = {}
        for name in (*self.submissions, *self.absent):
            for key in self.keys_of(name):
                names.setdefault(key, []).append(name)
        return names


def student_keys(student: Student) -> list[str]:
    """What tells a student from all others, the surest first; last of all the name."""
    systems = "sis", "login", "roster", "canvas", "moodle"
    keys = [
        f"student:{system}:{student.ids[system]}" for system in systems if system in student.ids
    ]
    emails = [f"student:email:{student.email.lower()}"] if student.email else []
    return [*keys, *emails, f"student:name:{student.name}"]
