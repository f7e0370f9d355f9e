"""Running the checks of one task on one source, and making sure of every fail."""

from __future__ import annotations

import contextlib
import functools
import traceback
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from labgrader.dialogue.questions import fill_in_given
from labgrader.dialogue.second_try import missed_aside, past_asides
from labgrader.errors import GraderError, InputError
from labgrader.grading.brought import judge_brought
from labgrader.grading.keys import check_keys
from labgrader.grading.lab import Lab
from labgrader.grading.outcome import Obstructed, Outcome, Tried
from labgrader.grading.proof import After, Proof
from labgrader.languages.base import BuildContext, BuildFailed, BuildMode, Bundle, Program
from labgrader.languages.calls.gaps import build_with_gaps
from labgrader.results import Evidence, Kind, Verdict
from labgrader.sandbox import Isolation, Sandbox, Stop
from labgrader.spec.frozen import FROZEN, Answers, read_frozen
from labgrader.spec.models import Check
from labgrader.store import HeldStore, Store
from labgrader.terminal import Session
from labgrader.trials.findings import Fail, Finding, Review, Skip, TooSlow
from labgrader.trials.trial import Trial

_PATIENT_QUIET = 0.13  # seconds of silence for each turn when a guessed fail is played again
_GUESSED = (
    "Turns were ended by silence, since it could not be told when the program waits for input."
)


@dataclass(frozen=True)
class Conditions:
    """How a run grades, whatever the submission."""

    isolation: Isolation
    seed: int = 0
    store: Store = field(default_factory=dict[str, bytes])
    hide: Sequence[Path] = ()  # never visible in the sandbox: the class, the results
    mode: BuildMode = BuildMode.NORMAL
    session_type: type[Session] = Session  # `verify` varies the layout through a subclass
    make_sure: bool = True  # off for mutants: a fail is neither explained nor built again
    announce: Callable[[str], None] | None = None  # gets the id of each check that is started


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
        self._shared: dict[int, dict[Hashable, Any]] = {}
        self.asked_model: set[str] = set()  # the checks that have run the model solution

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
    def _model(self) -> Program:
        assert self._model_source is not None
        try:
            return self._build(self._model_source(), BuildMode.NORMAL)
        except BuildFailed as failure:
            raise GraderError(f"The model solution does not build: {failure}") from failure

    @cached_property
    def model_answers(self) -> Answers:
        """What judges have learnt from the model solution. Without one, the lab may bring them."""
        return {} if self._model_source else read_frozen(self._lab.folder / FROZEN)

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
                return bool(name and self._try(model, name, self._task.checks[name]).finding)
            finally:
                self._shared.pop(id(model), None)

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
            program = self.program
            noted = len(program.notes)
            try:
                tried = self._try_on_a_proved_machine(program, check_name, check)
                if isinstance(tried.finding, Fail):
                    tried = self._without_saved_files(check_name, check) or tried
                finding = tried.finding
                if isinstance(finding, Fail) and self._conditions.make_sure:
                    finding = self._make_sure(finding, check_name, check)
            finally:
                if check.hidden:  # these are shown with another check, and may quote the input
                    del program.notes[noted:]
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
        return tried.outcome(
            finding, check.partial, program.notes + [_GUESSED] * program.guessed_turns
        )

    def _try_on_a_proved_machine(self, program: Program, name: str, check: Check) -> Tried:
        try:
            tried = self._try(program, name, check)
        except BuildFailed as failure:  # of the student's code with a judge's own
            self._prove(failure if self._store.held else program)
            raise
        if isinstance(tried.finding, Fail | Review):
            self._prove(program, name)
        return tried

    def _try(self, program: Program, name: str, check: Check) -> Tried:
        """What the scenarios show. The first fail ends them, unless the check is `partial`."""
        tried = Tried()
        shared = self._shared.setdefault(id(program), {})
        model = functools.partial(self._model_for, name) if self._model_source else None
        for number, scenario in enumerate(check.scenarios):
            seed = f"{self._conditions.seed} {self._name}/{name} {number}"
            trial = Trial(program, scenario, seed, shared, model)
            trial.model_answers = self.model_answers.setdefault(f"{self._name}/{name} {number}", {})
            finding = self._judge(trial, name)
            if finding and (aside := missed_aside(finding.evidence)):
                second = Trial(past_asides(program), scenario, seed, {}, model)
                second.model_answers = trial.model_answers
                second.note(f"It also asks {aside[:80]!r}, which was answered for it.")
                again = self._judge(second, name)
                # A task that itself asks for a name leaves the second run short of a prompt.
                if not (again and again.status and again.status.exited):
                    trial, finding = second, again
            tried.add(trial, finding)
            if isinstance(tried.finding, Fail) and not check.partial:
                break
        return tried

    def _judge(self, trial: Trial, name: str) -> Finding | None:
        """What the judges of one scenario raise."""
        program = trial.program
        program.forget_run()
        try:
            fill_in_given(trial)
            if trial.scenario.brings_tests:
                partial = self._task.checks[name].partial
                judge_brought(trial, self._lab, partial, lambda: self._model_keys.get(name))
                return None
            for step_number, step in enumerate(trial.scenario.all_steps):
                trial.step_number = step_number
                for judge, settings in step.expect.items():
                    self._lab.judges[judge](trial, settings)
        except Finding as finding:
            if finding.evidence is None and not isinstance(finding, Skip):
                finding.evidence = trial.evidence
            return _obstructed(finding, program, program.session)
        finally:
            trial.parts[:] = [(name, f and _obstructed(f, program)) for name, f in trial.parts]
            program.stop()
        return None

    def _without_saved_files(self, name: str, check: Check) -> Tried | None:
        """The check's run without the data files that were handed in, if it passes then.

        Such a file may be what the author's own runs left behind: a saved game, or a log.
        """
        if not self.program.folder.named or self._conditions.mode is not BuildMode.NORMAL:
            return None
        tried = self._try(self._without_data, name, check)
        if tried.finding:
            return None
        saved = ", ".join(self.program.folder.named[:3])
        tried.notes.append(f"It passes without {saved}, which may be left from an earlier run.")
        return tried

    @cached_property
    def _without_data(self) -> Program:
        named = self.program.folder.named
        project = {path: data for path, data in self._bundle.project.items() if path not in named}
        return self._build(replace(self._bundle, project=project), BuildMode.NORMAL)

    @cached_property
    def _model_keys(self) -> dict[str, str]:
        """Each check's digest, which covers the model solution; none if the task has no model."""
        try:
            if self._model_source is None or not self._model_source():
                return {}
        except GraderError:
            return {}
        given = self._conditions
        return check_keys(self._lab, self._name, given.seed, given.isolation, given.hide)

    def _model_for(self, check_name: str) -> Program:
        self.asked_model.add(check_name)
        return self._model

    def _make_sure(self, fail: Fail, name: str, check: Check) -> Finding:
        program, evidence = self.program, fail.evidence
        replayable = evidence and evidence.turns and not isinstance(fail, TooSlow)
        if program.guessed_turns and (
            program.paused or (evidence and replayable and not self._repeats(evidence))
        ):
            return Review(
                "It could not be told when the program waits for input, and it pauses or goes "
                f"differently when given more time. The first run suggested: {fail.summary}",
                cause="turns are uncertain on this machine",
                evidence=evidence,
            )
        if evidence is None or not replayable:
            return fail
        if self._task.kind_of(check) is Kind.ADVICE:
            return fail
        if fail.status and fail.status.stop is Stop.CRASHED:
            evidence = fail.evidence = self._explained(evidence)
        is_suspect = (fail.status and fail.status.broke) or program.may_be_undefined(evidence)
        if is_suspect and self._unoptimised:
            plain, warnings = self._unoptimised
            if self._try(plain, name, check).finding is None:
                return Review(
                    "It is right when built with -O0 and wrong when optimised, a sign of undefined "
                    f"behaviour. Optimised: {fail.summary}",
                    cause="right only without optimisation",
                    evidence=evidence.model_copy(update={"detail": warnings or evidence.detail}),
                )
        return fail

    @cached_property
    def _unoptimised(self) -> tuple[Program, str] | None:
        return self.program.unoptimised()

    def _explained(self, evidence: Evidence) -> Evidence:
        return evidence if evidence.location else self.program.explain(evidence)

    def _repeats(self, evidence: Evidence) -> bool:
        """Whether a counter-example goes the same way when each turn gets plenty of time."""
        if evidence.mode != "terminal":
            return True
        program = self.program
        try:
            turns = tuple(program.replay(evidence, _PATIENT_QUIET))
        finally:
            program.stop()
        assert program.session is not None
        same_end = evidence.ending in ("", program.session.evidence().ending)
        return turns == evidence.turns and same_end and not program.paused


def _obstructed(finding: Finding, program: Program, session: Session | None = None) -> Finding:
    """The finding, or a review if the run shows that the program lacks something here."""
    if isinstance(finding, Skip):
        return finding
    evidence = finding.evidence or Evidence()
    ended = session.turns[-1:] if session and not session.status.waiting else ()
    printed = [turn.printed for turn in (*evidence.turns[-1:], *ended)]
    obstacle = program.obstacle("\n".join([finding.summary, evidence.detail, *printed]))
    if obstacle is None:
        return finding
    return Obstructed(obstacle.summary, cause=obstacle.cause, evidence=finding.evidence)
