"""Judges of printed numbers.

A wanted number that is nowhere is a fail. One that is there may still belong to a prompt, to an
echo of the input or to a list of guesses, and then an experiment decides.
"""

from __future__ import annotations

import bisect
from collections.abc import Sequence
from decimal import Decimal
from typing import Annotated

from pydantic import Field

from labgrader.api import Fail, Review, Spec, Trial, judge, wording_of
from labgrader.dialogue.numbers import Wanted, as_list, by_line, listing, values_in
from labgrader.dialogue.roles import Role, Roles, find_roles
from labgrader.dialogue.runs import Run, Tone, gist, own_run, siblings, tells_apart
from labgrader.numerals import Token, tokens_in
from labgrader.spec.settings import Numeral, Numerals, Others, Tolerance, short_for

OTHERS = 4
_A_CROWD = 10


class Number(Spec):
    value: Numeral
    """The number. A bare number is short for this."""
    tolerance: Tolerance | None = None
    """Such as `0.01` or `2%`. Without it, 7 is exact, and 3.33 is whatever rounds to that."""
    others: Others = OTHERS
    """How many other computed numbers the reply may hold. With more it is for review."""


class Numbers(Spec):
    values: Annotated[Numerals, Field(min_length=1)]
    """The numbers. A bare list is short for this."""
    tolerance: Tolerance | None = None
    """As for `number`."""
    others: Others = OTHERS
    """As for `number`."""


@judge
def number(trial: Trial, settings: Annotated[Number, short_for("value", Number | str)]) -> None:
    """The reply gives this number, in any words. Prompts and echoed input do not count."""
    wanted = Wanted.of([settings.value], settings.tolerance)
    elsewhere = values_in(other.settings.value for other in siblings(trial, "number"))
    run = seek(trial, wanted, settings.others, elsewhere)
    tells_apart(trial, run, "number", settings, _shows_among_few)


def _shows_among_few(settings: Number, run: Run) -> list[Token] | None:
    """The number, if the reply is short. A long trace holds other inputs' answers by chance."""
    typed = values_in(run.lines)
    tokens = [token for token in tokens_in(run.said(Tone.PLAIN)) if token.value not in typed]
    wanted = Wanted.of([settings.value], settings.tolerance)
    return wanted.among(tokens) if 1 < len(tokens) <= OTHERS + 1 else None


@judge
def numbers(
    trial: Trial, settings: Annotated[Numbers, short_for("values", Numbers | list[str])]
) -> None:
    """The reply gives these numbers in this order. A list of three or more has no other items."""
    elsewhere = values_in(v for other in siblings(trial, "numbers") for v in other.settings.values)
    seek(trial, Wanted.of(settings.values, settings.tolerance), settings.others, elsewhere)


def missing(run: Run, wanted: Wanted, tokens: Sequence[Token]) -> Fail:
    why, cause = wanted.complaint(tokens)
    return run.fail(f"the answer should be {wanted}, but it printed {gist(run)}.{why}", cause)


def surplus(run: Run, wanted: Wanted, extra: Sequence[Token]) -> Fail:
    complaint = f"the list should be {wanted}, but it also holds {listing(extra)}."
    return run.fail(complaint, "lists too much")


def unclear(run: Run, wanted: Wanted, doubt: str) -> Review:
    return Review(
        f"{run.occasion} it printed {gist(run)}. That holds the answer, {wanted}, but {doubt}. "
        "Is it given as the answer?",
        cause="the answer is one of several numbers",
        evidence=run.evidence,
    )


def seek(trial: Trial, wanted: Wanted, others: int, elsewhere: Sequence[Decimal]) -> Run:
    """The scenario's run, if it gives the wanted numbers as its answer. Raises Fail or Review.

    `elsewhere` are the answers to the check's other inputs.
    """
    run = own_run(trial)
    tokens, typed = wanted.read(run.answer), values_in(run.lines)
    if not wanted.among(tokens):
        raise missing(run, wanted, tokens)
    lists, extra = as_list(wanted, run.answer, tokens, typed)
    if extra:
        raise surplus(run, wanted, extra)
    if lists:
        _only_list(run, wanted, lists, others)
        return run
    starts = [sentence.start for sentence in run.sentences]
    tones = {t: run.sentences[bisect.bisect(starts, t.start) - 1].tone for t in tokens}
    unexplained = [t for t in tokens if tones[t] is not Tone.PROMPT and t.value not in typed]
    plain = [token for token in unexplained if tones[token] is Tone.PLAIN]
    if not (wanted.among(plain) and all(map(wanted.holds, unexplained))):
        roles = find_roles(trial, run, wanted.notation(run.answer))
        _weigh(run, wanted, tones, roles, others, elsewhere)
    return run


def _only_list(run: Run, wanted: Wanted, lists: Sequence[list[Token]], others: int) -> None:
    typed = values_in(run.lines)
    rivals = [each for each in lists if not wanted.among(each)]
    rivals = [each for each in rivals if [token.value for token in each] != typed]
    reordered = any(sorted(token.value for token in each) == sorted(typed) for each in rivals)
    if list(wanted.values) == typed and reordered:
        raise unclear(run, wanted, "that is also the input, and another order is printed too")
    if len(rivals) > others and not wanted.among(lists[-1]):
        raise unclear(run, wanted, f"also {len(rivals)} other lists")


def _weigh(
    run: Run,
    wanted: Wanted,
    tones: dict[Token, Tone],
    roles: Roles,
    others: int,
    elsewhere: Sequence[Decimal],
) -> None:
    said = [t for t in tones if tones[t] is not Tone.PROMPT or t.start in roles.moved_by_numbers]
    rivals = [token for token in said if not wanted.holds(token)]
    if roles.ignores_input and len({token.value for token in rivals}) >= _A_CROWD:
        complaint = f"it printed {len(said):,} numbers, and it prints the same for other input."
        raise run.fail(complaint, "prints many numbers whatever the input")
    if not wanted.among(said):
        if any(roles[token] is not Role.ECHO for token in rivals):
            raise missing(run, wanted, said)
        raise unclear(run, wanted, "only in what it also printed before the input")

    computed = [token for token in said if roles[token] is Role.COMPUTED]
    beyond_echo = _beyond_echo(said, roles, values_in(run.lines))
    if any(map(wanted.holds, computed)) and wanted.among(beyond_echo):
        crowd = {token.value for token in computed if not wanted.holds(token)}
        # Lines of debugging may come before the answer.
        if len(crowd) > others and not wanted.holds(computed[-1]):
            raise unclear(run, wanted, f"also {len(crowd):,} other computed numbers")
        return

    echoed = len(said) - len(beyond_echo)
    if echoed > 1 and not wanted.among(beyond_echo):
        if len(wanted.values) == 1 and any(roles[t] is not Role.WORDING for t in beyond_echo):
            raise missing(run, wanted, beyond_echo)
        if any(roles[token] is Role.ECHO for token in rivals):
            raise unclear(run, wanted, "only as part of the repeated input")
    stated = [t for t in said if tones[t] is Tone.PLAIN or roles[t] is not Role.WORDING]
    if not wanted.among(stated):
        raise unclear(run, wanted, "only in what looks like a prompt")
    lines = by_line(run.answer, stated)
    answering = {wording_of(line) for line, own in lines if any(map(wanted.holds, own))}
    close = [
        token
        for line, own in lines
        for token in own
        if not wanted.holds(token) and roles[token] is not Role.ECHO
        if roles[token] is Role.COMPUTED
        or token.value in elsewhere
        or wording_of(line) in answering
    ]
    if close:
        doubt = f"also {listing(close)}, and other input did not show which is the answer"
        raise unclear(run, wanted, doubt)


def _beyond_echo(tokens: Sequence[Token], roles: Roles, typed: Sequence[Decimal]) -> list[Token]:
    """Without one repetition of the whole input, if there is one."""
    echo = Wanted(tuple(typed)).among(tokens) or []
    if not any(roles[token] is Role.ECHO for token in echo) or any(
        roles[token] is Role.COMPUTED for token in echo
    ):
        return list(tokens)
    return [token for token in tokens if token not in echo]
