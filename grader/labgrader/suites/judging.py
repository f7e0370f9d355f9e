"""From the run of a suite to a finding for each test, with the lab's own faults set apart."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from labgrader.errors import GraderError
from labgrader.languages.base import BuildFailed, Program
from labgrader.spec.files import Suite
from labgrader.spec.suite_text import is_named, spans_in
from labgrader.store import digest
from labgrader.suites.cases import NOT_RUN
from labgrader.suites.cpp import run_cpp
from labgrader.suites.junit import run_junit
from labgrader.suites.python import run_python
from labgrader.suites.request import Request
from labgrader.suites.results import NOT_COMPILED, SuiteRun, TestResult
from labgrader.suites.wording import fail_of, own_place
from labgrader.trials.findings import Fail, Finding, Review, Skip
from labgrader.trials.trial import Trial

_RUNNERS: dict[str | None, tuple[Callable[[Program, Request], SuiteRun], str]] = {
    **dict.fromkeys(("pytest", "unittest", "doctest"), (run_python, "python")),
    **dict.fromkeys(("cpp-doctest", "catch2"), (run_cpp, "cpp")),
    "junit": (run_junit, "java"),
}
_NOT_THE_SOURCE = re.compile(
    r"unrecognized command.line option.*|cannot find -l.*|\S+\.(so|a)\b.*undefined reference.*"
)

Outcomes = list[tuple[tuple[str, ...], str, str]]  # each test's path, title and outcome


def try_suites(trial: Trial, model_key: Callable[[], str | None]) -> None:
    """Report each test of the scenario's suites. Raises GraderError for a fault of the lab's.

    `model_key` gives a digest of all that decides how the model solution does; None without one.
    """
    language = trial.program.language
    suites = [each for each in trial.scenario.suite if language == _RUNNERS[each.framework][1]]
    if not suites:
        names = ", ".join(each.file for each in trial.scenario.suite)
        raise GraderError(f"The lab is at fault: {names} cannot test a program in {language}.")
    named = False
    for suite in suites:
        several = len({each.file for each in suites}) > 1
        for name, finding in _SuiteJudge(trial, suite, model_key).findings():
            name = f"{PurePosixPath(suite.file).name}::{name}" if several else name
            if isinstance(finding, Fail) and not named:  # it speaks for the whole check
                named = True
                if not finding.summary.startswith(suite.file):
                    finding.summary = f"{name}: {finding.summary}"
            trial.report(name, finding)


def _request(trial: Trial, suite: Suite) -> Request:
    """One run serves all checks of the task that take tests from the same file."""
    own = trial.scenario
    users = [
        (check.partial, other.tests)
        for check in trial.program.context.task.checks.values()
        for scenario in check.scenarios
        if (scenario.args, scenario.files) == (own.args, own.files)
        for other in scenario.suite
        if other.model_copy(update={"tests": suite.tests}) == suite
    ]
    takes_all = any(not tests for _, tests in users)
    names = () if takes_all else tuple(name for _, tests in users for name in tests)
    patient = len(users) > 1 or any(partial for partial, _ in users)
    return Request(suite.model_copy(update={"tests": names}), own.args, trial.files, patient)


@dataclass
class _SuiteJudge:
    trial: Trial
    suite: Suite
    model_key: Callable[[], str | None]

    def __post_init__(self) -> None:
        self._request = _request(self.trial, self.suite)
        self._wants = Request(self.suite).wants
        self._program = self.trial.program

    def _fault(self, what: str) -> GraderError:
        return GraderError(f"The lab is at fault: {self.suite.file} {what}")

    def _run(self, program: Program) -> SuiteRun:
        def work() -> SuiteRun:
            program.forget_run()
            return _RUNNERS[self.suite.framework][0](program, self._request)

        return self.trial.shared(digest("suite", id(program), self._request), work)

    def findings(self) -> Iterator[tuple[str, Finding | None]]:
        """Each test's name and finding, in the order of the file."""
        try:
            run = self._run(self._program)
        except BuildFailed as failed:
            if self._model() is None and (said := _NOT_THE_SOURCE.search(failed.messages)):
                raise self._fault(f"cannot be built here: {said[0]}") from failed
            raise
        tests = [t for t in run.tests.values() if self._wants(t.path, t.title)]
        tests = [run.unloaded] if run.unloaded else sorted(tests, key=self._request.place_of)
        is_right = bool(tests) and all(test.outcome == "passed" for test in tests)
        model = None if is_right else self._model()
        if not run.unloaded:
            self._require_tests(tests, model)
        for test in tests:
            finding = self._finding(test, model)
            if isinstance(finding, Fail) and run.rivals:
                which = f"Is the hand-in {run.rivals[0]}? In {self._program.bundle.main}:"
                summary, evidence = f"{which} {finding.summary}", finding.evidence
                finding = Review(summary, cause="several sources", evidence=evidence)
            stands_for = self._stands_for(test, model) if finding else []
            yield (stands_for or [test.name or self.suite.file])[0], finding
            for name in stands_for[1:]:
                assert finding is not None
                yield name, type(finding)("Not run, for the same reason.", cause=finding.cause)

    def _require_tests(self, tests: list[TestResult], model: Outcomes | None) -> None:
        if not tests and model:
            raise Fail(f"{self.suite.file} ended before any test ran.", cause="no test is run")
        for name in self.suite.tests:
            if not any(is_named(test.path, test.title, name) for test in tests):
                raise self._fault(f"has no test named `{name}`.")
        if model is None and all(test.outcome == "skipped" for test in tests):
            raise self._fault("has only tests that are skipped." if tests else "has no tests.")

    def _stands_for(self, test: TestResult, model: Outcomes | None) -> list[str]:
        """The tests that were not reached because a whole file, class or method was not."""
        spans = (
            spans_in(self.suite.file, self._request.text) if model is None and not test.path else []
        )
        known = model or [(span.path, "", "passed") for span in spans]
        return [
            title or "::".join(path)
            for path, title, outcome in known
            if len(path) > len(test.path) and path[: len(test.path)] == test.path
            if outcome == "passed" and self._wants(path, title)
        ]

    def _finding(self, test: TestResult, model: Outcomes | None) -> Finding | None:
        if test.outcome == "passed":
            return None
        if test.outcome != "failed":
            return self._of_skipped(test, model)
        fail = fail_of(test, self._program, self._request)
        place = own_place(test.failure, self._program, self._request)
        missing = test.failure.missing
        is_labs = test.failure.in_suite or (missing and not place and not self._is_source(missing))
        if model is None and is_labs:
            raise self._fault(f"does not load. {self._where(test)}{fail.summary}")
        if model is not None and test.path in {
            p for p, _, o in model if o in ("skipped", "aborted")
        }:
            return Skip("It is skipped for the model solution.")
        if test.path or test.title:
            return fail
        fail.summary = f"{self.suite.file} cannot be loaded with this code. {fail.summary}"
        about_source = (
            test.failure.kind in ("ImportError", "AttributeError", NOT_COMPILED) or missing
        )
        if model is None and not (place or test.status or about_source):
            return Review(
                f"{fail.summary} Is the fault in the suite? A model solution would tell.",
                cause="the suite does not load",
                evidence=fail.evidence,
            )
        return fail

    def _of_skipped(self, test: TestResult, model: Outcomes | None) -> Finding:
        """A skip earns nothing, so it must not be the student's code that causes it."""
        reason = test.failure.message.strip()
        if reason == NOT_RUN:
            return Skip(reason)
        evidence = fail_of(test, self._program, self._request).evidence
        summary, cause = f"It was skipped with this code. {reason}".strip(), "a test is skipped"
        if own_place(test.failure, self._program, self._request):
            return Fail(summary, cause=cause, evidence=evidence)
        if model is None and test.outcome == "aborted":
            return Review(f"{summary} Should it have run?", cause=cause, evidence=evidence)
        if model is None or any(path == test.path and o != "passed" for path, _, o in model):
            return Skip(reason or "The suite skips it.")
        return Fail(summary, cause=cause, evidence=evidence)

    def _is_source(self, missing: str) -> bool:
        """Whether a module, header or package that is missing may be one that students write."""
        words = set(missing.lower().replace("/", ".").split("."))
        stems = {PurePosixPath(name).stem.lower() for name in self._program.context.task.source}
        is_package = self.suite.framework == "junit" and not missing.startswith(("org.", "com.g"))
        return bool(words & stems) or is_package

    def _where(self, test: TestResult) -> str:
        frames = (
            f"{file}:{n}: " for file, n in reversed(test.failure.frames) if file in self.suite.files
        )
        return next(frames, "")

    def _model(self) -> Outcomes | None:
        """How the model solution does, found once for a class. Raises GraderError if it fails."""
        key, store = self.model_key(), self._program.context.store
        if key is None:
            return None
        key = digest("model's tests", key, self.suite.file, self.suite.tests, self._request.args)
        if (stored := store.get(key)) is None:
            stored = store[key] = json.dumps(self._model_outcomes()).encode()
        return [(tuple(path), title, outcome) for path, title, outcome in json.loads(stored)]

    def _model_outcomes(self) -> Outcomes:
        model = self.trial.model
        try:
            run = self._run(model)
        except BuildFailed as failed:
            raise self._fault(
                f"does not build with the model solution. {failed.summary}"
            ) from failed
        tests = [test for test in run.tests.values() if self._wants(test.path, test.title)]
        for test in [run.unloaded] if run.unloaded else tests:
            if test.outcome == "failed" or test is run.unloaded:
                said = self._where(test) + fail_of(test, model, self._request).summary
                what = (
                    "does not load with"
                    if test is run.unloaded
                    else f"has a test, {test.name}, that fails on"
                )
                raise self._fault(f"{what} the model solution. {said}")
        self._require_tests(
            [replace(t, outcome="skipped") if t.outcome == "aborted" else t for t in tests], None
        )
        return [(test.path, test.title, test.outcome) for test in tests]
