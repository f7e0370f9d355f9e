"""Trying the functions of a submission, for a judge that must find one by its behaviour."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from labgrader.languages.python.interpreter import Call, Interpreter
from labgrader.languages.python.replies import Function
from labgrader.results import Evidence, Location
from labgrader.trials.calling import python_of, trouble_of
from labgrader.trials.findings import Unusable
from labgrader.trials.trial import Trial


@dataclass(frozen=True)
class SeenCall:
    """A call, and the run in which it was made."""

    call: Call
    python: Interpreter
    turns: int  # of that run, up to and with this call


class Candidate:
    """One function. Its calls share a Python, which is started again when it has stopped."""

    def __init__(self, trial: Trial, path: str, function: Function, python: Interpreter) -> None:
        self._program, self._files = python_of(trial), trial.files
        self.path, self.function, self.name = path, function, function.name
        self._python = None if function.definition else python

    @property
    def location(self) -> Location:
        return self._program.bundle.location(*self.function.place)

    @property
    def source(self) -> str:
        path, line = self.function.place
        below = self._program.bundle.text(path).split("\n", line - 1)[-1]
        return re.split(r"\n(?=[^\s#])", below, maxsplit=1)[0]

    def __str__(self) -> str:
        return f"{self.name} ({self.location.path}:{self.location.line})"

    def _fresh(self) -> Interpreter:
        self._python = self._program.interpreter(self.path, files=self._files)
        if self.function.definition:
            self._python.call(self.function.definition)
        return self._python

    def call(self, code: str) -> SeenCall:
        python = self._python if self._python and not self._python.stopped else self._fresh()
        return SeenCall(python.call(code), python, len(python.turns))

    def evidence(self, seen: SeenCall, then: str = "") -> Evidence:
        """The call alone, if it goes the same way in a fresh Python; else with those before it.

        `then` is code that shows what the call did.
        """
        turns = seen.python.turns[: seen.turns]
        if seen.call.stopped:  # waiting for the limit once more would tell nothing
            turns = turns[: 2 if self.function.definition else 1] + turns[-1:]
        elif self._fresh().call(seen.call.code) == seen.call:
            assert self._python is not None
            if then and not seen.call.raised:
                self._python.call(then)
            turns = self._python.turns
        ending = f"Python {seen.call.stopped}." if seen.call.stopped else ""
        place = seen.call.location or self.location
        marked = max((at for at, t in enumerate(turns) if t.sent == seen.call.code), default=None)
        changes = {"turns": tuple(turns), "ending": ending, "location": place, "marked": marked}
        return seen.python.evidence().model_copy(update=changes)

    def trouble(self, seen: SeenCall) -> Exception:
        """The finding for a call that did not return."""
        return trouble_of(seen.python, seen.call, self.evidence(seen))


def candidates(trial: Trial, arguments: int, name: str = "") -> Iterator[list[Candidate]]:
    """File by file, the functions that take so many arguments; or all those of that name."""
    program = python_of(trial)
    for path in program.sources:
        if path not in program.broken and name in program.bundle.text(path):
            python = program.interpreter(path, files=trial.files)
            yield [
                Candidate(trial, path, function, python)
                for function in python.functions
                if (function.name == name if name else function.takes(arguments))
            ]


def raise_syntax_error(trial: Trial, pattern: str) -> None:
    """Raise the syntax error of a file that seems to hold what could not be found elsewhere."""
    program = python_of(trial)
    for path, failure in program.broken.items():
        if re.search(pattern, f"{path}\n{program.bundle.text(path)}", re.IGNORECASE):
            raise Unusable(failure.summary, cause=failure.cause, evidence=failure.evidence)
