"""Running a unittest file: as a module, or as a script."""

from __future__ import annotations

import os
import re
import sys
import unittest
from collections.abc import Iterator
from importlib import import_module
from importlib.machinery import SourceFileLoader
from types import ModuleType

from .events import SETTINGS, described, is_students, say

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_run_suite = unittest.TestSuite.run


def load(name: str = "") -> ModuleType:
    """The suite's file, imported; under `name` if one is given."""
    file = os.path.abspath(SETTINGS["file"])
    sys.path.insert(0, os.path.dirname(file))
    package = os.path.dirname(SETTINGS["file"])
    if not name and f"{package}/__init__.py" in SETTINGS["files"]:
        return import_module(SETTINGS["file"][: -len(".py")].replace("/", "."))
    name = name or os.path.basename(file)[: -len(".py")]
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = file
    exec(SourceFileLoader(name, file).get_code(name) or "", vars(module))
    return module


def _cases(test: Any) -> Iterator[unittest.TestCase]:
    if isinstance(test, unittest.TestSuite):
        for each in test:
            yield from _cases(each)
    elif not is_students(type(test)):
        yield test


class _Result(unittest.TestResult):
    def __init__(self) -> None:
        super().__init__()
        self._ids: dict[int, str] = {}
        self._seen: list[str] = []
        self._ending: dict[str, Any] = {}

    def run(self, suite: unittest.TestSuite, *_: object) -> _Result:
        wanted = []
        for test in _cases(suite):
            path = [type(test).__name__, test.id().rpartition(".")[2]]
            name = f"{self._seen.count(test.id())} {test.id()}"
            self._seen.append(test.id())
            if say("offer", id=name, path=path) == "go":
                self._ids[id(test)] = name
                wanted.append(test)
        _run_suite(unittest.TestSuite(wanted), self)
        return self

    def startTest(self, test: Any) -> None:
        self._ending = {}
        say("begin", id=self._ids[id(test)])

    def stopTest(self, test: Any) -> None:
        say("end", id=self._ids[id(test)], **self._ending)
        self._ending = {}

    def _note(self, test: Any, outcome: str, failure: dict[str, Any]) -> None:
        if not isinstance(test, unittest.TestCase):  # "setUpClass (module.Class)"
            found = re.fullmatch(r"\w+Class \(.*\.(\w+)\)", str(test))
            path = [found[1]] if found else []
            say(
                "trouble",
                id=str(test),
                title=str(test),
                path=path,
                outcome=outcome,
                failure=failure,
            )
        elif self._ending.get("outcome") != "failed":
            self._ending = {"outcome": outcome, "failure": failure}

    def addSuccess(self, test: Any) -> None:
        self._note(test, "passed", {})

    def addError(self, test: Any, err: Any) -> None:
        self._note(test, "failed", described(err[1]))

    addFailure = addError

    def addSubTest(self, test: Any, subtest: Any, err: Any) -> None:
        if err:
            which = str(subtest)[len(str(test)) :].strip()
            self._note(test, "failed", described(err[1], f"{which}: "))

    def addSkip(self, test: Any, reason: str) -> None:
        raised = sys.exc_info()[1]
        self._note(
            test, "aborted" if raised else "skipped", described(raised, "" if raised else reason)
        )

    def addExpectedFailure(self, test: Any, err: Any) -> None:
        self._note(test, "skipped", {"message": "It is expected to fail."})

    def addUnexpectedSuccess(self, test: Any) -> None:
        self._note(test, "passed", {})

    @property
    def has_run(self) -> bool:
        return bool(self._seen)


def run() -> None:
    result = _Result()
    # Whichever way the file starts its tests, they come here.
    unittest.TestSuite.run = lambda suite, *_: result.run(suite)  # type: ignore[method-assign]
    try:
        module = load("__main__" if SETTINGS["script"] else "")
    except SystemExit:
        if not result.has_run:
            raise
        return
    if not result.has_run:
        unittest.TestSuite.run = _run_suite  # type: ignore[method-assign]
        result.run(unittest.defaultTestLoader.loadTestsFromModule(module))
