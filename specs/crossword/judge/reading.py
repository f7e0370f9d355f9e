"""Finding a crossword in printed text and in a term, neither of which has a fixed form."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import permutations

from labgrader.api import prolog

from .puzzle import CELLS, SIZE, Grid, crosswords

_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_MOST_LINES = _MOST_COLUMNS = 120
_MOST_WORDS = 20
_ROW_LENGTHS = [5, 3, 5, 3, 5]


def _lines(printed: str) -> list[str]:
    lines = _COLOUR.sub("", printed[:100_000]).upper().expandtabs().splitlines()
    return [line[:_MOST_COLUMNS] for line in lines if re.search("[A-Z]", line)][-_MOST_LINES:]


def printed_grids(printed: str) -> Iterator[Grid]:
    """Wherever letters stand as in a crossword, in any frame, spacing, case or colour."""
    lines = _lines(printed)
    for first in range(len(lines) - SIZE + 1):
        rows = lines[first : first + SIZE]
        starts = [at for at, sign in enumerate(rows[0]) if "A" <= sign <= "Z"]
        for left, step in ((at, to - at) for at in starts for to in starts if to > at):
            # Slices, since a row may be too short.
            letters = "".join(rows[row][left + at * step :][:1] for row, at in CELLS)
            if re.fullmatch(f"[A-Z]{{{len(CELLS)}}}", letters):
                yield Grid(letters)


def crooked_grids(printed: str) -> Iterator[Grid]:
    """Five rows of 5, 3, 5, 3 and 5 letters, wherever on their lines these stand."""
    rows = [re.sub(r"_G?\d+|[^A-Z]", "", line) for line in _lines(printed)]
    for first in range(len(rows)):
        if list(map(len, rows[first : first + SIZE])) == _ROW_LENGTHS:
            yield Grid("".join(rows[first : first + SIZE]))


def letters_in(term: prolog.Term) -> str:
    """The capital letters of a term, be they codes, characters, strings or atoms."""
    texts = (
        chr(part) if isinstance(part, int) and 0 < part < 128 else prolog.text_of(part) or ""
        for part in prolog.parts(term)
        if not isinstance(part, tuple)
    )
    return "".join(re.sub("[^A-Z]", "", text) for text in texts if text.isupper())


def crossword_in(term: prolog.Term, words: Collection[str]) -> Grid | None:
    """A crossword of the list that has just the term's letters, in whatever order."""
    spelt = letters_in(term)
    letters = Counter(spelt)
    held = [word for word in words if all(letter in letters for letter in word)]
    if len(held) > _MOST_WORDS:  # too many to search: only those that stand in the term's order
        in_rows = Grid(spelt).words if len(spelt) == len(CELLS) else ()
        held = [word for word in held if word in spelt or word in in_rows]
    for grid in crosswords(held) if letters.total() <= len(CELLS) + 6 * SIZE else ():
        across, down = "".join(grid.words[:3]), "".join(grid.words[3:])
        forms = (grid.letters, across + down, grid.letters + down, grid.letters + across + down)
        if letters in map(Counter, forms):
            return grid
    return None


def likeliest_grid(term: prolog.Term) -> Grid | None:
    """What a term of 21 letters or six words seems to mean, for one that is no crossword."""
    letters = letters_in(term)
    if len(letters) == len(CELLS):
        return Grid(letters)
    if len(letters) != 6 * SIZE:
        return None
    words = [letters[at : at + SIZE] for at in range(0, len(letters), SIZE)]

    def clashes(order: tuple[str, ...]) -> int:
        return sum(order[r][2 * c] != order[3 + c][2 * r] for r in range(3) for c in range(3))

    return Grid.of_words(min(permutations(words), key=clashes))
