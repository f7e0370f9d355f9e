"""The files in a lab's folder that its code may read."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from pathlib import Path


def files_in(lab_folder: Path, leave_out: Sequence[Path] = ()) -> Iterator[Path]:
    """Each file, in order, but for hand-ins, results, hidden folders and Python environments.

    `leave_out` are resolved paths that are no part of the lab, though they may lie in it.
    """
    left_out = {*leave_out, (lab_folder / "submissions").resolve()}

    def belongs(path: Path) -> bool:
        real = path.resolve()
        return not (
            (path.name.startswith((".", "__pycache__")) and path.is_dir())
            or real in left_out
            or path.parent.resolve().is_relative_to(real)  # a link that leads in a circle
            or any(os.path.exists(path / mark) for mark in ("class.json", "pyvenv.cfg"))
        )

    for folder, folders, names in os.walk(lab_folder, followlinks=True):
        folders[:] = sorted(name for name in folders if belongs(Path(folder, name)))
        paths = (Path(folder, name) for name in sorted(names))
        yield from (path for path in paths if path.is_file() and belongs(path))
