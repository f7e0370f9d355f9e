"""A lab's file as a pytest collector, with a test for each check."""

from __future__ import annotations

import re
from collections.abc import Generator, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import pytest

from labgrader.errors import GraderError, InputError
from labgrader.grading.lab import load_lab
from labgrader.grading.single import check_ids, grader_for, read_one
from labgrader.reports.evidence import label
from labgrader.reports.plain import explanation
from labgrader.reports.terminal import harmless
from labgrader.results import HIDDEN_CHECK, CheckResult, Kind, Verdict
from labgrader.sandbox import Isolation, best_isolation
from labgrader.text import printable


class LabChecks:
    """The plugin that is registered once --lab is given."""

    def __init__(self, config: pytest.Config) -> None:
        self.config = config
        start = config.invocation_params.dir
        submission = start / (config.getoption("submission") or ".")
        try:
            self.lab = load_lab(config.getoption("lab"))
            self.hand_in = read_one(self.lab, submission)
            self._grader = grader_for(self.lab, submission, config.getoption("lab_seed"))
        except (InputError, GraderError) as error:
            raise pytest.UsageError(harmless(printable(str(error)))) from None
        self._file = self.lab.folder / "lab.yaml"
        # pytest has no name for a file outside its root, as a bundled lab is.
        self._alias = None if config.rootpath in self._file.parents else self.lab.folder.name
        config.args = self._targets(config)

    def _targets(self, config: pytest.Config) -> list[str]:
        """With no path, only the lab. With paths, it too; with named tests, only those."""
        if config.args_source is not pytest.Config.ArgsSource.ARGS:
            return [str(self._file)]
        prefix = f"{self._alias}::"
        if any("::" in arg for arg in config.args):
            return [
                f"{self._file}::{arg.removeprefix(prefix)}" if arg.startswith(prefix) else arg
                for arg in config.args
            ]
        return [*config.args, str(self._file)]

    def pytest_report_header(self) -> list[str]:
        lines = [f"lab: {self.lab.name}, submission: {self.hand_in.header.submission}"]
        if best_isolation() is Isolation.NONE:
            lines.append("No sandbox works here, so check only code that you trust.")
        return list(map(harmless, lines))

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> LabFile | None:
        if file_path != self._file:
            return None
        return LabFile.from_parent(parent, path=file_path, nodeid=self._alias, checks=self)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        """A skip is the check's, not that of a line in this module."""
        report = yield
        if isinstance(item, CheckItem) and isinstance(report.longrepr, tuple):
            report.longrepr = (item.name, None, report.longrepr[2])  # type: ignore[assignment]
        return report

    def grade(self, only: list[str]) -> dict[str, CheckResult]:
        """These checks and what they need."""
        result = self._grader.grade(self.hand_in, only=only).result
        shown = result if self.config.getoption("lab_hidden") else result.for_student()
        return {check.id: check for check in shown.checks}


class LabFile(pytest.File):
    def __init__(self, *, checks: LabChecks, **node: Any) -> None:
        super().__init__(**node)
        self._checks = checks

    def collect(self) -> Iterator[CheckItem]:
        for check_id in check_ids(self._checks.lab, self.config.getoption("lab_hidden")):
            if check_id.partition("/")[0] in self._checks.hand_in.choices:
                yield CheckItem.from_parent(self, name=check_id, checks=self._checks)


class CheckItem(pytest.Item):
    """Only what makes `labgrader check` exit with 1 is a failure."""

    def __init__(self, *, checks: LabChecks, **node: Any) -> None:
        super().__init__(**node)
        self._checks = checks

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name

    @cached_property
    def _chosen(self) -> list[str]:
        """The checks of this task that the session runs, in the lab's order."""
        names = {item.name for item in self.session.items if isinstance(item, CheckItem)}
        task = self.name.partition("/")[0]
        everything = check_ids(self._checks.lab, hidden=True)
        return [name for name in everything if name in names and name.startswith(f"{task}/")]

    def setup(self) -> None:
        """pytest counts what goes wrong here as an error, and not as a failure."""
        self._graded = self._checks.grade([self.name])
        if self._graded[self.name].verdict in (Verdict.FAIL, Verdict.REVIEW):
            # A fault that stops everything fails only the first check. Verdicts are cached.
            self._graded = self._checks.grade(self._chosen[: self._chosen.index(self.name) + 1])
        if (check := self._graded[self.name]).verdict is Verdict.ERROR:
            pytest.fail(harmless(f"Could not be graded: {check.summary}"), pytrace=False)

    def runtest(self) -> None:
        check = self._graded[self.name]
        if check.verdict is Verdict.PASS:
            return
        if check.kind is Kind.REQUIRED and (failure := self._failure(check)):
            pytest.fail(harmless(failure), pytrace=False)
        if check.verdict is Verdict.FAIL:
            pytest.xfail(harmless(f"{check.kind.value}: {check.summary}"))
        lead = f"{label(check)}: " if check.verdict is Verdict.REVIEW else ""
        pytest.skip(harmless(lead + check.summary))

    def _failure(self, check: CheckResult) -> str | None:
        if check.verdict is Verdict.FAIL:
            return explanation(check)
        if check.verdict is Verdict.REVIEW:
            # No program can make a mark by hand pass, so strictness leaves it alone.
            is_strict = self.config.getoption("lab_strict") and not check.by_hand
            return f"review: {explanation(check)}" if is_strict else None
        # A run must not be green because the check that failed was not among the chosen.
        for name in check_ids(self._checks.lab, self.config.getoption("lab_hidden")):
            named = re.search(rf"(?<![\w/-]){re.escape(name)}(?![\w/-])", check.summary)
            if named and name not in self._chosen:
                cause = self._graded.get(name) or self._checks.grade([name]).get(name)
                if cause and cause.verdict is Verdict.FAIL:
                    return f"{check.summary}\n{explanation(cause)}"
        return check.summary if HIDDEN_CHECK in check.summary else None
