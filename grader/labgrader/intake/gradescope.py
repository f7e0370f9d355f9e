"""Gradescope's export: a folder per submission, and a file that says whose each one is."""

from __future__ import annotations

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from labgrader.errors import InputError
from labgrader.intake.dates import parse_deadline
from labgrader.intake.handin import DownloadEntry
from labgrader.intake.limits import MB, Refused
from labgrader.intake.nodes import File, Folder, Listing, Node
from labgrader.results import Student
from labgrader.text import decode_file

METADATA = "submission_metadata.yml"


def find(entries: Mapping[str, Node], place: str, notices: list[str]) -> list[DownloadEntry]:
    """The hand-ins, or none if this is no export from Gradescope."""
    metadata = entries.get(METADATA)
    if not isinstance(metadata, File):
        return []
    hand_ins = []
    for entry, record in _read(metadata, f"{place}: {METADATA}").items():
        fields = _fields(record)
        submitters = fields.get("submitters")
        students = tuple(map(_student, submitters)) if isinstance(submitters, list) else ()
        node = entries.get(entry)
        if node is None:
            who = ", ".join(student.name for student in students) or "nobody"
            notices.append(f"{METADATA} lists {entry} (by {who}), which is not in the export.")
            continue
        handed_in = _time(fields.get("created_at"))
        notes = () if students else ("Gradescope names no student for this hand-in.",)
        hand_ins.append(
            DownloadEntry(
                name=entry,
                root=node if isinstance(node, Folder) else Listing({entry: node}),
                entries=(entry, METADATA),
                students=students,
                handed_in=handed_in,
                notes=notes,
            )
        )
    return hand_ins


def _read(file: File, place: str) -> dict[str, Any]:
    import yaml

    # The base loader gives plain strings (an id keeps its zeros), and passes over Ruby's tags.
    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    try:
        records = yaml.load(decode_file(file.read(500 * MB)), loader)
    except (yaml.YAMLError, Refused) as error:
        raise InputError(f"{place}: {' '.join(str(error).split())}") from error
    if not isinstance(records, dict):
        raise InputError(f"{place}: expected a record for each submission")
    return records


def _fields(record: object) -> dict[str, Any]:
    """Ruby writes its keys as `:name`."""
    return {k.lstrip(":"): v for k, v in record.items()} if isinstance(record, dict) else {}


def _student(record: object) -> Student:
    fields = {key: value for key, value in _fields(record).items() if isinstance(value, str)}
    name, email, sid = (fields.get(key, "") for key in ("name", "email", "sid"))
    ids = {} if sid in ("", "~", "null") else {"sis": sid}
    return Student(name=name or email, email=email, ids=ids)


def _time(value: object) -> datetime | None:
    if isinstance(value, dict):  # Rails' time with a zone
        value = value.get("utc")
    try:
        return parse_deadline(value) if isinstance(value, str) else None
    except InputError:
        return None  # reported with the other hand-ins whose time is unknown
