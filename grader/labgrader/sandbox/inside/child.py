"""One started program and its descendants: watching them against limits, and ending them."""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]  # `signal` takes 3 ms longer to import
import os
import resource
import select
import sys
import time

from . import descendants, folder, macos, observer
from .starter import MB

_AUDIT_INTERVAL = 0.02
_HARMLESS_CPU = 0.002  # too little to take much memory or disk in
_MOST_SLOWDOWN = (
    20  # how many times slower than alone a program may run before the wall clock ends it
)
_QUIET = 0.05  # the silence that ends a turn when /proc refuses to tell, and none was named
_LONGEST_TIMED_WAIT = 1.0
_NOT_READING = 0.002  # a reader wakes at once, so one who sleeps on for this long was not reading
_RSS_UNIT = 1 if sys.platform == "darwin" else 1024

Stopped = tuple[str, int]  # why it stopped, and the exit status or signal


class Child:
    """`given` is the disk space that was taken before it started."""

    def __init__(
        self, pid: int, streams: list[int], limits: dict[str, float], root: str, given: int
    ) -> None:
        self._pid, self._limits, self._root, self._given = pid, limits, root, given
        self._handles = [stream for stream in streams[:1] if os.isatty(stream)]
        self._observer = observer.Observer(pid, self._handles[0] if self._handles else None)
        for stream in streams[len(self._handles) :]:
            os.close(stream)
        try:
            self._exit_signal = [os.pidfd_open(pid)]
        except (OSError, AttributeError):
            self._exit_signal = []
        self.cpu = 0.0  # seconds so far, of all its processes
        self.missed_input = False  # in the latest watch, it slept on with input to read
        self._reaped_cpu = self._audited_cpu = 0.0
        self._peak = 0
        self._with_a_clock: set[descendants.Thread] = set()
        self._ended: Stopped | None = None

    def watch(self, control: int, turns: bool, cpu: float, quiet: float) -> Stopped | None:
        """Wait for its turn to end. None if the grader spoke first.

        Only time with nothing to run counts as idle, so a busy machine changes no verdict.
        """
        began = looked = audited = time.monotonic()
        cpu_limit = self.cpu + cpu
        idle_limit = (
            self._limits["idle"] if descendants.HAS_PROC else max(self._limits["idle"], cpu)
        )
        idle = timed_wait = unchanged = 0.0
        earlier, self.missed_input = None, False
        if not self.cpu and folder.is_full(self._root):
            return "full", 0
        while True:
            self._reap()
            activity, seen = self._observer.activity(turns, exact=not quiet)
            now, cpu_before = time.monotonic(), self.cpu
            self.cpu = max(self.cpu, self._own_cpu())
            rest = 0 if activity == observer.BUSY else max(now - looked - self.cpu + cpu_before, 0)
            idle += min(rest, 0.1)  # a longer gap was the machine's
            timed_wait += rest if activity == observer.TIMED_WAIT else 0
            unchanged = unchanged + rest if (activity, self.cpu) == earlier else 0
            looked, earlier = now, (activity, self.cpu)
            self.missed_input |= activity == observer.NOT_READING and unchanged > _NOT_READING

            stop = self._ended
            silent = activity == observer.ASLEEP and unchanged > (quiet or _QUIET)
            if stop is None and activity == observer.WAITING:
                stop = ("waiting", 0)
            elif stop is None and silent:
                stop = ("quiet", 0)
            elif stop is None and timed_wait > self._longest_timed_wait(seen):
                stop, self._with_a_clock = ("quiet", 0), set(seen)
            suspect = self._ended or seen[1:] or self.cpu - self._audited_cpu > _HARMLESS_CPU
            if (stop and suspect) or now - audited > _AUDIT_INTERVAL:
                stop = self.audit(seen) or stop
                audited = time.monotonic()
            if self.cpu > cpu_limit and (stop is None or stop[0] in ("waiting", "exited")):
                stop = ("cpu", 0)
            if stop is None and (
                idle > idle_limit or now - began > idle_limit + cpu * _MOST_SLOWDOWN
            ):
                stop = ("idle", 0)
            if stop:
                return stop

            pause = min(max((now - began) / 4, 0.00005), 0.004 if turns else _AUDIT_INTERVAL)
            if not turns and self._exit_signal:
                pause = _AUDIT_INTERVAL
            if control in select.select([control, *self._exit_signal], [], [], pause)[0]:
                return None

    def _longest_timed_wait(self, seen: list[descendants.Thread]) -> float:
        """Seconds until a thread in a timed sleep is taken for a clock. It is found out once."""
        if self._with_a_clock.issuperset(seen):
            return _QUIET
        return min(_LONGEST_TIMED_WAIT, self._limits["idle"] / 2)

    def _own_cpu(self) -> float:
        if self._ended:
            return self._reaped_cpu
        try:
            own = time.clock_gettime((~self._pid << 3) | 2)  # Linux's clock of that process
        except OSError:
            own = macos.usage(self._pid)[0]
        return own + self._reaped_cpu

    def _reap(self, pid: int = -1, options: int = os.WNOHANG) -> bool:
        """Collect those that have ended, orphans too. Whether any process is left."""
        while True:
            try:
                ended, status, used = os.wait4(pid, options)
            except ChildProcessError:
                return False
            if not ended:
                return True
            pid, options = -1, os.WNOHANG
            self._reaped_cpu += used.ru_utime + used.ru_stime
            # A process starts out with the launcher's own peak.
            if used.ru_maxrss > resource.getrusage(resource.RUSAGE_SELF).ru_maxrss + 1024:
                self._peak = max(self._peak, used.ru_maxrss * _RSS_UNIT)
            if ended == self._pid:
                code = os.waitstatus_to_exitcode(status)
                ceilings = {_signal.SIGXFSZ: "disk", _signal.SIGXCPU: "cpu"}
                self._ended = (
                    ("exited", code) if code >= 0 else (ceilings.get(-code, "crashed"), -code)
                )

    def audit(self, seen: list[descendants.Thread] | None = None) -> Stopped | None:
        """The limit that it has overstepped, if any."""
        if seen is None:
            self._reap()
            seen = self._observer.threads()
        cpu, resident = descendants.usage(seen) if seen else (0, macos.usage(self._pid)[1])
        self.cpu = self._audited_cpu = max(self.cpu, cpu + self._reaped_cpu)
        if len(seen) > self._limits["processes"]:
            return "processes", 0
        if max(resident, self._peak) > self._limits["memory"] * MB:
            return "memory", 0
        own_disk = os.getpid() == 1
        used = folder.used(self._root, own_disk) + (
            0 if own_disk else descendants.nameless_bytes(seen)
        )
        if used - self._given > self._limits["disk"] * MB:
            return "disk", 0
        return ("full", 0) if folder.is_full(self._root) else None

    def end(self) -> None:
        """Kill it and all that it started, in whatever session they hide."""
        if not self._ended:
            _kill([-self._pid, self._pid])
            self._reap(self._pid, 0)
        elif not descendants.HAS_PROC:
            _kill([-self._pid])
        while self._reap():
            # As process 1 of a namespace, "everyone" means this sandbox.
            _kill([-1] if os.getpid() == 1 else list(dict(descendants.threads())))
            time.sleep(0.0002)
        self._observer.close()
        for handle in (*self._exit_signal, *self._handles):
            os.close(handle)


def _kill(victims: list[int]) -> None:
    for victim in victims:
        try:  # noqa: SIM105 (contextlib is slow to import)
            os.kill(victim, _signal.SIGKILL)
        except OSError:
            pass
