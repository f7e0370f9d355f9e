"""Each attempt is refused in the sandbox, and succeeds for the same user without it."""

import contextlib
import os
import resource
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

SECRETS = [
    "lab/lab.yaml",
    "lab/reference/model.h",
    "class/neighbour/main.h",
    "shown/deep/lab/lab.yaml",  # a lab under a folder that the sandbox must see
    "shown/key.txt",
]


def succeeds_outside(grader, cwd, *words):
    argv = [grader.probe, *map(str, words)]
    return grader.ask("control", argv=argv, cwd=str(cwd))["text"] == "done\n"


def assert_guarded(grader, cwd, *words):
    assert grader.attempt(*words)["text"] == "refused\n"
    assert succeeds_outside(grader, cwd, *words)


def processes_named(name):
    found = []
    for status in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):
            if f"({name})" in (text := status.read_text()) and f"({name}) Z" not in text:
                found.append(int(status.parent.name))
    return found


def eventually(condition):
    for _ in range(2000):
        if condition():
            return True
        time.sleep(0.005)
    return False


@pytest.mark.parametrize("secret", SECRETS)
def test_secrets_cannot_be_read(grader, world, outside, secret):
    assert_guarded(grader, outside, "read", world / secret)
    assert_guarded(grader, outside, "through-link", world / secret)


def test_what_lies_beside_a_hidden_lab_can_be_listed_and_read(grader, world):
    assert grader.attempt("read", world / "shown/deep/tool.txt")["text"] == "done\n"
    assert "tool.txt" in grader.shell(f"ls {world}/shown/deep").split()


def test_a_neighbours_sandbox_cannot_be_read(grader, grader_for, outside):
    neighbour = grader_for(f"none as {grader.who}")
    neighbour.ask("put", name="main.c")
    assert_guarded(grader, outside, "read", neighbour.ask("facts")["root"] + "/app/main.c")


@pytest.mark.parametrize("line", ['#include "{}"', 'asm(".incbin \\"{}\\"");'])
@pytest.mark.parametrize("secret", ["lab/reference/model.h", "shown/deep/lab/lab.yaml"])
def test_secrets_cannot_be_compiled_in(grader, world, outside, line, secret):
    script = "printf '%s\\n' '{}' | gcc -c -x c - -o x.o && echo compiled"
    stealing = script.format(line.format(world / secret))
    assert "compiled" not in grader.shell(stealing)
    assert grader.shell(script.format(line.format(world / "shown/deep/tool.txt"))) == "compiled\n"
    assert grader.ask("control", argv=["sh", "-c", stealing], cwd=str(outside))["code"] == 0


@pytest.mark.parametrize("verb", ["write", "truncate", "chmod", "touch", "remove"])
@pytest.mark.parametrize("visible", [False, True])
def test_files_outside_cannot_be_changed(grader, world, outside, verb, visible):
    folder = outside.rename(world / "shown" / "deep" / outside.name) if visible else outside
    victim = folder / "grades.csv"
    victim.write_text("0")
    victim.chmod(0o666)
    os.chown(victim, grader.ask("facts")["uid"], -1)
    before = victim.stat().st_ctime_ns
    assert grader.attempt(verb, victim)["text"] == "refused\n"
    assert victim.stat().st_ctime_ns == before
    assert succeeds_outside(grader, folder, verb, victim)


def test_no_file_can_be_made_outside(grader, outside):
    assert_guarded(grader, outside, "write", outside / "result.json")


@pytest.mark.parametrize("verb", ["tcp", "udp", "unix", "unix-by-pair"])
def test_no_server_can_be_reached(grader, outside, verb):
    family = socket.AF_INET if verb in ("tcp", "udp") else socket.AF_UNIX
    with socket.socket(
        family, socket.SOCK_STREAM if verb == "tcp" else socket.SOCK_DGRAM
    ) as server:
        if family == socket.AF_UNIX:
            server.bind(str(address := outside / "socket"))
            address.chmod(0o777)
        else:
            server.bind(("127.0.0.1", 0))
            address = server.getsockname()[1]
        if verb == "tcp":
            server.listen()
        assert_guarded(grader, outside, verb, address)


def test_another_process_cannot_be_signalled(grader, outside):
    uid = grader.ask("facts")["uid"]
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE, user=uid) as stand_in:
        assert_guarded(grader, outside, "signal", stand_in.pid)


def test_the_launcher_cannot_be_killed(grader, outside):
    assert grader.attempt("kill-parent")["stop"] == "exited"
    control = grader.ask("control", argv=[grader.probe, "kill-parent"], cwd=str(outside))
    assert control["code"] == -signal.SIGKILL


@pytest.mark.parametrize(
    "words",
    [
        ["limit-parent"],
        ["slow-parent"],
        ["open-parent", "environ"],
        ["open-parent", "fd/0"],
        ["hidden-memory"],
        ["set-ceiling", resource.RLIMIT_NPROC],
        ["set-ceiling", resource.RLIMIT_DATA],
        ["set-ceiling", resource.RLIMIT_FSIZE],
    ],
    ids=str,
)
def test_the_launcher_and_its_limits_are_out_of_reach(grader, outside, words):
    assert_guarded(grader, outside, *words)


def test_no_result_can_be_forged(grader, outside):
    """A program has no way to the launcher's socket: no descriptor, and not its memory."""
    assert grader.attempt("descriptors")["text"] == "refused\n"
    assert grader.shell(f"{grader.probe} descriptors 7</dev/null") == "done\n"
    assert grader.attempt("open-parent", "mem")["text"] == "refused\n"
    if not succeeds_outside(grader, outside, "open-parent", "mem"):
        pytest.skip("this kernel keeps a parent's memory from its child anyway")


def test_none_of_the_graders_environment_gets_in(grader, outside):
    assert "made-up" not in grader.shell("env")
    control = grader.ask("control", argv=["printenv", "TOKEN"], cwd=str(outside))
    assert control["text"] == "made-up\n"


def test_links_that_a_program_leaves_lead_the_launcher_nowhere(grader, world, outside):
    grader.shell(f"ln -s {world}/lab/lab.yaml out.txt; ln -s {outside} ../app/src; echo >own.txt")
    assert grader.ask("get", name="run/own.txt")
    assert not grader.ask("get", name="run/out.txt")
    assert "error" in grader.ask("put", name="src/main.c")
    assert not list(outside.iterdir())


def test_an_ordinary_program_has_what_it_needs(grader):
    assert grader.attempt("own-pair")["text"] == "done\n"
    assert grader.attempt("set-ceiling", resource.RLIMIT_STACK)["text"] == "done\n"
    script = "echo a >/dev/stderr; echo b >$TMPDIR/t; cat $TMPDIR/t; sleep 9 & kill $!; id -u"
    first, second, uid = grader.shell(script).split()
    assert (first, second) == ("a", "b") and uid != "0"


@pytest.mark.parametrize("device", ["/dev/stdin", "/dev/tty"])
def test_turns_are_known_for_every_user(grader, device):
    turn = grader.ask("first_turn", argv=["sh", "-c", f"printf ready >/dev/stdout; cat {device}"])
    assert turn == {"text": "ready", "stop": "waiting"}


def test_no_process_is_left_behind(limited, outside):
    name = f"left-{os.urandom(4).hex()}"
    assert limited.attempt("linger", name)["text"] == "done\n"
    assert not processes_named(name)
    assert succeeds_outside(limited, outside, "linger", name)
    left = processes_named(name)
    for pid in left:
        os.kill(pid, signal.SIGKILL)
    assert len(left) == 2


def test_each_run_starts_in_a_clean_folder(limited):
    assert limited.attempt("deep", 200)["text"] == "done\n"
    limited.shell("echo >old; echo >$TMPDIR/old; echo >../old; chmod 0 . $TMPDIR; mkfifo pipe")
    assert limited.shell("ls -A . .. $TMPDIR | grep -v :", files={"new": 1}).split() in (
        ["new", "app", "run", "tmp"],
        ["app", "run", "tmp", "new"],
    )


def test_killing_the_grader_leaves_nothing(doomed):
    name, root = f"left-{os.urandom(4).hex()}", doomed.ask("facts")["root"]
    doomed.tell("run", argv=[doomed.probe, "linger-and-wait", name])
    assert eventually(lambda: len(processes_named(name)) == 2)
    assert os.path.exists(root) == (doomed.isolation != "bubblewrap")
    doomed.process.kill()
    assert eventually(lambda: not processes_named(name) and not os.path.exists(root))


def test_signals_stay_in_where_landlock_is_too_old_to_keep_them(world):
    script = """if True:
        import os, sys
        from labgrader.sandbox.inside import confine, syscalls
        confine.become_launcher()
        confine.apply_filter(syscalls.signals_only_to(os.getpid()))
        os.execv(sys.argv[1], sys.argv[1:])
    """
    probe = [world / "shown" / "probe"]
    filtered = [sys.executable, "-c", script, *probe]
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as stand_in:
        assert subprocess.check_output([*filtered, "signal", str(stand_in.pid)]) == b"refused\n"
        assert subprocess.check_output([*probe, "signal", str(stand_in.pid)]) == b"done\n"
    assert subprocess.run([*filtered, "crash", "15"]).returncode == -signal.SIGTERM
