"""Which family the program keeps.

Keeping a smaller family may be a fault or the extension E2. It is a fail only in games where no
sensible weighting could want it, or where no word fits what was shown. Otherwise it is `review`.
"""

from __future__ import annotations

import itertools
import random
import re
import time
from collections.abc import Sequence

from labgrader.api import Fail, Review, Skip, Spec, Trial, judge, plural, shrink

from ..wordlists import Tokens, Words, listed
from .families import largest
from .learning import table_for
from .refusals import takes_guesses, takes_length
from .table import TWINS, Game, Move, Referee

_DRAWS_LOTS = re.compile(r"\b(s?rand|shuffle|random_\w+|mt19937\w*)\b")


def readable_table(trial: Trial) -> Referee:
    table = table_for(trial)
    if table.dialect.style is None:
        table.new_game().play("ow")
        summary = "Its pattern could not be read, so neither could the family that it keeps."
        raise Review(summary, cause="unreadable pattern")
    if table.dialect.style.one_place:
        table.new_game().guess("o")
        raise Fail(
            f"With {listed(TWINS)}, after 'o' it showed {table.dialect.style.drawn('-oo---', 'o')}"
            ", not -oo---. A family is told by every place of the letter.",
            cause="a repeated letter is shown in one place only",
        )
    return table


def require_honest(game: Game, move: Move) -> None:
    """Raises Fail if the program broke, or showed a pattern that no word has."""
    game.require_unbroken()
    if move.pattern is not None and not move.fits:
        raise Fail(
            f"With {listed(game.words)}, after the guesses {', '.join(game.guessed)} it showed "
            f"{move.pattern}, which no word fits. The words that it kept were not one family.",
            cause="the words kept are not exactly one family",
        )


def is_smaller(move: Move) -> bool:
    sizes = {pattern: len(words) for pattern, words in move.families.items()}
    return move.pattern in sizes and sizes[move.pattern] < max(sizes.values())


def follow(game: Game, letters: Sequence[str]) -> Move | None:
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
        f"With {listed(words)}, after {move.letter!r} you kept {move.pattern} ({kept}), "
        f"but {best} has {len(move.families[best]):,}."
    )


def doubt(words: Sequence[str], move: Move, guesses: int) -> Review:
    return Review(
        f"{describe(words, move)} (The game had {plural(guesses, 'guess', 'guesses')}.) That may "
        "be a fault, or a weighting for the extension E2: look at how the family is chosen.",
        cause="keeps a smaller family, perhaps by weighting",
    )


def referee(table: Referee, words: Sequence[str], letters: Sequence[str], guesses: int) -> None:
    """Play one game, and make whatever is wrong with it small."""

    def outcome(some: Sequence[str]) -> Fail | Move | None:
        try:
            return follow(table.new_game(some, guesses), letters)
        except Fail as fail:
            return fail

    found = outcome(words)
    if found is None:
        return
    if isinstance(found, Fail) and found.status and found.status.timed_out:
        raise found
    if isinstance(found, Move):
        letters = letters[: letters.index(found.letter) + 1]
    fewer = shrink(sorted(words), lambda some: type(outcome(some)) is type(found), tries=30)
    again = outcome(fewer)
    if again is None:  # it plays differently each time
        fewer, again = list(words), outcome(words) or found
    raise again if isinstance(again, Fail) else doubt(fewer, again, guesses)


class Example(Spec):
    words: Words
    guess: Tokens
    guesses: int | None = None
    """The default is plenty."""


@judge
def keeps_largest(trial: Trial, example: Example) -> None:
    """In this game a largest family is kept after each guess."""
    table = readable_table(trial)
    if example.guesses is None or takes_guesses(table, example.guesses):
        referee(table, example.words, example.guess, example.guesses or table.dialect.roomy)


@judge
def keeps_one_family(trial: Trial, patterns: Tokens) -> None:
    """Of three families that these patterns of `e` name, no word of the other two is kept.

    Each has a marker letter that only the others' words hold. If they were kept, they are the
    majority, and guessing the marker shows it.
    """
    table, markers = readable_table(trial), "klm"
    words = [
        pattern.replace("-", "s") + markers.replace(marker, "t") + ending
        for pattern, marker, size in zip(patterns, markers, (3, 2, 2), strict=True)
        for ending in "bcd"[:size]
    ]
    game = table.new_game(words)
    require_honest(game, game.guess("e"))
    for marker in markers:
        if game.running and not any(marker in word for word in game.possible):
            require_honest(game, game.guess(marker))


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
def random_games(trial: Trial, plan: RandomGames) -> None:
    """Seeded games on small dictionaries, followed guess by guess."""
    table = readable_table(trial)
    if plan.guesses and not takes_guesses(table, plan.guesses):
        return
    for _ in range(plan.games):
        words, letters = random_words(trial.random, trial.random.randint(12, 40))
        referee(table, words, letters, plan.guesses or table.dialect.roomy)


class Sizes(Spec):
    sizes: Tokens
    """Of families that each show `e` in one place. Each in turn is the largest."""
    length: int = 6
    after_hit: bool = False
    """Make another guess first."""
    twice: bool = False
    """All the words also share an earlier `e`."""


def ranked_words(sizes: Sequence[int], length: int, letters: str) -> list[str]:
    """Families with `e` in one place each, where a larger one holds all that a smaller one does."""
    width = next(width for width in range(1, 6) if len(letters) ** width >= max(sizes))
    endings = ["".join(ending) for ending in itertools.product(letters, repeat=width)]
    lead = "s" * (length - len(sizes) - width - 1)
    return [
        f"{lead}o{'s' * place}e{'s' * (len(sizes) - place - 1)}{ending}"
        for place, size in enumerate(sizes)
        for ending in endings[:size]
    ]


@judge
def prefers_size(trial: Trial, plan: Sizes) -> None:
    """Of families that differ in nothing but size and place, the largest is kept."""
    table, sizes = readable_table(trial), [int(size) for size in plan.sizes]
    if not takes_length(table, plan.length):
        raise Skip(f"Not run, because the length {plan.length} is refused: see hangman/length.")
    letters = "oe" if plan.after_hit else "e"

    def smaller(order: Sequence[int], fillers: str) -> tuple[list[str], Move | None]:
        words = ranked_words(order, plan.length, fillers)
        if plan.twice:
            words = [word.replace("o", "e") for word in words]
        return words, follow(table.new_game(words), letters)

    for order in sorted(set(itertools.permutations(sizes))):
        # The larger families' extra words have rarer letters at first, and then commoner ones,
        # so that a weighting by letters prefers the largest family in one of the two.
        words, move = smaller(order, "tnrldcmpbvkxzq")
        if move is None:
            continue
        bundle = trial.program.bundle
        draws_lots = any(_DRAWS_LOTS.search(bundle.text(path)) for path in bundle.files)
        for _ in range(4):
            time.sleep(draws_lots)  # a clock that seeds it must have moved on
            other_words, again = smaller(order, "qzxkvbpmcdlrnt")
            if again is None or again.pattern != move.pattern:
                smaller(order, "tnrldcmpbvkxzq")
                raise doubt(words, move, table.dialect.roomy)
        assert again is not None
        raise Fail(describe(other_words, again), cause="a smaller family is kept")
