"""Finding a hand-in or a student by whatever a person calls them."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from labgrader.intake.people import group_key, spellings, squash
from labgrader.results import Student


class Directory:
    def __init__(self) -> None:
        self._entries: list[tuple[str, Sequence[str], Sequence[Student]]] = []

    def add(self, key: str, names: Iterable[str], students: Iterable[Student]) -> None:
        """Let `key` be found by these names, and by each student's name, email and ids."""
        self._entries.append((key, tuple(names), tuple(students)))

    def find(self, wanted: str) -> list[str]:
        """Every key that fits as written, or failing that, apart from accents, signs and order."""
        found = self._exact.get(_folded(wanted))
        if found is None:
            keys = squash(wanted), f"group {group_key(wanted)}", f"id {wanted.strip().lstrip('0')}"
            found = {key: None for each in keys for key in self._loose.get(each, ())}
        return list(found)

    @cached_property
    def _exact(self) -> dict[str, dict[str, None]]:
        index: dict[str, dict[str, None]] = {}
        for key, names, students in self._entries:
            for word in (*names, *(word for student in students for word in _words(student))):
                if word:
                    index.setdefault(_folded(word), {})[key] = None
        return index

    @cached_property
    def _loose(self) -> dict[str, dict[str, None]]:
        index: dict[str, dict[str, None]] = {}
        for key, names, students in self._entries:
            words = [f"group {group_key(name)}" for name in names if squash(name)]
            for student in students:
                words += spellings(student.name)
                words += (f"id {id_.lstrip('0')}" for id_ in student.ids.values() if id_.isdigit())
            for word in words:
                index.setdefault(word, {})[key] = None
        return index


def _words(student: Student) -> Iterator[str]:
    yield student.name
    for word in student.email, *student.ids.values():
        yield from (word, word.partition("@")[0])


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().strip()
