"""Two ways to read a reply without knowing its words: its numbers, and all but its numbers."""

from __future__ import annotations

import re

# A hyphen after a digit or a letter is a dash: 1-100, guess-2.
_SIGN = r"(?:(?<![\w)-])[-−])?"
NUMBER = re.compile(
    rf"{_SIGN}(?:[0-9]+(?:\.[0-9]+)?|(?<![\w.])\.[0-9]+)(?:[eE][-+]?[0-9]{{1,3}}\b)?"
)
_ORDINAL = re.compile(r"#(?:st|nd|rd|th|:[ae])\b")
_PLURAL = re.compile(r"(?<=[a-z]{2})(?:ies|y|e?s+(?:es)?|e)\b")


def numbers_in(text: str) -> list[float]:
    """The numbers in a text, in their order."""
    return [float(found.replace("−", "-")) for found in NUMBER.findall(text)]


def wording_of(text: str) -> str:
    """Equal for two replies that say the same thing about different numbers.

    `1st try: 1 point` and `2nd try: 30 points` have the same wording. It is for comparing, not
    for showing.
    """
    masked = _ORDINAL.sub("#", NUMBER.sub("#", text.casefold()))
    return " ".join(_PLURAL.sub("", masked).split())
