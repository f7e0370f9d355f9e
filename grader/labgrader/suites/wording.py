"""A failed test as a finding, in the same words for every framework."""

from __future__ import annotations

import re
import textwrap
from pathlib import PurePosixPath

from labgrader.languages.base import Program
from labgrader.results import Evidence, Location
from labgrader.sandbox import Status, Stop
from labgrader.spec.suite_text import spans_in
from labgrader.suites.request import Request
from labgrader.suites.results import NOT_COMPILED, Failure, TestResult
from labgrader.text import clip, decode
from labgrader.trials.findings import Fail, TooSlow

_OWN_TIME_LIMIT = re.compile(r"timed out after|exceeded timeout of|^Timeout [(>]")
_LINES_SHOWN = 12


def fail_of(test: TestResult, program: Program, request: Request) -> Fail:
    """The fail, with the test's own lines as the input that shows it."""
    failure = test.failure
    summary, cause = _stopped(test.status) if test.status else _told(failure)
    details = [_test_lines(test, request)]
    told = set(summary.replace(",", " ").split())
    if not told.issuperset(failure.message.replace(",", " ").replace("+  where", "").split()):
        details.append(clip(failure.message.strip(), 1200))
    if test.printed:
        details.append(f"It printed:\n{textwrap.indent(test.printed, '    ')}")
    evidence = Evidence(
        mode="call",
        location=own_place(failure, program, request),
        detail="\n".join(filter(None, details)),
    )
    kind = TooSlow if _OWN_TIME_LIMIT.search(failure.message) else Fail
    return kind(summary, cause=cause, evidence=evidence, status=test.status)


def own_place(failure: Failure, program: Program, request: Request) -> Location | None:
    """The last of the student's lines that the failure came through."""
    files = program.bundle.files
    by_name = {PurePosixPath(path).name: path for path in reversed(list(files))}
    for file, line in reversed(failure.frames):
        if suite_file(file, request) is None and line > 0:
            path = program.own_path(file) or by_name.get(file)
            if path is not None and path in files:
                return program.bundle.location(path, line)
    return None


def suite_file(file: str, request: Request) -> str | None:
    """The suite's name for a frame's file, if it is one of the suite's. Java gives no folder."""
    names = request.suite.files
    return next((name for name in names if file in (name, PurePosixPath(name).name)), None)


def _stopped(status: Status) -> tuple[str, str]:
    if status.exited:
        ended = "ended the whole program"
    else:
        ended = "kept printing or writing without end" if status.stop is Stop.DISK else str(status)
    return f"The code under test {ended}.", ended


def _told(failure: Failure) -> tuple[str, str]:
    """The summary and the cause."""
    said = _gist(failure.message)
    if failure.kind == NOT_COMPILED:
        return f"The test does not compile with this code: {said}", "a test does not compile"
    if failure.kind == "SystemExit":
        return "The code under test ended the whole program.", "ended the whole program"
    if failure.kind:
        return f"It raised {failure.kind}{': ' * bool(said)}{said}", f"raised {failure.kind}"
    return f"Assertion failed{': ' if said else '.'}{said}", "an assertion fails"


def _gist(message: str) -> str:
    """The message on one line: all of a short one, else its start."""
    lines = [" ".join(line.split()) for line in message.strip().split("\n")]
    if len(lines) > 1 and lines[1].startswith("+ where"):  # pytest's own account of a call
        return f"{lines[0]}, {lines[1].removeprefix('+ ')}"[:300]
    is_diff = any(line.startswith(("- ", "+ ", "? ")) for line in lines[1:])
    whole = lines[0] if is_diff else " ".join(filter(None, lines))
    return whole if len(whole) <= 300 else f"{whole[:300]}..."


def _test_lines(test: TestResult, request: Request) -> str:
    """The test up to the line that failed; all of it, if no line did."""
    frames = [(suite_file(file, request), line) for file, line in test.failure.frames]
    file, line = next(((f, n) for f, n in frames if f), (request.suite.file, 0))
    text = decode(request.files[file])
    spans = spans_in(file, text)
    rows = [
        (
            text.count("\n", 0, len(text) - len(text[s.start :].lstrip())) + 1,
            text.count("\n", 0, s.end - 1) + 1,
            s,
        )
        for s in spans
    ]
    plain = tuple(step.partition("[")[0] for step in test.path)
    own = (
        r
        for r in rows
        if (r[0] <= line <= r[1] if line else r[2].path in (test.path, plain, plain[:-1]))
    )
    first, last, _ = next(own, (line, line, None))
    if not first:
        return ""
    lines = text.split("\n")
    if line:  # a statement goes on while its lines are indented further
        indent = len(lines[line - 1]) - len(lines[line - 1].lstrip()) + 1
        goes_on = (
            n for n in range(line, last) if not lines[n].startswith((" " * indent, "\t" * indent))
        )
        last = min(next(goes_on, last), line + 4)
        first = max(first, last - _LINES_SHOWN + 1)
    shown = textwrap.dedent("\n".join(lines[first - 1 : min(last, first + _LINES_SHOWN - 1)]))
    numbered = (
        f"{'>' if n == line else ' '}{n:>4}  {row[:200]}"
        for n, row in enumerate(shown.split("\n"), first)
    )
    return "\n".join([f"{file}:{line or first}:", *numbered])
