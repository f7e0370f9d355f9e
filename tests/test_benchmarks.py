"""That the benchmark runs, and that its floor does the grader's runs. No time is asserted."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]

# No headers, so that they compile at once. The first would prompt for ever at the end of input.
WORDCHAIN = """\
extern "C" int printf(const char*, ...);
extern "C" long read(int, void*, unsigned long);
int main() { for (char line[99];; read(0, line, 99)) printf("Two words: "); }
"""
HANGMAN = "int absent(); int main() { return absent(); }\n"


def bench(*arguments, code=0):
    command = [sys.executable, "-m", "benchmarks", *map(str, arguments)]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == code, done.stderr
    return done.stdout if code == 0 else done.stderr


def rows(printed):
    lines = [line.strip("| ").split(" | ") for line in printed.splitlines() if line[:1] == "|"]
    assert {len(cells) for cells in lines} == {7}
    return {cells[0]: cells[1:] for cells in lines[2:]}


@pytest.fixture
def given(tmp_path):
    (tmp_path / "group-01").mkdir()
    (tmp_path / "group-01/wordchain.cpp").write_text(WORDCHAIN)
    (tmp_path / "group-01/evilhangman.cpp").write_text(HANGMAN)
    return tmp_path


@pytest.mark.long
def test_a_given_class_is_measured_and_left_as_it_was(given):
    before = {path: path.read_bytes() for path in given.rglob("*.*")}
    printed = bench("cold", "changed", "--class", given)
    cold, hand_in, check, builds = rows(printed).items()
    assert cold[0] == "A cold class of 1, sandbox on"
    assert re.fullmatch(r"[\d.]+x / [\d.]+x", cold[1][3])
    assert re.search(r"has 2 sources and \d\d+ runs.*; 0 runs of it had to be cut off", printed)
    assert hand_in[0].startswith("One hand-in changed: 6 checks run")
    assert check[0] == "One check edited: 1 check run, 0 builds"
    assert [row[1][-1] for row in (hand_in, check, builds)] == ["yes"] * 3
    assert before == {path: path.read_bytes() for path in given.rglob("*.*")}


def test_the_peer_never_gets_other_peoples_code(given):
    assert "check50 has no sandbox" in bench("check50", "--class", given, code=2)


@pytest.mark.long
def test_every_row_is_taken():
    printed = bench("--size", 1, "--scale", 1, "--repeats", 1)
    assert len(rows(printed)) == 14
    assert "check50 passed 3 of its 6 checks" in printed
