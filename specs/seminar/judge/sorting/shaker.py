"""Telling cocktail shaker sort from other sorts by what it compares.

Students get this file in their kit, so it follows a sort's swaps and makes none of its own.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

Pair = tuple[int, int]

FORWARDS, BACKWARDS = 1, -1
RECORDING_ITEM = """\
class Item(int):
    def __gt__(a, b): compared.append((+a, +b)); return +a > +b
    def __lt__(a, b): return Item.__gt__(b, a)
    def __ge__(a, b): return not a < b
    def __le__(a, b): return not a > b
"""


@dataclass(frozen=True)
class Departure:
    """Where a sort leaves the expected order."""

    rows: tuple[tuple[int, ...], ...]  # the list at first, and after each swap that was right
    due: Pair
    instead: Pair | None


def departure(
    items: Sequence[int], compared: Iterable[Pair], sweeps: Sequence[int] = (FORWARDS, BACKWARDS)
) -> Departure | None:
    """None if the out-of-order pairs were first compared as sweeps in these directions meet them.

    The items are distinct.
    """
    rows = [tuple(items)]
    places = (at for way in itertools.cycle(sweeps) for at in range(len(items) - 1)[::way])
    for pair in (*_out_of_order(items, compared), None):
        row = rows[-1]
        if list(row) == sorted(row):
            break
        at = next(at for at in places if row[at] > row[at + 1])
        if pair is None or pair != row[at : at + 2]:
            return Departure(tuple(rows), (row[at], row[at + 1]), pair)
        rows.append((*row[:at], *pair[::-1], *row[at + 2 :]))
    return None


def _out_of_order(items: Sequence[int], compared: Iterable[Pair]) -> list[Pair]:
    """Those of the compared pairs that began out of order, each once, the larger item first."""
    inverted = {(a, b) for at, a in enumerate(items) for b in items[at:] if a > b}
    pairs = ((max(pair), min(pair)) for pair in compared)
    return list(dict.fromkeys(pair for pair in pairs if pair in inverted))
