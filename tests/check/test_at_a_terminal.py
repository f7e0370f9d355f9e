"""`check` as a student uses it: watching, coverage, colour and the command to paste."""

import os
import subprocess
import sys

import pexpect
import pytest

CHECK = ["-m", "labgrader", "check", "lab", "work"]


def on_a_terminal(*options, **variables):
    env = {**os.environ, "TERM": "xterm", **variables}
    return pexpect.spawn(sys.executable, [*CHECK, *options], env=env, encoding="utf-8", timeout=90)


def test_watch_follows_a_save_by_renaming_and_ends_on_ctrl_c(write):
    write("work/main.py", "print(input())")
    with on_a_terminal("--watch", "--json", "work/r.json") as terminal:
        terminal.expect("Waiting for a save")
        assert "Score 1 of 4" in terminal.before
        write("work/main.py.new", "print(2 * int(input()))")
        os.replace("work/main.py.new", "work/main.py")
        terminal.expect("Waiting for a save")
        assert "Score 4 of 4" in terminal.before
        terminal.sendintr()
        assert "Traceback" not in terminal.read()
        assert terminal.wait() == 0


def test_a_save_during_a_run_is_not_lost_though_a_log_keeps_growing(check, write):
    with on_a_terminal("--watch") as terminal:
        terminal.expect("Checking")
        write("work/main.py", "print(0)")
        for size in range(600):
            write("work/log", "x" * size)
            if terminal.expect(["Score [01] of 4", pexpect.TIMEOUT], timeout=0.1) == 0:
                break
        assert terminal.after is not pexpect.TIMEOUT


def test_colour_follows_no_color_and_pipes(check):
    for variables, coloured in (({}, True), ({"NO_COLOR": "1"}, False)):
        with on_a_terminal(**variables) as terminal:
            assert ("\x1b[32m" in terminal.read()) is coloured
    assert "\x1b" not in check()


def test_the_replay_command_can_be_pasted_anywhere(check, monkeypatch, tmp_path):
    odd = "-it's $(my) läb *"
    os.rename("work", odd)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / odd / ".cache"))
    monkeypatch.setenv("PATH", os.defpath)
    command = check(path=f"./{odd}").split("Replay: ")[1].splitlines()[0]
    check("--seed", "1", path=f"./{odd}")
    done = subprocess.run(command, shell=True, cwd="lab", capture_output=True, text=True)
    assert "typed: 7\n  | 14" in done.stdout, done.stderr


def test_a_cache_that_cannot_be_written_costs_only_the_replay(check, write, monkeypatch, tmp_path):
    write("file", "")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "file"))
    shown = check()
    assert "Score 4 of 4" in shown and "Replay" not in shown


@pytest.mark.parametrize(
    ("language", "name", "source"),
    [
        ("python", "a.py", "n = int(input())\nif n < 0:\n    n = -n\nprint(2 * n)\ninput()\n"),
        (
            "cpp",
            "a.cpp",
            '#include <stdio.h>\nint main() { int n; scanf("%d", &n); if (n < 0)\n    n = -n;\n'
            'printf("%d\\n", 2 * n); }\n',
        ),
    ],
    ids=["python", "cpp"],
)
def test_coverage_shows_the_line_that_no_check_ran(check, write, language, name, source):
    task = (
        f"language: {language}, source: {name}, checks: {{c: {{send: 2, expect: {{number: 4}}}}}}"
    )
    write("lab/lab.yaml", f"tasks: {{t: {{{task}}}}}")
    write(f"work/{name}", source)
    assert f"{name}: no check ran 1 line\n      3 |     n = -n" in check("--coverage")


def test_coverage_says_why_there_is_none(check, write):
    write("work/main.py", "print(")
    assert "t: not measured, since its checks did not" in check("--coverage", status=1)
    write(
        "lab/lab.yaml",
        """
        languages: {shell: {suffixes: .sh, run: [sh, "{source}"]}}
        tasks: {t: {language: shell, source: a.sh, checks: {c: {expect: exit}}}}
        """,
    )
    write("work/a.sh", "true")
    assert "no coverage for shell" in check("--coverage")
