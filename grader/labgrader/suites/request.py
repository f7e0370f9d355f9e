"""What one run of a suite is to do."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from labgrader.spec.data import content_of, text_of
from labgrader.spec.files import Suite
from labgrader.spec.suite_text import CODE, is_named, spans_in
from labgrader.suites.results import TestResult
from labgrader.text import decode


@dataclass(frozen=True)
class Request:
    suite: Suite
    args: tuple[str, ...] = ()
    data: Mapping[str, bytes] = field(default_factory=dict)  # the scenario's own files
    patient: bool = True  # every test is run, however many have timed out

    @cached_property
    def files(self) -> dict[str, bytes]:
        """The suite and what it brings. Sources are UTF-8, however they were saved."""
        return {
            name: text_of(file)
            if name == self.suite.file or name.endswith(CODE)
            else content_of(file)
            for name, file in self.suite.files.items()
        }

    @cached_property
    def text(self) -> str:
        return decode(self.files[self.suite.file])

    @cached_property
    def _starts(self) -> dict[tuple[str, ...], int]:
        return {span.path: span.start for span in spans_in(self.suite.file, self.text)}

    def place_of(self, test: TestResult) -> int:
        """Where the test stands in the file. One that is not found there comes last."""
        plain = tuple(step.partition("[")[0] for step in test.path)
        found = (self._starts.get(path) for path in (test.path, plain, plain[:-1]))
        return next((start for start in found if start is not None), len(self.text))

    def wants(self, path: Sequence[str], title: str) -> bool:
        names = self.suite.tests
        return not names or any(is_named(path, title, name) for name in names)
