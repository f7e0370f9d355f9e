"""Putting a kit on disk. A list of what was written tells our files from somebody's work."""

from __future__ import annotations

import hashlib
import json
import os
import zipfile
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from labgrader.atomic import write_atomically
from labgrader.errors import InputError
from labgrader.kit.files import Files, is_script, read, zipped
from labgrader.kit.students import OWN
from labgrader.text import decode_file

FORMAT = 1
LIST = f"{OWN}/kit.json"
ZIP_NAME = "autograder.zip"

_ZIP_LIST = "kit.json"


@dataclass
class Changes:
    written: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)  # an earlier kit's, and untouched
    kept: list[str] = field(default_factory=list)  # somebody's work


def write_folder(folder: Path, files: Files) -> Changes:
    earlier = _read_list(folder / LIST)
    changes = Changes()
    for name in {**files, **earlier}:
        path = folder / name
        if not os.path.lexists(path):
            _require_room(folder, name)
            changes.written += [name] if name in files else []
        elif path.is_symlink() or not path.is_file():
            changes.kept.append(name)
        elif (content := read(path)) != files.get(name):
            ours = changes.written if name in files else changes.removed
            (ours if _hash(content) == earlier.get(name) else changes.kept).append(name)
    # Keeping one of these could hand out a check that has since been hidden.
    if changed := [name for name in changes.kept if name.startswith(f"{OWN}/")]:
        raise InputError(
            f"{folder / changed[0]}: it was changed by hand, so nothing was written. Make the "
            f"change in the lab itself, and delete {folder / OWN}."
        )
    for name in changes.written:
        write_atomically(folder / name, files[name])
        if is_script(files[name]):
            mode = (folder / name).stat().st_mode
            (folder / name).chmod(mode | (mode & 0o444) >> 2)
    for name in changes.removed:
        (folder / name).unlink()
    write_atomically(folder / LIST, _listed(files))
    return changes


def write_zip(path: Path, files: Files) -> None:
    if os.path.lexists(path) and not _is_untouched(path):
        raise InputError(f"{path}: it is already there, and not as `kit` left it; move it away")
    write_atomically(path, zipped({**files, _ZIP_LIST: _listed(files)}))


def _require_room(folder: Path, name: str) -> None:
    for parent in (folder / name).parents:
        if os.path.lexists(parent) and not parent.is_dir():
            raise InputError(f"{parent}: the kit needs a folder there, so nothing was written")


def _is_untouched(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            files = {name: archive.read(name) for name in archive.namelist()}
    except (OSError, RuntimeError, zipfile.BadZipFile):
        return False
    return files.pop(_ZIP_LIST, None) == _listed(files)


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _listed(files: Files) -> bytes:
    hashes = {name: _hash(content) for name, content in sorted(files.items())}
    return json.dumps({"format": FORMAT, "files": hashes}, indent=1).encode() + b"\n"


def _read_list(path: Path) -> dict[str, str]:
    if not os.path.isfile(path):
        return {}
    try:
        stored = json.loads(decode_file(read(path)))
    except json.JSONDecodeError:
        stored = None
    match stored:
        case {"format": int(version)} if version > FORMAT:
            cause = f"format {version} needs a newer labgrader (this one reads {FORMAT})"
            raise InputError(f"{path}: {cause}")
        case {"format": int(), "files": dict(hashes)} if all(map(_is_inside, hashes)):
            return hashes
    raise InputError(f"{path}: it is damaged; delete {path.parent}, and make the kit again")


def _is_inside(name: str) -> bool:
    return not name.startswith("/") and ".." not in PurePosixPath(name).parts
