"""Calling a student's functions from a judge."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from labgrader.errors import GraderError
from labgrader.languages.calls.callgrind import Cost
from labgrader.languages.calls.script import USUAL_SIZE, is_sized
from labgrader.languages.python.files import takes_every_file
from labgrader.languages.python.interpreter import Call, Interpreter
from labgrader.languages.python.program import PythonProgram
from labgrader.results import Evidence, Kind, Turn
from labgrader.spec.models import Scenario
from labgrader.trials.findings import Fail, Finding, Review, Skip, Unusable
from labgrader.trials.scripts import script_call
from labgrader.trials.trial import Trial

_UNDEFINED = re.compile(r"name '(\w+)' is not defined")


def python_of(trial: Trial) -> PythonProgram:
    """The program, with its `sources`, its `broken` files and `interpreter(path)`."""
    if not isinstance(trial.program, PythonProgram):
        raise GraderError("This check's judge needs `language: python`.")
    return trial.program


def trouble_of(python: Interpreter, call: Call, evidence: Evidence | None = None) -> Finding:
    """What to raise when `call` should have returned, and did not."""
    evidence = evidence or python.evidence()
    line = call.code.rpartition("\n")[2]
    at = f" at {call.location.path}:{call.location.line}" if call.location else ""
    summary = f"{line if len(line) < 200 else 'The call'} {call.trouble}{at}."
    if call.raised is None:
        return Fail(summary, cause=call.trouble, evidence=evidence, status=call.stopped)
    kind = call.raised.kinds[0]
    imports = [p for p in (call.raised, *python.problems) if p.kinds[0] == "ModuleNotFoundError"]
    if imports and kind in ("NameError", "ModuleNotFoundError") and call.location:
        return Review(
            f"{summary} It imports what is neither handed in nor in the standard library "
            f"({imports[0].message}). Is that allowed?",
            cause="imports a package that is not there",
            evidence=evidence,
        )
    unread = next((p for p in python.problems if "SyntaxError" in p.kinds and p.place), None)
    if unread and unread.place and kind == "NameError":
        return Unusable(
            f"{unread.place[0]}:{unread.place[1]}: {unread}",
            cause="syntax error",
            evidence=Evidence(mode="call", location=python.locate(unread.place)),
        )
    return Fail(summary, cause=f"raises {kind}", evidence=evidence)


@dataclass
class _Calls:
    python: Interpreter
    calls: list[Call | None] = field(default_factory=list)  # one for each step so far


def called(trial: Trial) -> tuple[Call, Evidence]:
    """What came of this step's `call` in any language, and the run so far.

    The call has returned, or it has raised and the step has `raises`. All else is raised here.
    """
    if not isinstance(trial.program, PythonProgram):
        return script_call(trial)
    python, call = step_call(trial)
    if call.raised and "raises" not in trial.step.expect:
        raise trouble_of(python, call)
    return call, python.evidence()


def counted_call(trial: Trial, size: int, codes: list[str], most_lines: int) -> Cost | None:
    """The steps that the last of the codes takes with this `n`, and those that lead up to it.

    Where `most_lines` is reached, the count so far is given; 0 if the last was not reached.
    None if it is only the counting that makes them too slow.
    """
    python = _load(trial)
    reply = python.ask("count", [f"n = {size}", *codes], most_lines)
    steps: list[int] = reply.value if isinstance(reply.value, list) else []
    if python.stopped and python.stopped.timed_out:
        python = _load(trial)
        for code in (f"n = {size}", *codes):
            if (call := python.call(code)).trouble:
                raise trouble_of(python, call)
        return None
    if reply.raised or python.stopped:
        reached = codes[: max(len(steps), 1)] if reply.raised else codes
        python.turns += [Turn(sent=code) for code in (f"n = {size}", *reached)]
        place = python.locate(reply.raised.place if reply.raised else reply.place)
        call = Call(reached[-1], raised=reply.raised, stopped=python.stopped, location=place)
        if call.raised and not place:
            _blame_caller(trial, python, call)
        raise trouble_of(python, call, python.evidence().model_copy(update={"location": place}))
    return Cost(steps[-1], sum(steps[:-1])) if len(steps) > len(codes) else Cost(0, sum(steps))


def _begin(trial: Trial) -> _Calls:
    python = _load(trial)
    if is_sized(trial.scenario):
        python.call(f"n = {USUAL_SIZE}")
    return _Calls(python)


def step_call(trial: Trial) -> tuple[Interpreter, Call]:
    """What came of this step's `call`. The steps before it are run first, in the same Python."""
    run = trial.shared(trial, lambda: _begin(trial))
    for number in range(len(run.calls), trial.step_number + 1):
        step = trial.scenario.all_steps[number]
        if step.send:
            typed = "".join(f"{line}\n" for line in step.send)
            run.python.call(f"import io, sys; sys.stdin = io.StringIO({typed!r})")
        call = run.python.call(step.call.strip()) if step.call else None
        run.calls.append(call)
        if call and call.raised and not call.location:
            _blame_caller(trial, run.python, call)
        if call and (call.stopped or (call.raised and number < trial.step_number)):
            raise trouble_of(run.python, call)
    # A step with no call of its own looks again at the latest.
    latest = next(filter(None, reversed(run.calls)), None)
    if latest is None:
        raise GraderError("The lab's scenario has no `call` for its judge to look at.")
    return run.python, latest


def _names_in(scenario: Scenario) -> set[str]:
    return set(re.findall(r"\w+", " ".join(step.call or "" for step in scenario.all_steps)))


def _load(trial: Trial) -> Interpreter:
    """The main file; or, where any file will do, the first that defines each name in use."""
    program = python_of(trial)
    paths = [path for path in program.sources if path == program.bundle.main]
    if takes_every_file(program.context.task):
        definition = re.compile(r"^(?:def|class) +(\w+)|^(\w+) *= *lambda", re.MULTILINE)
        homes = {
            "".join(found): path
            for path in sorted(program.sources, key=lambda path: path in program.broken)[::-1]
            for found in definition.findall(program.bundle.text(path))
        }
        wanted = {homes[name] for name in _names_in(trial.scenario) if name in homes}
        paths = [path for path in reversed(program.sources) if path in wanted] or paths
    return program.interpreter(*paths, files=trial.files)


def _blame_caller(trial: Trial, python: Interpreter, call: Call) -> None:
    """No line of the student's raised. A missing name fails only the first check that uses it."""
    assert call.raised is not None
    if "SyntaxError" in call.raised.kinds and _is_not_python(call.code):
        raise GraderError(f"The lab's `call: {call.code}` is not Python: {call.raised.message}")
    missing = _UNDEFINED.match(call.raised.message) if "NameError" in call.raised.kinds else None
    if missing is None:
        return
    if isinstance(finding := trouble_of(python, call), Unusable):
        raise finding
    name = missing[1]
    for title, check in trial.program.context.task.checks.items():
        if any(scenario is trial.scenario for scenario in check.scenarios):
            break
        counts = check.kind is not Kind.ADVICE and not check.hidden
        if counts and any(name in _names_in(scenario) for scenario in check.scenarios):
            raise Skip(f"Not run, because `{name}` is missing, which the check `{title}` shows.")
    defined = ", ".join(f.name for f in python.functions if not f.definition)[:300]
    raise Fail(
        f"`{name}` is not defined. " + (f"The functions are: {defined}." if defined else ""),
        cause=f"{name} is missing",
        evidence=python.evidence(),
    )


def _is_not_python(code: str) -> bool:
    try:
        compile(code, "<call>", "exec", dont_inherit=True)
    except SyntaxError:
        return True
    return False
