"""Each hand-in's own deadline, and what missing it costs."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from labgrader.errors import InputError
from labgrader.intake.dates import show
from labgrader.intake.handin import DownloadEntry
from labgrader.intake.options import ClassOptions
from labgrader.intake.people import Owners
from labgrader.results import Lateness

_DAY = 24 * 60 * 60


@dataclass(frozen=True)
class Terms:
    deadline: datetime | None
    extended: bool
    penalty: float

    def lateness(self, time: datetime | None, marked_late: bool) -> tuple[Lateness | None, str]:
        """How late a hand-in is, and a note if that needs one."""
        if time and self.deadline:
            note = f"The deadline was extended to {show(self.deadline)}." if self.extended else ""
            seconds = math.ceil((time - self.deadline).total_seconds())
            if seconds <= 0:
                return None, note
            penalty = min(1, round(math.ceil(seconds / _DAY) * self.penalty, 6))
            return Lateness(seconds=seconds, penalty=penalty), note
        if not marked_late:
            return None, ""
        said = "Canvas marks it late, but not by how much"
        if self.extended:
            return Lateness(), f"{said}; it has an extension, so no penalty was taken."
        return Lateness(penalty=self.penalty), (
            f"{said}; the penalty for one day was taken." if self.penalty else f"{said}."
        )


@dataclass
class Deadlines:
    options: ClassOptions
    _used: set[str] = field(default_factory=set)

    def __post_init__(self) -> None:
        if not 0 <= self.options.late_penalty <= 1:
            raise InputError("the late penalty must be from 0% to 100% of the score a day")

    def terms(self, hand_in: DownloadEntry, owners: Owners) -> Terms:
        """A group has its members' longest extension, and none makes a deadline earlier."""
        names = {hand_in.name, hand_in.label, *(member.group for member in owners.members)}
        for student in owners.students:
            names |= {student.name, student.email, *student.ids.values()}
        known = {name.casefold() for name in names if name}
        own = {
            key: each for key, each in self.options.extensions.items() if key.casefold() in known
        }
        self._used |= own.keys()
        extensions = [*own.values(), *(m.extension for m in owners.members if m.extension)]
        deadline = _aware(self.options.deadline) if self.options.deadline else None
        dates = [_aware(each) for each in extensions if isinstance(each, datetime)]
        if deadline:
            dates += [deadline + each for each in extensions if isinstance(each, timedelta)]
            deadline = max([deadline, *dates])
        return Terms(deadline, bool(extensions), self.options.late_penalty)

    def notices(self) -> list[str]:
        unused = (key for key in self.options.extensions if key not in self._used)
        return [f"The extension for {key} fits no hand-in." for key in unused]


def _aware(moment: datetime) -> datetime:
    return moment if moment.tzinfo else moment.astimezone()
