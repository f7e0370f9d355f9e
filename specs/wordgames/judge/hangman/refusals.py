"""A bad guess was refused if the game then goes exactly as it does without it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from labgrader.api import Fail, Observation, Route, Spec, Trial, judge, plural, side_by_side

from ..source import leads_to
from ..wordlists import Tokens, listed
from .game import HangmanGame, HangmanPlayer
from .learning import player_for


class GameProgress(NamedTuple):
    """How a game goes on from some point."""

    pattern: str | None  # after a hit
    guesses_left: int | None


def progress_of(game: HangmanGame) -> Observation[GameProgress]:
    """How the game goes on. This spoils it."""
    seen = (
        GameProgress(game.guess("k").pattern, game.guesses_left())
        if game.running
        else GameProgress(None, None)
    )
    return Observation.of(game.session, seen)


def progress_after(
    player: HangmanPlayer,
    route: Route,
    typed: Sequence[str] = (),
    file: dict[str, bytes] | None = None,
) -> Observation[GameProgress]:
    """How a fresh game goes on after these answers and guesses."""
    game = player.start(guesses=player.measurable, file=file).answer(route, player.brief)
    for line in typed:
        if len(line) == 1 and line.isalpha() and line not in game.guessed:
            game.guess(line)
        else:
            game.type(line)
    return progress_of(game)


def usual_progress(player: HangmanPlayer, typed: tuple[str, ...] = ()) -> Observation[GameProgress]:
    route = player.interface.route
    return player.trial.shared(("progress", typed), lambda: progress_after(player, route, typed))


class BadGuess(Spec):
    guess: str
    after: Tokens = ()
    """Good guesses made first. The words are bookie and rookie, and k is kept for the judge."""


@judge
@leads_to()
def refuses_guess(trial: Trial, bad: BadGuess) -> None:
    """This guess changes nothing and costs nothing."""
    player = player_for(trial)
    usual = usual_progress(player, bad.after)
    for each in player.redrawn(2):  # a random remark may have been misread
        run = progress_after(each, player.interface.route, (*bad.after, bad.guess))
        if run == usual:
            return
    (pattern, left), (due_pattern, due_left) = run.seen, usual.seen
    if left is not None and due_left is not None and left < due_left:
        effect = f"cost {plural(due_left - left, 'guess', 'guesses')}. It should cost nothing"
    elif run.status.broke:
        effect = f"was not refused: the program {run.status}"
    elif pattern and pattern != due_pattern:
        effect = f"was played: after 'k' the word showed as {pattern}, not {due_pattern}"
    else:
        effect = "was not refused: the game did not go on as it does without it"
    what = f"guessing {bad.guess!r} again" if bad.guess in bad.after else f"the guess {bad.guess!r}"
    typed_at = [at for at, turn in enumerate(run.evidence.turns) if turn.sent == bad.guess]
    raise Fail(
        f"With {listed(player.interface.words)}, {what} {effect}.",
        cause=f"{what} is not refused for free",
        status=run.status if run.status.broke else None,
        evidence=side_by_side(
            run.evidence,
            "With that guess",
            usual.evidence,
            "Without it",
            max(typed_at, default=None),
        ),
    )
