"""The rules of the game. A pattern has `-` for each letter not yet shown."""

from __future__ import annotations

import functools
from collections import defaultdict
from collections.abc import Sequence
from string import ascii_lowercase

Families = dict[str, tuple[str, ...]]

# Letters to guess when any miss will do. Those that often mean yes, no, quit or help come last.
_MISSES = "wfgmptlzuvdcbskiorexhajnyq"
_WORTH_REMEMBERING = 500


def mask(text: str, guessed: str) -> str:
    return text.translate({ord(c): "-" for c in ascii_lowercase if c not in guessed})


def partition(words: Sequence[str], guessed: str) -> Families:
    """The words by the pattern that each shows once these letters are guessed."""
    if len(words) > _WORTH_REMEMBERING:  # the same for every program, on the full dictionary
        return _remembered(tuple(words), guessed)
    return _partition(words, guessed)


def _partition(words: Sequence[str], guessed: str) -> Families:
    families = defaultdict(list)
    for word, pattern in zip(words, mask(" ".join(words), guessed).split(), strict=True):
        families[pattern].append(word)
    return {pattern: tuple(members) for pattern, members in families.items()}


_remembered = functools.lru_cache(maxsize=256)(_partition)


def largest(families: Families, letter: str) -> str:
    """The pattern of a largest family; a tie goes to the miss."""
    return max(families, key=lambda pattern: (len(families[pattern]), letter not in pattern))


def absent_letters(words: Sequence[str], guessed: str = "") -> str:
    used = set("".join(words) + guessed)
    return "".join(letter for letter in _MISSES if letter not in used)
