"""Whose processes the sandbox's are. The kernel counts processes by user, and never root's."""

from __future__ import annotations

import contextlib
import os
import pwd
import re
import socket
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from labgrader.errors import GraderError
from labgrader.store import user_cache

USER_NAME = "student"
_SPARE_UIDS = range(60600, 61100)  # left unassigned by Debian's and systemd's conventions


def is_root() -> bool:
    return os.geteuid() == 0


def has_other_users() -> bool:
    """Whether we can become another user. Root of a container may be the only one that it has."""
    if not is_root():
        return False
    try:
        ranges = [
            map(int, row.split()) for row in Path("/proc/self/uid_map").read_text().splitlines()
        ]
    except OSError:
        return True
    return any(first <= _SPARE_UIDS[0] < first + count for first, _, count in ranges)


@contextlib.contextmanager
def spare_uid() -> Iterator[int]:
    """A user id that no account and no other sandbox has."""
    with socket.socket(socket.AF_UNIX) as lock:
        for uid in _SPARE_UIDS:
            with contextlib.suppress(KeyError):
                pwd.getpwuid(uid)
                continue
            try:
                if sys.platform == "linux":  # an abstract name is a lock that no crash leaves
                    lock.bind(f"\0labgrader-uid-{uid}")
            except OSError:
                continue
            yield uid
            return
    raise GraderError("Every spare user id is taken by another sandbox.")


def account_files(uid: int, gid: int, home: str) -> dict[str, str]:
    """The content of /etc/passwd and /etc/group, for a machine with one user."""
    return {
        "/etc/passwd": f"{USER_NAME}:x:{uid}:{gid}:Student:{home}:/bin/sh\n",
        "/etc/group": f"{USER_NAME}:x:{gid}:\n",
    }


def open_to_all(path: Path) -> bool:
    """Whether a user other than the owner can reach `path`."""
    return all(folder.stat().st_mode & 0o001 for folder in path.resolve().parents)


def scratch_folder() -> str:
    """A place for temporary files that the sandbox's user can reach too."""
    usual = tempfile.gettempdir()
    return usual if not is_root() or open_to_all(Path(usual, "file")) else "/tmp"


def readable_cache(name: str) -> Path:
    """A lasting folder that only we can write in, and that the sandbox's user can read."""
    usual = Path("/var/cache/labgrader") if is_root() else user_cache()
    for parent in (usual, Path(scratch_folder(), f"labgrader-cache-{os.geteuid()}")):
        with contextlib.suppress(OSError):
            (parent / name).mkdir(parents=True, exist_ok=True)
            if parent.lstat().st_uid == os.geteuid():
                parent.chmod(0o755)
                (parent / name).chmod(0o755)
                return (parent / name).resolve()
    raise GraderError(f"{usual} cannot be written. Set XDG_CACHE_HOME to a folder that can.")


def namespaces_count_apart() -> bool:
    """Whether a user namespace has a process count of its own, as it has since Linux 5.14."""
    return [int(part) for part in re.findall(r"\d+", os.uname().release)[:2]] >= [5, 14]


def own_thread_count() -> int:
    """Threads of this user that count against a process limit, with room for more to start."""
    count = 512 if os.path.exists("/proc/self/stat") else 1 << 20
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if process.stat().st_uid == os.getuid():
                count += len(os.listdir(process / "task"))
    return count
