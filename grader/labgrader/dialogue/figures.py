"""Where in its replies a program gives each of several named numbers.

A place is a line's wording, which such line it is, and which number in it. It holds an answer if
it shows the right value in every reply that has that place.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from labgrader.dialogue.numbers import Wanted, by_line
from labgrader.numerals import NOTATIONS, Notation, Token, tokens_in, wording_of

_ROWS_OF_A_TABLE = 3
_LAST_ROW = -1
_CHARACTERS_READ = 30_000  # from each end of a reply
_CLAUSE_END = re.compile(r"[,.;|!] |\n| and | och |\Z")


class NumberPlace(NamedTuple):
    wording: str
    line: int  # among those worded alike; of a table, only the last row counts
    number: int

    @property
    def is_in_table(self) -> bool:
        return self.line == _LAST_ROW


class LabelledNumber(NamedTuple):
    value: Decimal
    label: str  # the clause around it


class Figures:
    """The numbers of one program's replies to several inputs, by place, in one notation."""

    def __init__(self, replies: Sequence[str], notation: Notation) -> None:
        self.notation = notation
        lines = [self._lines(reply) for reply in replies]
        counts = [Counter(wording for wording, _ in own) for own in lines]
        self._tables = {
            wording
            for count in counts
            for wording, rows in count.items()
            if rows >= _ROWS_OF_A_TABLE and any(other[wording] != rows for other in counts)
        }
        self.shown = [self._places(own) for own in lines]

    def read(self, reply: str) -> dict[NumberPlace, LabelledNumber]:
        """The numbers of one more reply."""
        return self._places(self._lines(reply))

    def _lines(self, reply: str) -> list[tuple[str, list[LabelledNumber]]]:
        if len(reply) > 2 * _CHARACTERS_READ:
            head, tail = reply[:_CHARACTERS_READ], reply[-_CHARACTERS_READ:]
            reply = head.rpartition("\n")[0] + "\n" + tail.partition("\n")[2]
        return [
            (
                self._wording(line),
                [LabelledNumber(token.value, _label(reply, token)) for token in tokens],
            )
            for line, tokens in by_line(reply, tokens_in(reply, self.notation))
        ]

    def _wording(self, line: str) -> str:
        """Equal for the rows of a table, also if each ends in a bar of its own length."""
        return re.sub(r"([^\w\s#])\1+", r"\1", wording_of(self.notation.sub(" 0 ", line)))

    def _places(
        self, lines: Iterable[tuple[str, list[LabelledNumber]]]
    ) -> dict[NumberPlace, LabelledNumber]:
        found: dict[NumberPlace, LabelledNumber] = {}
        seen = Counter[str]()
        for wording, numbers in lines:
            line = _LAST_ROW if wording in self._tables else seen[wording]
            seen[wording] += 1
            found |= {NumberPlace(wording, line, at): each for at, each in enumerate(numbers)}
        return found

    def places_of(self, wanted: Sequence[Wanted | None]) -> set[NumberPlace]:
        """The places that hold the wanted value in each reply that has both them and one."""
        held = [
            (place, gives(want, shown))
            for want, own in zip(wanted, self.shown, strict=True)
            if want
            for place, shown in own.items()
        ]
        return {place for place, _ in held} - {place for place, right in held if not right}


def gives(wanted: Wanted, shown: LabelledNumber) -> bool:
    return wanted.close(wanted.values[0], shown.value)


def holds(wanted: Wanted, shown: Mapping[NumberPlace, LabelledNumber]) -> bool:
    return any(gives(wanted, each) for each in shown.values())


def figures_in(replies: Sequence[str]) -> list[Figures]:
    """Each different way to read the replies' numbers, the plainest first."""
    found: list[Figures] = []
    seen = []
    for notation in NOTATIONS:
        tokens = [tokens_in(reply[-_CHARACTERS_READ:], notation) for reply in replies]
        if tokens not in seen:
            seen.append(tokens)
            found.append(Figures(replies, notation))
    return found


def _label(text: str, token: Token) -> str:
    start = max(token.start - 80, 0)
    ends = [found.end() for found in _CLAUSE_END.finditer(text, start, token.start) if found[0]]
    after = _CLAUSE_END.search(text, token.end, token.end + 80)
    return text[max(ends, default=start) : after.start() if after else token.end]
