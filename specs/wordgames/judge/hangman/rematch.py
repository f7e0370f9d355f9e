"""Finding the way from the end of one game into the next, and comparing the two."""

from __future__ import annotations

import functools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from labgrader.api import Evidence, Fail, Review, Skip

from ..wordlists import padded
from . import prompts
from .endings import SOLO, SOLO_HITS, lose
from .prompts import GUESSES, LENGTH, NO, YES
from .refusals import require_guesses
from .screen import last_words, numbers_on
from .table import TWINS, Game, Referee

Ending = Literal["loss", "win"]
Trace = list[tuple[str | None, bool, frozenset[int]]]

# `u` leaves the first three. `s` is a miss only if all seven are back. No guess meets a tie.
SEVEN = ("sack", "sand", "sane", "bulb", "burn", "blue", "ugly")
FILE = padded([*SEVEN, *SOLO, *TWINS])
FEW_GUESSES = 5
FIRST = {"loss": (SEVEN, "uow"), "win": (SOLO, SOLO_HITS)}
_SECOND = {SEVEN: "swu", SOLO: "uwk", TWINS: "owu"}


@dataclass(frozen=True)
class Way:
    """How to get from the end of a game into the next."""

    yes: tuple[str, ...]
    setup: tuple[str, ...]


def finished(table: Referee, ending: Ending) -> Game:
    words, letters = FIRST[ending]
    game = table.new_game(words, FEW_GUESSES, FILE)
    # If it ends a game too early, the next letter answers its question and may end the program.
    cut_short = len(game.play(letters)) < len(letters) and ending == "win"
    over = lose(game) if ending == "loss" else game.looks_over or not game.miss().fits
    if cut_short or not over or game.session.status.broke:
        raise Skip(f"Not run, because no game ended in a {ending}: see hangman/{ending}.")
    if game.running and prompts.is_pause(game.last.text):
        game.type("")
    return game


def trace_of(game: Game, counting: bool) -> Trace:
    """All that can be read of a short game that is then lost."""
    trace: Trace = []
    letters = list(_SECOND[game.words])
    while game.can_miss and len(trace) < FEW_GUESSES + 5 and not (trace and trace[-1][1]):
        move = game.guess(letters.pop(0)) if letters else game.miss()
        over = game.looks_over
        sizes = {len(game.possible)} if counting and not over else set()
        shown = frozenset(sizes.intersection(numbers_on(move.text)))
        trace.append((None if over else move.pattern, over, shown))
    return trace


def first_trace(table: Referee, words: tuple[str, ...], counting: bool) -> Trace:
    """How the game goes in a new process."""
    return trace_of(table.new_game(words, FEW_GUESSES, FILE), counting)


def second_game(table: Referee, ending: Ending, way: Way, words: tuple[str, ...]) -> Game:
    first = finished(table, ending)
    first.answer(way.yes, table.brief)
    game = Game(table.dialect, first.session, words, FEW_GUESSES)
    game.answer(way.setup, table.brief)
    return game


def is_fresh(
    table: Referee, ending: Ending, way: Way, words: tuple[str, ...], counting: bool = False
) -> bool:
    first_time = functools.partial(first_trace, table, words, counting)
    usual = table.trial.shared(("first game", words, counting), first_time)
    if trace_of(second_game(table, ending, way, words), counting) == usual:
        return True
    # A program that draws lots goes differently anyway; then only a sound game is asked for.
    steady = all(first_time() == usual for _ in range(4))
    again = trace_of(game := second_game(table, ending, way, words), counting)
    return again == usual or (not steady and bool(game.possible) and len(again) >= FEW_GUESSES)


def _known_questions(table: Referee) -> dict[tuple[str, ...], str]:
    """The set-up's answers by their prompts, if the prompts tell them apart."""
    keys = [last_words(question) for question in table.dialect.questions]
    if len(set(keys)) < len(keys) or not all(keys):
        return {}
    return dict(zip(keys, table.dialect.setup, strict=True))


def _by_prompts(table: Referee, game: Game) -> tuple[str, ...] | None:
    """Answer the questions that we know. None if that does not lead into a game."""
    known, given = _known_questions(table), list[str]()
    while game.running and (question := last_words(game.last.text)) in known:
        given.append(known.pop(question))
        game.answer(given[-1:], table.brief)
    game.guessed = ""
    style, text = table.dialect.style, game.last.text
    shows_blank = bool(style and style.read(text, game.length, ""))
    in_game = bool(last_words(text) or shows_blank) and not game.looks_over
    return tuple(given) if LENGTH in given or (in_game and _known_questions(table)) else None


def _possible_setups(table: Referee) -> Iterator[tuple[str, ...]]:
    setup = table.dialect.setup
    numbers = tuple(answer for answer in setup if answer in (LENGTH, GUESSES))
    yield from dict.fromkeys([setup, setup[setup.index(numbers[0]) :], numbers, (), (LENGTH,)])


def _find_way(table: Referee, ending: Ending) -> Way:
    game = finished(table, ending)
    question, words = game.last.text, FIRST[ending][0]
    evidence = game.session.evidence()
    if not game.running:
        summary = f"After a {ending} it ended, without asking whether to play again."
        raise Fail(summary, cause=f"does not ask after a {ending}", evidence=evidence)
    if _known_questions(table).get(last_words(question)) in (LENGTH, GUESSES):
        raise _forced(ending, question, evidence)
    unknown: list[str] = []
    for answer in dict.fromkeys([*prompts.answers(question, YES), *NO[:3], ""]):
        game = finished(table, ending)
        game.answer([answer], table.brief)
        if not game.running or (
            last_words(question) and last_words(game.last.text) == last_words(question)
        ):
            continue
        if (setup := _by_prompts(table, game)) is not None:
            return Way((answer,), setup)
        if len(unknown) < (4 if _known_questions(table) else 8):  # refusals may be silent
            unknown.append(answer)
            choices: list[tuple[str, ...]] = [(answer,)]
            if prompts.subject(game.last.text) == "choice" and game.running:
                choices += [(answer, more) for more in prompts.answers(game.last.text, NO)[:3]]
            for way in (Way(yes, setup) for yes in choices for setup in _possible_setups(table)):
                if is_fresh(table, ending, way, words):
                    return way
    if any(is_fresh(table, ending, Way((), setup), words) for setup in _possible_setups(table)):
        raise _forced(ending, question, evidence)
    for answer in () if _known_questions(table) else unknown:
        way = Way((answer,), table.dialect.setup)
        if any(
            move.pattern for move in second_game(table, ending, way, words).play(_SECOND[words])
        ):
            return way  # a game, though not a fresh one
    if unknown or not prompts.offers_yes_and_no(question):
        summary = (
            f"After a {ending}, no answer that was tried led to a game that could be followed."
        )
        raise Review(summary, cause="no second game could be reached", evidence=evidence)
    finished(table, ending).answer(prompts.answers(question, YES)[:1], table.brief)
    raise Fail(f"After a {ending}, no answer starts a new game.", cause="yes starts no new game")


def _forced(ending: Ending, question: str, evidence: Evidence) -> Fail | Review:
    summary = f"After a {ending} it starts a new game, without asking whether to play again."
    finding = Review if prompts.speaks_of_quitting(prompts.ending(question, 1)) else Fail
    return finding(summary, cause="a new game is forced", evidence=evidence)


def way_again(table: Referee, ending: Ending) -> Way:
    require_guesses(table, FEW_GUESSES)
    return table.trial.shared(("way", ending), lambda: _find_way(table, ending))
