import importlib.util
import os
import tempfile
from pathlib import Path

import pytest
from click.testing import CliRunner

from labgrader.cli import main


def doctor(*words, status=0):
    result = CliRunner().invoke(main, ["doctor", *words], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return " ".join(result.output.split())


@pytest.fixture
def bare_path(monkeypatch):
    with tempfile.TemporaryDirectory(dir="/tmp") as name:
        (folder := Path(name)).chmod(0o755)
        monkeypatch.setenv("PATH", name)
        monkeypatch.setenv("LABGRADER_SANDBOX", "none")

        def add(name, body=""):
            (folder / name).write_text(f"#!/bin/sh\n{body}\n")
            (folder / name).chmod(0o755)

        yield add


def test_a_lab_that_can_be_graded():
    said = doctor("crossword")
    for part in ("/proc tells", "SWI-Prolog version", "crossword can be graded"):
        assert part in said
    assert "To install" not in said


@pytest.mark.long
def test_a_complete_machine():
    said = doctor()
    for part in ("/proc tells", "SWI-Prolog version", "javac", "wordgames can be graded"):
        assert part in said
    assert "To install" not in said


def test_the_quiet_fallback_is_told(monkeypatch):
    monkeypatch.setenv("LABGRADER_TURNS", "quiet")
    assert "silence ends a turn" in doctor("seminar")


def test_missing_tools_give_one_line(bare_path, monkeypatch):
    bare_path("pacman")
    monkeypatch.setattr("labgrader.kit.tools.is_root", lambda: False)
    said = doctor(status=3)
    assert "sandbox none, so check only code that you trust" in said
    assert "seminar can be graded wordgames cannot be graded without cpp" in said
    assert said.endswith(
        "sudo pacman -S --needed --noconfirm gcc swi-prolog jdk-openjdk ghc bubblewrap"
    )
    assert "cpp" not in doctor("seminar")


def test_a_tool_that_does_not_start_is_not_counted(bare_path):
    bare_path("swipl", "echo no library; exit 127")
    assert "did not start: no library" in doctor("crossword", status=3)


def test_a_labs_own_language(bare_path, tmp_path):
    (tmp_path / "lab.yaml").write_text(
        "languages: {odd: {suffixes: .odd, run: [oddrun, '{source}']}}\n"
        "tasks: {t: {language: odd, source: a.odd, checks: {c: {expect: exit}}}}"
    )
    bare_path("apt-get")
    assert "install oddrun by hand" in doctor(os.fspath(tmp_path), status=3)
    bare_path("oddrun")
    assert "can be graded" in doctor(os.fspath(tmp_path))


def test_what_suites_and_judges_need_is_named(bare_path, monkeypatch):
    bare_path("apt-get")
    monkeypatch.setattr("labgrader.suites.tools._JARS", Path("/nowhere"))
    examples = Path(__file__).parents[2] / "examples"
    assert doctor(f"{examples}/junit-suite", status=3).endswith("headless junit5 bubblewrap")
    assert "without cpp and valgrind" in doctor(f"{examples}/stack", status=3)


def test_an_extra_is_installed_by_its_own_packages_name(bare_path, monkeypatch):
    find = importlib.util.find_spec
    monkeypatch.setattr(
        importlib.util, "find_spec", lambda name: None if name == "distributed" else find(name)
    )
    assert "-m pip install 'distributed>=" in doctor(status=3)
