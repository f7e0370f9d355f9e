"""Mutants of the model solution: which of them pass every check, and whether that is explained."""

from __future__ import annotations

import ast
import json
import warnings
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from labgrader.results import Verdict
from labgrader.text import plural
from labgrader.verify.files import SURVIVORS, Explanation
from labgrader.verify.report import PartReport, Problem
from labgrader.verify.running import MutantOutcome, Verifier
from labgrader.verify.source.mutating import Mutant, mutants_of
from labgrader.verify.source.tokens import LANGUAGES, Grammar, dialect_of

_CPU_STEPS = (0.25, 1, 4)  # seconds for each turn
_MARGIN = 3


def mutants_part(
    runner: Verifier, tasks: Sequence[str], explained: Sequence[Explanation]
) -> PartReport:
    """The model solution is known to pass every check of `tasks`."""
    holders = _tasks_by_file(runner)
    judging = {p: [t for t in own if t in tasks] for p, own in holders.items() if own[0] in tasks}
    mutants = []
    for path, own in judging.items():
        program = runner.sources(own[0])
        mutants += mutants_of(next(source for source in program if source.path == path), program)
    # Whatever became of these, nothing would have to be done about it.
    waived = {entry.file: entry.reason for entry in explained if entry.before is None}
    untried = [
        f"not tried, since all of {path} is {waived[path]}: {count}"
        for path, count in Counter(m.path for m in mutants if m.path in waived).items()
    ]
    if not (mutants := [mutant for mutant in mutants if mutant.path not in waived]):
        summary = "none was tried" if untried else f"none can be made, except of {LANGUAGES}"
        return PartReport("Mutants", summary, notes=untried, is_evidence=False)
    tried = _try_all(runner, mutants, judging)
    survivors = [mutant for mutant, mutated in tried.items() if mutated == MutantOutcome()]
    reasons = {m: next((e.reason for e in explained if _covers(e, m)), "") for m in survivors}
    problems = [_unexplained(mutant) for mutant in survivors if not reasons[mutant]]
    problems += [
        Problem(
            f"{m.path}:{m.line}: {mutated.check} gives error ({mutated.outcome.summary})",
            _diff(m),
        )
        for m, mutated in tried.items()
        if mutated.outcome and mutated.outcome.verdict is Verdict.ERROR
    ]
    left_out = {*(holders.keys() - judging.keys()), *waived}
    problems += [
        Problem(f"{entry.place}: no such mutant survives; remove this from the entry.", _of(entry))
        for entry in explained
        if entry.file not in left_out and not any(_covers(entry, m) for m in survivors)
    ]
    outcomes = [mutated.outcome for mutated in tried.values() if mutated.outcome]
    kills = [outcome for outcome in outcomes if outcome.verdict is not Verdict.ERROR]
    counts = Counter(reasons.values())
    doubted = [
        f"{m.path}:{m.line}: `{m.after}` gets {mutated.outcome.verdict.value} on {mutated.check}"
        for m, mutated in tried.items()
        if mutated.outcome and mutated.outcome.verdict in (Verdict.REVIEW, Verdict.SKIPPED)
    ]
    figures = {
        "killed by a time limit": sum(outcome.timed for outcome in kills),
        "killed only by advice": sum(mutated.is_advice for mutated in tried.values()),
        "equivalent": counts["equivalent"],
        "outside the handout": counts["outside the handout"],
        "not explained": counts[""],
        "not counted, since they do not build": sum(
            not mutated.built for mutated in tried.values()
        ),
    }
    return PartReport(
        "Mutants",
        f"{len(kills)} of {len(outcomes) + len(survivors)} are killed, "
        f"which leaves {plural(len(survivors), 'survivor')}",
        problems,
        [
            *(f"{what}: {count}" for what, count in figures.items() if count),
            *untried,
            *[f"killed with no fail: {len(doubted)}"] * bool(doubted),
            *(f"  {line}" for line in doubted),
        ],
        "Add a scenario that kills each survivor. If one is equivalent or outside the handout, "
        f"put its `file`, `line` and `becomes` in {runner.reference / SURVIVORS}, with a `reason` "
        "and a `why`.",
    )


def _tasks_by_file(runner: Verifier) -> dict[str, list[str]]:
    """The likeliest killer first. What an extension shares is for the plain task to judge."""
    found = {}
    for path in sorted({p for b in runner.bundles.values() for p in b.files if dialect_of(p)}):
        holders = [task for task, bundle in runner.bundles.items() if path in bundle.files]
        plain = [task for task in holders if not runner.lab.tasks[task].variant]
        found[path] = sorted(plain or holders, key=lambda task: runner.bundles[task].main != path)
    return found


def _try_all(
    runner: Verifier, mutants: Sequence[Mutant], judging: dict[str, list[str]]
) -> dict[Mutant, MutantOutcome]:
    limits = _tight_limits(runner, sorted({task for m in mutants for task in judging[m.path]}))
    tried = {mutant: MutantOutcome(built=_parses(mutant)) for mutant in mutants}
    for turn in range(max(map(len, judging.values()))):
        alive = [m for m in mutants if tried[m] == MutantOutcome() and judging[m.path][turn:]]
        jobs = []
        for mutant in alive:
            task, files = judging[mutant.path][turn], runner.edited({mutant.path: mutant.text})
            job = runner.job(f"A mutant of {mutant.path}:{mutant.line}", task, files)
            jobs.append(replace(job, hasty_cpu=limits[task]))
        tried.update(zip(alive, (done.mutated for done in runner.run(jobs)), strict=True))
    return tried


def _parses(mutant: Mutant) -> bool:
    """A Python task that takes every file builds even if one of them is no Python."""
    if dialect_of(mutant.path) is not Grammar.PYTHON:
        return True
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            ast.parse(mutant.text)
    except SyntaxError:
        return False
    return True


def _tight_limits(runner: Verifier, tasks: Sequence[str]) -> dict[str, float]:
    """A few times what the model solution needs, so that an endless loop costs little."""
    limits = {task: runner.lab.tasks[task].limits.cpu for task in tasks}
    for cpu in _CPU_STEPS:
        tasks = [task for task in tasks if cpu * _MARGIN < limits[task]]
        jobs = [replace(runner.job("model", task, runner.model), hasty_cpu=cpu) for task in tasks]
        for task, done in zip(tasks, runner.run(jobs), strict=True):
            if done.mutated == MutantOutcome():
                limits[task] = cpu * _MARGIN
    return limits


def _covers(entry: Explanation, mutant: Mutant) -> bool:
    pairs = (entry.before, mutant.before), (entry.after, mutant.after)
    same = (given is None or given.split() == text.split() for given, text in pairs)
    return entry.file == mutant.path and all(same)


def _quoted(**texts: str | None) -> list[str]:
    """Lines that can be pasted into the survivors' file."""
    given = {key: text for key, text in texts.items() if text is not None}
    return [f"{key + ':':<8} {json.dumps(text, ensure_ascii=False)}" for key, text in given.items()]


def _diff(mutant: Mutant) -> list[str]:
    return _quoted(line=mutant.before, becomes=mutant.after)


def _of(entry: Explanation) -> list[str]:
    return _quoted(file=entry.file, line=entry.before, becomes=entry.after)


def _unexplained(mutant: Mutant) -> Problem:
    return Problem(f"{mutant.path}:{mutant.line}: this change passes every check.", _diff(mutant))
