"""Grading on a Dask cluster. Hand-ins are read here, and the cache is kept here."""

from __future__ import annotations

import contextlib
from collections import deque
from collections.abc import Iterator, Sequence

from labgrader.batch.cache import entries_for, file_under
from labgrader.batch.dask_workers import DaskWorkers
from labgrader.batch.remote import Job, WorkerFacts
from labgrader.batch.rounds import Answer, Assignment, Lost
from labgrader.grading.grader import Graded, Grader
from labgrader.grading.handin import HandIn, read_hand_in
from labgrader.grading.runner import Conditions
from labgrader.intake import Submission
from labgrader.store import Store


class Cluster:
    def __init__(
        self, assignment: Assignment, store: Store, workers: DaskWorkers, jobs: int | None
    ) -> None:
        self._assignment, self._store, self._dask, self._jobs = assignment, store, workers, jobs
        self._busy: dict[str, tuple[Submission, HandIn, WorkerFacts]] = {}  # by worker
        self._kinds: list[WorkerFacts] = []  # one for each toolchain and sandbox

    def __enter__(self) -> Cluster:
        return self

    def __exit__(self, *_: object) -> None:
        self._dask.close()

    def grade(self, submissions: Sequence[Submission], alone: bool) -> Iterator[Answer | None]:
        waiting = deque(submissions)
        while waiting or self._busy:
            worker = self._free_worker(alone) if waiting else None
            yield self._start(waiting.popleft(), worker, alone) if worker else None
            idle = not worker and bool(waiting or self._busy)
            for address, done in self._dask.news(wait=idle):
                submission, hand_in, _ = self._busy.pop(address)
                for key, value in done.entries.items():
                    self._store[key] = value
                file_under(self._store, hand_in, done.entries)
                yield submission, done.graded

    def _free_worker(self, alone: bool) -> str | None:
        if self._jobs and len(self._busy) >= self._jobs:
            return None
        taken = {fit.machine for *_, fit in self._busy.values() if alone or fit.one_at_a_time}
        free = (a for a, fit in self._dask.fit.items() if fit.machine not in taken)
        return next((address for address in free if address not in self._busy), None)

    def _start(self, submission: Submission, worker: str, alone: bool) -> Answer | None:
        """Send it to the worker, unless the answer is known here."""
        fit = self._dask.fit[worker]
        if all(fit.keys != kind.keys for kind in self._kinds):
            self._kinds.append(fit)
        try:
            hand_in = read_hand_in(self._assignment.lab, submission, self._assignment.tasks)
            if known := self._recall(hand_in):
                return submission, known
        except Exception as error:
            return submission, Lost(f"labgrader raised {error!r}.")
        self._dask.give(worker, Job(hand_in, entries_for(self._store, hand_in), alone))
        self._busy[worker] = submission, hand_in, fit
        return None

    def _recall(self, hand_in: HandIn) -> Graded | None:
        """The result, if the cache holds all of it under some worker's keys."""
        lab, seed, store = self._assignment.lab, self._assignment.seed, _AllOrNothing(self._store)
        for fit in self._kinds:
            grader = Grader(lab, Conditions(fit.isolation, seed, store), fit.keys.__getitem__)
            with contextlib.suppress(_Missing):
                return grader.grade(hand_in)
        return None


class _Missing(Exception):
    pass


class _AllOrNothing:
    """Stops the grader at the first outcome that it would have to run something for."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def get(self, key: str) -> bytes:
        if (value := self._store.get(key)) is None:
            raise _Missing
        return value

    def __setitem__(self, key: str, value: bytes) -> None:
        self._store[key] = value
