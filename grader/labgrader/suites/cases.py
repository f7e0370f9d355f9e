"""Running a program on each case's input, and judging its standard output."""

from __future__ import annotations

import contextlib
import math
import signal
from collections.abc import Callable
from dataclasses import replace

from labgrader.errors import GraderError
from labgrader.languages.base import Program
from labgrader.results import Evidence, Turn
from labgrader.sandbox import CommandOutput, Launch, Stop, run
from labgrader.spec.data import text_of
from labgrader.spec.files import Case
from labgrader.suites.comparing import first_difference
from labgrader.suites.streams import ASIDE, set_aside, with_deep_stack, with_streams
from labgrader.suites.validator import Validator
from labgrader.terminal import END_OF_INPUT
from labgrader.text import clip, decode, plural
from labgrader.trials.case_run import CaseRun
from labgrader.trials.findings import Fail, Finding, Skip
from labgrader.trials.trial import Trial

MOST_TIME_OUTS = 3  # after these, a check that needs all of its parts runs no more of them
NOT_RUN = f"Not run, after {MOST_TIME_OUTS} time-outs."

_INPUT = ".labgrader-input"
_LINES_TYPED = 30
_BYTES_TYPED = 2000


def case_launch(program: Program, trial: Trial, case: Case) -> Launch:
    """How to run the program with the case's input among its files, and room for its answer."""
    data = text_of(case.input)
    launch = program.launch({**trial.files, _INPUT: data}, trial.scenario.args)
    limits = replace(
        launch.limits,
        disk=launch.limits.disk + math.ceil(len(data) / (1 << 20)),
        output=max(launch.limits.output, 3 * len(text_of(case.answer))),
    )
    return replace(launch, limits=limits)


def redirected(launch: Launch) -> Launch:
    """A `case_launch` that reads its input as a file, with standard error set aside."""
    return with_streams(launch, f"<{_INPUT} 2>{ASIDE}")


def try_cases(
    trial: Trial,
    own_judges: Callable[[], None] | None,
    has_model: Callable[[], bool],
    partial: bool,
) -> None:
    """Report each case of the scenario. `own_judges` take the place of the comparison.

    Raises GraderError for a case that the model solution fails too.
    """
    with contextlib.closing(Validator(trial)) as validator:
        judge = _CaseJudge(trial, own_judges, validator)
        time_outs, named = 0, False
        for case in trial.scenario.cases:
            if time_outs >= MOST_TIME_OUTS and not partial:
                trial.report(case.name, Skip(NOT_RUN))
                continue
            finding = judge.finding(trial.program, case)
            if isinstance(finding, Fail):
                if has_model() and isinstance(fault := judge.finding(trial.model, case), Fail):
                    raise GraderError(
                        f"The lab is at fault: its model solution fails {case.name}. "
                        f"{fault.summary}"
                    )
                time_outs += bool(finding.status and finding.status.timed_out)
                if not named:  # the first fail speaks for the whole check
                    finding.summary, named = f"{case.name}: {finding.summary}", True
            trial.report(case.name, finding)


class _CaseJudge:
    def __init__(
        self, trial: Trial, own_judges: Callable[[], None] | None, validator: Validator
    ) -> None:
        self._trial, self._own_judges, self._validator = trial, own_judges, validator

    def finding(self, program: Program, case: Case) -> Finding | None:
        """What is wrong with the program's run on the case; None if nothing is."""
        program.forget_run()
        sandbox = program.context.sandbox
        launch = redirected(case_launch(program, self._trial, case))
        output = run(sandbox, launch)
        if (output.status.stop, output.status.code) == (Stop.CRASHED, signal.SIGSEGV):
            # Kattis sets no limit on the stack, and programs written for it recurse deeply.
            deep = run(sandbox, with_deep_stack(launch))
            output = deep if deep.status.exited else output
        status = output.status
        if status.broke or status.code:
            evidence = self._evidence(case, output, "", set_aside(sandbox))
            summary = f"The program {status}."
            return Fail(summary, cause=str(status), evidence=evidence, status=status)
        try:
            self._judge_output(case, output.data)
        except Finding as finding:
            given = finding.evidence
            if given is None or not given.turns:
                shown = self._evidence(case, output, given.detail if given else "", "")
                finding.evidence = shown.model_copy(update={"figure": given and given.figure})
            return finding
        except GraderError as error:
            raise GraderError(f"{case.name}: {error}") from error
        return None

    def _judge_output(self, case: Case, output: bytes) -> None:
        trial, scenario = self._trial, self._trial.scenario
        given, answer = text_of(case.input), text_of(case.answer)
        if scenario.validator:
            self._validator.judge(given, answer, output)
        if self._own_judges:
            trial.case_run = CaseRun(case.name, decode(given), decode(answer), decode(output))
            self._own_judges()
        elif not scenario.validator and (
            wrong := first_difference(output, answer, scenario.compare, scenario.tolerance)
        ):
            raise Fail(wrong.summary, cause=wrong.cause, evidence=Evidence(detail=wrong.context))

    def _evidence(self, case: Case, output: CommandOutput, detail: str, errors: str) -> Evidence:
        """A short input line by line, so that it can be replayed; of a long one, its start."""
        data, ending = text_of(case.input), f"The program {output.status}."
        lines = decode(data[:_BYTES_TYPED]).removesuffix("\n").split("\n") if data else []
        printed = clip(decode(output.data[:100_000]), 1000)
        if len(data) <= _BYTES_TYPED and len(lines) <= _LINES_TYPED:
            last = Turn(sent=END_OF_INPUT, printed="\n".join(filter(None, [printed, errors])))
            return Evidence(
                files={name: decode(content) for name, content in self._trial.files.items()},
                args=self._trial.scenario.args,
                turns=(Turn(), *(Turn(sent=line) for line in lines), last),
                ending=ending,
                detail=detail,
            )
        size = plural(data.rstrip(b"\n").count(b"\n") + 1, "line")
        start = [f"The input, {case.name}, has {size}. It begins:"]
        start += [f"        {line[:70]}" for line in lines[:3]]
        return Evidence(ending=ending, detail="\n".join(filter(None, [detail, errors, *start])))
