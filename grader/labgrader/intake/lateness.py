"""Each hand-in's own deadline, and what missing it costs."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from labgrader.intake.dates import after, show, write_extension
from labgrader.results import Lateness

_DAY = 24 * 60 * 60


@dataclass(frozen=True)
class Terms:
    due: datetime | None  # the class's deadline, in its zone
    extensions: tuple[timedelta | datetime, ...]
    penalty: float  # for each started day

    def extended(self, more: Iterable[timedelta | datetime]) -> Terms:
        return replace(self, extensions=(*self.extensions, *more))

    @property
    def deadline(self) -> datetime | None:
        """The longest extension counts, and none makes a deadline earlier."""
        if self.due is None:
            return None
        ends = (after(self.due, extension) for extension in self.extensions)
        return max([self.due, *ends], key=datetime.timestamp)

    @property
    def note(self) -> str:
        """A sentence on the extension; empty if there is none."""
        if not self.extensions:
            return ""
        if self.deadline:
            return f"The deadline was extended to {show(self.deadline)}."
        last = self.extensions[-1]
        extent = f"to {show(last)}" if isinstance(last, datetime) else f"by {write_extension(last)}"
        return f"The deadline was extended {extent}."

    def lateness(
        self, time: datetime | None, marked_late: bool = False, seconds_late: int | None = None
    ) -> Lateness | None:
        """How late a hand-in is: by its time, or else by what the course site says of it."""
        if time and (deadline := self.deadline):
            seconds = math.ceil(time.timestamp() - deadline.timestamp())
            # A day ends when the clock shows the deadline's time again, after 23 to 25 hours.
            days = max(1, seconds // _DAY - 1)
            while after(deadline, timedelta(days)).timestamp() < time.timestamp():
                days += 1
            return self._late(seconds, days)
        if seconds_late is not None and (time or self.due):
            due = time - timedelta(seconds=seconds_late) if time else self.due
            time = due and due + timedelta(seconds=seconds_late)
            return replace(self, due=due).lateness(time)
        if seconds_late is not None and not any(isinstance(e, datetime) for e in self.extensions):
            more = (each.total_seconds() for each in self.extensions if isinstance(each, timedelta))
            seconds = seconds_late - int(max(more, default=0))
            return self._late(seconds, math.ceil(seconds / _DAY))
        if not marked_late:
            return None
        return Lateness() if self.extensions else Lateness(penalty=self.penalty)

    def days_late(self, days: int) -> Lateness | None:
        return self._late(days * _DAY, days)

    def _late(self, seconds: int, days: int) -> Lateness | None:
        penalty = min(1, round(days * self.penalty, 6))
        return Lateness(seconds=seconds, penalty=penalty) if seconds > 0 else None
