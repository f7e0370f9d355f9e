"""SWI-Prolog's syntax errors, in words that a beginner can act on."""

from __future__ import annotations

import re
from itertools import pairwise

from labgrader.languages.prolog.gathering import without_comments

_QUOTED = re.compile(r"""\b0'(?:\\.|''|.)|'(?:\\.|[^'\\\n])*'|"(?:\\.|[^"\\\n])*"|`[^`\n]*`""")
_ENDS_A_TERM = re.compile(r"(?:[\w)\]}!])(?<!\bis)(?<!\bmod)(?<!\brem)(?<!\bdynamic)$")
_BEGINS_A_TERM = re.compile(r"\s*(?:(?!(?:is|mod|rem)\s)[\w(\[!]|\\\+)|[:?]-")
_BEGINS_A_CLAUSE = re.compile(r"[a-z]\w*(?:\(.*\))?\s*(?::-|-->)")


def likely_slip(source: str, line: int, message: str) -> tuple[int, str] | None:
    """The line of the usual slip behind an error reported at `line`, and a sentence about it."""
    code = _QUOTED.sub("x", without_comments(source)).split("\n")
    rows = [(number, text.rstrip()) for number, text in enumerate(code, 1) if text.strip()]
    earlier = [number for number, text in rows if number < line and text.endswith(".")]
    if "clause-body" in message and earlier:
        return earlier[-1], "This line ends with a full stop, but the clause goes on: use a comma."
    start = earlier[-1] if earlier else 0
    end = next((n for n, text in rows if n >= line and text.endswith(".")), len(code))
    clause = [(number, text) for number, text in rows if start < number <= end]
    depth = 0
    for (number, text), (_, following) in pairwise(clause):
        depth += sum(map(text.count, "([{")) - sum(map(text.count, ")]}"))
        if text.endswith(",") and _BEGINS_A_CLAUSE.match(following) and not depth:
            return number, "This line ends with a comma, but a new clause follows: use a full stop."
        if _ENDS_A_TERM.search(text) and _BEGINS_A_TERM.match(following):
            if depth:
                return number, "A comma or a closing bracket seems to be missing on this line."
            indent = len(following) - len(following.lstrip())
            starts_anew = indent <= len(clause[0][1]) - len(clause[0][1].lstrip())
            lacking = "full stop" if starts_anew else "comma"
            return number, f"A {lacking} seems to be missing at the end of this line."
    if "end of file" in message and clause and _ENDS_A_TERM.search(clause[-1][1]):
        return clause[-1][0], "A full stop seems to be missing at the end of this line."
    if "Operator expected" in message:
        return line, "A comma or a full stop may be missing on this line."
    return None
