"""What the harness may answer. Students' code shares its process, so every reply is validated."""

from __future__ import annotations

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from labgrader.languages.python.values import decode
from labgrader.results import Record, Text

Place = tuple[str, int]  # a path in the submission, and a line
Value = Annotated[Any, BeforeValidator(decode)]


class Raised(Record):
    kinds: Annotated[tuple[Text, ...], Field(min_length=1)]  # its class, then the classes above
    message: Text
    place: Place | None  # None: no line of the student's was running

    def __str__(self) -> str:
        return f"{self.kinds[0]}: {self.message}" if self.message else self.kinds[0]

    @property
    def deed(self) -> str:
        """Completes the sentence "The code ..."."""
        if "SystemExit" in self.kinds:
            return "called exit()"
        if "EOFError" in self.kinds:
            return "asked for input that it was not given"
        if "RecursionError" in self.kinds:
            return "called itself without end (RecursionError)"
        return f"raised {self}"


class Function(Record):
    name: Text  # an expression that gives it, once `definition` has been run
    place: Place
    fewest: int  # positional arguments
    most: int
    is_closure: bool = False  # made by another function
    definition: str = ""  # for one that is local to another function, or is a bare lambda

    def takes(self, count: int) -> bool:
        return self.fewest <= count <= self.most


class CallReply(Record):
    printed: str = ""
    value: Value = None
    text: str = "None"
    arguments: tuple[tuple[Value, Value], ...] = ()  # before and after
    raised: Raised | None = None
    limit: Literal["cpu", "output"] | None = None
    place: Place | None = None  # where the limit was reached
    problems: tuple[Raised, ...] = ()
    functions: tuple[Function, ...] = ()
