"""Each limit gives its own verdict, and a program within it gets none."""

import signal

import pytest

OVER = [
    ("spin 5000", {"cpu": 0.1}, "time limit"),
    ("spin 12", {"cpu": 0.01}, "time limit"),  # ends before the next look
    ("spin-in-child", {"cpu": 0.1}, "time limit"),
    ("spin-in-orphans", {"cpu": 0.1}, "time limit"),
    ("sleep", {"idle": 0.1}, "wall-clock limit"),
    ("naps", {"idle": 0.1}, "wall-clock limit"),
    ("memory 200", {"memory": 32}, "memory limit"),
    ("memory 36", {"memory": 32}, "memory limit"),  # frees it and ends at once
    ("memory-in-children", {"memory": 32}, "memory limit"),
    ("fork 40", {"processes": 8}, "process limit"),  # reaches the ceiling and ends at once
    ("threads 40", {"processes": 8}, "process limit"),
    ("print 3000000", {"output": 100_000}, "output limit"),
    ("print 101", {"output": 100}, "output limit"),
    ("file 8000", {"disk": 1}, "disk limit"),
    ("file 1100", {"disk": 1}, "disk limit"),
    ("file-unsignalled 8000", {"disk": 1}, "disk limit"),
    ("files 6", {"disk": 1}, "disk limit"),
    ("deleted-files 6", {"disk": 1}, "disk limit"),
    ("locked-files 6", {"disk": 1}, "disk limit"),
]
WITHIN = [
    ("spin 130", {"cpu": 0.5, "idle": 0.11}),
    ("memory 2", {"memory": 6}),  # less than the launcher itself takes
    ("fork 7", {"processes": 8}),
    ("orphans 24", {"processes": 12}),
    ("print 95", {"output": 100}),
    ("file 900", {"disk": 1}),
]


@pytest.mark.parametrize(("attempt", "limits", "verdict"), OVER, ids=[row[0] for row in OVER])
def test_over_a_limit(limited, attempt, limits, verdict):
    assert limited.attempt(*attempt.split(), **limits)["said"].endswith(f"({verdict})")


@pytest.mark.parametrize(("attempt", "limits"), WITHIN, ids=[row[0] for row in WITHIN])
def test_within_a_limit(limited, attempt, limits):
    answer = limited.attempt(*attempt.split(), **limits)
    assert (answer["said"], answer["text"].strip()) == ("ended", "done")


def test_the_labs_own_files_do_not_count_as_written(limited):
    script = "sleep 0.03; wc -c <words"
    assert limited.shell(script, files={"words": 3 << 20}, limits={"disk": 1}) == f"{3 << 20}\n"


def test_a_crash_is_no_limit(limited):
    assert limited.attempt("crash", int(signal.SIGSEGV))["said"] == "crashed (segmentation fault)"


@pytest.mark.parametrize("script", ["kill -KILL $$", "kill -TERM $$", "sh -c 'kill -9 $$'; exit"])
def test_a_kill_is_no_verdict(limited, script):
    assert "killed from outside" in limited.ask("run", argv=["sh", "-c", script])["error"]


def test_a_missing_tool_is_the_machines_fault_and_a_missing_build_is_not(limited):
    assert "no-such-tool cannot be started" in limited.ask("run", argv=["no-such-tool"])["error"]
    assert "NUL" in limited.ask("run", argv=["echo", "\0"])["error"]
    answer = limited.ask("run", argv=["../app/unbuilt"])
    assert answer["said"] == "ended with status 127" and "cannot be started" in answer["text"]


def test_programs_never_run_as_root(limited):
    assert limited.shell("id -u").strip() not in ("0", "")
