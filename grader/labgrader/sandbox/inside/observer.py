"""What the launcher's descendants are doing, as /proc tells it.

It is the grader's turn when the typed input has been consumed, every thread is asleep, one of
them waits on the terminal, none is in a timed sleep, and a second look finds nothing changed.
"""

from __future__ import annotations

import os
import select
import struct
import time

from . import descendants, macos
from .descendants import HAS_PROC, Thread, read

BUSY = "busy"
WAITING = "waiting"  # on the terminal
BLOCKED = "blocked"  # on something else
NOT_READING = "not reading"  # asleep, although there is input to read
TIMED_WAIT = "timed wait"  # one thread waits on the terminal, and another for a time
ASLEEP = "asleep"  # /proc will not say on what

_CALLS = {
    "x86_64": {
        **dict.fromkeys((0, 19, 275), "read"),
        **dict.fromkeys((23, 270), "select"),
        **dict.fromkeys((7, 271), "poll"),
        **dict.fromkeys((232, 281, 441), "epoll"),
        **dict.fromkeys((35, 230), "sleep"),
        202: "futex",
    },
    "aarch64": {
        **dict.fromkeys((63, 65, 76), "read"),
        72: "select",
        73: "poll",
        **dict.fromkeys((22, 441), "epoll"),
        **dict.fromkeys((101, 115), "sleep"),
        98: "futex",
    },
}.get(os.uname().machine, {})
_BY_WALL_CLOCK = 256  # FUTEX_CLOCK_REALTIME
_CONTROLLING_TERMINAL = os.makedev(5, 0)


class Observer:
    """Watches the process `pid` and all that it starts."""

    def __init__(self, pid: int, terminal: int | None) -> None:
        self._pid, self._terminal = pid, terminal
        self._devices = {_CONTROLLING_TERMINAL, terminal and os.fstat(terminal).st_rdev}
        self._alone = HAS_PROC
        self._files: list[int] = []

    def threads(self) -> list[Thread]:
        """While no process id has been handed out since its own, there is nobody to search for."""
        self._alone = self._alone and descendants.newest_pid() == self._pid
        return [(self._pid, self._pid)] if self._alone else descendants.threads()

    def activity(self, turns: bool, exact: bool) -> tuple[str, list[Thread]]:
        """`turns`: whether it matters that it waits for input. `exact`: ask /proc what for."""
        terminal = self._terminal if turns else None
        unread = terminal is not None and _has_input(terminal)
        if self._alone and exact and terminal is not None and not unread and self._plainly_waits():
            return WAITING, [(self._pid, self._pid)]
        seen = self.threads()
        try:
            before = _sleeps(seen)
            if before is None or (not HAS_PROC and macos.usage(self._pid)[2]):
                return BUSY, seen
            if terminal is None or unread:
                return NOT_READING if unread else BLOCKED, seen
            if not (exact and _CALLS and HAS_PROC):
                return ASLEEP, seen
            found = self._calls([thread for thread in seen if before[thread][0] == b"S"])
            # One thread alone, blocked on an empty terminal, has nobody to wake it.
            if self.threads() != seen or (len(seen) > 1 and _sleeps(seen) != before):
                return BUSY, seen
        except (OSError, ValueError, IndexError):
            return BUSY, seen  # something ended or moved on while we looked
        return found, seen

    def _plainly_waits(self) -> bool:
        """The usual turn, seen with the fewest reads: one thread, asleep in a read of its input."""
        try:
            while len(self._files) < 2:
                name = ("stat", "syscall")[len(self._files)]
                self._files.append(os.open(f"/proc/{self._pid}/{name}", os.O_RDONLY))
            if os.pread(self._files[0], 64, 0).rpartition(b")")[2][:2] != b" S":
                return False
            call, descriptor, _ = os.pread(self._files[1], 64, 0).split(None, 2)
            return (
                _CALLS.get(int(call)) == "read"
                and os.stat(f"/proc/{self._pid}/fd/{int(descriptor, 16)}").st_rdev in self._devices
                and descendants.newest_pid() == self._pid
            )
        except (OSError, ValueError):
            return False

    def close(self) -> None:
        for handle in self._files:
            os.close(handle)

    def _calls(self, sleepers: list[Thread]) -> str:
        reads = timed = False
        for pid, tid in sleepers:
            task = f"/proc/{pid}/task/{tid}"
            try:
                words = read(f"{task}/syscall").split()
                if words[0] == b"running":
                    return BUSY
                call = _CALLS.get(int(words[0]))
                awaited = _awaited(task, call, int(words[1], 16), int(words[2], 16))
                reads |= any(os.stat(f"{task}/fd/{fd}").st_rdev in self._devices for fd in awaited)
                timed |= call == "futex" and _is_timer(task, int(words[2], 16), int(words[4], 16))
            except (PermissionError, FileNotFoundError):
                return ASLEEP
            timed |= call in ("sleep", "select", "poll") and not awaited
        return BLOCKED if not reads else TIMED_WAIT if timed else WAITING


def _has_input(terminal: int) -> bool:
    try:  # asking so flushes the terminal's buffers first; FIONREAD does not, and gives false turns
        return bool(select.select([terminal], [], [], 0)[0])
    except OSError:  # macOS takes the terminal away when the program ends
        return False


def _sleeps(seen: list[Thread]) -> dict[Thread, tuple[bytes, bytes]] | None:
    """Each thread's state and context-switch counters, or None if one has work to do."""
    found = {}
    for pid, tid in seen:
        status = read(f"/proc/{pid}/task/{tid}/status")
        at = status.index(b"\nState:\t") + 8
        if status[at] not in b"SZTt":
            return None
        found[pid, tid] = status[at : at + 1], status[status.find(b"\nvoluntary_ctxt_switches") :]
    return found


def _is_timer(task: str, operation: int, deadline_at: int) -> bool:
    """Whether a Python thread's wait for a lock ends within a second, as a `Timer`'s does.

    Other runtimes, such as Java's, have threads of their own that always wait so.
    """
    if not deadline_at or not read(f"{task}/comm").startswith(b"python"):
        return False
    seconds, nanoseconds = struct.unpack("qq", read(f"{task}/mem", 16, deadline_at))
    now = time.time() if operation & _BY_WALL_CLOCK else time.monotonic()
    return bool(seconds + nanoseconds / 1e9 - now < 1)


def _awaited(task: str, call: str | None, first: int, second: int) -> list[int]:
    """The descriptors that a blocked call waits to read."""
    if call == "read":
        return [first]
    if call == "epoll":
        rows = [line.split() for line in read(f"{task}/fdinfo/{first}").splitlines()]
        return [
            int(row[1]) for row in rows if row[0] == b"tfd:" and int(row[3], 16) & select.POLLIN
        ]
    if call == "poll" and second:
        entries = struct.iter_unpack("ihh", read(f"{task}/mem", 8 * min(second, 256), first))
        return [fd for fd, asked, _ in entries if fd >= 0 and asked & select.POLLIN]
    if call == "select" and first and second:
        count = min(first, 256)
        wanted = int.from_bytes(read(f"{task}/mem", (count + 7) // 8, second), "little")
        return [fd for fd in range(count) if wanted >> fd & 1]
    return []
