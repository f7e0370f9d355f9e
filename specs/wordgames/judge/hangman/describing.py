"""What an undisturbed game looks like, to know later when one is not."""

from __future__ import annotations

from dataclasses import replace

from labgrader.api import Fail, Route, side_by_side

from .game import HangmanPlayer, Interface, Move
from .screen import counts_in, words_in

_LOWEST_COUNTER = 9  # smaller numbers may be the length, a turn's number or a count of words


def described(player: HangmanPlayer, cpu: float) -> Interface:
    """The player's interface, with what the program prints in its set-up and during a game."""
    game, route, slowest = player.start(), Route(), 0.0
    for step in player.interface.route.steps:
        route = route.then(step, game.last.text)
        slowest = max(slowest, game.answer(Route((step,))).last.cpu)
    moves = game.play("wofkg")
    numbers = [set(counts_in(move.text)) for move in moves]
    fixed = set.intersection(*numbers) if numbers else set()
    near = [
        [n for n in turn - fixed if _LOWEST_COUNTER <= n <= game.guesses] for turn in numbers[::2]
    ]
    counter = [min(turn) for turn in near if turn]
    vocabulary = {word for move in moves + _last_turns(player, cpu) for word in words_in(move.text)}
    return replace(
        player.interface,
        route=route,
        vocabulary=frozenset(vocabulary.difference(game.words)),
        lists_words=not vocabulary.isdisjoint(game.words),
        has_counter=len(counter) == 3 and counter[0] > counter[1] > counter[2],
        fixed_numbers=frozenset(fixed),
        slowest_answer=slowest,
    )


def _last_turns(player: HangmanPlayer, cpu: float) -> list[Move]:
    """The turns down to one guess left, where many warn; if the game is then still on."""
    game = player.start(guesses=4).answer(player.interface.route, cpu)
    moves = game.play("wfg")
    still_on = game.running and not game.revealed and "o" in (game.guess("o").pattern or "")
    return moves if still_on else []


def ignored_word(player: HangmanPlayer) -> Fail | None:
    """The fail of a program whose replies to hits do not depend on where the letters stand."""
    runs = []
    for word in ("oblige", "tomato"):
        game = player.new_game([word])
        replies, evidence = [move.text for move in game.play("o")], game.evidence()
        runs.append(([*replies, game.type("O").text], evidence))  # it may want capitals
    if runs[0][0] != runs[1][0]:
        return None
    return Fail(
        "It never shows which letters are found: after 'o' it prints the same whether the word is "
        "oblige or tomato.",
        cause="no pattern",
        evidence=side_by_side(
            runs[0][1],
            "The only word is oblige",
            runs[1][1],
            "The only word is tomato",
            runs[0][1].marked,
        ),
    )
