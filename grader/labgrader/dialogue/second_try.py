"""A scenario's fixed lines, on a program that also pauses, asks a name or offers another round."""

from __future__ import annotations

import copy
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from labgrader.dialogue import prompts
from labgrader.languages.base import Program
from labgrader.terminal import Reply, Session
from labgrader.trials.findings import Finding
from labgrader.trials.trial import Trial

_MOST_ASIDES = 20  # in one turn
# Any other judge may read the prompts itself, so it gets help only before its first line.
_TYPE_FIXED_LINES = frozenset(
    """any_order as_model classifies exit file lines number numbers pattern pictures refuses replies
    varies waits words""".split()  # noqa: SIM905
)


def second_try(
    trial: Trial, finding: Finding, judged: Callable[[Program], tuple[Trial, Finding | None]]
) -> tuple[Trial, Finding | None]:
    """The trial that counts, and its finding: a second one, if the first missed such a prompt.

    `judged` tries the scenario on a program.
    """
    throughout = all(step.expect.keys() <= _TYPE_FIXED_LINES for step in trial.scenario.all_steps)
    if not (aside := _missed_aside(finding, throughout)):
        return trial, finding
    trial.program.forget_run()
    program = copy.copy(trial.program)
    bases = (_PastAsides if throughout else _PastOpeningAsides, program.context.session_type)
    program.context = replace(program.context, session_type=type("Session", bases, {}))
    second, again = judged(program)
    # A task that itself asks for a name leaves the second run short of a prompt.
    if again and (not throughout or (again.status and again.status.exited)):
        return trial, finding
    second.note(f"It also asks {aside[:80]!r}, which was answered for it.")
    return second, again


def _answer_to(text: str) -> str | None:
    """What a person would type at this prompt, if it plainly is none of a task's questions."""
    if prompts.is_pause(text):
        return ""
    if prompts.offers_another_game(text) and prompts.offers_yes_and_no(text):
        return prompts.yes_or_no(text, prompts.NO)
    return prompts.NAME if prompts.asks_name(text) and "file" not in text.lower() else None


def _missed_aside(finding: Finding, throughout: bool) -> str:
    """The first such prompt in a run that got another line than that, or none; else nothing."""
    evidence = finding.evidence
    turns = evidence.turns if evidence and evidence.mode == "terminal" else ()
    asked = list(
        zip((t.printed for t in turns), [*(t.sent for t in turns[1:]), None], strict=False)
    )
    if any(prompts.offers_another_game(text) and sent in prompts.YES for text, sent in asked):
        return ""  # more rounds are what the scenario is about
    missed = (
        text
        for text, sent in asked[: None if throughout else 1]
        if _answer_to(text) not in (None, sent)
    )
    return prompts.ending(next(missed, ""), 1).strip()


class _PastOpeningAsides(Session):
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.opening = self._continued(self.opening)

    def _continued(self, reply: Reply) -> Reply:
        """The reply, and what follows it once each such prompt is answered."""
        for _ in range(_MOST_ASIDES):
            line = _answer_to(reply.text) if self.status.waiting else None
            if line is None:
                break
            more = super().send(line)
            text = reply.text.removesuffix("\n") + "\n" + more.text
            reply = self.last = replace(more, text=text)
            if not more.text.strip():
                break
        return reply


class _PastAsides(_PastOpeningAsides):
    def send(self, line: str, **limits: Any) -> Reply:
        return self._continued(super().send(line, **limits))
