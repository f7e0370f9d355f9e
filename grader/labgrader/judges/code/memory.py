"""The judge of how C and C++ code treats memory."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

from labgrader.api import Evidence, Fail, GraderError, Program, Review, Session, Skip, Trial, judge
from labgrader.languages.base import BuildFailed, Driver
from labgrader.languages.calls import memcheck, valgrind
from labgrader.languages.calls.memcheck import MemoryReport
from labgrader.languages.calls.running import errors_of, launch_of, run_script, with_errors_apart
from labgrader.languages.calls.script import USUAL_SIZE
from labgrader.sandbox import Launch, Status, Stop, run
from labgrader.spec.data import text_of
from labgrader.suites.streams import with_streams
from labgrader.trials.findings import Finding
from labgrader.trials.scripts import built_script, script_run, trouble_in

_OTHERS_SHOWN = 3
_MOST_CASES = 10
_GIVING_UP = re.compile(r"Assertion .* failed|^terminate called", re.MULTILINE)


@judge
def memory(trial: Trial, wanted: Literal["clean"]) -> None:
    """`clean`: the whole scenario leaks nothing, and uses no memory that it should not (C, C++)."""
    program = trial.program
    if program.language not in valgrind.LANGUAGES:
        if not valgrind.needed_by(program.context.task):
            raise GraderError(f"`memory` judges C and C++, and not {program.language}.")
        trial.note(f"In {program.language}, the language takes care of memory.")
    elif trial.scenario.brings_tests:
        _of_brought_tests(trial)
    elif any(step.call for step in trial.scenario.all_steps):
        _of_calls(trial)
    else:
        _of_program(trial)


def _of_calls(trial: Trial) -> None:
    built, plain = built_script(trial), script_run(trial)
    if plain.gap or (plain.status.broke and plain.status.stop is not Stop.CRASHED):
        raise trouble_in(trial, plain)
    launch = launch_of(built, trial.scenario, USUAL_SIZE)
    launch = valgrind.with_room(with_errors_apart(launch, memcheck.command(built.program)))
    watched = run_script(built, trial.scenario, launch=launch)
    report = _report(built.program, watched.errors)
    _raise_faults(report, watched.evidence().model_copy(update={"detail": ""}))
    gave_up = _GIVING_UP.search(plain.errors)
    if plain.status.broke and not gave_up:
        raise trouble_in(trial, plain)
    if plain.cut_short or plain.status.broke:
        raise Skip(f"Memory was not judged, since the calls stop early. {trouble_in(trial, plain)}")
    if not (watched.ended and report.finished):
        raise _unfinished(watched.status, watched.evidence())


def _of_brought_tests(trial: Trial) -> None:
    """Memory is one more part of the check, beside its cases or tests."""
    findings = (finding for _, finding in trial.parts if finding)
    try:
        if any(each.status and each.status.timed_out for each in findings):
            raise Skip("Memory was not judged, since the program does not finish.")
        for name, program, launch in _brought_runs(trial):
            output = run(program.context.sandbox, valgrind.with_room(launch))
            report = _report(program, output.text)
            evidence = Evidence(ending=f"This was seen in {name}.")
            _raise_faults(report, evidence)
            if not report.finished:
                raise _unfinished(output.status, evidence)
    except BuildFailed:
        trial.report("memory", Skip("Memory was not judged, since the tests do not compile."))
    except Finding as finding:
        trial.report("memory", finding)
    else:
        trial.report("memory")


def _brought_runs(trial: Trial) -> Iterator[tuple[str, Program, Launch]]:
    """Each run to watch: its name, its program, and its launch under memcheck."""
    from labgrader.suites import cases, cpp  # slow to import, and few labs need them

    def watched(program: Program, launch: Launch) -> Launch:
        return replace(launch, argv=[*memcheck.command(program), *launch.argv])

    for suite in trial.scenario.suite:
        program = cpp.built(trial.program, suite, debug=True)
        launch = watched(program, program.launch(trial.files))
        yield suite.file, program, with_streams(launch, "</dev/null >/dev/null")
    smallest = sorted(trial.scenario.cases, key=lambda case: len(text_of(case.input)))
    if len(smallest) > _MOST_CASES:
        trial.note(f"Memory was judged on the {_MOST_CASES} shortest inputs.")
    for case in smallest[:_MOST_CASES]:
        program = _debug_build(trial)
        launch = watched(program, cases.case_launch(program, trial, case))
        yield case.name, program, cases.redirected(launch)


def _of_program(trial: Trial) -> None:
    lines = [line for step in trial.scenario.all_steps for line in step.send]
    plain = trial.start()
    for line in lines:
        plain.send(line)
    status, evidence = plain.status, plain.evidence()
    broke = Fail(f"The program {status}.", cause=str(status), evidence=evidence, status=status)
    if status.broke and status.stop is not Stop.CRASHED:
        raise broke
    trial.program.stop()
    program = _debug_build(trial)
    launch = valgrind.with_room(program.launch(trial.files, trial.scenario.args))
    launch = replace(launch, argv=[*memcheck.command(program), *launch.argv])
    watched = Session(program.context.sandbox, launch, trial.files, trial.scenario.args)
    with contextlib.closing(watched):
        for line in lines:
            watched.send(line)
        report = _report(program, watched.opening.text)
        _raise_faults(report, watched.evidence())
        if status.broke:
            raise broke
        if watched.status.waiting:
            _end_unasked(program, watched)
        elif not report.finished:
            raise _unfinished(watched.status, watched.evidence())


def _debug_build(trial: Trial) -> Program:
    return trial.shared("debug build", lambda: trial.program.with_driver(Driver(debug=True)))


def _end_unasked(program: Program, watched: Session) -> None:
    """The scenario leaves the program running. How it takes the end of input was not asked for."""
    watched.send("␄", cpu=program.limits.cpu * 2, output=1 << 16)
    report = memcheck.read_report(program)
    if report.faults or not (watched.status.exited and report.finished):
        seen = report.faults[0].summary if report.faults else f"it {watched.status}."
        raise Review(
            "The program still waited for input after the scenario's lines, so leaks could not be "
            f"looked for. When the input was ended, {seen}",
            cause="is still running when memory is to be judged",
            evidence=watched.evidence(),
        )


def _report(program: Program, said: str) -> MemoryReport:
    report = memcheck.read_report(program)
    if not report.started:
        raise GraderError(f"valgrind does not work here: {(said or errors_of(program))[-300:]}")
    return report


def _unfinished(status: Status, evidence: Evidence) -> Review:
    return Review(
        f"Under valgrind the program {status}, which it does not do otherwise.",
        cause="goes differently under valgrind",
        evidence=evidence,
    )


def _raise_faults(report: MemoryReport, evidence: Evidence) -> None:
    if not report.faults:
        return
    first, *others = sorted(report.faults, key=lambda fault: fault.in_provided)
    lines = [f"{deed} at {at.path}:{at.line}: {at.text.strip()}" for deed, at in first.related]
    further = dict.fromkeys(each.summary for each in others if each.summary != first.summary)
    lines += [f"Also: {summary}" for summary in list(further)[:_OTHERS_SHOWN]]
    update = {"location": first.location, "detail": "\n".join(lines)}
    evidence = Evidence.model_validate({**dict(evidence), **update})
    if first.in_provided:
        summary = f"{first.summary} Only the course's code is seen to take part. Whose fault is it?"
        raise Review(summary, cause=f"the course's code {first.cause}", evidence=evidence)
    raise Fail(first.summary, cause=first.cause, evidence=evidence)
