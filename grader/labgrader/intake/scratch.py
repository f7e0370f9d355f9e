"""Temporary room for what cannot be read in place: a tar's files, or an archive in an archive."""

from __future__ import annotations

import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from labgrader.errors import GraderError
from labgrader.intake.nodes import DiskFile, File


class Scratch:
    """Made on first use."""

    def __init__(self, parent: Path | None = None) -> None:
        self._parent = parent
        self._folder: str | None = None
        self._files = 0

    def append(self, chunks: Iterable[bytes]) -> DiskFile:
        """Keep some content, in one file shared with the rest."""
        return DiskFile(*self._write("shared", chunks))

    def path_of(self, file: File) -> str:
        """A path with that content: the file's own, or else that of a copy."""
        if isinstance(file, DiskFile) and file.size is None:
            return file.path
        self._files += 1
        return self._write(str(self._files), file.chunks())[0]

    def new_folder(self) -> Path:
        with self._writing() as folder:
            return Path(tempfile.mkdtemp(dir=folder))

    def link(self, file: File, path: Path) -> None:
        """Let a path in one of the new folders lead to a file's content."""
        target = self.path_of(file)
        with self._writing():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.symlink_to(target)

    def close(self) -> None:
        if self._folder:
            shutil.rmtree(self._folder, ignore_errors=True)

    def _write(self, name: str, chunks: Iterable[bytes]) -> tuple[str, int, int]:
        with self._writing() as folder, open(os.path.join(folder, name), "ab") as out:
            start = out.tell()
            out.writelines(chunks)
            return out.name, start, out.tell() - start

    @contextmanager
    def _writing(self) -> Iterator[str]:
        try:
            if self._folder is None:
                if self._parent:
                    self._parent.mkdir(parents=True, exist_ok=True)
                made = tempfile.mkdtemp(prefix="labgrader-intake-", dir=self._parent)
                self._folder = os.path.abspath(made)
            yield self._folder
        except OSError as error:
            # A full disk is the machine's fault, and must not look like a broken hand-in.
            where = self._parent or tempfile.gettempdir()
            raise GraderError(f"cannot unpack into {where}: {error.strerror}") from error
