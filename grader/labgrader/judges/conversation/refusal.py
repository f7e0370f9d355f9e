"""Bad input was refused if the run then goes on as it does without it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated

from pydantic import Field

from labgrader.api import Fail, Lines, Review, Spec, Trial, judge, numbers_in, wording_of
from labgrader.dialogue.phrases import kind_of
from labgrader.dialogue.roles import Control, controls, try_control
from labgrader.dialogue.runs import Run, Tone, gist, lines_before, play, quoted
from labgrader.spec.settings import short_for

_TRIES = 12  # of each, before a program that draws at random is taken to behave differently


class Refuses(Spec):
    lines: Annotated[Lines, Field(min_length=1)]
    """The bad input. A bare line or list is short for this."""
    may_count: bool = False
    """A refused line may count as a try, so the numbers printed after it may be off by one."""


@judge
def refuses(
    trial: Trial, settings: Annotated[Refuses, short_for("lines", Refuses | Lines)]
) -> None:
    """Each of these lines is typed before the step's own. The program may say anything about it,
    but must then go on to the scenario's end exactly as it does without it."""
    before = lines_before(trial)
    after = [line for step in trial.scenario.all_steps[trial.step_number :] for line in step.send]
    usual = play(trial, [*before, *after], len(before) + 1)
    usual.require_sound(len(before) + bool(after))
    if after and not usual.answer.strip():
        summary = f"{usual.occasion} it printed nothing, so a refusal cannot be seen."
        raise Review(summary, cause="prints nothing", evidence=usual.evidence)
    for bad in settings.lines:
        run = play(trial, [*before, bad, *after], len(before) + 2)
        reply = run.turn(len(before) + 1)
        if len(run.texts) <= len(before) + 2 and not run.status.waiting:
            reply.require_sound()
            complaint = (
                f"the program should ask again, but it {run.status}. It printed {gist(reply)}."
            )
            raise reply.fail(complaint, "does not ask again after bad input")
        replace(run, first=reply.first).require_sound()
        _goes_on_alike(trial, bad, usual, run, [*before, bad, *after], settings.may_count)
        _is_not_answered(trial, reply, usual, settings.may_count)


def _alike_but_for_a_count(usual: Run, later: Run) -> bool:
    """Tries may be counted up or down."""
    if (str(usual.status), wording_of(usual.answer)) != (
        str(later.status),
        wording_of(later.answer),
    ):
        return False
    pairs = zip(numbers_in(usual.answer), numbers_in(later.answer), strict=False)
    return all(b - a in (-1, 0, 1) for a, b in pairs)


def _alike(usual: Run, later: Run, may_count: bool) -> bool:
    """Prompts may count the lines read, and so be one ahead, if there is more than prompts."""
    if may_count and _alike_but_for_a_count(usual, later):
        return True

    def course(run: Run) -> tuple[str, list[str]]:
        parts = (s.text if s.tone is Tone.PLAIN else wording_of(s.text) for s in run.sentences)
        return str(run.status), " ".join(parts).split()

    if course(usual) != course(later):
        return False
    before, after = (numbers_in(run.said(Tone.ASKING, Tone.PROMPT)) for run in (usual, later))
    steps = (0, 1) if usual.said(Tone.PLAIN).strip("\0\n ") else (0,)
    return all(b - a in steps for a, b in zip(before, after, strict=False))


def _goes_on_alike(
    trial: Trial, bad: str, usual: Run, run: Run, lines: Sequence[str], may_count: bool
) -> None:
    without, within = [usual], [run]
    while not any(
        _alike(a, within[-1], may_count) or _alike(without[-1], b, may_count)
        for a, b in zip(without, within, strict=True)
    ):
        if len(without) > _TRIES:
            raise _difference(bad, usual, run, by_chance=len({each.texts for each in without}) > 1)
        without.append(play(trial, usual.lines, usual.first, draw=len(within)))
        within.append(play(trial, lines, run.first, draw=len(within)))


def _difference(bad: str, usual: Run, run: Run, by_chance: bool) -> Fail | Review:
    good = ", ".join(quoted(line, 40) for line in usual.lines[usual.first - 1 :][:6])
    summary = (
        f"With {quoted(bad)} typed first, {good} gave {gist(run)} and the program {run.status}. "
        f"Without it, that gave {gist(usual)} and the program {usual.status}."
    )
    if by_chance and _alike_but_for_a_count(usual, run):
        doubt = f"{summary} Only numbers differ, by one. May bad input count as a try?"
        return Review(doubt, cause="bad input seems to be counted", evidence=run.evidence)
    if by_chance:
        doubt = f"{summary} But its runs differ by chance. Was the bad input refused?"
        return Review(doubt, cause="runs differ by chance", evidence=run.evidence)
    return Fail(summary, cause="bad input changes what follows", evidence=run.evidence)


def _is_not_answered(trial: Trial, reply: Run, usual: Run, may_count: bool) -> None:
    """A program that remembers nothing goes on alike even if it took the bad line for good."""
    kind = kind_of(reply)
    answers = (usual.turn(number) for number in range(usual.first, len(usual.texts)))
    alike = next((answer for answer in answers if kind and kind_of(answer) == kind), None)
    if alike and not _remembers(trial, usual, alike.lines[-1], may_count):
        complaint = f"it printed {gist(reply)}, just as it answers {quoted(alike.lines[-1])}."
        raise reply.fail(complaint, "takes bad input for good")


def _remembers(trial: Trial, usual: Run, good: str, may_count: bool) -> bool:
    """Whether a good line more, in the bad one's place, changes what follows."""
    before, after = usual.lines[: usual.first - 1], usual.lines[usual.first - 1 :]
    varied = (control.lines for control in controls(after, 1) if control.change)
    others = (new for lines in varied for old, new in zip(after, lines, strict=True) if old != new)
    runs = (
        try_control(trial, Control((*before, line, *after)), usual.first + 1)
        for line in (good, *others)
    )
    return any(len(run.texts) > run.first and not _alike(usual, run, may_count) for run in runs)
