"""A scenario's fixed lines, on a program that also pauses, asks a name or offers another round."""

from __future__ import annotations

import copy
from dataclasses import replace
from typing import Any

from labgrader.dialogue import prompts
from labgrader.languages.base import Program
from labgrader.results import Evidence
from labgrader.terminal import Reply, Session

_MOST_ASIDES = 20  # in one turn


def _answer_to(text: str) -> str | None:
    """What a person would type at this prompt, if it plainly is none of a task's questions."""
    if prompts.is_pause(text):
        return ""
    if prompts.offers_another_game(text) and prompts.offers_yes_and_no(text):
        return prompts.yes_or_no(text, prompts.NO)
    return prompts.NAME if prompts.asks_name(text) and "file" not in text.lower() else None


def missed_aside(evidence: Evidence | None) -> str:
    """The first such prompt in a run that got another line than that, or none; else nothing."""
    turns = evidence.turns if evidence and evidence.mode == "terminal" else ()
    for at, turn in enumerate(turns):
        sent = turns[at + 1].sent if turns[at + 1 :] else None
        if _answer_to(turn.printed) not in (None, sent):
            return prompts.ending(turn.printed, 1).strip()
    return ""


def past_asides(program: Program) -> Program:
    """The same program, with those prompts answered before a judge sees each reply."""
    program.forget_run()
    session_type = type("Session", (_AnswersAsides, program.context.session_type), {})
    other = copy.copy(program)
    other.context = replace(program.context, session_type=session_type)
    return other


class _AnswersAsides(Session):
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.opening = self._continued(self.opening)

    def send(self, line: str, **limits: Any) -> Reply:
        return self._continued(super().send(line, **limits))

    def _continued(self, reply: Reply) -> Reply:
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
