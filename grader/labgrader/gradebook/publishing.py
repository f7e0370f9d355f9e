"""Bringing grades.csv and the report up to date, at a cost that follows what has changed."""

from __future__ import annotations

import functools
from collections.abc import Collection, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from pathlib import Path

from labgrader.gradebook import similarity as similar
from labgrader.gradebook.changes import GradeChange, Ledger
from labgrader.gradebook.files import digest, on_disk, signature, signatures, writing
from labgrader.gradebook.folder import ClassFolder
from labgrader.gradebook.index import Index
from labgrader.gradebook.sharing import holds
from labgrader.reports import html
from labgrader.reports.csv_grades import class_table
from labgrader.reports.overview import Overview, Summary

_PAGES_FOR_A_PROCESS = 8  # fewer are written sooner than a process starts


def overview(folder: ClassFolder) -> Overview:
    """The class as it now stands. Nothing is written."""
    return Index(folder).update()


def similar_pairs(folder: ClassFolder) -> list[html.Pair] | None:
    """The similar pairs that are still open; None if the class has not been compared."""
    index = Index(folder)
    index.update()
    return similar.open_pairs(folder, index.known.comparison, index.code)


def refresh(folder: ClassFolder) -> Overview:
    """Publish, and return the class as it now stands."""
    folder.run  # noqa: B018 - nothing may be written to a folder that holds no class
    fresh = ClassFolder(folder.path)  # a run may have begun meanwhile
    fresh.decisions = folder.decisions
    return Publisher(fresh).publish()


class Publisher:
    """Publishers take turns, so that the last to write has seen every decision."""

    def __init__(self, folder: ClassFolder, jobs: int = 1) -> None:
        self._folder, self._jobs, self._index = folder, jobs, Index(folder)
        self._pairs: list[html.Pair] | None = None
        self._warnings: tuple[str, ...] = ()
        self.untold: list[GradeChange] = []

    def note_grades(self) -> list[str]:
        """Log the grades as they are before a run. Returns the decision files that are gone."""
        with self._turn():
            self._index.update()
            ledger = Ledger(self._folder)
            lost = ledger.lost_decisions()
            ledger.note(self._index.grades, forget_lost=True)
        return lost

    def write_table(self) -> None:
        with self._turn():
            self._write_table(self._index.update())

    def publish(self, starter: Sequence[str] | None = None) -> Overview:
        """Write all that has changed. With `starter`, the class is also compared for likeness."""
        index, known = self._index, self._index.known
        if starter is not None and not similar.installed():
            starter, self._warnings = None, (similar.NOT_INSTALLED,)
        with self._turn():
            now = index.update()
            ledger = Ledger(self._folder)
            ledger.note(index.grades)
            self.untold = ledger.untold
            self._write_table(now)
            self._write_pages()
            known.comparison = similar.update(self._folder, known.comparison, index.code, starter)
            self._pairs = similar.open_pairs(self._folder, known.comparison, index.code)
            self._write_front_page(now)
            index.save()
        return now

    def summary(self, published: Overview) -> Summary:
        return replace(
            published.summary,
            warnings=(*published.summary.warnings, *self._warnings),
            similar_pairs=None if self._pairs is None else len(self._pairs),
        )

    def told(self, changes: Collection[GradeChange]) -> None:
        """Forget changes that a person has now been shown."""
        if changes:
            with self._turn():
                Ledger(self._folder).told(changes)

    def _turn(self) -> AbstractContextManager[None]:
        busy = "another labgrader has been writing its report for ten minutes. Try again later."
        return self._folder.files.locked(self._folder.index / "lock", 600, busy)

    def _write_table(self, now: Overview) -> None:
        table, folder = class_table(now), self._folder
        if holds(folder.index / "grades.csv", table):
            self._put_back("grades.csv")
        folder.files.write_if_changed(folder.path / "grades.csv", table)

    def _put_back(self, name: str) -> None:
        """Restore a file that a run took away while it was unfinished."""
        with writing(self._folder.path / name):
            (self._folder.index / name).replace(self._folder.path / name)

    def _write_pages(self) -> None:
        folder = self._folder
        written = signatures(folder.path / "report")
        names = [
            name
            for name, entry in self._index.entries.items()
            if entry.page != written.get(on_disk(f"{folder.stems[name]}.html"))
        ]
        jobs = min(self._jobs, len(names) // _PAGES_FOR_A_PROCESS)
        done = False
        if jobs > 1:
            # A process that dies leaves its pages to the loop below.
            with suppress(BrokenExecutor), ProcessPoolExecutor(jobs) as pool:
                work = functools.partial(_write_share, folder.path)
                list(pool.map(work, (names[job::jobs] for job in range(jobs))))
                done = True
        for name in names:
            if not done:
                _write_page(folder, name)
            self._index.entries[name].page = signature(folder.page_path(name))

    def _write_front_page(self, now: Overview) -> None:
        folder, known = self._folder, self._index.known
        rows = [entry.inputs for entry in self._index.entries.values()]
        people = [[student.name for student in now.missing], now.unfinished]
        inputs = digest(rows, people, now.notices, now.title, self._pairs)
        page = folder.path / "report.html"
        if known.front_page == f"{inputs} {signature(folder.index / page.name)}":
            self._put_back(page.name)
        if known.front_page != f"{inputs} {signature(page)}":
            folder.files.write(page, html.class_page(now, folder.stems, self._pairs))
            known.front_page = f"{inputs} {signature(page)}"


def _write_share(path: Path, names: Sequence[str]) -> None:
    folder = ClassFolder(path)
    folder.decisions.update()
    for name in names:
        _write_page(folder, name)


def _write_page(folder: ClassFolder, name: str) -> None:
    result = folder.counted(folder.computed_attempts(name), folder.rulings(name))
    stem, title = folder.stems[name], folder.run.title or folder.run.lab
    folder.files.write(folder.page_path(name), html.submission_page(result, title, stem))
