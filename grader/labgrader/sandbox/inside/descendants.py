"""The launcher's descendants, and what they use. Orphans come to it, so none can hide."""

from __future__ import annotations

import os
import stat
import time

HAS_PROC = os.path.exists("/proc/self/stat")
_LISTS_CHILDREN = os.path.exists(f"/proc/self/task/{os.getpid()}/children")
_TICK = 1 / os.sysconf("SC_CLK_TCK")

Thread = tuple[int, int]  # process id, thread id


def read(path: str, size: int = 16384, offset: int = 0) -> bytes:
    handle = os.open(path, os.O_RDONLY)
    try:
        return os.pread(handle, size, offset)
    finally:
        os.close(handle)


def _stat(pid: int | str) -> list[bytes]:
    """The fields after the name, which may itself hold spaces and brackets."""
    return read(f"/proc/{pid}/stat").rpartition(b")")[2].split()


def newest_pid() -> int:
    """The id that was last given to a process or thread in our namespace, or 0."""
    try:
        return int(read("/proc/loadavg", 128).split()[4])
    except (OSError, ValueError, IndexError):
        return 0


class _ProcessTable:
    """For a kernel that does not list a process's children."""

    def __init__(self) -> None:
        self._unrelated: set[str] = set()
        self._taken = 0.0

    def children(self) -> dict[int, list[int]]:
        if time.monotonic() - self._taken > 0.5:  # before their ids can come round again
            self._unrelated, self._taken = {"0", str(os.getppid())}, time.monotonic()
        found: dict[int, list[int]] = {}
        for name in os.listdir("/proc"):
            if name in self._unrelated or not name.isdigit() or int(name) == os.getpid():
                continue
            try:
                parent = _stat(name)[1].decode()
            except (OSError, IndexError):
                continue
            if parent in self._unrelated:
                self._unrelated.add(name)
            else:
                found.setdefault(int(parent), []).append(int(name))
        return found


_table = _ProcessTable()


def threads() -> list[Thread]:
    """Every thread of every descendant."""
    if not HAS_PROC:
        return []
    table = None if _LISTS_CHILDREN else _table.children()

    def children(pid: int, tid: int) -> list[int]:
        if table is not None:
            return table.pop(tid, [])
        return [int(child) for child in read(f"/proc/{pid}/task/{tid}/children").split()]

    found = []
    queue = children(os.getpid(), os.getpid())
    for pid in queue:
        try:
            for tid in map(int, os.listdir(f"/proc/{pid}/task")):
                found.append((pid, tid))
                queue += children(pid, tid)
        except OSError:
            continue  # it ended meanwhile
    return list(dict.fromkeys(found))


def _kilobytes(status: bytes, field: bytes) -> int:
    _, found, rest = status.partition(b"\n" + field + b":")
    return int(rest.split(None, 1)[0]) if found else 0


def usage(seen: list[Thread]) -> tuple[float, int]:
    """CPU seconds, ended children included; and resident bytes, now or at one process's peak."""
    ticks = resident = peak = 0
    for pid, tid in dict(seen).items():  # its last thread, since the first may have ended
        try:
            ticks += sum(map(int, _stat(pid)[11:15]))
            status = read(f"/proc/{pid}/task/{tid}/status")
        except OSError:
            continue
        resident += _kilobytes(status, b"VmRSS") + _kilobytes(status, b"VmPTE")
        peak = max(peak, _kilobytes(status, b"VmHWM"))
    return ticks * _TICK, max(resident, peak) * 1024


def nameless_bytes(seen: list[Thread]) -> int:
    """The size of the files that are held open after they were deleted."""
    sizes = {}
    for pid, tid in dict(seen).items():
        try:
            for entry in os.scandir(f"/proc/{pid}/task/{tid}/fd"):
                file = entry.stat()
                if stat.S_ISREG(file.st_mode) and file.st_nlink == 0:
                    sizes[file.st_ino] = file.st_blocks * 512
        except OSError:
            continue
    return sum(sizes.values())
