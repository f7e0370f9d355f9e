"""What each turn shows. A read-out is found by changing one thing and seeing what follows it."""

from __future__ import annotations

import re

from labgrader.api import Fail, Review, Skip, Trial, judge

from .endings import misses_cost_one
from .families import mask
from .learning import table_for
from .prompts import GUESSES
from .screen import numbers_on
from .table import TWINS, Game, Move, Referee

# Two games that differ in their misses and in their number of guesses.
_PLAYS = ("wofgk", "mopuk")
_FEWER = 4


def _two_games(table: Referee) -> tuple[Game, list[Move], list[Move]]:
    def play() -> tuple[Game, list[Move], list[Move]]:
        other = table.new_game(TWINS, max(table.dialect.roomy - _FEWER, 7)).play(_PLAYS[1])
        game = table.new_game()
        moves = game.play(_PLAYS[0])
        game.require_unbroken()
        return game, moves, other

    return table.trial.shared("status", play)


@judge
def shows_pattern(trial: Trial) -> None:
    """The word, with its letters so far, is shown after every guess."""
    table = table_for(trial)
    style = table.dialect.style
    if style is None:
        replies = [table.new_game([w]).guess("o").text for w in ("oblige", "tomato")]
        if replies[0] == replies[1]:
            raise Fail("It never shows which letters of the word are found.", cause="no pattern")
        raise Review("Its pattern could not be read. Is it right?", cause="unreadable pattern")
    game, moves, _ = _two_games(table)
    evidence = game.session.evidence()
    if style.forgets:
        summary = "After 'o' and then 'k' it showed ---k--: the letters found earlier vanish."
        raise Fail(summary, cause="the pattern forgets letters", evidence=evidence)
    for number, move in enumerate(moves, 1):
        expected = mask(TWINS[0], game.guessed[:number])
        if move.pattern is None:
            summary = f"After {move.letter!r} it did not show the word so far, {expected}."
            raise Fail(summary, cause="the pattern is not shown every turn", evidence=evidence)
    if style.blank != "-":
        trial.note(f"It marks hidden letters with {style.blank!r}; the handout has '-'.")
    before = "\n".join(turn.printed for turn in evidence.turns[: len(table.dialect.setup) + 1])
    if style.read(before, game.length, "") is None:
        trial.note("It shows no pattern before the first guess.")


@judge
def shows_guesses_left(trial: Trial) -> None:
    """The number of guesses left is shown after every guess."""
    table = table_for(trial)
    if GUESSES not in table.dialect.setup:
        raise Skip("Not run, because the number of guesses cannot be chosen: see hangman/guesses.")
    game, moves, others = _two_games(table)
    evidence, given = game.session.evidence(), game.guesses
    fewer = given - max(given - _FEWER, 7)
    misses = 0
    for number, (move, other) in enumerate(zip(moves, others, strict=False), 1):
        misses += move.letter not in TWINS[0]
        numbers = set(numbers_on(move.text))
        following = {n for n in numbers if n - fewer in numbers_on(other.text)}
        if following & set(range(given - number, given - misses + 1)):
            continue  # the lower ones count hits too, which is judged elsewhere
        moment = f"With {given} guesses, after {', '.join(game.guessed[:number])}"
        if misses in numbers and following <= {given} and _counts_misses(moves):
            summary = f"{moment}, it shows the guesses used, not those left. Is that enough?"
            raise Review(summary, cause="shows guesses used", evidence=evidence)
        if following:
            if not misses_cost_one(table):
                return  # it shows its own wrong count
            summary = f"{moment}, it showed {min(following)} guesses left, not {given - misses}."
            raise Fail(summary, cause="shows a wrong number of guesses", evidence=evidence)
        if _depends_on_guesses(table, game.guessed[:number], move):
            summary = f"{moment}, it shows the guesses left in no form that could be read."
            raise Review(summary, cause="unreadable guess counter", evidence=evidence)
        summary = f"{moment}, it did not show that {given - misses} guesses were left."
        raise Fail(summary, cause="the guesses left are not shown", evidence=evidence)


def _counts_misses(moves: list[Move]) -> bool:
    return all(n in numbers_on(move.text) for n, move in zip((1, 1, 2, 3, 3), moves, strict=False))


def _depends_on_guesses(table: Referee, letters: str, move: Move) -> bool:
    """As a row of hearts would."""
    same, fewer = (table.new_game(TWINS, n).play(letters)[-1].text for n in (None, 8))
    return same == move.text != fewer


def _mentions(text: str, letter: str, guessed: str) -> int:
    """How often the letter stands alone, or among other guessed letters."""
    runs = re.findall(r"[^\W\d_]+", text.lower())
    return sum(run.count(letter) for run in runs if not run.strip(guessed))


def _fewest_mentions(table: Referee, played: str, letter: str, guessed: str) -> int:
    """Over several runs, since a random remark such as "Wow" can look like a list of guesses."""
    texts = (move.text for _ in range(10) for move in table.new_game().play(played)[-1:])
    return min((_mentions(text, letter, guessed) for text in texts), default=0)


@judge
def shows_guessed(trial: Trial) -> None:
    """The letters missed so far are shown after every guess. Hits show in the pattern."""
    table = table_for(trial)
    game, moves, others = _two_games(table)
    evidence = game.session.evidence()
    for number, (move, other) in enumerate(zip(moves, others, strict=False), 1):
        guessed = game.guessed[:number]
        for letter in (letter for letter in guessed if letter not in TWINS[0]):
            if _mentions(move.text, letter, guessed) > _mentions(other.text, letter, guessed):
                continue
            difference = move.text.lower().count(letter) - other.text.lower().count(letter)
            if difference and table.new_game().play(guessed)[-1].text == move.text:
                if difference < 0:
                    trial.note("It shows the letters not yet guessed, in place of those guessed.")
                continue
            own, others_own = (_fewest_mentions(table, p[:number], letter, guessed) for p in _PLAYS)
            if own > others_own:
                continue
            raise Fail(
                f"After the guesses {', '.join(guessed)}, it did not show {letter!r} as guessed.",
                cause="the guessed letters are not shown",
                evidence=evidence,
            )
