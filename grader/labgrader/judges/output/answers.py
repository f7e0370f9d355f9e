"""The judge of short answers, in the words that students use."""

from __future__ import annotations

import re
import unicodedata
from difflib import SequenceMatcher
from typing import Annotated

from pydantic import BeforeValidator

from labgrader.api import Lines, Skip, Spec, Trial, answer_to, judge
from labgrader.trials.settings import short_for

_ALIKE = 0.8
_SHORTEST_MISSPELT = 7  # a shorter word with one letter changed is another word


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


@judge
def answer(trial: Trial, expected: Annotated[Expected, short_for("key", Expected | str)]) -> None:
    """An answer in answers.yaml is right. Skipped while it is not given."""
    try:
        given = answer_to(trial, expected.key)
    except Skip as skip:
        trial.note(skip.summary)  # for a check that passes on its other answers
        raise
    if expected.number:
        given.require_number(expected.number)
    if expected.words and not any(holds_word(given.text, word) for word in expected.words):
        given.refuse()
    if not expected.number and not expected.words:
        trial.note(f"{expected.key}: {' '.join(given.text.split())[:3000]}")


def holds_word(text: str, word: str) -> bool:
    """A long word may be misspelt, or be part of a compound."""
    text, word = _folded(text[:2000]), _folded(word)
    if len(word) < _SHORTEST_MISSPELT:
        return f" {word} " in f" {text} "
    return any(
        SequenceMatcher(None, text[start : start + len(word)], word).ratio() >= _ALIKE
        for start in range(len(text))
    )


def _folded(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text.casefold())
    return " ".join(
        re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c)))
    )
