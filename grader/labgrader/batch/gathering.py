"""What a run is to grade: the class's hand-ins, and those that were added to it."""

from __future__ import annotations

import os
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from pathlib import Path

from labgrader.batch.output import OutputFolder
from labgrader.errors import InputError
from labgrader.gradebook import ClassFolder
from labgrader.gradebook.added import AddedFolder, Addition, Filing, added_folders
from labgrader.gradebook.late import granted
from labgrader.gradebook.manifest import ClassRun, Owner, RunSettings, student_keys
from labgrader.gradebook.recording import marks_of
from labgrader.gradebook.standing import standing
from labgrader.grading.lab import Lab
from labgrader.intake import ClassOptions, Submission, find_class, parse_extension
from labgrader.intake.names import is_expected, some
from labgrader.results import Receipt, Student


@dataclass
class Gathered:
    """`hand_ins` has, for each submission, the class's own first and then those that were added."""

    hand_ins: dict[str, list[Submission]] = field(default_factory=dict)
    owners: dict[str, Owner] = field(default_factory=dict)
    missing: list[Student] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)

    def add(self, submission: Submission, owner: Owner) -> None:
        self.hand_ins.setdefault(submission.name, []).append(submission)
        self.owners.setdefault(submission.name, owner)


class Gatherer:
    def __init__(
        self, folder: ClassFolder, before: ClassRun | None, lab: Lab, settings: RunSettings
    ) -> None:
        self._folder, self._before, self._source = folder, before, Path(settings.source)
        self._notices: list[str] = []
        self._options = ClassOptions(
            roster=self._roster(settings.roster),
            deadline=settings.due,
            late_penalty=settings.late_penalty,
            extensions={who: parse_extension(time) for who, time in settings.extensions.items()},
            granted=self._granted,
            whole_group=settings.whole_group,
            hand_in_message=lab.spec.hand_in_commit,
            commit=settings.commit,
            expected=lab.source_names,
            ignore=lab.folders,
            scratch=OutputFolder(folder.path).scratch,
        )

    def whole_class(self, source: Path) -> Gathered:
        found = find_class(source, self._class_options(source))
        gathered = Gathered(missing=list(found.missing), notices=[*self._notices, *found.notices])
        for submission in found.submissions:
            gathered.add(submission, _owner(submission))
        for added in added_folders(self._folder):
            self._add(gathered, added)
        return gathered

    def again(self, names: Collection[str]) -> Gathered:
        """The class as it is, with these submissions' hand-ins read anew."""
        gathered = self._as_before()
        options = replace(self._class_options(self._source), only=names)
        for submission in find_class(self._source, options).submissions:
            gathered.add(submission, _owner(submission))
        for added in added_folders(self._folder):
            self._add(gathered, added, names)
        return gathered

    def with_added(self, added: AddedFolder) -> Gathered:
        """The class as it is, and the hand-ins of one more folder."""
        gathered = self._as_before()
        self._add(gathered, added)
        return gathered

    def file(self, draft: AddedFolder, whose: str | None) -> tuple[dict[str, Filing], list[str]]:
        """Where each hand-in of a new copy belongs, and what is odd about them."""
        found = find_class(draft.files, replace(self._options, extensions={}))
        run, filings = self._as_before(), {}
        if whose is not None and len(found.submissions) > 1:
            names = some([each.name for each in found.submissions])
            raise InputError(f"--for names one student, and these are several hand-ins: {names}")
        for submission in found.submissions:
            filing = Filing(name=submission.name, owner=_owner(submission))
            if whose is not None:
                filing = self._filing_for(whose)
            elif submission.single_file and is_expected(submission.name, self._options.expected):
                raise InputError(f"{submission.name}: say whose it is with --for STUDENT.")
            name = _place(filing, run)
            filings[submission.name] = Filing(name=name, owner=run.owners.get(name, filing.owner))
        return filings, [] if whose else [n for n in found.notices if "only hand-in" not in n]

    def _filing_for(self, whose: str) -> Filing:
        run = self._folder.run
        if not self._options.roster and not self._folder.fitting(whose):
            return Filing(name=whose, owner=Owner(label=whose))
        name = self._folder.find(whose)
        owner = Owner(students=(run.absent[name],)) if name in run.absent else run.owners.get(name)
        return Filing(name=name, owner=owner or Owner())

    def _add(self, to: Gathered, added: AddedFolder, only: Collection[str] | None = None) -> None:
        addition: Addition = added.read()
        places = {own: _place(filing, to) for own, filing in addition.filings.items()}
        wanted = {name for name in places.values() if only is None or name in only}
        if not wanted:
            return
        owners = {n: to.owners.get(n, addition.filings[own].owner) for own, n in places.items()}
        known = {own: (name, owners[name].students) for own, name in places.items()}
        options = replace(self._options, known=known, only=wanted, handed_in=addition.handed_in)
        for submission in find_class(added.files, options).submissions:
            receipt = (submission.receipt or Receipt()).model_copy(
                update={"ways": (added.path.name,)}
            )
            to.add(replace(submission, receipt=receipt), owners[submission.name])
            present = {student_keys(student)[0] for student in submission.students}
            to.missing = [each for each in to.missing if student_keys(each)[0] not in present]

    def _as_before(self) -> Gathered:
        run = self._folder.run
        owners = {name: run.owners.get(name, Owner()) for name in run.submissions}
        return Gathered(owners=owners, missing=list(run.missing), notices=list(run.notices))

    def _class_options(self, source: Path) -> ClassOptions:
        own = OutputFolder(self._folder.path).apart_from(source)
        return replace(self._options, ignore=(own, *self._options.ignore))

    def _granted(self, name: str, students: Sequence[Student]) -> list[timedelta | datetime]:
        keys = self._before.keys_of(name) if self._before else [name]
        keys += [key for student in students for key in student_keys(student)]
        return granted(standing(self._folder.decisions.about(keys), keys, {}))

    def _roster(self, path: str) -> Path | None:
        """The roster; or if the last run's has gone since, the folder's copy of it."""
        copy = roster_copy(self._folder, path)
        was_used = self._before and self._before.settings.moved_to(self._folder.path.resolve())
        if path and was_used and was_used.roster == path and not os.access(path, os.R_OK):
            self._notices.append(f"{path} is gone or closed to you, so the copy {copy} was used.")
            return copy
        return Path(path) if path else None

    def keep_roster(self) -> None:
        if roster := self._options.roster:
            copy = roster_copy(self._folder, roster.name)
            self._folder.files.write_if_changed(copy, roster.read_bytes())


def roster_copy(folder: ClassFolder, roster: str) -> Path:
    return folder.path / f"roster-copy{Path(roster).suffix}"


def _owner(submission: Submission) -> Owner:
    return Owner(students=submission.students, label=submission.label)


def _place(filing: Filing, among: Gathered) -> str:
    """The submission that has this name, or else the only one with its students or its label."""
    if filing.name in among.owners:
        return filing.name
    marks = marks_of(filing.name, filing.owner)
    fitting = [
        name
        for name, owner in among.owners.items()
        if filing.name in owner.was or filing.owner.label == name or marks & marks_of(name, owner)
    ]
    return fitting[0] if len(fitting) == 1 else filing.name
