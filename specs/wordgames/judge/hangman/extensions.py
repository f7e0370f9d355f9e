"""The extensions: a better last guess (E1), and a much more evil choice of family (E2)."""

from __future__ import annotations

import functools
import math
import random
import statistics
from collections import Counter
from collections.abc import Sequence

from labgrader.api import Fail, Review, Spec, Stop, Trial, judge

from ..source import leads_to
from ..wordlists import Tokens, as_file, full_list, listed, spare_words
from .endings import hits_cost
from .families import largest, partition
from .family import (
    FAMILIES,
    Example,
    RandomGames,
    describe,
    is_smaller,
    random_words,
    readable_player,
    require_honest,
)
from .game import HangmanGame, HangmanPlayer, Move
from .questions import require_guesses, takes_guesses

_BATCH = 40
_STANDARD_ERRORS = 3
_SECONDS_IN_ALL = 180


@judge
@leads_to(FAMILIES)
def takes_last_guess(trial: Trial, example: Example) -> None:
    """At the last guess a family without the letter is kept, if there is one."""
    player = readable_player(trial)
    left = example.guesses or 1
    require_guesses(player, left)
    hit_costs = hits_cost(player)
    game = player.new_game(example.words, left)
    for letter in example.guess:
        was = game.pattern
        move = game.guess(letter)
        require_honest(game, move)
        named = [] if player.interface.lists_words else game.revealed
        hit = letter in (move.pattern or "") or any(letter in word for word in named)
        if left == 1 and was in move.families:
            if hit or not game.is_over(
                next(c for c in move.families[was][0] if c not in game.guessed)
            ):
                raise Fail(
                    f"With {listed(example.words)} and one guess left, {letter!r} did not lose the "
                    f"game, though {listed(move.families[was])} would have let it.",
                    cause="the last guess is not made a miss",
                    evidence=game.evidence(move),
                )
            return
        if is_smaller(move):
            # E1 asks only for "better" play, so revealing fewer letters, say, is not wrong.
            when = "With no miss to be had" if left == 1 else f"With {left} guesses left"
            raise Review(
                f"{when}, it left the largest family. {describe(example.words, move)} "
                "Judge whether that is a strategy or a slip.",
                cause="keeps a smaller family",
            )
        if left == 1 and not hit_costs and game.looks_over and "-" in game.pattern:
            unplayed = next(c for c in game.possible[0] if c not in game.guessed)
            if game.is_over(unplayed):
                summary = f"{game.opening()}, every word holds {letter!r}, but it lost the game."
                raise Fail(
                    summary, cause="a hit at the last guess loses", evidence=game.evidence(move)
                )
            return
        left -= hit_costs or not hit
        if left == 0:
            return


def _honestly(game: HangmanGame, letter: str) -> Move:
    move = game.guess(letter)
    if not game.session.status.timed_out or len(game.words) < 100:
        require_honest(game, move)
    named = [] if game.interface.lists_words or len(game.words) > 100 else game.revealed
    fitting = move.before if move.pattern is None else game.possible
    if named and not set(named).intersection(fitting):
        raise Fail(
            f"{game.opening()}, it revealed {named[0]}, which does not fit what it had shown.",
            cause="the revealed word does not fit",
        )
    return move


def _require_true_miss(game: HangmanGame, letter: str) -> None:
    """Raises Fail if a game that the letter lost reveals a word that holds it."""
    named = [] if game.interface.lists_words else game.revealed
    if named and all(letter in word and set(word) - set(game.guessed) for word in named):
        raise Fail(
            f"{game.opening()}, {letter!r} lost the game, but it revealed {named[0]}.",
            cause="the revealed word does not fit",
        )


def _random_moves(
    player: HangmanPlayer, source: random.Random, guesses: int
) -> list[tuple[Move, bool]]:
    """One small game to its end: each move, and whether it may have been the last guess."""
    words, letters = random_words(source, source.randint(3, 40))
    left, costly = guesses, hits_cost(player)  # it plays a game of its own, so it comes first
    game, moves = player.new_game(words, guesses), []
    for letter in dict.fromkeys([*letters, *"".join(words)]):
        moves.append((_honestly(game, letter), left <= 1))
        if left == 1 and not costly and moves[-1][0].pattern is None:
            _require_true_miss(game, letter)
        left -= costly or letter not in game.pattern
        if (
            left == 0
            or not game.running
            or "-" not in game.pattern
            or (game.revealed and game.looks_over)
        ):
            break
    return moves


@judge
@leads_to(FAMILIES)
def honest(trial: Trial, plan: RandomGames) -> None:
    """In seeded games played to their end, some word always fits all that has been shown."""
    player = readable_player(trial)
    guesses = plan.guesses or player.interface.plenty
    require_guesses(player, guesses)
    for _ in range(plan.games):
        _random_moves(player, trial.random, guesses)


@functools.lru_cache(maxsize=512)
def _frequencies(words: tuple[str, ...]) -> list[tuple[str, int]]:
    counts = Counter("".join(map("".join, map(set, words))))
    return sorted(counts.items(), key=lambda entry: (-entry[1], entry[0]))


def next_guess(words: tuple[str, ...], guessed: str, source: random.Random) -> str:
    """One of the three letters that most of the fitting words hold."""
    common = [(letter, count) for letter, count in _frequencies(words) if letter not in guessed][:3]
    return source.choices([c for c, _ in common], [count**2 for _, count in common])[0]


def baseline_misses(words: tuple[str, ...], seed: int) -> int:
    """What the guesser loses against the largest family, with ties going to the miss."""
    source, guessed, misses, pattern = random.Random(seed), "", 0, "-"
    while "-" in pattern:
        guessed += next_guess(words, guessed, source)
        families = partition(words, guessed)
        pattern = largest(families, guessed[-1])
        words, misses = families[pattern], misses + (guessed[-1] not in pattern)
    return misses


class Contest(Spec):
    lengths: Tokens
    most_games: int
    gain: float
    """Misses a game that it must cost beyond the baseline."""


def _contest_game(
    player: HangmanPlayer, words: tuple[str, ...], guesses: int, seed: int
) -> tuple[int, bool, float]:
    """The misses that it costs, whether it ever left a largest family, and its seconds."""
    game, source = player.new_game(words, guesses, _file_of(words)), random.Random(seed)
    misses, departs = 0, False
    while "-" in game.pattern and game.running and misses < guesses:
        move = _honestly(game, next_guess(game.possible, game.guessed, source))
        misses += move.letter not in game.pattern
        departs |= is_smaller(move) and misses < guesses
    if game.session.status.stop in (Stop.CPU, Stop.IDLE):
        summary = f"On the full dictionary it {game.session.status}, so it could not be measured."
        raise Review(summary, cause="too slow to measure")
    return misses, departs, game.session.status.cpu


@functools.lru_cache(maxsize=8)
def _file_of(words: tuple[str, ...]) -> dict[str, bytes]:
    return as_file([*words, *spare_words(words)])


def _departs_with_few_guesses(player: HangmanPlayer, source: random.Random) -> bool:
    budgets = [guesses for guesses in (2, 3, 5, 8) if takes_guesses(player, guesses)]
    games = (_random_moves(player, source, guesses) for guesses in budgets * 6)
    return any(is_smaller(move) and not last for moves in games for move, last in moves)


def _standard_error(gains: Sequence[int]) -> float:
    return statistics.stdev(gains) / math.sqrt(len(gains))


def _is_clear(gains: Sequence[int], wanted: float) -> bool:
    return statistics.mean(gains) >= max(wanted, _STANDARD_ERRORS * _standard_error(gains))


def _falls_short(gains: Sequence[int], wanted: float) -> bool:
    """Whether more games are unlikely to show the wanted gain."""
    mean = statistics.mean(gains)
    return mean < 0 or mean + 2 * _standard_error(gains) < wanted


@judge
@leads_to(FAMILIES)
def outplays_baseline(trial: Trial, contest: Contest) -> None:
    """It costs a seeded, adaptive guesser clearly more misses than keeping the largest family."""
    player = readable_player(trial)
    guesses = next((n for n in (26, 25, 20) if takes_guesses(player, n)), player.interface.plenty)
    lists = [words for length in contest.lengths if (words := full_list(trial, int(length)))]
    theirs, baseline, gains, departs, seconds = [], [], [], False, 0.0
    for number in range(contest.most_games):
        words, seed = lists[number % len(lists)], trial.random.getrandbits(32)
        misses, left_largest, cpu = _contest_game(player, words, guesses, seed)
        theirs.append(misses)
        baseline.append(min(baseline_misses(words, seed), guesses))
        gains.append(misses - baseline[-1])
        departs, seconds = departs or left_largest, seconds + cpu
        if (number + 1) % _BATCH == 0 or (seconds > _SECONDS_IN_ALL and number):
            hopeless = not departs or seconds > _SECONDS_IN_ALL or _falls_short(gains, contest.gain)
            if hopeless or _is_clear(gains, contest.gain):
                break
    figures = (
        f"In {len(gains)} games it cost {statistics.mean(theirs):.1f} misses a game; "
        f"keeping the largest family costs {statistics.mean(baseline):.1f}."
    )
    if departs and _is_clear(gains, contest.gain):
        trial.note(figures)
        return
    if not departs and not _departs_with_few_guesses(player, trial.random):
        raise Fail(
            f"It never left a largest family before the last guess. {figures}",
            cause="plays as the plain game does",
        )
    raise Review(
        f"It chooses families in a way of its own, with no clear gain. {figures} The handout "
        "suggests weightings, so judge the idea.",
        cause="another strategy, with no clear gain",
    )
