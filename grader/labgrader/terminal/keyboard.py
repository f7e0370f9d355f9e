"""The terminal's settings, and the bytes to type under them."""

from __future__ import annotations

import fcntl
import os
import struct
import termios

END_OF_FILE = b"\x04"
_PIECE = 1000  # a terminal holds lines of 4,095 bytes on Linux and 1,024 on macOS
_SIZE = struct.pack("4H", 24, 80, 0, 0)  # rows and columns
_ECHOES = termios.ECHO | termios.ECHONL
_INPUT, _OUTPUT, _LOCAL, _KEYS = 0, 1, 3, 6  # places in a terminal's settings


def open_terminal() -> tuple[int, int]:
    """Both ends of a terminal that passes text unchanged: no echo and no editing keys."""
    master, slave = os.openpty()
    settings = termios.tcgetattr(slave)
    settings[_INPUT], settings[_OUTPUT], settings[_LOCAL] = termios.ICRNL, 0, termios.ICANON
    for key in (termios.VERASE, termios.VKILL):
        settings[_KEYS][key] = b"\0"
    termios.tcsetattr(slave, termios.TCSANOW, settings)
    fcntl.ioctl(slave, termios.TIOCSWINSZ, _SIZE)
    return master, slave


def reads_keys(terminal: int) -> bool:
    """Whether the program has asked for single keys, rather than lines."""
    return not termios.tcgetattr(terminal)[_LOCAL] & termios.ICANON


def keys_for(terminal: int, text: str) -> list[bytes]:
    """What to type for `text` to arrive whole and unechoed, however the terminal is set now."""
    data = text.encode(errors="replace")
    settings = termios.tcgetattr(terminal)
    if settings[_LOCAL] & _ECHOES or b"\r" in data:
        settings[_LOCAL] &= ~_ECHOES
        settings[_INPUT] &= ~termios.ICRNL if b"\r" in data else ~0
        termios.tcsetattr(terminal, termios.TCSANOW, settings)
    if not settings[_LOCAL] & termios.ICANON:
        return [data.replace(b"\n", b"\r")]  # as the Enter key does
    # Ctrl-D in mid-line hands over what is typed so far, so a line may have any length.
    pieces = [data[at : at + _PIECE] for at in range(0, len(data), _PIECE)]
    return [piece if piece.endswith(b"\n") else piece + END_OF_FILE for piece in pieces]
