from pathlib import Path

import pytest

from labgrader.grading.grader import Grader
from labgrader.grading.lab import load_lab
from labgrader.grading.runner import Conditions
from labgrader.grading.single import read_one
from labgrader.sandbox import best_isolation
from labgrader.store import FolderStore


@pytest.fixture
def with_quirks(tmp_path, tmp_path_factory):
    """Grade one of the two programs in submissions/. It is compiled once, whatever its quirks."""
    store = FolderStore(tmp_path_factory.getbasetemp() / "quirks")

    def grade(task, quirks, only=None, make_sure=False):
        (tmp_path / "lab.yaml").write_text(
            "extends: wordgames\n"
            f"tasks: {{{task}: {{files: {{quirks.cfg: {{text: '{quirks}'}}}}}}}}"
        )
        lab = load_lab(tmp_path)
        hand_in = read_one(lab, Path(__file__).with_name("submissions"), [task])
        only = only and [f"{task}/{check}" for check in only]
        conditions = Conditions(best_isolation(), store=store, make_sure=make_sure)
        result = Grader(lab, conditions).grade(hand_in, only=only)
        return {check.id.partition("/")[2]: check for check in result.result.checks}

    return grade
