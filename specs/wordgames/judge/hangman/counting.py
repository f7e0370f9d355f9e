"""The offer to show how many words remain."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from labgrader.api import Evidence, Fail, Review, Spec, Trial, judge, plural

from ..wordlists import as_file, listed, spare_words
from . import prompts
from .learning import table_for
from .prompts import GUESSES, LENGTH, NO, YES
from .screen import named, numbers_on, words_in
from .table import TWINS, Referee

_GUESSES = "wof"


def crowd(sizes: Sequence[int] = (31, 43, 37, 47)) -> list[str]:
    """Words that `w` (a miss), `o` (a hit) and `f` (a miss) each split in two.

    By default every family's size is above any other number that a game shows.
    """
    endings = ["".join(letters) for letters in itertools.product("bcdklr", repeat=3)]
    stems = ("wis", "sis", "fos", "sos")
    return [stem + end for stem, size in zip(stems, sizes, strict=True) for end in endings[:size]]


@dataclass(frozen=True)
class Sighting:
    """What one way of answering the set-up makes the program show."""

    table: Referee
    answer: str
    counts: int  # how many numbers near the family's size it shows after every guess
    lists: bool
    prose: frozenset[str]
    evidence: Evidence


def _look(table: Referee, answer: str) -> Sighting | None:
    game = table.seat(crowd())
    game.answer(table.dialect.setup, table.brief)
    near, lists, prose = [], False, set()
    for letter in _GUESSES:
        move = game.guess(letter, table.brief + 1)
        if not game.running or (table.dialect.style and letter == "o" and not move.fits):
            return None
        numbers = [n for n in numbers_on(move.text) if n not in table.dialect.fixed_numbers]
        sizes = (*map(len, move.families.values()), len(move.before), len(game.words))
        if move.pattern is None:
            game.possible = max(move.families.values(), key=len)
        near.append(sum(any(abs(n - size) < 3 for size in sizes) for n in numbers))
        lists |= len(named(move.text, game.words)) > 2
        prose |= set(words_in(move.text, _GUESSES)).difference(game.words)
    # A refused answer makes the first guess go astray.
    if game.looks_over and not lists and prompts.subject(game.last.text) == "choice":
        return None
    return Sighting(table, answer, min(near), lists, frozenset(prose), game.session.evidence())


def _alternatives(table: Referee) -> list[tuple[str, str, Referee]]:
    """Each other way to answer one question: the question, the answer, and its table."""
    dialect = table.dialect
    ways: list[tuple[int, str, str, Referee]] = []
    if dialect.interlude:
        asked, usual = dialect.interlude
        for answer in YES[:5]:
            setup = [answer if given == usual else given for given in dialect.setup]
            ways.append((-1, " ".join(asked), answer, table.answering(setup, (asked, answer))))
    for at, (given, question) in enumerate(zip(dialect.setup, dialect.questions, strict=True)):
        answers = dict.fromkeys([*prompts.answers(question, YES), *NO[:4], "2"])
        for order, answer in enumerate(() if given in (LENGTH, GUESSES) else answers):
            setup = [*dialect.setup[:at], answer, *dialect.setup[at + 1 :]]
            ways += [(order, question, answer, table.answering(setup))] if answer != given else []
    return [way[1:] for way in sorted(ways, key=lambda way: way[0])]


def _find_option(table: Referee) -> tuple[Sighting, Sighting | None]:
    """The run as learned, and the run with another answer that shows the most."""
    given = [answer for answer in table.dialect.setup if answer not in (LENGTH, GUESSES)]
    usual = _look(table, given[-1] if given else "")
    if usual is None:
        raise Review("The game could not be followed on 158 words.", cause="cannot be followed")
    differing = None
    for question, answer, other_table in _alternatives(table):
        if differing and differing.lists and answer not in prompts.offered(question):
            continue
        other = _look(other_table, answer)
        if other and other.counts != usual.counts:
            return usual, other
        if other and not (differing and differing.lists):
            says_more = not differing and other.prose != usual.prose
            differing = other if says_more or other.lists != usual.lists else differing
    return usual, differing


def count_table(table: Referee) -> Referee | None:
    """A table at which the program shows the count, if it ever does."""
    runs = table.trial.shared("count option", lambda: _find_option(table))
    most = max(filter(None, runs), key=lambda run: run.counts)
    if not most.counts:
        return None
    shown = Referee(table.trial, most.table.dialect)
    # Some list the words only when they are few.
    lists = table.trial.shared("lists few", lambda: named(shown.new_game().miss().text, TWINS))
    return replace(shown, dialect=replace(shown.dialect, lists_words=most.lists or bool(lists)))


@judge
def offers_count(trial: Trial) -> None:
    """One answer in the set-up shows the number of remaining words each turn, and another not."""
    table = table_for(trial)
    usual, other = trial.shared("count option", lambda: _find_option(table))
    questions = [question for question, _, _ in _alternatives(table)]
    if other and other.counts != usual.counts:
        if usual.counts and other.counts:
            quiet = min(usual, other, key=lambda run: run.counts)
            raise Review(
                f"The option works, but after the answer {quiet.answer!r} another line still "
                "gives away the number of words. Is that debugging output acceptable?",
                cause="other output gives the count away",
                evidence=quiet.evidence,
            )
        swapped = usual.counts and usual.answer in NO[:3] and other.answer in YES[:4]
        if swapped and not any(map(prompts.speaks_of_hiding, questions)):
            raise Review(
                f"It shows the number of words after the answer {usual.answer!r}, and not after "
                f"{other.answer!r}. Is its question put the other way round?",
                cause="yes and no seem swapped",
                evidence=usual.evidence,
            )
        return
    if usual.counts:
        how = "whatever is answered" if questions else "without asking"
        summary = f"It shows the number of remaining words every turn, {how}."
        raise Fail(summary, cause="always shows the count", evidence=usual.evidence)
    if listing := next((run for run in (other, usual) if run and run.lists), None):
        small = Referee(trial, listing.table.dialect).new_game(crowd((1, 1, 1, 3)))
        small.play(_GUESSES[0])
        raise Fail(
            "It lists the remaining words themselves, but never shows their number.",
            cause="lists the words, not their number",
        )
    if not questions:
        summary = "It never asks whether to show the number of remaining words."
        raise Fail(summary, cause="the count is not offered", evidence=usual.evidence)
    if other is None and not any(map(prompts.offers_yes_and_no, questions)):
        summary = "No answer that was tried made it show the number of words. Which one does?"
        raise Review(summary, cause="no answer shows the count", evidence=usual.evidence)
    said_yes = other.table if other else _alternatives(table)[0][2]
    _require_counts(Referee(trial, said_yes.dialect), crowd(), _GUESSES)


class Counted(Spec):
    sizes: tuple[int, int, int, int] = (31, 43, 37, 47)
    """Of four groups of words, from which each of three guesses takes one."""
    edge: Literal["first", "last"] | None = None
    """The dictionary's first or last word is among them."""


@judge
def counts_words(trial: Trial, counted: Counted) -> None:
    """When asked for, the number shown equals the family's size after every guess."""
    table = count_table(table_for(trial))
    if table is None:
        return  # `offers_count` has said why
    words = crowd(counted.sizes)
    if counted.edge is None:
        _require_counts(table, words, _GUESSES)
    else:
        spare = spare_words(words)[counted.edge == "first"]
        _require_counts(table, words, "g", as_file([*words, spare]), counted.edge)


def _require_counts(
    table: Referee,
    words: Sequence[str],
    letters: str,
    file: dict[str, bytes] | None = None,
    edge: str | None = None,
) -> None:
    game = table.new_game(words, file=file)
    for letter in letters:
        move = game.guess(letter)
        if (
            not game.running
            or not game.possible
            or (edge and table.dialect.style and not move.fits)
        ):
            return  # another check's matter
        numbers = set(numbers_on(move.text))
        if move.pattern is None:  # then the number itself says which family was kept
            kept = max(move.families.values(), key=lambda kin: (len(kin) in numbers, len(kin)))
            game.possible = kept
        size = len(game.possible)
        if size in numbers:
            continue
        others = (
            numbers - table.dialect.fixed_numbers - set(range(game.guesses - 3, game.guesses + 1))
        )
        nearest = min(others, key=lambda number: abs(number - size), default=None)
        shown = "no such number" if nearest is None else nearest
        why = f" Is the dictionary's {edge} word read exactly once?" if edge else ""
        raise Fail(
            f"With {listed(words, 8)}, {plural(size, 'word')} fitted {game.pattern} after "
            f"{', '.join(game.guessed)}, but it showed {shown}.{why}",
            cause=f"miscounts the dictionary's {edge} word" if edge else "shows a wrong count",
        )
