import os
import re
import shlex
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).parents[2]
MANUAL = (ROOT / "docs/ci.md").read_text(encoding="utf-8")


@pytest.fixture(autouse=True)
def _only_our_plugin(monkeypatch):
    """Loaded by its entry point's name. Other plugins take most of pytest's time to start."""
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    monkeypatch.setenv("PYTEST_ADDOPTS", "-p labgrader")


def run(*words, status):
    done = subprocess.run([sys.executable, "-m", "pytest", *words], capture_output=True, text=True)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


def outcomes(*options, status):
    shown = run("--lab", "lab", "--submission", "work", "-v", *options, status=status)
    return dict(re.findall(r"^\S+::(\S+) ([A-Z]+)", shown, re.MULTILINE)), shown


def test_each_verdict_has_its_outcome_and_hidden_checks_are_absent(write, undecided):
    write("lab/lab.yaml", Path("lab/lab.yaml").read_text() + "      h: {hidden: yes, expect: exit}")
    write("work/main.py", "print(input(), '##[error]')")
    write("work/test_own.py", "def test_own(): pass")
    found, shown = outcomes("-rs", status=1)
    assert found == {
        "t/build": "PASSED",
        "t/double": "FAILED",
        "t/large": "SKIPPED",
        "t/style": "XFAIL",
        "t/unsure": "SKIPPED",
        "t/broken": "ERROR",
    }
    assert "typed: 21" in shown and "t/unsure: review: Look at it." in shown
    assert "##[" not in shown


def test_only_the_chosen_checks_run(write, add_checks):
    write(
        "lab/judge.py",
        """
        from labgrader.api import Trial, judge

        @judge
        def marks(trial: Trial) -> None:
            open("ran", "w").close()
        """,
    )
    add_checks("first: {expect: marks}", "second: {expect: builds}")
    assert outcomes("-k", "second", status=0)[0] == {"t/second": "PASSED"}
    assert not Path("ran").exists()
    assert outcomes("lab/lab.yaml::t/first", status=0)[0] == {"t/first": "PASSED"}
    assert Path("ran").exists()


def test_a_check_is_not_green_because_what_it_needs_was_left_out(write, undecided):
    write("work/main.py", "print(input())")
    found, shown = outcomes("-k", "large or unsure", "--lab-strict", status=1)
    assert found == {"t/large": "FAILED", "t/unsure": "FAILED"} and "Hint: Multiply." in shown


def test_one_fault_fails_one_test_also_on_two_workers(write):
    write("work/main.py", "print(")
    write("own/test_own.py", "def test_own(): pass")
    shown = run("-p", "xdist", "-n2", "--lab=lab", "--submission=work", "own", status=1)
    assert "1 failed, 1 passed, 3 skipped" in shown


def test_bad_usage_is_told_in_words():
    assert "no such lab" in run("--lab=absent", status=4)


def test_without_the_option_it_imports_nothing_more(write):
    write(
        "test_own.py",
        """
        import sys

        def test_own():
            ours = {name for name in sys.modules if name.startswith(("labgrader", "pydantic"))}
            assert ours == {"labgrader", "labgrader.pytest_plugin"}
        """,
    )
    run("test_own.py", status=0)


@pytest.mark.long
def test_the_manuals_commands_work(monkeypatch):
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    Path("reference").symlink_to(ROOT / "reference")
    for command in re.findall(r"^```sh\n(.*)\n```", MANUAL, re.MULTILINE):
        shown = subprocess.run(shlex.split(command), check=True, capture_output=True).stdout
    assert b"1 passed" in shown and Path("result.json").exists()
    assert "1 passed" in run(*shlex.split(command)[1:3], "seminar::sort/sorts", status=0)

    job = yaml.safe_load(re.search(r"```yaml\n(.*?)```", MANUAL, re.DOTALL)[1])["check"]
    assert subprocess.run(job["script"][0], shell=True, cwd="work", capture_output=True).returncode
    assert "<failure" in Path("work", job["artifacts"]["reports"]["junit"]).read_text()
