import itertools
import textwrap

import pytest

from labgrader.grading.grader import Grader
from labgrader.grading.lab import load_lab
from labgrader.grading.runner import Conditions
from labgrader.grading.single import read_one
from labgrader.languages.base import BuildMode
from labgrader.sandbox import best_isolation


class Graded(dict):
    """The checks by name, with the grader and the hand-in that gave them."""

    @property
    def verdicts(self):
        return {name: check.verdict.value for name, check in self.items()}


@pytest.fixture
def grade(tmp_path):
    """Grade some files, or the text of lab.py, on a Python task with these checks."""
    numbers = itertools.count()

    def run(checks, files, source="lab.py", mode=BuildMode.NORMAL, isolation=None):
        folder = tmp_path / str(next(numbers))
        (folder / "lab").mkdir(parents=True)
        (folder / "work").mkdir()
        (folder / "lab/lab.yaml").write_text(
            f"tasks:\n  t:\n    language: python\n    source: '{source}'\n"
            "    limits: {cpu: 0.4, output: 0.05, memory: 200}\n    checks:\n"
            + textwrap.indent(textwrap.dedent(checks), " " * 6)
        )
        for name, content in (files if isinstance(files, dict) else {"lab.py": files}).items():
            path = folder / "work" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            is_text = isinstance(content, str)
            path.write_bytes(textwrap.dedent(content).lstrip("\n").encode() if is_text else content)
        lab = load_lab(folder / "lab")
        grader = Grader(lab, Conditions(isolation or best_isolation(), mode=mode))
        hand_in = read_one(lab, folder / "work")
        graded = grader.grade(hand_in)
        found = Graded({check.id.removeprefix("t/"): check for check in graded.result.checks})
        found.grader, found.hand_in, found.uncovered = grader, hand_in, graded.uncovered
        return found

    return run
