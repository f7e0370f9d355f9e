"""Dictionaries for the word games: the lab's own, and small ones made for one run."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Sequence
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator

from labgrader.api import Trial

DICTIONARY = "dictionary.txt"


def _split(value: object) -> object:
    return value.replace(",", " ").split() if isinstance(value, str) else value


def _same_length(words: tuple[str, ...]) -> tuple[str, ...]:
    if len({len(word) for word in words}) != 1 or not "".join(words).isalpha():
        raise ValueError("give words of one length")
    return tuple(word.lower() for word in words)


Tokens = Annotated[tuple[str, ...], BeforeValidator(_split)]
Words = Annotated[Tokens, AfterValidator(_same_length)]


def spare_words(words: Sequence[str]) -> tuple[str, str]:
    """A first and a last word of other lengths: loaders lose or double those at the ends."""
    lengths = set(map(len, words))
    return "a" if 2 in lengths else "aa", "z" * (max(lengths) + 1)


def as_file(words: Iterable[str]) -> dict[str, bytes]:
    return {DICTIONARY: "\n".join([*sorted(dict.fromkeys(words)), ""]).encode()}


def padded(words: Sequence[str]) -> dict[str, bytes]:
    return as_file([*words, *spare_words(words)])


def full_list(trial: Trial, length: int) -> tuple[str, ...]:
    """The words of one length in the lab's dictionary."""
    return _by_length(trial.data(DICTIONARY), length)


@functools.lru_cache(maxsize=16)
def _by_length(content: bytes, length: int) -> tuple[str, ...]:
    return tuple(word.decode() for word in content.split() if len(word) == length)


def after_guesses(letters: str) -> str:
    """`after the guess 'w'`, or `after the guesses w, o`."""
    return (
        f"after the guesses {', '.join(letters)}" if letters[1:] else f"after the guess {letters!r}"
    )


def listed(words: Sequence[str], most: int = 12) -> str:
    more = f" and {len(words) - most:,} more" if len(words) > most else ""
    return f"the word{'s' * (len(words) != 1)} {', '.join(words[:most])}{more}"
