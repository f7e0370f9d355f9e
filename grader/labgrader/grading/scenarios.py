"""Trying the scenarios of a check on one build of a program."""

from __future__ import annotations

import functools
from collections.abc import Callable, Hashable
from functools import cached_property
from typing import Any

from labgrader.dialogue.questions import fill_in_given
from labgrader.dialogue.second_try import second_try
from labgrader.errors import GraderError
from labgrader.grading.brought import judge_brought
from labgrader.grading.conditions import Conditions
from labgrader.grading.keys import check_keys
from labgrader.grading.lab import Lab
from labgrader.grading.outcome import Tried
from labgrader.grading.second_opinions import unless_obstructed
from labgrader.languages.base import Bundle, Program
from labgrader.spec.frozen import FROZEN, Answers, read_frozen
from labgrader.spec.models import Check
from labgrader.trials.findings import Fail, Finding, Skip
from labgrader.trials.trial import Trial


class ScenarioRunner:
    """For one task. `model` gives the model solution built, and `model_source` its files."""

    def __init__(
        self,
        lab: Lab,
        task_name: str,
        conditions: Conditions,
        model_source: Callable[[], Bundle] | None,
        model: Callable[[], Program],
    ) -> None:
        self._lab, self._name, self._task = lab, task_name, lab.tasks[task_name]
        self._conditions, self._model_source, self._model = conditions, model_source, model
        self._shared: dict[int, dict[Hashable, Any]] = {}
        self.asked_model: set[str] = set()

    @cached_property
    def model_answers(self) -> Answers:
        """What judges have learnt from the model solution. Without one, the lab may bring them."""
        return {} if self._model_source else read_frozen(self._lab.folder / FROZEN)

    def forget(self, program: Program) -> None:
        """Drop what checks have shared about a program that is gone."""
        self._shared.pop(id(program), None)

    def run(self, program: Program, name: str, check: Check) -> Tried:
        """What the scenarios show. The first fail ends them, unless the check is `partial`."""
        tried = Tried()
        shared = self._shared.setdefault(id(program), {})
        for number in range(len(check.scenarios)):
            judged = functools.partial(self._judged, name, check, number)
            trial, finding = judged(program, shared)
            tried.add(*(second_try(trial, finding, judged) if finding else (trial, None)))
            if isinstance(tried.finding, Fail) and not check.partial:
                break
        return tried

    def _judged(
        self,
        name: str,
        check: Check,
        number: int,
        program: Program,
        shared: dict[Hashable, Any] | None = None,
    ) -> tuple[Trial, Finding | None]:
        """The trial of one of a check's scenarios, and what its judges raise."""
        place = f"{self._name}/{name} {number}"
        model = functools.partial(self._model_for, name) if self._model_source else None
        seed, shared = f"{self._conditions.seed} {place}", {} if shared is None else shared
        trial = Trial(program, check.scenarios[number], seed, shared, model)
        trial.model_answers = self.model_answers.setdefault(place, {})
        return trial, self._judge(trial, name)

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
            return unless_obstructed(finding, program, program.session)
        finally:
            trial.parts[:] = [
                (name, f and unless_obstructed(f, program)) for name, f in trial.parts
            ]
            program.stop()
        return None

    def _model_for(self, check_name: str) -> Program:
        self.asked_model.add(check_name)
        return self._model()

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
