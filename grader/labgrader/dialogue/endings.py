"""Where a program goes on: whether its reply is that of an ending all the same."""

from __future__ import annotations

import contextlib
from collections.abc import Mapping, Sequence

from labgrader.dialogue.games import Exchange
from labgrader.dialogue.layout import Reading
from labgrader.dialogue.phrasebook import cues_in
from labgrader.dialogue.rulebook import Rulebook
from labgrader.dialogue.rules import Then
from labgrader.dialogue.screen import sentences
from labgrader.dialogue.steps import Edge


def fitting_names(allowed: Sequence[Edge], read: Mapping[str, Reading]) -> set[frozenset[str]]:
    """For the outcomes that go on, which of the values that were read they have."""
    going = (edge.then.values for edge in allowed if not edge.then.over)
    return {frozenset(n for n in read if n in each and read[n].fits(each[n])) for each in going}


def is_belied(
    book: Rulebook, ending: Then, fitting: set[frozenset[str]], read: Mapping[str, Reading]
) -> bool:
    """Whether values that decide about an ending are shown as in a game that goes on."""
    names = read.keys() - ending.values.keys()
    if (clues := names - book.carried) and any(clues <= each for each in fitting):
        return True
    for name in names & book.carried & frozenset().union(*fitting):
        with contextlib.suppress(TypeError, ValueError, IndexError, AttributeError):
            final = book.value_in(ending.state, name)  # the last state may be a dummy
            if final and not read[name].fits(final):
                return True
    return False


def announced(
    book: Rulebook,
    exchange: Exchange,
    going: Sequence[Edge],
    allowed: Sequence[Edge],
    read: Mapping[str, Reading],
) -> list[Edge]:
    """The endings that a reply names, if it also lacks a clue that going on would show."""
    words = book.rules.words
    if (
        len(book.starts) == 1
        or not going
        or going[0].then.values.keys() - book.carried <= read.keys()
    ):
        return []
    lists = tuple(sorted({words[kind] for kind in book.endings if kind in words}))
    cues = {cue for each in sentences(exchange.text) for cue in cues_in(each.text, lists)}
    named = {cue.words for cue in cues if cue.strong} - {
        words.get(e.then.kind) for e in allowed if not e.then.over
    }
    return [edge for edge in allowed if edge.then.over and words.get(edge.then.kind) in named]
