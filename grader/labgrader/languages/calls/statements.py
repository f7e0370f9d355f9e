"""A step's code in C, C++ or Java, cut where its last statement starts."""

from __future__ import annotations

import re
from dataclasses import dataclass

from labgrader.languages.tokens import spans

_HEADING = re.compile(r"^[ \t]*(?:#[ \t]*include\b.*|import[ \t]+[\w.* ]+;)[ \t]*$", re.MULTILINE)
_BLOCK_START = re.compile(r"\s*(?:\{|(?:for|if|while|do|switch|try)\b)")
_GOES_ON = re.compile(r"\s*(?:else|catch|finally)\b")
_DO = re.compile(r"\s*do\b")


@dataclass(frozen=True)
class Statements:
    headings: tuple[str, ...]  # includes or imports, which belong at the top of the driver
    before: str
    last: str  # without its semicolon

    @property
    def ends_in_block(self) -> bool:
        return bool(_BLOCK_START.match(self.last))


def cut(code: str) -> Statements:
    """The code's parts. Comments are left out of the last."""
    headings = tuple(line.strip() for line in _HEADING.findall(code))
    code = _HEADING.sub("", code)
    text, bare = _without_comments(code)
    bare = bare.rstrip().rstrip("; \t\n")
    start = depth = 0
    for at, sign in enumerate(bare):
        depth += (sign in "([{") - (sign in ")]}")
        statement, rest = bare[start : at + 1], bare[at + 1 :]
        ends = depth == 0 and (sign == ";" or (sign == "}" and _BLOCK_START.match(statement)))
        goes_on = _GOES_ON.match(rest) or (_DO.match(statement) and "while" not in statement)
        if ends and rest.strip() and not goes_on:
            start = at + 1
    return Statements(headings, code[:start].strip(), text[start : len(bare)].strip())


def _without_comments(code: str) -> tuple[str, str]:
    """The code with spaces for its comments; and that, with the strings filled in too."""
    text = bare = ""
    for kind, _, piece in spans(code, "cpp"):
        blank = re.sub(r"[^\n]", " ", piece)
        text += blank if kind == "comment" else piece
        bare += piece if kind == "code" else blank if kind == "comment" else "_" * len(piece)
    return text, bare
