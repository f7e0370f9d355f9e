"""What a person can decide. Each action is about one case, in which the latest one stands."""

from __future__ import annotations

import os
from typing import Annotated, Literal

from pydantic import Field

from labgrader.results import Location, Points, Record, Text, Verdict
from labgrader.text import plural

GRADE, LATE, EXTENSION, COMPLETION = "grade", "late", "extension", "completion"


class Mark(Record):
    """A verdict on one check. Without `points`: all for a pass, else none."""

    kind: Literal["mark"] = "mark"
    check: str
    verdict: Verdict
    points: Points | None = None
    out_of: Points = Field(default=0, ge=0, allow_inf_nan=False)  # the check's worth then

    @property
    def case(self) -> str:
        return self.check

    @property
    def share(self) -> float:
        """From 0 to 1, so that the decision follows a later change of the check's worth."""
        if not self.out_of:
            return float(self.verdict is Verdict.PASS)
        return max(0, min((self.points or 0) / self.out_of, 1))

    def describe(self) -> str:
        worth = f", {self.points or 0:g} of {plural(self.out_of, 'point')}" if self.out_of else ""
        return f"{self.check}: {self.verdict.value}{worth}"


class WholeGrade(Record):
    """A score for the whole hand-in, before any late penalty. One of the two is enough."""

    kind: Literal["grade"] = "grade"
    points: Points | None = None
    passed: bool | None = None
    out_of: Points = Field(default=0, ge=0, allow_inf_nan=False)

    @property
    def case(self) -> str:
        return GRADE

    def describe(self) -> str:
        verdict = "pass" if self.passed else "fail"
        return (
            f"the whole hand-in: {verdict}, {self.points or 0:g} of {plural(self.out_of, 'point')}"
        )


class Remark(Record):
    """A comment to the student, on a line or on the whole hand-in."""

    kind: Literal["comment"] = "comment"
    text: Text
    location: Location | None = None
    case: str = Field(default_factory=lambda: f"comment:{os.urandom(6).hex()}")

    def describe(self) -> str:
        where = f" on {self.location.path}:{self.location.line}" if self.location else ""
        return f"a comment{where}: {self.text}"


class DaysLate(Record):
    kind: Literal["late"] = "late"
    days: int

    @property
    def case(self) -> str:
        return LATE

    def describe(self) -> str:
        return f"days late: {self.days}"


class Extension(Record):
    """More time (`2` for days, `12 h`), or a new deadline."""

    kind: Literal["extension"] = "extension"
    time: str

    @property
    def case(self) -> str:
        return EXTENSION

    def describe(self) -> str:
        return f"an extension: {self.time}"


class Completion(Record):
    """The next attempts are not late: until a date, for some days from now, or for good."""

    kind: Literal["completion"] = "completion"
    until: str = ""

    @property
    def case(self) -> str:
        return COMPLETION

    def describe(self) -> str:
        return "a completion" + (f" by {self.until}" if self.until else "")


class Dismissal(Record):
    """The code in common with `other` has been read, and is no matter."""

    kind: Literal["dismissal"] = "dismissal"
    other: str

    @property
    def case(self) -> str:
        return f"pair:{self.other}"

    def describe(self) -> str:
        return f"the likeness to {self.other} is dismissed"


class Reset(Record):
    """No earlier decision on this case counts."""

    kind: Literal["reset"] = "reset"
    case: str

    def describe(self) -> str:
        return f"{self.case.partition(':')[0]}: no decision stands"


class Undo(Record):
    """One decision is taken back, so that what stood before it stands again."""

    kind: Literal["undo"] = "undo"
    decision: str

    @property
    def case(self) -> str:
        return f"undo:{self.decision}"

    def describe(self) -> str:
        return "a decision is undone"


Action = Annotated[
    Mark | WholeGrade | Remark | DaysLate | Extension | Completion | Dismissal | Reset | Undo,
    Field(discriminator="kind"),
]
