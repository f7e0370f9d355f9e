"""A run as the terminal judges see it, and which parts of a reply are only the next prompt."""

from __future__ import annotations

import itertools
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property
from typing import Any

from labgrader.languages.base import Program
from labgrader.numerals import wording_of
from labgrader.results import Evidence
from labgrader.sandbox import Limits, Status, Stop
from labgrader.trials.findings import Fail, Review
from labgrader.trials.trial import Trial

_SENTENCE = re.compile(r"[^\n]*?(?:[.!?][ \t]|\n|\Z)\s*")
_ASKS = re.compile(r"[:>?]\s*(?:[(\[][^\n]*[)\]]\s*)?\Z")
_TRACE = re.compile(r'Exception in thread "|Traceback \(most recent call last\)')
_SIBLINGS_TRIED = 3


class Tone(Enum):
    PLAIN = "plain"
    ASKING = "asking"  # it looks like a prompt, but may hold the answer: "Wrong, try again:"
    PROMPT = "prompt"  # it was shown before the input too


@dataclass(frozen=True)
class TonedSentence:
    text: str
    start: int  # in the run's `answer`
    tone: Tone


@dataclass(frozen=True)
class Run:
    """`texts` are the opening and one reply for each line. The answer starts at `texts[first]`."""

    lines: tuple[str, ...]  # those that were typed before it stopped
    texts: tuple[str, ...]
    status: Status
    evidence: Evidence
    first: int = 1
    asides: frozenset[str] = frozenset()  # further sentences that count as prompts

    @cached_property
    def turns(self) -> list[str]:
        """The turns of the answer. Each ends a line, as the user's Enter makes it on a screen."""
        return [text.removesuffix("\n") + "\n" for text in self.texts[self.first :]]

    @cached_property
    def answer(self) -> str:
        return "".join(self.turns)

    @property
    def occasion(self) -> str:
        """Starts a sentence about the answer."""
        lines = self.lines[max(self.first - 1, 0) :]
        if not lines:
            return "At the start"
        shown = [quoted(line, 60) for line in lines[-6:]]
        return f"After {'..., ' if len(lines) > 6 else ''}{', '.join(shown)}"

    @cached_property
    def sentences(self) -> list[TonedSentence]:
        standing = self._standing()
        found, offset = [], 0
        for number, turn in enumerate(self.turns, self.first):
            final = number == len(self.texts) - 1
            unfinished = not final and not self.texts[number].endswith("\n")
            parts = _split(turn)
            for index, part in enumerate(parts, 1):
                tone = Tone.PLAIN
                if self.status.waiting or not final:
                    last = index == len(parts)
                    if "?" in part or (last and (unfinished or _asks(part))):
                        tone = Tone.ASKING
                    if _key(part) in standing:
                        tone = Tone.PROMPT
                found.append(
                    TonedSentence(part, offset, Tone.PROMPT if part in self.asides else tone)
                )
                offset += len(part)
        return found

    def _standing(self) -> set[str]:
        """What it says whenever it wants input, whatever came before."""
        if self.first == 0:
            return set()
        recent = self.texts[max(self.first - 3, 1) : self.first]
        earlier = [_split(text) for text in (self.texts[0], *recent)]
        always = set.intersection(*({_key(part) for part in parts} for parts in earlier))
        return always | {_key(part) for parts in earlier[:1] for part in parts[-1:]}

    def turn(self, number: int) -> Run:
        """The run up to a line, with the reply to that line as its answer."""
        status = self.status if number >= len(self.lines) else Status(Stop.WAITING)
        return Run(self.lines[:number], self.texts[: number + 1], status, self.evidence, number)

    def said(self, *tones: Tone) -> str:
        """The answer with the sentences of other tones blanked out."""
        return "".join(s.text if s.tone in tones else blank(s.text) for s in self.sentences)

    def fail(self, complaint: str, cause: str) -> Fail:
        return Fail(f"{self.occasion} {complaint}", cause=cause, evidence=self.evidence)

    @property
    def broke(self) -> bool:
        return self.status.broke or bool(self.status.code and _TRACE.search(self.texts[-1]))

    def require_sound(self, wanted_lines: int = 0) -> None:
        """Raises Fail for a crash, a limit, or an end before all lines are typed."""
        status = self.status
        if status.broke:
            what, cause = f"{status}.", str(status)
        elif status.code and (trace := _TRACE.search(self.texts[-1])):
            rows = self.texts[-1][trace.start() :].strip().split("\n")
            reason = rows[-1] if "Traceback" in rows[0] else rows[0].rpartition('" ')[2]
            what, cause = f"crashed: {reason[:200]}", "crashed (an uncaught exception)"
        elif len(self.lines) < wanted_lines:
            what, cause = f"{status} before all input was typed.", f"stops early: {status}"
        else:
            return
        summary = f"{self.occasion} the program {what}"
        raise Fail(summary, cause=cause, evidence=self.evidence, status=status)


def _split(text: str) -> list[str]:
    return [part for part in _SENTENCE.findall(text) if part]


def _asks(sentence: str) -> bool:
    return bool(_ASKS.search(sentence.rstrip()[-80:]))


def _key(sentence: str) -> str:
    """The sentence, without its numbers if it is a prompt, since prompts may be numbered."""
    return wording_of(sentence) if _asks(sentence) else sentence.strip()


def blank(text: str) -> str:
    """The text with NUL for all but its line ends, so that places stay and no phrase matches."""
    return re.sub(r"[^\n]", "\0", text)


def quoted(text: str, most: int = 120) -> str:
    text = text.replace("\0", "")
    return repr(text if len(text) <= most else f"{text[: most // 2]} ... {text[-most // 2 :]}")


def gist(run: Run) -> str:
    """The quoted answer without its prompts, to follow "it printed"."""
    said = run.said(Tone.PLAIN, Tone.ASKING).replace("\0", "").strip() or run.answer.strip()
    return quoted(said) if said else "nothing"


def lines_before(trial: Trial) -> tuple[str, ...]:
    steps = trial.scenario.all_steps[: trial.step_number]
    return tuple(line for step in steps for line in step.send)


def lines_so_far(trial: Trial) -> tuple[str, ...]:
    return (*lines_before(trial), *trial.step.send)


def own_run(trial: Trial) -> Run:
    """The scenario's run up to this step. A step that types nothing looks at the last reply."""
    lines, session = lines_so_far(trial), trial.session
    first = len(lines) - len(trial.step.send) + bool(trial.step.send)
    run = Run(lines, trial.replies, session.status, session.evidence(), first)
    run.require_sound()
    return run


def play(
    trial: Trial,
    lines: Sequence[str],
    first: int = 1,
    *,
    program: Program | None = None,
    limits: Limits | None = None,
    args: Sequence[str] | None = None,
    files: Mapping[str, bytes] | None = None,
    draw: int = 0,
    frames: int | None = None,
) -> Run:
    """A fresh run that is given these lines, for as long as it takes them.

    Its last turn ends after `frames` frames; by default, after as many as the step says.
    """
    if frames is None:
        frames = trial.step.frames if trial.scenario.all_steps else 0  # `record` has no step yet
    args = trial.scenario.args if args is None else args
    program = program or trial.program
    if frames and not lines:
        limits = replace(limits or program.limits, frames=frames)
    session = program.start({**trial.files, **(files or {})}, args, limits, draw)
    texts = [session.opening.text]
    for number, line in enumerate(lines, 1):
        if session.status.waiting:
            texts.append(session.send(line, frames=frames * (number == len(lines))).text)
    typed = tuple(lines[: len(texts) - 1])
    return Run(typed, tuple(texts), session.status, session.evidence(), first)


@dataclass(frozen=True)
class Sibling:
    """Another step of the same check that uses the same judge."""

    lines: tuple[str, ...]
    first: int
    args: tuple[str, ...]
    settings: Any


def siblings(trial: Trial, judge: str) -> Iterator[Sibling]:
    """The check's other steps with this judge, whose answers a program might print all at once."""
    for scenario in (each for each in trial.scenarios if each.files == trial.scenario.files):
        lines: tuple[str, ...] = ()
        for step in scenario.all_steps:
            first = len(lines) + bool(step.send)
            lines += step.send
            if step is not trial.step and judge in step.expect:
                yield Sibling(lines, first, scenario.args, step.expect[judge])


def tells_apart(
    trial: Trial, run: Run, judge: str, own: object, shows: Callable[[Any, Run], object]
) -> None:
    """Raises Review if two inputs with different answers both get both answers.

    `shows` gives the part of a run that meets some settings, or nothing. Where the same part meets
    both, one answer is right for both inputs.
    """
    answer = shows(own, run)
    both = (
        s for s in siblings(trial, judge) if (shown := shows(s.settings, run)) and shown != answer
    )
    for sibling in itertools.islice(both, _SIBLINGS_TRIED):
        other = play(trial, sibling.lines, sibling.first, args=sibling.args)
        if (sibling.lines, sibling.args) != (run.lines, trial.scenario.args) and shows(own, other):
            raise Review(
                f"{run.occasion} it printed {gist(run)}. {other.occasion} it printed "
                f"{gist(other)}. Each holds the answer to both inputs. Does it choose one?",
                cause="gives several answers at once",
                evidence=run.evidence,
            )
