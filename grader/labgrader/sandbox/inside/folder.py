"""The sandbox's own files. Programs may have left anything here, so no link is followed."""

from __future__ import annotations

import errno
import os
import stat

TYPE_CHECKING = False  # importing typing would slow every sandbox's start
if TYPE_CHECKING:
    from collections.abc import Iterator

PARTS = ("app", "run", "tmp")
BLOCK = 4096  # what even an empty file is charged
_MOST_ENTRIES = 70_000  # more than fit in the largest disk limit
_TOO_MUCH = 1 << 60
_WORTH_A_LINK = 1 << 16
_LEAST_FREE = 4 << 20


def write(root: str, files: dict[str, bytes], mode: int) -> int:
    """Write files, and return the most disk space that they can be charged."""
    size = 0
    large: dict[int, str] = {}  # a content that comes twice is written once
    for name, content in files.items():
        path = f"{root}/{name}"
        size += len(content) + (2 + name.count("/")) * BLOCK
        if "/" in name:
            os.makedirs(os.path.dirname(path), exist_ok=True)
        if os.path.lexists(path):
            os.unlink(path)
        if len(content) > _WORTH_A_LINK and (first := large.setdefault(id(content), path)) != path:
            try:
                os.link(first, path)
                continue
            except OSError:
                pass  # the first version of Landlock allows no link into another folder
        handle = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode)
        try:
            while content:
                content = content[os.write(handle, content) :]
        finally:
            os.close(handle)
    return size


def read(root: str, name: str, limit: int) -> bytes | None:
    path = os.path.realpath(f"{root}/{name}")
    try:
        if not path.startswith(root + "/") or not stat.S_ISREG(os.lstat(path).st_mode):
            return None
        with open(os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb") as file:
            return file.read(limit)
    except OSError:
        return None


def sizes(root: str) -> dict[str, int]:
    """Bytes on disk by relative path. Folders end in a slash. Stops at a number no lab needs."""
    found: dict[str, int] = {}
    folders = [""]
    for folder in folders:
        try:
            for entry in _entries(root, folder):
                name = folder + entry.name
                if entry.is_dir(follow_symlinks=False):
                    name += "/"
                    folders.append(name)
                found[name] = max(entry.stat(follow_symlinks=False).st_blocks * 512, BLOCK)
                if len(found) > _MOST_ENTRIES:
                    return {**found, "/": _TOO_MUCH}
        except OSError as error:
            if error.errno == errno.ENAMETOOLONG:  # anything could lie down there
                return {**found, "/": _TOO_MUCH}
    return found


def _entries(root: str, folder: str) -> Iterator[os.DirEntry[str]]:
    """A folder that a program made unreadable is opened up, or it could hide any amount."""
    path = f"{root}/{folder}"
    if not os.access(path, os.R_OK | os.X_OK) and hasattr(os, "O_PATH"):
        handle = os.open(path, os.O_PATH)
        try:
            if os.readlink(f"/proc/self/fd/{handle}").startswith(root + "/"):
                os.chmod(f"/proc/self/fd/{handle}", 0o700)
        finally:
            os.close(handle)
    return os.scandir(path)


def used(root: str, own_disk: bool) -> int:
    """Bytes taken. A file system of its own knows that without a search."""
    if not own_disk:
        return sum(sizes(root).values())
    disk = os.statvfs(root)
    return (disk.f_blocks - disk.f_bfree) * disk.f_frsize + (disk.f_files - disk.f_ffree) * BLOCK


def is_full(root: str) -> bool:
    """Whether the disk has so little room that an ordinary program could run out of it."""
    disk = os.statvfs(root)
    return disk.f_blocks > 0 and (
        disk.f_bavail * disk.f_frsize < _LEAST_FREE or disk.f_favail < min(disk.f_files, 64)
    )


def reset(root: str) -> None:
    """Leave `app` as it is, `run` and `tmp` empty, and nothing else."""
    _open_up(root)
    present = []
    for entry in list(os.scandir(root)):
        if not entry.is_dir(follow_symlinks=False):
            os.unlink(entry.path)
        elif entry.name not in PARTS:
            remove(entry.path)
        else:
            present.append(entry.name)
            (_open_up if entry.name == "app" else _empty)(entry.path)
    for name in PARTS:
        if name not in present:
            os.mkdir(f"{root}/{name}")


def remove(path: str) -> None:
    _empty(path)
    os.rmdir(path)


def _open_up(path: str) -> None:
    if not os.access(path, os.R_OK | os.W_OK | os.X_OK):
        os.chmod(path, 0o700)


def _empty(path: str) -> None:
    """Subfolders are hoisted instead of entered, so that no depth overflows a path or the stack."""
    _open_up(path)
    hoisted = True
    while hoisted:
        hoisted = False
        for entry in list(os.scandir(path)):
            if not entry.is_dir(follow_symlinks=False):
                os.unlink(entry.path)
                continue
            _open_up(entry.path)
            for inner in list(os.scandir(entry.path)):
                if inner.is_dir(follow_symlinks=False):
                    _open_up(inner.path)
                    _hoist(inner.path, path)
                    hoisted = True
                else:
                    os.unlink(inner.path)
            os.rmdir(entry.path)


def _hoist(path: str, top: str) -> None:
    try:
        os.rename(path, f"{top}/{os.urandom(8).hex()}")
    except OSError:  # the first version of Landlock lets nothing move to another folder
        remove(path)
