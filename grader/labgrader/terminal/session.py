"""A dialogue with a program on a terminal, one turn at a time."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import pexpect
from pexpect.fdpexpect import fdspawn
from pexpect.spawnbase import SpawnBase

from labgrader.errors import GraderError
from labgrader.results import Evidence, Turn
from labgrader.sandbox import Launch, Limits, Process, Sandbox, Status, Stop
from labgrader.terminal import keyboard
from labgrader.terminal.frames import SLEEPS, read_frames, seconds_skipped
from labgrader.terminal.screen import read_screen
from labgrader.text import clip, decode

END_OF_INPUT = "␄"  # how Ctrl-D stands in a transcript
DRAW = "LABGRADER_DRAW"  # in the environment: the seed of the program's own random numbers
_MOST_SINGLE_KEYS = 200  # of one line; the rest are typed at once
_FIRST_START = 1.0  # seconds of silence: macOS holds a new program back while it inspects it
_TURNS_KEPT = 200


@dataclass(frozen=True)
class Reply:
    """What the program did from one input until it wanted the next, or stopped."""

    text: str
    status: Status
    cpu: float  # seconds of this turn
    frames: tuple[str, ...] = ()  # the text by frame, if the turn had a limit on frames


def quiet_period() -> float:
    """Seconds of silence that end a turn, or 0 to know it from /proc wherever that tells."""
    if not os.path.exists("/proc/self/stat"):
        from labgrader.sandbox.inside import macos

        return 0.01 if macos.usage(os.getpid())[1] else 0.05  # less will do if work can be seen
    return 0.004 if os.environ.get("LABGRADER_TURNS") == "quiet" else 0


class Session(Process):
    """One run. `opening` is what it printed before any input; `send` types a line."""

    def __init__(
        self,
        sandbox: Sandbox,
        launch: Launch,
        crafted: Mapping[str, bytes] | None = None,
        args: Sequence[str] = (),
        quiet: float = 0,
    ) -> None:
        master, slave = keyboard.open_terminal()
        launch = replace(launch, env={**launch.env, SLEEPS: "marked"})
        is_first = launch.argv[0] not in sandbox.started
        super().__init__(sandbox, launch, master, master, (slave,))
        self._terminal: fdspawn[bytes] = fdspawn(master, use_poll=True)
        self._crafted, self._args = crafted or {}, tuple(args)
        self._draw = int(launch.env.get(DRAW, 0))
        self._quiet = quiet or quiet_period()
        first_quiet = _FIRST_START if is_first and sys.platform == "darwin" else self._quiet
        self.turns: list[Turn] = []
        self.guessed_turns = False  # a turn was ended by silence, not by knowledge
        self.skipped_sleep = 0.0  # seconds
        try:
            opening = self._output([], self.limits, turns=True, quiet=first_quiet)
            self.opening = self.last = self._turn(None, opening, self.limits)
        except BaseException:
            self.close()
            raise

    def _read(self) -> bytes:
        try:
            # The descriptor never blocks, so fdspawn's own poll before each read is not needed.
            return SpawnBase.read_nonblocking(self._terminal, 1 << 16)
        except (pexpect.EOF, BlockingIOError):
            return b""

    def _put(self, data: bytes) -> int:
        return self._terminal.send(data)

    def send(
        self, line: str, *, cpu: float | None = None, output: int | None = None, frames: int = 0
    ) -> Reply:
        """Type a line and return the reply. Does nothing once the program has stopped.

        `cpu`, `output` and `frames` take the place of the run's limits for this turn.
        """
        if not self.status.waiting:
            return Reply("", self.status, 0)
        limits = self.limits
        if cpu or output or frames:
            limits = replace(
                limits,
                cpu=cpu or limits.cpu,
                output=output or limits.output,
                frames=frames or limits.frames,
            )
        if line == END_OF_INPUT:
            return self._turn(line, self._replies_to([keyboard.END_OF_FILE], limits), limits)
        return self._turn(line, self._typed(line, limits), limits)

    def end_input(self) -> Reply:
        """Press Ctrl-D, and return the reply."""
        return self.send(END_OF_INPUT)

    def _replies_to(self, keys: list[bytes], limits: Limits) -> Iterator[bytes]:
        return self._output(keys, limits, turns=True, quiet=self._quiet)

    def _typed(self, line: str, limits: Limits) -> Iterator[bytes]:
        """Type a line, and yield the output.

        A program that reads single keys gets them one at a time, as from a person, since it may
        throw away what is typed ahead. If it acts on a lone key, it gets no Enter after that.
        """
        pressed = 0
        while pressed < min(len(line), _MOST_SINGLE_KEYS) and self._reads_keys():
            keys = keyboard.keys_for(self._writer, line[pressed])
            pressed += 1
            acted = False
            for chunk in self._replies_to(keys, limits):
                acted |= b"\n" in chunk
                yield chunk
            if not self.status.waiting or (len(line) == 1 and (acted or not self._reads_keys())):
                return
        keys = keyboard.keys_for(self._writer, line[pressed:] + "\n") if self.is_current else []
        yield from self._replies_to(keys, limits)

    def _reads_keys(self) -> bool:
        return self.is_current and keyboard.reads_keys(self._writer)

    def paused(self) -> bool:
        """Whether a silence that was taken for a turn's end was only a pause. Ask this last.

        A space without a newline is taken in silence by a program that waits for a line. One that
        pauses leaves it lying, however long the pause, and prints or ends before it reads.
        """
        seen = self.status
        if seen.stop is Stop.QUIET and self.is_current and not self.missed_input:
            try:
                late = b"".join(self._replies_to(keyboard.keys_for(self._writer, " "), self.limits))
                now = self.status
                self.missed_input |= bool(read_screen(late)) or not (
                    now.waiting or now.stop is Stop.IDLE
                )
            except GraderError:
                self.missed_input = True
            self.status = seen
        return self.guessed_turns and self.missed_input

    def hang_up(self) -> None:
        """Close the terminal and give the program a moment to end by itself."""
        if self.status.waiting and self.is_current:
            self._close(self._reader)
            self._sandbox.send("watch", False, 1, 0)
            while self._sandbox.receive() is None:
                pass
            self.close()

    def _turn(self, sent: str | None, chunks: Iterator[bytes], limits: Limits) -> Reply:
        cpu_before = self.status.cpu
        late = self._read() if self.status.stop is Stop.QUIET and self.is_current else b""
        self.missed_input |= bool(read_screen(late))
        frames: tuple[str, ...] = ()
        if limits.frames:
            frames, data, goes_on = read_frames(chunks, limits.frames)
            # Its sleeps may be real and unmarked, so that the wall clock ends it first.
            lately = time.monotonic() - self._heard < limits.idle / 2
            if goes_on or (self.status.stop is Stop.IDLE and frames and lately):
                self._sandbox.send("end")
                self.status = Status(Stop.FRAMES, 0, cpu_before, limits)
        else:
            data = b"".join(chunks)
        status = self.status
        self.guessed_turns |= status.stop is Stop.QUIET
        self.skipped_sleep += seconds_skipped(data)
        cpu = max(status.cpu - cpu_before, 0)
        return self._record(sent, Reply(read_screen(late + data), status, cpu, frames))

    def _record(self, sent: str | None, reply: Reply) -> Reply:
        """Add a turn to the transcript, and return its reply. Every turn passes through here."""
        kept = 600 if reply.status.stop is Stop.OUTPUT or len(self.turns) > _TURNS_KEPT else 3000
        self.turns.append(Turn(sent=sent, printed=clip(reply.text, kept)))
        self.last = reply
        return reply

    def evidence(self) -> Evidence:
        """The run so far, as a counter-example."""
        return Evidence(
            files={name: decode(content) for name, content in self._crafted.items()},
            args=self._args,
            draw=self._draw,
            turns=tuple(self.turns),
            frames=self.status.limits.frames if self.status.stop is Stop.FRAMES else 0,
            ending=f"The program {self.status}.",
        )
