"""Games in which the families differ in size alone, so that no weighting wants a smaller one."""

from __future__ import annotations

import itertools
from collections.abc import Sequence

from labgrader.api import Fail, Skip, Spec, Trial, judge

from ..source import leads_to
from ..wordlists import Tokens
from .family import FAMILIES, describe, doubt, follow, readable_player
from .game import HangmanGame, HangmanPlayer, Move
from .questions import takes_length


class Sizes(Spec):
    sizes: Tokens
    """Of families that each show `e` in one place. Each in turn is the largest."""
    length: int = 6
    after_hit: bool = False
    """Make another guess first."""
    twice: bool = False
    """All the words also share an earlier `e`."""


def ranked_words(sizes: Sequence[int], length: int, letters: str) -> list[str]:
    """Families with `e` in one place each.

    A larger one holds all the endings that a smaller one does, and a letter that it lacks.
    """
    steps = sorted(set(sizes))
    common, own = (
        (letters, "")
        if steps[-1] <= len(letters)
        else (letters[: -len(steps)], letters[-len(steps) :])
    )
    width = next(width for width in range(1, 6) if len(common) ** width >= steps[-1])
    endings = ["".join(ending) for ending in itertools.product(common, repeat=width)]
    for size, letter in zip(steps, own, strict=False):
        endings[size - 1] = letter * width
    lead = "s" * (length - len(sizes) - width - 1)
    return [
        f"{lead}o{'s' * place}e{'s' * (len(sizes) - place - 1)}{ending}"
        for place, size in enumerate(sizes)
        for ending in endings[:size]
    ]


@judge
@leads_to(FAMILIES)
def prefers_size(trial: Trial, plan: Sizes) -> None:
    """Of families that differ in nothing but size and place, the largest is kept."""
    player, sizes = readable_player(trial), [int(size) for size in plan.sizes]
    if not takes_length(player, plan.length):
        raise Skip(f"Not judged until it accepts the length {plan.length}.")
    letters = "oe" if plan.after_hit else "e"

    def smaller(
        player: HangmanPlayer, order: Sequence[int], fillers: str
    ) -> tuple[HangmanGame, Move | None]:
        words = ranked_words(order, plan.length, fillers)
        if plan.twice:
            words = [word.replace("o", "e") for word in words]
        game = player.new_game(words)
        return game, follow(game, letters)

    for order in sorted(set(itertools.permutations(sizes))):
        # The larger families' extra words have rarer letters at first, and then commoner ones,
        # so that a weighting by letters prefers the largest family in one of the two.
        game, move = smaller(player, order, "tnrldcmpbvkxzq")
        if move is None:
            continue
        for each in player.redrawn(5)[1:]:  # it may choose at random
            other, again = smaller(each, order, "qzxkvbpmcdlrnt")
            if again is None or again.pattern != move.pattern:
                raise doubt(game, move)
        assert again is not None
        raise Fail(
            describe(other.words, again),
            cause="a smaller family is kept",
            evidence=other.evidence(again),
        )
