"""What a page may ask for, and the actions that each request stands for."""

from __future__ import annotations

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, StringConstraints, TypeAdapter

from labgrader.errors import InputError
from labgrader.gradebook import actions as act
from labgrader.gradebook import cases
from labgrader.reports.html.listings import Listings
from labgrader.results import Location, Record, Result, Verdict


def _typed_number(value: object) -> object:
    """A field as people fill it in: empty for nothing, and with a decimal comma or point."""
    return value.strip().replace(",", ".") or None if isinstance(value, str) else value


TypedPoints = Annotated[
    Annotated[float, Field(allow_inf_nan=False)] | None, BeforeValidator(_typed_number)
]
Prose = Annotated[str, StringConstraints(strip_whitespace=True, max_length=10_000)]
Word = Annotated[str, StringConstraints(strip_whitespace=True, max_length=300)]
_PLAIN_REASONS = {
    Verdict.PASS: "The course staff have looked at this, and accept it.",
    Verdict.FAIL: "The course staff have looked at this, and do not accept it.",
    Verdict.REVIEW: "Held for a second opinion.",
}


class Form(Record):
    why: Prose = ""
    seen: str | None = None  # the folder's stamp when the page was drawn; None replaces unseen

    def actions(self, result: Result) -> list[act.Action]:
        raise NotImplementedError

    def reason(self, result: Result) -> str:
        return self.why


class MarkForm(Form):
    do: Literal["mark"]
    check: Word
    verdict: Literal[Verdict.PASS, Verdict.FAIL, Verdict.REVIEW] | None = None
    points: TypedPoints = None
    alone: bool = False  # not the other checks that its cause keeps open
    alike: int = 0  # also for the others who are alike: as many as the page said

    def actions(self, result: Result) -> list[act.Action]:
        if self.verdict is None and self.points is None:
            raise InputError("Give the points, or choose pass or fail.")
        check = cases.find_check(result, self.check)
        case = [check] if self.alone else cases.case_of(result, check)
        return [*cases.marks(case, self.verdict, self.points)]

    def reason(self, result: Result) -> str:
        """One key is enough for a verdict or a level. Other points need the assistant's words."""
        check = cases.find_check(result, self.check)
        if self.why or check.by_hand:
            return self.why or next((v.text for v in check.levels if v.points == self.points), "")
        return _PLAIN_REASONS[self.verdict] if self.verdict and self.points is None else ""


class CommentForm(Form):
    do: Literal["comment"]
    text: Prose
    file: int | None = None  # its index on the page, since a path may have been shown masked
    line: int = 0

    def actions(self, result: Result) -> list[act.Action]:
        if self.file is None:
            return [act.Remark(text=self.text)]
        files = Listings(result).files
        lines = files[self.file].text.split("\n") if 0 <= self.file < len(files) else []
        if not 0 < self.line <= len(lines):
            raise InputError("The hand-in has no such line.")
        place = Location(path=files[self.file].path, line=self.line, text=lines[self.line - 1])
        return [act.Remark(text=self.text, location=place)]


class GradeForm(Form):
    do: Literal["grade"]
    points: TypedPoints = None
    verdict: Literal["pass", "fail", ""] = ""

    def actions(self, result: Result) -> list[act.Action]:
        passed = self.verdict == "pass" if self.verdict else None
        return [act.WholeGrade(points=self.points, passed=passed)]


class DeadlineForm(Form):
    do: Literal["extension", "completion"]
    time: Word

    def actions(self, result: Result) -> list[act.Action]:
        extends = self.do == "extension"
        return [act.Extension(time=self.time) if extends else act.Completion(until=self.time)]


class LateForm(Form):
    do: Literal["late"]
    days: int

    def actions(self, result: Result) -> list[act.Action]:
        return [act.DaysLate(days=self.days)]


class CaseForm(Form):
    """About something that is there: a case, an earlier decision, or a similar submission."""

    do: Literal["reset", "undo", "dismiss"]
    case: Annotated[Word, StringConstraints(min_length=1)]

    def actions(self, result: Result) -> list[act.Action]:
        if self.do == "undo":
            return [act.Undo(decision=self.case)]
        return [act.Reset(case=self.case) if self.do == "reset" else act.Dismissal(other=self.case)]


class PlayForm(Record):
    do: Literal["start", "retype", "send", "end-input", "stop"]
    check: Word = ""
    run: Word = ""
    line: Annotated[str, StringConstraints(max_length=4000, pattern=r"^[^\r\n]*$")] = ""


DECISIONS: TypeAdapter[Form] = TypeAdapter(
    Annotated[
        MarkForm | CommentForm | GradeForm | DeadlineForm | LateForm | CaseForm,
        Field(discriminator="do"),
    ]
)
