"""Hand-ins that came by `add`. Each is copied to added/, so that it can be graded again."""

from __future__ import annotations

import os
import shutil
import stat
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timezone
from pathlib import Path

from labgrader.errors import InputError
from labgrader.gradebook.files import FORMAT, writing
from labgrader.gradebook.folder import ClassFolder
from labgrader.gradebook.manifest import Owner
from labgrader.intake.names import is_clutter
from labgrader.results import Record, read_record


class Filing(Record):
    """The submission that one of the added hand-ins belongs to."""

    name: str
    owner: Owner


class Addition(Record):
    format: int = FORMAT
    when: datetime
    handed_in: datetime | None = None
    filings: dict[str, Filing] = {}  # by the hand-in's own name


@dataclass(frozen=True)
class AddedFolder:
    path: Path

    @property
    def files(self) -> Path:
        """A class of one or more hand-ins."""
        return self.path / "files"

    @property
    def record(self) -> Path:
        return self.path / "added.json"

    def read(self) -> Addition:
        try:
            return read_record(self.record, Addition, FORMAT)
        except InputError as error:
            raise InputError(
                f"{error}. Restore it, or move {self.path} away and `add` its files again."
            ) from error


def added_folders(folder: ClassFolder) -> list[AddedFolder]:
    """Oldest first."""
    home = folder.path / "added"
    try:
        names = os.listdir(home) if home.exists() else []
    except OSError as error:
        raise InputError(f"{home}: {error.strerror}") from error
    paths = (home / name for name in sorted(names) if not name.startswith("."))
    return [AddedFolder(path) for path in paths if path.is_dir()]


def copy_in(folder: ClassFolder, paths: Sequence[Path], as_one: bool) -> AddedFolder:
    """Copy hand-ins to a place where they do not count yet. `as_one`: they are one's files."""
    draft = AddedFolder(folder.path / "added" / ".draft")
    shutil.rmtree(draft.path, ignore_errors=True)
    target = draft.files / "hand-in" if as_one else draft.files
    folder.files.make_folder(target)
    for path in paths:
        copy = target / Path(os.path.abspath(path)).name
        if folder.path.resolve().is_relative_to(path.resolve()):
            raise InputError(f"{path}: holds the class folder, so it is no hand-in.")
        if copy.exists():
            raise InputError(f"{path}: another of the paths has this name. Add them one by one.")
        try:
            if path.is_dir():
                shutil.copytree(path, copy, True, _no_part_of_it, shutil.copyfile)
            else:
                shutil.copyfile(path, copy)
        except OSError as error:
            raise InputError(f"{path}: cannot be copied: {error.strerror or error}") from error
    for each in (path for path in draft.path.rglob("*") if path.is_dir() and not path.is_symlink()):
        each.chmod(each.stat().st_mode | stat.S_IRWXU)
    folder.files.share_all(draft.path)
    return draft


def _no_part_of_it(parent: str, names: list[str]) -> list[str]:
    kinds = stat.S_IFREG, stat.S_IFDIR, stat.S_IFLNK
    return [
        name
        for name in names
        if (is_clutter(name) and name != ".git")
        or stat.S_IFMT(os.lstat(os.path.join(parent, name)).st_mode) not in kinds
    ]


def keep(folder: ClassFolder, draft: AddedFolder, addition: Addition) -> AddedFolder:
    """Let a copy count from now on."""
    stamp = f"{addition.when.astimezone(timezone.utc):%Y%m%d-%H%M%S-%f}"
    kept = AddedFolder(draft.path.with_name(stamp))
    folder.files.write(draft.record, addition.model_dump_json(indent=1) + "\n")
    with writing(kept.path):
        draft.path.rename(kept.path)
    return kept
