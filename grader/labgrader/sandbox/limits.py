"""What a program may use, and the ways in which its turn can end."""

from __future__ import annotations

import signal
from dataclasses import dataclass
from enum import Enum


@dataclass(frozen=True)
class Limits:
    cpu: float = 5  # seconds, for each turn
    idle: float = 10  # seconds in which it neither computes nor waits for input, for each turn
    memory: int = 1024  # MB, all its processes together
    processes: int = 64  # threads count too
    output: int = 8 << 20  # bytes, for each turn
    disk: int = 64  # MB
    sparse: bool = False  # reserves address space that it does not use (sanitizers, Java)
    frames: int = 0  # of an animation: a turn that shows so many ends the run. 0 for no limit


class Stop(str, Enum):
    WAITING = "waiting"  # for input: a fact
    QUIET = "quiet"  # probably waiting for input; this machine does not tell
    EXITED = "exited"
    CRASHED = "crashed"
    CPU = "cpu"
    IDLE = "idle"
    MEMORY = "memory"
    PROCESSES = "processes"
    OUTPUT = "output"
    DISK = "disk"
    FRAMES = "frames"  # it has shown the frames that were asked for, which is no fault


_SIGNALS: dict[int, str] = {
    signal.SIGSEGV: "segmentation fault",
    signal.SIGABRT: "aborted",
    signal.SIGFPE: "arithmetic error, such as division by zero",
    signal.SIGILL: "illegal instruction",
    signal.SIGBUS: "bus error",
    signal.SIGUSR2: "uncaught exception",  # how our Python harness ends after one
}


@dataclass(frozen=True)
class Status:
    stop: Stop
    code: int = 0  # the exit status, or the signal
    cpu: float = 0  # seconds since it started
    limits: Limits = Limits()

    @property
    def waiting(self) -> bool:
        return self.stop in (Stop.WAITING, Stop.QUIET)

    @property
    def exited(self) -> bool:
        return self.stop is Stop.EXITED

    @property
    def broke(self) -> bool:
        """It crashed or ran into a limit."""
        return not (self.waiting or self.exited or self.stop is Stop.FRAMES)

    @property
    def timed_out(self) -> bool:
        return self.stop in (Stop.CPU, Stop.IDLE)

    def __str__(self) -> str:
        """Completes the sentence "The program ..."."""
        limits = self.limits
        return {
            Stop.WAITING: "waited for more input",
            Stop.QUIET: "seemed to wait for more input",
            Stop.EXITED: f"ended with status {self.code}" if self.code else "ended",
            Stop.CRASHED: f"crashed ({_SIGNALS.get(self.code, f'signal {self.code}')})",
            Stop.CPU: f"was still computing after {limits.cpu:g} s (time limit)",
            Stop.IDLE: f"hung for {limits.idle:g} s without reading input (wall-clock limit)",
            Stop.MEMORY: f"needed more than {limits.memory} MB of memory (memory limit)",
            Stop.PROCESSES: f"started more than {limits.processes} processes (process limit)",
            Stop.OUTPUT: "kept printing without end (output limit)",
            Stop.DISK: f"wrote more than {limits.disk} MB of files (disk limit)",
            Stop.FRAMES: "was stopped while it kept drawing",
        }[self.stop]
