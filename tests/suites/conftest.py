import itertools
import textwrap

import pytest

from labgrader.grading.lab import load_lab
from tests.checking import check_one


@pytest.fixture
def write(tmp_path):
    def files(contents, folder="lab"):
        for name, content in contents.items():
            path = tmp_path / folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            is_text = isinstance(content, str)
            path.write_bytes(textwrap.dedent(content).encode() if is_text else content)
        return tmp_path / folder

    return files


@pytest.fixture
def lab(write):
    """Writes a lab with one task, `t`, whose checks are given as YAML in brackets."""

    def made(source, checks, files, task=""):
        language = {"py": "python", "h": "cpp"}.get(
            suffix := source.strip("'").split(".")[-1], suffix
        )
        lines = [f"language: {language}", f"source: {source}", "limits: {cpu: 1}", task, "checks:"]
        lines += [f"  {name}: {{{keys}}}" for name, keys in checks.items()]
        return write({"lab.yaml": "tasks:\n  t:\n    " + "\n    ".join(lines), **files})

    return made


@pytest.fixture
def grade(write, tmp_path):
    """The checks of a hand-in with these files, by their own names."""
    numbers = itertools.count()

    def checks(files, **options):
        folder = write(files, f"student-{next(numbers)}")
        result = check_one(load_lab(tmp_path / "lab"), folder, **options).result
        return {check.id.partition("/")[2]: check for check in result.checks}

    return checks


@pytest.fixture
def verdicts():
    return lambda check: {part.name: part.verdict.value for part in check.parts}
