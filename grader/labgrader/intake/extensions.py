"""Whose extension each one is."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta

from labgrader.errors import InputError
from labgrader.intake.directory import Directory
from labgrader.intake.handin import DownloadEntry
from labgrader.intake.people import Owners, People


def assign_extensions(
    given: Mapping[str, timedelta | datetime],
    hand_ins: Sequence[DownloadEntry],
    owners: Sequence[Owners],
    people: People,
) -> tuple[dict[str, list[timedelta | datetime]], list[str]]:
    """Each hand-in's extensions, the roster's among them; and the keys of `given` that fit none.

    Raises InputError for a key that fits two students.
    """
    owned = {hand_in.name: each for hand_in, each in zip(hand_ins, owners, strict=True)}
    extensions = {
        name: [member.extension for member in each.members if member.extension]
        for name, each in owned.items()
    }
    directory, unused = Directory(), []
    present = {id(member) for each in owners for member in each.members}
    for hand_in in hand_ins:
        directory.add(hand_in.name, [hand_in.name, hand_in.label], owned[hand_in.name].students)
    for number, member in enumerate(people.members):
        if id(member) not in present:
            directory.add(
                f"{member.student.name} (row {number + 1}, no hand-in)", [], [member.student]
            )
    for key, extension in given.items():
        found = [key] if key in owned else directory.find(key)
        group = {id(member) for member in people.group(key)}
        if group and (
            not found or any(m.group.casefold() == key.casefold() for m in people.members)
        ):
            found = [name for name, each in owned.items() if group & set(map(id, each.members))]
        elif len(found) > 1 and not _have_a_student_in_common(found, owned):
            raise InputError(
                f"The extension for {key} could be for any of: {', '.join(found)}. "
                "Name the student by id or login."
            )
        for name in found:
            extensions.get(name, []).append(extension)
        if not owned.keys() & found:
            unused.append(key)
    return extensions, unused


def _have_a_student_in_common(names: Sequence[str], owned: Mapping[str, Owners]) -> bool:
    members = [set(map(id, owned[name].members)) if name in owned else set() for name in names]
    return bool(set.intersection(*members))
