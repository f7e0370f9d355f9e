"""Putting questions about words to a program, in the kind of text that it was written for.

The handout's "KTH" is a list of codes, and SWI-Prolog's is a string. A program may be written for
either, or read its own text one way and take words the other way. Each predicate is probed once,
and then judged only in the dialect that suited it best.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Annotated, NoReturn

from pydantic import AfterValidator, BeforeValidator

from labgrader.api import Fail, Figure, GraderError, Review, Trial, prolog

from .puzzle import SIZE

PROBE_LIMIT = 5_000_000  # inferences
SUITS = 3  # a probe's score when no other dialect need be tried
_OWN_FLAG = re.compile(r"^[^%\n]*double_quotes\s*,\s*(chars|atom)", re.MULTILINE)


def _split(value: object) -> object:
    return value.replace(",", " ").split() if isinstance(value, str) else value


def _capitals(words: tuple[str, ...]) -> tuple[str, ...]:
    if not words or not all(re.fullmatch("[A-Za-z]+", word) for word in words):
        raise ValueError("should be words of the letters A-Z")
    return tuple(dict.fromkeys(word.upper() for word in words))


def _fitting(words: tuple[str, ...]) -> tuple[str, ...]:
    if odd := [word for word in words if len(word) != SIZE]:
        raise ValueError(f"{odd[0]} does not have {SIZE} letters")
    return words


Words = Annotated[
    tuple[str, ...],
    BeforeValidator(_split, json_schema_input_type=str | list[str]),
    AfterValidator(_capitals),
]
GridWords = Annotated[Words, AfterValidator(_fitting)]


def word_list(trial: Trial, name: str) -> tuple[str, ...]:
    """The five-letter words of one of the task's files."""
    words = tuple(word for word in trial.data(name).decode().upper().split() if len(word) == SIZE)
    if not words:
        raise GraderError(f"The lab's {name} holds no word of {SIZE} letters.")
    return words


def listed(words: Iterable[str]) -> str:
    return "[" + ", ".join(f'"{word}"' for word in words) + "]"


@dataclass(frozen=True)
class WordForm:
    """Values of the flag `double_quotes`."""

    source: str
    words: str


class QueryRun:
    """A fresh run of the program, which ends the one before."""

    def __init__(self, trial: Trial, dialect: WordForm) -> None:
        self.toplevel = prolog.consult(trial.program, strings=dialect.source)
        self.ask = self.toplevel.ask
        if self.toplevel.strings != dialect.words:
            self.ask(f"set_prolog_flag(double_quotes, {dialect.words})")

    def answers(
        self, predicate: str, goal: str, most: int = 1, limit: int = prolog.LIMIT
    ) -> tuple[prolog.Answer, ...]:
        """It is a fail if the goal does anything but succeed or fail."""
        response = self.ask(goal, most, limit)
        self.require_sound(predicate, response)
        return response.answers

    def require_sound(self, predicate: str, response: prolog.Response) -> None:
        if not response.problem:
            return
        when = ", asked for one more answer," if response.answers else ""
        summary = f"{predicate}{when} {response.problem}."
        cause = f"{predicate}: {response.cause}"
        if response.cause == f"{predicate} is not defined":
            summary, cause = f"{response.cause}.", response.cause
        raise Fail(summary, cause=cause, evidence=self.toplevel.evidence(), status=response.status)

    def fail(self, summary: str, cause: str, figure: Figure | None = None) -> NoReturn:
        raise Fail(summary, cause=cause, evidence=self.toplevel.evidence(figure))

    def review(self, summary: str, cause: str) -> NoReturn:
        raise Review(summary, cause=cause, evidence=self.toplevel.evidence())


def dialect_for(trial: Trial, probe: Callable[[QueryRun], int]) -> WordForm:
    """The first dialect in which `probe` scores highest."""

    def choose() -> WordForm:
        scores = {}
        for dialect in _dialects(trial):
            scores[dialect] = probe(QueryRun(trial, dialect))
            if scores[dialect] == SUITS:
                break
        return max(scores, key=scores.__getitem__)

    return trial.shared(probe, choose)


def _dialects(trial: Trial) -> list[WordForm]:
    bundle = trial.program.bundle
    source = "\n".join(map(bundle.text, bundle.files))
    own = [WordForm(flag, flag) for flag in dict.fromkeys(_OWN_FLAG.findall(source))]
    codes, strings = WordForm("codes", "codes"), WordForm("string", "string")
    usual = [strings, codes] if "string_c" in source else [codes, strings]
    return [*own, *usual, WordForm("string", "codes")]
