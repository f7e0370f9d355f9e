"""Running a pytest file, with the teacher's settings and none of the student's."""

from __future__ import annotations

import os
from collections.abc import Generator
from typing import Any
from unittest import SkipTest

import pytest

from .events import FOLDER, SETTINGS, described, is_students, say, show


class _Listener:
    def __init__(self) -> None:
        self._ending: dict[str, Any] = {}

    @pytest.hookimpl(hookwrapper=True)
    def pytest_load_initial_conftests(self) -> Generator[None, Any, None]:
        if raised := (yield).excinfo:
            say("trouble", failure=described(raised[1].__cause__ or raised[1]))

    @pytest.hookimpl(tryfirst=True)
    def pytest_report_teststatus(self) -> tuple[str, str, str]:
        return "", "", ""  # or its progress marks would be taken for the test's own output

    def pytest_configure(self, config: pytest.Config) -> None:
        config.option.maxfail = 0  # -x in the teacher's settings would leave tests unjudged

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[Any]) -> None:
        items[:] = [
            item
            for item in items
            if not is_students(getattr(item, "cls", None) or getattr(item, "function", None))
            if say("offer", id=item.nodeid, path=_path(item)) == "go"
        ]

    @pytest.hookimpl(hookwrapper=True)
    def pytest_make_collect_report(self) -> Generator[None, Any, None]:
        report = (yield).get_result()
        if not report.passed:
            error = report.call.excinfo.value
            error = (
                error.__cause__ or error
                if isinstance(error, pytest.Collector.CollectError)
                else error
            )
            outcome = "aborted" if report.skipped else "failed"
            say(
                "trouble",
                id=report.nodeid,
                title=report.nodeid,
                outcome=outcome,
                failure=described(error),
            )

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        self._ending = {}
        say("begin", id=nodeid)

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item: Any, call: Any) -> Generator[None, Any, None]:
        raised = call.excinfo.value if call.excinfo else None
        report = (yield).get_result()  # pytest puts its own exceptions in the place of unittest's
        error = raised or (call.excinfo.value if call.excinfo else None)
        if self._ending.get("outcome") == "failed":
            return
        if report.failed:
            failure = described(error, "" if error else str(report.longrepr))
            if isinstance(error, pytest.fail.Exception):
                failure["kind"] = ""
            if isinstance(error, pytest.FixtureLookupError):
                failure.update(message=f"there is no fixture {error.argname!r}", in_suite=True)
            self._ending = {"outcome": "failed", "failure": failure}
            show(report.capstdout + report.capstderr)
        elif report.skipped and item.get_closest_marker("xfail") and hasattr(report, "wasxfail"):
            self._ending = {"outcome": "skipped", "failure": {"message": "It is expected to fail."}}
        elif report.skipped:
            cause = error and error.__context__
            failure = described(cause if isinstance(cause, SkipTest) else error)
            self._ending = {
                "outcome": "aborted" if failure.get("frames") else "skipped",
                "failure": failure,
            }
        elif call.when == "call" and not self._ending:
            self._ending = {"outcome": "passed"}

    def pytest_runtest_logfinish(self, nodeid: str) -> None:
        say("end", id=nodeid, **self._ending)


def _path(item: Any) -> list[str]:
    classes = [node.name for node in item.listchain() if isinstance(node, pytest.Class)]
    return [*classes, item.name]


def run() -> None:
    folders = SETTINGS["file"].split("/")[:-1]
    above = ["/".join([*folders[:depth], ""]) for depth in range(len(folders), -1, -1)]
    for name in (f"{folder}conftest.py" for folder in above):
        if name not in (*SETTINGS["files"], *SETTINGS["provided"]) and os.path.lexists(name):
            os.remove(name)
    settings = (name for folder in above if (name := f"{folder}pytest.ini") in SETTINGS["files"])
    # Without --tb=no, pytest would spend its time on tracebacks that are never shown.
    words = ["-c", next(settings, os.devnull), f"--rootdir={FOLDER}", f"--confcutdir={FOLDER}"]
    words += ["-qq", "--tb=no", "-o", "verbosity_assertions=1", "--color=no"]
    words += ["-p", "no:cacheprovider", "-p", "no:labgrader", *SETTINGS["options"]]
    code = pytest.main([*words, SETTINGS["file"]], plugins=[_Listener()])
    if code in (pytest.ExitCode.USAGE_ERROR, pytest.ExitCode.INTERNAL_ERROR):
        say("trouble", id="pytest", title="pytest", failure={"message": "pytest could not start"})
