"""Keeping what the model solution answers, so that a kit can do without it."""

from __future__ import annotations

from collections.abc import Collection

from labgrader.errors import GraderError, InputError
from labgrader.grading.grader import Grader
from labgrader.grading.lab import Lab
from labgrader.grading.outcome import Outcome
from labgrader.grading.runner import CheckRunner, Conditions
from labgrader.results import Verdict
from labgrader.sandbox import best_isolation
from labgrader.spec.frozen import Answers, frozen_bytes
from labgrader.store import FolderStore, user_cache


def model_grader(lab: Lab, seed: int = 0) -> Grader:
    return Grader(lab, Conditions(best_isolation(), seed, FolderStore(user_cache() / "checks")))


def freeze(lab: Lab, checks: Collection[str], seed: int = 0) -> bytes:
    """The content of `frozen.json` for the checks with these ids; empty if none needs it."""
    answers: Answers = {}
    has_model = lab.companion("reference") is not None
    for name, task in lab.tasks.items():
        asking = [
            check_name
            for check_name, check in task.checks.items()
            if f"{name}/{check_name}" in checks
            if lab.uses_model(check) or (has_model and lab.may_use_model(check))
        ]
        if asking:
            answers |= _answers(model_grader(lab, seed), name, asking)
    return frozen_bytes(answers) if answers else b""


def _answers(grader: Grader, task: str, checks: Collection[str]) -> Answers:
    source = grader.model_source(task)
    with grader.runner(task, source) as runner:
        outcomes = {check: runner.run(check) for check in checks}
        answers = {place: asked for place, asked in runner.model_answers.items() if asked}
        bringing = [check for check in checks if grader.lab.tasks[task].checks[check].brings_tests]
        checks = [check for check in checks if check in runner.asked_model]
        for check in (*checks, *bringing):
            _require_pass(f"{task}/{check}", outcomes[check])
    with CheckRunner(grader.lab, task, source, grader.conditions) as as_in_a_kit:
        as_in_a_kit.model_answers.update(answers)
        for check in checks:
            if as_in_a_kit.run(check).verdict is Verdict.ERROR:
                raise InputError(
                    f"{task}/{check} cannot run in a kit, which holds no model solution. Let its "
                    "judge use `trial.ask_model` instead of `trial.model`, or make it hidden."
                )
    return answers


def _require_pass(check_id: str, outcome: Outcome) -> None:
    if outcome.verdict is Verdict.ERROR:
        raise GraderError(f"{check_id}: {outcome.summary}")
    if outcome.verdict in (Verdict.FAIL, Verdict.REVIEW):
        raise InputError(f"{check_id}: the model solution does not pass. {outcome.summary}")
