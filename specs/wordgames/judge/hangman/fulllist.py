"""One game on the lab's full dictionary, which shows both speed and choice of family."""

from __future__ import annotations

from dataclasses import dataclass

from labgrader.api import Evidence, Fail, Review, Skip, Spec, Status, TooSlow, Trial, judge

from ..wordlists import Tokens, full_list
from .family import doubt, is_smaller, readable_table, require_honest
from .learning import table_for
from .table import Move, Referee

_LONGEST_GUESS = 3  # seconds; a guess is cut off here, and fails
_QUICK_GUESS = 1.5  # between the two, the speed of the machine would decide


class FullGame(Spec):
    length: int
    guess: Tokens


@dataclass(frozen=True)
class _Played:
    words: tuple[str, ...]
    moves: list[Move]
    seconds: list[float]
    status: Status
    evidence: Evidence
    fault: Fail | None


def _play(table: Referee, plan: FullGame) -> _Played:
    program, words = table.trial.program, full_list(table.trial, plan.length)
    if not words:
        raise Skip(f"Not run, because the dictionary has no word of {plan.length} letters.")
    game = table.new_game(words, file={})
    moves, seconds, fault = [], [], None
    for letter in plan.guess:
        slept = program.skipped_sleep()
        if game.running and fault is None and "-" in game.pattern:
            moves.append(game.guess(letter, _LONGEST_GUESS))
            seconds.append(moves[-1].cpu + program.skipped_sleep() - slept)
            try:
                require_honest(game, moves[-1])
            except Fail as fail:
                fault = fail
    return _Played(words, moves, seconds, game.session.status, game.session.evidence(), fault)


def _played(table: Referee, plan: FullGame) -> _Played:
    return table.trial.shared(("full game", plan.length, plan.guess), lambda: _play(table, plan))


@judge
def keeps_largest_in_full_list(trial: Trial, plan: FullGame) -> None:
    """A largest family is kept on the full dictionary too, as far as the program gets in time."""
    table = readable_table(trial)
    played = _played(table, plan)
    if played.status.timed_out:
        return
    if played.fault:
        played.fault.evidence = played.evidence
        raise played.fault
    if played.status.broke:
        summary = f"On the full dictionary, the program {played.status} before the first guess."
        raise Fail(
            summary, cause=str(played.status), evidence=played.evidence, status=played.status
        )
    if move := next(filter(is_smaller, played.moves), None):
        review = doubt(played.words, move, table.dialect.roomy)
        review.evidence = played.evidence
        raise review


@judge
def answers_quickly(trial: Trial, plan: FullGame) -> None:
    """No guess takes seconds on the full dictionary."""
    played = _played(table_for(trial), plan)
    where = f"On the full dictionary, at length {plan.length} ({len(played.words):,} words)"
    if not played.moves and played.status.timed_out:
        summary = f"{where}, the program {played.status} before the first guess."
        raise TooSlow(summary, cause="the set-up takes too long", evidence=played.evidence)
    seconds, letter = max(zip(played.seconds, plan.guess, strict=False), default=(0, ""))
    if played.status.timed_out or seconds > _LONGEST_GUESS:
        summary = f"{where}, the guess {letter!r} took more than {_LONGEST_GUESS} s."
        raise TooSlow(summary, cause="a guess takes seconds", evidence=played.evidence)
    if not played.status.waiting and len(played.moves) < 2:
        raise Skip(f"Not run, because the program {played.status}: see hangman/family.")
    if seconds > _QUICK_GUESS:
        summary = f"{where}, the guess {letter!r} took {seconds:.1f} s. Is that responsive enough?"
        raise Review(summary, cause="a guess is slow", evidence=played.evidence)
