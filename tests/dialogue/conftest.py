import contextlib
import shutil
import textwrap

import pytest

from labgrader.grading.lab import load_lab
from labgrader.grading.runner import CheckRunner, Conditions
from labgrader.languages.base import Bundle
from labgrader.sandbox import best_isolation


@pytest.fixture
def runner_for(tmp_path):
    """A runner for a Python program, in a lab with the given files or in a lab's folder."""
    with contextlib.ExitStack() as stack:

        def make(lab, program):
            if isinstance(lab, dict):
                shutil.rmtree(tmp_path / "lab", ignore_errors=True)
                (tmp_path / "lab").mkdir()
                for name, text in lab.items():
                    (tmp_path / "lab" / name).write_text(textwrap.dedent(text), encoding="utf-8")
            loaded = load_lab(tmp_path / "lab" if isinstance(lab, dict) else lab)
            bundle = Bundle("main.py", {"main.py": textwrap.dedent(program).encode()})
            task = next(iter(loaded.tasks))
            runner = CheckRunner(loaded, task, bundle, Conditions(best_isolation()))
            runner.checks = list(loaded.tasks[task].checks)
            return stack.enter_context(runner)

        yield make
