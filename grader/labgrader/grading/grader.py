"""From a hand-in to its Result: cached outcomes, skips, toss-ups and points."""

from __future__ import annotations

import contextlib
import functools
import json
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field

from labgrader.errors import GraderError
from labgrader.grading.handin import HandIn, choose_sources, model_tree
from labgrader.grading.kept import source_of
from labgrader.grading.keys import check_keys
from labgrader.grading.lab import Lab
from labgrader.grading.outcome import Outcome
from labgrader.grading.reconciling import absent, reconciled
from labgrader.grading.runner import CheckRunner, Conditions
from labgrader.languages.base import BuildMode, Bundle
from labgrader.languages.missing import Missing
from labgrader.results import CheckResult, Kind, Level, Result, Verdict
from labgrader.spec.models import Check, Task
from labgrader.store import digest
from labgrader.text import clip

_BY_HAND = Outcome(verdict=Verdict.REVIEW, summary="A person marks this.", cause="marked by hand")


@dataclass
class Graded:
    result: Result
    unsettled: bool = False  # a time-out that counts only once it has been run again, alone
    uncovered: dict[str, dict[str, list[int]]] = field(default_factory=dict)  # task, path, lines


class Grader:
    def __init__(
        self, lab: Lab, conditions: Conditions, keys: Callable[[str], dict[str, str]] | None = None
    ) -> None:
        """`keys`: each task's `check_keys` on another machine, to look up what that one found."""
        self.lab, self.conditions = lab, conditions
        self._keys = keys or functools.cache(
            lambda task: check_keys(
                lab, task, conditions.seed, conditions.isolation, conditions.hide
            )
        )

    def grade(
        self, hand_in: HandIn, *, alone: bool = True, only: Collection[str] | None = None
    ) -> Graded:
        """`alone`: nothing else is being graded meanwhile. `only`: the ids of the checks wanted."""
        graded = Graded(hand_in.header)
        checks: list[CheckResult] = []
        for name, choice in hand_in.choices.items():
            task = self.lab.tasks[name]
            wanted = _with_needs(name, task, only)
            if hand_in.refusal:
                summary = f"Not graded: {hand_in.refusal}"
                refused = Outcome(verdict=Verdict.ERROR, summary=summary, held=True)
                outcomes = dict.fromkeys(wanted, refused)
            elif choice is None:
                missing = absent(name, task, hand_in.missing.get(name, Missing()))
                outcomes = _settle(name, task, wanted, dict.fromkeys(wanted, missing).__getitem__)
            else:
                bundles = (*choice.bundles, *choice.later.values())
                runs = [self._run(name, wanted, bundle, graded, alone) for bundle in bundles]
                has_failed = any(each.verdict is Verdict.FAIL for each in runs[0].values())
                unread = {
                    path: self._run(name, wanted, bundle, graded, alone)
                    for path, bundle in (choice.unread.items() if has_failed else ())
                }
                outcomes = reconciled(task, choice, runs, unread)
            checks += [_scored(name, task, check, outcome) for check, outcome in outcomes.items()]
        secret = self.conditions.seed == self.lab.spec.secret_seed
        sources = [source_of(name, choice) for name, choice in hand_in.choices.items() if choice]
        graded.result = hand_in.header.model_copy(
            update={
                "checks": tuple(checks),
                "sources": tuple(sources),
                "seed": None if secret else self.conditions.seed,
            }
        )
        return graded

    def runner(self, task: str, bundle: Bundle) -> CheckRunner:
        has_model = self.lab.companion("reference") is not None
        model = functools.partial(self.model_source, task) if has_model else None
        return CheckRunner(self.lab, task, bundle, self.conditions, model)

    def model_source(self, task: str) -> Bundle:
        choice = choose_sources(self.lab, model_tree(self.lab), [task])[task]
        if not choice:
            raise GraderError(f"The lab's reference/ folder holds no model solution of {task}.")
        return choice.bundles[0]

    @contextlib.contextmanager
    def _model_answers(self, runner: CheckRunner, task: str, check: str) -> Iterator[None]:
        """Keep what a check learns from the model solution, so that a class asks only once."""
        asks = self.lab.uses_model(self.lab.tasks[task].checks[check])
        if not asks or self.lab.companion("reference") is None:
            yield
            return
        store, key = self.conditions.store, digest("model", self._keys(task)[check])
        stored = store.get(key) or b"{}"
        runner.model_answers.update(json.loads(stored))
        yield
        own = {k: v for k, v in runner.model_answers.items() if k.startswith(f"{task}/{check} ")}
        if check in runner.asked_model:
            store[key] = json.dumps(own).encode()

    def _run(
        self, name: str, wanted: list[str], bundle: Bundle, graded: Graded, alone: bool
    ) -> dict[str, Outcome]:
        store, measuring = self.conditions.store, self.conditions.mode is BuildMode.COVERAGE

        def outcome_of(check: str) -> Outcome:
            if self.lab.tasks[name].checks[check].by_hand:
                return _BY_HAND
            try:
                key = digest(self._keys(name)[check], bundle.sha256)
            except GraderError as error:
                return Outcome(verdict=Verdict.ERROR, summary=str(error))
            if not measuring and (stored := store.get(key)):
                return Outcome.model_validate_json(stored)
            with self._model_answers(runner, name, check):
                outcome = runner.run(check)
            is_advice = self.lab.tasks[name].checks[check].kind is Kind.ADVICE
            if outcome.timed and not alone and not is_advice:
                graded.unsettled = True
            elif outcome.verdict is not Verdict.ERROR and not measuring:
                store[key] = outcome.model_dump_json().encode()
            return outcome

        with self.runner(name, bundle) as runner:
            outcomes = _settle(name, self.lab.tasks[name], wanted, outcome_of)
            ran = not any(o.blocking or o.verdict is Verdict.ERROR for o in outcomes.values())
            if measuring and ran and (lines := runner.program.uncovered()) is not None:
                graded.uncovered[name] = lines
        return outcomes


def _with_needs(name: str, task: Task, only: Collection[str] | None) -> list[str]:
    wanted = {check for check in task.checks if only is None or f"{name}/{check}" in only}
    for check in reversed(task.checks):
        if check in wanted:
            wanted.update(task.checks[check].needs, task.checks[check].excused_by)
    return [check for check in task.checks if check in wanted]


def _settle(
    name: str, task: Task, wanted: list[str], outcome_of: Callable[[str], Outcome]
) -> dict[str, Outcome]:
    """Run the checks in order, so that one fault fails one of them."""
    outcomes: dict[str, Outcome] = {}
    blocker = None
    for check in wanted:
        stopped = (Verdict.FAIL, Verdict.SKIPPED)
        cause = next((n for n in task.checks[check].needs if outcomes[n].verdict in stopped), None)
        if cause and outcomes[cause].verdict is Verdict.SKIPPED:
            outcomes[check] = Outcome(verdict=Verdict.SKIPPED, summary=outcomes[cause].summary)
            continue
        if cause is None:
            outcomes[check] = outcome = outcome_of(check)
            cause = blocker if outcome.blocking else None
            # The student must get to see the fault that stops the rest.
            can_block = task.checks[check].kind is not Kind.ADVICE and not task.checks[check].hidden
            if outcome.blocking and not blocker and can_block:
                blocker = check
        if cause:
            summary = f"Not run, because {name}/{cause} failed."
            outcomes[check] = Outcome(verdict=Verdict.SKIPPED, summary=summary)
        elif outcomes[check].verdict in (Verdict.FAIL, Verdict.REVIEW):
            excuses = (n for n in task.checks[check].excused_by if outcomes[n].verdict in stopped)
            if excuse := next(excuses, None):
                summary = f"Not judged until {name}/{excuse} passes."
                outcomes[check] = Outcome(verdict=Verdict.SKIPPED, summary=summary)
    return outcomes


def _scored(task_name: str, task: Task, name: str, outcome: Outcome) -> CheckResult:
    check = task.checks[name]
    points = task.points_of(check)
    return CheckResult(
        id=f"{task_name}/{name}",
        kind=task.kind_of(check),
        verdict=outcome.verdict,
        points=round(points * _share(check, outcome), 6),
        max_points=points,
        summary=clip(outcome.summary, 1200),
        title=check.title,
        cause=outcome.cause,
        hint=check.hint if outcome.verdict is Verdict.FAIL and not outcome.blocking else "",
        notes=outcome.notes,
        evidence=outcome.evidence,
        hidden=check.hidden,
        parts=outcome.parts,
        partial=check.partial,
        by_hand=bool(check.by_hand),
        levels=tuple(
            Level(points=p, text=t) for p, t in sorted(check.levels.items(), reverse=True)
        ),
        was=tuple(old if "/" in old else f"{task_name}/{old}" for old in check.was),
        held=outcome.held,
        wordings=outcome.wordings,
    )


def _share(check: Check, outcome: Outcome) -> float:
    """The share of its points that a check earns. A part that was skipped does not count."""
    judged = [part.verdict for part in outcome.parts if part.verdict is not Verdict.SKIPPED]
    if check.partial and judged and outcome.verdict is Verdict.FAIL:
        return judged.count(Verdict.PASS) / len(judged)
    return float(outcome.verdict is Verdict.PASS)
