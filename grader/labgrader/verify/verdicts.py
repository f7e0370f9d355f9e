"""Programs whose verdicts are known: the model solution, the samples and the seeded faults."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from labgrader.grading.handin import choose_sources
from labgrader.grading.lab import Lab
from labgrader.languages.answer_files import ANSWERS
from labgrader.results import CheckResult, Kind, Verdict
from labgrader.text import plural
from labgrader.verify.files import EXPECTED, FAULTS, Sample, SeededFault
from labgrader.verify.report import PartReport, Problem, said
from labgrader.verify.running import Verifier


def model_checks(runner: Verifier, tasks: Sequence[str]) -> list[CheckResult]:
    return runner.checks([runner.job("model", task, runner.model) for task in tasks])["model"]


def model_part(checks: Sequence[CheckResult]) -> PartReport:
    missed = [check for check in checks if check.verdict is not Verdict.PASS]
    points = f"{sum(c.points for c in checks):g} of {sum(c.max_points for c in checks):g} points"
    # What is skipped for another check's sake is no news.
    causes = {check.task for check in missed if check.verdict is not Verdict.SKIPPED}
    told = [c for c in missed if c.verdict is not Verdict.SKIPPED or c.task not in causes]
    distinct = {(check.task, check.summary): check for check in reversed(told)}
    return PartReport(
        "Model solution",
        f"passes {len(checks) - len(missed)} of {plural(len(checks), 'check')}, {points}",
        [Problem(f"{c.id} does not pass.", check=c) for c in reversed(distinct.values())],
        advice="Mend the model solution or the check. Until then, the rest leaves that task out.",
    )


def samples_part(runner: Verifier, tasks: Sequence[str], samples: Sequence[Sample]) -> PartReport:
    if not samples:
        return PartReport("Samples", "the lab has none in submissions/", is_evidence=False)
    jobs = [
        runner.job(sample.name, task, sample.path)
        for sample in samples
        for task in tasks
        if sample.path and sample.listed is not None
    ]
    checks = runner.checks(jobs)
    found = [list(_sample_problems(runner.lab, s, checks.get(s.name, []))) for s in samples]
    return PartReport(
        "Samples",
        f"{found.count([])} of {len(samples)} get their expected verdicts",
        [problem for problems in found for problem in problems],
        advice=f"Mend the check, or {EXPECTED} if the grader is right.",
    )


def _sample_problems(lab: Lab, sample: Sample, checks: Sequence[CheckResult]) -> Iterator[Problem]:
    listed = sample.listed
    if listed is None:
        yield Problem(f"{sample.place}: the sample {sample.name} is not listed.")
        return
    if sample.path is None:
        yield Problem(f"{sample.place}: there is no sample {sample.name}.")
    for check in checks:
        accepted = listed.get(check.id) or listed.get(f"{check.task}/*") or _unlisted(lab, check)
        if check.verdict not in accepted:
            due = " or ".join(verdict.value for verdict in accepted)
            text = f"{sample.place}: {sample.name} should get {due} on {check.id}, but gets"
            if check.evidence and check.verdict is not Verdict.PASS:
                yield Problem(f"{text} {check.verdict.value}.", check=check)
            else:
                yield Problem(f"{text} {said(check)}.")


def _unlisted(lab: Lab, check: CheckResult) -> tuple[Verdict, ...]:
    unanswered = check.kind is Kind.ADVICE and ANSWERS in check.summary
    may_skip = lab.tasks[check.task].optional or unanswered
    return (Verdict.PASS, Verdict.SKIPPED) if may_skip else (Verdict.PASS,)


def faults_part(
    runner: Verifier, tasks: Sequence[str], faults: Sequence[SeededFault]
) -> PartReport:
    faults = [fault for fault in faults if fault.fails.partition("/")[0] in tasks]
    jobs = [
        runner.job(fault.name, task, runner.edited({fault.file: fault.text}))
        for fault in faults
        for task in _affected(runner, fault)
        if task in tasks
    ]
    checks = runner.checks(jobs)
    found = [list(_fault_problems(fault, checks[fault.name])) for fault in faults]
    return PartReport(
        "Seeded faults",
        f"{found.count([])} of {len(faults)} fail their own check and no other",
        [problem for problems in found for problem in problems],
        [
            f"{fault.name} also sends {check.id} to review."
            for fault in faults
            for check in checks[fault.name]
            if check.verdict is Verdict.REVIEW and check.id != fault.fails
        ],
        "A fault that passes needs a scenario that shows it. Where one fault fails two checks, "
        "the later can name the earlier under `needs` or `excused_by`.",
        is_evidence=bool(faults),
    )


def _affected(runner: Verifier, fault: SeededFault) -> Iterator[str]:
    """Its own task, and those whose sources it changes. An extension is a program of its own."""
    lab, own = runner.lab, fault.fails.partition("/")[0]
    for name, choice in choose_sources(lab, runner.edited({fault.file: fault.text})).items():
        changed = (choice and choice.bundles[0]) != runner.bundles.get(name)
        if name == own or (changed and lab.tasks[name].variant == lab.tasks[own].variant):
            yield name


def _fault_problems(fault: SeededFault, checks: Sequence[CheckResult]) -> Iterator[Problem]:
    for check in checks:
        lead = f"{fault.place}: {fault.name}"
        if check.id == fault.fails and check.verdict is not Verdict.FAIL:
            yield Problem(f"{lead} should fail {check.id}, but gets {said(check)}.")
        elif check.id != fault.fails and check.verdict in (Verdict.FAIL, Verdict.ERROR):
            yield Problem(f"{lead} is meant for {fault.fails}, but {check.id} gives {said(check)}.")


def unseeded_part(lab: Lab, tasks: Sequence[str], faults: Sequence[SeededFault]) -> PartReport:
    scored = [
        f"{name}/{check_name}"
        for name in tasks
        for check_name, check in lab.tasks[name].checks.items()
        if lab.tasks[name].points_of(check) and not check.by_hand
    ]
    bare = [check for check in scored if all(fault.fails != check for fault in faults)]
    return PartReport(
        "Scored checks",
        f"{len(scored) - len(bare)} of {len(scored)} have a seeded fault",
        [Problem(f"Nothing shows that {', '.join(bare)} can fail.")] if bare else [],
        advice=f"For each, add a small edit of the model solution to {FAULTS}, beside it.",
        is_evidence=bool(scored),
    )
