"""When a game ends, and which word a lost one reveals."""

from __future__ import annotations

from collections.abc import Iterable

from labgrader.api import (
    Fail,
    Skip,
    Spec,
    Trial,
    judge,
    plural,
    prompts,
)

from ..source import leads_to, statement_with
from ..wordlists import Tokens, Words, after_guesses, listed
from .game import TWIN_HITS, HangmanGame, HangmanPlayer
from .learning import player_for
from .questions import require_guesses, takes_guesses

# Its letters and the misses spell no word, so a message is never taken for a list of guesses.
SOLO, SOLO_HITS = ("kudzu",), "uzkd"
_DEDUCTION = statement_with(
    r"^(--\s*[\w.>-]*{0}|[\w.>-]*{0}\w*\s*(--|-=|=[^;]*-\s*1\b))".format(
        "(gues|tries|liv|giss|attempt|chan|turn|left|remain|kvar|forsok)"
    )
)


def _ends(
    player: HangmanPlayer, guesses: int, moves: Iterable[str]
) -> tuple[HangmanGame, int | None]:
    """Play hits and misses. Returns the number of moves after which it was over, if it was."""
    game, hits = player.new_game((), guesses), iter(TWIN_HITS)
    for move in moves:
        if game.has_ended:
            return game, len(game.guessed)
        game.guess(next(hits)) if move == "hit" else game.miss()
    made = len(game.guessed)
    return game, made if game.is_over(next(hits)) else None


def hits_cost(player: HangmanPlayer) -> bool:
    def measure() -> bool:
        return takes_guesses(player, 2) and _ends(player, 2, ["hit", "hit"])[1] is not None

    return player.trial.shared("hits cost", measure)


def misses_cost_one(player: HangmanPlayer) -> bool:
    lasts = [_ends(player, 3, ["miss"] * misses)[1] for misses in (2, 3)]
    return takes_guesses(player, 3) and lasts == [None, 3]


class Lasting(Spec):
    guesses: int
    play: Tokens
    """`hit` and `miss`, with at most two hits."""


@judge
@leads_to(_DEDUCTION)
def game_lasts(trial: Trial, game_plan: Lasting) -> None:
    """After these moves the game is over if, and only if, the misses have used up the guesses."""
    player, guesses, moves = player_for(trial), game_plan.guesses, game_plan.play
    require_guesses(player, guesses)
    game, over_after = _ends(player, guesses, moves)
    should_end = moves.count("miss") >= guesses
    if over_after == (len(moves) if should_end else None):
        return
    played = moves[:over_after]
    told = ", ".join(f"{c!r} (a {kind})" for c, kind in zip(game.guessed, played, strict=False))
    if over_after is None:
        raise Fail(
            f"{game.opening()}, the game went on after {told}, though no guess was left.",
            cause="the game goes on at zero guesses",
            evidence=game.evidence(game.moves[len(moves) - 1]),
        )
    game.require_unbroken()
    left = plural(guesses - played.count("miss"), "guess", "guesses")
    raise Fail(
        f"{game.opening()}, the game was over after {told}, with {left} still to go.",
        cause="a hit costs a guess" if "hit" in played else "the game ends before zero guesses",
        evidence=game.evidence(game.moves[over_after - 1] if over_after else None),
    )


def lose(game: HangmanGame) -> bool:
    """Misses until the game ends, and returns whether it did."""
    spare = game.guesses + 3
    while game.can_miss and spare and not (game.guessed and game.looks_over and _can_be_over(game)):
        game.miss()
        spare -= 1
    return game.looks_over


def _can_be_over(game: HangmanGame) -> bool:
    """Whether it can be over yet: a warning before the last guess also looks unlike a prompt."""
    return len(game.guessed) >= game.guesses or bool(game.revealed)


class Loss(Spec):
    words: Words
    guess: Tokens
    """One guess is given for each letter; the largest family lacks every one of them."""


@judge
@leads_to()
def reveals_word(trial: Trial, loss: Loss) -> None:
    """A lost game names a word of the family that was left."""
    player = player_for(trial)
    few = len(loss.guess)
    game = player.new_game(loss.words, few if takes_guesses(player, few) else few + 3)
    for letter in loss.guess:
        if game.running and not (game.guessed and game.looks_over and _can_be_over(game)):
            game.guess(letter)
    if game.pattern.strip("-"):
        raise Skip("Not judged until it keeps the largest family.")
    if not lose(game):
        raise Skip("Not judged until a game can be lost.")
    if not game.possible:
        raise Skip("Not judged until some word fits what it shows.")
    session = game.session
    evidence = game.evidence()
    if game.running and not game.revealed:
        # It may have paused, or only warned. If not, this line is a harmless answer to "again?".
        game.type("") if prompts.is_pause(game.last.text) else game.miss()
    elif not game.revealed:
        game.require_unbroken()
    if not game.revealed:
        raise Fail(
            f"{game.opening()}, the game was lost, but no word was revealed.",
            cause="no word is revealed",
            evidence=evidence,
        )
    if not set(game.revealed).intersection(game.possible):
        raise Fail(
            f"{game.opening()}, it revealed {game.revealed[0]}, but only {listed(game.possible)} "
            f"fitted {game.pattern} {after_guesses(game.guessed)}.",
            cause="the revealed word does not fit",
            evidence=game.evidence(),
        )
    if session.status.broke and session.turns == list(evidence.turns):
        game.require_unbroken()
