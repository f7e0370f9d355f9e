"""One game on the lab's full dictionary, which shows both speed and choice of family."""

from __future__ import annotations

from dataclasses import dataclass

from labgrader.api import Fail, Review, Skip, Spec, Status, TooSlow, Trial, judge

from ..source import leads_to
from ..wordlists import Tokens, full_list
from .family import FAMILIES, doubt, is_smaller, readable_player, require_honest
from .game import HangmanGame, HangmanPlayer
from .learning import player_for

_LONGEST_GUESS = 3  # seconds; a guess is cut off here, and fails
_QUICK_GUESS = 1.5  # between the two, the speed of the machine would decide


class FullGame(Spec):
    length: int
    guess: Tokens


@dataclass(frozen=True)
class _Played:
    game: HangmanGame
    seconds: list[float]  # of each guess
    status: Status
    fault: Fail | None


def _play(player: HangmanPlayer, plan: FullGame) -> _Played:
    program, words = player.trial.program, full_list(player.trial, plan.length)
    if not words:
        raise Skip(f"Not run, because the dictionary has no word of {plan.length} letters.")
    game = player.new_game(words, file={})
    seconds, fault = [], None
    for letter in plan.guess:
        slept = program.skipped_sleep()
        if game.running and fault is None and "-" in game.pattern:
            move = game.guess(letter, _LONGEST_GUESS)
            seconds.append(move.cpu + program.skipped_sleep() - slept)
            try:
                require_honest(game, move)
            except Fail as fail:
                fault = fail
    return _Played(game, seconds, game.session.status, fault)


def _played(player: HangmanPlayer, plan: FullGame) -> _Played:
    return player.trial.shared(("full game", plan.length, plan.guess), lambda: _play(player, plan))


@judge
@leads_to(FAMILIES)
def keeps_largest_in_full_list(trial: Trial, plan: FullGame) -> None:
    """A largest family is kept on the full dictionary too, as far as the program gets in time."""
    played = _played(readable_player(trial), plan)
    if played.status.timed_out:
        return
    if played.fault:
        raise played.fault
    if played.status.broke:
        summary = f"On the full dictionary, the program {played.status} before the first guess."
        raise Fail(
            summary, cause=str(played.status), evidence=played.game.evidence(), status=played.status
        )
    if move := next(filter(is_smaller, played.game.moves), None):
        raise doubt(played.game, move)


@judge
@leads_to(FAMILIES)
def answers_quickly(trial: Trial, plan: FullGame) -> None:
    """No guess takes seconds on the full dictionary."""
    played = _played(player_for(trial), plan)
    where = f"On the full dictionary, at length {plan.length} ({len(played.game.words):,} words)"
    if not played.game.moves and played.status.timed_out:
        summary = f"{where}, the program {played.status} before the first guess."
        raise TooSlow(summary, cause="the set-up takes too long", evidence=played.game.evidence())
    seconds = max(played.seconds, default=0)
    slowest = played.game.moves[played.seconds.index(seconds)] if played.seconds else None
    letter, evidence = slowest and slowest.letter, played.game.evidence(slowest)
    if played.status.timed_out or seconds > _LONGEST_GUESS:
        summary = f"{where}, the guess {letter!r} took more than {_LONGEST_GUESS} s."
        raise TooSlow(summary, cause="a guess takes seconds", evidence=evidence)
    if not played.status.waiting and len(played.game.moves) < 2:
        raise Skip(f"Not judged, because on the full dictionary the program {played.status}.")
    if seconds > _QUICK_GUESS:
        summary = f"{where}, the guess {letter!r} took {seconds:.1f} s. Is that responsive enough?"
        raise Review(summary, cause="a guess is slow", evidence=evidence)
