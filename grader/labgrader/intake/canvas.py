"""Canvas's bulk download: a file per upload, named NAME_[LATE_]USERID_FILEID_FILENAME."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from labgrader.intake.handin import DownloadEntry
from labgrader.intake.limits import MB, Refused
from labgrader.intake.names import base, is_expected, is_source
from labgrader.intake.nodes import Dangerous, File, Listing, Node
from labgrader.results import Student
from labgrader.text import decode_file

_AFTER_NAME = re.compile(
    r"(?P<late>LATE_|late_)?(?P<user>[1-9]\d*|anon_[A-Za-z0-9]+)_"
    r"(?:(?P<id>\d{1,20})_(?P<file>.+)|(?P<entry>(?:text|link)\.html))",
    re.DOTALL,
)
_SUFFIX = re.compile(r"(?:-\d+|-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})+(?=(\.\w+)*$)")
_REFERENCE = re.compile(r"include|import|consult|use_module|ensure_loaded|:-\s*\[|open|stream")


@dataclass(frozen=True)
class _Upload:
    entry: str
    name: str
    late: bool
    user: str
    id: int  # 0 for a text or a link, which is no file
    file: str


def find(
    entries: Mapping[str, Node], expected: Sequence[str], known_ids: Collection[str]
) -> list[DownloadEntry]:
    """The hand-ins, or none if this is no download from Canvas."""
    parsed = (_parse(entry, expected, known_ids) for entry in entries)
    uploads = [upload for upload in parsed if upload]
    if not _is_download(uploads, entries):
        return []
    by_student: dict[tuple[str, str], list[_Upload]] = {}
    for upload in sorted(uploads, key=lambda upload: upload.id):
        by_student.setdefault((upload.name, upload.user), []).append(upload)
    return [_hand_in(own, entries, expected) for own in by_student.values()]


def _parse(entry: str, expected: Sequence[str], known_ids: Collection[str]) -> _Upload | None:
    """Both a name (`group_5`) and a file name (`2_notes.txt`) may hold what looks like an id."""
    readings = []
    for start in [0, *(found.end() for found in re.finditer("_", entry))]:
        found = _AFTER_NAME.fullmatch(entry, start)
        if found and (start or found["user"].startswith("anon_")):
            name, file = entry[:start].removesuffix("_"), found["file"] or found["entry"]
            late, number = bool(found["late"]), int(found["id"] or 0)
            readings.append(_Upload(entry, name, late, found["user"], number, file))
    return max(
        readings,
        key=lambda upload: (
            upload.late or upload.user.startswith("anon_"),
            upload.user in known_ids,
            _is_named(_SUFFIX.sub("", upload.file), expected),
            min(len(upload.user), 3),
        ),
        default=None,
    )


def _is_download(uploads: list[_Upload], entries: Mapping[str, Node]) -> bool:
    """`lab_2_1_ann.zip` and `lab_2_1_bo.zip` fit the pattern too, but are not one student's."""
    files = [entry for entry, node in entries.items() if isinstance(node, File)]
    if not any(upload.entry in files for upload in uploads) or len(uploads) * 2 < len(files):
        return False
    ids = [upload.id for upload in uploads if upload.id]
    real_ids = len(set(ids)) == len(ids) and all(number >= 100 for number in ids)
    return real_ids or len(uploads) == 1 or len({u.name or u.user for u in uploads}) > 1


def _hand_in(
    own: list[_Upload], entries: Mapping[str, Node], expected: Sequence[str]
) -> DownloadEntry:
    root, notes = Listing(), []
    references: str | None = None
    for upload in own:  # oldest first, so that the newest of two gets the name
        node, name = entries[upload.entry], upload.file
        if name in (".", ".."):
            name, node = "?", Dangerous(f"the path {upload.entry} leads outside the hand-in")
        if (plain := _SUFFIX.sub("", name)) != name and plain and not _is_named(name, expected):
            restore = _is_named(plain, expected) or (
                is_expected(plain, expected) and not is_expected(name, expected)
            )
            if not restore and len(own) > 1:
                references = references or _references(own, entries)
                restore = _mentions(references, plain) and not _mentions(references, name)
            if restore:
                notes.append(f"Read {name} as {plain}: Canvas renames a file that is sent again.")
                name = plain
        if name in root.nodes:
            notes.append(f"There are several uploads of {name}; the newest was taken.")
        if not upload.id:
            notes.append(f"{name} is a text or a link that was entered in Canvas, not a file.")
        root.put([name], node)
    first = own[0]
    ids = {} if first.user.startswith("anon_") else {"canvas": first.user}
    return DownloadEntry(
        name=f"{first.name}_{first.user}".removeprefix("_"),
        root=root,
        entries=tuple(upload.entry for upload in own),
        students=(Student(name=first.name or first.user, ids=ids),),
        label=first.name,
        marked_late=any(upload.late for upload in own),
        upload=own[-1].entry.removesuffix(own[-1].file) if own[-1].id else "",
        notes=tuple(notes),
    )


def _is_named(name: str, expected: Sequence[str]) -> bool:
    return any(name.lower() == base(each).lower() for each in expected)


def _references(own: list[_Upload], entries: Mapping[str, Node]) -> str:
    """The lines in which the student's sources name other files."""
    lines: list[str] = []
    for upload in own:
        node = entries[upload.entry]
        if isinstance(node, File) and is_source(upload.file):
            try:
                lines += filter(_REFERENCE.search, decode_file(node.read(MB)).splitlines())
            except Refused:
                continue  # reported when the file is read to be graded
    return "\n".join(lines)


def _mentions(references: str, name: str) -> bool:
    """By stem, since `import a` means a.py, and a.cpp belongs with `#include "a.h"`."""
    stem = re.escape(name.rpartition(".")[0] or name)
    return re.search(rf"(?<![\w-]){stem}(?![\w-])", references) is not None
