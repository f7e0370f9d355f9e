"""Telling answers from other numbers by comparing one program's replies to many inputs.

A slot is a place in a line of a certain wording. It is fixed text if it always holds the same
numbers, always repeats the same part of the input, or only counts prompts or list items.
"""

from __future__ import annotations

import itertools
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal

from labgrader.dialogue.numbers import Wanted, by_line, rows, values_in
from labgrader.dialogue.runs import Run, Tone
from labgrader.numerals import Token, tokens_in, wording_of

_WORD = re.compile(r"[^\W\d_]+")
_HABIT = 3  # replies in which something must occur to count as the program's own

Slot = tuple[str, int]  # a line's wording, and which row of numbers in it
Values = tuple[Decimal, ...]


@dataclass(frozen=True)
class ReplySample:
    run: Run
    inputs: Mapping[str, Sequence[str]]  # the generated values, as they were typed

    def sources(self) -> dict[str, Values]:
        """What a reply might repeat."""
        lines = self.run.lines
        typed = {f"line {number}": [line] for number, line in enumerate(lines)}
        parts = {**typed, **self.inputs, "all lines": lines}
        found = {name: tuple(values_in(texts)) for name, texts in parts.items()}
        pairs = itertools.islice(itertools.pairwise(found["all lines"]), 8)  # 3 - 4 is one row
        return found | {f"pair {number}": pair for number, pair in enumerate(pairs)}


class Slots:
    def __init__(self, samples: Sequence[ReplySample]) -> None:
        words = Counter(w for s in samples for w in {*_WORD.findall(wording_of(s.run.answer))})
        self._own_words = {word for word, count in words.items() if count >= _HABIT}
        self._seen: dict[Slot, list[tuple[int, list[list[Token]]]]] = {}
        for number, sample in enumerate(samples):
            for slot, held in self._slots_of(sample.run).items():
                self._seen.setdefault(slot, []).append((number, held))
        self._samples = samples
        self._fixed_text = dict(self._find_fixed_text())

    def _own_word(self, word: re.Match[str]) -> str:
        return word[0] if word[0] in self._own_words else "_"

    def _slots_of(self, run: Run) -> dict[Slot, list[list[Token]]]:
        found: dict[Slot, list[list[Token]]] = {}
        text = run.answer
        for line, tokens in by_line(text, tokens_in(text)):
            held, start = rows(text, tokens), text.rfind("\n", 0, tokens[0].start) + 1
            starts, ends = [start, *(row[-1].end for row in held)], [row[0].start for row in held]
            between = (text[a:b] for a, b in zip(starts, [*ends, start + len(line)], strict=True))
            wording = _WORD.sub(self._own_word, wording_of(" 0 ".join(between)))
            wording = re.sub(r"_(?:\W{1,3}_)+", "_", wording)
            for place, row in enumerate(held):
                found.setdefault((wording, place), []).append(row)
        return found

    def _find_fixed_text(self) -> Iterator[tuple[Slot, set[str]]]:
        """Each with the parts of the input that it repeats."""
        sources = [sample.sources() for sample in self._samples]
        for slot, seen in self._seen.items():
            values = {number: _values(*held) for number, held in seen}
            echoed = set.intersection(*(_repeated(sources[n], held) for n, held in seen))
            constant = len({_values(row) for _, held in seen for row in held}) == 1
            constant |= len(set(values.values())) == 1
            if constant or echoed or self._counts(slot, values):
                yield slot, set() if constant else echoed

    def _counts(self, slot: Slot, values: Mapping[int, Values]) -> bool:
        start = next(iter(values.values()))[0]
        if any(value != start + at for own in values.values() for at, value in enumerate(own)):
            return False
        number, held = self._seen[slot][0]
        asked = self._samples[number].run.said(Tone.PLAIN)[held[0][0].start] == "\0"
        return asked or (slot[0], slot[1] + 1) in self._seen

    def answers(self, run: Run) -> tuple[Decimal, ...]:
        """The numbers that a model solution surely means as its answer."""
        held = self._slots_of(run)
        sure = (slot for slot in held if slot in self._seen and slot not in self._fixed_text)
        return _values(sorted(token for slot in sure for row in held[slot] for token in row))

    def never_answers(self, wanted: Sequence[Wanted]) -> set[Slot]:
        """The fixed text that some sample shows not to be the answer. Of slots that repeat the
        same input, only the first is the echo: "the larger of 3 and 4 is 3" is a wrong answer."""
        found, echoed = set(), set[tuple[str, str]]()
        for slot, sources in self._fixed_text.items():
            seen = self._seen[slot]
            tokens = ((n, t) for n, held in seen for row in held for t in row if wanted[n].values)
            again = {(slot[0], source) for source in sources}
            unwanted = any(not wanted[n].holds(token) for n, token in tokens)
            if len(seen) >= _HABIT and unwanted and not again & echoed:
                found.add(slot)
                echoed |= again
        return found

    def without(self, slots: set[Slot], run: Run, tokens: Sequence[Token]) -> list[Token]:
        held = self._slots_of(run)
        dropped = {t.end for slot in slots & held.keys() for row in held[slot] for t in row}
        # In another notation a token joins several plain ones, and the last of them varies most.
        return [token for token in tokens if token.end not in dropped]


def _repeated(sources: Mapping[str, Values], held: Sequence[Sequence[Token]]) -> set[str]:
    """The parts of the input that these rows repeat, together or each of them."""
    each = {_values(row) for row in held}
    return {name for name, own in sources.items() if own == _values(*held) or each == {own}}


def _values(*held: Sequence[Token]) -> Values:
    return tuple(token.value for row in held for token in row)
