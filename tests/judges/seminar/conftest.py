import textwrap

import pytest

from labgrader.grading.grader import Grader
from labgrader.grading.handin import HandIn, MemoryTree, choose_sources
from labgrader.grading.lab import load_lab
from labgrader.grading.runner import Conditions
from labgrader.results import Result
from labgrader.sandbox import best_isolation


@pytest.fixture(scope="session")
def seminar():
    """Grade some files, or the text of one, on a task or a check of the seminar."""
    lab = load_lab("seminar")
    grader = Grader(lab, Conditions(best_isolation()))

    def run(wanted, files):
        files = files if isinstance(files, dict) else {"lab.py": files}
        tree = MemoryTree({n: textwrap.dedent(t).lstrip("\n").encode() for n, t in files.items()})
        task, _, check = wanted.partition("/")
        header = Result(lab="seminar", submission="Student A", checks=())
        hand_in = HandIn(header, choose_sources(lab, tree, [task]))
        checks = grader.grade(hand_in, only=[wanted] if check else None).result.checks
        return checks[0] if check else checks

    return run
