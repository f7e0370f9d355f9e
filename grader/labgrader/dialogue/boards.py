"""Finding a board in a reply, however it is framed and spaced."""

from __future__ import annotations

import functools
import itertools
import re
from collections.abc import Callable
from typing import NamedTuple

from labgrader.dialogue.rules import BLANK, Board
from labgrader.dialogue.screen import Shown, Slot, lines_of

_BAR = "[|│┃║¦]"
_SPLITTERS: dict[str, Callable[[str], list[str]]] = {
    "bars": re.compile(_BAR).split,
    "spaces": re.compile(rf"(?:(?!{_BAR})[^\s\[\]])+").findall,
    "brackets": re.compile(r"[\[(]([^\[\]()]*)[\])]").findall,
    "commas": re.compile(r",").split,
    "signs": re.compile(r"\S").findall,
}
_LOOKALIKES = str.maketrans(dict.fromkeys("❌✕✖✗✘×╳", "X") | dict.fromkeys("⭕◯○〇", "O"))
_WORD = re.compile(r"[^\W\d_]{2,}")


class Shape(NamedTuple):
    rows: int
    columns: int
    marks: frozenset[str]


@functools.lru_cache(maxsize=4096)
def grid_slots(text: str, shape: Shape) -> dict[Slot, Shown]:
    """The last board of a reply, by each way of cutting its drawing into cells."""
    slots: dict[Slot, Shown] = {}
    for position, (drawn, lines) in enumerate(
        itertools.groupby(_drawable(text, shape), lambda line: _is_drawn(line, shape))
    ):
        for slot, board in _boards(tuple(lines), shape).items() if drawn else ():
            # A key to the cells' numbers looks like an empty board.
            if slot not in slots or set(board.cells) != {BLANK}:
                slots[slot] = Shown(position, board, slot)
    return slots


def _drawable(text: str, shape: Shape) -> list[str]:
    """The lines, without a word that stands beside each row, as in `Row 2: X . .`."""
    lines = [line for line in lines_of(text.translate(_LOOKALIKES)) if line.strip(" >?:")]
    labels = [tuple(_words(line, shape)) for line in lines]
    return [
        re.sub("|".join(label), "", line)
        if 0 < len(label) <= 2 and labels.count(label) >= shape.rows
        else line
        for line, label in zip(lines, labels, strict=True)
    ]


def _words(line: str, shape: Shape) -> list[str]:
    return [word for word in _WORD.findall(line) if not set(word.upper()) <= shape.marks]


def _is_drawn(line: str, shape: Shape) -> bool:
    return not _words(line, shape) or len(re.findall(_BAR, line)) >= shape.columns - 1 > 1


@functools.lru_cache(maxsize=8192)
def _boards(lines: tuple[str, ...], shape: Shape) -> dict[Slot, Board]:
    found = {}
    rows = [_rows(line, shape) for line in lines]
    for below, stride in itertools.product(range(5), range(1, 5)):
        last = len(lines) - 1 - below
        first = last - stride * (shape.rows - 1)
        for cut in rows[last] if first >= 0 else ():
            cells = [row.get(cut) for row in rows[first : last + 1 : stride]]
            if all(cells):
                board = Board(itertools.chain(*filter(None, cells)), shape.columns)
                found[Slot("grid", (*cut, below, stride))] = board
    return found


@functools.lru_cache(maxsize=8192)
def _rows(line: str, shape: Shape) -> dict[tuple[str, int], tuple[str, ...]]:
    """The row that a line is, by splitter and by how many pieces come before the first cell."""
    found = {}
    for name, split in (*_SPLITTERS.items(), ("widths", lambda line: _by_widths(line, shape))):
        cells = [_cell(piece, shape, at) for at, piece in enumerate(split(line))]
        framed = name == "bars" and len(cells) > shape.columns + 1 and line.rstrip()[-1] in _BAR
        cells = [None, *cells[1:-1]] if framed else cells
        for skipped in range(min(3, len(cells) - shape.columns + 1)):
            row = cells[skipped : skipped + shape.columns]
            if None not in row and not shape.marks.intersection(cells[skipped + shape.columns :]):
                found[name, skipped] = tuple(filter(None, row))
    return found


def _by_widths(line: str, shape: Shape) -> list[str]:
    """The cells of a row that has a frame, but only spaces within it."""
    framed = re.fullmatch(r"\s*([^\w\s])((?:(?!\1).)+)\1\s*", line)
    width = len(framed[2]) // shape.columns if framed else 0
    if not framed or not width:
        return []
    return [framed[2][at * width : (at + 1) * width] for at in range(shape.columns)]


def _cell(piece: str, shape: Shape, at: int) -> str | None:
    """The mark in a piece of a line, BLANK, or None if it is no cell."""
    tokens = re.findall(r"[^\W_]+|[^\w\s]", piece.upper())
    marks = [token for token in tokens if token in shape.marks]
    if marks:
        return marks[0] if len(marks) == 1 else None
    return BLANK if at == 0 or not _WORD.search(piece) else None
