"""When a game ends, and what is said then."""

from __future__ import annotations

import re
from collections.abc import Iterable

from labgrader.api import Fail, Skip, Spec, Trial, judge, plural

from ..wordlists import Tokens, Words, listed
from . import prompts
from .learning import table_for
from .refusals import require_guesses, takes_guesses
from .screen import words_in
from .table import TWIN_HITS, TWINS, Game, Referee

# Its letters and the misses spell no word, so a message is never taken for a list of guesses.
SOLO, SOLO_HITS = ("kudzu",), "uzkd"
_SOLO_LETTERS = SOLO_HITS + "wfgm"


def _ends(table: Referee, guesses: int, moves: Iterable[str]) -> tuple[Game, int | None]:
    """Play hits and misses. Returns the number of moves after which it was over, if it was."""
    game, hits = table.new_game(TWINS, guesses), iter(TWIN_HITS)
    for move in moves:
        if not game.running or (game.revealed and not game.dialect.lists_words):
            return game, len(game.guessed)
        game.guess(next(hits)) if move == "hit" else game.miss()
    made = len(game.guessed)
    return game, made if game.is_over(next(hits)) else None


def hits_cost(table: Referee) -> bool:
    def measure() -> bool:
        return takes_guesses(table, 2) and _ends(table, 2, ["hit", "hit"])[1] is not None

    return table.trial.shared("hits cost", measure)


def misses_cost_one(table: Referee) -> bool:
    lasts = [_ends(table, 3, ["miss"] * misses)[1] for misses in (2, 3)]
    return takes_guesses(table, 3) and lasts == [None, 3]


class Lasting(Spec):
    guesses: int
    play: Tokens
    """`hit` and `miss`, with at most two hits."""


@judge
def game_lasts(trial: Trial, game_plan: Lasting) -> None:
    """After these moves the game is over if, and only if, the misses have used up the guesses."""
    table, guesses, moves = table_for(trial), game_plan.guesses, game_plan.play
    require_guesses(table, guesses)
    game, over_after = _ends(table, guesses, moves)
    should_end = moves.count("miss") >= guesses
    if over_after == (len(moves) if should_end else None):
        return
    played = moves[:over_after]
    told = ", ".join(f"{c!r} (a {kind})" for c, kind in zip(game.guessed, played, strict=False))
    if over_after is None:
        raise Fail(
            f"{game.story()}, the game went on after {told}, though no guess was left.",
            cause="the game goes on at zero guesses",
        )
    game.require_unbroken()
    left = plural(guesses - played.count("miss"), "guess", "guesses")
    raise Fail(
        f"{game.story()}, the game was over after {told}, with {left} still to go.",
        cause="a hit costs a guess" if "hit" in played else "the game ends before zero guesses",
    )


def lose(game: Game) -> bool:
    """Miss until the game ends. False if it never does."""
    spare = game.guesses + 3
    while game.can_miss and spare and not (game.guessed and game.looks_over and _has_ended(game)):
        game.miss()
        spare -= 1
    return game.looks_over


def _has_ended(game: Game) -> bool:
    """A warning before the last guess also looks unlike the usual prompt."""
    return len(game.guessed) >= game.guesses or bool(game.revealed)


class Loss(Spec):
    words: Words
    guess: Tokens
    """One guess is given for each letter; the largest family lacks every one of them."""


@judge
def reveals_word(trial: Trial, loss: Loss) -> None:
    """A lost game names a word of the family that was left."""
    table = table_for(trial)
    few = len(loss.guess)
    game = table.new_game(loss.words, few if takes_guesses(table, few) else few + 3)
    for letter in loss.guess:
        if game.running and not (game.guessed and game.looks_over and _has_ended(game)):
            game.guess(letter)
    if game.pattern.strip("-"):
        raise Skip("Not run, because it left the largest family: see hangman/family.")
    if not lose(game):
        raise Skip("Not run, because no game could be lost: see hangman/deduct.")
    if not game.possible:
        raise Skip("Not run, because no word fitted what was shown: see hangman/family.")
    session = game.session
    evidence = session.evidence()
    if game.running and not game.revealed:
        # It may have paused, or only warned. If not, this line is a harmless answer to "again?".
        game.type("") if prompts.is_pause(game.last.text) else game.miss()
    elif not game.revealed:
        game.require_unbroken()
    if not game.revealed:
        raise Fail(
            f"{game.story()}, the game was lost, but no word was revealed.",
            cause="no word is revealed",
            evidence=evidence,
        )
    if not set(game.revealed).intersection(game.possible):
        raise Fail(
            f"{game.story()}, it revealed {game.revealed[0]}, but only {listed(game.possible)} "
            f"fitted {game.pattern} after the guesses {', '.join(game.guessed)}.",
            cause="the revealed word does not fit",
        )
    if session.status.broke and session.turns == list(evidence.turns):
        game.require_unbroken()


def _is_state(word: str) -> bool:
    """A piece of the pattern, or a list of guesses."""
    return word in SOLO[0] or (not word.strip(_SOLO_LETTERS) and len(set(word)) == len(word))


def _sayings(text: str) -> set[str]:
    """The lines of a reply, without what merely shows the state of the game."""
    lines = set()
    for line in text.lower().replace(SOLO[0], " ").split("\n"):
        prose = [word for word in words_in(line) if not _is_state(word)]
        words = " ".join(prose).replace("guesses", "guess")
        lines.add(words or "".join(re.findall(r"[^\w\s,.*?|:=+#\[\]-]", line)))
    return lines - {""}


def _loss_and_play(table: Referee) -> tuple[set[str], set[str]]:
    """What is said at a loss, and what is said while the game goes on."""
    game = table.new_game(SOLO)
    during = {line for move in game.play("uwz") for line in _sayings(move.text)}
    game = table.new_game(SOLO, 2 if takes_guesses(table, 2) else 5)
    first = _sayings(game.miss().text)
    during |= set() if game.revealed and not game.dialect.lists_words else first
    return _sayings(game.last.text) if lose(game) else set(), during


class Win(Spec):
    last_guess: bool = False
    """Win with one guess left."""


@judge
def wins(trial: Trial, win: Win) -> None:
    """The full word, and nothing less, ends the game, with a message of its own."""
    table = table_for(trial)
    if table.dialect.style and table.dialect.style.one_place:
        raise Skip("Not run, because it never reveals a letter twice: see hangman/family.")
    lost, during = trial.shared("sayings", lambda: _loss_and_play(table))
    guesses, before = table.dialect.roomy, SOLO_HITS[:-1]
    if win.last_guess:
        guesses, before = 2 + len(before) * hits_cost(table), before + "w"
        require_guesses(table, guesses)
    game = table.new_game(SOLO, guesses)
    ended_early = [game.guessed for letter in before if game.guess(letter) and game.looks_over]
    if ended_early:
        _require_unfinished(table, guesses, ended_early, win.last_guess)
        game = table.new_game(SOLO, guesses)
        game.play(before)
    said = _sayings(game.guess(SOLO_HITS[-1]).text)
    game.require_unbroken()
    evidence = game.session.evidence()
    when = "with one guess left" if win.last_guess else "in full"
    if game.running and not game.looks_over and game.miss().pattern == SOLO[0]:
        raise Fail(f"{SOLO[0]} was guessed {when}, but the game went on.", cause="a win is missed")
    if not said - lost - during:
        raise Fail(
            f"{SOLO[0]} was guessed {when}, and it printed no message of its own, only what it "
            "also prints at a loss or during a game.",
            cause="a win with one guess left is a loss" if win.last_guess else "no winning message",
            evidence=evidence,
        )
    if win.last_guess and not hits_cost(table):
        loss_only = lost - during - _sayings(table.new_game(SOLO).play(SOLO_HITS)[-1].text)
        if loss_only <= said and any(" " in line for line in loss_only):
            raise Fail(
                f"{SOLO[0]} was guessed {when}, and it printed the message of a loss too.",
                cause="a win with one guess left is a loss",
                evidence=evidence,
            )


def _require_unfinished(table: Referee, guesses: int, doubts: list[str], last_guess: bool) -> None:
    """`doubts` are the guesses after which the game looked over."""
    for letters in doubts:
        game = table.new_game(SOLO, guesses)
        game.play(letters)
        evidence, pattern, status = game.session.evidence(), game.pattern, game.session.status
        if not game.is_over(next(letter for letter in SOLO_HITS if letter not in letters)):
            continue
        if last_guess:
            raise Skip("Not run, because the guesses ran out early: see hangman/deduct.")
        how = f"the program {status}" if status.broke else "the game ended"
        raise Fail(
            f"{game.story()}, {how} at {pattern}, before the word was complete.",
            cause="the game ends before the word is complete",
            evidence=evidence,
            status=status,
        )
