"""Finding an automaton's generations in printed text, whatever marks it is drawn with."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from .rules import NEIGHBOURHOODS

_MARGIN = 3  # columns at each side that are free: the edge cell, and what is left of a border
_NARROWEST = 2 * _MARGIN + 3
_MOST_LINES = 12_000
_DECORATION = str.maketrans("", "", "[]|│║,'\"\ufe0f")
_NUMBERING = re.compile(r"^\s*(?:[^\W\d]+[ .=]*)?(?:\d+\s*[:.)|]|\d{1,3}(?= ))")


@dataclass(frozen=True)
class Generations:
    """Successive rows that one rule explains, and the row after them if that breaks the rule."""

    rows: tuple[str, ...]  # x for alive, a space for dead
    breach: tuple[str, int] | None = None  # that row, and its first wrong cell

    @property
    def alive(self) -> int:
        return sum(row.count("x") for row in self.rows)


def readings(text: str) -> Iterator[list[str]]:
    """The lines that may be rows, in each plausible way of reading the marks."""
    lines = [line[:2000] for line in text.removesuffix("\n").split("\n")[:_MOST_LINES]]
    lines = [line.replace("True", "1").replace("False", "0") for line in lines]
    unnumbered = [_NUMBERING.sub("", line) for line in lines]
    for version in (lines, unnumbered) if unnumbered != lines else (lines,):
        bare = [line.translate(_DECORATION) for line in version]
        alphabets = Counter(frozenset(line) - {" "} for line in bare)
        usual = [marks for marks, _ in alphabets.most_common() if 0 < len(marks) <= 2]
        for marks in usual[:4]:
            drawing = [line for line in bare if not set(line) - marks - {" "}]
            # The rarer of two marks is taken for the living cells first.
            for alive in sorted(sorted(marks), key="".join(drawing[:1]).count):
                yield from _spacings(["".join(" x"[c == alive] for c in row) for row in drawing])


def _spacings(rows: list[str]) -> Iterator[list[str]]:
    """A cell may be up to three characters wide, and the rows may be double-spaced."""
    first = next((row.index("x") for row in rows if "x" in row), 0)
    for stride in (1, 2, 3):
        for version in (rows, [row for row in rows if row]) if "" in rows else (rows,):
            yield [row[first % stride :: stride] for row in version]


def runs(rows: Sequence[str], enough: int) -> Iterator[Generations]:
    """Every run that begins with a living row and changes it, cut off at `enough` rows."""
    start = 0
    while start < len(rows) - 1:
        if "x" in rows[start] and rows[start].rstrip() != rows[start + 1].rstrip():
            run = _follow(rows[start : start + enough])
            yield run
            start += enough - 1 if len(run.rows) == enough else 0
        start += 1


def _follow(rows: Sequence[str]) -> Generations:
    rule: dict[tuple[bool, ...], bool] = {}
    width = len(rows[0])
    for number in range(1, len(rows)):
        width = max(width, len(rows[number]))  # trimmed rows show only how wide it is at least
        if width < _NARROWEST:
            return Generations(tuple(rows[:number]))
        old, new = (_bits(row) for row in rows[number - 1 : number + 1])
        inner = (1 << width - _MARGIN) - (1 << _MARGIN)
        wrong = 0
        for cells in NEIGHBOURHOODS:
            where = inner
            for wanted, shifted in zip(cells, (old << 1, old, old >> 1), strict=True):
                where &= shifted if wanted else ~shifted
            if where:
                alive = rule.setdefault(cells, 2 * (where & new).bit_count() > where.bit_count())
                wrong |= where & (~new if alive else new)
        if wrong:
            return Generations(
                tuple(rows[:number]), (rows[number], (wrong & -wrong).bit_length() - 1)
            )
    return Generations(tuple(rows))


def _bits(row: str) -> int:
    """Cell n is bit n."""
    return int("0" + row[::-1].replace(" ", "0").replace("x", "1"), 2)


def best_run(text: str, enough: int) -> Generations | None:
    """The longest run. Of several that are long enough, the fullest, as the one to show."""
    best = None
    for rows in readings(text):
        found = list(runs(rows, enough))
        best = max([best, *found] if best else found, key=_worth, default=None)
        if best and len(best.rows) == enough:
            break
    return best


def _worth(run: Generations) -> tuple[int, int]:
    return len(run.rows), run.alive
