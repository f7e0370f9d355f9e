"""Playing again. A second game is fresh if it goes exactly as it would in a new process."""

from __future__ import annotations

from typing import Literal

from labgrader.api import Evidence, Fail, Review, Spec, Status, Trial, judge

from . import prompts
from .counting import count_table
from .learning import table_for
from .prompts import GUESSES, LENGTH, NO, QUIT, YES
from .rematch import (
    FIRST,
    SEVEN,
    Ending,
    Trace,
    Way,
    finished,
    first_trace,
    is_fresh,
    second_game,
    trace_of,
    way_again,
)
from .screen import last_words
from .table import TWINS, Game, Referee


def _difference(usual: Trace, second: Trace, game: Game) -> str:
    for letter, (wanted, ended, count), (shown, over, counted) in zip(
        game.guessed, usual, second, strict=False
    ):
        if over != ended:
            return f"after {letter!r} it {'was over' if over else 'went on'}, unlike a first game"
        if shown != wanted:
            seen, due = (pattern or "no pattern" for pattern in (shown, wanted))
            return f"after {letter!r} it showed {seen}, where a first game shows {due}"
        if counted != count:
            return f"after {letter!r} its number of words was not a first game's"
    return "it did not go as a first game does"


class Again(Spec):
    after: Ending
    length: Literal["same", "other"]
    counting: bool = False
    """Have the number of words shown, if the program can."""


@judge
def plays_again(trial: Trial, again: Again) -> None:
    """After a game it asks, and one answer gives a game in which nothing is left of the first."""
    table = table_for(trial)
    way = way_again(table, again.after)
    if again.counting:
        shown = count_table(table)
        if shown is None or shown.dialect.lists_words or way.setup != table.dialect.setup:
            return
        table, way = shown, Way(way.yes, shown.dialect.setup)
    other = again.length == "other" and LENGTH in way.setup
    words = TWINS if other else FIRST[again.after][0]
    if is_fresh(table, again.after, way, words, again.counting):
        return
    usual = first_trace(table, words, again.counting)
    game = second_game(table, again.after, way, words)
    difference, session = _difference(usual, trace_of(game, again.counting), game), game.session
    what = f"the program {session.status}" if session.status.broke else difference
    raise Fail(
        f"After a {again.after} at length {len(FIRST[again.after][0][0])}, a second game was "
        f"played at length {len(words[0])}, and {what}. Something is left over from the first.",
        cause="the second game is not fresh",
        status=session.status if session.status.broke else None,
    )


@judge
def forgets_count_option(trial: Trial) -> None:
    """If it asks anew whether to show the count, a no holds after a game with a yes."""
    table = table_for(trial)
    way, shown = way_again(table, "loss"), count_table(table)
    setup = table.dialect.setup
    if shown is None or shown.dialect.setup == setup or way.setup != setup:
        return
    if table.dialect.interlude or shown.dialect.lists_words:
        return
    with_yes = first_trace(shown, SEVEN, counting=True)
    after_no = trace_of(second_game(table, "loss", way, SEVEN), counting=True)
    if after_no != with_yes == trace_of(second_game(shown, "loss", way, SEVEN), counting=True):
        raise Fail(
            "The number of words was asked for in one game, and turned down in the next, "
            "but it was still shown.",
            cause="the count stays on in later games",
        )


class Stopping(Spec):
    after: Ending
    games: Literal["1", "2"] = "1"


@judge
def stops_on_no(trial: Trial, stopping: Stopping) -> None:
    """Some answer to the question ends the program, perhaps by way of its menu."""
    table = table_for(trial)
    way = way_again(table, stopping.after)

    def asked() -> Game:
        if stopping.games == "1":
            return finished(table, stopping.after)
        game = second_game(table, stopping.after, way, FIRST[stopping.after][0])
        trace_of(game, counting=False)
        if game.running and prompts.is_pause(game.last.text):
            game.type("")
        return game

    game = asked()
    question, first_try = game.last.text, None
    if not game.running:
        raise Fail("After the second game it ended without asking.", cause="asks only once")
    for answer in dict.fromkeys([*prompts.answers(question, NO + QUIT), *YES[:5]]):
        if (answer,) == way.yes:
            continue
        game = asked() if first_try else game
        stopped, status, evidence = _answered(table, game, answer)
        if stopped:
            if answer in YES[:4] and not prompts.speaks_of_quitting(question):
                summary = (
                    f"{answer!r} ends the program and {way.yes[0]!r} plays again. Is that meant?"
                )
                raise Review(summary, cause="yes and no seem swapped")
            return
        first_try = first_try or (answer, status, evidence)
    assert first_try is not None
    answer, status, evidence = first_try
    understood = prompts.offers_yes_and_no(question) and _is_known(table, game, evidence, question)
    finding = Fail if understood or status.broke else Review
    raise finding(
        f"No answer ended the program after game {stopping.games}: after {answer!r} it {status}.",
        cause="no does not end the program",
        evidence=evidence,
        status=status if status.broke else None,
    )


def _is_known(table: Referee, game: Game, evidence: Evidence, question: str) -> bool:
    """Whether the run ends at a prompt that we have met, and not, say, in a menu."""
    prompt = last_words(evidence.turns[-1].printed, game.guessed)
    met = {last_words(text, game.guessed) for text in (question, *table.dialect.questions)}
    return prompt in met or table.dialect.vocabulary.issuperset(prompt)


def _answered(table: Referee, game: Game, answer: str) -> tuple[bool, Status, Evidence]:
    """Whether the answer leads to the end, and how things stood right after it."""
    question = last_words(game.last.text)
    game.answer([answer], table.brief)
    text, status, evidence = game.last.text, game.session.status, game.session.evidence()
    asks_for_number = prompts.subject(prompts.ending(text, 1)) in (LENGTH, GUESSES)
    if game.running and last_words(text) != question and not asks_for_number:
        confirming = prompts.answers(text, YES)[:1] if prompts.offers_yes_and_no(text) else []
        # A last word may keep the window open until anything is typed.
        game.answer(confirming or prompts.way_out(text) or ["ok"], table.brief)
    return game.session.status.exited, status, evidence
