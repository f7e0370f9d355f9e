"""Windows, imitated: a Python without the modules and calls that only Unix has."""

import subprocess
import sys

import pytest

from labgrader.cli import _COMMANDS, _RUNS_NO_CODE

WINDOWS = """
import os, select, shutil, signal, subprocess, sys
sys.modules.update(dict.fromkeys(["fcntl", "grp", "pty", "pwd", "resource", "termios", "tty"]))
for module, names in {
    os: "geteuid getuid fchown openpty uname O_NOFOLLOW O_NONBLOCK sched_getaffinity killpg",
    signal: "SIGBUS SIGHUP SIGKILL SIGUSR2 SIGPIPE",
    select: "poll",
}.items():
    for name in names.split():
        delattr(module, name)
os.environ["USERNAME"] = "assistant"
from labgrader.cli import main
for words in sys.argv[1:]:
    try:
        main(words.split(), "labgrader")
    except SystemExit as ended:
        print(f"{words}: status {ended.code}", flush=True)
"""


@pytest.fixture
def on_windows(tmp_path):
    def run(*commands):
        ran = subprocess.run(
            [sys.executable, "-c", WINDOWS, *commands], capture_output=True, text=True, cwd=tmp_path
        )
        assert ran.returncode == 0, ran.stderr
        return ran.stdout + ran.stderr

    return run


def test_commands_that_run_code_say_how_to_get_wsl(on_windows):
    others = [name for name in _COMMANDS if name not in _RUNS_NO_CODE]
    said = on_windows(*others)
    assert said.count("wsl --install") == said.count("status 3") == len(others) > 0


def test_a_class_that_was_graded_elsewhere_is_marked_and_exported(on_windows, tmp_path):
    (tmp_path / "lab").mkdir()
    (tmp_path / "lab/lab.yaml").write_text(
        "tasks: {t: {language: python, source: a.py, checks: {c: {expect: {number: 1}}}}}"
    )
    (tmp_path / "class/ada").mkdir(parents=True)
    (tmp_path / "class/ada/a.py").write_text("print(2)")
    grade = [sys.executable, "-m", "labgrader", "grade", "./lab", "class", "--out", "out"]
    subprocess.run([*grade, "--no-sandbox"], check=True, cwd=tmp_path, capture_output=True)
    commands = [f"{name} --help" for name in _RUNS_NO_CODE if name in _COMMANDS]
    commands += ["override out ada t/c pass --why fine", "export out --to csv --out grades.csv"]
    said = on_windows(*commands, "review out")
    assert said.count("status 0") == len(commands) + 1, said
    assert "ada" in (tmp_path / "grades.csv").read_text()
