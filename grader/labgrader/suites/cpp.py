"""doctest and Catch2, for C++. Each test is run in a process of its own."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Sequence
from pathlib import PurePosixPath
from xml.etree import ElementTree

from labgrader.errors import GraderError
from labgrader.languages.base import Driver, Program
from labgrader.sandbox import Status, run
from labgrader.spec.data import provided_files
from labgrader.spec.files import Suite
from labgrader.spec.suite_text import CODE, spans_in
from labgrader.suites.cases import MOST_TIME_OUTS, NOT_RUN
from labgrader.suites.compiling import compile_suite
from labgrader.suites.cpp_reports import first_failure, text_in
from labgrader.suites.request import Request
from labgrader.suites.results import Failure, SuiteRun, TestResult
from labgrader.suites.streams import ASIDE, set_aside, with_streams
from labgrader.suites.tools import missing_for, own_header, system_header
from labgrader.text import decode

_FRAMEWORK = "labgrader_framework.h"
_INCLUDE = re.compile(
    rb"^[ \t]*#[ \t]*include[ \t]*[<\"]([^>\"]*/)?(doctest\.h|catch\w*\.hpp)[>\"]", re.M
)
_MAKES_MAIN = re.compile(
    rb"^[ \t]*#[ \t]*define[ \t]+(CATCH_CONFIG_MAIN|DOCTEST_\w+_WITH_MAIN)\b", re.M
)
_HAS_MAIN = re.compile(rb"^\s*(int|auto)\s+main\s*\(", re.MULTILINE)
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f]")


def built(program: Program, suite: Suite, debug: bool = False, text: str | None = None) -> Program:
    """The suite as a program, which runs all of its tests. `text` stands in for its file.

    Raises BuildFailed.
    """
    task = program.context.task
    if missing := missing_for(suite, task):
        raise GraderError(missing[0].sentence)
    files = {**Request(suite).files, **({} if text is None else {suite.file: text.encode()})}
    own, system = own_header(suite, provided_files(task)), system_header(suite)
    header = own or str(system)
    has_main = any(_HAS_MAIN.search(code) for name, code in files.items() if name != own)
    for name in (name for name in files if name.endswith(CODE) and name != own):
        files[name] = files[name] if has_main else _MAKES_MAIN.sub(b"", files[name])
        if not own:
            path = posixpath.relpath(_FRAMEWORK, posixpath.dirname(name) or ".")
            files[name] = _INCLUDE.sub(f'#include "{path}"'.encode(), files[name])
    is_compiled = header.endswith("catch_all.hpp")  # Catch2 3 is a library, with its own main
    # Each version of Catch2 gets the other's name for Approx.
    names = {
        "catch_all.hpp": "using Catch::Approx;",
        "catch.hpp": "namespace Catch { using Detail::Approx; }",
    }
    alias = names.get(PurePosixPath(header).name, "")
    files[_FRAMEWORK] = f'#pragma once\n#include "{header}"\n{alias}\n'.encode()
    if not has_main and not is_compiled:
        macro = (
            "CATCH_CONFIG_MAIN"
            if suite.framework == "catch2"
            else "DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN"
        )
        files["labgrader_main.cpp"] = f'#define {macro}\n#include "{header}"\n'.encode()
    return program.with_driver(
        Driver(
            {**_forwarding(program), **files},
            flags=("-O0", "-g1", "-w", "-fmax-errors=0", *suite.options),
            link_flags=(*["-lCatch2Main"] * (not has_main), "-lCatch2") if is_compiled else (),
            debug=debug,
        )
    )


def _forwarding(program: Program) -> dict[str, bytes]:
    """The name that the tests include, for a source that was handed in under another."""
    main = PurePosixPath(program.bundle.main)
    expected = [n for n in program.context.task.source if re.fullmatch(r"[\w-]+\.\w+", n)]
    present = {PurePosixPath(path).name for path in program.bundle.files}
    lacking = (
        n
        for n in expected
        if n not in present and PurePosixPath(n).suffix[:2] == main.suffix[:2] == ".h"
    )
    return dict.fromkeys(lacking, f'#include "{main.name}"\n'.encode())


def run_cpp(program: Program, request: Request) -> SuiteRun:
    driven, found = compile_suite(request, lambda text: built(program, request.suite, text=text))
    if driven is None:
        return found
    binary = _Binary(driven, request)
    listed = binary.tests()
    if isinstance(listed, TestResult):
        return SuiteRun(unloaded=listed)
    results: dict[str, TestResult] = {}
    for number, (name, words) in enumerate(listed):
        if not request.wants([name], name.removeprefix("Scenario: ")):
            continue
        time_outs = sum(bool(each.status and each.status.timed_out) for each in results.values())
        if time_outs >= MOST_TIME_OUTS and not request.patient:
            results[str(number)] = TestResult((name,), "", "skipped", Failure(message=NOT_RUN))
        else:
            results[str(number)] = binary.result(name, words)
    failed = [each for each in results.values() if each.outcome == "failed"]
    # A test may build on what an earlier one has left behind.
    if (
        failed
        and not any(each.status and each.status.timed_out for each in failed)
        and binary.passes_whole()
    ):
        for key, each in results.items():
            results[key] = TestResult(each.path, "", "passed") if each in failed else each
    return SuiteRun({**results, **found.tests})


class _Binary:
    def __init__(self, driven: Program, request: Request) -> None:
        self._driven, self._request, self._sandbox = driven, request, driven.context.sandbox
        suite, file = request.suite, PurePosixPath(request.suite.file)
        self._is_catch = suite.framework == "catch2"
        header = own_header(suite, provided_files(driven.context.task)) or system_header(suite)
        self._is_old_catch = PurePosixPath(header or "").name == "catch.hpp"
        # Tests that the student has written beside the code are not the teacher's.
        self._own = (
            ["-#", f"[#{file.stem}]~[.]"] if self._is_catch else [f"--source-file=*{file.name}"]
        )

    def _run(self, words: Sequence[str]) -> tuple[Status, ElementTree.Element | None]:
        """How it ended, and its report if that is whole."""
        report = f"{self._sandbox.root}/tmp/.report"
        xml = (
            ["-r", "xml", "-o", report]
            if self._is_catch
            else ["--reporters=xml", f"--out={report}"]
        )
        launch = self._driven.launch(self._request.data, [*xml, *words])
        status = run(self._sandbox, with_streams(launch, f"</dev/null >>{ASIDE} 2>&1")).status
        try:
            text = _NOT_XML.sub("?", decode(self._sandbox.get("tmp/.report") or b""))
            return status, ElementTree.fromstring(text)
        except ElementTree.ParseError:
            return status, None

    def tests(self) -> list[tuple[str, list[str]]] | TestResult:
        """Each test's name and the arguments that choose it; or what stopped the program."""
        if self._is_old_catch:
            status, _ = self._run([*self._own, "--list-test-names-only"])
            names, is_whole = self._printed_names(status.code), status.exited
        else:
            status, report = self._run(
                [*self._own, "--list-tests" if self._is_catch else "--list-test-cases"]
            )
            cases = [] if report is None else report.iter("TestCase")
            names = [case.get("name") or case.findtext("Name") or "" for case in cases]
            is_whole = report is not None
        if not is_whole:
            return TestResult((), "", "failed", status=status, printed=set_aside(self._sandbox))
        if self._is_catch:
            return [(name, [re.sub(r'([\\,\[\]*~"]|^-)', r"\\\1", name)]) for name in names]
        return [
            (name, [*self._own, f"--first={n}", f"--last={n}"]) for n, name in enumerate(names, 1)
        ]

    def _printed_names(self, count: int) -> list[str]:
        """Catch2 2 lists on standard output, after whatever the student's code prints at its start.

        Its exit status is their `count`, up to 255.
        """
        lines = decode(self._sandbox.get("tmp/.aside") or b"").split("\n")[:-1]
        names = lines[-count:] if 0 < count < 255 else lines * bool(count)
        known = [span.path[0] for span in spans_in(self._request.suite.file, self._request.text)]
        if names and names[0] not in known:
            names[0] = max(filter(names[0].endswith, known), key=len, default=names[0])
        return [name[1:-1] if name.startswith('"#') else name for name in names]

    def passes_whole(self) -> bool:
        status, report = self._run(self._own)
        return status.exited and not status.code and report is not None

    def result(self, name: str, words: Sequence[str]) -> TestResult:
        status, report = self._run(words)
        if report is None or not status.exited:
            return TestResult(
                (name,), "", "failed", status=status, printed=set_aside(self._sandbox)
            )
        if not status.code and report.find(".//TestCase") is not None:
            return TestResult((name,), "", "passed")
        if (skip := report.find(".//Skip")) is not None:
            return TestResult((name,), "", "aborted", Failure(message=text_in(skip)))
        failure = first_failure(report, self._request.suite.files)
        printed = set_aside(self._sandbox) or text_in(report.find(".//StdOut"))[:1500]
        return TestResult((name,), "", "failed", failure, printed=printed)
