"""What each turn shows. A read-out is found by changing one thing and seeing what follows it."""

from __future__ import annotations

import re

from labgrader.api import Fail, Review, Skip, Trial, judge

from ..source import function_with, leads_to
from ..wordlists import after_guesses
from .describing import ignored_word
from .endings import misses_cost_one
from .families import mask
from .game import GUESSES, TWINS, HangmanGame, HangmanPlayer, Move
from .learning import learnt, player_for
from .pattern import LettersShown
from .screen import counts_in

_STATUS = function_with("status|state|info|(print|show|display)_?(game|turn|round|progress)")
# Two games that differ in their misses and in their number of guesses.
_PLAYS = ("wofgk", "mopuk")
_FEWER = 4


def _two_games(player: HangmanPlayer) -> tuple[HangmanGame, list[Move], list[Move]]:
    def play() -> tuple[HangmanGame, list[Move], list[Move]]:
        other = player.new_game((), max(player.interface.plenty - _FEWER, 7)).play(_PLAYS[1])
        game = player.new_game()
        moves = game.play(_PLAYS[0])
        game.require_unbroken()
        return game, moves, other

    return player.trial.shared("status", play)


@judge
@leads_to(_STATUS)
def shows_pattern(trial: Trial) -> None:
    """The word, with its letters so far, is shown after every guess."""
    if no_game := learnt(trial).no_game:
        raise no_game
    player = player_for(trial)
    style = player.interface.style
    if style is None:
        doubt = Review("Its pattern could not be read. Is it right?", cause="unreadable pattern")
        raise ignored_word(player) or doubt
    game, moves, _ = _two_games(player)
    if style.drawing is LettersShown.LATEST:
        summary = "After 'o' and then 'k' it showed ---k--: the letters found earlier vanish."
        raise Fail(summary, cause="the pattern forgets letters", evidence=game.evidence())
    for number, move in enumerate(moves, 1):
        expected = mask(TWINS[0], game.guessed[:number])
        if move.pattern is None:
            summary = f"After {move.letter!r} it did not show the word so far, {expected}."
            raise Fail(
                summary, cause="the pattern is not shown every turn", evidence=game.evidence(move)
            )
    if style.blank != "-":
        trial.note(f"It marks hidden letters with {style.blank!r}; the handout has '-'.")
    before = "\n".join(turn.printed for turn in game.session.turns[: moves[0].turn])
    if style.read(before, game.length, "") is None:
        trial.note("It shows no pattern before the first guess.")


@judge
@leads_to(_STATUS)
def shows_guesses_left(trial: Trial) -> None:
    """The number of guesses left is shown after every guess."""
    player = player_for(trial)
    if GUESSES not in player.interface.route.questions:
        raise Skip("Not judged until it asks for the number of guesses.")
    game, moves, others = _two_games(player)
    given = game.guesses
    fewer = given - max(given - _FEWER, 7)
    misses = 0
    for number, (move, other) in enumerate(zip(moves, others, strict=False), 1):
        misses += move.letter not in TWINS[0]
        numbers = set(counts_in(move.text))
        following = {n for n in numbers if n - fewer in counts_in(other.text)}
        if following & set(range(given - number, given - misses + 1)):
            continue  # the lower ones count hits too, which is judged elsewhere
        evidence = game.evidence(move)
        moment = f"With {given} guesses, {after_guesses(game.guessed[:number])}"
        if misses in numbers and following <= {given} and _counts_misses(moves):
            summary = f"{moment}, it shows the guesses used, not those left. Is that enough?"
            raise Review(summary, cause="shows guesses used", evidence=evidence)
        if following:
            if not misses_cost_one(player):
                return  # it shows its own wrong count
            summary = f"{moment}, it showed {min(following)} guesses left, not {given - misses}."
            raise Fail(summary, cause="shows a wrong number of guesses", evidence=evidence)
        if _depends_on_guesses(player, game.guessed[:number], move):
            summary = f"{moment}, it shows the guesses left in no form that could be read."
            raise Review(summary, cause="unreadable guess counter", evidence=evidence)
        summary = f"{moment}, it did not show that {given - misses} guesses were left."
        raise Fail(summary, cause="the guesses left are not shown", evidence=evidence)


def _counts_misses(moves: list[Move]) -> bool:
    return all(n in counts_in(move.text) for n, move in zip((1, 1, 2, 3, 3), moves, strict=False))


def _depends_on_guesses(player: HangmanPlayer, letters: str, move: Move) -> bool:
    """Whether the reply differs with the number of guesses, as a row of hearts does."""
    other = player.redrawn(2)[-1]
    same, fewer = (other.new_game((), n).play(letters)[-1].text for n in (None, 8))
    return same == move.text != fewer


def _mentions(text: str, letter: str, guessed: str) -> int:
    """How often the letter stands alone, or among other guessed letters."""
    runs = re.findall(r"[^\W\d_]+", text.lower())
    return sum(run.count(letter) for run in runs if not run.strip(guessed))


def _fewest_mentions(player: HangmanPlayer, played: str, letter: str, guessed: str) -> int:
    """The least `_mentions` in several runs: a random "Wow" can look like a list of guesses."""
    texts = (move.text for each in player.redrawn(10) for move in each.new_game().play(played)[-1:])
    return min((_mentions(text, letter, guessed) for text in texts), default=0)


@judge
@leads_to(_STATUS)
def shows_guessed(trial: Trial) -> None:
    """The letters missed so far are shown after every guess. Hits show in the pattern."""
    player = player_for(trial)
    game, moves, others = _two_games(player)
    for number, (move, other) in enumerate(zip(moves, others, strict=False), 1):
        guessed = game.guessed[:number]
        for letter in (letter for letter in guessed if letter not in TWINS[0]):
            if _mentions(move.text, letter, guessed) > _mentions(other.text, letter, guessed):
                continue
            difference = move.text.lower().count(letter) - other.text.lower().count(letter)
            if difference and player.redrawn(2)[-1].new_game().play(guessed)[-1].text == move.text:
                if difference < 0:
                    trial.note("It shows the letters not yet guessed, in place of those guessed.")
                continue
            own, others_own = (
                _fewest_mentions(player, p[:number], letter, guessed) for p in _PLAYS
            )
            if own > others_own:
                continue
            raise Fail(
                f"It did not show {letter!r} among the guessed letters {after_guesses(guessed)}.",
                cause="the guessed letters are not shown",
                evidence=game.evidence(move),
            )
