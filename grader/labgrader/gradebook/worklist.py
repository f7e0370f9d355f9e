"""The cases that wait for a person, kept in order at a cost that does not grow with the class."""

from __future__ import annotations

import hashlib
import re
import threading
from bisect import bisect_left, bisect_right, insort
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache

from labgrader.errors import InputError
from labgrader.gradebook import publishing
from labgrader.gradebook.folder import ClassFolder
from labgrader.reports.overview import Cell, Overview, Row
from labgrader.results import Verdict

_QUEUES_KEPT = 16

Cells = tuple[Cell, ...]  # the checks of one case
Position = tuple[tuple[int, str, int], str, str]  # an order, a submission, a check


@dataclass(frozen=True)
class Share:
    """The part of the marking that one assistant takes, and how they go through it."""

    section: str = ""
    group: str = ""
    check: str = ""  # or a whole task
    fails: bool = False  # also the grader's own fails, to look them over
    by_hand_in: bool = False  # all of one hand-in's cases together, rather than a check's
    hide_names: bool = False

    def has_row(self, row: Row) -> bool:
        in_section = not self.section or self.section in row.sections
        return in_section and (not self.group or self.group in row.groups)

    def has_cell(self, cell: Cell) -> bool:
        return self.check in ("", cell.id, cell.id.partition("/")[0])

    def cases(self, row: Row) -> Iterator[Cells]:
        """The row's cases that are this share's to decide."""
        for cells in row.cases if self.has_row(row) else ():
            first = cells[0]
            failed = self.fails and first.verdict is Verdict.FAIL and not first.overridden
            if (first.is_pending or failed) and any(map(self.has_cell, cells)):
                yield cells

    def decided(self, row: Row) -> int:
        """How many of the row's checks in this share a person has decided."""
        cells = row.cells if self.has_row(row) else ()
        return sum(c.overridden and not c.is_pending and self.has_cell(c) for c in cells)


@lru_cache(maxsize=1 << 16)
def key_of(name: str) -> str:
    """A short word for a submission that does not tell whose it is."""
    return hashlib.sha256(name.encode(errors="replace")).hexdigest()[:12]


@dataclass
class _Queue:
    positions: list[Position] = field(default_factory=list)
    decided: int = 0


class Worklist:
    """A class's rows, and a queue for each share. Call `update` first. Safe for several threads."""

    def __init__(self, folder: ClassFolder) -> None:
        self.folder = folder
        self._lock = threading.RLock()
        self._stale: set[str] | None = None  # the rows to read again; None for all
        self._queues: dict[Share, _Queue] = {}
        self.update()

    def update(self) -> None:
        """Take in what anyone has decided or graded since. Raises InputError."""
        with self._lock:
            changed = self.folder.poll()
            self._stale = None if changed is None or self._stale is None else self._stale | changed
            if self._stale is None or self._stale & self.folder.run.absent.keys():
                self._rebuild()
            for name in (self._stale or set()) & self.rows.keys():
                row = Row.of(self.folder.result(name))
                self._count(self.rows[name], -1)
                self._count(row, 1)
                self.rows[name] = row
            self._stale = set()

    def _rebuild(self) -> None:
        self._stale, self._overview = None, publishing.overview(self.folder)
        self.title = self._overview.title
        self.rows = {row.name: row for row in self._overview.rows}
        self.names = {key_of(name): name for name in (*self.rows, *self.folder.run.absent)}
        self._columns = {column.id: n for n, column in enumerate(self._overview.columns)}
        # Ranks are fixed until the next run, so that no case moves while one is deciding.
        causes = (*self._overview.queue, *self._overview.failures)
        self._ranks = {(c.check, c.verdict, c.cause): rank for rank, c in enumerate(causes)}
        self._labels = {name: f"{number:09}" for number, name in enumerate(self.rows)}
        self._alike: dict[object, set[str]] = defaultdict(set)
        self._texts: dict[str, Counter[str]] = defaultdict(
            Counter
        )  # reasons by check; "": comments
        self._queues, self._stale = {}, set()
        for row in self.rows.values():
            self._count(row, 1)

    def _count(self, row: Row, sign: int) -> None:
        """Enter a row in every index, or with -1 take it out."""
        for cells in row.cases:
            if not cells[0].overridden:
                (set.add if sign > 0 else set.discard)(self._alike[_likeness(cells)], row.name)
        said = [(cell.id, cell.why) for cell in row.cells if cell.why]
        for check, text in (*said, *(("", text) for text in row.comments)):
            self._texts[check][text] += sign
        for share, queue in self._queues.items():
            self._enter(share, queue, row, sign)

    def _enter(self, share: Share, queue: _Queue, row: Row, sign: int) -> None:
        queue.decided += sign * share.decided(row)
        for cells in share.cases(row):
            position = self._position(share, row.name, cells[0])
            if sign > 0:
                insort(queue.positions, position)
            else:
                del queue.positions[bisect_left(queue.positions, position)]

    def _queue(self, share: Share) -> _Queue:
        if share not in self._queues:
            if len(self._queues) >= _QUEUES_KEPT:
                self._queues.clear()
            queue = self._queues[share] = _Queue()
            for row in self.rows.values():
                self._enter(share, queue, row, 1)
        return self._queues[share]

    def _position(self, share: Share, name: str, cell: Cell) -> Position:
        label = key_of(name) if share.hide_names else self._labels[name]
        column = self._columns.get(cell.id, -1)
        rank = self._ranks.get((cell.id, cell.verdict, cell.cause), len(self._ranks))
        return (0 if share.by_hand_in else rank, label, column), name, cell.id

    def position(self, share: Share, name: str, check: str) -> Position | None:
        """Where a check's case stands in the share's order, whether it is open or not."""
        with self._lock:
            row = self.rows.get(name)
            cells = row and (self._case(row, check) or [c for c in row.cells if c.id == check])
            return self._position(share, name, cells[0]) if cells else None

    def following(self, share: Share, at: Position | None, step: int = 1) -> Position | None:
        """The open case after `at` (before it, with -1), going round at the end."""
        with self._lock:
            positions = self._queue(share).positions
            if not positions or at is None:
                return positions[0] if positions else None
            index = bisect_right(positions, at) if step > 0 else bisect_left(positions, at) - 1
            return positions[index % len(positions)]

    def is_open(self, share: Share, position: Position) -> bool:
        with self._lock:
            _, name, check = position
            cases = share.cases(self.rows[name]) if name in self.rows else ()
            return any(cells[0].id == check for cells in cases)

    def positions(self, share: Share) -> list[Position]:
        with self._lock:
            return list(self._queue(share).positions)

    def progress(self, share: Share) -> tuple[int, int]:
        """How many cases are left in a share, and how many checks have been decided."""
        with self._lock:
            queue = self._queue(share)
            return len(queue.positions), queue.decided

    def alike(self, share: Share, name: str, check: str) -> list[str]:
        """The undecided others in the share with this case's verdict, for the same cause."""
        with self._lock:
            cells = self._case(self.rows[name], check) if name in self.rows else ()
            if not cells or cells[0].overridden or cells[0].verdict is Verdict.SKIPPED:
                return []
            others = self._alike[_likeness(cells)] - {name}
            if share.section or share.group:
                others = {other for other in others if share.has_row(self.rows[other])}
            return sorted(others)

    def used(self, check: str = "", most: int = 200) -> list[str]:
        """The reasons given for a check, or without one the comments, commonest first."""
        with self._lock:
            return [text for text, count in self._texts[check].most_common(most) if count > 0]

    def overview(self) -> Overview:
        with self._lock:
            return replace(self._overview, rows=tuple(self.rows.values()))

    def choices(self) -> dict[str, list[str]]:
        """What a share can be narrowed to: each section, group, task and check."""
        with self._lock:
            rows, tasks = self.rows.values(), [check.partition("/")[0] for check in self._columns]
            return {
                "section": sorted({each for row in rows for each in row.sections}, key=_in_order),
                "group": sorted({each for row in rows for each in row.groups}, key=_in_order),
                "check": [*dict.fromkeys(tasks), *self._columns],
            }

    def vet(self, share: Share) -> None:
        """Raises InputError if the share names what the class does not have."""
        for part, known in self.choices().items():
            if (wanted := getattr(share, part)) and wanted not in known:
                has = f"It has: {', '.join(known[:40])}" if known else "It has none."
                raise InputError(f"{self.folder.path}: the class has no {part} {wanted}. {has}")

    @staticmethod
    def _case(row: Row, check: str) -> Cells:
        return next((cells for cells in row.cases if any(c.id == check for c in cells)), ())


def _likeness(cells: Cells) -> object:
    return tuple(cell.id for cell in cells), cells[0].verdict, cells[0].cause


def _in_order(name: str) -> str:
    """A key by which `group-9` comes before `group-10`."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), name.casefold())
