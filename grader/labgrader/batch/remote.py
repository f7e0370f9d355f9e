"""What runs on a Dask worker. Arguments come pickled, so that Dask passes them on unopened."""

from __future__ import annotations

import pickle
import shutil
import socket
import tempfile
import threading
from dataclasses import dataclass
from pathlib import Path

from labgrader.batch.cache import RecordingStore
from labgrader.batch.machine import class_isolation, shares_process_limit
from labgrader.batch.packing import PackedLab
from labgrader.batch.rounds import Lost
from labgrader.errors import GraderError, InputError
from labgrader.grading.grader import Graded, Grader
from labgrader.grading.handin import HandIn
from labgrader.grading.keys import check_keys
from labgrader.grading.lab import Lab
from labgrader.grading.runner import Conditions
from labgrader.sandbox import Isolation

# Dask runs tasks in threads, and neither judges nor languages are written for that.
_ONE_AT_A_TIME = threading.Lock()


@dataclass(frozen=True)
class WorkerOrders:
    """What a worker is told once a run."""

    lab: PackedLab
    tasks: tuple[str, ...]
    seed: int
    no_sandbox: bool


@dataclass(frozen=True)
class WorkerFacts:
    machine: str  # the same for workers that share processors
    isolation: Isolation
    one_at_a_time: bool  # on its whole machine
    keys: dict[str, dict[str, str]]  # of its cache entries, by task and check


@dataclass(frozen=True)
class Job:
    hand_in: HandIn
    entries: dict[str, bytes]
    alone: bool


@dataclass(frozen=True)
class JobResult:
    graded: Graded | Lost
    entries: dict[str, bytes]  # new ones only


@dataclass(frozen=True)
class _Setup:
    root: Path
    lab: Lab
    isolation: Isolation
    seed: int
    fit: WorkerFacts


_runs: dict[str, _Setup] = {}


def prepare(run: str, pickled_orders: bytes) -> WorkerFacts | str:
    """Set the lab up here, or say why this worker is unfit."""
    from distributed import get_worker

    with _ONE_AT_A_TIME:
        forget(run)
        # Dask removes its own folder in the end, even if the run never says that it is over.
        root = Path(tempfile.mkdtemp(prefix="labgrader-", dir=get_worker().local_directory))
        try:
            _runs[run] = _set_up(pickle.loads(pickled_orders), root.resolve())
        except (InputError, GraderError, OSError) as error:
            shutil.rmtree(root, ignore_errors=True)
            return str(error).replace(str(root.resolve()), "")
        return _runs[run].fit


def _set_up(orders: WorkerOrders, root: Path) -> _Setup:
    isolation = class_isolation(orders.no_sandbox)
    lab = orders.lab.unpack(root)
    for name in orders.tasks:
        for language in lab.languages(lab.tasks[name]).values():
            language.tools(isolation)  # raises if the toolchain is missing
    keys = {name: check_keys(lab, name, orders.seed, isolation) for name in orders.tasks}
    fit = WorkerFacts(_machine(), isolation, shares_process_limit(isolation), keys)
    return _Setup(root, lab, isolation, orders.seed, fit)


def _machine() -> str:
    """Containers on one machine have names of their own, but one boot."""
    try:
        return Path("/proc/sys/kernel/random/boot_id").read_text()
    except OSError:
        return socket.gethostname()


def grade(run: str, pickled_job: bytes) -> JobResult:
    job: Job = pickle.loads(pickled_job)
    store = RecordingStore(job.entries)
    graded: Graded | Lost
    with _ONE_AT_A_TIME:
        here = _runs.get(run)
        if here is None:
            return JobResult(Lost("its worker was restarted."), {})
        conditions = Conditions(here.isolation, here.seed, store, [here.root])
        grader = Grader(here.lab, conditions, here.fit.keys.__getitem__)
        try:
            graded = grader.grade(job.hand_in, alone=job.alone)
        except (Exception, SystemExit) as error:
            graded = Lost(f"labgrader raised {error!r}.")
    return JobResult(graded, {key: job.entries[key] for key in store.take_written()})


def forget(run: str) -> None:
    if here := _runs.pop(run, None):
        shutil.rmtree(here.root, ignore_errors=True)
