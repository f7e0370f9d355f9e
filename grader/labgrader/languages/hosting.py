"""Runs that share a host process, which spares each of them the start of its runtime.

The host keeps its terminal, and speaks through it. It writes the mark `ended;STATUS` when a run
ends. A typed line that starts with NUL asks for the next run, with the rest of the line as its
draw, and is answered by the mark `again`. A host that cannot go on ends as its run did.
"""

from __future__ import annotations

import fcntl
import os
import re
import select
import signal
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar

from labgrader.sandbox import Launch, Limits, Process, Stop
from labgrader.terminal import Session
from labgrader.terminal.session import DRAW

_AGAIN, _STOPPED = b"\x1b]again\x07", b"\x1b]stopped\x07"
_ENDED = re.compile(rb"\x1b\]ended;(\d{1,3})\x07\Z")
_SEND_SIGNAL = 0x40045436  # Linux's TIOCSIG
_PATIENCE = 3  # seconds for the host to answer, after which a new one is started


@dataclass
class _Resting:
    """A host between two runs."""

    terminal: int
    run: int  # the sandbox's number for its start
    launch: Launch  # without its draw
    cpu: float  # seconds that it has used
    must_quit: bool  # its run still waits for input, and ends only by SIGQUIT

    def __del__(self) -> None:
        os.close(self.terminal)

    def starts_again(self, draw: str) -> bool:
        try:
            if self.must_quit:
                fcntl.ioctl(self.terminal, _SEND_SIGNAL, signal.SIGQUIT)
                if not self._answers(_STOPPED):
                    return False
            os.write(self.terminal, b"\0%b\n" % draw.encode())
            return self._answers(_AGAIN)
        except OSError:
            return False

    def _answers(self, mark: bytes) -> bool:
        answer = select.poll()
        answer.register(self.terminal, select.POLLIN)
        return bool(answer.poll(_PATIENCE * 1000)) and os.read(self.terminal, len(mark)) == mark


@dataclass
class Host:
    """`launch` turns how a program is started alone into how its host is."""

    launch: Callable[[Launch], Launch]
    quits: bool = False  # a run that waits is ended by SIGQUIT, which is answered by `stopped`
    resting: _Resting | None = field(default=None, init=False)
    _types: dict[type[Session], type[Session]] = field(default_factory=dict, init=False)

    def session_type(self, base: type[Session]) -> type[Session]:
        """A kind of `base` whose runs share this host."""
        if base not in self._types:
            self._types[base] = type("Session", (base, _HostedRun), {"host": self})
        return self._types[base]


class _HostedRun(Process):
    """A run that takes over the terminal and the host of the run before, where it can."""

    host: ClassVar[Host]

    def _start(self, launch: Launch, streams: Sequence[int]) -> None:
        self._cpu_before, self._has_ended, self._is_in_turn = 0.0, False, True
        self._launch = replace(launch, env={**launch.env, DRAW: ""})
        earlier, self.host.resting = self.host.resting, None
        fits = earlier and (earlier.run, earlier.launch) == (self._sandbox.runs, self._launch)
        if earlier and fits and earlier.starts_again(launch.env.get(DRAW, "0")):
            os.dup2(earlier.terminal, self._reader, inheritable=False)
            self._run, self._cpu_before = earlier.run, earlier.cpu
        else:
            super()._start(self.host.launch(launch), streams)

    def _output(self, chunks: Iterable[bytes], limits: Limits, **how: Any) -> Iterator[bytes]:
        if not self.status.waiting:
            return
        self.status, tail = replace(self.status, cpu=self.status.cpu + self._cpu_before), b""
        self._is_in_turn = True
        for chunk in super()._output(chunks, limits, **how):
            tail = (tail + chunk)[-32:]
            yield _ENDED.sub(b"", chunk)
        self._is_in_turn = False
        self.status = replace(self.status, cpu=max(self.status.cpu - self._cpu_before, 0))
        if self.status.waiting and (ended := _ENDED.search(tail)):
            self._has_ended = self.status.stop is Stop.WAITING
            self.status = replace(self.status, stop=Stop.EXITED, code=int(ended[1]))

    def close(self) -> None:
        is_at_rest = not self._is_in_turn and (self.status.stop is Stop.WAITING or self._has_ended)
        if is_at_rest and self.is_current and self._reader in self._open:
            cpu, must_quit = self.status.cpu + self._cpu_before, self.host.quits > self._has_ended
            terminal = os.dup(self._reader)
            self.host.resting = _Resting(terminal, self._run, self._launch, cpu, must_quit)
            self._run = -1  # so that closing does not end the host
        super().close()
