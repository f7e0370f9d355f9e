"""The folder that `grade` writes, and that `review`, `override` and `export` read.

    class.json      the latest run: the lab, its submissions, who has not handed in
    results/        what the grader computed, a file a submission
    overrides/      what people decided, a file a decision
    grades.csv, report.html, report/    published from the above
    .index/         which results the latest run has finished, and what has been published

A result counts only once the latest run has saved it: an older one may be of an older hand-in.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Annotated

from pydantic import StringConstraints

from labgrader.atomic import write_atomically
from labgrader.errors import GraderError, InputError
from labgrader.gradebook import decisions
from labgrader.gradebook.files import (
    FORMAT,
    file_stems,
    on_disk,
    write_if_changed,
    writing,
)
from labgrader.reports.html import page_path
from labgrader.results import Record, Result, Student, Text, read_record, read_result
from labgrader.text import decode_file, plural, printable

_Stem = Annotated[str, StringConstraints(pattern=r"^[^./\\\x00][^/\\\x00]*$")]


class ClassRun(Record):
    format: int = FORMAT
    lab: str
    title: Text
    submissions: dict[str, _Stem]  # each name's file in results/, without ".json"
    tasks: tuple[str, ...] = ()  # those that were graded
    missing: tuple[Student, ...] = ()
    notices: tuple[Text, ...] = ()


class ClassFolder:
    def __init__(self, path: Path | str) -> None:
        self.path = Path(path)
        self.index = self.path / ".index"
        self.decisions = decisions.DecisionLog(self.path / "overrides")
        self._manifest = self.path / "class.json"
        self._journal = self.index / "finished"

    @cached_property
    def run(self) -> ClassRun:
        if not self._manifest.is_file():
            raise InputError(
                f"{self.path}: not a graded class (it has no class.json). "
                "Give the folder that `labgrader grade --out` wrote."
            )
        return read_record(self._manifest, ClassRun, FORMAT)

    def graded_tasks(self, lab: str) -> tuple[str, ...]:
        """The tasks of `lab` that the folder holds results of."""
        has_results = self._manifest.is_file() and any(self.path.glob("results/*.json"))
        return self.run.tasks if has_results and self.run.lab == lab else ()

    def begin(
        self,
        lab: str,
        title: str,
        names: Iterable[str],
        missing: Iterable[Student] = (),
        notices: Iterable[str] = (),
        tasks: Iterable[str] = (),
    ) -> None:
        """Start a run. Each of `names` is ungraded until its result is saved."""
        earlier: dict[str, str] = {}
        if self._manifest.is_file():
            if self.run.lab != lab:
                raise InputError(
                    f"{self.path}: holds the grades of the lab {self.run.lab}. "
                    f"Give {lab} a folder of its own."
                )
            earlier = self.run.submissions
        stems = file_stems(map(printable, names), earlier)
        write_atomically(self._journal, "")
        notes = list(notices)
        if gone := [name for name in earlier if name not in stems]:
            self._set_aside(earlier[name] for name in gone)
            notes.append(
                f"{plural(len(gone), 'submission')} of the run before, not in this one, "
                f"went to results/earlier/ and will not be counted: {', '.join(gone)}"
            )
        self.run = ClassRun(
            lab=lab,
            title=title,
            submissions=stems,
            tasks=tuple(tasks),
            missing=tuple(missing),
            notices=tuple(notes),
        )
        write_if_changed(self._manifest, self.run.model_dump_json(indent=1) + "\n")

    def _set_aside(self, stems: Iterable[str]) -> None:
        aside = self.path / "results" / "earlier"
        with writing(aside):
            aside.mkdir(parents=True, exist_ok=True)
            for stem in stems:
                if (path := aside.parent / on_disk(f"{stem}.json")).exists():
                    path.replace(aside / path.name)
                (self.path / on_disk(page_path(stem))).unlink(missing_ok=True)

    def save(self, result: Result) -> None:
        """Store a computed result, and count it as part of this run."""
        if result.submission not in self.run.submissions:
            raise GraderError(f"{self.path}: {result.submission} is not part of this run")
        write_if_changed(self.result_path(result.submission), result.to_json())
        with writing(self._journal), self._journal.open("a", encoding="utf-8") as journal:
            journal.write(self.run.submissions[result.submission] + "\n")

    def result_path(self, name: str) -> Path:
        return self.path / "results" / on_disk(f"{self.run.submissions[name]}.json")

    def page_path(self, name: str) -> Path:
        return self.path / on_disk(page_path(self.run.submissions[name]))

    def finished(self) -> list[str]:
        """The submissions of the latest run that have their result."""
        stems = self.run.submissions
        try:
            saved = set(decode_file(self._journal.read_bytes()).split("\n")[:-1])
        except FileNotFoundError:  # the folder was copied without its hidden files
            saved = set(stems.values())
        except OSError as error:
            raise InputError(f"{self._journal}: {error.strerror}") from error
        return [name for name in stems if stems[name] in saved and self.result_path(name).exists()]

    def computed(self, name: str) -> Result:
        """One result as the grader gave it."""
        result = read_result(self.result_path(name))
        if result.submission != name:
            raise InputError(
                f"{self.result_path(name)}: holds the result of {result.submission}, not of {name}"
            )
        return result

    def result(self, name: str) -> Result:
        """One result, with its overrides."""
        return decisions.apply(self.computed(name), self.decisions.standing().get(name, {}))

    def results(self) -> Iterator[Result]:
        """Every result of the latest run, with its overrides, read one at a time."""
        standing = self.decisions.standing()
        for name in self.finished():
            yield decisions.apply(self.computed(name), standing.get(name, {}))
