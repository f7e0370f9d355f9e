"""A fault of the machine gives `error`, which is not cached. A student's fault still fails."""

import os
import shutil
import subprocess
import sys

import pytest

from labgrader.languages.cpp import toolchain
from labgrader.sandbox import best_isolation

CPP = '#include <cstdio>\nint main() { int a, b; scanf("%d %d", &a, &b); printf("%d", a + b); }'
SH = "read a; read b; echo $((a + b))"
BUILT = {"toy": {"suffixes": ".toy", "build": ["toyc", "{source}"], "run": ["sh", "{app}/made"]}}
RUN = {"toy": {"suffixes": ".toy", "run": ["toy", "{source}"]}}


def test_a_compiler_that_breaks_and_is_mended_leaves_no_fail(machine):
    machine.lab("cpp", "a.cpp")
    sound = machine.write("gcc/sound", "")
    lacking = f"[ -e {sound} ] || {{ echo 'a.cpp:1:1: error: broken'; exit 1; }}"
    machine.script("gcc/bin/g++", f'{lacking}\nexec {shutil.which("g++")} "$@"')
    machine.first_on_path("gcc/bin")
    assert machine.check("int main( {").verdict == "fail"
    sound.unlink()
    broken = machine.check(CPP)
    assert broken.verdict == "error" and "known to be right does not build" in broken.summary
    assert machine.doctor()[0] == 3
    sound.touch()
    assert machine.check(CPP).verdict == "pass"


def test_a_damaged_shim_is_made_again(machine):
    machine.script("gcc/bin/g++", f'exec {shutil.which("g++")} "$@"')
    machine.first_on_path("gcc/bin")
    path = toolchain.shim(best_isolation(), False)[0]
    size = os.path.getsize(path)
    os.truncate(path, 300)
    assert os.path.getsize(toolchain.shim(best_isolation(), False)[0]) == size
    shutil.rmtree(toolchain.cache_folder())


@pytest.mark.parametrize("has_model", [True, False])
def test_a_labs_own_compiler_that_refuses_everything(machine, has_model):
    machine.lab("toy", "a.toy", BUILT)
    if has_model:
        machine.write("lab/reference/a.toy", f"{SH} # the model")
    database = machine.root / "toy/database"
    compiler = f'[ -e {database} ] || {{ echo no database; exit 1; }}\ngrep -q bad "$1" && echo bad'
    machine.script("toy/bin/toyc", f'{compiler} && exit 1\ncp "$1" made')
    machine.first_on_path("toy/bin")
    assert machine.check(SH).verdict == "error"
    assert machine.doctor()[0] == (3 if has_model else 0)
    database.touch()
    assert [machine.check(text).verdict for text in (SH, "bad", "exit 127")] == [
        *("pass", "fail", "fail")
    ]


@pytest.mark.parametrize(("has_model", "status"), [(True, 1), (True, 127), (False, 127)])
def test_a_labs_own_interpreter_that_cannot_start(machine, has_model, status):
    machine.lab("toy", "a.toy", RUN)
    if has_model:
        machine.write("lab/reference/a.toy", f"{SH} # the model")
    machine.script("toy/bin/toy", f"echo no runtime; exit {status}")
    machine.first_on_path("toy/bin")
    found = machine.check(SH)
    assert found.verdict == "error" and "no runtime" in found.summary


def test_limits_that_no_program_can_meet_are_the_labs_fault(machine):
    machine.lab("prolog", "a.pl", limits={"memory": 4})
    found = machine.check("main :- read_line_to_string(user_input, _), writeln(42).")
    assert found.verdict == "error" and "Raise the task's `limits`" in found.summary


@pytest.mark.parametrize(
    ("language", "source", "text"),
    [
        ("python", "a.py", "import os; os.kill(os.getpid(), 9)"),
        ("prolog", "a.pl", "a :- current_prolog_flag(pid, P), process_kill(P, kill)."),
    ],
)
def test_a_kill_is_an_error(machine, language, source, text):
    asked = {"checks": {"c": {"query": "a", "expect": "succeeds"}}} if language == "prolog" else {}
    machine.lab(language, source, **asked)
    found = machine.check(text)
    assert found.verdict == "error" and "killed from outside" in found.summary


def test_a_full_disk_is_an_error_until_there_is_room(machine):
    if subprocess.run(["unshare", "--mount", "true"], capture_output=True).returncode:
        pytest.skip("needs root, to mount a small disk")
    machine.lab("python", "a.py")
    quietly = "try: open('big', 'w').write('x' * 6_000_000)\nexcept OSError: exit()"
    machine.write("work/a.py", f"{quietly}\nprint(int(input()) + int(input()))")
    check = f"{sys.executable} -m labgrader check ./lab work; echo status $?"
    script = f"mkdir disk; mount -t tmpfs -o size=5m,mode=1777 tmpfs disk; {check}"
    said = subprocess.check_output(
        ["unshare", "--mount", "sh", "-c", f"{script}; mount -o remount,size=20m disk; {check}"],
        cwd=machine.root,
        env={**os.environ, "TMPDIR": f"{machine.root}/disk", "LABGRADER_SANDBOX": "none"},
        text=True,
    )
    full, roomy = " ".join(said.split()).split("status 3")
    assert "disk is full" in full and roomy.endswith("status 0")
