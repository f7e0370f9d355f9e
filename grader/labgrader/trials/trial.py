"""What a judge is given."""

from __future__ import annotations

import json
import random
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, TypeVar

from labgrader.errors import GraderError
from labgrader.languages.base import Program
from labgrader.results import Evidence
from labgrader.sandbox import Limits
from labgrader.spec.data import content_of
from labgrader.spec.models import Scenario, Step
from labgrader.terminal import Session
from labgrader.trials.case_run import CaseRun
from labgrader.trials.findings import Fail, Finding

T = TypeVar("T")


class Trial:
    """One scenario being tried on one program.

    A judge either looks at what the scenario's own lines gave (`printed`), or runs experiments
    of its own (`start`). Nothing is run until it is asked for.
    """

    def __init__(
        self,
        program: Program,
        scenario: Scenario,
        seed: str,
        shared: dict[Hashable, Any],
        model: Callable[[], Program] | None = None,
    ) -> None:
        self.program, self.scenario = program, scenario
        self.random = random.Random(seed)
        self.task_random = random.Random(seed.partition("/")[0])  # the same in all its checks
        checks = (check.scenarios for check in program.context.task.checks.values())
        own = (each for each in checks if any(other is scenario for other in each))
        self.scenarios: Sequence[Scenario] = next(own, ())  # all those of its check
        self.notes: list[str] = []
        self.shown: Evidence | None = None
        self.parts: list[tuple[str, Finding | None]] = []
        self.wordings: dict[str, list[str]] = {}  # what the program said, by kind of reply
        self.step_number = 0  # the runner moves it on
        self.case_run: CaseRun | None = None  # and this, from case to case
        self._shared, self._model = shared, model
        self._own_session: Session | None = None
        self._shared_run: Evidence | None = None
        self._printed: list[str] = []
        self._replies: list[str] = []
        self.model_answers: dict[str, Any] = {}  # the runner fills it from a kit's frozen.json

    @property
    def step(self) -> Step:
        return self.scenario.all_steps[self.step_number]

    @property
    def case(self) -> CaseRun:
        """The case whose output is to be judged, in a check that has `cases`."""
        if self.case_run is None:
            raise GraderError("This judge looks at `trial.case`, so its check needs `cases`.")
        return self.case_run

    @cached_property
    def files(self) -> dict[str, bytes]:
        """The scenario's own files."""
        return {name: content_of(file) for name, file in self.scenario.files.items()}

    def data(self, name: str) -> bytes:
        """The content of one of the scenario's or the task's files."""
        given = {**self.program.context.task.files, **self.scenario.files}
        if name not in given:
            raise GraderError(f"The judge needs `{name}` among the task's `files`.")
        return content_of(given[name])

    def start(
        self, files: Mapping[str, bytes] | None = None, limits: Limits | None = None, draw: int = 0
    ) -> Session:
        """A fresh run, which ends the one before. `files` come on top of the scenario's.

        Python's `random` gives the same numbers in every run with the same `draw`.
        """
        return self.program.start({**self.files, **(files or {})}, self.scenario.args, limits, draw)

    @property
    def session(self) -> Session:
        """The scenario's own run, with the lines of every step up to this one typed.

        If an experiment has ended it, it is played again.
        """
        session = self._own_session
        if session is None or not session.is_open:
            first = self.scenario.all_steps[0]
            frames = 0 if first.send else first.frames
            limits = replace(self.program.limits, frames=frames) if frames else None
            session = self._own_session = self.start(limits=limits)
            self._printed, self._replies = [], [session.opening.text]
        for step in self.scenario.all_steps[len(self._printed) : self.step_number + 1]:
            opening = "" if step.send or self._printed else session.opening.text
            self._printed.append(opening + "".join(self._type(session, step)))
        return session

    def _type(self, session: Session, step: Step) -> list[str]:
        replies = []
        for number, line in enumerate(step.send, 1):
            if not session.status.waiting:
                raise Fail(
                    f"The program {session.status} before {line!r} could be typed.",
                    cause=f"stops early: {session.status}",
                    status=session.status,
                )
            frames = step.frames if number == len(step.send) else 0
            replies.append(session.send(line, frames=frames).text)
        self._replies += replies
        return replies

    @property
    def replies(self) -> tuple[str, ...]:
        """The opening text of the scenario's own run, then the reply to each line typed so far."""
        _ = self.session
        return tuple(self._replies)

    @property
    def printed(self) -> str:
        """The answer to this step's lines; for a first step without any, the opening text.

        A crash or a limit on the way is a fail.
        """
        status = self.session.status
        if status.broke:
            raise Fail(f"The program {status}.", cause=str(status), status=status)
        return self._printed[self.step_number]

    @property
    def model(self) -> Program:
        """The lab's model solution, built in a sandbox of its own."""
        if self._model is None:
            raise GraderError("This check needs the lab's model solution, in reference/.")
        return self._model()

    def ask_model(self, name: str, work: Callable[[Program], T]) -> T:
        """What `work` learns from the model solution, as JSON data, so that a kit can hold it."""
        key = f"{self.step_number} {name}"
        if key not in self.model_answers:
            self.model_answers[key] = json.loads(json.dumps(work(self.model)))
        answer: T = self.model_answers[key]
        return answer

    def note(self, text: str) -> None:
        """Tell the reader something that does not change the verdict."""
        if text not in self.notes:
            self.notes.append(text)

    def show(self, evidence: Evidence) -> None:
        """Attach evidence, such as a picture, to the check if it passes."""
        self.shown = evidence

    def report(self, name: str, finding: Finding | None = None) -> None:
        """Add one named test or case to the check. With no finding, it has passed."""
        self.parts.append((name, finding))

    def shared(self, key: Hashable, work: Callable[[], T]) -> T:
        """What `work` returns or raises. It is done once for all checks of this program.

        It must not draw on `random`: which check comes first depends on what is cached.
        """
        if key not in self._shared:
            earlier = self.program.session
            outcome: T | Finding
            try:
                outcome = work()
            except Finding as finding:
                finding.evidence = finding.evidence or self.evidence
                outcome = finding
            session = self.program.session
            ran = session.evidence() if session and session is not earlier else None
            self._shared[key] = outcome, ran or self._shared_run
        found: T
        found, self._shared_run = self._shared[key]
        if isinstance(found, Finding):
            raise found
        return found

    @property
    def evidence(self) -> Evidence | None:
        """The latest run, or else the one behind what was last taken from `shared`."""
        return self.program.session.evidence() if self.program.session else self._shared_run
