"""Which grades have changed, from what, and why.

announced.json holds each grade with what it rests on, and the changes that nobody has been told
of yet. So a change outlives a run that is killed before it can print it.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime

from pydantic import TypeAdapter, ValidationError

from labgrader.errors import InputError
from labgrader.formats import read_stored
from labgrader.gradebook.actions import Dismissal, Remark
from labgrader.gradebook.files import FORMAT, digest, writing
from labgrader.gradebook.folder import ClassFolder, is_damaged
from labgrader.gradebook.manifest import Owner
from labgrader.gradebook.standing import Standing, code_of
from labgrader.intake.names import some
from labgrader.reports.csv_grades import as_text, to_csv
from labgrader.reports.overview import Row, lateness
from labgrader.results import QUESTION, Result

NOTHING = "no hand-in"
DECISION = "a decision"


@dataclass(frozen=True)
class Basis:
    """A grade, and what it rests on."""

    grade: str  # or the status, while there is no grade
    attempt: int  # the one that counts
    attempts: int
    code: str
    checks: str  # what the grader gave: ID=VERDICT:POINTS, parted by spaces
    decisions: dict[str, str]  # by id, what was decided and by whom
    late: str
    reopened: bool = False  # a decision holds the grade, since it no longer fits

    @classmethod
    def of(cls, row: Row, computed: Result, attempts: int, rulings: Standing) -> Basis:
        last = (made[-1] for made in rulings.values())
        asked = {QUESTION + case for case in rulings}
        return cls(
            grade=row.grade or row.status,
            reopened=any(c.is_pending and (c.stale or c.id in asked) for c in row.cells),
            attempt=computed.attempt,
            attempts=attempts,
            code=digest(code_of(computed))[:12],
            checks=" ".join(f"{c.id}={c.verdict.value}:{c.points:g}" for c in computed.checks),
            decisions={
                f"{ruling.decision.id} {ruling.action.case}": (
                    f"{ruling.action.describe()}, by {ruling.decision.who}"
                )
                for ruling in last
                if not isinstance(ruling.action, Remark | Dismissal)
            },
            late=f"{lateness(row.late)}, {100 * row.penalty:g}% off"
            if row.penalty
            else "no penalty",
        )

    def reasons(self, old: Basis) -> Iterator[str]:
        """Why this grade differs from the one before."""
        if self.attempt != old.attempt or (self.code != old.code and self.attempts != old.attempts):
            what = "new code" if self.attempt == self.attempts > old.attempts else "another attempt"
            yield f"{what} (attempt {self.attempt})"
        elif self.checks != old.checks:
            differing = set(self.checks.split()) ^ set(old.checks.split())
            ids = sorted({each.rpartition("=")[0] for each in differing})
            yield f"a changed check ({some(ids, 3)})"
        if made := [text for key, text in self.decisions.items() if key not in old.decisions]:
            yield f"{DECISION} ({some(made, 2)})"
        elif gone := [text for key, text in old.decisions.items() if key not in self.decisions]:
            yield f"{DECISION} that no longer stands ({some(gone, 2)})"
        if self.late != old.late:
            yield f"lateness ({self.late})"
        if self.reopened and not old.reopened:
            yield "an earlier decision no longer fits"


@dataclass(frozen=True)
class GradeChange:
    name: str
    before: str
    after: str
    why: str

    def __str__(self) -> str:
        return f"{self.name}: {self.before} -> {self.after}: {self.why}"


@dataclass
class _Stored:
    format: int = FORMAT
    complete: bool = False  # a whole class has been graded, so a new name is news
    grades: dict[str, Basis] = field(default_factory=dict)
    untold: list[GradeChange] = field(default_factory=list)
    decisions: list[str] = field(default_factory=list)  # every one that has been seen


_STORED = TypeAdapter(_Stored)


class Ledger:
    """Use it under the folder's publishing lock. A damaged file is begun anew."""

    def __init__(self, folder: ClassFolder) -> None:
        self._folder, self._path = folder, folder.path / "announced.json"
        self._stored = _Stored()
        try:
            self._stored = _STORED.validate_python(read_stored(self._path, FORMAT))
        except (InputError, ValidationError):
            if not is_damaged(self._path):
                raise
            if self._path.exists():
                folder.mended[f"{self._path} was damaged, and is begun anew."] = None

    def lost_decisions(self) -> list[str]:
        """The files that overrides/ has held, and no longer does."""
        lost = set(self._stored.decisions) - self._folder.decisions.ids()
        return [f"{id_}.json" for id_ in sorted(lost)]

    def note(self, grades: Mapping[str, Basis], *, forget_lost: bool = False) -> None:
        """Take in the grades as they now are, and log those that have changed."""
        run, stored, changes = self._folder.run, self._stored, []
        for name, basis in grades.items():
            old = stored.grades.pop(name, None) or self._under_another_name(name, grades)
            stored.grades[name] = basis
            if old is None and stored.complete:
                why = "a new hand-in" if basis.attempt else DECISION
                changes.append(GradeChange(name, NOTHING, basis.grade, why))
            elif old and (old.grade != basis.grade or old.attempts < basis.attempts):
                why = "; ".join(basis.reasons(old)) or _otherwise(old, basis)
                changes.append(GradeChange(name, old.grade, basis.grade, why))
        former = {old for name in run.submissions for old in run.owners.get(name, Owner()).was}
        for name in stored.grades.keys() - grades.keys() - run.submissions.keys() - former:
            old = stored.grades.pop(name)
            why = "it is no longer in the class" if old.attempt else f"{DECISION} was taken back"
            changes.append(GradeChange(name, old.grade, NOTHING, why))
        stored.complete |= not run.waiting
        stored.untold = _joined(stored.untold, changes)
        seen = () if forget_lost else stored.decisions
        stored.decisions = sorted({*seen, *self._folder.decisions.ids()})
        self._log(changes)
        self._save()

    def _under_another_name(self, name: str, now: Collection[str]) -> Basis | None:
        """Take out the grade that a submission had when it was called otherwise, or was absent."""
        owner, grades = self._folder.run.owners.get(name, Owner()), self._stored.grades
        names = (*owner.was, *(student.name for student in owner.students))
        return next((grades.pop(old) for old in names if old in grades and old not in now), None)

    @property
    def untold(self) -> list[GradeChange]:
        return list(self._stored.untold)

    def told(self, changes: Collection[GradeChange]) -> None:
        """Forget changes that a person has now been shown."""
        shown = set(changes)
        self._stored.untold = [each for each in self._stored.untold if each not in shown]
        self._save()

    def _save(self) -> None:
        self._folder.files.write_if_changed(self._path, _STORED.dump_json(self._stored))

    def _log(self, changes: list[GradeChange]) -> None:
        if not changes:
            return
        path, now = self._folder.path / "changes.csv", f"{datetime.now():%Y-%m-%d %H:%M:%S}"
        if not path.exists():
            self._folder.files.write(path, "\ufeffwhen,submission,from,to,why\r\n")
        rows = ([now, as_text(c.name), c.before, c.after, as_text(c.why)] for c in changes)
        with writing(path), path.open("ab") as log:
            log.write(to_csv(rows).removeprefix("\ufeff").encode())


def _joined(untold: list[GradeChange], changes: list[GradeChange]) -> list[GradeChange]:
    """All the changes, where a way through a state with no grade is told as one."""
    joined, last = list(untold), {change.name: index for index, change in enumerate(untold)}
    for change in changes:
        first = joined[last[change.name]] if change.name in last else None
        if first and first.after in ("pending", "not graded"):
            why = "; ".join(dict.fromkeys([first.why, change.why]))
            joined[last[change.name]] = GradeChange(change.name, first.before, change.after, why)
        else:
            joined.append(change)
    return joined


def _otherwise(old: Basis, new: Basis) -> str:
    if old.attempts < new.attempts:
        return f"new code (attempt {new.attempts}), but attempt {new.attempt} is the best"
    return "the lab or the options changed"
