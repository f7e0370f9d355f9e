"""A won game ends with a message of its own."""

from __future__ import annotations

import re
from typing import NamedTuple

from labgrader.api import Evidence, Fail, Review, Skip, Spec, Trial, judge, side_by_side

from ..source import leads_to
from .endings import SOLO, SOLO_HITS, hits_cost, lose
from .game import HangmanPlayer
from .learning import player_for
from .questions import require_guesses, takes_guesses
from .screen import words_in

_SOLO_LETTERS = SOLO_HITS + "wfgm"
# What a win and a loss both print may be meant for both. Only its words can tell that it is not.
_SAYS_LOST = re.compile(
    r"\b(you|du)( ve| have| har)? (lost|loo?se|förlora\w*)\b|\b(i|jag) (won|win|vann)\b"
)
_SUGGESTS_LOST = re.compile(
    r"\b(lost|loo?ser?|sorry|hanged|dead|too bad|better luck|out of (guess|tries|lives)"
    r"|no (more )?(guess|tries|lives)|förlor\w*|tyvärr|hängd|slut på)\b"
)
_TALLY = re.compile(r"\d|\b(games?|times?|score|if|spel|gånger|om)\b(?! over)", re.IGNORECASE)


def _is_state(word: str) -> bool:
    """Whether a word is a piece of the pattern, or a list of guesses."""
    return word in SOLO[0] or (not word.strip(_SOLO_LETTERS) and len(set(word)) == len(word))


def _sayings(text: str) -> set[str]:
    """The lines of a reply, without what merely shows the state of the game."""
    lines = set()
    for line in text.lower().replace(SOLO[0], " ").split("\n"):
        prose = [word for word in words_in(line) if not _is_state(word)]
        words = " ".join(prose).replace("guesses", "guess")
        lines.add(words or "".join(re.findall(r"[^\w\s,.*?|:=+#\[\]-]", line)))
    return lines - {""}


class _Sayings(NamedTuple):
    lost: set[str]
    during: set[str]  # while the game goes on
    loss: Evidence


def _loss_and_play(player: HangmanPlayer) -> _Sayings:
    game = player.new_game(SOLO)
    during = {line for move in game.play("uwz") for line in _sayings(move.text)}
    game = player.new_game(SOLO, 2 if takes_guesses(player, 2) else 5)
    first = _sayings(game.miss().text)
    during |= set() if game.revealed and not game.interface.lists_words else first
    return _Sayings(_sayings(game.last.text) if lose(game) else set(), during, game.evidence())


class Win(Spec):
    last_guess: bool = False
    """Win with one guess left."""


@judge
@leads_to()
def wins(trial: Trial, win: Win) -> None:
    """The full word, and nothing less, ends the game, with a message of its own."""
    player = player_for(trial)
    if player.interface.drawing.drops_repeats:
        raise Skip("Not judged until it shows a letter in all its places.")
    lost, during, loss = trial.shared("sayings", lambda: _loss_and_play(player))
    guesses, before = player.interface.plenty, SOLO_HITS[:-1]
    if win.last_guess:
        guesses, before = 2 + len(before) * hits_cost(player), before + "w"
        require_guesses(player, guesses)
    game = player.new_game(SOLO, guesses)
    ended_early = [game.guessed for letter in before if game.guess(letter) and game.looks_over]
    if ended_early:
        _require_unfinished(player, guesses, ended_early, win.last_guess)
        game = player.new_game(SOLO, guesses)
        game.play(before)
    ending = game.guess(SOLO_HITS[-1])
    game.require_unbroken()
    said, evidence = (
        _sayings(ending.text),
        side_by_side(game.evidence(), "A won game", loss, "A lost game", ending.turn),
    )
    when = "with one guess left" if win.last_guess else "in full"
    if game.running and not game.looks_over and game.miss().pattern == SOLO[0]:
        summary = f"The word {SOLO[0]} was guessed {when}, but the game went on."
        raise Fail(summary, cause="a win is missed", evidence=game.evidence(ending))
    if not said - lost - during:
        raise Fail(
            f"The word {SOLO[0]} was guessed {when}, and it printed no message of its own, only "
            "what it also prints at a loss or during a game.",
            cause="a win with one guess left is a loss" if win.last_guess else "no winning message",
            evidence=evidence,
        )
    opening = f"The word {SOLO[0]} was guessed {when}"
    if win.last_guess and hits_cost(player):
        return  # the last hit has then used up the guesses, which is another check's fault
    _refuse_words_of_loss(opening, ending.text, lost - during, evidence, win.last_guess)
    if win.last_guess:
        loss_only = lost - during - _sayings(player.new_game(SOLO).play(SOLO_HITS)[-1].text)
        if loss_only <= said and any(" " in line for line in loss_only):
            raise Fail(
                f"The word {SOLO[0]} was guessed {when}, and it printed the message of a loss too.",
                cause="a win with one guess left is a loss",
                evidence=evidence,
            )


def _refuse_words_of_loss(
    opening: str, text: str, lost: set[str], evidence: Evidence, last_guess: bool
) -> None:
    """Raises if a line that a loss prints too says that the game was lost."""
    for line in text.split("\n"):
        words = " ".join(re.findall(r"\w+", line.lower()))
        if not lost.intersection(_sayings(line)) or _TALLY.search(line):
            continue
        summary = f'{opening}, and it printed "{line.strip()[:100]}", as it does at a loss.'
        if _SAYS_LOST.search(words):
            cause = "a win with one guess left is a loss" if last_guess else "a win is also a loss"
            raise Fail(summary, cause=cause, evidence=evidence)
        if _SUGGESTS_LOST.search(words):
            cause = "a win sounds like a loss"
            raise Review(f"{summary} Is that meant for both?", cause=cause, evidence=evidence)


def _require_unfinished(
    player: HangmanPlayer, guesses: int, doubts: list[str], last_guess: bool
) -> None:
    """Raises if the game is over after one of `doubts`, the guesses after which it looked so."""
    for letters in doubts:
        game = player.new_game(SOLO, guesses)
        game.play(letters)
        evidence, pattern, status = game.evidence(), game.pattern, game.session.status
        if not game.is_over(next(letter for letter in SOLO_HITS if letter not in letters)):
            continue
        if last_guess:
            raise Skip("Not judged until a game lasts as long as its guesses.")
        how = f"the program {status}" if status.broke else "the game ended"
        raise Fail(
            f"{game.opening()}, {how} at {pattern}, before the word was complete.",
            cause="the game ends before the word is complete",
            evidence=evidence,
            status=status,
        )
