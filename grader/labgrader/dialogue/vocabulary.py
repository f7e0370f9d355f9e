"""Values that are made of a few known words: one of them, or a list of them."""

from __future__ import annotations

import functools
import re
from typing import NamedTuple

from labgrader.dialogue.screen import Shown, Slot, lines_of, number_slots, sentences, wording

_WORD = re.compile(r"[^\W\d_]{2,}")
_NEXT_LABEL = re.compile(r"(?:[|;]|  )(?= *[^\W\d_][^:|;]{1,30}:)")
_CODE = 700_001  # a word is read as this number plus its index, and so has slots as numbers do


class Vocabulary(NamedTuple):
    """Texts, each with the words that stand for it."""

    texts: tuple[str, ...]
    words: tuple[str, ...]  # as `a|b|c`


class Section(NamedTuple):
    """One of several lists of the same texts, so that its place must be found."""

    vocabulary: Vocabulary
    ordered: bool


@functools.lru_cache(maxsize=64)
def _pattern(vocabulary: Vocabulary) -> tuple[re.Pattern[str], dict[str, int]]:
    each = ((at, word) for at, words in enumerate(vocabulary.words) for word in words.split("|"))
    places = {word.strip().casefold(): at for at, word in each if word.strip()}
    places |= {text.casefold(): at for at, text in enumerate(vocabulary.texts)}
    options = "|".join(map(re.escape, sorted(places, key=len, reverse=True)))
    return re.compile(rf"(?<!\w)(?<!\w['’])({options})s?(?!\w|['’]\w)"), places


@functools.lru_cache(maxsize=4096)
def word_slots(text: str, vocabulary: Vocabulary) -> dict[Slot, Shown]:
    """Each place in a reply at which one of the texts stands."""
    pattern, places = _pattern(vocabulary)
    coded = pattern.sub(lambda match: str(_CODE + places[match[1]]), text.casefold())
    return {
        slot: shown._replace(value=vocabulary.texts[int(shown.value) - _CODE])
        for slot, shown in number_slots(coded).items()
        if _CODE <= shown.value < _CODE + len(vocabulary.texts)
    }


@functools.lru_cache(maxsize=4096)
def listed_in(text: str, vocabulary: Vocabulary) -> tuple[str, ...]:
    """The texts that a reply has, in its order."""
    pattern, places = _pattern(vocabulary)
    return tuple(vocabulary.texts[places[word]] for word in pattern.findall(text.casefold()))


@functools.lru_cache(maxsize=4096)
def sections_of(text: str, vocabulary: Vocabulary) -> dict[object, tuple[str, ...]]:
    """The texts in each part of a reply: by heading, by the wording of lines, and by column."""
    pattern, _ = _pattern(vocabulary)
    parts: dict[object, tuple[str, ...]] = {}
    heading = ""
    for piece in (piece for each in sentences(text) for piece in _NEXT_LABEL.split(each.text)):
        masked = wording(pattern.sub("0", piece.casefold()))
        items, words = listed_in(piece, vocabulary), _WORD.findall(masked)
        if words and (not items or ":" in masked.partition("#")[0]):
            heading = words[0] if ":" not in masked else masked.partition(":")[0]
        for key in (heading, tuple(words)) if items else (heading,):
            parts[key] = (*parts.get(key, ()), *items)
    for cells in (line.split("|") for line in lines_of(text) if "|" in line):
        for column, cell in enumerate(cells):
            parts[column] = (*parts.get(column, ()), *listed_in(cell, vocabulary))
    return parts


def section_slots(text: str, section: Section) -> dict[Slot, Shown]:
    found = {}
    for position, (key, items) in enumerate(sections_of(text, section.vocabulary).items()):
        slot = Slot("row", (key,))
        found[slot] = Shown(position, items if section.ordered else frozenset(items), slot)
    return found


def is_listing(
    shown: tuple[str, ...], expected: tuple[str, ...] | frozenset[str], typed: str
) -> bool:
    """Whether a reply lists just these. It may also repeat what was typed, before or after."""
    echoes = [
        at for at in {0, len(shown) - 1} if shown and shown[at].casefold() in typed.casefold()
    ]
    readings = [shown, *(shown[:at] + shown[at + 1 :] for at in echoes)]
    return any(
        (frozenset(each) if isinstance(expected, frozenset) else each) == expected
        for each in readings
    )
