"""Following a framework from test to test, so that each test has the time limit to itself.

The runner in the sandbox sends a line of JSON for each event on descriptor 4, and waits for a line
on descriptor 3. What tests and students print goes elsewhere, and so says nothing. A runner that
dies is started again, and is told to leave out the tests that have a result.
"""

from __future__ import annotations

import contextlib
import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Literal

from labgrader.errors import GraderError
from labgrader.languages.base import BuildContext, BuildMode
from labgrader.results import Record
from labgrader.sandbox import Launch, Pipe, Status, Stop
from labgrader.suites.cases import MOST_TIME_OUTS, NOT_RUN
from labgrader.suites.results import Failure, SuiteRun, TestResult
from labgrader.suites.streams import ASIDE, set_aside, with_streams

Wanted = Callable[[Sequence[str], str], bool]  # by a test's path and title

_LOADING_CPU = 5  # seconds more, for starting the framework and loading the suite
_EVENT_BYTES = 64 << 20


class Event(Record):
    """`offer` asks whether to run a test. `trouble` is a failure outside any test."""

    event: Literal["ready", "offer", "begin", "end", "trouble", "finish"]
    id: str = ""
    path: tuple[str, ...] = ()
    title: str = ""
    group: bool = False  # it stands for the tests that are offered while it runs
    outcome: Literal["passed", "failed", "skipped", "aborted"] = "failed"
    failure: Failure = Failure()


def follow(context: BuildContext, launch: Launch, wanted: Wanted, patient: bool) -> SuiteRun:
    """The result of each wanted test. Unless `patient`, a few time-outs end the run."""
    follower = _Follower(context, launch, wanted)
    while follower.run_once():
        results = follower.run.tests.values()
        time_outs = sum(bool(each.status and each.status.timed_out) for each in results)
        if time_outs >= MOST_TIME_OUTS and not patient:
            for event in follower.pending():
                follower.keep(event, "skipped", Failure(message=NOT_RUN))
            break
    order = {name: number for number, name in enumerate(follower.offered)}
    tests = sorted(follower.run.tests.items(), key=lambda test: order.get(test[0], len(order)))
    return replace(follower.run, tests=dict(tests))


class _Follower:
    def __init__(self, context: BuildContext, launch: Launch, wanted: Wanted) -> None:
        self._sandbox, self._wanted = context.sandbox, wanted
        self._is_measured = context.mode is BuildMode.COVERAGE
        self._limits = replace(launch.limits, output=_EVENT_BYTES)
        self._loading = replace(self._limits, cpu=self._limits.cpu + _LOADING_CPU)
        redirections = f"3<&0 4>&1 </dev/null >>{ASIDE} 2>&1"
        self._launch = with_streams(replace(launch, limits=self._loading), redirections)
        self.run = SuiteRun()
        self.offered: dict[str, Event] = {}
        self._ended_groups: set[str] = set()
        self._running: list[Event] = []
        self._troubles: list[tuple[Event, str]] = []
        self._ready = False

    def pending(self) -> list[Event]:
        ended = self.run.tests.keys() | self._ended_groups
        return [event for name, event in self.offered.items() if name not in ended]

    def keep(
        self,
        event: Event,
        outcome: Literal["passed", "failed", "skipped", "aborted"],
        failure: Failure,
        status: Status | None = None,
        printed: str = "",
    ) -> None:
        result = TestResult(event.path, event.title, outcome, failure, status, printed)
        self.run.tests[event.id] = result

    def run_once(self) -> bool:
        """Start the runner and follow it to its end. True if it has to be started again."""
        self._running, self._troubles, self._ready = [], [], False
        with contextlib.closing(Pipe(self._sandbox, self._launch)) as pipe:
            reply, limits = b"", self._loading
            while True:
                data, status = pipe.ask(reply, limits)
                try:
                    event = Event.model_validate(json.loads(data))
                except (ValueError, RecursionError):
                    return self._died(Status(Stop.EXITED) if status.waiting else status)
                if event.event == "finish":
                    if self._is_measured:  # it saves its coverage as it ends
                        pipe.ask(b"go\n", self._limits)
                    return self._died(Status(Stop.EXITED)) if self._running else self._finished()
                reply = self._answer(event).encode() + b"\n"
                limits = self._loading if event.event == "ready" else self._limits

    def _answer(self, event: Event) -> str:
        self._ready = True
        if event.event == "offer":
            is_new = event.id not in self.run.tests and event.id not in self._ended_groups
            if not is_new or not self._wanted(event.path, event.title):
                earlier = self.run.tests.get(event.id)
                return "ran" if earlier and earlier.status is None else "no"
            self.offered[event.id] = event
        elif event.event == "trouble":
            self._troubles.append((event, set_aside(self._sandbox)))
        elif event.event == "begin" and event.id in self.offered:
            self._running.append(self.offered[event.id])
        elif event.event == "end" and (test := self.offered.get(event.id)):
            self._running = [each for each in self._running if each is not test]
            members = (each for each in self.offered.values() if each.path[:-1] == test.path)
            if test.group and event.outcome == "passed" and any(members):
                self._ended_groups.add(event.id)
            else:
                printed = set_aside(self._sandbox) if event.outcome == "failed" else ""
                self.keep(test, event.outcome, event.failure, printed=printed)
        return "go"

    def _died(self, status: Status) -> bool:
        """Blame the test that was running, or else the one that was being set up."""
        printed = set_aside(self._sandbox)
        if not self._ready:
            raise GraderError(f"The test runner {status} before it had started. {printed}".strip())
        blamed = self._running[-1:] or self.pending()[:1]
        if blamed:
            self.keep(blamed[0], "failed", Failure(), status, printed)
            return True
        if not self.offered:
            self.run.unloaded = TestResult((), "", "failed", status=status, printed=printed)
        return False

    def _finished(self) -> bool:
        """Give a failure outside the tests to those that it kept from running."""
        unrun = self.pending()
        for trouble, printed in self._troubles:
            held = [test for test in unrun if test.path[: len(trouble.path)] == trouble.path]
            for test in held:
                self.keep(test, trouble.outcome, trouble.failure, printed=printed)
            if not self.offered:
                unloaded = TestResult((), "", trouble.outcome, trouble.failure, printed=printed)
                self.run.unloaded = self.run.unloaded or unloaded
            elif not held and trouble.outcome == "failed":
                self.keep(trouble, "failed", trouble.failure, printed=printed)
        return bool(self.pending()) and self._died(Status(Stop.EXITED))
