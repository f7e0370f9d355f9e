import itertools

import pytest

from labgrader.grading.grader import Grader
from labgrader.grading.lab import load_lab
from labgrader.grading.runner import Conditions
from labgrader.grading.single import read_one
from labgrader.sandbox import best_isolation

SUM = "sum: {send: [12, 30], expect: {number: 42}}"


class Graded:
    """A hand-in and its lab. Nothing is graded until it is asked for."""

    def __init__(self, folder, store):
        self.lab = load_lab(folder / "lab")
        self.grader = Grader(self.lab, Conditions(best_isolation(), store=store))
        self.hand_in = read_one(self.lab, folder / "work")
        self._result = None

    @property
    def result(self):
        self._result = self._result or self.grader.grade(self.hand_in).result
        return self._result

    @property
    def check(self):
        return self.result.checks[0]

    @property
    def verdicts(self):
        return " ".join(check.verdict.value for check in self.result.checks)

    @property
    def bundle(self):
        return self.hand_in.choices["t"].bundles[0]

    def runner(self):
        return self.grader.runner("t", self.bundle)


@pytest.fixture
def handed_in(tmp_path):
    """Some files, for a lab with the task `t`. `task` and `more` are lines of its YAML."""
    numbers = itertools.count()

    def make(language, source, files, task="", checks=SUM, lab=None, more="", store=None):
        folder = tmp_path / str(next(numbers))
        keys = f"language: {language}, source: {source}, {task + ',' if task else ''}"
        spec = f"tasks:\n  t: {{{keys} checks: {{{checks}}}}}\n{more}"
        for root, contents in (("lab", {"lab.yaml": spec, **(lab or {})}), ("work", files)):
            for name, content in contents.items():
                path = folder / root / name
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content.encode() if isinstance(content, str) else content)
        return Graded(folder, {} if store is None else store)

    return make
