"""A class in brief: grades, open cases and common faults, small enough to hold for thousands."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from labgrader.reports.causes import Cause, Column
from labgrader.results import (
    QUESTION,
    CheckResult,
    CompletionRequest,
    Kind,
    Lateness,
    Result,
    Student,
    Verdict,
    WholeMark,
)
from labgrader.text import plural


def number(value: float) -> str:
    """`8`, `8.5`, `8.33`: two decimals at most, as gradebooks keep."""
    return f"{value:.2f}".rstrip("0").rstrip(".")


def lateness(late: Lateness | None) -> str:
    """`2 days late`, or nothing."""
    if late is None:
        return ""
    if late.seconds is None:
        return "late"
    for unit, size in ("day", 86400), ("hour", 3600):
        if late.seconds >= 2 * size:
            return f"{plural(late.seconds // size, unit)} late"
    return f"{plural(-(-late.seconds // 60), 'minute')} late"


def cause_of(check: CheckResult) -> str:
    """What like cases have in common. Without a stated cause, only equal summaries are alike."""
    return check.cause or check.summary


def is_shared(check: CheckResult) -> bool:
    """Whether what keeps it open, such as an unreadable archive, may keep other checks open too."""
    return check.verdict is Verdict.ERROR or (check.held and check.is_pending)


@dataclass(frozen=True, slots=True)
class Cell:
    """A check's outcome without its evidence."""

    id: str
    title: str
    kind: Kind
    verdict: Verdict
    points: float
    max_points: float
    cause: str
    overridden: bool
    stale: bool
    shared: bool = False  # what keeps it open keeps other checks open too
    why: str = ""  # the reason for the decision that stands

    @classmethod
    def of(cls, check: CheckResult) -> Cell:
        cause = "" if check.verdict is Verdict.PASS else cause_of(check)
        stale = check.override is not None and check.override.stale
        if stale and check.is_pending:
            exceeded = check.override is not None and check.override.exceeded
            what = "The grader gives more" if exceeded else "The code has changed"
            cause = f"{what} since it was overridden"
        elif check.override and (check.by_hand or check.override.computed is not check.verdict):
            cause = check.override.why
        return cls(
            id=check.id,
            title=check.title,
            kind=check.kind,
            verdict=check.verdict,
            points=check.points,
            max_points=check.max_points,
            cause=cause,
            overridden=check.override is not None,
            stale=stale,
            shared=is_shared(check),
            why=check.override.why if check.override else "",
        )

    @property
    def is_pending(self) -> bool:
        return self.verdict in (Verdict.REVIEW, Verdict.ERROR)

    @property
    def holds_grade(self) -> bool:
        """Open advice holds nothing back, since no answer could change the grade."""
        return self.is_pending and (self.kind is Kind.REQUIRED or self.max_points > 0)


@dataclass(frozen=True)
class Row:
    """A result without its evidence, and the grade that follows from it."""

    name: str
    students: tuple[Student, ...]
    pass_fail: bool
    late: Lateness | None
    score: float
    max_score: float
    pending: float
    cells: tuple[Cell, ...]
    comments: tuple[str, ...] = ()
    wordings: tuple[tuple[str, str, str], ...] = ()  # a task, a kind of reply, what was said
    whole: WholeMark | None = None
    completion: CompletionRequest | None = None
    attempt: int = 1  # 0 for a student with no hand-in

    @classmethod
    def of(cls, result: Result) -> Row:
        return cls(
            name=result.submission,
            students=result.students,
            pass_fail=result.scheme == "pass-fail",
            late=result.late,
            score=result.score,
            max_score=result.max_score,
            pending=result.pending,
            cells=tuple(map(Cell.of, result.checks)),
            whole=result.whole,
            attempt=result.attempt,
            completion=result.completion,
            comments=tuple(comment.text for comment in result.comments),
            wordings=tuple(
                dict.fromkeys(
                    (check.task, kind, text)
                    for check in result.checks
                    for kind, texts in check.wordings.items()
                    for text in texts
                )
            ),
        )

    @property
    def sections(self) -> set[str]:
        return {student.section for student in self.students if student.section}

    @property
    def groups(self) -> set[str]:
        return {student.group for student in self.students if student.group}

    @cached_property
    def cases(self) -> list[tuple[Cell, ...]]:
        """The checks that do not pass, grouped so that those with a shared cause are one case."""
        groups: dict[tuple[bool, str], tuple[Cell, ...]] = {}
        for cell in self.cells:
            if cell.verdict is not Verdict.PASS:
                key = cell.shared, cell.cause if cell.shared else cell.id
                groups[key] = (*groups.get(key, ()), cell)
        return list(groups.values())

    @cached_property
    def status(self) -> str:
        """`graded`; `pending` on a person; or `not graded`, through no fault of the student's."""
        holding = {cell.verdict for cell in self.cells if cell.holds_grade}
        if Verdict.ERROR in holding or not self.cells:
            return "not graded"
        return "pending" if holding else "graded"

    @property
    def is_graded(self) -> bool:
        return self.status == "graded"

    @property
    def passed(self) -> bool:
        if self.whole:
            return self.whole.passed
        return all(c.verdict is Verdict.PASS for c in self.cells if c.kind is Kind.REQUIRED)

    @property
    def penalty(self) -> float:
        """The share taken off for lateness. A pass has no shares, so it loses none."""
        return self.late.penalty if self.late and not self.pass_fail else 0

    @property
    def points(self) -> float:
        return self.score * (1 - self.penalty)

    @property
    def grade(self) -> str:
        """What a gradebook gets; empty as long as anything could change it."""
        if not self.is_graded:
            return ""
        if self.pass_fail:
            return "pass" if self.passed else "fail"
        return number(self.points)

    @property
    def held_by(self) -> str:
        """Why there is no grade yet."""
        reasons = [
            f"{cell.id} ({'override out of date' if cell.stale else cell.verdict.value})"
            for cell in self.cells
            if cell.holds_grade
        ]
        more = f" and {len(reasons) - 3} more" if len(reasons) > 3 else ""
        return f"{self.status}: {', '.join(reasons[:3]) or 'no check was run'}{more}"


@dataclass(frozen=True)
class Summary:
    """What there is to say about a class in a few lines."""

    graded: int
    pending: int  # submissions whose grade waits for a person
    ungraded: int  # unfinished, or stopped by an error
    missing: int  # students with no hand-in
    open_cases: int  # checks that `review` will ask about
    causes: tuple[Cause, ...]  # of failed required checks, commonest first
    warnings: tuple[str, ...]
    similar_pairs: int | None = None  # None: not compared


@dataclass(frozen=True)
class Overview:
    title: str
    rows: tuple[Row, ...]
    unfinished: tuple[str, ...] = ()
    missing: tuple[Student, ...] = ()
    notices: tuple[str, ...] = ()
    owners: Mapping[str, tuple[Student, ...]] = field(default_factory=dict)  # of the unfinished

    @cached_property
    def columns(self) -> tuple[Column, ...]:
        columns: dict[str, Column] = {}
        for row in self.rows:
            for cell in row.cells:
                if cell.id not in columns:
                    columns[cell.id] = Column(cell.id, cell.title, cell.kind, Counter())
                columns[cell.id].verdicts[cell.verdict] += 1
        return tuple(c for c in columns.values() if not c.id.startswith(QUESTION))

    @cached_property
    def failures(self) -> tuple[Cause, ...]:
        return self._causes([Verdict.FAIL])

    @cached_property
    def queue(self) -> tuple[Cause, ...]:
        return self._causes([Verdict.REVIEW, Verdict.ERROR])

    def _causes(self, verdicts: Iterable[Verdict]) -> tuple[Cause, ...]:
        wanted = set(verdicts)
        groups: dict[tuple[str, Kind, Verdict, str], list[str]] = {}
        for row in self.rows:
            for cell, *_ in row.cases:
                if cell.verdict in wanted:
                    key = cell.id, cell.kind, cell.verdict, cell.cause
                    groups.setdefault(key, []).append(row.name)
        causes = (Cause(*key, tuple(names)) for key, names in groups.items())
        return tuple(sorted(causes, key=lambda c: (c.kind is Kind.ADVICE, -len(c.submissions))))

    @cached_property
    def summary(self) -> Summary:
        statuses = Counter(row.status for row in self.rows)
        return Summary(
            graded=statuses["graded"],
            pending=statuses["pending"],
            ungraded=statuses["not graded"] + len(self.unfinished),
            missing=len(self.missing),
            open_cases=sum(len(cause.submissions) for cause in self.queue),
            causes=tuple(cause for cause in self.failures if cause.kind is Kind.REQUIRED)[:5],
            warnings=tuple(column.warning for column in self.columns if column.warning),
        )
