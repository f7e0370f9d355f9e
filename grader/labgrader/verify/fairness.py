"""The model solution in other words, and in other layouts, must get the same verdicts."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from labgrader.grading.lab import Lab
from labgrader.results import CheckResult, Verdict
from labgrader.spec.models import Check
from labgrader.text import plural
from labgrader.verify.layouts import LAYOUTS
from labgrader.verify.report import PartReport, Problem
from labgrader.verify.running import Verifier
from labgrader.verify.source.rewording import STYLES, Rewording, TextChange, reword
from labgrader.verify.source.tokens import LANGUAGES

_CHANGES_SHOWN = 4


def rewordings_part(
    runner: Verifier, tasks: Sequence[str], styles: Sequence[str] = tuple(STYLES)
) -> PartReport:
    """What rewordings of the model solution get. It passes every check of `tasks` as it is."""
    checks = {task: runner.lab.tasks[task].checks.values() for task in tasks}
    tasks = [
        task
        for task in tasks
        if any(c.judge_names - {"builds"} and not _fixes_wording(c) for c in checks[task])
    ]
    if not tasks:
        summary = "none was tried, since no check leaves the wording free"
        return PartReport("Rewordings", summary, is_evidence=False)
    made = _rewordings(runner, tasks, styles)
    jobs = [runner.job(style, task, runner.edited(made[style, task].texts)) for style, task in made]
    problems, unfair = [], set()
    for job, done in zip(jobs, runner.run(jobs), strict=True):
        objections = _objections(runner.lab, job.task, done.result.checks)
        unfair |= {job.name} if objections else set()
        for check in objections:
            text = f"With {job.name}, {check.id} gives {check.verdict.value}."
            problems.append(Problem(text, _shown(made[job.name, job.task].changes), check))
    tried = [style for style in styles if any(style == job.name for job in jobs)]
    notes = []
    for style in styles:
        changed = {
            change
            for task in tasks
            if (style, task) in made
            for change in made[style, task].changes
        }
        untouched = [task for task in tasks if (style, task) not in made]
        counted = f"{plural(len(changed), 'text')} changed" if changed else "not tried"
        rest = f"; none in {', '.join(untouched)}" if changed else "; nothing to change"
        notes.append(f"{style}: {counted}{rest if untouched else ''}")
    summary = f"{len(tried) - len(unfair)} of {len(tried)} get the same verdicts"
    if not any(map(runner.sources, tasks)):
        summary = f"none was tried, since they can be made only of {LANGUAGES}"
    elif not tried:
        summary = "none was tried, since no prose was found that the scenarios make it print"
    return PartReport(
        "Rewordings",
        summary,
        problems,
        notes if tried else (),
        "Make the check judge behaviour. If the handout dictates these words, give the check "
        "`wording: yes`.",
        is_evidence=bool(tried),
    )


def layouts_part(runner: Verifier, tasks: Sequence[str]) -> PartReport:
    """What other layouts of the model solution get. It passes every check of `tasks` as it is."""
    problems, unfair = [], set()
    first, *others = LAYOUTS
    for layouts in ([first], others):
        jobs = [
            replace(runner.job(layout, task, runner.model), layout=layout)
            for layout in layouts
            for task in tasks
        ]
        done = list(zip(jobs, runner.run(jobs), strict=True))
        tasks = [task for task in tasks if any(j.task == task and d.talked for j, d in done)]
        if not tasks:
            summary = "none was tried, since no check runs a program on a terminal"
            return PartReport("Layouts", summary, is_evidence=False)
        for job, graded in done:
            for check in _objections(runner.lab, job.task, graded.result.checks):
                unfair.add(job.name)
                text = f"With {job.name}, {check.id} gives {check.verdict.value}."
                problems.append(Problem(text, check=check))
    return PartReport(
        "Layouts",
        f"{len(LAYOUTS) - len(unfair)} of {len(LAYOUTS)} get the same verdicts",
        problems,
        [", ".join(LAYOUTS)],
        "Let the check find the values by itself, with `computes` or with rules. If the handout "
        "dictates the layout, give the check `wording: yes`.",
    )


def _rewordings(
    runner: Verifier, tasks: Sequence[str], styles: Sequence[str]
) -> dict[tuple[str, str], Rewording]:
    """By style and task. A change on a line that no scenario runs shows nothing, so it is not
    counted, and a rewording with no other is left out."""
    made = {(s, task): reword(runner.sources(task), s) for s in styles for task in tasks}
    uncovered = runner.uncovered(sorted({task for (_, task), r in made.items() if r.changes}))

    def is_run(change: TextChange, task: str) -> bool:
        files = uncovered.get(task, {})
        never_loaded = bool(files) and change.path.endswith(".py") and change.path not in files
        return not never_loaded and change.line not in files.get(change.path, ())

    return {
        (style, task): Rewording(rewording.texts, changes)
        for (style, task), rewording in made.items()
        if (changes := [change for change in rewording.changes if is_run(change, task)])
    }


def _fixes_wording(check: Check) -> bool:
    """Whether the check says so, or runs the teacher's own tests or cases."""
    return check.wording or check.brings_tests


def _objections(lab: Lab, task: str, checks: Sequence[CheckResult]) -> list[CheckResult]:
    """The checks that do not pass, but for those that fix the wording or follow another."""
    specs = lab.tasks[task].checks
    missed = {
        c.id.partition("/")[2]: c for c in checks if c.verdict is not Verdict.PASS and not c.by_hand
    }

    def follows(name: str, check: CheckResult) -> bool:
        earlier = {*specs[name].needs, *specs[name].excused_by}
        named = any(other.id in check.summary for other in missed.values() if other is not check)
        return check.verdict is Verdict.SKIPPED and (named or bool(earlier & missed.keys()))

    return [
        c for name, c in missed.items() if not _fixes_wording(specs[name]) and not follows(name, c)
    ]


def _shown(changes: Sequence[TextChange]) -> list[str]:
    lines = [f'{c.path}:{c.line}: "{c.before}" became "{c.after}"' for c in changes]
    more = len(lines) - _CHANGES_SHOWN
    return [*lines[:_CHANGES_SHOWN], f"and {more} more"] if more > 1 else lines
