"""The frames of an animation: what a program prints between its sleeps and screen clearings.

Both stand in the output itself, so the frames are the same however busy the machine is.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

import pexpect
from pexpect.spawnbase import SpawnBase

from labgrader.terminal.screen import read_screen

SLEEPS = "LABGRADER_SLEEPS"  # in the environment: mark each sleep on the terminal
_SLEEP = re.compile(rb"\x1b\]slept;(\d{1,18})\x07")  # with the microseconds that were skipped
_CLEARING = rb"\x1b(?:\[[23]J|c|\[(?:[01]?;[01]?)?[Hf]|\[\d*[AF])|\f"  # or a move back up
_BOUNDARY = re.compile(_SLEEP.pattern + b"|" + _CLEARING)
_LARGEST_FRAME = 1 << 18  # bytes


class Animation(NamedTuple):
    frames: tuple[str, ...]
    data: bytes  # the output up to the end of the last frame
    goes_on: bool  # the turn had not ended by then


class _Output(SpawnBase):  # type: ignore[type-arg]
    """A turn's output, for pexpect to search as it arrives. The turn's end is its end of file."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        super().__init__(timeout=None)
        self.delayafterread = None
        self._chunks = chunks

    def read_nonblocking(self, size: int = 1, timeout: float | None = None) -> bytes:
        if len(self.buffer) > _LARGEST_FRAME + 64:
            raise pexpect.TIMEOUT("The frame has no end.")
        for chunk in self._chunks:
            return chunk
        raise pexpect.EOF("The turn is over.")


def read_frames(chunks: Iterator[bytes], count: int) -> Animation:
    """Read until `count` frames are whole, or the turn ends. Blank frames are left out.

    A program that prints on and on without a boundary gives one long frame.
    """
    output = _Output(chunks)
    frames: list[str] = []
    data = bytearray()
    while len(frames) < count:
        found = output.expect_list([_BOUNDARY, pexpect.EOF, pexpect.TIMEOUT], timeout=None)
        frame = output.before or b""
        if too_long := len(frame) > _LARGEST_FRAME:
            frame = frame[: frame.rfind(b"\n", 0, _LARGEST_FRAME) + 1 or _LARGEST_FRAME]
        data += frame
        if (text := read_screen(frame)).strip():
            frames.append(text)
        if too_long or found:
            return Animation(tuple(frames), bytes(data), too_long)
        assert isinstance(output.after, bytes)
        data += output.after
    return Animation(tuple(frames), bytes(data), True)


def seconds_skipped(data: bytes) -> float:
    """The length of the sleeps that are marked in some output."""
    return sum(map(int, _SLEEP.findall(data))) / 1e6
