"""Bytes as people save them, and students' text made safe to show."""

from __future__ import annotations

import re
import unicodedata
from math import inf

from charset_normalizer import CharsetMatch, from_bytes

_UNSAFE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)
_NOT_ASCII = re.compile("[^\x01-\x7f]")
_SAVED_AS = ["utf_8", "cp1252", "latin_1", "utf_16", "utf_16_le", "utf_16_be", "utf_32"]


def decode(data: bytes) -> str:
    """A program's output as text."""
    return data.decode(errors="replace")


def decode_file(data: bytes) -> str:
    """A saved file as text, with every line ended by LF."""
    readings = from_bytes(data, cp_isolation=_SAVED_AS, threshold=inf, preemptive_behaviour=False)
    # Its own ranking is for prose: it takes UTF-8 code that is rich in signs for cp1252.
    return str(min(readings, key=_oddness)).replace("\r\n", "\n").replace("\r", "\n")


def _oddness(reading: CharsetMatch) -> tuple[float, int]:
    text = str(reading)
    return len(_NOT_ASCII.findall(text)) / (len(text) or 1), _SAVED_AS.index(reading.encoding)


def printable(text: str) -> str:
    """Replace control characters, except tab and newline, by visible signs."""
    return _UNSAFE.sub(_sign, text)


def _sign(match: re.Match[str]) -> str:
    code = ord(match[0])
    return chr(0x2400 + code) if code < 0x20 else f"<U+{code:04X}>"


def clip(text: str, limit: int = 2000) -> str:
    """Keep the head and the tail of a long text, and say how much was cut."""
    if len(text) <= limit:
        return text
    half = limit // 2
    return f"{text[:half]}\n[... {len(text) - 2 * half:,} characters cut ...]\n{text[-half:]}"


def name_character(character: str) -> str:
    """Name a character that is easily taken for another, such as a no-break space."""
    return f"{unicodedata.name(character, 'character').lower()} (U+{ord(character):04X})"


def plural(count: float, noun: str, nouns: str | None = None) -> str:
    """`1 word`, `3 words`."""
    return f"{count:,.12g} {noun if count == 1 else nouns or noun + 's'}"
