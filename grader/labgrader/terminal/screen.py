"""From the bytes that a program prints to the text that a person would have read."""

from __future__ import annotations

import re
from collections.abc import Iterator

from labgrader.sandbox.output import decode_output

_NEW_LINE = re.compile(r"\x1b(?:\[2J|c|\[(?:1?;1?)?H\x1b\[0?J|\[[\d;]*[HfABEF])")  # clear, or move
_FORWARD = re.compile(r"\x1b\[\d*[CG]")
_ESCAPE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[ -/]*[0-~])")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]")
_UNSEEN = re.compile(r"[\x00-\x07\x0e-\x1f\x7f]+")
_PIECE = 1 << 17  # characters; a substitution holds an object for each match


def read_screen(data: bytes) -> str:
    """Drop colour and other control codes. What was cleared away stays: it was shown."""
    text = decode_output(data)
    if not _CONTROL.search(text):
        return text
    return "".join(map(_shown, _pieces(text)))


def _pieces(text: str) -> Iterator[str]:
    """Cut after a line if possible, or else before a control code, so that none is split."""
    start = 0
    while len(text) - start > _PIECE:
        near = (start + _PIECE // 2, start + _PIECE)
        end = text.rfind("\n", *near) + 1 or max(text.rfind("\x1b", *near), 0) or near[1]
        yield text[start:end]
        start = end
    yield text[start:]


def _shown(text: str) -> str:
    if "\x1b" in text:
        text = _ESCAPE.sub("", _FORWARD.sub(" ", _NEW_LINE.sub("\n", text)))
    text = _UNSEEN.sub("", text).replace("\r\n", "\n")
    for line_break in "\r\f\v":
        text = text.replace(line_break, "\n")
    if "\b" not in text:
        return text
    kept: list[str] = []
    for character in text:
        if character != "\b":
            kept.append(character)
        elif kept and kept[-1] != "\n":
            kept.pop()
    return "".join(kept)
