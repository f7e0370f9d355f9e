"""Compiling a suite with the student's code. A test that does not compile costs only itself."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import PurePosixPath

from labgrader.languages.base import BuildFailed, Program
from labgrader.spec.suite_text import SuiteSpan, spans_in, without
from labgrader.suites.request import Request
from labgrader.suites.results import NOT_COMPILED, Failure, SuiteRun, TestResult

_ROUNDS = 6
_PLACE = re.compile(
    r"^(?:\S*ld\S*: )?(?:In file included from |\s+from )?(.+?):(\d+)[:,](?:\d+[:,])?\s*(.*)"
)
_ERROR = re.compile(r"(?:fatal )?error: (.*)|(undefined reference to .*)")
_SYMBOL = re.compile(r"\s+symbol:\s+(.*)")
_MISSING = re.compile(r"(\S+): No such file or directory|package (\S+) does not exist")
_CPP_SYNTAX = re.compile(r"^expected (',' or )?'[;})]'|^missing terminating|^stray |^unterminated ")
_JAVA_SYNTAX = re.compile(r"expected$|^illegal |^reached end of file|^unclosed |^not a statement")


@dataclass(frozen=True)
class _Error:
    message: str
    place: tuple[str, int]
    line: int | None  # of the suite: where the error is, or what led to it


def compile_suite(
    request: Request, build: Callable[[str], Program]
) -> tuple[Program | None, SuiteRun]:
    """The program that `build` makes of the suite's text, and the tests that had to be left out.

    There is no program if no test is left. Raises BuildFailed if the student's code is at fault
    whatever the tests.
    """
    name, text, run = request.suite.file, request.text, SuiteRun()
    for rounds_left in reversed(range(_ROUNDS)):
        try:
            return build(text), run
        except BuildFailed as failed:
            errors = _errors(failed.messages, name)
            own = failed.evidence and failed.evidence.location
            if failed.doubt or not errors or (own and errors[0].line is None):
                raise
        spans = spans_in(name, text)
        blamed = {span: error for error in reversed(errors) if (span := _span(error, spans, text))}
        if not rounds_left or not _span(errors[0], spans, text):
            return None, SuiteRun(unloaded=_result((), "", errors[0], name))
        for span, error in reversed(blamed.items()):
            if request.wants(span.path, span.title):
                title = span.title if name.endswith(".java") else ""
                run.tests[f"{span.path}"] = _result(span.path, title, error, name)
        text = without(name, text, blamed)
        if request.suite.framework != "junit" and set(blamed) == set(spans):
            break
    return None, run


def _errors(messages: str, suite: str) -> list[_Error]:
    errors: list[_Error] = []
    rows, led_from, follows_error = messages.split("\n"), None, False
    for number, row in enumerate(rows):
        if not (found := _PLACE.match(row)):
            continue
        path, line, said = found[1], int(found[2]), found[3]
        in_suite = PurePosixPath(path).name == PurePosixPath(suite).name
        if error := _ERROR.match(said):
            message = error[1] or error[2]
            symbols = filter(None, map(_SYMBOL.match, rows[number + 1 : number + 4]))
            message += "".join(f": {' '.join(symbol[1].split())}" for symbol in symbols)
            place = suite if in_suite else path, line
            errors.append(_Error(message, place, line if in_suite else led_from))
            follows_error = True
        elif in_suite and follows_error and said.startswith("note: in expansion of macro"):
            errors[-1] = _Error(errors[-1].message, (suite, line), line)
        elif in_suite and re.match(r"required from|in .constexpr", said):
            led_from, follows_error = line, False
    return errors


def _span(error: _Error, spans: list[SuiteSpan], text: str) -> SuiteSpan | None:
    lines = ((s, text.count("\n", 0, s.start) + 1, text.count("\n", 0, s.end) + 1) for s in spans)
    holding = [span for span, first, last in lines if error.line and first <= error.line <= last]
    return holding[0] if holding else None


def _is_syntax(error: _Error, suite: str) -> bool:
    """Whether the suite's own text is malformed, if this is the first error."""
    pattern = _JAVA_SYNTAX if suite.endswith(".java") else _CPP_SYNTAX
    return error.place[0] == suite and bool(pattern.search(error.message))


def _result(path: tuple[str, ...], title: str, error: _Error, suite: str) -> TestResult:
    frames = dict.fromkeys([*([(suite, error.line)] if error.line else []), error.place])
    missing = _MISSING.search(error.message)
    failure = Failure(
        kind=NOT_COMPILED,
        message=error.message,
        frames=tuple(frames),
        missing=(missing[1] or missing[2]) if missing else "",
        in_suite=_is_syntax(error, suite),
    )
    return TestResult(path, title, "failed", failure)
