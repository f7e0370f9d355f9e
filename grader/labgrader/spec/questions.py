"""The questions that a program asks and the answers that it gives, by name."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Annotated

from pydantic import BeforeValidator

from labgrader.numerals import NUMBER
from labgrader.spec.base import Spec
from labgrader.spec.inputs import Input, spelled_out
from labgrader.spec.settings import Phrases, Tolerance
from labgrader.spec.validation import suggestion

MOST_QUESTIONS = 6

Example = Mapping[str, str]  # a value for each question, and for some answers


class QuestionSpec(Input):
    """One thing that the program asks for. To have values generated, describe them as for
    `as_model`'s `inputs`. A bare range is short for `range`."""

    words: Phrases = ()
    """Words, or their beginnings, that suggest this question. Other words cost nothing."""

    def may_be_ungenerated(self) -> bool:
        return True


class AnswerSpec(Spec):
    """One number that the program works out."""

    tolerance: Tolerance | None = None
    """As for `number`."""
    words: Phrases = ()
    """Words, or their beginnings, that suggest this answer. They show when two are swapped."""


ShortQuestion = Annotated[
    QuestionSpec,
    BeforeValidator(
        lambda value: spelled_out(value or {}),
        json_schema_input_type=QuestionSpec | str | list[str] | None,
    ),
]
ShortAnswer = Annotated[
    AnswerSpec, BeforeValidator(lambda value: value or {}, json_schema_input_type=AnswerSpec | None)
]


def check_examples(
    questions: Mapping[str, QuestionSpec],
    answers: Mapping[str, AnswerSpec],
    examples: Sequence[Example],
) -> None:
    """Raises ValueError unless the three keys of a task fit together."""
    if not (questions and answers and examples):
        if questions or answers or examples:
            raise ValueError("`questions`, `answers` and `examples` need each other")
        return
    if len(questions) > MOST_QUESTIONS:
        raise ValueError(f"at most {MOST_QUESTIONS} `questions` can be asked in any order")
    for name in questions.keys() & answers.keys():
        raise ValueError(f"`{name}` is both a question and an answer; rename one of them")
    for number, example in enumerate(examples, 1):
        check_given(
            questions, [name for name in example if name not in answers], f"example {number}"
        )
        if not answers.keys() & example.keys():
            raise ValueError(f"example {number} gives none of the `answers`")
        for name in answers.keys() & example.keys():
            if not NUMBER.fullmatch(example[name]):
                raise ValueError(
                    f"example {number}: `{name}` should be a number, such as 7 or -2.5"
                )
    for name in answers.keys() - {name for example in examples for name in example}:
        raise ValueError(f"no example gives the answer `{name}`")


def check_given(questions: Mapping[str, QuestionSpec], names: Sequence[str], place: str) -> None:
    """Raises ValueError unless `names` are those of the questions."""
    if not questions:
        raise ValueError(f"{place} needs the task's `questions`")
    for name in names:
        if name not in questions:
            raise ValueError(f"{place}: `{name}` is no question; {suggestion(name, questions)}")
    for name in questions:
        if name not in names:
            raise ValueError(f"{place} gives no value for the question `{name}`")
