"""Reading a reply's prose, its numbers, and the words of the dictionary that it names."""

from __future__ import annotations

import re
from collections.abc import Sequence

from labgrader.api import numbers_in, prompts

_WORD = re.compile(r"[^\W\d_]+")
_CHOICE_WORDS = "see|show|display|debug|cheat|hint|visa|fusk|again|igen|menu|meny"


def words_in(text: str, guessed: str = "") -> list[str]:
    """The prose: lower-case words, without those that could be a list of guessed letters."""
    found = _WORD.findall(text.lower())
    return [word for word in found if len(word) > 1 and word.strip(guessed)]


def prompt_in(text: str, guessed: str = "") -> tuple[str, ...]:
    """The words of the last line that has prose, which is the prompt if there is one."""
    lines = (words_in(line, guessed) for line in reversed(text[-4000:].split("\n")))
    return tuple(next(filter(None, lines), ()))


def asks_choice(text: str) -> bool:
    """Whether the text seems to end in a question of yes or no."""
    last = prompts.last_line(text)
    return prompts.offers_yes_and_no(text) or bool(
        prompts.mentions(last, _CHOICE_WORDS) or re.search(r"\b1\W{1,3}(or |eller )?0\b", last)
    )


def counts_in(text: str) -> list[int]:
    """The whole numbers in a text. A hyphen before one is a blank of the pattern, or a dash."""
    return [abs(int(number)) for number in numbers_in(text) if number.is_integer()]


def named(text: str, words: Sequence[str]) -> list[str]:
    """Those of the words that the text spells out, in any case, spaced or not."""
    text = text.lower()
    whole = set(_WORD.findall(text))
    if found := [word for word in words if word in whole]:
        return found
    spelled = " ".join(
        "".join(_WORD.findall(run[0]))
        for run in re.finditer(r"(?<![a-z])[a-z](?:[^a-z\n]{1,3}[a-z](?![a-z]))+", text)
    )
    # A short word would be found inside other words, so only long ones may touch their label.
    return [word for word in words if word in spelled or (len(word) > 4 and word in text)]
