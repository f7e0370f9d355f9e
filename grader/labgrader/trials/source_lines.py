"""Leading from what a program printed to the line of its source that prints it."""

from __future__ import annotations

import re
from collections.abc import Iterator

from labgrader.languages.base import Bundle
from labgrader.results import Location

_LITERAL = re.compile(r""""((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'|(//|#(?!include)|^\s*[%*]).*""")
_VARIABLE_PART = re.compile(r"\\(?:033|x1b|e)\[[\d;]*\w|\\.|\{[^}]*\}|%[-\d.]*\w|~\w")
_FEWEST_LETTERS = 4
_LONGEST_LINE = 500
_MOST_LINES = 5000


def line_printing(bundle: Bundle, text: str) -> Location | None:
    """The source line with the longest string that `text` holds. None if no line has one."""
    paths = sorted(bundle.files, key=lambda path: path != bundle.main)
    pieces = (
        (len(piece), path, number)
        for path in paths
        if not path.endswith((".txt", ".md", ".yaml"))
        for number, line in enumerate(bundle.text(path).split("\n")[:_MOST_LINES], 1)
        for piece in _fixed_pieces(line[:_LONGEST_LINE])
        if piece in text
    )
    best = max(pieces, key=lambda found: found[0], default=None)
    return bundle.location(*best[1:]) if best else None


def _fixed_pieces(line: str) -> Iterator[str]:
    """The stretches of a line's strings that are printed as they stand."""
    for double, single, _ in _LITERAL.findall(line):
        pieces = map(str.strip, _VARIABLE_PART.split(double or single))
        yield from (piece for piece in pieces if sum(map(str.isalpha, piece)) >= _FEWEST_LETTERS)
