import itertools
import textwrap

import pytest

from labgrader.grading.grader import Grader
from labgrader.grading.lab import load_lab
from labgrader.grading.runner import Conditions
from labgrader.grading.single import read_one
from labgrader.languages.base import BuildMode
from labgrader.sandbox import best_isolation

LANGUAGES = {"py": "python", "c": "c", "cpp": "cpp", "h": "cpp", "java": "java", "hs": "haskell"}


class Graded(dict):
    """The checks by name, with what gave them."""

    @property
    def others(self):
        """The checks that do not pass, each with its verdict and summary."""
        said = {name: f"{check.verdict.value}: {check.summary}" for name, check in self.items()}
        return {name: text for name, text in said.items() if not text.startswith("pass")}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        data = text if isinstance(text, bytes) else textwrap.dedent(text).lstrip("\n").encode()
        (folder / name).write_bytes(data)


@pytest.fixture(scope="session")
def grade(tmp_path_factory):
    """Grade files on a task with these checks. The first file is the task's source."""
    top, numbers, store = tmp_path_factory.mktemp("labs"), itertools.count(), {}

    def run(checks, files, task="", lab_files=None, head="", language="", mode=BuildMode.NORMAL):
        folder, source = top / str(next(numbers)), next(iter(files)).rpartition("/")[2]
        spec = (
            f"{textwrap.dedent(head)}\ntasks:\n  t:\n    source: {source}\n    {task}\n"
            f"    language: {language or LANGUAGES[source.rpartition('.')[2]]}\n    checks:\n"
            + textwrap.indent(textwrap.dedent(checks), " " * 6)
        )
        write(folder / "lab", {"lab.yaml": spec, **(lab_files or {})})
        write(folder / "work", files)
        lab = load_lab(folder / "lab")
        grader = Grader(lab, Conditions(best_isolation(), store=store, mode=mode))
        hand_in = read_one(lab, folder / "work")
        graded = grader.grade(hand_in)
        found = Graded({check.id.removeprefix("t/"): check for check in graded.result.checks})
        found.grader, found.hand_in, found.uncovered = grader, hand_in, graded.uncovered
        found.result, found.folder = graded.result, folder
        return found

    return run
