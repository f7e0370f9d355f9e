"""Playing again. A second game is fresh if it goes exactly as it would in a new process."""

from __future__ import annotations

from dataclasses import replace
from typing import Literal

from labgrader.api import Fail, Spec, Trial, judge, side_by_side

from ..source import leads_to, statement_with
from .counting import counting_player
from .game import LENGTH, HangmanGame, Move
from .learning import player_for
from .rematch import (
    FIRST,
    SEVEN,
    Result,
    Trace,
    first_game,
    game_end,
    is_fresh,
    restart_after,
    second_game,
    second_game_end,
    trace_of,
)
from .screen import words_in

_ASKS_AGAIN = statement_with(
    r'"[^"]*\b((play|spela|köra)[^"]* (again|igen|more)'
    r"|(another|new) (game|round)|replay|nytt spel)"
)


def _difference(game: HangmanGame, second: Trace, usual: Trace) -> tuple[int, str]:
    """The number of the first guess at which two games differ, and how they do."""
    for number, (seen, due) in enumerate(zip(second.seen, usual.seen, strict=False)):
        opening = f"after {game.moves[number].letter!r} it"
        if seen.looks_over and not due.looks_over:
            if said := _new_line(game, game.moves[number]):
                return number, f'{opening} said "{said}", where a first game plays the guess'
            return number, f"{opening} did not go on as a first game does"
        if due.looks_over and not seen.looks_over:
            return number, f"{opening} went on, where a first game is lost"
        if seen.pattern != due.pattern:
            shown, wanted = (each.pattern or "no pattern" for each in (seen, due))
            return number, f"{opening} showed {shown}, where a first game shows {wanted}"
        if seen != due:
            return number, f"{opening} showed another number of words than a first game does"
    return 0, "it did not go as a first game does"


def _new_line(game: HangmanGame, move: Move) -> str:
    """The first line of a reply that has words which it does not print during a game."""
    lines = move.text.split("\n")
    new = (line for line in lines if set(words_in(line, game.guessed)) - game.interface.vocabulary)
    return next(new, "").strip()[:100]


class Again(Spec):
    after: Result
    length: Literal["same", "other"]
    counting: bool = False
    """Have the number of words shown, if the program can."""


@judge
@leads_to(_ASKS_AGAIN)
def plays_again(trial: Trial, again: Again) -> None:
    """After a game it asks, and one answer gives a game in which nothing is left of the first."""
    player = player_for(trial)
    restart = restart_after(player, again.after)
    if again.counting:
        shown = counting_player(player)
        asks_all = restart.route.steps == player.interface.route.steps
        if shown is None or shown.interface.lists_words or not asks_all:
            return
        player, restart = shown, replace(restart, route=shown.interface.route)
    other = again.length == "other" and LENGTH in restart.route.questions
    words = player.interface.words if other else FIRST[again.after][0]
    if is_fresh(player, again.after, restart, words, again.counting):
        return
    first, usual = first_game(player, words, again.counting)
    game = second_game(player, again.after, restart, words)
    second = trace_of(game, again.counting)
    number, difference = _difference(game, second, usual)
    number = len(game.moves) - 1 if second.status.broke else number
    run, fresh = (g.evidence(g.moves[number] if g.moves[number:] else None) for g in (game, first))
    raise Fail(
        f"After a {again.after} at length {len(FIRST[again.after][0][0])}, a second game was "
        f"played at length {len(words[0])}, and "
        f"{f'the program {second.status}' if second.status.broke else difference}. Something is "
        "left over from the first.",
        cause="the second game is not fresh",
        status=second.status if second.status.broke else None,
        evidence=side_by_side(run, "As a second game", fresh, "As a first game", run.marked),
    )


@judge
@leads_to(_ASKS_AGAIN)
def forgets_count_option(trial: Trial) -> None:
    """If it asks anew whether to show the count, a no holds after a game with a yes."""
    player = player_for(trial)
    restart, shown = restart_after(player, "loss"), counting_player(player)
    steps = player.interface.route.steps
    if shown is None or shown.interface.route.steps == steps or restart.route.steps != steps:
        return
    if player.interface.interlude or shown.interface.lists_words:
        return
    _, with_yes = first_game(shown, SEVEN, counting=True)
    after_no = trace_of(second_game(player, "loss", restart, SEVEN), counting=True)
    game = second_game(shown, "loss", restart, SEVEN)
    if after_no != with_yes == trace_of(game, counting=True):
        raise Fail(
            "The number of words was asked for in one game, and turned down in the next, "
            "but it was still shown.",
            cause="the count stays on in later games",
            evidence=game.evidence(game.moves[0]),
        )


class Stopping(Spec):
    after: Result
    games: Literal["1", "2"] = "1"


@judge
@leads_to(_ASKS_AGAIN)
def stops_on_no(trial: Trial, stopping: Stopping) -> None:
    """Some answer to the question ends the program, perhaps by way of its menu."""
    player = player_for(trial)
    restart = restart_after(player, stopping.after)
    if stopping.games == "1":
        game_end(player, stopping.after).require_way_out(restart)
    else:
        second_game_end(player, stopping.after, restart).require_way_out(restart)
