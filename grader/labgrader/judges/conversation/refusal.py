"""Bad input was refused if the run then goes on as it does without it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Annotated, NamedTuple

from pydantic import Field

from labgrader.api import Fail, Lines, Review, Spec, Trial, judge, numbers_in, wording_of
from labgrader.dialogue.compare import side_by_side
from labgrader.dialogue.phrases import kind_of
from labgrader.dialogue.roles import Control, controls, try_control
from labgrader.dialogue.runs import Run, Tone, gist, lines_before, play, quoted
from labgrader.dialogue.screen import wordings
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
    comparison = _Comparison(trial, usual, settings.may_count)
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
        _goes_on_alike(trial, comparison, run, [*before, bad, *after])
        _is_not_answered(trial, comparison, reply)


class _Comparison:
    """Tells whether a run goes as the usual one does. Only a count of lines or tries may be off."""

    def __init__(self, trial: Trial, usual: Run, may_count: bool) -> None:
        self._trial, self.usual, self._may_count = trial, usual, may_count

    @cached_property
    def _computed(self) -> set[tuple[str, int]]:
        """The slots that change with the numbers typed, as a sum does and a count does not."""
        usual, found = self.usual, set[tuple[str, int]]()
        before, after = usual.lines[: usual.first - 1], usual.lines[usual.first - 1 :]
        for control in (each for each in controls(after, 1) if each.change):
            other = try_control(self._trial, Control((*before, *control.lines)), usual.first)
            found.update(change.slot for change in _changes(usual, other) or ())
        return found

    def alike(self, usual: Run, later: Run, may_count: bool = False) -> bool:
        changes = _changes(usual, later)
        if changes is None:
            return False
        if self._may_count or may_count:
            counts = all(abs(change.by) == 1 for change in changes)
        else:  # prompts may count the lines read, if there is more than prompts
            counts = all(change.by == 1 and change.asks for change in changes)
            counts &= not changes or bool(usual.said(Tone.PLAIN).strip("\0\n "))
        return counts and not (changes and self._computed & {change.slot for change in changes})


class _Change(NamedTuple):
    slot: tuple[str, int]  # a sentence's wording, and which of its numbers
    by: float
    asks: bool  # it stands in a prompt


def _changes(usual: Run, later: Run) -> list[_Change] | None:
    """The numbers that differ between two runs, or None if more than numbers does."""
    ours, theirs = ([s for s in run.sentences if s.text.strip()] for run in (usual, later))
    worded = [[wording_of(sentence.text) for sentence in each] for each in (ours, theirs)]
    if str(usual.status) != str(later.status) or worded[0] != worded[1]:
        return None
    return [
        _Change((wording, place), b - a, own.tone is not Tone.PLAIN)
        for wording, own, other in zip(worded[0], ours, theirs, strict=True)
        for place, (a, b) in enumerate(
            zip(numbers_in(own.text), numbers_in(other.text), strict=False)
        )
        if a != b
    ]


def _goes_on_alike(trial: Trial, comparison: _Comparison, run: Run, lines: Sequence[str]) -> None:
    usual = comparison.usual
    without, within = [usual], [run]
    while not any(
        comparison.alike(a, within[-1]) or comparison.alike(without[-1], b)
        for a, b in zip(without, within, strict=True)
    ):
        if len(without) > _TRIES:
            raise _difference(trial, comparison, run, len({each.texts for each in without}) > 1)
        without.append(play(trial, usual.lines, usual.first, draw=len(within)))
        within.append(play(trial, lines, run.first, draw=len(within)))


def _difference(trial: Trial, comparison: _Comparison, run: Run, by_chance: bool) -> Fail | Review:
    usual, reply = comparison.usual, run.turn(run.first - 1)
    bad = quoted(reply.lines[-1])
    good = ", ".join(quoted(line, 40) for line in usual.lines[usual.first - 1 :][:6])
    summary = (
        f"With {bad} typed first, {good} gave {gist(run)} and the program {run.status}. "
        f"Without it, that gave {gist(usual)} and the program {usual.status}."
    )
    evidence = side_by_side(run.evidence, f"With {bad}", usual.evidence, "Without it", reply.first)
    if by_chance and comparison.alike(usual, run, may_count=True):
        doubt = f"{summary} Only numbers differ, by one. May bad input count as a try?"
        return Review(doubt, cause="bad input seems to be counted", evidence=evidence)
    if by_chance and not _is_played(trial, reply, usual):
        doubt = f"{summary} But its runs differ by chance. Was the bad input refused?"
        return Review(doubt, cause="runs differ by chance", evidence=evidence)
    return Fail(summary, cause="bad input changes what follows", evidence=evidence)


def _is_played(trial: Trial, reply: Run, usual: Run) -> bool:
    """Whether the bad line gets a good line's reply, in a program whose draws can be repeated."""
    said = wordings(reply.answer)
    like_good = any(wordings(text) == said for text in usual.texts[usual.first :])
    news = said - wordings(reply.texts[0])
    return like_good and bool(news) and play(trial, usual.lines).texts == usual.texts


def _is_not_answered(trial: Trial, comparison: _Comparison, reply: Run) -> None:
    """A program that remembers nothing goes on alike even if it took the bad line for good."""
    kind, usual = kind_of(reply), comparison.usual
    answers = (usual.turn(number) for number in range(usual.first, len(usual.texts)))
    alike = next((answer for answer in answers if kind and kind_of(answer) == kind), None)
    if alike and not _remembers(trial, comparison, alike.lines[-1]):
        complaint = f"it printed {gist(reply)}, just as it answers {quoted(alike.lines[-1])}."
        raise reply.fail(complaint, "takes bad input for good")


def _remembers(trial: Trial, comparison: _Comparison, good: str) -> bool:
    """Whether a good line more, in the bad one's place, changes what follows."""
    usual = comparison.usual
    before, after = usual.lines[: usual.first - 1], usual.lines[usual.first - 1 :]
    varied = (control.lines for control in controls(after, 1) if control.change)
    others = (new for lines in varied for old, new in zip(after, lines, strict=True) if old != new)
    runs = (
        try_control(trial, Control((*before, line, *after)), usual.first + 1)
        for line in (good, *others)
    )
    return any(len(run.texts) > run.first and not comparison.alike(usual, run) for run in runs)
