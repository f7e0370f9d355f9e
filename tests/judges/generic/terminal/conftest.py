import shutil
import textwrap

import pytest

from labgrader.grading.lab import load_lab
from labgrader.grading.runner import CheckRunner, Conditions
from labgrader.languages.base import Bundle
from labgrader.sandbox import PYTHON, best_isolation

# A bare interpreter starts fastest, and these tests start it thousands of times.
BARE = shutil.which("python3", path="/usr/bin") or PYTHON
LAB = f"""\
languages:
  script: {{suffixes: .py, run: ["{BARE}", -I, -S, "{{source}}"]}}
tasks:
  task:
    language: script
    source: main.py
    limits: {{cpu: 1}}
    checks:
      check:
"""


@pytest.fixture
def language():
    return "script"


@pytest.fixture
def task_keys():
    return ""


@pytest.fixture
def lab_with(tmp_path, language, task_keys):
    def load(check):
        text = LAB.replace("language: script", f"language: {language}{task_keys}")
        text += textwrap.indent(textwrap.dedent(check), " " * 8)
        (tmp_path / "lab.yaml").write_text(text, encoding="utf-8")
        return load_lab(tmp_path)

    return load


@pytest.fixture
def outcome(lab_with):
    """What a check, given as YAML, makes of a Python program."""

    def bundle(code):
        return Bundle("main.py", {"main.py": textwrap.dedent(code).encode()})

    def run(check, program, model=None, seed=0):
        conditions = Conditions(best_isolation(), seed)
        source = (lambda: bundle(model)) if model else None
        with CheckRunner(lab_with(check), "task", bundle(program), conditions, source) as runner:
            return runner.run("check")

    return run


@pytest.fixture
def expect(outcome):
    def check(verdict, check, program, *said, **options):
        found = outcome(check, program, **options)
        assert found.verdict.value == verdict, found.summary
        assert all(text in found.summary for text in said), found.summary
        if verdict in ("fail", "review"):
            assert found.cause
            assert found.evidence.turns
        return found

    return check
