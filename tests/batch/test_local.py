import os
import pty
import signal

import pytest

RIGHT = "pass pass pass"


def test_a_regrade_redoes_only_what_changed(course):
    course.hand_in("a")
    course.hand_in("b", answer="n + 2")
    course.hand_in("c")
    course.grade()
    assert course.verdicts() == {"a": RIGHT, "b": "pass pass fail", "c": RIGHT}
    assert course.log().count(["sandbox"]) > 3
    builds, written = course.builds(), course.stamps("re*/*") | course.stamps("*.[ch][st]*")
    assert len(builds) == 7  # an object and a program for each, and the shim

    course.grade()
    assert course.judged() == []
    assert course.log().count(["sandbox"]) <= 2  # to see which sandbox works
    assert course.stamps("re*/*") | course.stamps("*.[ch][st]*") == written

    course.edit_lab("points: 2", "points: 5, hint: Multiply.")
    course.grade()
    assert course.judged() == []
    assert course.results()["a"]["score"] == 7
    assert course.results()["b"]["checks"][2]["hint"] == "Multiply."

    course.edit_lab('send: "2"', 'send: "02"')
    course.hand_in("c", answer="n + n")
    course.grade()
    assert course.judged() == ["a small", "b small", "c large", "c small"]
    assert builds.items() < course.builds().items()
    assert len(course.builds()) == 8  # its new object equals the old one, so no link is needed


def test_a_dead_worker_costs_at_most_its_own_submission(course):
    course.hand_in("a", "deadly")
    course.hand_in("b", "unlucky")
    course.hand_in("c")
    printed = course.grade("--jobs", 2, code=3)
    assert course.verdicts() == {"a": "error error error", "b": RIGHT, "c": RIGHT}
    assert course.judged() == [
        *("a large", "a large", "a small"),
        *("b large", "b large", "b small"),
        *("c large", "c small"),
    ]
    assert "2 graded, 0 pending review, 1 not graded." in printed
    assert "was killed" in course.results()["a"]["checks"][0]["summary"]


def test_a_time_out_counts_only_when_it_is_repeated_alone(course):
    course.hand_in("a", "squeezed")
    course.hand_in("b", "slow")
    course.hand_in("c", "slow")
    course.hand_in("d", "held")
    run = course.start("--jobs", 4)
    course.wait_for(lambda: sum(line[0] == "timed" for line in course.log()) == 3)
    course.held_by("d")
    assert course.saved() == []
    before = len(course.log())
    course.release()
    course.finish(run)
    written = {path.stem: stamp for path, (_, stamp) in course.stamps("results/*.json").items()}
    assert min(written, key=written.get) == "d"
    assert sorted(course.saved()) == ["a", "b", "c", "d"]
    assert course.verdicts() == {"a": RIGHT, "d": RIGHT} | dict.fromkeys("bc", "pass pass fail")
    second_round = [line[1] for line in course.log()[before:] if line[0] != "sandbox"]
    assert sorted(second_round) == ["a", "b", "b", "c", "c"]
    assert "bb" in "".join(second_round) and "cc" in "".join(second_round)


@pytest.mark.parametrize(
    ("send", "number", "code"),
    [
        pytest.param(os.killpg, signal.SIGINT, 130, id="ctrl-c"),
        pytest.param(os.kill, signal.SIGKILL, -signal.SIGKILL, id="kill-9"),
    ],
)
def test_a_stopped_run_leaves_nothing_behind_and_goes_on(course, send, number, code):
    course.hand_in("a")
    course.hand_in("b", "held")
    run = course.start("--jobs", 2)
    course.held_by("b")
    course.wait_for(lambda: course.saved() == ["a"])
    family = course.family(run.pid)
    assert len(family) >= 5  # itself, two workers, the sandbox and the program
    if number == signal.SIGINT:
        assert "another `labgrader grade` is writing to it" in course.grade(code=2)
    send(run.pid, number)
    course.finish(run, code)
    course.wait_for(lambda: not any(map(course.is_alive, family)))
    builds = course.builds()

    course.release()
    course.grade()
    assert course.judged() == ["b large"]
    assert course.builds() == builds
    assert course.verdicts() == {"a": RIGHT, "b": RIGHT}


def test_a_full_disk_loses_nothing(course):
    course.hand_in("a")
    course.hand_in("b")
    (course.out / "results").mkdir(parents=True)
    (course.out / "results" / "b.json").symlink_to("/dev/full")
    printed = course.grade("--jobs", 1, code=3)
    assert "b.json: cannot be written: No space left on device" in printed
    assert "Stopped with 1 of 2 saved" in printed

    (course.out / "results" / "b.json").unlink()
    ours, theirs = pty.openpty()
    course.grade(stderr=theirs, env={"TERM": "xterm"})
    os.close(theirs)
    with open(ours, "rb") as terminal:
        drawn = terminal.read1().decode()
    assert "0/2" in drawn and "left" in drawn
    assert course.judged() == []
    assert course.verdicts() == {"a": RIGHT, "b": RIGHT}


@pytest.mark.long
def test_memory_stays_small_for_a_large_class(course):
    course.hand_in("a")
    source = (course.source / "a" / "double.cpp").read_text() + "// padding\n" * 200
    for number in range(2500):
        (course.source / f"group-{number}").mkdir()
        (course.source / f"group-{number}" / "double.cpp").write_text(source)
    run = course.start()
    _, status, usage = os.wait4(run.pid, 0)
    assert status == 0
    assert len(course.saved()) == 2501
    assert usage.ru_maxrss < 300 * 1024
