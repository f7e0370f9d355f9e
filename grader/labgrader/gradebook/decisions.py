"""People's decisions, kept apart from what the grader computes.

Each decision is a file of its own that is never rewritten. So assistants need no lock, the whole
history stays, and two copies of the folder are merged by copying the files.
"""

from __future__ import annotations

import os
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

from pydantic import AwareDatetime, Field

from labgrader.errors import InputError
from labgrader.formats import read_stored
from labgrader.gradebook.actions import Action, Mark, Reset
from labgrader.gradebook.files import FORMAT
from labgrader.gradebook.sharing import SharedFolder
from labgrader.results import Points, Record, Text, Verdict, validated

_REMEDY = (
    "No grade can be given without it. Have its owner make it readable, restore it from a copy, "
    "or move it away and decide again."
)


class Seen(Record):
    """One hand-in as it was when a decision was made."""

    code: dict[str, str] = {}  # by task, a hash of what was handed in
    shares: dict[str, float] = {}  # by case, the share of the points that the grader gave
    attempt: int = 0


class Decision(Record):
    format: int = FORMAT
    id: str
    actions: tuple[Action, ...]
    why: Text
    who: Text
    when: AwareDatetime
    order: AwareDatetime  # `when`, or just after what its maker had seen if a clock was wrong
    submissions: dict[str, Seen]
    replaces: tuple[str, ...] | None = ()  # the decisions on its cases that its maker had seen
    reused: tuple[str, ...] = ()  # check ids that were also another check's earlier name

    def describe(self) -> str:
        """What was decided, in one line."""
        return "; ".join(action.describe() for action in self.actions)


class _FirstFormat(Record):
    """A decision in format 1: a verdict on one check, ordered by a running number."""

    number: int
    check: str
    verdict: Verdict | None
    points: Points = Field(ge=0, allow_inf_nan=False)
    out_of: Points = Field(ge=0, allow_inf_nan=False)
    why: Text
    who: Text
    when: AwareDatetime
    submissions: dict[str, str]

    def upgraded(self, name: str, order: datetime) -> Decision:
        task = self.check.partition("/")[0]
        action: Action = Reset(case=self.check)
        if self.verdict:
            action = Mark(
                check=self.check, verdict=self.verdict, points=self.points, out_of=self.out_of
            )
        return Decision(
            id=name,
            actions=(action,),
            why=self.why,
            who=self.who,
            when=self.when,
            order=order,
            submissions={key: Seen(code={task: code}) for key, code in self.submissions.items()},
            replaces=None,
        )


class DecisionLog:
    """Every decision in overrides/. Each file is read once. Safe for several threads."""

    def __init__(self, folder: SharedFolder) -> None:
        self._folder, self.path = folder, folder.path / "overrides"
        self._lock = threading.RLock()
        self._files: dict[str, Decision | _FirstFormat] = {}
        self._about: dict[str, dict[str, Decision]] = {}  # by submission, then by id
        self._touched: set[str] = set()
        self._thread = threading.local()

    @contextmanager
    def held(self) -> Iterator[None]:
        """Update once, and in this thread not again until the block ends."""
        self.update()
        was_held, self._thread.held = getattr(self._thread, "held", False), True
        try:
            yield
        finally:
            self._thread.held = was_held

    def update(self) -> None:
        """Take in what has been decided since. Raises InputError if any of it cannot be read."""
        if getattr(self._thread, "held", False):
            return
        with self._lock:
            names = set(self._names(""))
            new = {name: self._read(name) for name in sorted(names - self._files.keys())}
            lost = len(self._files) + len(new) > len(names)
            self._files |= new
            fresh = [each for each in new.values() if isinstance(each, Decision)]
            if lost or len(fresh) < len(new):
                self._files = {name: self._files[name] for name in sorted(names)}
                self._touched |= self._about.keys()
                self._about = {}
                fresh = [each for each in self._files.values() if isinstance(each, Decision)]
                fresh += self._upgraded()
            for decision in fresh:
                self._file(decision)

    def _file(self, decision: Decision) -> None:
        self._touched |= decision.submissions.keys()
        for key in decision.submissions:
            self._about.setdefault(key, {})[decision.id] = decision

    def about(self, keys: Iterable[str]) -> list[Decision]:
        """The decisions filed under any of the keys, oldest first, as of the last update."""
        with self._lock:
            found = {id_: each for key in keys for id_, each in self._about.get(key, {}).items()}
        return sorted(found.values(), key=lambda decision: (decision.order, decision.id))

    def keys(self) -> list[str]:
        """All that decisions are filed under, as of the last update."""
        with self._lock:
            return list(self._about)

    def ids(self) -> set[str]:
        with self._lock:
            return {id_ for decisions in self._about.values() for id_ in decisions}

    def take_touched(self) -> set[str]:
        """The keys whose decisions have changed since this was last called."""
        with self._lock:
            touched, self._touched = self._touched, set()
        return touched

    def add(self, decision: Decision) -> None:
        text = decision.model_dump_json(indent=1) + "\n"
        self._folder.write(self.path / f"{decision.id}.json", text, durable=True)
        with self._lock:
            self._files[f"{decision.id}.json"] = decision
            self._file(decision)

    def _names(self, below: str) -> Iterator[str]:
        """Folders are searched too: `cp -r` puts one copy's overrides/ inside the other's."""
        folder = self.path / below
        try:
            names = os.listdir(folder)
        except OSError as error:
            if isinstance(error, FileNotFoundError) and not folder.is_symlink():
                return
            raise InputError(f"{folder}: {error.strerror}. {_REMEDY}") from error
        yield from [below + name for name in names if name[-5:] == ".json" and name[0] != "."]
        for name in [name for name in names if name[-5:] != ".json" and name[0] != "."]:
            if (folder / name).is_dir() and not (folder / name).is_symlink():
                yield from self._names(f"{below}{name}/")

    def _read(self, name: str) -> Decision | _FirstFormat:
        path = self.path / name
        try:
            stored = read_stored(path, FORMAT)
            if stored["format"] == 1:
                return validated(path, _FirstFormat, stored)
            return validated(path, Decision, stored)
        except InputError as error:
            raise InputError(f"{error}. {_REMEDY}") from error

    def _upgraded(self) -> list[Decision]:
        """Numbers order them, unless two are equal: then copies were merged, and times do."""
        old = {
            Path(name).stem: each
            for name, each in self._files.items()
            if isinstance(each, _FirstFormat)
        }
        merged = len({each.number for each in old.values()}) < len(old)
        upgraded: list[Decision] = []
        for name, each in sorted(old.items(), key=lambda item: item[1].number):
            order = each.when if merged or not upgraded else max(each.when, upgraded[-1].order)
            upgraded.append(each.upgraded(name, order))
        return upgraded
