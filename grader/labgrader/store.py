"""Things worth keeping between runs, by a key that covers all that decides them."""

from __future__ import annotations

import contextlib
import hashlib
import os
from pathlib import Path
from typing import Protocol

from labgrader.atomic import write_atomically
from labgrader.errors import GraderError, InputError


def digest(*parts: object) -> str:
    hashed = hashlib.sha256()
    for part in parts:
        data = part if isinstance(part, bytes) else repr(part).encode()
        hashed.update(b"%d:" % len(data) + data)
    return hashed.hexdigest()


class Store(Protocol):
    def get(self, key: str, /) -> bytes | None: ...

    def __setitem__(self, key: str, value: bytes, /) -> None: ...


class FolderStore:
    """Safe for many processes at once. It only saves time, so it never raises."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def get(self, key: str) -> bytes | None:
        try:
            with open(f"{self._folder}/{key[:2]}/{key}", "rb") as file:
                stored = file.read()
        except OSError:
            return None
        # A power cut can leave a file with the right name and the wrong content.
        return stored[32:] if hashlib.sha256(stored[32:]).digest() == stored[:32] else None

    def __setitem__(self, key: str, value: bytes) -> None:
        with contextlib.suppress(GraderError, InputError):
            write_atomically(self._folder / key[:2] / key, hashlib.sha256(value).digest() + value)


class HeldStore:
    """Keeps new entries to itself until `release`, since they may come of a faulty machine."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self.held: dict[str, bytes] = {}

    def get(self, key: str) -> bytes | None:
        return self.held[key] if key in self.held else self._store.get(key)

    def __setitem__(self, key: str, value: bytes) -> None:
        self.held[key] = value

    def release(self) -> None:
        while self.held:
            key, value = self.held.popitem()
            self._store[key] = value


def user_cache() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "labgrader")
