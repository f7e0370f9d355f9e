"""Which row of a gradebook's sheet is which student. In doubt, none: a person is told instead."""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from labgrader.results import Student

_SYSTEMS = ("canvas", "moodle", "sis", "login")


@dataclass(frozen=True)
class Person:
    """A student as the sheet knows them."""

    student: Student
    group: str = ""


@dataclass(frozen=True)
class Matches:
    submissions: dict[int, str]  # by index of the person
    problems: list[tuple[str, str]]  # a submission, and why some or all of it has no row


def match(people: Sequence[Person], handed_in: Mapping[str, Sequence[Student]]) -> Matches:
    index = _Index(people)
    claims: dict[int, dict[str, None]] = defaultdict(dict)
    problems = []
    for name, students in handed_in.items():
        answers = [(student.name, *index.find(student)) for student in students]
        for whose, found, problem in answers or [(name, *index.find_name(name))]:
            for person in found:
                claims[person][name] = None
            if problem:
                problems.append((name, problem if whose == name else f"{whose} {problem}"))
    for person, names in claims.items():
        if len(names) > 1:
            twice = f"{people[person].student.name} is in several submissions: {', '.join(names)}"
            problems += [(name, twice) for name in names]
    single = {person: next(iter(names)) for person, names in claims.items() if len(names) == 1}
    return Matches(single, problems)


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().strip()


def _id(text: str) -> str:
    """Spreadsheets drop the zeros that a number starts with."""
    text = _folded(text)
    return text.lstrip("0") or text if text.isdigit() else text


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", _folded(name))


def _name_keys(name: str) -> list[tuple[str, str]]:
    """A name in any order of its words, and as Canvas runs them together in a file name."""
    return [("name", " ".join(sorted(_words(name)))), ("joined", "".join(_words(name)))]


def _group_key(name: str) -> tuple[str, str]:
    """The same for `group-07` and `Group 7`, but not for `Group 1.1` and `Group 11`."""
    return "group", " ".join(map(_id, re.findall(r"[^\W\d_]+|\d+", _folded(name))))


class _Index:
    def __init__(self, people: Sequence[Person]) -> None:
        self._people = people
        self._rows: dict[tuple[str, str], set[int]] = defaultdict(set)
        for row, person in enumerate(people):
            for key in self._keys(person):
                if key[1]:
                    self._rows[key].add(row)

    @staticmethod
    def _keys(person: Person) -> Iterator[tuple[str, str]]:
        student = person.student
        for system, value in student.ids.items():
            yield system, _id(value)
            if system not in ("canvas", "moodle"):  # a site's own numbers are in no roster
                yield "roster", _id(value)
        for address in student.email, student.ids.get("login", ""):
            if "@" in address:
                yield "email", _folded(address)
                yield "login", _id(address)
                yield "login", _id(address.partition("@")[0])
        yield from _name_keys(student.name)
        yield _group_key(person.group)

    def _first(self, keys: Iterable[tuple[str, str]]) -> set[int]:
        return next((self._rows[key] for key in keys if key in self._rows), set())

    def find(self, student: Student) -> tuple[set[int], str]:
        group = self._first([_group_key(student.name)])
        if student.ids == {"moodle-group": student.name}:
            return group, "" if group else "is not a group in the sheet"
        # Before ids: a group's number in a Moodle download may equal some participant's.
        if group and not self._first(_name_keys(student.name)):
            return group, ""
        keys = [(system, _id(student.ids.get(system, ""))) for system in (*_SYSTEMS, "roster")]
        keys += [("email", _folded(student.email)), *_name_keys(student.name)]
        for key in keys:
            found = self._first([key])
            fitting = {row for row in found if not self._differs(student, row, key[0])}
            if found and not fitting:
                return set(), "is in the sheet with another id or email"
            if found:
                return self._only(fitting)
        return self._only(set())

    def find_name(self, name: str) -> tuple[set[int], str]:
        """For a submission that has only its name, which may be a group's, an id or a person's."""
        if group := self._first([_group_key(name)]):
            return group, ""
        keys = [(system, _id(name)) for system in ("sis", "login", "roster", "canvas")]
        return self._only(self._first([*keys, ("email", _folded(name)), *_name_keys(name)]))

    def _differs(self, student: Student, row: int, matched_by: str) -> bool:
        """Whether something surer than the match says that this is someone else."""
        other = self._people[row].student
        if matched_by == "moodle" and self._people[row].group and not student.email:
            # In group work the number may be a group's, which only the name can show.
            return not {*_words(student.name)} & {*_words(other.name)}
        surer = _SYSTEMS[: _SYSTEMS.index(matched_by)] if matched_by in _SYSTEMS else _SYSTEMS
        pairs = [(student.ids.get(system), other.ids.get(system)) for system in surer]
        if matched_by in ("name", "joined"):
            pairs.append((student.email, other.email))
        return any(ours and theirs and _id(ours) != _id(theirs) for ours, theirs in pairs)

    @staticmethod
    def _only(found: set[int]) -> tuple[set[int], str]:
        if len(found) > 1:
            return set(), f"fits {len(found)} rows of the sheet"
        return found, "" if found else "has no row in the sheet"
