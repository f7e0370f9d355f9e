"""Grading many versions of a lab's programs side by side, each job on one task."""

from __future__ import annotations

import contextlib
import functools
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from labgrader.batch.machine import shares_process_limit, usable_cores
from labgrader.batch.pool import Pool
from labgrader.batch.progress import RunProgress
from labgrader.batch.rounds import Assignment, Lost
from labgrader.errors import GraderError
from labgrader.grading.grader import Graded, Grader
from labgrader.grading.handin import HandIn, MemoryTree, choose_sources, model_tree, read_hand_in
from labgrader.grading.keys import check_keys
from labgrader.grading.lab import Lab
from labgrader.grading.outcome import Outcome
from labgrader.grading.runner import Conditions
from labgrader.grading.single import seed_for
from labgrader.intake import Submission, one_submission
from labgrader.languages.base import BuildFailed, BuildMode, Bundle
from labgrader.results import CheckResult, Kind, Record, Verdict
from labgrader.sandbox import best_isolation
from labgrader.store import FolderStore, digest, user_cache
from labgrader.terminal import Session
from labgrader.verify import layouts
from labgrader.verify.layouts import LAYOUTS
from labgrader.verify.source.tokens import ParsedSource, dialect_of


@dataclass(frozen=True)
class VerifyJob(Submission):
    task: str = ""
    measured: bool = False  # for the lines that it runs
    layout: str = ""  # one of LAYOUTS
    hasty_cpu: float | None = None  # a mutant's limit; its first fail ends it


class MutantOutcome(Record):
    """Of a hasty job. With no `check`, all of them passed."""

    built: bool = True
    check: str = ""
    outcome: Outcome | None = None
    is_advice: bool = False


@dataclass
class VerifyResult(Graded):
    mutated: MutantOutcome = field(default_factory=MutantOutcome)
    talked: bool = False  # a check ran the program on a terminal, in the job's layout


class Verifier:
    """A lab, its model solution, and the means to grade."""

    def __init__(self, lab: Lab, seed: int | None = None, jobs: int | None = None) -> None:
        self.lab, self.model = lab, model_tree(lab)
        self.reference = lab.companion("reference") or lab.folder
        hide = [self.reference, *filter(None, [lab.companion("submissions")])]
        store = FolderStore(user_cache() / "checks")
        self.conditions = Conditions(best_isolation(), seed_for(lab, seed), store, hide)
        self._jobs = jobs or (1 if shares_process_limit(best_isolation()) else usable_cores())
        choices = choose_sources(lab, self.model)
        self.bundles = {name: choice.bundles[0] for name, choice in choices.items() if choice}

    def sources(self, task: str) -> list[ParsedSource]:
        """The task's model solution, as far as it is in a language that can be edited."""
        bundle = self.bundles[task]
        return [
            ParsedSource(p, bundle.text(p), kind) for p in bundle.files if (kind := dialect_of(p))
        ]

    def edited(self, texts: Mapping[str, str]) -> MemoryTree:
        return MemoryTree({**self.model.files, **{p: text.encode() for p, text in texts.items()}})

    def job(self, name: str, task: str, files: MemoryTree | Path) -> VerifyJob:
        if isinstance(files, Path):
            opener = one_submission(files, expected=self.lab.source_names).open
            return VerifyJob(name, files, opener, task=task)
        return VerifyJob(name, self.reference, functools.partial(_opened, files), task=task)

    def uncovered(self, tasks: Sequence[str]) -> dict[str, dict[str, list[int]]]:
        """By task and path, the model solution's lines that no scenario runs, where measurable."""
        tasks = [
            task for task in tasks if self.lab.language(self.lab.tasks[task]).measures_coverage
        ]
        jobs = [replace(self.job("model", task, self.model), measured=True) for task in tasks]
        return {task: files for done in self.run(jobs) for task, files in done.uncovered.items()}

    def checks(self, jobs: Sequence[VerifyJob]) -> dict[str, list[CheckResult]]:
        """The verdicts of all jobs with the same name, by that name, but those left to a person."""
        checks: dict[str, list[CheckResult]] = {}
        for job, done in zip(jobs, self.run(jobs), strict=True):
            checks.setdefault(job.name, []).extend(c for c in done.result.checks if not c.by_hand)
        return checks

    def run(self, jobs: Sequence[VerifyJob]) -> list[VerifyResult]:
        """Each job's result. They run side by side; then, alone, what timed out or was lost."""
        finished: dict[int, VerifyResult] = {}
        with (
            _Pool(self.lab, self.conditions, self._jobs) as pool,
            RunProgress(len(jobs)) as progress,
        ):
            for alone in (self._jobs == 1, True):
                for answer in pool.grade([job for job in jobs if id(job) not in finished], alone):
                    job, done = answer or (None, None)
                    if job and isinstance(done, Lost) and alone:
                        raise GraderError(f"{job.name} could not be graded: {done.why}")
                    if isinstance(done, VerifyResult) and not done.unsettled:
                        finished[id(job)] = done
                    progress.advance(len(finished) - progress.done)
        return [finished[id(job)] for job in jobs]


def _opened(tree: MemoryTree) -> contextlib.AbstractContextManager[MemoryTree]:
    """A function of the module, so that a job can be sent to a worker."""
    return contextlib.nullcontext(tree)


class _Pool(Pool):
    def __init__(self, lab: Lab, conditions: Conditions, jobs: int) -> None:
        assignment = Assignment(lab, (), conditions.seed)
        super().__init__(assignment, conditions.store, conditions.isolation, conditions.hide, jobs)
        self._lab, self._conditions = lab, conditions
        self._keys = functools.cache(
            lambda task: check_keys(
                lab, task, conditions.seed, conditions.isolation, conditions.hide
            )
        )

    def _work(self, submission: Submission, alone: bool) -> VerifyResult:
        job = submission
        assert isinstance(job, VerifyJob)
        # Naming the task would make the plain program stand in for a missing extension.
        hand_in = read_hand_in(self._lab, job)
        choice = hand_in.choices[job.task]
        hand_in = replace(hand_in, choices={job.task: choice})
        if job.measured and choice:
            lines = self._uncovered(job.task, hand_in, choice.bundles[0])
            return VerifyResult(hand_in.header, uncovered=lines)
        if job.hasty_cpu:
            mutated = (
                self._try_mutant(job.task, choice.bundles[0], job.hasty_cpu) if choice else None
            )
            return VerifyResult(hand_in.header, mutated=mutated or MutantOutcome(built=False))
        if job.layout:
            return self._in_layout(job, hand_in, alone)
        graded = Grader(self._lab, self._conditions, self._keys).grade(hand_in, alone=alone)
        return VerifyResult(graded.result, graded.unsettled)

    def _in_layout(self, job: VerifyJob, hand_in: HandIn, alone: bool) -> VerifyResult:
        store, code = self._conditions.store, Path(layouts.__file__).read_bytes()
        keys = {check: digest(key, job.layout, code) for check, key in self._keys(job.task).items()}
        choice = hand_in.choices[job.task]
        talked = digest("talked", keys, choice and choice.bundles[0].sha256)

        def start(session: Session, *arguments: object) -> None:
            store[talked] = b"yes"
            LAYOUTS[job.layout].__init__(session, *arguments)  # type: ignore[arg-type]

        session_type = type("Session", (LAYOUTS[job.layout],), {"__init__": start})
        conditions = replace(self._conditions, session_type=session_type)
        graded = Grader(self._lab, conditions, lambda _: keys).grade(hand_in, alone=alone)
        return VerifyResult(graded.result, graded.unsettled, talked=bool(store.get(talked)))

    def _uncovered(
        self, task: str, hand_in: HandIn, bundle: Bundle
    ) -> dict[str, dict[str, list[int]]]:
        store, key = self._conditions.store, digest("uncovered", self._keys(task), bundle.sha256)
        if stored := store.get(key):
            return dict(json.loads(stored))
        conditions = replace(self._conditions, mode=BuildMode.COVERAGE)
        uncovered = Grader(self._lab, conditions, self._keys).grade(hand_in).uncovered
        if uncovered:
            store[key] = json.dumps(uncovered).encode()
        return uncovered

    def _try_mutant(self, task: str, bundle: Bundle, cpu: float) -> MutantOutcome:
        store, key = (
            self._conditions.store,
            digest("mutated", self._keys(task), bundle.sha256, cpu),
        )
        if stored := store.get(key):
            return MutantOutcome.model_validate_json(stored)
        mutated = _first_objection(_with_cpu(self._lab, task, cpu), task, bundle, self._conditions)
        if not (mutated.outcome and mutated.outcome.verdict is Verdict.ERROR):
            store[key] = mutated.model_dump_json().encode()
        return mutated


def _with_cpu(lab: Lab, name: str, cpu: float) -> Lab:
    limits = lab.tasks[name].limits.model_copy(update={"cpu": cpu})
    tasks = {**lab.tasks, name: lab.tasks[name].model_copy(update={"limits": limits})}
    return replace(lab, spec=lab.spec.model_copy(update={"tasks": tasks}))


def _first_objection(lab: Lab, task: str, bundle: Bundle, conditions: Conditions) -> MutantOutcome:
    """The first fail of a check that counts; else a lesser objection, if there is one."""
    with Grader(lab, replace(conditions, make_sure=False)).runner(task, bundle) as runner:
        try:
            _ = runner.program
        except BuildFailed:
            return MutantOutcome(built=False)
        spec, doubt = lab.tasks[task], None
        advice = [name for name, check in spec.checks.items() if spec.kind_of(check) is Kind.ADVICE]
        judged = (name for name, check in spec.checks.items() if not check.by_hand)
        for check in sorted(judged, key=advice.__contains__):
            outcome = runner.run(check).model_copy(update={"evidence": None})
            mutated = MutantOutcome(
                check=f"{task}/{check}", outcome=outcome, is_advice=check in advice
            )
            if outcome.verdict in (Verdict.FAIL, Verdict.ERROR) and not (doubt and check in advice):
                return mutated
            if outcome.verdict is not Verdict.PASS:
                doubt = doubt or mutated
    return doubt or MutantOutcome()
