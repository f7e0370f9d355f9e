"""Writing in a folder that several people share.

Whoever may use the class folder may use all that is made in it, whatever the maker's umask.
"""

from __future__ import annotations

import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from labgrader.atomic import write_atomically
from labgrader.errors import InputError
from labgrader.gradebook.files import writing

_OTHERS = stat.S_IRWXG | stat.S_IRWXO
_TEAM_FOLDER = stat.S_ISGID | stat.S_IWGRP


def holds(path: Path, content: str | bytes) -> bool:
    """Whether a regular file has just this content."""
    data = content.encode() if isinstance(content, str) else content
    try:
        return path.is_file() and path.read_bytes() == data
    except OSError:
        return False


@dataclass(frozen=True)
class SharedFolder:
    path: Path

    def create(self) -> None:
        """Make the folder itself. In a group's own folder, the group may write in it."""
        if self.path.is_dir():
            return
        if self.path.parent != self.path:
            SharedFolder(self.path.parent).create()
        self.path.mkdir(exist_ok=True)
        if self.path.parent.stat().st_mode & _TEAM_FOLDER == _TEAM_FOLDER:
            with suppress(OSError):
                self.path.chmod(stat.S_IMODE(self.path.stat().st_mode) | stat.S_IRWXG)

    def make_folder(self, folder: Path) -> None:
        if not folder.is_dir():
            self.make_folder(folder.parent)
            with writing(folder):
                folder.mkdir(exist_ok=True)
            self.share(folder)

    def write(self, path: Path, content: str | bytes, *, durable: bool = False) -> None:
        """Replace a file in one step. `durable`: it outlasts a power cut once this returns."""

        def prepare(draft: Path) -> None:
            self.share(draft)
            if durable:
                with draft.open("r+b") as file:
                    os.fsync(file.fileno())

        self.make_folder(path.parent)
        write_atomically(path, content, prepare)

    def write_if_changed(self, path: Path, content: str | bytes) -> None:
        if not holds(path, content):
            self.write(path, content)

    def share(self, path: Path) -> None:
        """Give an entry the folder's group, and its permissions for the group and others."""
        with suppress(OSError):  # it is a colleague's, or the drive has no permissions
            folder, own = self.path.stat(), path.lstat()
            if stat.S_ISLNK(own.st_mode):
                return
            is_folder = stat.S_ISDIR(own.st_mode)
            wanted = folder.st_mode & (_OTHERS | stat.S_ISGID if is_folder else 0o066)
            if own.st_gid != folder.st_gid:
                with suppress(PermissionError):
                    shutil.chown(path, group=folder.st_gid)
            if wanted & ~own.st_mode:
                path.chmod(stat.S_IMODE(own.st_mode) | wanted)

    def share_all(self, folder: Path, since: float = 0) -> None:
        """Share what other code has made, if anyone but its owner may write in the class folder.

        Folders that have not changed `since` that time are passed over.
        """
        if not self.path.stat().st_mode & (stat.S_IWGRP | stat.S_IWOTH):
            return
        self.share(folder)
        for parent, folders, files in os.walk(folder):
            for name in (*folders, *files) if os.stat(parent).st_mtime >= since else ():
                self.share(Path(parent, name))

    @contextmanager
    def locked(self, path: Path, wait: float, busy: str) -> Iterator[None]:
        """Hold a lock until the block or the process ends. After `wait` seconds, say `busy`."""
        from filelock import FileLock, Timeout

        # One kind of lock takes the file that another kind leaves behind for a lock that is held.
        path = path.with_name(f"{path.name}-{FileLock.__name__}")
        self.make_folder(path.parent)
        mode = 0o600 | self.path.stat().st_mode & 0o066
        lock = FileLock(path, timeout=wait, mode=mode)
        with writing(path), suppress(Timeout):
            lock.acquire()
        if not lock.is_locked:
            raise InputError(f"{self.path}: {busy}")
        try:
            self.share(path)
            yield
        finally:
            lock.release()
