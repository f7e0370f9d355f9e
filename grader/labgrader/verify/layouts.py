"""The model solution as other students would lay it out, made between it and the terminal.

So they work for every language, and can change nothing of what the program computes.
"""

from __future__ import annotations

import re
from dataclasses import replace
from typing import Any

from labgrader.dialogue import prompts
from labgrader.sandbox import Status, Stop
from labgrader.terminal import END_OF_INPUT, Reply, Session

# A label and one or two numbers, and so no row of a table or a picture.
_LABELLED = re.compile(r"(?=.*[^\W\d_]{3})\D*(?:\d[\d.,]*\D*){1,2}")


class NumbersJoined(Session):
    """Neighbouring lines that each give a number in other words become one line."""

    def _record(self, sent: str | None, reply: Reply) -> Reply:
        *lines, prompt = reply.text.split("\n")
        joined: list[str] = []
        for before, line in zip(["", *lines], lines, strict=False):
            words = [re.sub(r"[\d\W]", "", each) for each in (before, line)]
            are_figures = all(_LABELLED.fullmatch(each[:200]) for each in (before, line))
            if are_figures and words[0] != words[1] and not line.rstrip().endswith(("?", ":")):
                joined[-1] += f"  |  {line}"
            else:
                joined.append(line)
        return super()._record(sent, replace(reply, text="\n".join([*joined, prompt])))


class StatusLine(Session):
    """A line with numbers of its own comes before each prompt."""

    def _record(self, sent: str | None, reply: Reply) -> Reply:
        if reply.status.waiting:
            # A prompt that ends its line cannot be told from the rest, so then it comes first.
            at = 0 if reply.text.endswith("\n") else reply.text.rfind("\n") + 1
            text = f"{reply.text[:at]}[ desk 4817 | version 2.63 ]\n{reply.text[at:]}"
            reply = replace(reply, text=text)
        return super()._record(sent, reply)


class ExtraQuestion(Session):
    """It begins by asking for the user's name."""

    _held: Reply | None = None  # the program's own opening

    def _record(self, sent: str | None, reply: Reply) -> Reply:
        if sent is None and reply.status.waiting:
            self._held, reply = reply, replace(reply, text="Welcome! What is your name? ")
        return super()._record(sent, reply)

    def send(self, line: str, **limits: Any) -> Reply:
        if self._held is None:
            return super().send(line, **limits)
        opening, self._held = self._held, None
        return self._record(line, replace(opening, text=f"Hello, {line}.\n{opening.text}"))


class AnotherRound(Session):
    """Where it would end without being told to, it offers to start again."""

    def __init__(self, *arguments: Any) -> None:
        self._arguments = arguments
        self._ending: Status | None = None  # the program's own, while the offer stands
        super().__init__(*self._arguments)

    def _record(self, sent: str | None, reply: Reply) -> Reply:
        if sent not in (None, END_OF_INPUT) and reply.status.exited and not reply.status.code:
            asked = self.last.text
            if not (prompts.offers_another_game(asked) or prompts.speaks_of_quitting(asked, 8)):
                self._ending, self.status = reply.status, replace(reply.status, stop=Stop.WAITING)
                text = reply.text.removesuffix("\n") + "\nAnother round? (y/n) "
                reply = replace(reply, text=text, status=self.status)
        return super()._record(sent, reply)

    def send(self, line: str, **limits: Any) -> Reply:
        if self._ending is None:
            return super().send(line, **limits)
        self.status, self._ending = self._ending, None
        if line.strip().lower() not in ("y", "yes"):
            return self._record(line, Reply("", self.status, 0))
        turns, opening = self.turns, self.opening
        self.close()
        super().__init__(*self._arguments)
        again, self.turns, self.opening = self.opening, turns, opening
        return self._record(line, again)

    def hang_up(self) -> None:
        if self._ending is None:
            super().hang_up()


LAYOUTS: dict[str, type[Session]] = {
    "numbers joined on a line": NumbersJoined,
    "a status line": StatusLine,
    "an extra question": ExtraQuestion,
    "another round offered": AnotherRound,
}
