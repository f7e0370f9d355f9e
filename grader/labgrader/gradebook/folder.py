"""A class folder, as it is read.

    class.json          the settings of the last run, and who is in the class
    results/            each submission's latest attempt, as the grader computed it
    attempts/           its earlier attempts
    added/              copies of what `add` was given
    overrides/          what people decided, a file a decision
    unfinished.txt      only while a run is unfinished: the results that it has saved
    announced.json, changes.csv         the grades as they were last told, and every change
    grades.csv, report.html, report/    published from the above
    .index/, .cache/    only save time

A result counts only once the latest run has saved it: an older one may be of an older hand-in.
"""

from __future__ import annotations

import os
from contextlib import suppress
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path

from labgrader.errors import InputError
from labgrader.formats import read_stored
from labgrader.gradebook import attempts, upgrade
from labgrader.gradebook.actions import GRADE
from labgrader.gradebook.decisions import Decision, DecisionLog
from labgrader.gradebook.files import FORMAT, digest, file_stems, on_disk, signature
from labgrader.gradebook.joining import joined
from labgrader.gradebook.manifest import ClassRun
from labgrader.gradebook.sharing import SharedFolder
from labgrader.gradebook.standing import Standing, code_of, standing
from labgrader.intake.directory import Directory
from labgrader.reports.html import page_path
from labgrader.results import Result, read_record, read_result
from labgrader.text import decode_file, printable


class ClassFolder:
    def __init__(self, path: Path | str) -> None:
        self.path = Path(path)
        self.files = SharedFolder(self.path)
        self.index = self.path / ".index"
        self.manifest, self.journal = self.path / "class.json", self.path / "unfinished.txt"
        self.decisions = DecisionLog(self.files)
        self.mended: dict[str, None] = {}  # a sentence on each damaged file that was worked round
        self._polled = self._state()

    @cached_property
    def run(self) -> ClassRun:
        """What class.json says, or the spare copy if that is damaged."""
        spare = self.index / "class.json"
        if not (os.path.exists(self.manifest) or os.path.exists(spare)):
            raise InputError(
                f"{self.path}: not a graded class (it has no class.json). "
                "Give the folder that `labgrader grade --out` wrote."
            )
        try:
            return self._read_run(self.manifest)
        except InputError as error:
            if not is_damaged(self.manifest):
                raise
            with suppress(InputError):
                run = self._read_run(spare)
                self.mended[f"{self.manifest} was damaged, and its spare copy was used."] = None
                return run
            raise InputError(
                f"{error}. Run `labgrader grade` again, with your options: it makes the file anew, "
                "and keeps decisions and attempts."
            ) from error

    def _read_run(self, path: Path) -> ClassRun:
        run = read_record(path, ClassRun, FORMAT)
        return upgrade.upgraded(run, self.path) if run.format < FORMAT else run

    def reread(self) -> None:
        """Forget class.json, which a run has written anew."""
        for name in "run", "stems", "_directory":
            self.__dict__.pop(name, None)

    @cached_property
    def stems(self) -> dict[str, str]:
        """The name of each submission's files, and of each absent student's."""
        return self.run.submissions | file_stems(self.run.absent, self.run.submissions)

    def result_path(self, name: str) -> Path:
        return self.path / "results" / on_disk(f"{self.stems[name]}.json")

    def page_path(self, name: str) -> Path:
        return self.path / on_disk(page_path(self.stems[name]))

    def attempts_path(self, name: str) -> Path:
        return self.path / "attempts" / on_disk(self.stems[name])

    def unfinished(self) -> set[str]:
        """The submissions that a run has set out to grade, and has not saved."""
        if not self.run.waiting:
            return set()
        try:
            saved = set(decode_file(self.journal.read_bytes()).split("\n")[1:-1])
        except OSError:
            saved = set()
        return {name for name in self.run.waiting if self.stems[name] not in saved}

    def finished(self) -> list[str]:
        """The submissions that have their result, then the absent who have been given a grade."""
        self.decisions.update()
        waiting = self.unfinished()
        graded = [name for name in self.run.absent if GRADE in self.rulings(name)]
        return [name for name in self.run.submissions if name not in waiting] + graded

    def find(self, wanted: str) -> str:
        """The submission or absent student that a name, id, login or email stands for."""
        wanted = printable(wanted)
        fitting = self.fitting(wanted)
        if len(fitting) == 1:
            return fitting[0]
        if fitting:
            raise InputError(f"{self.path}: {wanted} could be any of: {', '.join(fitting)}")
        close = get_close_matches(wanted, list(self.stems), 3)
        guess = f" Did you mean {' or '.join(close)}?" if close else ""
        raise InputError(f"{self.path}: no submission or student is named {wanted}.{guess}")

    def fitting(self, wanted: str) -> list[str]:
        """Every submission and absent student that `wanted` may stand for."""
        if wanted in self.stems:
            return [wanted]
        return self.run.names_by_key.get(wanted) or self._directory.find(wanted)

    @cached_property
    def _directory(self) -> Directory:
        directory = Directory()
        for name, stem in self.run.submissions.items():
            directory.add(name, [name, stem], ())
            if owner := self.run.owners.get(name):
                groups = (student.group for student in owner.students)
                directory.add(name, [owner.label, *owner.was, *groups], owner.students)
        for name, student in self.run.absent.items():
            directory.add(name, [], [student])
        return directory

    def computed(self, name: str) -> Result:
        """A submission's latest attempt, as the grader gave it."""
        run = self.run
        if name in run.absent:
            return Result(
                lab=run.lab,
                submission=name,
                checks=tuple(c.model_copy(update={"summary": _NO_HAND_IN}) for c in run.checks),
                scheme=run.scheme,
                students=(run.absent[name],),
                attempt=0,
            )
        path = self.result_path(name)
        try:
            if not path.is_file():
                raise InputError(f"{path}: there is no such file")
            result = read_result(path)
        except InputError as error:
            raise InputError(f"{error}. `labgrader regrade` makes it anew.") from error
        if result.submission != name:
            raise InputError(f"{path}: holds the result of {result.submission}, not of {name}")
        return result

    def computed_attempts(self, name: str) -> list[Result]:
        """Every attempt as the grader gave it, oldest first."""
        latest, earlier = self.computed(name), []
        for path in self.attempts_path(name).glob("[!.]*.json") if latest.attempt > 1 else ():
            try:
                earlier.append(read_result(path).model_copy(update={"submission": name}))
            except InputError as error:
                raise InputError(
                    f"{error}. Restore this attempt from a copy, or remove it to go on without."
                ) from error
        earlier = [each for each in earlier if each.attempt < latest.attempt]
        return [*sorted(earlier, key=lambda result: result.attempt), latest]

    def result(self, name: str) -> Result:
        """The attempt that counts, with the decisions about it."""
        self.decisions.update()
        return self.counted(self.computed_attempts(name), self.rulings(name))

    def counted(self, computed: list[Result], rulings: Standing) -> Result:
        """The one of a submission's attempts that counts, with the decisions about it."""
        shown = self._joined(computed, rulings)
        return attempts.best(shown, rulings) if self.run.attempts == "best" else shown[-1]

    def _joined(self, computed: list[Result], rulings: Standing) -> list[Result]:
        latest, shown = computed[-1], list[Result]()
        for each in computed:
            result = joined(each, latest, rulings, self.run.settings)
            since = tuple(attempts.differences(shown[-1], result)) if shown else ()
            update = {"attempts": latest.attempt, "since_last": since, "students": latest.students}
            shown.append(result.model_copy(update=update))
        return shown

    def history(self, name: str) -> list[Decision]:
        """Every decision that was ever made about a submission, oldest first."""
        self.decisions.update()
        return self.decisions.about(self.run.keys_of(name))

    def standing(self, name: str) -> dict[str, Decision]:
        """The decision in force in each case."""
        self.decisions.update()
        return {case: rulings[-1].decision for case, rulings in self.rulings(name).items()}

    def rulings(self, name: str) -> Standing:
        """What stands about a submission, as of the last update of the decisions."""
        keys = self.run.keys_of(name)
        return standing(self.decisions.about(keys), keys, self.run.renames)

    def stamp(self, name: str) -> str:
        """Tells `decide` what its caller has been shown: the code, and the decisions so far."""
        code = digest(code_of(self.computed(name)))[:12]
        return ".".join([code, *(decision.id[-8:] for decision in self.history(name))])

    def poll(self) -> set[str] | None:
        """Whose decisions have changed since the last poll. None: a run has changed the folder."""
        self.decisions.update()
        touched, state = self.decisions.take_touched(), self._state()
        if state != self._polled:
            self._polled = state
            self.reread()
            return None
        return {name for key in touched for name in self.run.names_by_key.get(key, ())}

    def _state(self) -> tuple[str, str]:
        return signature(self.manifest), signature(self.journal)


_NO_HAND_IN = "Nothing was handed in."


def is_damaged(path: Path) -> bool:
    """Whether a file that did not open is at fault itself: not closed to us, nor too new."""
    if os.path.exists(path) and not os.access(path, os.R_OK):
        return False
    try:
        return bool(read_stored(path, 10**9)["format"] <= FORMAT)
    except InputError:
        return True
