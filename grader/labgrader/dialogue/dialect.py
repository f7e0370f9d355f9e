"""How one program wants its input."""

from __future__ import annotations

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from labgrader.dialogue import prompts
from labgrader.dialogue.menus import keys_for, keys_in
from labgrader.dialogue.reach import Route
from labgrader.dialogue.rulebook import Rulebook
from labgrader.dialogue.screen import sentences

Head = tuple[str, ...]  # the choices that a move begins with

_MOST_FILLINGS = 24


class Entry(NamedTuple):
    """What to type for a choice."""

    keys: tuple[str, ...]
    joiner: str = "\n"  # between them, and before the rest of the move


@dataclass
class Dialect:
    """A guess at how a program wants its input. The rest is filled in by playing."""

    route: Route
    spelling: int = 0
    joiner: str = "\n"  # between the parts of a move
    way: int = 0  # which of the readings of its menus
    filling: int = 0  # which order of the keys that no words speak for
    asides: dict[str, str] = field(default_factory=dict)  # answers, by prompt
    guesses_asides: bool = False  # they were given to it, and not read from the prompts
    guess_taken: bool | None = None  # whether such an answer was taken, each time that it was given
    entries: dict[Head, Entry] = field(default_factory=dict)  # found by trying the menu
    unfound: frozenset[Head] = frozenset()  # these choices are not made
    exits: dict[str, str] = field(default_factory=dict)  # by prompt, what leads back to the menu
    known: set[Head] = field(default_factory=set)  # by the menu's words, or by what they do
    keys: dict[str, str] = field(default_factory=dict)  # for choices that have no entry
    ways: int = 1  # how many there are to choose from
    fillings: int = 1
    move_prompts: set[str] = field(default_factory=set)
    # By choice and part of a move: the prompts for that part, and the whole replies that hold them.
    part_prompts: dict[tuple[str | None, int], set[str]] = field(default_factory=dict)
    part_replies: set[frozenset[str]] = field(default_factory=set)
    resumes: dict[frozenset[str], int] = field(default_factory=dict)  # the part due, by refusal

    def learn_keys(self, book: Rulebook, choices: Sequence[str], texts: Sequence[str]) -> None:
        """Give each choice a key, from the first of `texts` that speaks of most of them."""
        words = {choice: book.words_for(choice) for choice in choices}
        text = max(texts, key=lambda t: sum(bool(prompts.mentions(t, w)) for w in words.values()))
        question = "".join(each.text for each in sentences(texts[0])[-1:])
        named = all(prompts.mentions(question, each) for each in words.values())
        quoted = len(re.findall(r"['\"(\[]\w+['\")\]]", question)) >= len(choices)
        ways = keys_for(question if named or quoted else text, words)
        if len(choices) == 2 and prompts.offers_yes_and_no(texts[0]):
            both = [prompts.yes_or_no(texts[0], usual) for usual in (prompts.YES, prompts.NO)]
            ways[:0] = [dict(zip(choices, both[::side], strict=True)) for side in (1, -1)]
        if ways and len(ways[0]) == len(choices):
            ways = [way for way in ways if len(way) == len(choices)]
        else:
            ways.append({})
        way = ways[min(self.way, len(ways) - 1)]
        lacking = [choice for choice in choices if choice not in way]
        # The keys are in the question itself, or else in the lines above it.
        tails = (question, *(prompts.ending(text, lines) for lines in (len(choices) + 1, 24)))
        offers = ([k for k in keys_in(tail) if k not in way.values()] for tail in tails)
        spare = next((keys for keys in offers if len(keys) >= len(lacking)), [])
        self.known.update((choice,) for choice in way if not self.way)
        spare += [key for key in "1234" if key not in (*spare, *way.values())]
        near = itertools.permutations(spare[: len(lacking)])
        orders = itertools.chain(near, itertools.permutations(spare[:8], len(lacking)))
        fillings = list(dict.fromkeys(itertools.islice(orders, 2 * _MOST_FILLINGS))) or [()]
        filling = fillings[min(self.filling, len(fillings) - 1)]
        self.ways = max(self.ways, len(ways))
        self.fillings = max(self.fillings, min(len(fillings), _MOST_FILLINGS))
        names = {choice: choice for choice in lacking}
        self.keys = {**names, **dict(zip(lacking, filling, strict=False)), **way, **self.keys}
