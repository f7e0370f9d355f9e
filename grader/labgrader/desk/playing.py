"""One run of a student's program in the sandbox, with a person at the keyboard."""

from __future__ import annotations

import re
from contextlib import ExitStack
from pathlib import Path

from labgrader.errors import InputError
from labgrader.grading.grader import Grader
from labgrader.grading.kept import kept_choice
from labgrader.grading.lab import load_lab
from labgrader.grading.runner import Conditions
from labgrader.languages.base import BuildFailed
from labgrader.languages.calls.building import build_alone, can_be_called
from labgrader.languages.calls.errors import NotCompiled
from labgrader.languages.calls.replaying import replay
from labgrader.languages.calls.running import run_script, with_errors_apart
from labgrader.languages.calls.script import USUAL_SIZE, script_of
from labgrader.results import CheckResult, Evidence, Result, Turn
from labgrader.sandbox import Isolation, best_isolation
from labgrader.spec.models import Scenario, Step
from labgrader.store import FolderStore, user_cache
from labgrader.terminal.session import END_OF_INPUT
from labgrader.text import clip

_SEVERAL_ANSWERS = " ;\n" * 4  # a query is replayed for as many answers as its turn shows


class LiveRun:
    """It gets the files, arguments and random numbers of the check's own run."""

    def __init__(
        self,
        result: Result,
        check: CheckResult,
        retype: bool,
        folder: Path,
        lab_name: str | None,
        unconfined: bool,
    ) -> None:
        isolation = best_isolation()
        if isolation is Isolation.NONE and not unconfined:
            raise InputError("No sandbox works here. If you trust the code: serve --no-sandbox.")
        try:
            lab = load_lab(lab_name or result.lab_path or result.lab)
        except InputError as error:
            raise InputError(f"{error}\nIf the lab has moved, say where: serve --lab.") from error
        lab.select([check.task])
        hide = [folder, *([Path(result.origin)] if result.origin else [])]
        conditions = Conditions(isolation, store=FolderStore(user_cache() / "checks"), hide=hide)
        recorded = check.evidence or Evidence()
        self.seen = Evidence(files=recorded.files, args=recorded.args, draw=recorded.draw)
        if retype and recorded.turns:
            kept = {"mode": recorded.mode, "turns": recorded.turns, "frames": recorded.frames}
            self.seen = self.seen.model_copy(update=kept)
        bundle = kept_choice(result, check.task).bundles[0]
        with ExitStack() as cleanup:
            runner = cleanup.enter_context(Grader(lab, conditions).runner(check.task, bundle))
            try:
                self._program = runner.program
                self._replay(self.seen.turns)
            except BuildFailed as failure:
                raise InputError(f"It cannot be run: {failure.summary}") from failure
            self._cleanup = cleanup.pop_all()

    @property
    def is_waiting(self) -> bool:
        session = self._program.session
        return self.seen.mode != "terminal" or bool(session and session.status.waiting)

    def send(self, line: str | None) -> None:
        if self.seen.mode == "call" and can_be_called(self._program):
            self._call((line or "").strip())
        elif self.seen.mode != "terminal":  # calls and queries are made anew, with one more
            self._replay((*self.seen.turns, Turn(sent=line or "", printed=_SEVERAL_ANSWERS)))
        elif session := self._program.session:
            session.send(END_OF_INPUT if line is None else line)
            self.seen = session.evidence()

    def close(self) -> None:
        self._cleanup.close()

    def _call(self, code: str) -> None:
        """Compile the calls so far with one more. One that does not compile is not kept."""
        calls = [(turn.sent, bool(turn.printed)) for turn in self.seen.turns if turn.sent]
        size = re.fullmatch(r"n = (\d{1,9})", calls[0][0]) if calls else None  # from `grows`
        calls = [*calls[bool(size) :], *([(code, True)] if code else [])]
        steps = [
            Step(call=text, expect={"returns": None} if answers and text[-1] not in ";}" else {})
            for text, answers in calls
        ]
        if not steps:
            return
        sized = [Step(expect={"grows": None})] if size else []
        scenario = Scenario.model_construct(steps=(*steps, *sized))
        try:
            built = build_alone(self._program, script_of(scenario))
        except NotCompiled as failure:
            raise InputError(f"That does not compile:\n{clip(failure.messages)}") from failure
        files, n = self.seen.files, int(size[1]) if size else USUAL_SIZE
        launch = built.program.launch(
            {name: text.encode() for name, text in files.items()}, [str(built.number), str(n)]
        )
        done = run_script(built, scenario, n, with_errors_apart(launch))
        self.seen = done.evidence().model_copy(update={"files": files})

    def _replay(self, turns: tuple[Turn, ...]) -> None:
        turns = tuple(replay(self._program, self.seen.model_copy(update={"turns": turns})))
        session = self._program.session if self.seen.mode == "terminal" else None
        self.seen = session.evidence() if session else self.seen.model_copy(update={"turns": turns})
