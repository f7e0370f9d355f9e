"""The result of grading one submission: what every report is made from, and what is stored."""

from __future__ import annotations

import re
from datetime import datetime
from enum import Enum
from pathlib import Path
from typing import Annotated, Literal, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, PlainSerializer, ValidationError
from pydantic import computed_field as computed

from labgrader.errors import InputError
from labgrader.formats import read_stored
from labgrader.text import printable

FORMAT = 1
HIDDEN_CHECK = "a hidden check"  # what students read in place of its name
QUESTION = "hand-in:"  # begins the id of a question for a person that is no check of the lab's

# Text that students control holds no control characters once it is in a result.
Text = Annotated[str, AfterValidator(printable)]
Points = Annotated[float, PlainSerializer(lambda n: int(n) if n == int(n) else round(n, 6))]


class Verdict(str, Enum):
    PASS = "pass"
    FAIL = "fail"
    REVIEW = "review"
    SKIPPED = "skipped"
    ERROR = "error"


class Kind(str, Enum):
    REQUIRED = "required"
    ADVICE = "advice"
    BONUS = "bonus"


class Record(BaseModel):
    """Frozen. Unknown keys are ignored, so that a release may add keys within a format."""

    model_config = ConfigDict(frozen=True, defer_build=True)


R = TypeVar("R", bound=Record)


class Turn(Record):
    """One input (a typed line, a call or a query; None at the start) and what came back."""

    sent: Text | None = None
    printed: Text = ""


class Location(Record):
    """A line of the submission. `path` is relative to the submission's root."""

    path: Text
    line: int
    text: Text = ""


class Figure(Record):
    """Rows of characters to draw as a grid, with (row, column) cells to mark as wrong."""

    caption: Text = ""
    rows: tuple[Text, ...]
    marks: tuple[tuple[int, int], ...] = ()
    style: Literal["letters", "cells"] = "letters"  # cells: anything but a space is filled


class Evidence(Record):
    """What was seen, and all that is needed to see it again."""

    mode: Literal["terminal", "call", "query"] = "terminal"
    files: dict[str, Text] = {}  # made for this run; the lab's own data files are left out
    args: tuple[Text, ...] = ()
    draw: int = 0  # which random numbers the program was given, in a language where we fix them
    turns: tuple[Turn, ...] = ()
    frames: int = 0  # the last turn is an animation, which was stopped after so many frames
    ending: Text = ""  # "It crashed (segmentation fault)."
    location: Location | None = None
    figure: Figure | None = None
    detail: Text = ""  # compiler messages, or free text for the assistant
    marked: int | None = None  # the index of the turn whose reply shows the fault
    caption: Text = ""  # what this run is, where it is one of two
    compared: Evidence | None = None  # the other run, where the fault is a difference of two


class Part(Record):
    """One scenario, test or case of a check."""

    name: Text
    verdict: Verdict
    summary: Text = ""
    evidence: Evidence | None = None


class Level(Record):
    """One step of a rubric."""

    points: Points
    text: Text


class Comment(Record):
    """What an assistant wrote to the student, on a line or on the whole hand-in."""

    text: Text
    who: Text
    when: datetime
    location: Location | None = None
    case: str = ""  # names it in the decision that takes it away


class Override(Record):
    """A person's decision about one check. Stored apart; joined to a result when it is read."""

    verdict: Verdict
    points: Points
    why: Text
    who: Text
    when: datetime
    computed: Verdict  # what the grader says
    stale: bool = False  # the submission has changed since, or it is `exceeded`
    exceeded: bool = False  # the grader has come to give more


class WholeMark(Record):
    """A person's grade for a whole hand-in, in place of its checks' sum."""

    points: Points
    passed: bool
    why: Text
    who: Text
    when: datetime


class CompletionRequest(Record):
    """The student is asked to hand in again, and that will not be late."""

    until: datetime | None
    why: Text


class CheckResult(Record):
    id: str
    kind: Kind
    verdict: Verdict
    points: Points
    max_points: Points
    summary: Text = ""
    title: str = ""
    cause: Text = ""  # the same words for every submission with this fault
    hint: str = ""
    notes: tuple[Text, ...] = ()
    evidence: Evidence | None = None
    hidden: bool = False  # students see nothing of it
    override: Override | None = None
    parts: tuple[Part, ...] = ()
    partial: bool = False  # the points are shared among the parts
    by_hand: bool = False
    levels: tuple[Level, ...] = ()  # the best first; none where any points may be given
    was: tuple[str, ...] = ()  # its earlier ids
    held: bool = False  # not run, for a cause that it shares with others: they are one case
    wordings: dict[str, tuple[Text, ...]] = {}  # what the program said, by kind of reply

    @property
    def task(self) -> str:
        return self.id.partition("/")[0]

    @property
    def is_pending(self) -> bool:
        return self.verdict in (Verdict.REVIEW, Verdict.ERROR)


class Source(Record):
    """The files that were graded for one task."""

    task: str
    path: Text
    sha256: str
    commit: str | None = None
    branch: Text | None = None
    files: dict[Text, Text] = {}
    passed_over: tuple[Text, ...] = ()  # other files that might have been meant
    code_sha256: str = ""  # of all the code in use, where `sha256` may leave a helper out
    project: dict[Text, str] = {}  # the small ones of the program's other files, in base64
    replaced: dict[Text, Text] = {}  # own copies of the lab's files, and which each is
    complete: bool = False  # these are all the files that the program had from the hand-in


class Student(Record):
    name: Text
    email: Text = ""
    ids: dict[str, Text] = {}  # by system: canvas, moodle, sis, login, roster
    group: Text = ""
    section: Text = ""


class Lateness(Record):
    seconds: int | None = None  # None: the course site says "late", but not by how much
    penalty: float = 0  # the share of the score that the gradebook takes off, from 0 to 1


class Receipt(Record):
    """How a hand-in reached a class, so that its lateness can be worked out again."""

    extensions: tuple[str, ...] = ()  # from the roster and `--extension`
    marked_late: bool = False  # the course site says so
    seconds_late: int | None = None  # by the course site's own deadline
    has_later_commits: bool = False  # so another deadline may pick another commit
    cutoff: datetime | None = None  # the deadline by which its commit was picked
    draft: bool = False
    gaps: tuple[Text, ...] = ()  # submodules and LFS files that are missing, where a check failed
    upload: Text = ""  # how Canvas begins the names of its files
    ways: tuple[str, ...] = ("",)  # how it came: "" with the class, or by its folder in added/
    lab_digest: str = ""
    fingerprint: str = ""  # of all its files, where it is held and so has no source to hash
    # By check: the source's hash and the share of the points when its folder was in format 1.
    before: dict[str, tuple[str, float]] = {}


class Result(Record):
    format: int = FORMAT
    lab: str
    submission: Text
    seed: int | None = 0  # None when it is secret
    checks: tuple[CheckResult, ...]
    scheme: Literal["points", "pass-fail"] = "points"
    sources: tuple[Source, ...] = ()
    students: tuple[Student, ...] = ()
    handed_in: datetime | None = None
    late: Lateness | None = None
    notes: tuple[Text, ...] = ()
    lab_path: Text | None = None  # None for a bundled lab
    origin: Text | None = None  # where the submission was read from
    receipt: Receipt | None = None
    attempt: int = 1
    # The rest is stored apart, and joined to a result when it is read.
    attempts: int = 1
    since_last: tuple[Text, ...] = ()  # what changed since the attempt before
    comments: tuple[Comment, ...] = ()
    whole: WholeMark | None = None
    completion: CompletionRequest | None = None
    deadline_note: Text = ""  # for the student: an extension, or days late that a person set

    @computed  # type: ignore[prop-decorator]
    @property
    def score(self) -> Points:
        return self.whole.points if self.whole else sum(check.points for check in self.checks)

    @computed  # type: ignore[prop-decorator]
    @property
    def max_score(self) -> Points:
        return sum(check.max_points for check in self.checks if check.kind is not Kind.BONUS)

    @computed  # type: ignore[prop-decorator]
    @property
    def pending(self) -> Points:
        return sum(check.max_points for check in self.checks if check.is_pending)

    def for_student(self) -> Result:
        """This result without its hidden checks, whose names a skipped check may mention."""
        names = "|".join(re.escape(check.id) for check in self.checks if check.hidden)
        if not names:
            return self
        hidden = re.compile(rf"(?<![\w/-])(?:{names})(?![\w/-])")
        checks = tuple(
            check.model_copy(update={"summary": hidden.sub(HIDDEN_CHECK, check.summary)})
            for check in self.checks
            if not check.hidden
        )
        return self.model_copy(update={"checks": checks})

    def to_json(self) -> str:
        return self.model_dump_json(indent=1) + "\n"


def read_result(path: Path) -> Result:
    return read_record(path, Result, FORMAT)


def read_record(path: Path, kind: type[R], newest: int) -> R:
    """Open a stored record of a format up to `newest`, or say what is wrong with the file."""
    return validated(path, kind, read_stored(path, newest))


def validated(path: Path, kind: type[R], stored: object) -> R:
    """A stored file's content as a record. Raises InputError with the first thing wrong."""
    try:
        return kind.model_validate(stored)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(str(part) for part in first["loc"])
        raise InputError(f"{path}: {place}: {first['msg']}") from error
