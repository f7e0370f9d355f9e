"""Each submission's row, remembered so that only what has changed is read again.

.index/rows.json is only a cache: without it every result is read. One is in memory at a time.
"""

from __future__ import annotations

import functools
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from labgrader.errors import InputError
from labgrader.gradebook.actions import Mark
from labgrader.gradebook.changes import Basis
from labgrader.gradebook.files import digest, on_disk, signatures
from labgrader.gradebook.folder import ClassFolder
from labgrader.gradebook.similarity import Comparison
from labgrader.gradebook.standing import Standing, standing
from labgrader.reports.overview import Cell, Overview, Row


@dataclass
class IndexEntry:
    inputs: str
    row: Row
    basis: Basis
    warnings: tuple[str, ...]
    page: str = ""  # the signature of its page, once that is written
    cells: tuple[int, ...] = ()  # in the file, the row's cells: most are alike through the class


@dataclass
class _Stored:
    program: str
    front_page: str = ""  # a digest of what it was made from, and its signature
    entries: dict[str, IndexEntry] = field(default_factory=dict)
    cells: list[Cell] = field(default_factory=list)
    comparison: Comparison | None = None


_STORED = TypeAdapter(_Stored)


class Index:
    def __init__(self, folder: ClassFolder) -> None:
        self.folder, self._path = folder, folder.index / "rows.json"
        self.known = _Stored(_program())
        self.entries: dict[str, IndexEntry] = {}  # of those that are finished
        self.warnings: list[str] = []  # about damaged files and decisions
        with suppress(OSError, ValidationError, IndexError):
            stored = _STORED.validate_json(self._path.read_bytes())
            if stored.program == self.known.program:
                for entry in stored.entries.values():
                    cells = tuple(map(stored.cells.__getitem__, entry.cells))
                    entry.row = replace(entry.row, cells=cells)
                self.known = stored

    @property
    def grades(self) -> dict[str, Basis]:
        return {name: entry.basis for name, entry in self.entries.items()}

    @property
    def code(self) -> dict[str, str]:
        """A digest of the code that counts, for each that has any."""
        return {name: basis.code for name, basis in self.grades.items() if basis.attempt}

    def update(self) -> Overview:
        """Read what has changed, and return the class as it now stands. Nothing is written."""
        folder, run, finished = self.folder, self.folder.run, self.folder.finished()
        results, earlier = (signatures(folder.path / each) for each in ("results", "attempts"))
        settings = str(run.settings.due), run.settings.zone, float(run.settings.late_penalty)
        common = digest(run.title, run.attempts, run.renames, settings)
        self.entries, notices = {}, []
        for name in finished:
            stem = on_disk(folder.stems[name])
            parts = [
                common,
                results.get(f"{stem}.json") or digest(run.checks, run.absent.get(name)),
            ]
            parts += (decision.id for decision in folder.decisions.about(run.keys_of(name)))
            parts += (
                sorted(signatures(folder.attempts_path(name)).values()) if stem in earlier else ()
            )
            entry, inputs = self.known.entries.get(name), " ".join(parts)
            try:
                if entry is None or entry.inputs != inputs:
                    entry = self.known.entries[name] = self._entry(name, inputs)
            except InputError as error:
                notices.append(str(error))
                continue
            self.entries[name] = entry
            notices += entry.warnings
        self.warnings = [*folder.mended, *notices, *self._strays()]
        unfinished = tuple(name for name in run.submissions if name not in self.entries)
        return Overview(
            title=run.title or run.lab,
            rows=tuple(entry.row for entry in self.entries.values()),
            unfinished=unfinished,
            missing=tuple(each for name, each in run.absent.items() if name not in self.entries),
            notices=(*self.warnings, *run.notices),
            owners={name: run.owners[name].students for name in unfinished if name in run.owners},
        )

    def save(self) -> None:
        numbers: dict[Cell, int] = {cell: number for number, cell in enumerate(self.known.cells)}
        entries = {}
        for name, entry in self.known.entries.items():
            if not entry.cells:
                entry.cells = tuple(numbers.setdefault(c, len(numbers)) for c in entry.row.cells)
            if name in self.folder.stems:
                entries[name] = replace(entry, row=replace(entry.row, cells=()))
        self.known.cells = list(numbers)
        stored = replace(self.known, entries=entries)
        self.folder.files.write_if_changed(self._path, _STORED.dump_json(stored))

    def _entry(self, name: str, inputs: str) -> IndexEntry:
        attempts, rulings = self.folder.computed_attempts(name), self.folder.rulings(name)
        result = self.folder.counted(attempts, rulings)
        row = Row.of(result)
        computed = next(each for each in attempts if each.attempt == result.attempt)
        basis = Basis.of(row, computed, attempts[-1].attempt, rulings)
        return IndexEntry(inputs, row, basis, tuple(_clashes(name, rulings)))

    def _strays(self) -> Iterator[str]:
        """A notice for each decision that fits nobody in the class."""
        run, log = self.folder.run, self.folder.decisions
        for key in log.keys():  # noqa: SIM118 - it is no dict
            if key not in run.names_by_key:
                for *_, ruling in standing(log.about([key]), [key], run.renames).values():
                    yield (
                        f"A decision fits no hand-in: {key}, {ruling.action.describe()} "
                        f"({ruling.by}). It counts again if the hand-in comes back; "
                        f"to drop it, move overrides/{ruling.decision.id}.json away."
                    )


def _clashes(name: str, rulings: Standing) -> Iterator[str]:
    """A warning for each case that two people decided differently, unaware of each other."""
    for case, made in rulings.items():
        last, known = made[-1], made[-1].decision.replaces
        for other in made[-2:-1] if known is not None else ():
            if other.decision.id not in (known or ()) and other.action != last.action:
                theirs = other.action.describe() if isinstance(other.action, Mark) else case
                yield (
                    f"{name}: decided twice, apart. The later counts: {last.action.describe()} "
                    f"({last.by}), and not {theirs} ({other.by}). Decide it again to confirm."
                )


@functools.cache
def _program() -> str:
    """A digest of the code that makes rows and pages."""
    package = Path(__file__).parents[1]
    paths = [*package.glob("gradebook/*.py"), *package.glob("reports/**/*.*")]
    return digest([path.read_bytes() for path in sorted(paths) if path.suffix != ".pyc"])
