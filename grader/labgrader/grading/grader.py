"""From a hand-in to its Result: cached outcomes, skips, toss-ups and points."""

from __future__ import annotations

import functools
from collections.abc import Callable, Collection
from dataclasses import dataclass, field

from labgrader.errors import GraderError
from labgrader.grading.handin import HandIn, choose_sources, model_tree
from labgrader.grading.keys import check_keys
from labgrader.grading.lab import Lab
from labgrader.grading.outcome import Outcome
from labgrader.grading.runner import CheckRunner, Conditions
from labgrader.languages.base import BuildMode, Bundle
from labgrader.languages.finding import Choice
from labgrader.results import CheckResult, Kind, Level, Result, Source, Verdict
from labgrader.spec.models import Check, Task
from labgrader.store import digest
from labgrader.text import clip

_SOURCE_KEPT = 400_000  # characters of one file in a result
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
                outcomes = _settle(name, task, wanted, lambda _: _absent(name, task))  # noqa: B023
            else:
                runs = [self._run(name, wanted, b, graded, alone) for b in choice.bundles]
                outcomes = _reconcile(choice, runs)
            checks += [_scored(name, task, check, outcome) for check, outcome in outcomes.items()]
        secret = self.conditions.seed == self.lab.spec.secret_seed
        sources = [_source(name, choice) for name, choice in hand_in.choices.items() if choice]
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


def _absent(name: str, task: Task) -> Outcome:
    if task.optional:
        where = f": no branch, folder or file is named {task.variant[0]}" if task.variant else ""
        return Outcome(verdict=Verdict.SKIPPED, summary=f"{name} is not handed in{where}.")
    return Outcome(
        verdict=Verdict.FAIL,
        summary=f"No file named {' or '.join(task.source)} was found, at any depth.",
        cause="the source file is missing",
        blocking=True,
    )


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


def _reconcile(choice: Choice, runs: list[dict[str, Outcome]]) -> dict[str, Outcome]:
    """Say which file was graded. Where it was a toss-up, trust only what all rivals agree on."""
    outcomes, paths = dict(runs[0]), [bundle.main for bundle in choice.bundles]
    for number, (check, outcome) in enumerate(runs[0].items()):
        verdicts = [run[check].verdict for run in runs]
        change: dict[str, object] = {}
        if choice.tentative and outcome.verdict is Verdict.FAIL:
            summary = f"{paths[0]} does not seem to be meant for this task: {outcome.summary}"
            change = {"verdict": Verdict.SKIPPED, "summary": summary}
        elif runs[1:] and Verdict.ERROR not in verdicts and (number == 0 or len(set(verdicts)) > 1):
            each = ", ".join(f"{p}: {v.value}" for p, v in zip(paths, verdicts, strict=True))
            summary = f"Which file is the hand-in? {each}. {outcome.summary}".strip()
            change = {"verdict": Verdict.REVIEW, "summary": summary, "cause": "several sources"}
        if number == 0:
            about = dict.fromkeys(note for o in runs[0].values() for note in o.about_source)
            change["notes"] = (*outcome.notes, *about)
        outcomes[check] = Outcome(**{**dict(outcome), **change}) if change else outcome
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


def _source(task: str, choice: Choice) -> Source:
    bundle = choice.bundles[0]
    return Source(
        task=task,
        path=bundle.main,
        sha256=bundle.sha256,
        commit=choice.commit,
        branch=choice.branch,
        files={path: clip(bundle.text(path), _SOURCE_KEPT) for path in bundle.files},
        passed_over=choice.passed_over,
    )
