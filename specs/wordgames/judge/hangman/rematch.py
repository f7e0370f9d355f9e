"""Playing a first game to its end, and comparing a second with a first."""

from __future__ import annotations

import functools
from dataclasses import replace
from typing import Literal, NamedTuple

from labgrader.api import GameEnd, Observation, Restart, Route, Session, Skip, prompts

from ..wordlists import padded
from .endings import SOLO, SOLO_HITS, lose
from .game import GUESSES, LENGTH, HangmanGame, HangmanPlayer
from .questions import require_guesses
from .screen import counts_in, prompt_in

Result = Literal["loss", "win"]

# `u` leaves the first three. `s` is a miss only if all seven are back. No guess meets a tie.
SEVEN = ("sack", "sand", "sane", "bulb", "burn", "blue", "ugly")
FEW_GUESSES = 5
FIRST = {"loss": (SEVEN, "uow"), "win": (SOLO, SOLO_HITS)}
_SECOND: dict[tuple[str, ...], str] = {SEVEN: "swu", SOLO: "uwk"}


class TurnReading(NamedTuple):
    """All that can be read of the reply to one guess."""

    pattern: str | None
    looks_over: bool
    shows_count: bool


Trace = Observation[list[TurnReading]]


def _new_game(player: HangmanPlayer, words: tuple[str, ...]) -> HangmanGame:
    return player.new_game(words, FEW_GUESSES, padded([*SEVEN, *SOLO, *player.interface.words]))


def _past_pause(game: HangmanGame) -> Session:
    if game.running and prompts.is_pause(game.last.text):
        game.type("")
    return game.session


def _finished(player: HangmanPlayer, result: Result) -> Session:
    words, letters = FIRST[result]
    game = _new_game(player, words)
    # If it ends a game too early, the next letter answers its question and may end the program.
    cut_short = len(game.play(letters)) < len(letters) and result == "win"
    over = lose(game) if result == "loss" else game.looks_over
    over = over or (result == "win" and player.interface.style is not None and not game.miss().fits)
    if cut_short or not over or game.session.status.broke:
        raise Skip(f"Not judged until a game can end in a {result}.")
    return _past_pause(game)


def trace_of(game: HangmanGame, counting: bool) -> Trace:
    """How a short game goes that is then lost."""
    readings: list[TurnReading] = []
    letters = list(_SECOND.get(game.words, "owu"))
    while game.can_miss and len(readings) < FEW_GUESSES + 5:
        move = game.guess(letters.pop(0)) if letters else game.miss()
        if game.looks_over:
            readings.append(TurnReading(None, True, False))
            break
        shows_count = counting and len(game.possible) in counts_in(move.text)
        readings.append(TurnReading(move.pattern, False, shows_count))
    return Observation.of(game.session, readings)


def first_game(
    player: HangmanPlayer, words: tuple[str, ...], counting: bool
) -> tuple[HangmanGame, Trace]:
    """A game in a new process, and how it goes."""
    game = _new_game(player, words)
    return game, trace_of(game, counting)


def second_game(
    player: HangmanPlayer, result: Result, restart: Restart, words: tuple[str, ...]
) -> HangmanGame:
    """A run that waits for the first guess of its second game."""
    game = HangmanGame(player.interface, _finished(player, result), words, FEW_GUESSES)
    return game.answer(Route((*restart.yes, *restart.route.steps)), player.brief)


def is_fresh(
    player: HangmanPlayer,
    result: Result,
    restart: Restart,
    words: tuple[str, ...],
    counting: bool = False,
) -> bool:
    """Whether a second game goes as it would in a new process."""

    def first_time(draw: int) -> Trace:
        play = functools.partial(first_game, replace(player, draw=draw), words, counting)
        return player.trial.shared(("first game", words, counting, draw), play)[1]

    usual = first_time(0)
    if trace_of(second_game(player, result, restart, words), counting) == usual:
        return True
    # A program that draws lots goes differently anyway; then only a sound game is asked for.
    steady = all(first_time(draw) == usual for draw in range(1, 5))
    again = trace_of(game := second_game(replace(player, draw=1), result, restart, words), counting)
    return again == usual or (not steady and bool(game.possible) and len(again.seen) >= FEW_GUESSES)


def game_end(player: HangmanPlayer, result: Result) -> GameEnd:
    """The end of a first game."""
    words, interface = FIRST[result][0], player.interface

    def in_game(session: Session) -> bool:
        game, text = HangmanGame(interface, session, words, FEW_GUESSES), session.last.text
        shows_blanks = interface.style and interface.style.read(text, game.length, "")
        return bool(prompt_in(text) or shows_blanks) and not game.looks_over

    answers = {LENGTH: len(words[0]), GUESSES: FEW_GUESSES}
    finish = functools.partial(_finished, player, result)
    return GameEnd(f"a {result}", interface.route, answers, finish, in_game, player.brief)


def second_game_end(player: HangmanPlayer, result: Result, restart: Restart) -> GameEnd:
    def finish() -> Session:
        game = second_game(player, result, restart, FIRST[result][0])
        if trace_of(game, counting=False).status.broke:
            raise Skip("Not judged until a second game can be played to its end.")
        return _past_pause(game)

    return replace(game_end(player, result), name="the second game", finish=finish)


def restart_after(player: HangmanPlayer, result: Result) -> Restart:
    """The way into a second game. Raises Fail or Review if there is none."""
    require_guesses(player, FEW_GUESSES)
    words = FIRST[result][0]

    def is_game(restart: Restart) -> bool:
        moves = second_game(player, result, restart, words).play(_SECOND[words])
        return any(move.pattern for move in moves)

    def find() -> Restart:
        end = game_end(player, result)
        return end.restart(lambda restart: is_fresh(player, result, restart, words), is_game)

    return player.trial.shared(("restart", result), find)
