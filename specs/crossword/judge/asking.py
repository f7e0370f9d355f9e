"""Putting questions about words to a program, in the kind of text that it was written for.

The handout's "KTH" is a list of codes, and SWI-Prolog's is a string. A program may be written for
either, or read its own text one way and take words the other way. Each predicate is probed once,
and then judged only in the form that suited it best.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Annotated, NoReturn

from pydantic import AfterValidator, BeforeValidator

from labgrader.api import Evidence, Fail, Figure, GraderError, Location, Review, Trial, prolog

from .puzzle import SIZE

PROBE_LIMIT = 5_000_000  # inferences
SUITS = 3  # a probe's score when no other form need be tried
_SOURCE = re.compile(r"\.(pl|pro|prolog)$", re.IGNORECASE)
_COMMENT = re.compile(r"%[^\n]*|/\*.*?\*/", re.DOTALL)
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

    def __init__(self, trial: Trial, form: WordForm) -> None:
        self._trial = trial
        self._toplevel = prolog.consult(trial.program, strings=form.source)
        self._marked: int | None = None
        self._unshown: list[int] = []
        self._caption = ""
        if self._toplevel.strings != form.words:
            self._toplevel.ask(f"set_prolog_flag(double_quotes, {form.words})")

    def ask(self, goal: str, most: int = 1, limit: int = prolog.LIMIT) -> prolog.Response:
        """What a goal gives. The latest one is marked in the evidence."""
        response = self._toplevel.ask(goal, most, limit)
        self._marked = len(self._toplevel.turns) - 1
        return response

    def ask_aside(self, goal: str, limit: int = prolog.LIMIT) -> prolog.Response:
        """What a goal gives that only serves the judge. It is left out of the evidence."""
        self._unshown.append(len(self._toplevel.turns))
        return self._toplevel.ask(goal, limit=limit)

    def give(self, words: Iterable[str]) -> QueryRun:
        """This run, with these words as words/1."""
        self._toplevel.ask(f"abolish(words/1), assertz(words({listed(words)}))")
        self._caption = "words/1 is first replaced by a short list"
        return self

    def answers(
        self, predicate: str, goal: str, most: int = 1, limit: int = prolog.LIMIT
    ) -> tuple[prolog.Answer, ...]:
        """The goal's answers. Raises Fail if it does anything but succeed or fail."""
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
        evidence = self.evidence(predicate, location=response.location)
        raise Fail(summary, cause=cause, evidence=evidence, status=response.status)

    def evidence(
        self, predicate: str, figure: Figure | None = None, location: Location | None = None
    ) -> Evidence:
        """The run so far. It leads to `location`, or else to the predicate."""
        turns = dict(enumerate(self._toplevel.turns))
        shown = [at for at in turns if at not in self._unshown]
        changes = {
            "turns": tuple(turns[at] for at in shown),
            "marked": shown.index(self._marked) if self._marked in shown else None,
            "location": location or definition_of(self._trial, predicate),
            "caption": self._caption,
        }
        return self._toplevel.evidence(figure).model_copy(update=changes)

    def fail(
        self, predicate: str, summary: str, cause: str, figure: Figure | None = None
    ) -> NoReturn:
        evidence = self.evidence(predicate, figure)
        raise Fail(summary, cause=f"{predicate}: {cause}", evidence=evidence)

    def review(self, predicate: str, summary: str, cause: str) -> NoReturn:
        raise Review(summary, cause=f"{predicate}: {cause}", evidence=self.evidence(predicate))


def definition_of(trial: Trial, predicate: str) -> Location | None:
    """The first clause of a predicate such as `word_weight/2`."""
    bundle = trial.program.bundle
    head = re.compile(rf"(?:\A|\.\s)\s*({predicate.partition('/')[0]})\(")
    for path in sorted(filter(_SOURCE.search, bundle.files), key=lambda p: p != bundle.main):
        code = _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), bundle.text(path))
        if clause := head.search(code):
            return bundle.location(path, code.count("\n", 0, clause.start(1)) + 1)
    return None


def word_form_for(trial: Trial, probe: Callable[[QueryRun], int]) -> WordForm:
    """The first form in which `probe` scores highest."""

    def choose() -> WordForm:
        scores = {}
        for form in _word_forms(trial):
            scores[form] = probe(QueryRun(trial, form))
            if scores[form] == SUITS:
                break
        return max(scores, key=scores.__getitem__)

    return trial.shared(probe, choose)


def _word_forms(trial: Trial) -> list[WordForm]:
    bundle = trial.program.bundle
    source = "\n".join(map(bundle.text, bundle.files))
    own = [WordForm(flag, flag) for flag in dict.fromkeys(_OWN_FLAG.findall(source))]
    codes, strings = WordForm("codes", "codes"), WordForm("string", "string")
    usual = [strings, codes] if "string_c" in source else [codes, strings]
    return [*own, *usual, WordForm("string", "codes")]
