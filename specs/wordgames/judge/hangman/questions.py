"""The two questions of the set-up: bad answers are refused, and good ones are not."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal

from labgrader.api import (
    Evidence,
    Fail,
    Observation,
    Skip,
    Spec,
    Stop,
    Trial,
    compare,
    judge,
    plural,
    prompts,
)

from ..source import leads_to
from ..wordlists import Tokens, padded
from .game import GUESSES, LENGTH, TWINS, HangmanPlayer
from .learning import learnt
from .refusals import progress_after, progress_of, usual_progress

_FAIR_LIMIT = 17  # a program may refuse more guesses than this, as a limit "near 26"
_SUBJECTS = {LENGTH: "the word length", GUESSES: "the number of guesses"}


def _asker(trial: Trial) -> HangmanPlayer:
    """A player who can answer the questions, whether or not a game follows."""
    return HangmanPlayer(trial, learnt(trial).interface)


def _shows_in_game(player: HangmanPlayer, question: str) -> bool:
    """Whether the answer shows in how the game goes. If misses are free, the guesses do not."""
    if learnt(player.trial).no_game:
        return False
    if question != GUESSES or player.interface.has_counter:
        return True
    fewer = player.trial.shared("fewer guesses", lambda: progress_of(player.new_game(guesses=4)))
    return fewer != usual_progress(player)


def _refusal(
    player: HangmanPlayer,
    question: str,
    answers: Sequence[str],
    file: dict[str, bytes] | None = None,
) -> Observation[bool]:
    """Whether the question is asked again after each of these answers."""
    route = player.interface.route
    has_words = all(map(prompts.last_words, route.asked))
    if has_words and not _shows_in_game(player, question):
        return compare.refusal_by_prompts(
            route,
            question,
            answers,
            lambda r: player.start(file=file).answer(r, player.brief).session,
        )
    usual, longer = usual_progress(player), compare.with_first(route, question, answers)
    run = progress_after(player, longer, file=file)
    if run != usual and not player.interface.has_counter:  # a random remark may have been misread
        run = progress_after(player.redrawn(2)[-1], longer, file=file)
    return Observation(run == usual, run.evidence, run.status)


def _starts_over(player: HangmanPlayer, question: str, answer: str) -> bool:
    routes = compare.starting_over(player.interface.route, question, answer)
    return _shows_in_game(player, question) and any(
        progress_after(player, route) == usual_progress(player) for route in routes
    )


def _marked(
    player: HangmanPlayer, run: Observation[bool], question: str, count: int = 1
) -> Evidence:
    """The run up to the reply to the last of `count` first answers, which is marked."""
    at = compare.place_of_question(player.interface.route, question) + count
    turns = run.evidence.turns
    if at + 1 >= len(turns):
        return run.evidence.model_copy(update={"marked": min(at, len(turns) - 1)})
    return run.evidence.model_copy(update={"marked": at, "turns": turns[: at + 1], "ending": ""})


class BadAnswers(Spec):
    question: Literal["length", "guesses"]
    answers: Tokens
    """Given one after another, before a good answer."""


@judge
@leads_to()
def asks_again(trial: Trial, bad: BadAnswers) -> None:
    """A set-up question is asked again after each of these answers."""
    player, question, subject = _asker(trial), bad.question, _SUBJECTS[bad.question]
    is_text = not bad.answers[0].lstrip("-").isdecimal()
    if question not in player.interface.route.questions:
        player.new_game()
        finding = Skip if is_text else Fail
        raise finding(f"It never asks for {subject}.", cause=f"never asks for {subject}")
    if (run := _refusal(player, question, bad.answers)).seen:
        return
    if not (is_text and run.status.broke) and _starts_over(player, question, bad.answers[0]):
        trial.note(f"After a bad answer for {subject} it starts its questions over.")
        return
    answers = bad.answers
    while answers[1:] and not (shorter := _refusal(player, question, answers[:-1])).seen:
        answers, run = answers[:-1], shorter
    given = " and then ".join(map(repr if is_text else str, answers))
    why = ", though no word has that length" if question == LENGTH and not is_text else ""
    summary = f"Given {given} for {subject}, it did not ask again{why}."
    evidence = _marked(player, run, question, len(answers))
    # What breaks later may be due to the lines that were meant for a repeated question.
    broke = run.status.broke and evidence.turns == run.evidence.turns
    if broke:
        summary = f"Given {given} for {subject}, the program {run.status}."
    crash = run.status if broke and run.status.stop is Stop.CRASHED else None
    cause = f"does not ask again after {given} for {subject}"
    raise Fail(summary, cause=cause, evidence=evidence, status=crash)


def _length_refusal(player: HangmanPlayer, length: int) -> Observation[bool]:
    others = [initial.ljust(length, "s") for initial in "br"]
    file = padded([*player.interface.words, *others])
    key = (LENGTH, length)
    return player.trial.shared(key, lambda: _refusal(player, LENGTH, [str(length)], file))


def takes_length(player: HangmanPlayer, length: int) -> bool:
    """Whether a length that the dictionary has is accepted."""
    return length == len(TWINS[0]) or not _length_refusal(player, length).seen


def _guesses_refusal(player: HangmanPlayer, guesses: int) -> Observation[bool]:
    key = (GUESSES, guesses)
    return player.trial.shared(key, lambda: _refusal(player, GUESSES, [str(guesses)]))


def takes_guesses(player: HangmanPlayer, guesses: int) -> bool:
    """Whether a game can be had with so many guesses."""
    if GUESSES not in player.interface.route.questions:
        return False
    return guesses == player.interface.plenty or not _guesses_refusal(player, guesses).seen


def require_guesses(player: HangmanPlayer, guesses: int) -> None:
    if not takes_guesses(player, guesses):
        raise Skip(f"Not judged until a game can have {plural(guesses, 'guess', 'guesses')}.")


@judge
@leads_to()
def accepts_length(trial: Trial, length: int) -> None:
    """A length that some word has is accepted."""
    if not takes_length(player := _asker(trial), length):
        raise Fail(
            f"It asked again after the length {length}, though the dictionary has such words.",
            cause="refuses a length that exists",
            evidence=_marked(player, _length_refusal(player, length), LENGTH),
        )


@judge
@leads_to()
def accepts_guesses(trial: Trial, guesses: int) -> None:
    """This number of guesses is accepted. A limit near 26 is only noted."""
    player = _asker(trial)
    if GUESSES not in player.interface.route.questions:
        player.new_game()
        raise Fail(
            "It never asks for the number of guesses.", cause="never asks for the number of guesses"
        )
    if takes_guesses(player, guesses):
        return
    if guesses > _FAIR_LIMIT:
        trial.note(f"It refuses {guesses} guesses, though the handout sets no upper limit.")
        return
    raise Fail(
        f"It asked again after {plural(guesses, 'guess', 'guesses')}, though that is above zero.",
        cause="refuses a number of guesses above zero",
        evidence=_marked(player, _guesses_refusal(player, guesses), GUESSES),
    )
