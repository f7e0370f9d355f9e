"""From the bytes that a program prints to text."""

from __future__ import annotations

import re

_STRAY_BYTE = re.compile("[\udc80-\udcff]")  # as `surrogateescape` leaves them
_WINDOWS = {0xDC00 + byte: bytes([byte]).decode("cp1252", "replace") for byte in range(128, 256)}


def decode_output(data: bytes) -> str:
    """UTF-8, with other bytes read as Windows' Latin-1.

    A C or C++ source that was saved on Windows prints those, and its author sees them rightly.
    """
    text = data.decode(errors="surrogateescape")
    return text if text.isascii() or not _STRAY_BYTE.search(text) else text.translate(_WINDOWS)
