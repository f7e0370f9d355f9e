"""A scheduler's workers: who is there, who is fit, and the one task that each has.

Every task is pinned to a worker. That keeps work from unfit ones, and leaves it to us, not to
Dask, what happens to the task of a worker that is gone.
"""

from __future__ import annotations

import contextlib
import logging
import pickle
import queue
import time
import uuid
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from labgrader.batch import remote
from labgrader.batch.rounds import TICK, Lost
from labgrader.batch.version import code_version
from labgrader.errors import GraderError, InputError
from labgrader.sandbox import Isolation

_CONNECT_SECONDS = 10
_FETCH_SECONDS = 30
_BETWEEN_ROLL_CALLS = 1
_PATIENCE = 60  # seconds to wait for a fit worker while only unfit ones are there


@dataclass(frozen=True)
class _Task:
    future: Any
    worker: str


class DaskWorkers:
    def __init__(
        self, address: str, orders: remote.WorkerOrders, say: Callable[[str], None]
    ) -> None:
        self.fit: dict[str, remote.WorkerFacts] = {}
        self._address, self._say = address, say
        self._orders = pickle.dumps(orders)
        self._run = uuid.uuid4().hex
        self._known: set[str] = set()  # fit, unfit, or being checked
        self._tasks: dict[str, _Task] = {}  # by worker
        self._finished: queue.SimpleQueue[_Task] = queue.SimpleQueue()
        self._told: set[str] = set()
        self._called = -float("inf")
        self._hopeful = time.monotonic()
        self._client = _connect(address)

    def close(self) -> None:
        with contextlib.suppress(Exception):  # the scheduler may be what went wrong
            if self.fit and self._client.status == "running":
                self._client.run(remote.forget, self._run, workers=[*self.fit], on_error="ignore")
        with contextlib.suppress(Exception):
            self._client.close(timeout=_CONNECT_SECONDS)

    def give(self, worker: str, job: remote.Job) -> None:
        self._submit(worker, remote.grade, pickle.dumps(job))

    def news(self, wait: bool) -> Iterator[tuple[str, remote.JobResult]]:
        """What has come of the jobs, by worker. `wait`: up to a TICK, if there is nothing yet."""
        if time.monotonic() - self._called > _BETWEEN_ROLL_CALLS:
            yield from self._roll_call()
        with contextlib.suppress(queue.Empty):
            task = self._finished.get(wait, TICK)
            if self._tasks.get(task.worker) is task:  # else it has been given up
                yield from self._collect(task)

    def _submit(self, worker: str, function: Callable[[str, bytes], object], load: bytes) -> None:
        key = f"labgrader-{function.__name__}-{uuid.uuid4().hex}"
        with self._talking(), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            future = self._client.submit(function, self._run, load, key=key, workers=[worker])
        self._tasks[worker] = task = _Task(future, worker)
        future.add_done_callback(lambda _: self._finished.put(task))

    def _collect(self, task: _Task) -> Iterator[tuple[str, remote.JobResult]]:
        worker = task.worker
        del self._tasks[worker]
        try:
            answer = task.future.result(_FETCH_SECONDS)
        except Exception as error:
            answer = f"Dask reported {error!r}."
        task.future.release()
        if worker not in self.fit:
            self._admit(worker, answer)
            return
        done = (
            answer if isinstance(answer, remote.JobResult) else remote.JobResult(Lost(answer), {})
        )
        if isinstance(done.graded, Lost):
            self._drop(worker)  # the next roll call checks it anew
        yield worker, done

    def _admit(self, worker: str, answer: remote.WorkerFacts | str) -> None:
        if isinstance(answer, str):
            self._tell(f"Worker {worker} gets no work: {answer}")
            return
        self.fit[worker] = answer
        if answer.isolation is Isolation.NONE:
            self._tell(f"Worker {worker} grades with NO SANDBOX.")
        if answer.one_at_a_time:
            self._tell(
                "Machines with only Landlock take one job at a time: all of a user's programs "
                "share one process limit there."
            )

    def _roll_call(self) -> Iterator[tuple[str, remote.JobResult]]:
        with self._talking():
            present = set(self._client.nthreads())
        for worker in self._known - present:
            had_job = worker in self.fit and worker in self._tasks
            self._drop(worker)
            if had_job:
                yield worker, remote.JobResult(Lost(f"the worker {worker} is gone."), {})
        self._check(sorted(present - self._known))
        self._called = time.monotonic()
        if self.fit or self._tasks or not present:
            self._hopeful = self._called
        if self._called - self._hopeful > _PATIENCE:
            raise GraderError(f"{self._address}: none of its workers is fit to grade this lab.")
        if not self.fit and not self._tasks:
            self._tell("Waiting for a worker that is fit to grade.")

    def _check(self, workers: list[str]) -> None:
        """The version comes first, and not as a task: one that it cannot read may end a worker."""
        if not workers:
            return
        with self._talking():
            versions = self._client.run(code_version, workers=workers, on_error="return")
        self._known.update(workers)
        for worker in workers:
            version = versions.get(worker)
            if version == code_version():
                self._submit(worker, remote.prepare, self._orders)
            elif isinstance(version, str):
                self._admit(worker, f"its labgrader ({version}) is not ours ({code_version()}).")
            else:
                self._admit(worker, f"it cannot run labgrader: {version!r}.")

    def _drop(self, worker: str) -> None:
        self._known.discard(worker)
        self.fit.pop(worker, None)
        if task := self._tasks.pop(worker, None):
            task.future.release()

    def _tell(self, text: str) -> None:
        if text not in self._told:
            self._told.add(text)
            self._say(text)

    @contextlib.contextmanager
    def _talking(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            raise GraderError(f"{self._address}: the scheduler is lost: {error}") from error


def _connect(address: str) -> Any:
    if not address.strip():  # Dask would start a cluster of its own
        raise InputError("--scheduler needs an address, such as tls://head-node:8786.")
    try:
        import distributed
    except ImportError as error:
        raise InputError(
            "--scheduler needs an extra. Install it with `pip install distributed`."
        ) from error
    logging.getLogger("distributed").setLevel(logging.CRITICAL)  # we say what matters ourselves
    client: Any = distributed.Client
    try:
        return client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except Exception as error:
        cause = error.__cause__ or error
        raise InputError(f"{address}: cannot connect to a Dask scheduler: {cause}") from error
