"""The offer to show how many words remain."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from labgrader.api import (
    Evidence,
    Fail,
    Question,
    Review,
    Route,
    Spec,
    Trial,
    judge,
    plural,
    prompts,
    side_by_side,
)

from ..source import leads_to, statement_with
from ..wordlists import after_guesses, as_file, listed, spare_words
from .game import HangmanPlayer
from .learning import player_for
from .screen import asks_choice, counts_in, named, words_in

_OFFER = statement_with(
    r'"[^"]*\b(see|show|display|remaining|debug|visa|kvar|återstå)[^"]*\b(word|ord)'
)
_COUNT = statement_with(r"(cout|printf)[^;]*\b\w*(word|ord|list|fam|dict)\w*(\.|->)size\(")
_HIDING = "hide|hidden|secret|without|fair|dölj|göm|hemlig|utan"
_GUESSES = "wof"


def split_words(sizes: Sequence[int] = (31, 43, 37, 47)) -> list[str]:
    """Words that `w` (a miss), `o` (a hit) and `f` (a miss) each split in two.

    By default every family's size is above any other number that a game shows.
    """
    endings = ["".join(letters) for letters in itertools.product("bcdklr", repeat=3)]
    stems = ("wis", "sis", "fos", "sos")
    return [stem + end for stem, size in zip(stems, sizes, strict=True) for end in endings[:size]]


@dataclass(frozen=True)
class _Display:
    """What one way of answering the set-up makes the program show."""

    player: HangmanPlayer
    answer: str
    counts: int  # how many numbers near the family's size it shows after every guess
    lists: bool
    prose: frozenset[str]
    evidence: Evidence


def _look(player: HangmanPlayer, answer: str) -> _Display | None:
    """What the program shows to tthese player, or None if these answers lead to no game."""
    game = player.start(split_words())
    game.answer(player.interface.route, player.brief)
    near, lists, prose = [], False, set()
    for letter in _GUESSES:
        move = game.guess(letter, player.brief + 1)
        if not game.running or (player.interface.style and letter == "o" and not move.fits):
            return None
        numbers = [n for n in counts_in(move.text) if n not in player.interface.fixed_numbers]
        sizes = (*map(len, move.families.values()), len(move.before), len(game.words))
        if move.pattern is None:
            game.possible = max(move.families.values(), key=len)
        near.append(sum(any(abs(n - size) < 3 for size in sizes) for n in numbers))
        lists |= len(named(move.text, game.words)) > 2
        prose |= set(words_in(move.text, _GUESSES)).difference(game.words)
    # A refused answer makes the first guess go astray.
    if game.looks_over and not lists and asks_choice(game.last.text):
        return None
    return _Display(
        player, answer, min(near), lists, frozenset(prose), game.evidence(game.moves[0])
    )


def _alternatives(player: HangmanPlayer) -> list[tuple[str, str, HangmanPlayer]]:
    """Each other way to answer one question: the question, the answer, and who gives it."""
    route, ways = player.interface.route, []
    if player.interface.interlude:
        asked, usual = player.interface.interlude
        for answer in prompts.YES[:5]:
            steps = tuple(answer if step == usual else step for step in route.steps)
            other = player.answering(Route(steps, route.asked), (asked, answer))
            ways.append((" ".join(asked), answer, other))
    others = dict.fromkeys(
        route.other_answers(prompts.YES) + route.other_answers([*prompts.NO[:4], "2"])
    )
    return ways + [(route.asked[at], a, player.answering(route.instead(at, a))) for at, a in others]


def _find_option(player: HangmanPlayer) -> tuple[_Display, _Display | None]:
    """The run as learned, and the run with another answer that shows the most."""
    given = [step for step in player.interface.route.steps if not isinstance(step, Question)]
    usual = _look(player, given[-1] if given else "")
    if usual is None:
        raise Review("The game could not be followed on 158 words.", cause="cannot be followed")
    differing = None
    for question, answer, other_player in _alternatives(player):
        if differing and differing.lists and answer not in prompts.offered(question):
            continue
        other = _look(other_player, answer)
        if other and other.counts != usual.counts:
            return usual, other
        if other and not (differing and differing.lists):
            says_more = not differing and other.prose != usual.prose
            differing = other if says_more or other.lists != usual.lists else differing
    return usual, differing


def counting_player(player: HangmanPlayer) -> HangmanPlayer | None:
    """A player to whom the program shows the count, if it ever does."""
    runs = player.trial.shared("count option", lambda: _find_option(player))
    most = max(filter(None, runs), key=lambda run: run.counts)
    if not most.counts:
        return None
    shown = HangmanPlayer(player.trial, most.player.interface)
    # Some list the words only when they are few.
    lists = player.trial.shared(
        "lists few", lambda: named(shown.new_game().miss().text, shown.interface.words)
    )
    return replace(shown, interface=replace(shown.interface, lists_words=most.lists or bool(lists)))


@judge
@leads_to(_OFFER, _COUNT)
def offers_count(trial: Trial) -> None:
    """One answer in the set-up shows the number of remaining words each turn, and another not."""
    player = player_for(trial)
    usual, other = trial.shared("count option", lambda: _find_option(player))
    questions = [question for question, _, _ in _alternatives(player)]
    if other and other.counts != usual.counts:
        if usual.counts and other.counts:
            quiet = min(usual, other, key=lambda run: run.counts)
            raise Review(
                f"The option works, but after the answer {quiet.answer!r} another line still "
                "gives away the number of words. Is that debugging output acceptable?",
                cause="other output gives the count away",
                evidence=_both(quiet, other if quiet is usual else usual),
            )
        swapped = (
            usual.counts and usual.answer in prompts.NO[:3] and other.answer in prompts.YES[:4]
        )
        if swapped and not any(prompts.mentions(prompts.ending(q, 2), _HIDING) for q in questions):
            raise Review(
                f"It shows the number of words after the answer {usual.answer!r}, and not after "
                f"{other.answer!r}. Is its question put the other way round?",
                cause="yes and no seem swapped",
                evidence=_both(usual, other),
            )
        return
    if usual.counts:
        how = "whatever is answered" if questions else "without asking"
        summary = f"It shows the number of remaining words every turn, {how}."
        evidence = _both(usual, other) if other else usual.evidence
        raise Fail(summary, cause="always shows the count", evidence=evidence)
    if listing := next((run for run in (other, usual) if run and run.lists), None):
        small = HangmanPlayer(trial, listing.player.interface).new_game(split_words((1, 1, 1, 3)))
        small.play(_GUESSES[0])
        raise Fail(
            "It lists the remaining words themselves, but never shows their number.",
            cause="lists the words, not their number",
        )
    if not questions:
        summary = "It never asks whether to show the number of remaining words."
        raise Fail(summary, cause="the count is not offered", evidence=usual.evidence)
    if other is None and not any(map(prompts.offers_opposites, questions)):
        summary = "No answer that was tried made it show the number of words. Which one does?"
        raise Review(summary, cause="no answer shows the count", evidence=usual.evidence)
    said_yes = other.player if other else _alternatives(player)[0][2]
    _require_counts(HangmanPlayer(trial, said_yes.interface), split_words(), _GUESSES)


def _both(run: _Display, other: _Display) -> Evidence:
    captions = [f"After the answer {each.answer!r}" for each in (run, other)]
    return side_by_side(run.evidence, captions[0], other.evidence, captions[1], run.evidence.marked)


class Counted(Spec):
    sizes: tuple[int, int, int, int] = (31, 43, 37, 47)
    """Of four groups of words, from which each of three guesses takes one."""
    edge: Literal["first", "last"] | None = None
    """The dictionary's first or last word is among them."""


@judge
@leads_to(_COUNT, _OFFER)
def counts_words(trial: Trial, counted: Counted) -> None:
    """When asked for, the number shown equals the family's size after every guess."""
    player = counting_player(player_for(trial))
    if player is None:
        return  # `offers_count` has said why
    words = split_words(counted.sizes)
    if counted.edge is None:
        _require_counts(player, words, _GUESSES)
    else:
        spare = spare_words(words)[counted.edge == "first"]
        _require_counts(player, words, "g", as_file([*words, spare]), counted.edge)


def _require_counts(
    player: HangmanPlayer,
    words: Sequence[str],
    letters: str,
    file: dict[str, bytes] | None = None,
    edge: str | None = None,
) -> None:
    game = player.new_game(words, file=file)
    for letter in letters:
        move = game.guess(letter)
        if (
            not game.running
            or not game.possible
            or (edge and player.interface.style and not move.fits)
        ):
            return  # another check's matter
        numbers = set(counts_in(move.text))
        if move.pattern is None:  # then the number itself says which family was kept
            kept = max(move.families.values(), key=lambda kin: (len(kin) in numbers, len(kin)))
            game.possible = kept
        size = len(game.possible)
        if size in numbers:
            continue
        others = (
            numbers
            - player.interface.fixed_numbers
            - set(range(game.guesses - 3, game.guesses + 1))
        )
        nearest = min(others, key=lambda number: abs(number - size), default=None)
        shown = "no such number" if nearest is None else nearest
        why = f" Is the dictionary's {edge} word read exactly once?" if edge else ""
        raise Fail(
            f"With {listed(words, 8)}, {plural(size, 'word')} fitted {game.pattern} "
            f"{after_guesses(game.guessed)}, but it showed {shown}.{why}",
            cause=f"miscounts the dictionary's {edge} word" if edge else "shows a wrong count",
            evidence=game.evidence(),
        )
