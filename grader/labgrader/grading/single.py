"""Checking one submission on its own, as a student, a CI job or the pytest plugin does."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from labgrader.errors import InputError
from labgrader.grading.grader import Grader
from labgrader.grading.handin import HandIn, read_hand_in, tasks_of_file
from labgrader.grading.lab import Lab
from labgrader.grading.runner import Conditions
from labgrader.intake import one_submission
from labgrader.languages.base import BuildMode
from labgrader.results import HIDDEN_CHECK, CheckResult, Kind, Result, Verdict
from labgrader.sandbox import best_isolation
from labgrader.store import FolderStore, user_cache


def seed_for(lab: Lab, asked: int | None) -> int:
    return asked if asked is not None else lab.spec.secret_seed or 0


def read_one(lab: Lab, path: Path, tasks: Sequence[str] = ()) -> HandIn:
    """A single file that is named for a task is checked on that task alone."""
    submission = one_submission(path, expected=lab.source_names)
    if submission.single_file and not tasks:
        tasks = [t for t in tasks_of_file(lab, submission.single_file) if not lab.tasks[t].variant]
    hand_in = read_hand_in(lab, submission, tasks)
    if hand_in.refusal:
        raise InputError(f"{path}: {hand_in.refusal}")
    return hand_in


def check_ids(lab: Lab, hidden: bool = False) -> list[str]:
    """The checks that students get, in order; with `hidden`, all."""
    return [
        f"{task_name}/{name}"
        for task_name, task in lab.tasks.items()
        for name, check in task.checks.items()
        if hidden or not check.hidden
    ]


def grader_for(
    lab: Lab,
    path: Path,
    seed: int | None = None,
    mode: BuildMode = BuildMode.NORMAL,
    announce: Callable[[str], None] | None = None,
) -> Grader:
    store, seed = FolderStore(user_cache() / "checks"), seed_for(lab, seed)
    return Grader(lab, Conditions(best_isolation(), seed, store, [path], mode, announce=announce))


def task_by_task(grader: Grader, hand_in: HandIn) -> Iterator[Result]:
    """A whole result after each task. What is yet to be graded stands in it as `error`."""
    result = grader.grade(replace(hand_in, refusal="the grader was stopped too early.")).result
    for task, choice in hand_in.choices.items():
        done = grader.grade(replace(hand_in, choices={task: choice})).result
        by_id = {check.id: check for check in (*result.checks, *done.checks)}
        result = result.model_copy(update={"checks": tuple(by_id.values())})
        yield result


def unmeasured(lab: Lab, result: Result, measured: Collection[str]) -> dict[str, str]:
    """Why a task that was handed in has no coverage."""
    reasons = {}
    for source in result.sources:
        task = lab.tasks[source.task]
        for name, language in lab.languages(task).items():
            if source.task not in measured and source.path.endswith(tuple(language.suffixes)):
                reasons[source.task] = (
                    "its checks did not get to run it"
                    if language.measures_coverage
                    else f"labgrader has no coverage for {name}"
                )
    return reasons


def exit_code(result: Result, strict: bool = False) -> int:
    if any(check.verdict is Verdict.ERROR for check in result.checks):
        return 3
    failing = (Verdict.FAIL, Verdict.REVIEW) if strict else (Verdict.FAIL,)
    required = (c for c in result.checks if c.kind is Kind.REQUIRED and not c.by_hand)
    return int(any(check.verdict in failing or _stopped_unseen(check) for check in required))


def _stopped_unseen(check: CheckResult) -> bool:
    """It needs a hidden check that failed, and which this result leaves out."""
    return check.verdict is Verdict.SKIPPED and HIDDEN_CHECK in check.summary
