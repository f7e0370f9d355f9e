"""Words as a graph: two are neighbours when they differ in one letter."""

from __future__ import annotations

import functools
from collections import defaultdict
from collections.abc import Iterable


def are_neighbours(one: str, other: str) -> bool:
    return len(one) == len(other) and sum(map(str.__ne__, one, other)) == 1


class Graph:
    def __init__(self, words: Iterable[str]) -> None:
        self.words = frozenset(words)
        self._by_gap = defaultdict(list)
        for word in sorted(self.words):
            for gap in _gaps(word):
                self._by_gap[gap].append(word)
        self.chains_from = functools.cache(self._chains_from)

    def _chains_from(self, start: str) -> dict[str, tuple[str, ...]]:
        """A shortest chain to every word that can be reached, the nearest first."""
        chains: dict[str, tuple[str, ...]] = {start: (start,)}
        queue = [start]
        for word in queue:
            for neighbour in (near for gap in _gaps(word) for near in self._by_gap[gap]):
                if neighbour not in chains:
                    chains[neighbour] = (*chains[word], neighbour)
                    queue.append(neighbour)
        return chains

    def shortest(self, start: str, goal: str) -> tuple[str, ...] | None:
        return self.chains_from(start).get(goal) if start in self.words else None


@functools.lru_cache(maxsize=4)
def graph_of(words: tuple[str, ...]) -> Graph:
    """For the full dictionary, which is the same for every program."""
    return Graph(words)


def _gaps(word: str) -> list[str]:
    return [f"{word[:at]}.{word[at + 1 :]}" for at in range(len(word))]
