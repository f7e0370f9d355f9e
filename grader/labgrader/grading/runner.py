"""Running the checks of one task on one source, and making sure of every fail."""

from __future__ import annotations

import contextlib
import functools
import traceback
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from labgrader.errors import GraderError, InputError
from labgrader.grading.conditions import Conditions
from labgrader.grading.lab import Lab
from labgrader.grading.outcome import Outcome, Tried
from labgrader.grading.proof import After, Proof
from labgrader.grading.scenarios import ScenarioRunner
from labgrader.grading.second_opinions import SecondOpinions
from labgrader.languages.base import BuildContext, BuildFailed, BuildMode, Bundle, Program
from labgrader.languages.calls.gaps import build_with_gaps
from labgrader.results import Kind, Verdict
from labgrader.sandbox import Sandbox
from labgrader.spec.frozen import Answers
from labgrader.spec.models import Check
from labgrader.store import HeldStore
from labgrader.terminal import Session
from labgrader.trials.findings import Fail, Review

__all__ = ["CheckRunner", "Conditions"]

_GUESSED = (
    "Turns were ended by silence, since it could not be told when the program waits for input."
)


class CheckRunner:
    """Nothing is started or built until a check needs it."""

    def __init__(
        self,
        lab: Lab,
        task_name: str,
        bundle: Bundle,
        conditions: Conditions,
        model_source: Callable[[], Bundle] | None = None,
    ) -> None:
        self._lab, self._name, self._task = lab, task_name, lab.tasks[task_name]
        self._bundle, self._conditions, self._model_source = bundle, conditions, model_source
        self._cleanup = contextlib.ExitStack()
        self._store = HeldStore(conditions.store)  # a failed build is kept once it is proved
        self._scenarios = ScenarioRunner(
            lab, task_name, conditions, model_source, lambda: self._model
        )
        self._opinions: dict[int, SecondOpinions] = {}
        self._without_data = functools.cache(self._build_without_data)

    def __enter__(self) -> CheckRunner:
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def _build(
        self, bundle: Bundle, mode: BuildMode, session_type: type[Session] = Session
    ) -> Program:
        conditions, language = self._conditions, self._lab.language(self._task, bundle.main)
        hide = [*conditions.hide, *self._lab.folders]
        sandbox = Sandbox(conditions.isolation, language.tools(conditions.isolation), hide)
        self._cleanup.enter_context(sandbox)
        context = BuildContext(bundle, self._task, sandbox, self._store, mode, session_type)
        program = build_with_gaps(language, context)
        self._store.release()
        self._cleanup.callback(program.stop)
        return program

    @cached_property
    def _built(self) -> Program | BuildFailed | GraderError:
        try:
            return self._build(self._bundle, self._conditions.mode, self._conditions.session_type)
        except BuildFailed as failure:
            try:
                self._prove(failure)
            except GraderError as error:
                return error
            return failure
        except GraderError as error:
            return error

    @property
    def program(self) -> Program:
        """Raises BuildFailed or GraderError."""
        if isinstance(self._built, Exception):
            raise self._built
        return self._built

    @cached_property
    def _hidden_program(self) -> Program:
        """In a sandbox of its own, so that no open check's run can print what these were given."""
        conditions, program = self._conditions, self.program
        if conditions.mode is BuildMode.COVERAGE:
            return program
        return self._build(self._bundle, conditions.mode, conditions.session_type)

    @cached_property
    def _model(self) -> Program:
        assert self._model_source is not None
        try:
            return self._build(self._model_source(), BuildMode.NORMAL)
        except BuildFailed as failure:
            raise GraderError(f"The model solution does not build: {failure}") from failure

    @property
    def model_answers(self) -> Answers:
        """What judges have learnt from the model solution."""
        return self._scenarios.model_answers

    @property
    def asked_model(self) -> set[str]:
        """The checks that have run the model solution."""
        return self._scenarios.asked_model

    def run(self, check_name: str) -> Outcome:
        outcome = self._run(check_name)
        if outcome.verdict is Verdict.ERROR:
            self._store.held.clear()
        self._store.release()
        return outcome

    def _prove(self, failure: BuildFailed | Program, name: str = "") -> None:
        """Raises GraderError if the machine is to blame for a failed build, or for check `name`."""

        def fails(model: Program) -> bool:
            try:
                return bool(
                    name and self._scenarios.run(model, name, self._task.checks[name]).finding
                )
            finally:
                self._scenarios.forget(model)

        conditions, main = self._conditions, self._bundle.main
        if conditions.make_sure:
            proof = Proof.of(
                self._lab, self._task, main, conditions.isolation, conditions.hide, conditions.store
            )
            after = After.BUILD if self._store.held else After.RUN
            proof.require(self._bundle, failure, after, self._model_source, name, fails)

    def _run(self, check_name: str) -> Outcome:
        check = self._task.checks[check_name]
        if self._conditions.announce:
            self._conditions.announce(f"{self._name}/{check_name}")
        try:
            program = self._hidden_program if check.hidden else self.program
            tried = self._try_on_a_proved_machine(program, check_name, check)
            if isinstance(tried.finding, Fail):
                tried = self._without_saved_files(check_name, check) or tried
            finding = tried.finding
            if isinstance(finding, Fail) and self._conditions.make_sure:
                finding = self._opinions.setdefault(id(program), SecondOpinions(program)).on(
                    finding,
                    self._task.kind_of(check) is Kind.ADVICE,
                    lambda other: self._scenarios.run(other, check_name, check).finding is None,
                )
        except BuildFailed as failed:
            return Outcome(
                verdict=Verdict.REVIEW if failed.doubt else Verdict.FAIL,
                summary=failed.summary,
                cause=failed.cause,
                evidence=failed.evidence,
                blocking=not failed.doubt,
                held=failed.doubt,
            )
        except (GraderError, InputError, OSError) as error:
            return Outcome(verdict=Verdict.ERROR, summary=str(error))
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            folders = self._lab.registry.folders
            own = [f for f in frames if any(map(Path(f.filename).is_relative_to, folders))]
            frame = (own or frames)[-1]
            place = f"{Path(frame.filename).name}:{frame.lineno}"
            return Outcome(verdict=Verdict.ERROR, summary=f"The judge raised {error!r} at {place}.")
        # The notes are shown with an open check, and a hidden one's may quote its input.
        notes = self.program.notes + [_GUESSED] * program.guessed_turns
        return tried.outcome(finding, check.partial, notes)

    def _try_on_a_proved_machine(self, program: Program, name: str, check: Check) -> Tried:
        try:
            tried = self._scenarios.run(program, name, check)
        except BuildFailed as failure:  # of the student's code with a judge's own
            self._prove(failure if self._store.held else program)
            raise
        if isinstance(tried.finding, Fail | Review):
            self._prove(program, name)
        return tried

    def _without_saved_files(self, name: str, check: Check) -> Tried | None:
        """The check's run without the data files that were handed in, if it passes then.

        Such a file may be what the author's own runs left behind: a saved game, or a log.
        """
        if not self.program.folder.named or self._conditions.mode is not BuildMode.NORMAL:
            return None
        tried = self._scenarios.run(self._without_data(check.hidden), name, check)
        if tried.finding:
            return None
        saved = ", ".join(self.program.folder.named[:3])
        tried.notes.append(f"It passes without {saved}, which may be left from an earlier run.")
        return tried

    def _build_without_data(self, _is_hidden: bool) -> Program:
        named = self.program.folder.named
        project = {path: data for path, data in self._bundle.project.items() if path not in named}
        bundle = replace(self._bundle, project=project)
        return self._build(bundle, BuildMode.NORMAL, self._conditions.session_type)
