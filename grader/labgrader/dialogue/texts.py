"""Finding a text, a set or a row with blanks in a reply, however it is spaced."""

from __future__ import annotations

import functools
import itertools
import re
from collections.abc import Iterator

from labgrader.dialogue.rules import BLANK, Board
from labgrader.dialogue.screen import lines_of, wording

Text = str | Board | frozenset[str] | tuple[str, ...]

_BLANKS = "_-*.?·•#□"
_LONGEST_LINE = 400
_WORD = re.compile(r"[^\W\d_]{2,}")
_ITEMS = re.compile(r"(?<![\w'’])(?<!\w['’])\w\w?\b(?:[^\w\n:]{1,5}\w\w?\b)*")


def find_text(text: str, value: Text) -> str | None:
    """The label of the last line that shows the value, or None if none does."""
    for line in _lines(text):
        if isinstance(value, frozenset):
            start = _sets(line).get(value)
        elif isinstance(value, tuple):
            runs = (
                run for run in _ITEMS.finditer(line) if tuple(re.findall(r"\w+", run[0])) == value
            )
            start = next((run.start() for run in runs), None)
        elif isinstance(value, Board) and BLANK in value.cells:
            start = _rows(line).get("".join(value.cells).casefold())
        else:
            start = _place_of("".join(value.cells) if isinstance(value, Board) else value, line)
        if start is not None:
            return _label(line[:start])
    return None


def after_label(text: str, labels: frozenset[str], value: Text) -> str | None:
    """What stands after one of the labels, on the last line that has one."""
    for line in _lines(text):
        if isinstance(value, Board):
            rows = (at for row, at in _rows(line).items() if row.strip(BLANK) or "_" in line)
            start = next((at for at in sorted(rows) if _label(line[:at]) in labels), None)
        else:
            ends = (word.end() for word in _WORD.finditer(line))
            start = next((at for at in ends if _label(line[:at]) in labels), None)
        if start is not None and re.search(r"\w", line[start:]):
            return line[start:].strip(" :=.")
    return None


@functools.lru_cache(maxsize=4096)
def _lines(text: str) -> list[str]:
    return [line[:_LONGEST_LINE] for line in reversed(lines_of(text.casefold()))]


@functools.lru_cache(maxsize=8192)
def _label(before: str) -> str:
    return " ".join(_WORD.findall(wording(before))[-3:])


def _place_of(value: str, line: str) -> int | None:
    """Where a text stands as whole words, or is spelled out."""
    value = value.casefold()
    if value in line and (match := re.search(rf"(?<!\w){re.escape(value)}s?(?!\w)", line)):
        return match.start()
    return _spelled(line).get(value.replace(" ", ""))


@functools.lru_cache(maxsize=8192)
def _spelled(line: str) -> dict[str, int]:
    """Runs of single letters or digits, joined, with where they start."""
    runs = re.finditer(r"(?<!\w)[^\W_](?:[^\w:]{1,4}[^\W_]\b)+", line)
    return {"".join(re.findall(r"\w", run[0])): run.start() for run in runs}


@functools.lru_cache(maxsize=8192)
def _sets(line: str) -> dict[frozenset[str], int]:
    """Lists of short items, and words as sets of letters, with where they start."""
    words = {
        frozenset(w[0]): w.start() for w in re.finditer(r"\w+", line) if len(set(w[0])) == len(w[0])
    }
    lists = {frozenset(re.findall(r"\w+", run[0])): run.start() for run in _ITEMS.finditer(line)}
    label, colon, rest = line.rpartition(":")
    named = {frozenset(re.findall(r"\w+", rest)): len(label + colon)}
    return words | named | lists


@functools.lru_cache(maxsize=8192)
def _rows(line: str) -> dict[str, int]:
    """Every stretch that could be a row with blanks, in our notation, with where it starts."""
    return {row: start for sign in _BLANKS if sign in line for row, start in _rows_with(line, sign)}


def _rows_with(line: str, sign: str) -> Iterator[tuple[str, int]]:
    pieces = list(re.finditer(rf"(?:[^\W_]|{re.escape(sign)})+", line))
    # A piece with a blank, or a letter on its own, is surely a part of the row beside it.
    sure = [sign in piece[0] or len(piece[0]) == 1 for piece in pieces]
    gaps = (line[a.end() : b.start()] for a, b in itertools.pairwise(pieces))
    joined = [len(gap) <= 4 and not set(gap) & set(":=(") for gap in gaps]
    for first, piece in enumerate(pieces):
        if first and joined[first - 1] and sure[first - 1]:
            continue
        row = ""
        for last in range(first, len(pieces)):
            row += pieces[last][0]
            goes_on = last < len(joined) and joined[last]
            if sign in row and not (goes_on and sure[last + 1]):
                yield row.replace(sign, BLANK), piece.start()
            if not goes_on or (not sure[last] and not sure[last + 1]):
                break
