"""A Mac, imitated: no /proc, no sandbox, no shim, and clang with libc++ under the name g++."""

import json
import os
import shutil
import subprocess
import sys

import pytest

ADDS = """
#include <bits/stdc++.h>
int main() {
    int a, b, more;
    std::ifstream("res/more.txt") >> more;
    std::cin >> a >> b;
    std::vector<char> narrowed{a};
    std::random_shuffle(narrowed.begin(), narrowed.end());
    PAUSE;
    std::cout << a SIGN b + more << std::endl;
    std::cin >> a;
}
"""
# struct proc_taskinfo, and Apple silicon's tick of 125/3 ns.
LIBPROC = """
#include <stdint.h>
struct info { uint64_t mapped, resident, user, system, a, b; int32_t c[9], threads, running, d; };
int proc_pidinfo(int pid, int flavor, uint64_t arg, struct info *info, int size) {
    *info = (struct info){.resident = 4096, .user = 36000000, .system = 12000000, .running = 1};
    return pid == 7 && flavor == 4 && size == sizeof *info ? size : 0;
}
int mach_timebase_info(uint32_t *tick) { return tick[0] = 125, tick[1] = 3, 0; }
"""


@pytest.fixture
def on_a_mac(machine):
    if subprocess.run(["unshare", "--mount", "true"], capture_output=True).returncode:
        pytest.skip("needs root, to hide /proc")
    if not shutil.which("clang++"):
        pytest.skip("needs clang")
    machine.script("mac/bin/g++", f'exec {shutil.which("clang++")} -stdlib=libc++ "$@"')
    machine.write("lab/more.txt", "0")
    machine.lab("cpp", "a.cpp", files={"more.txt": "more.txt"})

    def check(source):
        machine.write("work/a.cpp", source)
        hidden = f'mount -t tmpfs none /proc; PATH={machine.root}/mac/bin; exec "$@"'
        command = [sys.executable, "-m", "labgrader", "check", "./lab", "work", "--json", "r.json"]
        subprocess.run(
            ["unshare", "--mount", "sh", "-c", hidden, "sh", *command],
            cwd=machine.root,
            env={**os.environ, "LABGRADER_SHIM": "none"},
            capture_output=True,
        )
        return json.loads((machine.root / "r.json").read_text())["checks"][0]

    return check


@pytest.mark.long
@pytest.mark.parametrize(
    ("sign", "pause", "verdict"),
    [
        ("+", "", "pass"),
        ("*", "", "fail"),
        ("+", "std::this_thread::sleep_for(std::chrono::seconds(1))", "review"),
    ],
)
def test_a_program_written_for_gcc(on_a_mac, sign, pause, verdict):
    found = on_a_mac(ADDS.replace("SIGN", sign).replace("PAUSE", pause))
    assert found["verdict"] == verdict, found["summary"]
    assert "ended by silence" in " ".join(found["notes"])


def test_what_libproc_tells_is_read(machine):
    library = machine.root / "libproc.so"
    subprocess.run(
        ["gcc", "-xc", "-shared", "-o", library, "-"], input=LIBPROC.encode(), check=True
    )
    asking = "from labgrader.sandbox.inside.macos import usage; print(usage(7), usage(8))"
    said = subprocess.check_output(
        [sys.executable, "-c", asking], env={**os.environ, "LD_PRELOAD": str(library)}, text=True
    )
    assert said == "(2.0, 4096, True) (0, 0, False)\n"
