"""Naming, reading and writing the files of a class folder."""

from __future__ import annotations

import hashlib
import os
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from labgrader.errors import GraderError, InputError

FORMAT = 2

_PLAIN = re.compile(r"\w(?:[\w .,+@-]*\w)?")
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)  # on Windows
_LONGEST = 120  # bytes; most file systems allow 255


def file_stems(names: Iterable[str], earlier: Mapping[str, str]) -> dict[str, str]:
    """A file name for each name, distinct also where letter case is not. Earlier ones stay."""
    taken = {_folded(stem) for stem in earlier.values()}
    stems = {}
    for name in names:
        if name in earlier:
            stems[name] = earlier[name]
            continue
        plain = _PLAIN.fullmatch(name) and not _DEVICE.match(name)
        if plain and len(name.encode()) <= _LONGEST and _folded(name) not in taken:
            stems[name] = name
        else:  # no plain name holds a "~"
            words = re.sub(r"\W+", "-", name).strip("-")[:30]
            stems[name] = f"{words or 'unnamed'}~{digest(name)[:10]}"
        taken.add(_folded(stems[name]))
    return stems


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()


def digest(*parts: object) -> str:
    """A short fingerprint of values that have a stable repr."""
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:32]


def signatures(folder: Path) -> dict[str, str]:
    """For each entry of a folder, a text that changes when the entry is written."""
    try:
        with os.scandir(folder) as entries:
            found = [(entry.name, entry.stat()) for entry in entries if entry.name[0] != "."]
    except FileNotFoundError:
        return signatures(folder) if folder.exists() else {}  # an entry went meanwhile
    except OSError as error:
        raise InputError(f"{folder}: {error.strerror}") from error
    return {name: _signature(status) for name, status in found}


def signature(path: Path) -> str:
    """A text that changes when the file is written; empty if there is none."""
    try:
        return _signature(path.stat())
    except OSError:
        return ""


def _signature(status: os.stat_result) -> str:
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ino}"


def on_disk(name: str) -> str:
    """The same file for a name, whichever encoding the locale has."""
    return os.fsdecode(name.encode())


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Report what the system refuses, without a traceback."""
    try:
        yield
    except OSError as error:
        fault = InputError if isinstance(error, PermissionError) else GraderError
        raise fault(f"{path}: cannot be written: {error.strerror}") from error
