"""Where in the source to start reading about a fault, also where the judge names no line."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from labgrader.reports.evidence import central_turn
from labgrader.reports.syntax import DEFINED, STRING, Line, styled_lines
from labgrader.results import CheckResult, Location, Part, Result, Source

_NAME = re.compile(r"[^\W\d]\w*")
_MENTIONED = re.compile(r"(?<=`)[^\W\d]\w*|[^\W\d]\w*(?=\(|/\d)")
_NOT_LITERAL = re.compile(r"""\\.|%[-\d.]*\w|~\w|\{[^}]*\}?|["']""")
_SHORTEST_LITERAL = 6  # a shorter one is found in a reply by chance


@dataclass(frozen=True)
class SourcePlace:
    path: str
    line: int | None = None  # None: the file as a whole
    text: str = ""
    reason: str = ""  # why it is worth a look, unless the judge named it

    def __str__(self) -> str:
        return f"{self.path}, line {self.line}" if self.line else self.path


def place_in(result: Result, check: CheckResult, part: Part | None = None) -> SourcePlace | None:
    """The judge's line; else what the message names or was called, what printed, or the file."""
    evidence, said = (part or check).evidence, f"{(part or check).summary} {check.title}"
    source = next((source for source in result.sources if source.task == check.task), None)
    if evidence and (given := evidence.location):
        return SourcePlace(given.path, given.line, given.text)
    if source is None:
        return None
    turn = evidence.turns[central_turn(evidence)] if evidence and evidence.turns else None
    names = _MENTIONED.findall(said)
    if evidence and turn and evidence.mode != "terminal":
        names += _NAME.findall((turn.sent or "")[:2000])
    elif evidence and not turn:  # a test's own lines name what it called
        names += _MENTIONED.findall(evidence.detail[:2000])
    found = _definition(names, source)
    if not found and evidence and turn and evidence.mode == "terminal":
        asked = evidence.turns[: central_turn(evidence)][-1:]
        question = "".join(each.printed.strip().rpartition("\n")[2] for each in asked)
        standing = {line for each in asked for line in each.printed.split("\n")}  # such as a menu
        reply = "\n".join(line for line in turn.printed.split("\n") if line not in standing)
        found = _printer(reply, source, "which prints part of that reply")
        found = found or _printer(question, source, "which asks for that input")
    return found or SourcePlace(source.path)


def line_of(location: Location, text: str) -> int | None:
    """The number that a comment's line has in `text` now, or None if that line is gone."""
    lines, wanted = [line[:300].strip() for line in text.split("\n")], location.text[:300].strip()
    if not wanted:
        return location.line if 0 < location.line <= len(lines) else None
    fitting = (number for number, line in enumerate(lines, 1) if line == wanted)
    return min(fitting, key=lambda number: abs(number - location.line), default=None)


def _lines(source: Source) -> Iterator[tuple[str, int, Line]]:
    for path in sorted(source.files, key=lambda path: path != source.path):
        for number, line in enumerate(styled_lines(source.files[path], path), 1):
            yield path, number, line


def _text(line: Line) -> str:
    return "".join(text for _, text in line)[:300]


def _definition(names: list[str], source: Source) -> SourcePlace | None:
    """Where the first of `names` that the source defines is defined."""
    found = []
    for path, number, line in _lines(source) if names else ():
        name = next((text.strip() for style, text in line if style == DEFINED), None)
        if name in names:
            text = _text(line)
            # Some lexers style a declaration or a call as they do a definition.
            rank = names.index(name), text.rstrip().endswith((";", ",")), text[0].isspace()
            found.append((rank, SourcePlace(path, number, text, f"where `{name}` is defined")))
    return min(found, key=lambda each: each[0])[1] if found else None


def _printer(printed: str, source: Source, reason: str) -> SourcePlace | None:
    """The line with the string that comes first in a reply."""
    found = []
    for path, number, line in _lines(source) if printed else ():
        strings = (text for style, text in line if style == STRING)
        for piece in (piece.strip() for text in strings for piece in _NOT_LITERAL.split(text)):
            if len(piece) >= _SHORTEST_LITERAL and _NAME.search(piece) and piece in printed:
                place = SourcePlace(path, number, _text(line), reason)
                found.append(((printed.index(piece), -len(piece)), place))
    return min(found, key=lambda each: each[0])[1] if found else None
