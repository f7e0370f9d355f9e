"""Which entries of the cache belong to which source, so that they can travel with it."""

from __future__ import annotations

from collections.abc import Collection

from labgrader.grading.handin import HandIn
from labgrader.store import Store, digest


class RecordingStore:
    """A store that notes which keys were written."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._written: list[str] = []

    def get(self, key: str) -> bytes | None:
        return self._store.get(key)

    def __setitem__(self, key: str, value: bytes) -> None:
        self._store[key] = value
        self._written.append(key)

    def take_written(self) -> list[str]:
        written, self._written = self._written, []
        return written


def file_under(store: Store, hand_in: HandIn, keys: Collection[str]) -> None:
    """Remember that these entries were made in grading this hand-in's sources."""
    for index in _indexes(hand_in) if keys else ():
        store[index] = " ".join(sorted({*_listed(store, index), *keys})).encode()


def entries_for(store: Store, hand_in: HandIn) -> dict[str, bytes]:
    keys = {key for index in _indexes(hand_in) for key in _listed(store, index)}
    return {key: value for key in keys if (value := store.get(key))}


def _indexes(hand_in: HandIn) -> set[str]:
    choices = filter(None, hand_in.choices.values())
    return {digest("index", bundle.sha256) for choice in choices for bundle in choice.bundles}


def _listed(store: Store, index: str) -> list[str]:
    return (store.get(index) or b"").decode().split()
