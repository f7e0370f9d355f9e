"""Labs of one check, on machines that the tests set up."""

import json
import os
import shutil
import tempfile
from pathlib import Path
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from labgrader.cli import main


class Workplace:
    """A folder that the sandbox's user can reach, with a lab, a hand-in and tools."""

    def __init__(self, root, monkeypatch):
        self.root, self._patch = root, monkeypatch

    def write(self, path, text):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
        return file

    def script(self, path, body):
        file = self.write(path, f"#!/bin/sh\n{body}\n")
        file.chmod(0o755)
        return file

    def first_on_path(self, folder):
        self._patch.setenv("PATH", f"{self.root / folder}:{os.environ['PATH']}")

    def lab(self, language, source, languages=None, **task):
        check = {"send": [12, 30], "expect": {"number": 42}}
        task = {"language": language, "source": source, "checks": {"sum": check}, **task}
        self.write("lab/lab.yaml", json.dumps({"languages": languages or {}, "tasks": {"t": task}}))
        self._source = source

    def labgrader(self, *words):
        return CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)

    def check(self, text):
        """The check's entry in the result."""
        self.write(f"work/{self._source}", text)
        result = self.root / "result.json"
        ran = self.labgrader("check", self.root / "lab", self.root / "work", "--json", result)
        assert result.exists(), ran.output
        return SimpleNamespace(**json.loads(result.read_text())["checks"][0])

    def doctor(self):
        ran = self.labgrader("doctor", self.root / "lab")
        return ran.exit_code, " ".join(ran.output.split())


@pytest.fixture
def machine(monkeypatch):
    root = Path(tempfile.mkdtemp(dir="/tmp"))
    root.chmod(0o755)
    monkeypatch.setenv("XDG_CACHE_HOME", str(root / "cache"))
    yield Workplace(root, monkeypatch)
    shutil.rmtree(root)
