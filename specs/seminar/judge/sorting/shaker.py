"""Telling cocktail shaker sort from other sorts by what it compares."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

Pair = tuple[int, int]

RECORDING_ITEM = """\
class Item(int):
    def __gt__(a, b): compared.append((+a, +b)); return +a > +b
    def __lt__(a, b): return Item.__gt__(b, a)
    def __ge__(a, b): return not a < b
    def __le__(a, b): return not a > b
"""


def shaker_swaps(items: Sequence[int]) -> list[Pair]:
    """The pairs that the pseudocode swaps, in order, the larger item first."""
    seq = list(items)
    swaps: list[Pair] = []
    places = list(range(len(seq) - 1))
    while seq != sorted(seq):
        for at in places:
            if seq[at] > seq[at + 1]:
                swaps.append((seq[at], seq[at + 1]))
                seq[at], seq[at + 1] = seq[at + 1], seq[at]
        places.reverse()
    return swaps


def out_of_order(items: Sequence[int], compared: Iterable[Pair]) -> list[Pair]:
    """Those of the compared pairs that began out of order, each once. The items are distinct."""
    inverted = {(a, b) for at, a in enumerate(items) for b in items[at:] if a > b}
    pairs = ((max(pair), min(pair)) for pair in compared)
    return list(dict.fromkeys(pair for pair in pairs if pair in inverted))
