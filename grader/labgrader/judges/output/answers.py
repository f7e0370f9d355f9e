"""The judge of short answers, in the words that students use."""

from __future__ import annotations

import hashlib
import itertools
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Annotated

from pydantic import BeforeValidator, Field

from labgrader.api import Lines, Skip, Spec, Trial, answer_to, judge
from labgrader.spec.settings import short_for

_ALIKE = 0.8
_SHORTEST_MISSPELT = 7  # a shorter word with one letter changed is another word
_MOST_SEALED_SLIPS = 2  # each further one multiplies the digests
_LONGEST_TEXT = 2000


def _listed(value: object) -> object:
    return [value] if isinstance(value, str) else value


_Numbers = Annotated[
    tuple[float, ...], BeforeValidator(_listed, json_schema_input_type=float | list[float])
]


class Expected(Spec):
    key: str
    """The answer's name in answers.yaml. With nothing else, any text passes and is shown."""
    number: _Numbers = ()
    """The right number, or a list of right ones. Words around it are free."""
    words: Lines = ()
    """It holds one of these, in any case, with or without accents, or slightly misspelt."""
    sealed_numbers: Lines = ()
    """Digests that a kit holds in place of `number`. `labgrader kit` writes them."""
    sealed_words: dict[int, Lines] = Field(default_factory=dict)
    """The same for `words`, by their lengths."""

    def seal(self) -> Expected:
        """The same question, from which the right answers cannot be read."""
        words = dict(self.sealed_words)
        for word in map(_folded, self.words):
            digests = (_digest(self.key, part) for part in _remainders(word))
            words[len(word)] = tuple(sorted({*words.get(len(word), ()), *digests}))
        numbers = (*self.sealed_numbers, *(_number_digest(self.key, n) for n in self.number))
        return Expected(key=self.key, sealed_numbers=numbers, sealed_words=words)


@dataclass(frozen=True)
class _RightNumbers:
    expected: Expected

    def __contains__(self, number: object) -> bool:
        digest = isinstance(number, int | float) and _number_digest(self.expected.key, number)
        return number in self.expected.number or digest in self.expected.sealed_numbers


@judge
def answer(trial: Trial, expected: Annotated[Expected, short_for("key", Expected | str)]) -> None:
    """An answer in answers.yaml is right. Skipped while it is not given."""
    try:
        given = answer_to(trial, expected.key)
    except Skip as skip:
        trial.note(skip.summary)  # for a check that passes on its other answers
        raise
    has_number = expected.number or expected.sealed_numbers
    has_words = expected.words or expected.sealed_words
    if has_number:
        given.require_number(_RightNumbers(expected))
    text = _folded(given.text[:_LONGEST_TEXT])
    if has_words and not (
        any(_holds_word(text, _folded(word)) for word in expected.words)
        or _holds_sealed_word(text, expected)
    ):
        given.refuse()
    if not has_number and not has_words:
        trial.note(f"{expected.key}: {' '.join(given.text.split())[:3000]}")


def _holds_word(text: str, word: str) -> bool:
    """Whether the word stands in the text. A long one may be misspelt, or part of a compound."""
    if len(word) < _SHORTEST_MISSPELT:
        return f" {word} " in f" {text} "
    return any(
        SequenceMatcher(None, text[start : start + len(word)], word).ratio() >= _ALIKE
        for start in range(len(text))
    )


def _holds_sealed_word(text: str, expected: Expected) -> bool:
    """As `_holds_word`: a stretch is a long word if both are alike without a letter or two."""
    for length, digests in expected.sealed_words.items():
        if length < _SHORTEST_MISSPELT:
            stretches = re.findall(rf"(?<!\S)(?=(.{{{length}}})(?!\S))", text)
        else:
            stretches = [text[at : at + length].ljust(length) for at in range(len(text))]
        parts = (part for stretch in set(stretches) for part in _remainders(stretch))
        if not set(digests).isdisjoint(_digest(expected.key, part) for part in parts):
            return True
    return False


def _remainders(word: str) -> Iterator[str]:
    """What is left of a word without as many letters as may be wrong in it."""
    slips = min(len(word) // 5, _MOST_SEALED_SLIPS) if len(word) >= _SHORTEST_MISSPELT else 0
    return map("".join, itertools.combinations(word, len(word) - slips))


def _digest(key: str, text: str) -> str:
    return hashlib.sha256(f"{key}\n{text}".encode()).hexdigest()[:12]


def _number_digest(key: str, number: float) -> str:
    return _digest(key, repr(number + 0.0))


def _folded(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text.casefold())
    return " ".join(
        re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c)))
    )
