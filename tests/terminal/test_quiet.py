"""Where /proc does not tell, silence ends a turn. That must never cost a right program a fail."""

import pytest

ECHO = "while read w; do echo $w; done"
# The kernel then keeps from the launcher what the program waits for.
UNTELLING = """
#include <poll.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <unistd.h>
int main() {
    prctl(PR_SET_DUMPABLE, 0);
    for (char word[99]; scanf("%98s", word) == 1;) ANSWER;
}
"""


@pytest.fixture
def quiet(check, monkeypatch):
    monkeypatch.setenv("LABGRADER_TURNS", "quiet")
    return check


def test_a_right_program_passes_and_the_result_says_how(quiet):
    result = quiet(ECHO, "answers_each")
    assert result.verdict == "pass" and "ended by silence" in result.notes[0]


def test_computing_is_not_silence(quiet):
    script = "while read w; do for i in $(seq 20000); do :; done; echo $w; done"
    assert quiet(script, "answers_each").verdict == "pass"


@pytest.mark.parametrize(
    "script",
    [
        "while read w; do echo no; done",
        "while read w; do :; done",
        "read w; kill -SEGV $$",
        "sleep 1000",
    ],
    ids=["wrong", "silent", "crashes", "hangs"],
)
def test_a_wrong_program_still_fails(quiet, script):
    assert quiet(script, "answers_each", idle=0.3).verdict == "fail"


@pytest.mark.parametrize("pause", [0.3, pytest.param(4, marks=pytest.mark.long)])
def test_a_right_program_that_pauses_before_it_answers_is_for_a_person(quiet, pause):
    result = quiet(f"read w; sleep {pause}; echo $w; read w", {"holds": "ab"}, "ab")
    assert (result.verdict, result.cause) == ("review", "turns are uncertain on this machine")


@pytest.mark.parametrize("pause", [0.005, 0.06, 0.135])
def test_no_short_pause_gives_a_fail(quiet, pause):
    result = quiet(f"read w; sleep {pause}; echo $w; read w", {"holds": "ab"}, "ab")
    assert result.verdict in ("review", "pass")


def test_a_pause_in_mid_dialogue_is_noticed_although_all_output_arrives(quiet):
    script = f"read w; sleep 0.4; echo $w; {ECHO}"
    assert quiet(script, "answers_each").verdict == "review"


def test_a_pause_before_the_end_is_noticed(quiet):
    assert quiet("read w; sleep 0.3", "ends", "q").verdict == "review"


@pytest.mark.parametrize(
    ("answer", "verdict"),
    [("puts(word)", "pass"), ('puts("no")', "fail"), ("poll(0, 0, 250), puts(word)", "review")],
)
def test_when_proc_refuses_to_tell(check, answer, verdict):
    result = check(UNTELLING.replace("ANSWER", answer), "answers_each", language="c")
    assert result.verdict == verdict
