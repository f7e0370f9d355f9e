"""A lab packed for a machine that shares no disk with this one.

The spec travels as it was read, with its task files and the labs that it extends merged in. Each
file that it names is laid out on the other side below one folder, under its full path here.
"""

from __future__ import annotations

import io
import os
import pickle
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from labgrader.errors import InputError
from labgrader.grading.lab import Lab, lab_from
from labgrader.grading.lab_files import files_in
from labgrader.spec.reading import BUNDLED, SpecReader

_LARGEST_MB = 200


@dataclass(frozen=True)
class PackedLab:
    spec: bytes
    folders: tuple[str, ...]  # a full path, or the name of a bundled lab
    files: dict[str, bytes]  # compressed, by full path

    def unpack(self, root: Path) -> Lab:
        for name, content in self.files.items():
            path = _below(root, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(zlib.decompress(content))
        folders = [_below(root, folder) for folder in self.folders]
        return lab_from(_Relocating(self.spec, root).load(), SpecReader(folders=folders))


def pack(lab: Lab, leave_out: Sequence[Path]) -> PackedLab:
    """`leave_out` are resolved paths that are no part of the lab, though they may lie in it."""
    spec = io.BytesIO()
    pickler = _Collecting(spec)
    pickler.dump(SpecReader().lab(lab.folder))
    own = [folder for folder in lab.folders if folder.parent != BUNDLED]
    named = [*map(Path, pickler.paths), *lab.registry.helpers]
    paths = {str(path) for path in named if not path.is_dir()}
    for folder in (*own, *filter(Path.is_dir, named)):
        paths.update(map(str, files_in(folder, leave_out)))
    try:
        sizes = {path: os.path.getsize(path) for path in sorted(paths)}
        if sum(sizes.values()) > _LARGEST_MB << 20:
            raise InputError(
                f"{lab.folder}: the lab is too large to send to workers (over {_LARGEST_MB} MB). "
                f"Its largest file is {max(sizes, key=sizes.__getitem__)}."
            )
        files = {path: zlib.compress(Path(path).read_bytes()) for path in sizes}
    except OSError as error:
        raise InputError(f"{error.filename}: {error.strerror}") from error
    folders = (str(folder) if folder in own else folder.name for folder in lab.folders)
    return PackedLab(spec.getvalue(), tuple(folders), files)


def _below(root: Path, path: str) -> Path:
    """The place on this machine of a full path, or of a path among the bundled labs."""
    return root / path.lstrip("/") if os.path.isabs(path) else BUNDLED / path


class _Collecting(pickle.Pickler):
    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.paths: set[str] = set()

    def persistent_id(self, obj: object) -> str | None:
        if not isinstance(obj, Path):
            return None
        path = Path(os.path.abspath(obj))
        if path.is_relative_to(BUNDLED):  # every worker has the same
            return str(path.relative_to(BUNDLED))
        self.paths.add(str(path))
        return str(path)


class _Relocating(pickle.Unpickler):
    def __init__(self, pickled: bytes, root: Path) -> None:
        super().__init__(io.BytesIO(pickled))
        self._root = root

    def persistent_load(self, pid: str) -> Path:
        return _below(self._root, pid)
