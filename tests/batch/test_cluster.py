"""A real scheduler and real worker processes, on loopback."""

import json
import os
import shutil
import signal
import socket
import subprocess
from pathlib import Path

import pytest

import labgrader
from labgrader.batch import dask_workers as workers
from labgrader.batch.packing import pack
from labgrader.batch.remote import WorkerOrders
from labgrader.errors import GraderError, InputError
from labgrader.grading.lab import load_lab

pytest.importorskip("distributed")

RIGHT = "pass pass pass"
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
LOCAL = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"

EXTENDING = """\
extends: {base}
tasks:
  double:
    files: {{numbers.txt: {data}}}
    checks:
      model: {{expect: agrees}}
"""

AGREES = """\
from pathlib import Path

from labgrader.api import Fail, judge


@judge
def agrees(trial):
    lines = trial.data("numbers.txt").decode(), Path(__file__).with_name("more.txt").read_text()
    ours, theirs = trial.model.start(), trial.start()
    if any(ours.send(line).text != theirs.send(line).text for line in lines):
        raise Fail("The model says otherwise.", cause="not as the model")
"""


def start_scheduler(course, *flags):
    told = course.root / "scheduler.json"
    flags = *LOCAL, "--port", 0, "--scheduler-file", told, *flags
    course.python("-m", "distributed.cli.dask_scheduler", *flags, **QUIET)
    course.wait_for(lambda: told.exists() and told.read_text().rstrip().endswith("}"))
    return json.loads(told.read_text())["address"]


def start_worker(course, address, **env):
    flags = *LOCAL, "--no-nanny", "--nthreads", 2, "--local-directory", course.root / "workers"
    return course.python("-m", "distributed.cli.dask_worker", address, *flags, env=env, **QUIET)


def read_until(process, words):
    printed = ""
    while not all(word in printed for word in words):
        line = process.stdout.readline()
        assert line, printed
        printed += line
    return printed


def test_a_cluster_grades_as_this_machine_does(course):
    address = start_scheduler(course)
    workers = [start_worker(course, address).pid for _ in range(2)]
    base, own = course.lab, course.root / "own"
    (own / "reference").mkdir(parents=True)
    (course.root / "numbers.txt").write_text("7")
    (own / "lab.yaml").write_text(EXTENDING.format(base=base, data=course.root / "numbers.txt"))
    (own / "judge.py").write_text(AGREES)
    (own / "more.txt").write_text("2")
    course.hand_in("a", "held")
    course.hand_in("b", "squeezed")
    course.hand_in("c", answer="n + 2")
    shutil.copy(course.source / "a" / "double.cpp", own / "reference")
    course.lab = own

    no_compiler = {"PATH": str(course.notes)}
    run = course.start("--scheduler", address, env=no_compiler)
    victim = course.held_by("a")
    assert victim in workers
    course.wait_for(lambda: course.saved() == ["c"])
    family = course.family(victim)
    # From here on the lab's files cannot be read where they lie, as on another machine.
    moved = [base, own, course.root / "numbers.txt"]
    for path in moved:
        path.rename(path.with_suffix(".away"))
    os.kill(victim, signal.SIGKILL)
    course.release()
    printed = course.finish(run)
    for path in moved:
        path.with_suffix(".away").rename(path)
    assert "a will be tried again" in printed
    assert sorted(course.saved()) == ["a", "b", "c"]
    assert course.judged().count("b large") == 2 and course.judged().count("b small") == 1
    assert not any(map(course.is_alive, family))
    remote, builds, results = course.results(), course.builds(), course.stamps("results/*")
    assert course.verdicts()["c"] == "pass pass fail fail"

    course.grade("--scheduler", address, env=no_compiler)
    assert course.judged() == []
    assert course.stamps("results/*") == results

    spec = (base / "lab.yaml").read_text()
    (base / "lab.yaml").write_text(spec.replace('send: "2"', 'send: "02"'))
    course.grade("--scheduler", address, env=no_compiler)
    assert course.judged() == ["a small", "b small", "c small"]
    assert builds and course.builds() == builds

    (base / "lab.yaml").write_text(spec)
    course.out = course.root / "local"
    course.grade()
    assert course.results() == remote


def test_unfit_workers_are_named_and_get_no_work(course):
    key, cert = course.root / "key.pem", course.root / "cert.pem"
    make = "openssl req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=test"
    subprocess.run([*make.split(), "-keyout", key, "-out", cert], check=True, **QUIET)
    tls = "DASK_DISTRIBUTED__COMM__TLS__"
    course.env[f"{tls}CA_FILE"] = str(cert)
    for role in ("SCHEDULER", "WORKER", "CLIENT"):
        course.env |= {f"{tls}{role}__CERT": str(cert), f"{tls}{role}__KEY": str(key)}
    address = start_scheduler(course, "--protocol", "tls")
    assert address.startswith("tls://127.0.0.1:")

    other = course.root / "other" / "labgrader"
    shutil.copytree(Path(labgrader.__file__).parent, other)
    (other / "store.py").write_text((other / "store.py").read_text() + "# another version\n")
    (course.root / "bin").mkdir()
    if bwrap := shutil.which("bwrap"):
        (course.root / "bin" / "bwrap").symlink_to(bwrap)
    start_worker(course, address, PYTHONPATH=str(other.parent))
    start_worker(course, address, PATH=str(course.root / "bin"))
    start_worker(course, address, LABGRADER_SANDBOX="none")
    course.hand_in("a")
    run = course.start("--scheduler", address)
    printed = read_until(run, ["is not ours", "g++ is not installed", "No sandbox works here"])
    assert printed.count("Worker tls://127.0.0.1:") == 3
    assert course.judged() == []

    late = start_worker(course, address)
    course.finish(run)
    assert {int(line[3]) for line in course.log() if line[0] == "judged"} == {late.pid}
    assert course.verdicts() == {"a": RIGHT}


@pytest.mark.long
def test_waiting_ends_when_no_worker_is_fit_or_the_scheduler_is_lost(course, monkeypatch):
    monkeypatch.setattr(workers, "_PATIENCE", 0)
    address = start_scheduler(course)
    start_worker(course, address, LABGRADER_SANDBOX="none")
    (course.lab / "lab.yaml").write_text(
        "tasks: {t: {language: c, source: t.c, checks: {builds: {expect: builds}}}}"
    )
    (course.lab / "judge.py").unlink()
    orders = WorkerOrders(pack(load_lab(course.lab), ()), ("t",), 0, False)
    hands = workers.DaskWorkers(address, orders, print)
    with pytest.raises(GraderError, match="none of its workers is fit"):
        course.wait_for(lambda: list(hands.news(wait=True)))
    hands.close()

    course.hand_in("a")
    run = course.start("--scheduler", address)
    read_until(run, ["gets no work"])
    course.started[0].kill()
    assert "the scheduler is lost" in course.finish(run, code=3)


def test_a_scheduler_that_does_not_answer_is_bad_input(monkeypatch):
    monkeypatch.setattr(workers, "_CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="cannot connect to a Dask scheduler"):
            workers.DaskWorkers(f"tcp://127.0.0.1:{deaf.getsockname()[1]}", None, print)
