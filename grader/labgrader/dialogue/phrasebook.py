"""Words that suggest a kind of reply: those that many games need, and the search for them."""

from __future__ import annotations

import functools
import itertools
import re
from collections.abc import Mapping
from typing import NamedTuple

from labgrader.dialogue.prompts import NAME
from labgrader.numerals import wording_of

_USER = ("you", "player", "user", "human", "du", "spelaren")
_RIVAL = (
    "computer",
    "cpu",
    "ai",
    "pc",
    "i",
    "me",
    "machine",
    "robot",
    "bot",
    "program",
    "opponent",
)
_RIVAL_IN_CARDS_OR_SWEDISH = (
    "dealer",
    "dealern",
    "house",
    "bank",
    "banken",
    "dator",
    "datorn",
    "jag",
)
_WINS = (
    "{} win|{} won|{} has won|{} have won|{} ve won|{} is the winner|{} are the winner"
    "|{} re the winner|{} am the winner|winner {}|winner is {}|winner is the {}|won by {}"
    "|won by the {}|victory for {}|victory for the {}"
    "|congratulations {}|congratulations to {}|congratulations to the {}"
    "|{} vinner|{} vann|{} har vunnit|vinnare {}|vinnaren är {}|vann {}"
)
_LOSES = (
    "{} lose|{} loses|{} lost|{} has lost|{} have lost|{} ve lost|beat {}|{} förlorar|{} förlorade"
)
_DENIED = re.compile(r"\b(?:not|t|never|nobod|if|almost|nearly|mayb|tim|int|ej|om)(?: \S+)? \Z")


def _said_of(winners: tuple[str, ...], losers: tuple[str, ...]) -> str:
    pairs = [*itertools.product([_WINS], winners), *itertools.product([_LOSES], losers)]
    return "|".join(phrases.replace("{}", who) for phrases, who in pairs)


WON = _said_of(_USER, _RIVAL + _RIVAL_IN_CARDS_OR_SWEDISH) + "|congratulations|congrats|grattis"
LOST = _said_of(_RIVAL + _RIVAL_IN_CARDS_OR_SWEDISH, _USER)
DRAWN = "draw|a draw|a tie|tie|tied|push|stalemate|nobody wins|no one wins|no winner|oavgjort|lika"


class Cue(NamedTuple):
    """Words of a list that a sentence holds."""

    words: str  # the list
    strong: bool  # a phrase, or a sentence of two words; one word of many may mean its opposite


def _plain(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+|[#<>]", wording_of(text).replace(NAME.lower(), "you")))


@functools.cache
def _finder(lists: tuple[str, ...]) -> tuple[re.Pattern[str], Mapping[str, list[str]]]:
    owners: dict[str, list[str]] = {}
    for words in lists:
        for phrase in filter(None, dict.fromkeys(map(_plain, words.split("|")))):
            owners.setdefault(phrase, []).append(words)
    longest_first = "|".join(map(re.escape, sorted(owners, key=len, reverse=True))) or "(?!)"
    return re.compile(rf"(?<!\S)(?:{longest_first})(?!\S)(?! t\b)"), owners


@functools.lru_cache(maxsize=4096)
def cues_in(sentence: str, lists: tuple[str, ...]) -> frozenset[Cue]:
    """The lists that a sentence has words of, not counting words that it denies."""
    pattern, owners = _finder(lists)
    text = _plain(sentence)
    return frozenset(
        Cue(words, " " in match[0] or text.count(" ") < 2)
        for match in pattern.finditer(text)
        if match[0] != "draw" or "#" not in text  # as of a card
        if not _DENIED.search(text[: match.start()])
        for words in owners[match[0]]
    )
