"""Bad input was refused if the game then goes exactly as it does without it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Literal

from labgrader.api import Fail, Skip, Spec, Trial, judge, plural

from ..wordlists import Tokens, listed, padded
from .learning import table_for
from .prompts import GUESSES, LENGTH
from .screen import last_words
from .table import TWINS, Game, Referee

Course = tuple[str | None, int | None]  # the pattern after a hit, and then the guesses left

_FAIR_LIMIT = 17  # a program may refuse more guesses than this, as a limit "near 26"


def _course(game: Game) -> Course:
    if not game.running:
        return None, None
    return game.guess("k").pattern, game.guesses_left()


def _after(table: Referee, setup: Sequence[str], typed: Sequence[str] = ()) -> Course:
    game = table.seat(TWINS, table.measurable)
    game.answer(setup, table.brief)
    for line in typed:
        if len(line) == 1 and line.isalpha() and line not in game.guessed:
            game.guess(line)
        else:
            game.type(line)
    return _course(game)


def _usual(table: Referee, typed: tuple[str, ...] = ()) -> Course:
    return table.trial.shared(("course", typed), lambda: _after(table, table.dialect.setup, typed))


def _with_first(table: Referee, question: str, answers: Sequence[str]) -> tuple[str, ...]:
    setup = table.dialect.setup
    at = setup.index(question)
    return (*setup[:at], *answers, *setup[at:])


def _shows_in_game(table: Referee, question: str) -> bool:
    """Whether the answer shows in the game's course. If misses are free, the guesses do not."""
    if question != GUESSES or table.dialect.has_counter:
        return True
    fewer = table.trial.shared("fewer guesses", lambda: _course(table.new_game(TWINS, 4)))
    return fewer != _usual(table)


def _moves_on(table: Referee, question: str, answers: Sequence[str]) -> bool:
    """Whether one of these answers gets the reply that a good one gets."""

    def replies(given: Sequence[str]) -> Iterator[tuple[str, ...]]:
        game = table.seat(TWINS, table.measurable)
        game.answer(table.dialect.setup[: table.dialect.setup.index(question)])
        for answer in given:
            game.answer([answer], table.brief)
            yield last_words(game.last.text)

    good = next(replies([question]))
    return bool(good) and good in replies(answers)


def is_refused(table: Referee, question: str, *answers: str) -> bool:
    """Whether the question is asked again after these answers."""
    if not _shows_in_game(table, question) and _moves_on(table, question, answers):
        return False
    usual, setup = _usual(table), _with_first(table, question, answers)
    # Twice, so that a program with random remarks is not misread by chance.
    return any(_after(table, setup) == usual for _ in range(1 + (not table.dialect.has_counter)))


def takes_guesses(table: Referee, guesses: int) -> bool:
    if GUESSES not in table.dialect.setup:
        return False
    key = ("takes", guesses)
    return table.trial.shared(key, lambda: not is_refused(table, GUESSES, str(guesses)))


def require_guesses(table: Referee, guesses: int) -> None:
    if not takes_guesses(table, guesses):
        wanted = plural(guesses, "guess", "guesses")
        raise Skip(f"Not run, because a game with {wanted} cannot be had: see hangman/guesses.")


def _starts_over(table: Referee, question: str, answer: str) -> bool:
    """Some programs refuse by going back to an earlier question, at once or after later ones."""
    if not _shows_in_game(table, question):
        return False
    setup, usual = table.dialect.setup, _usual(table)
    at = setup.index(question)
    wrong = (*setup[:at], answer, *setup[at + 1 :])
    ends, starts = range(at + 1, len(setup) + 1), range(at + 1)
    tries = {(*wrong[:end], *setup[start:]) for end in ends for start in starts}
    tries.discard(_with_first(table, question, [answer]))
    return any(_after(table, attempt) == usual for attempt in sorted(tries))


class BadAnswers(Spec):
    question: Literal["length", "guesses"]
    answers: Tokens
    """Given one after another, before a good answer."""


@judge
def asks_again(trial: Trial, bad: BadAnswers) -> None:
    """A set-up question is asked again after each of these answers."""
    table = table_for(trial)
    question = LENGTH if bad.question == "length" else GUESSES
    subject = "the word length" if question == LENGTH else "the number of guesses"
    is_text = not bad.answers[0].lstrip("-").isdecimal()
    if question not in table.dialect.setup:
        table.new_game()
        finding = Skip if is_text else Fail
        raise finding(f"It never asks for {subject}.", cause=f"never asks for {subject}")
    if is_refused(table, question, *bad.answers):
        return
    session = trial.program.session
    assert session is not None
    evidence, status = session.evidence(), session.status
    if not (is_text and status.broke) and _starts_over(table, question, bad.answers[0]):
        trial.note(f"After a bad answer for {subject} it starts its questions over.")
        return
    given = " and then ".join(map(repr if is_text else str, bad.answers))
    why = ""
    if question == LENGTH and not is_text:
        why = ", though no word has that length"
    sequel = f" It then {status}." if status.broke else ""
    raise Fail(
        f"Given {given} for {subject}, it did not ask again{why}.{sequel}",
        cause=f"does not ask again after {given} for {subject}",
        evidence=evidence,
    )


def takes_length(table: Referee, length: int) -> bool:
    """Whether a length that the dictionary has is accepted."""

    def attempt() -> bool:
        others = [initial.ljust(length, "s") for initial in "br"]
        game = table.seat(TWINS, table.measurable, padded([*TWINS, *others]))
        game.answer(_with_first(table, LENGTH, [str(length)]), table.brief)
        return _course(game) != _usual(table)

    return length == len(TWINS[0]) or table.trial.shared(("length", length), attempt)


@judge
def accepts_length(trial: Trial, length: int) -> None:
    """A length that some word has is accepted."""
    if not takes_length(table_for(trial), length):
        raise Fail(
            f"It asked again after the length {length}, though the dictionary has such words.",
            cause="refuses a length that exists",
        )


@judge
def accepts_guesses(trial: Trial, guesses: int) -> None:
    """This number of guesses is accepted. A limit near 26 is only noted."""
    table = table_for(trial)
    if guesses == table.dialect.roomy or takes_guesses(table, guesses):
        return
    if guesses > _FAIR_LIMIT:
        trial.note(f"It refuses {guesses} guesses, though the handout sets no upper limit.")
        return
    is_refused(table, GUESSES, str(guesses))
    raise Fail(
        f"It asked again after {plural(guesses, 'guess', 'guesses')}, though that is above zero.",
        cause="refuses a number of guesses above zero",
    )


class BadGuess(Spec):
    guess: str
    after: Tokens = ()
    """Good guesses made first. The words are bookie and rookie, and k is kept for the judge."""


@judge
def refuses_guess(trial: Trial, bad: BadGuess) -> None:
    """This guess changes nothing and costs nothing."""
    table = table_for(trial)
    usual = _usual(table, bad.after)
    for _ in range(2):
        course = _after(table, table.dialect.setup, (*bad.after, bad.guess))
        if course == usual:
            return
    session = trial.program.session
    assert session is not None
    if None not in (usual[1], course[1]) and course[1] != usual[1]:
        effect = f"cost {plural((usual[1] or 0) - (course[1] or 0), 'guess', 'guesses')}"
    elif session.status.broke:
        effect = f"was not refused: the program {session.status}"
    elif course[0] and course[0] != usual[0]:
        effect = f"was played: after 'k' the word showed as {course[0]}, not {usual[0]}"
    else:
        effect = "was not refused: the game did not go on as it does without it"
    what = f"guessing {bad.guess!r} again" if bad.guess in bad.after else f"the guess {bad.guess!r}"
    raise Fail(
        f"With {listed(TWINS)}, {what} {effect}.",
        cause=f"{what} is not refused for free",
        status=session.status if session.status.broke else None,
    )
