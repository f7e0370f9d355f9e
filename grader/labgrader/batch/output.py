"""The folder that a run writes to: where it may lie, and that one run at a time has it."""

from __future__ import annotations

import contextlib
import os
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from labgrader.errors import InputError
from labgrader.gradebook.files import writing
from labgrader.gradebook.sharing import SharedFolder

_LOCK = ".lock"


@dataclass(frozen=True)
class OutputFolder:
    path: Path

    @property
    def cache(self) -> Path:
        return self.path / ".cache"

    @property
    def scratch(self) -> Path:
        """For an unpacked class. What a killed run leaves there, the next one removes."""
        return self.cache / "scratch"

    def apart_from(self, source: Path) -> Path:
        """What to leave out of the class so that this folder is not taken for a hand-in."""
        own, source = self.path.resolve(), source.resolve()
        if own == source:
            raise InputError(f"{self.path}: is the class itself. Give --out a folder of its own.")
        if not own.is_relative_to(source):
            return own
        ours = any(own.glob(f"{_LOCK}*")) or (own / "class.json").exists()
        if _entries(own) and not ours:
            raise InputError(
                f"{self.path}: lies in the class and may be a hand-in. Give --out a new folder."
            )
        while own.parent != source and _entries(own.parent) <= {own.name}:
            own = own.parent
        return own

    @contextlib.contextmanager
    def claimed(self) -> Iterator[None]:
        """The system drops the lock when this process ends, however it ends."""
        if any(os.path.isfile(path) for path in (self.path, *self.path.parents)):
            raise InputError(f"{self.path}: --out needs a folder, and a file is in the way.")
        is_new = not os.path.exists(self.path)
        shared = SharedFolder(self.path)
        with writing(self.path):
            shared.create()
        busy = "another `labgrader grade` is writing to it. Wait for that one to finish."
        with shared.locked(self.path / _LOCK, 0, busy):
            shutil.rmtree(self.scratch, ignore_errors=True)
            try:
                yield
            finally:
                shutil.rmtree(self.scratch, ignore_errors=True)
                if is_new and all(name.startswith(_LOCK) for name in _entries(self.path)):
                    shutil.rmtree(self.path, ignore_errors=True)


def _entries(folder: Path) -> set[str]:
    try:
        return set(os.listdir(folder))
    except OSError:
        return set()
