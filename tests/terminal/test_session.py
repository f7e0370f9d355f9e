import contextlib
import multiprocessing
import os
import resource
import time
from concurrent.futures import ProcessPoolExecutor

import pytest

from labgrader.errors import GraderError
from labgrader.sandbox import Isolation, Launch, Limits, Sandbox, Stop, best_isolation, why_not
from labgrader.terminal import END_OF_INPUT, Session

WAYS = ["read", "select", "poll", "epoll", "sleep", "select-pause", "poll-pause"]
WAYS += ["worker", "worker-sleep", "new-thread", "fork"]
SCRIPTS = [
    *(f"exec ../app/turns {way}" for way in WAYS),
    "../app/turns read; exit",
    "cat | ../app/turns sleep",
    'printf ready; while read line; do sh -c "printf ${#line}"; echo " long"; done',
]


def false_turns(box, script, count):
    with contextlib.closing(Session(box, Launch(["sh", "-c", script]))) as session:
        replies = [session.opening, *(session.send("x" * length) for length in range(count))]
    expected = ["ready", *(f"{length} long\n" for length in range(count))]
    return [
        (script, reply)
        for reply, text in zip(replies, expected, strict=True)
        if (reply.text, reply.status.stop) != (text, Stop.WAITING)
    ]


@pytest.mark.parametrize("script", SCRIPTS)
def test_each_turn_holds_its_whole_answer(box, script):
    assert false_turns(box, script, 20) == []


def crowd(program, isolation, turns):
    with Sandbox(isolation) as box:
        box.put({"turns": program})
        short_runs = [false for _ in range(63) for false in false_turns(box, SCRIPTS[0], 1)]
        return short_runs + [false for s in SCRIPTS for false in false_turns(box, s, turns)]


@pytest.mark.long
def test_eight_workers_make_500_runs_with_no_hang_and_no_false_turn(turns_program):
    kinds = [kind for kind in (Isolation.BUBBLEWRAP, Isolation.LANDLOCK) if not why_not(kind)]
    isolations = ((kinds or [Isolation.NONE]) * 8)[:8]
    with ProcessPoolExecutor(8, multiprocessing.get_context("fork")) as pool:
        assert list(pool.map(crowd, [turns_program] * 8, isolations, [500] * 8)) == [[]] * 8


def test_a_thread_that_ticks_for_ever_does_not_look_like_a_hang(start):
    session = start("exec ../app/turns ticker", idle=0.3)
    reply = session.send("ab")
    assert (reply.text, reply.status.stop) == ("2 long\n", Stop.QUIET) and not session.paused()


@pytest.mark.parametrize("length", [999, 1000, 1200, 4095, 5000, 100_000])
def test_a_long_line_arrives_whole(start, length):
    assert start("exec ../app/turns read").send("x" * length).text == f"{length} long\n"


def test_a_long_line_arrives_whole_in_raw_mode(start):
    assert start("stty -icanon; exec ../app/turns read").send("x" * 5000).text == "5000 long\n"


def test_editing_keys_are_only_text(start):
    assert start("exec ../app/turns read").send("a\x7f\x15\x03\x13\r\x16").text == "7 long\n"


@pytest.mark.parametrize(
    "script",
    ["""exec bash -c 'read -e line; echo ${#line}'""", "stty echo; read line; echo ${#line}"],
    ids=["readline", "echo turned on"],
)
def test_our_input_never_counts_as_output(start, script):
    assert start(script).send("x" * 200).text.strip() == "200"


def test_a_program_that_never_reads_does_not_block_us(start):
    session = start("read line")
    assert session.send("x\n" * 50_000).status.exited
    session = start("read line; exec sleep 20", idle=0.1)
    assert session.send("\n".join(["x" * 50] * 2000)).status.stop is Stop.IDLE


def test_output_is_kept_when_the_reader_comes_late(box, monkeypatch):
    send = box.send
    monkeypatch.setattr(box, "send", lambda *a, **k: (send(*a, **k), time.sleep(0.2)))
    with contextlib.closing(Session(box, Launch(["seq", "1000"]))) as session:
        assert session.status.exited and len(session.opening.text.split()) == 1000


def test_a_character_in_two_writes_is_one_character(start):
    assert start(r"printf '\303'; sleep 0.02; printf '\245'").opening.text == "å"


def test_the_end_of_input_and_the_transcript(start):
    session = start("echo hello; cat; exit 3")
    session.send(" cat ")
    assert session.end_input().status.code == 3 and session.send("late").text == ""
    evidence = session.evidence()
    turns = [(turn.sent, turn.printed) for turn in evidence.turns]
    assert turns == [(None, "hello\n"), (" cat ", " cat \n"), (END_OF_INPUT, "")]
    assert evidence.ending == "The program ended with status 3."


def test_hanging_up_lets_it_finish(start, box):
    start("trap 'echo saved >file; exit' HUP; read line; sleep 0.2").hang_up()
    assert box.get("run/file") == b"saved\n"


def test_a_run_that_was_closed_cannot_be_typed_to(start):
    (session := start("cat")).close()
    with pytest.raises(GraderError, match="had been ended"):
        session.send("x")


def test_output_is_limited_over_the_whole_run_too(start):
    session = start("while read line; do head -c 900 /dev/zero; done", output=1000)
    assert [session.send("").status.stop for _ in range(3)][1:] == [Stop.WAITING, Stop.OUTPUT]


def test_a_flood_is_always_cut_at_the_same_place(start):
    assert start("yes", output=1001).opening.text == "y\n" * 501


@pytest.mark.parametrize(
    ("script", "stop"),
    [("exec ../app/turns huge", Stop.MEMORY), ("echo 'what(): std::bad_alloc'", Stop.EXITED)],
)
def test_asking_for_more_memory_than_the_kernel_gives(start, script, stop):
    assert start(script, memory=64).status.stop is stop


def test_1100_runs_leave_no_descriptor_open(box):
    before = len(os.listdir("/proc/self/fd"))
    launches = [Launch(["true"])] * 50 + [Launch(["cat"])] * 49
    for launch in [*launches, Launch(["sleep", "20"], Limits(idle=0.01))] * 11:
        with contextlib.closing(Session(box, launch)) as session:
            assert session.status.broke == (launch.argv[0] == "sleep")
    assert len(os.listdir("/proc/self/fd")) == before


def test_the_graders_open_file_limit_reaches_no_program():
    """So nothing in the sandbox can spend time in proportion to it."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (hard, hard))
    try:
        with Sandbox(best_isolation()) as box:
            session = Session(box, Launch(["sh", "-c", "ulimit -n; ulimit -Hn"]))
            session.close()
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, (soft, hard))
    assert session.opening.text.split() == ["256", "256"]
