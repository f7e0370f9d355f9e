"""The puzzle itself: which crosswords a list holds, and what is wrong with a grid."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass

from labgrader.api import Figure

SIZE = 5
CELLS = [(row, at) for row in range(SIZE) for at in range(SIZE) if row % 2 == 0 or at % 2 == 0]
_SLOTS = [
    *([(row, at) for at in range(SIZE)] for row in (0, 2, 4)),
    *([(row, at) for row in range(SIZE)] for at in (0, 2, 4)),
]
_SLOT_NAMES = [f"{kind} {number}" for kind in ("row", "column") for number in (1, 3, 5)]


@dataclass(frozen=True)
class Grid:
    letters: str  # those of CELLS, in that order

    @classmethod
    def of_words(cls, words: Sequence[str]) -> Grid:
        """Three across, then three down. Where they disagree, the word across wins."""
        placed = zip(reversed(_SLOTS), reversed(words), strict=True)
        cells = {cell: word[n] for slot, word in placed for n, cell in enumerate(slot)}
        return cls("".join(cells[cell] for cell in CELLS))

    @property
    def words(self) -> tuple[str, ...]:
        cells = dict(zip(CELLS, self.letters, strict=True))
        return tuple("".join(cells[cell] for cell in slot) for slot in _SLOTS)

    @property
    def rows(self) -> tuple[str, ...]:
        cells = dict(zip(CELLS, self.letters, strict=True))
        return tuple("".join(cells.get((r, at), " ") for at in range(SIZE)) for r in range(SIZE))

    @property
    def repeats(self) -> bool:
        return len(set(self.words)) < len(_SLOTS)

    def is_made_of(self, words: Collection[str]) -> bool:
        return all(word in words for word in self.words)

    def figure(self, marked: Collection[str] = ()) -> Figure:
        """With the cells of the `marked` words marked."""
        slots = [slot for slot, word in zip(_SLOTS, self.words, strict=True) if word in marked]
        return Figure(rows=self.rows, marks=tuple(sorted({c for slot in slots for c in slot})))

    def fault(self, words: Collection[str]) -> tuple[str, Figure]:
        """The first word that is not in the list, marked where the nearest listed one differs."""
        number, word = next((n, word) for n, word in enumerate(self.words) if word not in words)
        nearest = min(sorted(words), key=lambda other: len(_differences(word, other)))
        wrong = _differences(word, nearest)
        said = f"{_SLOT_NAMES[number]} reads {word}, which is not in the list"
        if len(wrong) > 3 or any(at % 2 for at in wrong):
            return said, self.figure([word])
        marks = tuple(_SLOTS[number][at] for at in wrong)
        return f"{said}: {nearest} does not fit where it crosses", Figure(
            rows=self.rows, marks=marks
        )


def _differences(word: str, other: str) -> list[int]:
    return [at for at in range(SIZE) if word[at] != other[at]]


def crosswords(words: Collection[str]) -> Iterator[Grid]:
    """Every crossword of these words, those that repeat a word too."""
    # Only a word's first, third and fifth letters cross, so it is filed under their prefixes.
    fitting: dict[str, list[str]] = defaultdict(list)
    for word in sorted(set(words)):
        for length in range(4):
            fitting[word[::2][:length]].append(word)

    def extend(down: tuple[str, ...], top: str) -> Iterator[Grid]:
        middles, bottoms = (fitting.get("".join(word[at] for word in down), ()) for at in (2, 4))
        if len(down) == 3:
            yield from (Grid.of_words((top, m, b, *down)) for m in middles for b in bottoms)
        elif middles and bottoms:
            for word in fitting.get(top[2 * len(down)], ()):
                yield from extend((*down, word), top)

    for top in fitting.get("", ()):
        yield from extend((), top)


def first_crossword(words: Collection[str], repeats: bool = False) -> Grid | None:
    """A crossword of these words, if there is one. With `repeats`, it may use a word twice."""
    return next((grid for grid in crosswords(words) if repeats or not grid.repeats), None)


def highest_weight(
    words: Collection[str], weigh: Callable[[str], int], repeats: bool
) -> int | None:
    """The highest weight such that the words of at least that weight hold a crossword."""
    weights = {word: weigh(word) for word in words}
    for least in sorted(set(weights.values()), reverse=True):
        if first_crossword([word for word in weights if weights[word] >= least], repeats):
            return least
    return None
