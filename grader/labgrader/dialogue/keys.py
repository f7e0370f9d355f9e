"""Guessing the keys for some choices from the text that offers them."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, Protocol

from labgrader.dialogue import prompts
from labgrader.dialogue.menus import conceivable_keys, keys_for, keys_in
from labgrader.dialogue.rulebook import Rulebook
from labgrader.dialogue.screen import last_sentence

_MOST_WAYS = 8
_MOST_SPARE = 10


class Guess(NamedTuple):
    keys: dict[str, str]
    worded: frozenset[str]  # the choices whose keys the text's words speak for


class Taker(Protocol):
    """A program at the question for which keys are sought."""

    def is_refused(self, *lines: str) -> bool: ...

    def taken(self, keys: Iterable[str]) -> Iterator[str]: ...


def guesses(
    book: Rulebook,
    choices: Sequence[str],
    texts: Sequence[str],
    program: Taker | None = None,
) -> Iterator[Guess]:
    """Keys for all the choices, the likeliest first, and only such as the program takes.

    They are read from the first of `texts` that speaks of most of the choices.
    """

    def is_taken(key: str) -> bool:
        return not (program and program.is_refused(key))

    words = {choice: book.words_for(choice) for choice in choices}
    text = max(texts, key=lambda t: sum(bool(prompts.mentions(t, w)) for w in words.values()))
    question = last_sentence(texts[0])
    named = all(prompts.mentions(question, each) for each in words.values())
    quoted = len(re.findall(r"['\"(\[]\w+['\")\]]", question)) >= len(choices)
    ways = keys_for(question if named or quoted else text, words)
    if len(choices) == 2 and prompts.offers_yes_and_no(texts[0]):
        both = [prompts.yes_or_no(texts[0], usual) for usual in (prompts.YES, prompts.NO)]
        for side in (1, -1) if all(map(is_taken, both)) else ():
            yield Guess(dict(zip(choices, both[::side], strict=True)), frozenset())
    ways.sort(key=lambda way: len(way) < len(choices))
    for way in (*ways[:_MOST_WAYS], {}):
        if all(map(is_taken, way.values())):
            lacking = [choice for choice in choices if choice not in way]
            spare = _spare(question, text, len(choices))[:_MOST_SPARE] * bool(lacking)
            taken = [key for key in spare if key not in way.values() and is_taken(key)]
            if program and len(taken) < len(lacking):
                every = program.taken([*way.values(), *conceivable_keys(text)])
                taken = [key for key in every if key not in way.values()][:_MOST_SPARE]
            for keys in _orders(taken, len(lacking)):
                yield Guess(way | dict(zip(lacking, keys, strict=True)), frozenset(way))


def _spare(question: str, text: str, size: int) -> list[str]:
    """What may be keys: in the question itself, or else in the lines above it."""
    tails = (question, *(prompts.ending(text, lines) for lines in (size + 1, 24)))
    offers = [keys for tail in tails if len(keys := keys_in(tail)) >= size] or [keys_in(text)]
    return list(dict.fromkeys([*offers[0], *itertools.chain(*offers[1:]), *"1234"[:size]]))


def _orders(keys: Sequence[str], size: int) -> Iterator[tuple[str, ...]]:
    """Each order of some of the keys; those that need only the earliest keys come first."""
    for end in range(size, len(keys) + 1):
        orders = itertools.permutations(keys[:end], size)
        yield from (order for order in orders if end == size or keys[end - 1] in order)
