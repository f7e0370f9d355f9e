"""Worker processes on this machine, each with one submission at a time.

The standard library's pools do not fit: when a worker dies, one hangs and the other drops all
work in flight. Here each worker has a pipe of its own, so a death costs only what it held.
"""

from __future__ import annotations

import contextlib
import ctypes
import multiprocessing
import os
import signal
import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from multiprocessing.connection import Connection, wait
from pathlib import Path

from labgrader.batch.cache import RecordingStore, file_under
from labgrader.batch.rounds import TICK, Answer, Assignment, Lost
from labgrader.errors import GraderError
from labgrader.grading.grader import Graded, Grader
from labgrader.grading.handin import read_hand_in
from labgrader.grading.runner import Conditions
from labgrader.intake import Submission
from labgrader.sandbox import Isolation
from labgrader.store import Store

_PR_SET_PDEATHSIG = 1
_ENDING = (signal.SIGTERM, signal.SIGHUP)
_CLEAN_UP_SECONDS = 15

_Work = Callable[[Submission, bool], Graded]


class Pool:
    def __init__(
        self,
        assignment: Assignment,
        store: Store,
        isolation: Isolation,
        hide: Sequence[Path],
        jobs: int,
    ) -> None:
        self._assignment, self._jobs = assignment, jobs
        self._store, self._noting = store, RecordingStore(store)
        conditions = Conditions(isolation, assignment.seed, self._noting, hide)
        self._grader = Grader(assignment.lab, conditions)
        self._workers: list[_Worker] = []

    def __enter__(self) -> Pool:
        return self

    def __exit__(self, *_: object) -> None:
        for worker in self._workers:
            worker.process.terminate()
        for worker in self._workers:
            worker.reap()

    def grade(self, submissions: Sequence[Submission], alone: bool) -> Iterator[Answer | None]:
        waiting = deque(submissions)
        busy: dict[_Worker, Submission] = {}
        while waiting or busy:
            while waiting and len(busy) < (1 if alone else self._jobs):
                worker = next((w for w in self._workers if w not in busy), None) or self._hire()
                busy[worker] = waiting.popleft()
                with contextlib.suppress(OSError):  # a dead worker is found out below
                    worker.pipe.send((busy[worker], alone))
            ready = wait([worker.pipe for worker in busy], TICK)
            for worker in [worker for worker in busy if worker.pipe in ready]:
                yield busy.pop(worker), self._answer_of(worker)
            if not ready:
                yield None

    def _hire(self) -> _Worker:
        try:
            worker = _Worker(self._work, [other.pipe for other in self._workers])
        except OSError as error:
            cause = f"A worker process cannot start: {error.strerror}. Try fewer --jobs."
            raise GraderError(cause) from error
        self._workers.append(worker)
        return worker

    def _answer_of(self, worker: _Worker) -> Graded | Lost:
        try:
            answer: Graded | Lost = worker.pipe.recv()
        except (EOFError, OSError):
            self._workers.remove(worker)
            return Lost(f"the process that was grading it {_how_it_ended(worker.reap())}.")
        return answer

    def _work(self, submission: Submission, alone: bool) -> Graded:
        """Runs in a worker."""
        hand_in = read_hand_in(self._assignment.lab, submission, self._assignment.tasks)
        try:
            return self._grader.grade(hand_in, alone=alone)
        finally:
            file_under(self._store, hand_in, self._noting.take_written())


class _Worker:
    """Forked, so that it starts at no cost and has the very lab that the run began with."""

    def __init__(self, work: _Work, others: Sequence[Connection]) -> None:
        context = multiprocessing.get_context("fork")
        self.pipe, theirs = context.Pipe()
        arguments = work, theirs, [self.pipe, *others], os.getpid()
        self.process = context.Process(target=_serve, args=arguments, daemon=True)
        with theirs:
            self.process.start()

    def reap(self) -> int:
        """Wait until it is gone, and return its exit code."""
        self.pipe.close()
        self.process.join(_CLEAN_UP_SECONDS)
        self.process.kill()
        self.process.join()
        return self.process.exitcode or 0


def _serve(work: _Work, pipe: Connection, not_ours: Sequence[Connection], parent: int) -> None:
    # Ctrl-C is the parent's business. SIG_IGN would be handed down to the students' programs.
    signal.signal(signal.SIGINT, lambda *_: None)
    for number in _ENDING:
        signal.signal(number, _unwind)
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, int(signal.SIGTERM))
    for other in not_ours:
        other.close()
    with contextlib.suppress(EOFError, OSError):
        while os.getppid() == parent:
            submission, alone = pipe.recv()
            try:
                answer: Graded | Lost = work(submission, alone)
            except Exception as error:
                answer = Lost(f"labgrader raised {error!r}.")
            pipe.send(answer)


def _unwind(number: int, _: object) -> None:
    """Leave by an exception, which closes the sandbox and removes its files on the way."""
    for each in _ENDING:
        signal.signal(each, lambda *_: None)
    raise SystemExit(128 + number)


def _how_it_ended(exit_code: int) -> str:
    if exit_code == -signal.SIGKILL:
        return "was killed, perhaps for lack of memory"
    if exit_code < 0:
        return f"died ({signal.strsignal(-exit_code)})"
    return f"ended with status {exit_code}"
