"""Finding a grid in a reply, whatever marks, spacing and border it is drawn with."""

from __future__ import annotations

import itertools
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from labgrader.dialogue.runs import Run
from labgrader.sandbox import Stop
from labgrader.trials.findings import Review

Picture = Sequence[str]  # rows of equal length, one character for each cell
Marks = dict[str, str]  # the teacher's mark, and the program's for the same thing

_BETWEEN_CELLS = " \t,|│[]'\""
_WIDEST_CELL, _WIDEST_MARGIN = 6, 8
_LINES_SEARCHED = 600


@dataclass(frozen=True)
class Drawing:
    """Lines of a reply, cut into as many cells as a picture has."""

    end: int  # the number of the line after it
    cells: list[list[str]]


def picture_from(text: str) -> Picture:
    """The rows of a picture as a spec writes it. Short rows are filled up with spaces."""
    rows = text.strip("\n").split("\n")
    return [row.ljust(max(map(len, rows))) for row in rows]


def pictures_of(text: str, marks: str) -> list[Picture]:
    """The pictures in a model solution's reply: each run of lines that hold only these marks."""
    lines = (line if " " in marks else line.replace(" ", "") for line in text.split("\n"))
    runs = itertools.groupby(lines, lambda line: bool(line) and set(line) <= set(marks))
    return [picture_from("\n".join(rows)) for is_picture, rows in runs if is_picture]


def require_pictures(run: Run, wanted: Sequence[Picture], watch: Callable[[int], Run]) -> None:
    """Raises Fail or Review unless the reply draws the pictures in order, with the same marks.

    `watch` gives the same run with more frames: an animation may pause after each row.
    """
    found, marks, start = _longest_match(_lines(run), wanted)
    if found < len(wanted) and run.status.stop is Stop.FRAMES:
        run = watch(run.status.limits.frames + sum(len(rows) + 2 for rows in wanted))
        found, marks, start = _longest_match(_lines(run), wanted)
    if found < len(wanted):
        raise _objection(run, wanted, found, marks, start)


def _lines(run: Run) -> list[str]:
    return run.answer.split("\n")[:_LINES_SEARCHED]


def _longest_match(lines: Sequence[str], wanted: Sequence[Picture]) -> tuple[int, Marks, int]:
    """How many of the pictures are drawn in order, with which marks, and the line after them."""
    best: tuple[int, Marks, int] = 0, {}, 0
    tried: list[Marks] = []
    for first in _drawings(lines, 0, wanted[0]):
        marks = _marks_of(first, wanted[0], {})
        if marks is None or marks in tried:
            continue
        tried.append(marks)
        found, end = 1, first.end
        for picture in wanted[1:]:
            fits = ((d.end, _marks_of(d, picture, marks)) for d in _drawings(lines, end, picture))
            later = next(((line, more) for line, more in fits if more is not None), None)
            if later is None:
                break
            found, (end, marks) = found + 1, later
        if found == len(wanted):
            return found, marks, end
        best = max(best, (found, marks, end), key=lambda match: match[0])
    return best


def _drawings(lines: Sequence[str], start: int, picture: Picture) -> Iterator[Drawing]:
    """Each way to read lines from `start` on as a grid of the picture's size."""
    own = set("".join(picture))
    between = "".join(set(_BETWEEN_CELLS) - (own - {" "}))
    height, width = len(picture), len(picture[0])
    for top, step in itertools.product(range(start, len(lines)), (1, 2)):
        end = top + (height - 1) * step + 1
        rows, rules = lines[top:end:step], lines[top + 1 : end : 2] if step == 2 else []
        if end > len(lines) or len(set(rules)) > 1 or not any(map(str.strip, rows)):
            continue
        longest = max(map(len, rows))
        for size, margin in itertools.product(range(1, _WIDEST_CELL + 1), range(_WIDEST_MARGIN)):
            right = margin + size * width
            if longest > right + _WIDEST_MARGIN or (size > 1 and longest <= right - 2 * size):
                continue
            sides = {
                (_border(row[:margin], between), _border(row[right:], between)) for row in rows
            }
            if len(sides) > 1:
                continue
            cuts = range(margin, right, size)
            cells = [[row[at : at + size].strip(between) for at in cuts] for row in rows]
            used, (left, after) = {cell for row in cells for cell in row}, sides.pop()
            is_column = left != after and any(
                s and set(s) <= set("".join(used)) for s in (left, after)
            )
            if len(used) <= max(len(own), 2) + 1 and not is_column:
                yield Drawing(end, cells)


def _border(text: str, between: str) -> str:
    """What stands beside a row, without the row's number."""
    return re.sub(r"\d+", "9", text).strip(between)


def _marks_of(drawing: Drawing, picture: Picture, known: Marks) -> Marks | None:
    """`known`, and the further marks by which the drawing shows the picture, if it does."""
    marks = dict(known)
    for row, cells in zip(picture, drawing.cells, strict=True):
        if any(marks.setdefault(mark, cell) != cell for mark, cell in zip(row, cells, strict=True)):
            return None
    swapped = any(cell in marks and cell != mark for mark, cell in marks.items())
    return None if swapped or len(set(marks.values())) < len(marks) else marks


def _objection(
    run: Run, wanted: Sequence[Picture], found: int, marks: Marks, start: int
) -> Exception:
    picture, lines = wanted[found], _lines(run)
    name = f"picture {found + 1}" if len(wanted) > 1 else "the picture"
    evidence = run.evidence.model_copy(update={"detail": "\n".join(["It should be:", *picture])})
    own = set(marks.values()) or {mark.strip() for row in picture for mark in row}
    drawings = [d for d in _drawings(lines, start, picture) if _is_grid(d, own, bool(marks))]
    if drawings:
        nearest = [d for d in drawings if d.end <= drawings[0].end + 1]
        wrong = min((_wrong_cells(d, picture, marks) for d in nearest), key=len)
        where = f", first in row {wrong[0][0] + 1}, column {wrong[0][1] + 1}" if wrong else ""
        fail = run.fail(f"{name} is wrong{where}.", "a picture is wrong")
    elif found or sum(map(bool, lines)) < len(picture):
        fail = run.fail(f"it does not draw {name}.", "a picture is missing")
    else:
        return Review(
            f"{run.occasion} no grid of {len(picture)} rows and {len(picture[0])} columns was "
            "found in what it printed. Does it draw the picture in some other way?",
            cause="no picture was found",
            evidence=evidence,
        )
    fail.evidence = evidence
    return fail


def _is_grid(drawing: Drawing, marks: set[str], located: bool) -> bool:
    """Whether it is drawn with the known marks, or is too large to be a grid by chance."""
    cells = [cell for row in drawing.cells for cell in row]
    filled = all(any(row) for row in drawing.cells) or "" in marks
    if set(cells) <= marks and any(cells):
        return filled
    return not located and all(cells) and len(cells) >= 9 and len(drawing.cells) > 1


def _wrong_cells(drawing: Drawing, picture: Picture, known: Marks) -> list[tuple[int, int]]:
    """The row and column of each cell that differs, by the likeliest reading of the marks."""
    places = [(r, c) for r, row in enumerate(picture) for c in range(len(row))]
    pairs = Counter((picture[r][c], drawing.cells[r][c]) for r, c in places)
    marks = {**{mark: mark for mark, _ in pairs if any(mark == c for _, c in pairs)}, **known}
    for (mark, cell), _ in pairs.most_common():
        if mark not in marks and cell not in marks.values():
            marks[mark] = cell
    return [(r, c) for r, c in places if marks.get(picture[r][c]) != drawing.cells[r][c]]
