"""Finding the chain in what a program printed, among headings, labels and debugging lines."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from .graph import are_neighbours

_MOST_READ = 300_000  # characters at each end of a very long output


class Mention(NamedTuple):
    word: str
    start: int
    end: int


@dataclass(frozen=True)
class Chain:
    words: tuple[str, ...]
    fills_a_line: bool  # no other word of the dictionary stands on its line


class Printout:
    def __init__(self, text: str, words: Collection[str], ends: tuple[str, str]) -> None:
        if len(text) > 2 * _MOST_READ:
            text = f"{text[:_MOST_READ]}\n{text[-_MOST_READ:]}"
        self._text, self._ends = text.lower(), ends
        self.mentions = [
            Mention(match[0], match.start(), match.end())
            for match in re.finditer(r"[^\W\d_]+", self._text)
            if match[0] in words
        ]

    @property
    def inner_words(self) -> list[str]:
        """The dictionary words that it names, besides the two that were typed."""
        return [mention.word for mention in self.mentions if mention.word not in self._ends]

    def count(self, word: str) -> int:
        return sum(mention.word == word for mention in self.mentions)

    def chains(self, prose: Collection[str] = ()) -> list[Chain]:
        """Every unbroken chain from one typed word to the other, with `prose` words passed over."""
        mentions = [m for m in self.mentions if m.word not in prose or m.word in self._ends]
        return [
            Chain(words, self._fills_a_line(mentions, first, last))
            for first, last, words in self._runs(mentions)
            if len(words) == 2 or not self._leans_on_heading(mentions, first, last)
        ]

    def _runs(self, mentions: list[Mention]) -> Iterator[tuple[int, int, tuple[str, ...]]]:
        first, run = 0, list[str]()
        for at, (word, _, _) in enumerate(mentions):
            if run and word == run[-1]:  # as in "a -> b, b -> c"
                first = at if len(run) == 1 else first
                continue
            run = [*run, word] if run and are_neighbours(run[-1], word) else []
            if word in self._ends:
                if run and run[0] != word:
                    yield first, at, tuple(run)
                first, run = at, [word]

    def _between(self, one: Mention, other: Mention) -> str:
        return self._text[one.end : other.start]

    def _leans_on_heading(self, mentions: list[Mention], first: int, last: int) -> bool:
        """A heading names both words, so its last one can pass for the start of the chain."""
        if first == 0 or mentions[first - 1].word != mentions[last].word:
            return False
        in_heading = "\n" not in self._between(mentions[first - 1], mentions[first])
        after = self._between(mentions[first], mentions[first + 1])
        later = self._between(mentions[first + 1], mentions[first + 2])
        return in_heading and ("\n" in after or (":" in after and ":" not in later))

    def _fills_a_line(self, mentions: list[Mention], first: int, last: int) -> bool:
        begins = first == 0 or "\n" in self._between(mentions[first - 1], mentions[first])
        ends = last == len(mentions) - 1 or "\n" in self._between(
            mentions[last], mentions[last + 1]
        )
        return begins and ends and "\n" not in self._between(mentions[first], mentions[last])
