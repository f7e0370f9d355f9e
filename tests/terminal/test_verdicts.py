"""Hard programs, all the way through `labgrader check`."""

import json
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from labgrader.sandbox import Launch, Limits, run


@pytest.mark.parametrize("prompt", [":", "printf 'Word: '", "echo Word"])
def test_prompts_do_not_matter(check, prompt):
    assert check(f"{prompt}; read w; echo $w$w", {"holds": "abab"}, "ab").verdict == "pass"


def test_a_mistake_far_into_a_line_is_shown(check):
    wrong = "a" * 149 + "X" + "a" * 50
    result = check(f"echo {wrong}", {"holds": "a" * 200})
    assert result.verdict == "fail" and f"| {wrong}" in result.shown


def test_a_fail_shows_its_input_and_a_command_that_replays_it(check):
    result = check("read w; echo no", {"holds": "yes"}, " cat ")
    assert 'typed: " cat "' in result.shown and result.exit == 1
    command = result.shown.partition("Replay: ")[2].split("\n")[0]
    again = subprocess.run(command, shell=True, capture_output=True, text=True).stdout
    assert 'typed: " cat "' in again and "Now: fail" in again


def test_wanting_one_more_line_is_no_time_out(check):
    result = check("read a; read b", "ends", "x", idle=600)
    assert (result.verdict, result.summary) == ("fail", "The program waited for more input.")


@pytest.mark.parametrize("reply", [":", "echo ok"])
def test_fifty_inputs_without_a_new_reply_are_no_endless_loop(check, reply):
    script = f"while read w; do [ $w = q ] && echo bye || {reply}; done"
    assert check(script, {"holds": "bye"}, ["x"] * 50 + ["q"]).verdict == "pass"


def test_a_crash_at_the_end_of_input_does_not_hide_the_wrong_answer(check):
    result = check("read w; echo no; read w; kill -SEGV $$", {"holds_then_ends": "yes"}, "x")
    assert (result.verdict, result.cause) == ("fail", "wrong answer")


def test_odd_bytes_are_judged_and_leave_every_report_valid(check):
    script = r"printf '\377\376 \345 a\0b \013\014\033[31m]]>< \302\233 \357\277\277'"
    assert check(script, {"holds": "å ab"}).verdict == "pass"
    result = check(script, {"holds": "absent"})
    assert "ÿþ å ab" in result.evidence["turns"][0]["printed"]
    assert "]]><" in ElementTree.fromstring(result.junit.encode()).find(".//failure").text
    for report in (result.json, result.junit, result.shown):
        assert not any(sign in report for sign in ("\0", "\\u0000", "\x1b", "\x0b", "\x9b"))


def test_five_megabytes_of_errors_are_cut_with_a_count(check):
    result = check("(echo first; seq 730000; echo last) >&2", {"holds": "absent"})
    printed = result.evidence["turns"][0]["printed"]
    assert printed.startswith("first") and printed.endswith("last\n")
    assert "characters cut" in printed and len(result.json) < 20_000


def test_an_answer_among_100_000_debug_lines(check):
    result = check("seq 50000; echo answer; seq 50000", {"holds": "answer"})
    assert result.verdict == "pass" and len(result.json + result.shown) < 5000


@pytest.mark.parametrize(
    ("script", "limits", "verdict"),
    [
        ("yes '' | head -c 3000000", {"output": 1}, "output limit"),
        ("sleep 1000", {"idle": 0.1}, "wall-clock limit"),
        (
            "for i in $(seq 9999); do for j in $(seq 999); do :; done; done",
            {"cpu": 0.1},
            "time limit",
        ),
        ("head -c 99000000 /dev/zero | tail", {"memory": 32}, "memory limit"),
        ("for i in $(seq 30); do sleep 9 & done", {"processes": 8}, "process limit"),
        ("head -c 3000000 /dev/zero >file", {"disk": 1}, "disk limit"),
    ],
)
def test_each_limit_has_its_own_words(check, script, limits, verdict):
    result = check(script, {"holds": "x"}, **limits)
    assert result.verdict == "fail" and result.summary.endswith(f"({verdict}).")


def test_children_that_keep_the_terminal_do_not_hold_us_up(check):
    assert check("sleep 1000 & setsid sleep 1000 & echo x", "ends", idle=600).verdict == "pass"


def test_a_judge_that_raises_gives_no_pass(check):
    result = check("echo x", "broken")
    assert (result.verdict, result.points, result.exit) == ("error", 0, 3)


def test_a_build_has_limits_of_its_own(check):
    source = '#include <iostream>\n#include <cstdio>\nint main() { std::puts("built"); }'
    result = check(source, {"holds": "built"}, language="cpp", cpu=0.1, memory=16, disk=1)
    assert result.verdict == "pass"


def test_a_sanitizer_starts_under_the_memory_limit(box, tmp_path):
    (tmp_path / "a.c").write_text('int puts(const char *); int main() { puts("ran"); }')
    subprocess.run(["gcc", "-fsanitize=address", "a.c"], cwd=tmp_path, check=True)
    box.put({"a.out": (tmp_path / "a.out").read_bytes()})
    launch = Launch(
        ["../app/a.out"], Limits(memory=256, sparse=True), env={"ASAN_OPTIONS": "detect_leaks=0"}
    )
    assert run(box, launch).text == "ran\n"


FLOODS = {
    "undecodable": r"\360\237\230\200a\377",
    "colour": r"\360\237\230\200\033[m\033[m",
    "backspaces": r"\360\237\230\200ab\b",
    "nul": r"\360\237\230\200\0ab\0ab\0",
}
MEASURED = """
import atexit, sys
from labgrader.cli import main
atexit.register(lambda: print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0]))
main(sys.argv[1:])
"""


@pytest.mark.long
@pytest.mark.parametrize("flood", FLOODS)
def test_the_graders_memory_stays_under_300_mb(write_lab, tmp_path, flood):
    """Just under the output limit at every turn, in characters that take four bytes to hold."""
    script = f"printf '{FLOODS[flood]}' >a; for i in $(seq 21); do cat a a >b; mv b a; done\n"
    script += "read w; while head -c 8380000 a && read w; do :; done"
    arguments = write_lab(script, {"holds": "absent"}, ["x", "y"])
    ran = subprocess.run([sys.executable, "-c", MEASURED, *arguments], capture_output=True)
    assert json.loads((tmp_path / "r.json").read_bytes())["checks"][0]["cause"] == "wrong answer"
    assert int(ran.stdout.split()[-1]) < 300 * 1024
