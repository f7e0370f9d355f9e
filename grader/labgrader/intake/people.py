"""Whose hand-in this is. Where a name fits two students it gives neither: a guess moves a grade."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from labgrader.intake.handin import DownloadEntry
from labgrader.intake.roster import Member
from labgrader.results import Student

GROUP_WORD = re.compile(r"(?:lab+ ?)?(?:group|grupp|team)(?![a-z]{2})[\W_]*", re.IGNORECASE)
_FILLER = re.compile(r".*\d.*|labb?|and|och|final|late|submission|assignment")
_ACCENTS = re.compile("[\u0300-\u036f]")
_SITES = ("canvas", "moodle")
_SHORTEST_PART = 4  # the 2 in `lab-2` is nobody's id
_MOST_WORDS = 12


@dataclass(frozen=True)
class Owners:
    students: tuple[Student, ...]
    members: tuple[Member, ...] = ()  # those of them who are on the roster


class People:
    def __init__(self, members: Sequence[Member]) -> None:
        self.members = members
        self._by_id: dict[str, list[Member]] = {}
        self._by_name: dict[str, list[Member]] = {}
        self._by_group: dict[str, list[Member]] = {}
        self._by_joined_group: dict[str, list[Member]] = {}
        for member in members:
            student = member.student
            _file(self._by_joined_group, [squash(member.group)], member)
            ids = {*student.ids.values(), student.email, student.email.partition("@")[0]}
            _file(self._by_id, map(squash, ids), member)
            _file(self._by_name, spellings(student.name), member)
            _file(self._by_group, [group_key(member.group)], member)

    def group(self, name: str) -> list[Member]:
        """The members of the group of that name, however it is spelt."""
        members = self._by_group.get(group_key(name), [])
        if len({member.group.casefold() for member in members}) > 1:  # "Group 7" and "Team 7"
            return [member for member in members if _words(member.group) == _words(name)]
        return members

    def partners(self, member: Member) -> list[Member]:
        """All of a member's group, the member included; none if there is no group."""
        alike = self._by_joined_group.get(squash(member.group), [])
        return [each for each in alike if _words(each.group) == _words(member.group)]

    def is_someone_else(self, system: str, id_: str, name: str) -> bool:
        """Whether that id belongs to a student whose name has no word in common with `name`."""
        having = [m for m in self._by_id.get(id_, []) if m.student.ids.get(system) == id_]
        return any(not {*_words(name)} & {*_words(m.student.name)} for m in having)

    def owners(self, hand_ins: Sequence[DownloadEntry]) -> list[Owners]:
        found = [self._owners(hand_in) for hand_in in hand_ins]
        # Two accounts on the course site are two people, even if the roster has only one of them.
        accounts: dict[tuple[int, str], set[str]] = {}
        for owners in found:
            for member, student in zip(owners.members, owners.students, strict=False):
                for site in _SITES:
                    if site in student.ids:
                        accounts.setdefault((id(member), site), set()).add(student.ids[site])
        contested = {member for (member, _), ids in accounts.items() if len(ids) > 1}
        return [
            Owners(hand_in.students) if contested & set(map(id, owners.members)) else owners
            for hand_in, owners in zip(hand_ins, found, strict=True)
        ]

    def _owners(self, hand_in: DownloadEntry) -> Owners:
        if not hand_in.students:
            members = self._named_in(hand_in.label)
            return Owners(tuple(member.student for member in members), tuple(members))
        sender = hand_in.students[0]
        label, from_canvas = hand_in.label, "canvas" in sender.ids
        if group := self._canvas_group(label, sender) if from_canvas else self.group(label):
            return self._as_group(sender, group)
        pairs = [(student, self._match(student)) for student in hand_in.students]
        known = [(_joined(student, member), member) for student, member in pairs if member]
        return Owners(
            (*(student for student, _ in known), *(s for s, member in pairs if member is None)),
            tuple(member for _, member in known),
        )

    def _canvas_group(self, label: str, sender: Student) -> list[Member]:
        """Canvas writes `group12` for Group 12 and for Group 1.2, so the sender tells which."""
        alike = [*self._by_joined_group.get(squash(label), []), *self.group(label)]
        for member in alike:
            if member.student.ids.get("canvas") == sender.ids["canvas"]:
                return self.partners(member)
        names = {tuple(_words(member.group)) for member in alike}
        return self.partners(alike[0]) if len(names) == 1 else []

    def _as_group(self, sender: Student, group: list[Member]) -> Owners:
        """Canvas gives one member's id with the group's name; Moodle gives only the name."""
        if name := sender.ids.get("moodle-group"):
            tag = Student(name=name, ids=sender.ids)
            return Owners(tuple(_joined(tag, member) for member in group), tuple(group))
        students = tuple(member.student for member in group)
        known = any(sender.ids.get("canvas") in student.ids.values() for student in students)
        if known:
            own = sender.ids["canvas"]
            students = tuple(
                _joined(sender, m) if own in m.student.ids.values() else m.student for m in group
            )
        return Owners(students if known else (*students, sender), tuple(group))

    def _match(self, student: Student) -> Member | None:
        if student.ids.get("moodle-group") == student.name:
            return None
        by_name = self._by_name.get(squash(student.name), [])
        for system, value in [*student.ids.items(), ("email", student.email)]:
            sharing = self._by_id.get(squash(value), [])
            same = [m for m in sharing if m.student.ids.get(system) == value]
            # A site's running number may equal somebody else's student number by chance.
            likely = [m for m in sharing if system not in _SITES or m in by_name]
            if len(found := same or likely) == 1:
                return found[0]
        possible = [member for member in by_name if not _differ(student, member.student)]
        return possible[0] if len(possible) == 1 else None

    def _named_in(self, label: str) -> list[Member]:
        """The students or the group in a name such as `abcde123-fghij456` or `lab2_group-07`."""
        whole, group = squash(label), self.group(label)
        if found := self._by_id.get(whole) or self._by_name.get(whole):
            return found if len(found) == 1 and group in ([], found) else []
        if group:
            return group
        words, start = _words(label)[:_MOST_WORDS], 0
        parts: list[tuple[str, list[Member]]] = []
        all_understood = True
        while start < len(words):
            for end in range(len(words), start, -1):
                if fitting := self._named(part := " ".join(words[start:end])):
                    parts.append((part, fitting))
                    start = end
                    break
            else:
                all_understood &= _FILLER.fullmatch(words[start]) is not None
                start += 1
        # A name counts only if nothing is left over: Ann Berg Lund is not Ann Berg.
        sure = (fit for part, fit in parts if all_understood or not self._is_name(part))
        return list({id(member): member for fit in sure for member in fit}.values())

    def _is_name(self, part: str) -> bool:
        return squash(part) in self._by_name and not GROUP_WORD.match(part)

    def _named(self, part: str) -> list[Member]:
        if GROUP_WORD.match(part):
            return self.group(part)
        key = squash(part)
        found = self._by_id.get(key) or self._by_name.get(key, [])
        is_year = key.isdigit() and len(key) == 4
        return found if len(found) == 1 and len(key) >= _SHORTEST_PART and not is_year else []


def squash(text: str) -> str:
    """Only the letters and digits, without case or accents."""
    return "".join(_words(text))


def _words(text: str) -> list[str]:
    letters = unicodedata.normalize("NFKD", text.casefold())
    return re.findall(r"[^\W_]+", _ACCENTS.sub("", letters))


def spellings(name: str) -> set[str]:
    """Given names first or last, wherever the family name begins."""
    words = _words(name)
    return {"".join(words[start:] + words[:start]) for start in range(len(words))}


def group_key(name: str) -> str:
    """`Group 7`, `grupp-07` and `7` are one group."""
    found = GROUP_WORD.match(name)
    rest = name[found.end() :] if found else name
    spaced = re.sub(r"(?<!\d)0+(?=\d)", "", " ".join(_words(rest or name)))
    return re.sub(r"(?<!\d) | (?!\d)", "", spaced)  # but 1-2 is not 12


def _file(index: dict[str, list[Member]], keys: Iterable[str], member: Member) -> None:
    for key in set(keys) - {""}:
        index.setdefault(key, []).append(member)


def _differ(one: Student, other: Student) -> bool:
    emails = {one.email.lower(), other.email.lower()} - {""}
    return len(emails) > 1 or any(other.ids.get(key, id_) != id_ for key, id_ in one.ids.items())


def _joined(student: Student, member: Member) -> Student:
    listed = member.student
    update = {"email": listed.email or student.email, "ids": listed.ids | student.ids}
    return listed.model_copy(update=update)
