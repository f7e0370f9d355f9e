"""Which family the program keeps.

Keeping a smaller family may be a fault or the extension E2. It is a fail only in games where no
sensible weighting could want it, or where no word fits what was shown. Otherwise it is `review`.
"""

from __future__ import annotations

import random
from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated

from pydantic import Field

from labgrader.api import Fail, Review, Skip, Spec, Trial, judge, plural, shrink

from ..source import function_with, leads_to
from ..wordlists import Tokens, Words, after_guesses, listed
from .families import largest
from .game import TWINS, HangmanGame, HangmanPlayer, Move
from .learning import player_for
from .questions import takes_guesses, takes_length

FAMILIES = function_with(
    "famil|partition|largest|biggest|split|group|dela",
    r"\w\s*\[[^;]*\]\s*\.\s*(push_back|insert)|map\s*<[^;({]*>\s*\w+\s*;",
)


Pair = Annotated[Tokens, Field(min_length=2, max_length=2)]


def readable_player(trial: Trial) -> HangmanPlayer:
    """A player who can read the pattern. Raises the finding that stands in the way."""
    player = player_for(trial)
    if player.interface.words != TWINS:
        game = replace(player, interface=replace(player.interface, words=TWINS)).new_game()
        follow(game, "owk")
    if player.interface.style is None:
        player.new_game().play("ow")
        summary = "Its pattern could not be read, so neither could the family that it keeps."
        raise Review(summary, cause="unreadable pattern")
    if player.interface.drawing.drops_repeats:
        player.new_game().guess("o")
        raise Fail(
            f"With {listed(player.interface.words)}, after 'o' it showed "
            f"{player.interface.drawing.of('-oo---', 'o')}, not -oo---. A family is told by "
            "every place of the letter.",
            cause="a repeated letter is shown in one place only",
        )
    return player


def require_honest(game: HangmanGame, move: Move) -> None:
    """Raises Fail if the program broke, or showed a pattern that no word has."""
    game.require_unbroken()
    if move.pattern is not None and not move.fits:
        raise Fail(
            f"With {listed(game.words)}, {after_guesses(game.guessed)} it showed "
            f"{move.pattern}, which no word fits. Keep only the words that have the letter in "
            "exactly the places shown.",
            cause="the words kept are not exactly one family",
            evidence=game.evidence(move),
        )


def is_smaller(move: Move) -> bool:
    sizes = {pattern: len(words) for pattern, words in move.families.items()}
    return move.pattern in sizes and sizes[move.pattern] < max(sizes.values())


def follow(game: HangmanGame, letters: Sequence[str]) -> Move | None:
    """Play on while the program is honest. Returns the first move that keeps a smaller family."""
    smaller = None
    for letter in letters:
        # Hits may cost a guess too, so this may be the last one.
        may_be_last = len(game.guessed) + 1 >= game.guesses
        move = game.guess(letter)
        if may_be_last and (game.looks_over or move.pattern is None):
            break
        require_honest(game, move)
        if is_smaller(move) and not (may_be_last and letter not in game.pattern):
            smaller = smaller or move
        if game.looks_over or "-" not in game.pattern:
            break
    return smaller


def describe(words: Sequence[str], move: Move) -> str:
    best = largest(move.families, move.letter)
    kept = plural(len(move.families[move.pattern or ""]), "word")
    return (
        f"With {listed(words)}, after {move.letter!r} you kept the family {move.pattern} ({kept}), "
        f"but the family {best} has {len(move.families[best]):,}."
    )


def doubt(game: HangmanGame, move: Move) -> Review:
    """The finding for a smaller family that may have been kept on purpose."""
    guesses = plural(game.guesses, "guess", "guesses")
    return Review(
        f"{describe(game.words, move)} (The game had {guesses}.) That may be a fault, or a "
        "weighting for the extension E2: look at how the family is chosen.",
        cause="keeps a smaller family, perhaps by weighting",
        evidence=game.evidence(move),
    )


def _judge_game(
    player: HangmanPlayer, words: Sequence[str], letters: Sequence[str], guesses: int
) -> None:
    """Play one game, and make whatever is wrong with it small."""

    def outcome(some: Sequence[str]) -> Fail | Review | None:
        nonlocal letters
        game = player.new_game(some, guesses)
        try:
            move = follow(game, letters)
        except Fail as fail:
            return fail
        if move and some is words:
            letters = letters[: letters.index(move.letter) + 1]
        return doubt(game, move) if move else None

    found = outcome(words)
    if found is None:
        return
    if isinstance(found, Fail) and found.status and found.status.timed_out:
        raise found
    fewer = shrink(sorted(words), lambda some: type(outcome(some)) is type(found), tries=30)
    raise outcome(fewer) or found  # it may play differently each time


class Example(Spec):
    words: Words
    guess: Tokens
    guesses: int | None = None
    """The default is plenty."""


@judge
@leads_to(FAMILIES)
def keeps_largest(trial: Trial, example: Example) -> None:
    """In this game a largest family is kept after each guess."""
    player = readable_player(trial)
    if example.guesses is None or takes_guesses(player, example.guesses):
        _judge_game(
            player, example.words, example.guess, example.guesses or player.interface.plenty
        )


@judge
@leads_to(FAMILIES)
def keeps_one_family(trial: Trial, patterns: Tokens) -> None:
    """Of three families that these patterns of `e` name, no word of the other two is kept.

    Each has a marker letter that only the others' words hold. If they were kept, they are the
    majority, and guessing the marker shows it.
    """
    player, markers = readable_player(trial), "klm"
    words = [
        pattern.replace("-", "s") + markers.replace(marker, "t") + ending
        for pattern, marker, size in zip(patterns, markers, (3, 2, 2), strict=True)
        for ending in "bcd"[:size]
    ]
    game = player.new_game(words)
    require_honest(game, game.guess("e"))
    for marker in markers:
        if game.running and not any(marker in word for word in game.possible):
            require_honest(game, game.guess(marker))


@judge
@leads_to(FAMILIES)
def tells_families_apart(trial: Trial, patterns: Pair) -> None:
    """Two families that these patterns of `e` name are not taken for one.

    Each has a marker letter that splits it in two, and that the other's words hold in one place.
    If those were kept too, they are the largest family when the marker is guessed.
    """
    player, (one, other) = readable_player(trial), (p.replace("-", "s") for p in patterns)
    words = [f"{one}tklt", f"{one}ttlt", f"{other}kttl", f"{other}kttt"]
    if not takes_length(player, len(words[0])):
        raise Skip(f"Not judged until it accepts the length {len(words[0])}.")
    game = player.new_game(words)
    require_honest(game, game.guess("e"))
    require_honest(game, game.guess("k" if words[0] in game.possible else "l"))


class RandomGames(Spec):
    games: int
    guesses: int | None = None


def random_words(source: random.Random, count: int) -> tuple[list[str], list[str]]:
    """Words that share a few letters, and those letters in some order."""
    shared, length = source.sample("eokirsdl", 4), source.randint(4, 6)
    letters = shared * 4 + source.sample("bcpvzxmt", 5)
    words = {"".join(source.choices(letters, k=length)) for _ in range(count)}
    return sorted(words), [*shared, *letters[-2:]]


@judge
@leads_to(FAMILIES)
def random_games(trial: Trial, plan: RandomGames) -> None:
    """Seeded games on small dictionaries, followed guess by guess."""
    player = readable_player(trial)
    if plan.guesses and not takes_guesses(player, plan.guesses):
        return
    for _ in range(plan.games):
        words, letters = random_words(trial.random, trial.random.randint(12, 40))
        _judge_game(player, words, letters, plan.guesses or player.interface.plenty)
