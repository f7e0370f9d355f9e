"""A scenario's calls in a language other than Python: running them, and what went wrong."""

from __future__ import annotations

import contextlib
from dataclasses import replace

from labgrader.errors import GraderError
from labgrader.languages.base import BuildFailed, Program
from labgrader.languages.calls.building import BuiltScript, Drivers, build_alone
from labgrader.languages.calls.errors import NotCompiled
from labgrader.languages.calls.running import ScriptRun, launch_of, run_script, with_errors_apart
from labgrader.languages.calls.script import USUAL_SIZE, call_number, script_of
from labgrader.languages.cpp import crashes
from labgrader.languages.python.interpreter import Call
from labgrader.results import Evidence, Turn
from labgrader.sandbox import Stop
from labgrader.text import clip
from labgrader.trials.findings import Fail
from labgrader.trials.trial import Trial

THROWING = ("cpp", "java")


def subject_of(code: str) -> str:
    """What a sentence calls this code: its last line, if that says enough."""
    line = code.rpartition("\n")[2].strip()
    return line if 2 < len(line) < 200 and not line.startswith(("}", ")")) else "The call"


def deed_of(call: Call, language: str) -> str:
    """Completes "The call ...", in the language's own word for raising."""
    return call.trouble.replace("raised", "threw", 1) if language in THROWING else call.trouble


def built_script(trial: Trial) -> BuiltScript:
    """The scenario's calls, compiled with the student's code."""

    def build() -> BuiltScript:
        script = script_of(trial.scenario)
        if not script.steps:
            raise GraderError("The lab's scenario has no `call` for its judge to look at.")
        try:
            return trial.shared("drivers", lambda: Drivers(trial.program)).built(script)
        except NotCompiled as failure:
            raise _not_compiled(trial, failure) from failure

    return trial.shared(("built", trial), build)


def _not_compiled(trial: Trial, failure: NotCompiled) -> Fail:
    script = script_of(trial.scenario)
    if (model := _model(trial)) and model.language == trial.program.language:
        try:
            build_alone(model, script)
        except NotCompiled as own:
            raise GraderError(
                "The lab's `call` does not compile, even with the model solution: "
                f"{own.line or script.steps[-1].code}: {own.error}"
            ) from own
    place, subject = failure.location, failure.line or "The call"
    where = f", because of {place.path}:{place.line}" if place else ""
    turns = tuple(Turn(sent=step.code) for step in script.steps)
    return Fail(
        f"{subject} does not compile{where}: {failure.error}",
        cause=f"{subject[:80]}: does not compile",
        evidence=Evidence(mode="call", turns=turns, location=place, detail=failure.messages),
    )


def _model(trial: Trial) -> Program | None:
    with contextlib.suppress(GraderError, BuildFailed):
        return trial.model
    return None


def script_run(trial: Trial) -> ScriptRun:
    """The scenario's one plain run, which all its judges look at."""
    return trial.shared(("run", trial), lambda: run_script(built_script(trial), trial.scenario))


def script_call(trial: Trial) -> tuple[Call, Evidence]:
    """What came of this step's call. It has returned, or raised where the step allows that."""
    done, number = script_run(trial), call_number(trial.scenario, trial.step)
    if number < 0:
        raise GraderError("The lab's scenario has no `call` for its judge to look at.")
    if done.cut_short and len(done.calls) <= number + 1:
        raise trouble_in(trial, done)
    return done.calls[number], done.evidence(number)


def require_clean_end(trial: Trial) -> None:
    """At the scenario's last judged step: the rest of the script, too, must have gone well."""
    steps, done = trial.scenario.all_steps, script_run(trial)
    is_last = not any(step.expect for step in steps[trial.step_number + 1 :])
    if is_last and (done.cut_short or done.status.broke or done.gap):
        raise trouble_in(trial, done)


def trouble_in(trial: Trial, done: ScriptRun) -> Fail:
    """The fail of a run that raised, crashed, ended or reached a limit before its time."""
    call, evidence = done.calls[-1], done.evidence()
    subject = subject_of(call.code)
    if done.gap and done.gap.evidence and (place := done.gap.evidence.location):
        return Fail(
            f"{subject} needs {place.path}:{place.line}, which does not compile: {done.gap}",
            cause="a function does not compile",
            evidence=evidence.model_copy(update={"location": place}),
        )
    if done.cut_short and call.raised:
        at = f" at {call.location.path}:{call.location.line}" if call.location else ""
        subject = subject if subject == call.code and ";" not in subject[:-1] else "The code"
        summary = f"{subject} {deed_of(call, trial.program.language)}{at}."
        return Fail(summary, cause=f"raises {call.raised.kinds[0]}", evidence=evidence)
    summary, cause = f"{subject} {call.trouble}.", call.trouble
    if not done.cut_short:
        cause = f"{done.status} at the end"
        summary = f"The program {done.status} after the last call, as its objects were destroyed."
        update = {"ending": f"The program {done.status}.", "detail": clip(done.errors.strip(), 600)}
        evidence = Evidence.model_validate({**dict(evidence), **update})
    elif "\n" in call.code:
        summary = f"The code {call.trouble}."
    if done.status.stop is Stop.CRASHED and (crash := _crash(trial, done)):
        location = crash.place and trial.program.bundle.location(*crash.place)
        at = f"At {location.path}:{location.line}" if location else "The cause"
        summary += f" {at}: {clip(' '.join(crash.reason.split()), 400)}."
        evidence = evidence.model_copy(update={"location": location})
    return Fail(summary, cause=cause, evidence=evidence, status=done.status)


def _crash(trial: Trial, done: ScriptRun) -> crashes.Crash | None:
    """Why a run in C or C++ crashed, from a second one under the sanitizers."""
    program, size = trial.program, done.size or USUAL_SIZE
    if program.language not in ("c", "cpp"):
        return None
    try:
        built = build_alone(program, script_of(trial.scenario), crashes.OPTIONS)
    except NotCompiled:
        return None
    launch = with_errors_apart(launch_of(built, trial.scenario, size))
    limits = replace(launch.limits, cpu=launch.limits.cpu * 4, memory=4096, sparse=True)
    launch = replace(launch, limits=limits, env={**launch.env, **crashes.ENVIRONMENT})
    return crashes.read_crash(
        run_script(built, trial.scenario, size, launch).errors, program.own_path
    )
