"""A program running in a sandbox: feeding it input and collecting output, within its limits."""

from __future__ import annotations

import contextlib
import os
import select
import time
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from labgrader.errors import GraderError
from labgrader.sandbox.box import Sandbox
from labgrader.sandbox.faults import stop_of
from labgrader.sandbox.limits import Limits, Status, Stop
from labgrader.sandbox.output import decode_output

_TURNS_OF_OUTPUT = 2  # a whole run may print this many times the limit of one turn
_TAIL = 600  # bytes at the end of the output, where a program says what it died of
_SILENCE_MS = 3_600_000  # the launcher's own wall clock ends a program long before


@dataclass(frozen=True)
class Launch:
    argv: Sequence[str]
    limits: Limits = field(default_factory=Limits)
    files: Mapping[str, bytes] = field(default_factory=dict)  # put in `cwd`, or else in run/
    env: Mapping[str, str] = field(default_factory=dict)
    cwd: str = "run"


class CommandOutput(NamedTuple):
    data: bytes
    status: Status

    @property
    def text(self) -> str:
        return decode_output(self.data)


class Process:
    """Talks over the descriptors `writer` and `reader`; the program gets `streams`."""

    def __init__(
        self, sandbox: Sandbox, launch: Launch, writer: int, reader: int, streams: Sequence[int]
    ) -> None:
        self._sandbox, self._writer, self._reader = sandbox, writer, reader
        self._open = {writer, reader, *streams}
        self.limits = launch.limits
        self.status = Status(Stop.WAITING, limits=launch.limits)
        self.missed_input = False  # it slept on with input to read, so it had not been waiting
        self._printed = 0
        self._heard = 0.0  # when it last printed
        self._events = select.poll()
        self._events.register(reader, select.POLLIN)
        self._events.register(sandbox.control, select.POLLIN)
        self._run = sandbox.runs + 1
        os.set_blocking(writer, False)
        os.set_blocking(reader, False)
        try:
            self._start(launch, streams)
        except BaseException:
            self.close()
            raise

    def _start(self, launch: Launch, streams: Sequence[int]) -> None:
        limits = launch.limits
        self._sandbox.start(launch.argv, streams, limits, launch.files, launch.env, launch.cwd)

    @property
    def is_open(self) -> bool:
        return bool(self._open)

    @property
    def is_current(self) -> bool:
        """Neither closed, nor ended by the start of another program."""
        return self.is_open and self._run == self._sandbox.runs

    def _read(self) -> bytes:
        """What can be read at once."""
        try:
            return os.read(self._reader, 1 << 16)
        except BlockingIOError:
            return b""

    def _put(self, data: bytes) -> int:
        """Write what there is room for, and return its length."""
        return os.write(self._writer, data)

    def _output(
        self,
        chunks: Iterable[bytes],
        limits: Limits,
        *,
        turns: bool = False,
        quiet: float = 0,
        line: bool = False,
        end_input: bool = False,
    ) -> Iterator[bytes]:
        """Write `chunks`, and yield what it prints until its end, its turn's end, or a line's end.

        `status` then tells which it was.
        """
        if not self.status.waiting:
            return
        if not self.is_current:
            raise GraderError("The judge used a run that had been ended, or followed by another.")
        sandbox, unsent, size, tail = self._sandbox, deque(chunks), 0, b""
        allowed = min(limits.output, self.limits.output * _TURNS_OF_OUTPUT - self._printed)
        watching = "nothing"
        began = self._heard = time.monotonic()
        status = None
        while status is None:
            if watching != "turn":
                self._write(unsent)
                self._await_room(bool(unsent))
                if not unsent and end_input:
                    self._close(self._writer)
                # While input is on its way, the program's wish for more is not yet our turn.
                if watching == "nothing" or not unsent:
                    watching = "limits" if unsent else "turn"
                    sandbox.send("watch", turns and not unsent, limits.cpu, quiet)
            # Most turns are over within a moment, and then their output need not wake us.
            replied = turns and not unsent and not size and sandbox.replies_within(1)
            if not replied and not (ready := dict(self._events.poll(_SILENCE_MS))):
                raise GraderError("The sandbox stopped answering.")
            reply = sandbox.receive() if replied or sandbox.control.fileno() in ready else None
            while size <= allowed and (chunk := self._read()):
                chunk = chunk[: allowed + 1 - size]  # so that a flood is cut at the same place
                size, tail = size + len(chunk), (tail + chunk[-_TAIL:])[-_TAIL:]
                self._heard = time.monotonic()
                yield chunk
                if reply is None:
                    break
            self.missed_input |= bool(reply and reply.missed_input and reply.word != Stop.IDLE)
            if size > allowed:
                sandbox.send("end")
                status = Status(Stop.OUTPUT, 0, self.status.cpu, limits)
            elif reply and reply.word == Stop.QUIET and time.monotonic() - self._heard < quiet / 2:
                watching = "nothing"  # it was not quiet all the while
                if self._heard - began > limits.cpu + limits.idle:
                    sandbox.send("end")
                    status = Status(Stop.IDLE, 0, reply.cpu, limits)
            elif reply:
                status = Status(stop_of(reply, tail), reply.status, reply.cpu, limits)
            elif line and tail.endswith(b"\n"):
                sandbox.send("rest")  # the time until the next request is ours, not the program's
                status = self.status
        self._printed += size
        self.status = status

    def _write(self, unsent: deque[bytes]) -> None:
        with contextlib.suppress(BlockingIOError):
            while unsent:
                rest = unsent[0][self._put(unsent[0][: 1 << 16]) :]
                unsent.popleft()
                if rest:
                    unsent.appendleft(rest)

    def _await_room(self, wanted: bool) -> None:
        reading = select.POLLIN if self._writer == self._reader else 0
        if wanted or reading:
            self._events.register(self._writer, reading | (select.POLLOUT if wanted else 0))
        else:
            with contextlib.suppress(KeyError):
                self._events.unregister(self._writer)

    def _close(self, descriptor: int) -> None:
        if descriptor in self._open:
            self._open.remove(descriptor)
            os.close(descriptor)

    def close(self) -> None:
        if self.is_current and self.status.waiting:
            with contextlib.suppress(GraderError):
                self._sandbox.send("end")
        for descriptor in list(self._open):
            self._close(descriptor)


class Pipe(Process):
    """A program on pipes. Its standard output and error are one stream."""

    def __init__(self, sandbox: Sandbox, launch: Launch) -> None:
        their_input, writer = os.pipe()
        reader, their_output = os.pipe()
        super().__init__(sandbox, launch, writer, reader, (their_input, their_output))

    def ask(self, request: bytes, limits: Limits | None = None) -> CommandOutput:
        """Send a request, and read until what it has printed ends a line, or it stops."""
        chunks = self._output([request] if request else [], limits or self.limits, line=True)
        return CommandOutput(b"".join(chunks), self.status)

    def finish(self, text: bytes = b"") -> CommandOutput:
        """Send the last input, and read until it ends."""
        chunks = self._output([text] if text else [], self.limits, end_input=True)
        return CommandOutput(b"".join(chunks), self.status)


def run(sandbox: Sandbox, launch: Launch, text: bytes = b"") -> CommandOutput:
    """Run a program to its end."""
    with contextlib.closing(Pipe(sandbox, launch)) as pipe:
        return pipe.finish(text)
