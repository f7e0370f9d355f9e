"""What a run of a suite showed, in the same terms for every framework."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from labgrader.results import Record
from labgrader.sandbox import Status

NOT_COMPILED = "a compiler's error"  # the kind of failure


class Failure(Record):
    """A failed assertion, or an exception."""

    message: str = ""
    kind: str = ""  # the exception's class; empty for an assertion
    frames: tuple[tuple[str, int], ...] = ()  # file and line, the innermost last
    missing: str = ""  # a module, header or package that is not there
    in_suite: bool = False  # the teacher's file is wrong, whatever the student wrote


@dataclass(frozen=True)
class TestResult:
    __test__ = False

    path: tuple[str, ...]  # its classes, its name, and its parameters
    title: str
    # `aborted` is a skip that was decided while the test ran.
    outcome: Literal["passed", "failed", "skipped", "aborted"]
    failure: Failure = field(default_factory=Failure)
    status: Status | None = None  # how the program stopped, if it did so in this test
    printed: str = ""

    @property
    def name(self) -> str:
        return self.title or "::".join(self.path)


@dataclass
class SuiteRun:
    tests: dict[str, TestResult] = field(default_factory=dict)  # by an id that is the same for all
    rivals: tuple[str, ...] = ()  # other files that may be the one that should have been tested
    unloaded: TestResult | None = None  # what stopped the suite before its first test
