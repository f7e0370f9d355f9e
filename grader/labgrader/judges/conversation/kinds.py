"""Judges for answers that programs give in their own words, and for programs that draw lots."""

from __future__ import annotations

import re
import time
from collections.abc import Mapping, Sequence
from typing import Annotated

from pydantic import AfterValidator, Field

from labgrader.api import Fail, Review, Spec, Trial, judge
from labgrader.dialogue.naming import (
    Played,
    fits,
    fits_but_for_a_name,
    misfit,
    said_in,
    wordings_by_name,
)
from labgrader.dialogue.phrases import kind_of
from labgrader.dialogue.runs import Run, lines_so_far, play
from labgrader.spec.settings import Typed, short_for

_A_NEW_SECOND = 1.02  # srand(time(0)) draws the same lots until the clock moves on
_QUICK_RUNS = 24
_SLOW_RUNS = 6
_SLOW_ROUNDS = 3


def _pattern(text: str) -> str:
    if not re.fullmatch(r"(?:[\w-]+\*? +)*[\w-]+", text.strip()):
        raise ValueError("should be names with spaces between; any but the last may end in `*`")
    return text


class Play(Spec):
    send: Annotated[Typed, Field(min_length=1)]
    """Lines to type, until the program ends. `3..1` is short for the lines 3, 2 and 1."""
    kinds: Annotated[str, AfterValidator(_pattern)]
    """Your name for each reply in turn. `name*` is any number of them. Later replies are free."""
    ends: bool = False
    """The program must end with the last named reply."""
    times: Annotated[int, Field(ge=1, le=100)] = 1
    """How many fresh runs to make, for a program that draws at random."""


def _two_names(plays: tuple[Play, ...]) -> tuple[Play, ...]:
    if len({name.rstrip("*") for each in plays for name in each.kinds.split()}) < 2:
        raise ValueError("name at least two kinds of reply, or any program would pass")
    return plays


class Varies(Spec):
    send: Typed = ()
    """Further lines to type in each run, as for `replies`. A bare value is short for this."""


@judge
def classifies(
    trial: Trial,
    classes: Annotated[dict[str, Annotated[Typed, Field(min_length=1)]], Field(min_length=2)],
) -> None:
    """Under each name of your own, inputs that should get the same answer, in whatever words.
    Each is typed in a fresh run; those under different names must get different answers."""
    before = lines_so_far(trial)

    def answered(text: str) -> Run:
        lines = [*before, *text.removesuffix("\n").split("\n")]
        run = play(trial, lines, len(before) + 1)
        run.require_sound(len(lines))
        return run

    runs = {name: [*map(answered, inputs)] for name, inputs in classes.items()}
    for name, each in runs.items():
        trial.wordings[name] = list({kind_of(run): said_in(run) for run in each}.values())
    require_classes(runs)


def require_classes(runs: Mapping[str, Sequence[Run]]) -> None:
    played = [Played([run], [name.rstrip("*")], run) for name, each in runs.items() for run in each]
    if not fits(played):
        raise misfit(played)
    if silent := next((each.whole for each in played if each.kinds == [""]), None):
        summary = f"{silent.occasion} it printed no answer. Does its silence count as one?"
        raise Review(summary, cause="answers by silence", evidence=silent.evidence)


@judge
def replies(trial: Trial, plays: Annotated[tuple[Play, ...], AfterValidator(_two_names)]) -> None:
    """A list of fresh runs, each with a pattern for its replies. Over all of them, replies with
    the same name must be worded alike, apart from numbers, and those with different names
    differently. Every name must occur."""
    before = lines_so_far(trial)

    def played(each: Play) -> Played:
        lines = [*before, *"\n".join(each.send).split("\n")]
        run = play(trial, lines, len(before) + 1, draw=trial.random.randrange(1 << 20))
        turns = [run.turn(number) for number in range(run.first, len(run.texts))]
        sound = turns[:-1] if run.broke else turns
        return Played(sound, each.kinds.split(), run, each.ends)

    runs = [played(each) for each in plays for _ in range(each.times)]
    for _ in range(_SLOW_ROUNDS):
        if fits(runs) or not fits_but_for_a_name(runs):
            break
        time.sleep(_A_NEW_SECOND)  # an unlucky draw may have left no room for one kind of reply
        runs += map(played, plays)
    if not fits(runs):
        raise misfit(runs)
    trial.wordings.update(wordings_by_name(runs))


@judge
def varies(trial: Trial, settings: Annotated[Varies, short_for("send", Varies | Typed)]) -> None:
    """The program draws at random: runs with the same input do not all go the same way."""
    lines = [*lines_so_far(trial), *settings.send]
    first = play(trial, lines)
    for number in range(_QUICK_RUNS + _SLOW_RUNS):
        if number >= _QUICK_RUNS or number == _QUICK_RUNS // 6:
            time.sleep(_A_NEW_SECOND)
        if play(trial, lines, draw=number + 1).texts != first.texts:
            return
    first.require_sound()
    raise Fail(
        f"{1 + _QUICK_RUNS + _SLOW_RUNS} runs, over several seconds, all went exactly the same "
        "way. Is the random generator seeded, and does it draw from the whole range?",
        cause="the same in every run",
        evidence=first.evidence,
    )
