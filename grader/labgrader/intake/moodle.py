"""Moodle's bulk download: NAME_ID_assignsubmission_file, as a folder or as a prefix."""

from __future__ import annotations

import re
from collections.abc import Mapping

from labgrader.intake.handin import DownloadEntry
from labgrader.intake.nodes import Folder, Listing, Node
from labgrader.intake.people import GROUP_WORD, People
from labgrader.results import Student

_ENTRY = re.compile(
    r"(?P<name>.*?)(?:_(?P<id>\d+))?_assignsubmission_(?P<plugin>[a-z]+)_?(?P<file>.*)", re.DOTALL
)
# Older sites write "Group 1-Full Name" with that student's own number.
_GROUP = re.compile(GROUP_WORD.pattern + r"(?!.*\w-[^\W\d]+ [^\W\d]).*", re.IGNORECASE)


def find(entries: Mapping[str, Node], people: People) -> list[DownloadEntry]:
    """The hand-ins, or none if this is no download from Moodle."""
    by_owner: dict[tuple[str, str], list[re.Match[str]]] = {}
    for found in filter(None, map(_ENTRY.fullmatch, entries)):
        by_owner.setdefault((found["name"], found["id"] or ""), []).append(found)
    # A group's id looks just like a participant's number, so only the names can tell.
    is_blind = len({name for name, _ in by_owner}) == 1  # all are called Participant
    groups = sum(
        not number
        or bool(_GROUP.fullmatch(name) or people.group(name))
        or (not is_blind and people.is_someone_else("moodle", number, name))
        for name, number in by_owner
    )
    in_groups = groups * 2 >= len(by_owner)
    return [_hand_in(*owner, own, entries, in_groups) for owner, own in by_owner.items()]


def _hand_in(
    name: str, number: str, own: list[re.Match[str]], entries: Mapping[str, Node], in_groups: bool
) -> DownloadEntry:
    root, notes = Listing(), []
    for found in sorted(own, key=lambda found: found["plugin"] == "file"):
        node = entries[found.string]
        if found["plugin"] == "onlinetext" and found["file"].lower() == ".html":
            root.put(["onlinetext.html"], node)
        elif found["file"] not in ("", ".", ".."):
            root.put([found["file"]], node)
        elif isinstance(node, Folder):
            for child, its_node in node.entries().items():
                root.put([child], its_node)
        else:
            root.put([found["plugin"]], node)
        if found["plugin"] == "onlinetext":
            notes.append("Text was entered in Moodle; it is kept as a file of the hand-in.")
    is_group = in_groups or not number
    ids = {"moodle-group": name} if is_group else {"moodle": number}
    return DownloadEntry(
        name=f"{name}_{number}" if number else name or "group",
        root=root,
        entries=tuple(found.string for found in own),
        students=(Student(name=name, ids=ids),),
        label=name if is_group else "",
        notes=tuple(dict.fromkeys(notes)),
    )
