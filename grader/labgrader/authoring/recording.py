"""Letting a teacher play the model solution, and writing the scenario into the spec."""

from __future__ import annotations

import itertools
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from labgrader.atomic import write_atomically
from labgrader.authoring.answers import scenario_of
from labgrader.authoring.freezing import model_grader
from labgrader.authoring.yaml_text import SavedFile, as_yaml, with_scenario
from labgrader.dialogue.runs import Run, play
from labgrader.errors import InputError
from labgrader.grading.lab import Lab, load_lab
from labgrader.languages.base import BuildFailed
from labgrader.results import Verdict
from labgrader.spec.models import Scenario
from labgrader.terminal import END_OF_INPUT
from labgrader.trials.findings import Fail
from labgrader.trials.trial import Trial


@dataclass(frozen=True)
class Teacher:
    show: Callable[[str], None]
    next_line: Callable[[], str | None]  # None at the end of the input


@dataclass(frozen=True)
class Recorded:
    file: Path
    check_id: str
    lines: list[str]


def record(lab: Lab, task: str | None, check: str | None, teacher: Teacher) -> Recorded:
    if lab.is_bundled:
        raise InputError(f"{lab.name} is a bundled lab. Record into a lab that `extends` it.")
    task = _task(lab, task)
    check = check or _unused_name(lab, task)
    if not check.replace("-", "").replace("_", "").isalnum():
        raise InputError(f"--check {check}: a name may hold only letters, digits, - and _")
    file, keys = _place(lab, task, check)
    with_scenario(file, keys, {})  # a file that cannot take it is refused before any playing
    grader = model_grader(lab)
    with grader.runner(task, grader.model_source(task)) as runner:
        try:
            trial = Trial(runner.program, Scenario.model_construct(), "", {})
            scenario = scenario_of(trial, _played(trial, teacher))
        except (BuildFailed, Fail) as failure:
            raise InputError(f"The model solution fails: {failure}") from failure
    file, keys = _place(lab, task, check)  # it may have been edited meanwhile
    write_atomically(file.path.resolve(), with_scenario(file, keys, scenario))
    try:
        _confirm(lab, task, check)
    except BaseException as error:
        write_atomically(file.path.resolve(), file.original)
        if isinstance(error, InputError):
            kept = f"{file.path} is unchanged. Recorded:\n{as_yaml(scenario).rstrip()}"
            raise InputError(f"{error}\n{kept}") from error
        raise
    return Recorded(file.path, f"{task}/{check}", as_yaml(scenario).splitlines())


def _task(lab: Lab, asked: str | None) -> str:
    tasks = lab.select([asked] if asked else [])
    if len(tasks) > 1:
        raise InputError(f"{lab.name} has several tasks; choose with --task: {', '.join(tasks)}")
    if lab.tasks[tasks[0]].language == "prolog":
        raise InputError(f"{tasks[0]}: only programs that run on a terminal can be recorded.")
    return tasks[0]


def _unused_name(lab: Lab, task: str) -> str:
    names = (f"recorded-{number}" for number in itertools.count(1))
    return next(name for name in names if name not in lab.tasks[task].checks)


def _place(lab: Lab, task: str, check: str) -> tuple[SavedFile, list[str]]:
    """The file that holds the task, and the keys that lead to the check."""
    file, keys = SavedFile.read(lab.folder / "lab.yaml"), ["tasks", task, "checks", check]
    node = file.load().get("tasks", {}).get(task, {})
    if isinstance(node, str):
        file, keys = SavedFile.read(lab.folder / node), keys[2:]
        node = file.load()
    own = node.get("checks", {}).get(check, {})
    has_scenarios = any(key in own for key in ("scenarios", *Scenario.model_fields))
    if check in lab.tasks[task].checks and not has_scenarios:
        raise InputError(
            f"{task}/{check} has its scenarios from elsewhere, and a new list would replace them. "
            "Choose another name with --check."
        )
    return file, keys


def _played(trial: Trial, teacher: Teacher) -> Run:
    session, lines = trial.start(), list[str]()
    teacher.show(session.opening.text)
    while session.status.waiting and (line := teacher.next_line()) is not None:
        if "\0" in line or "\x04" in line:
            raise InputError("NUL and Ctrl-D cannot be typed within a line.")
        teacher.show(session.send(line).text)
        lines.append(line)
    if session.status.waiting:
        # The teacher's Ctrl-D is part of the scenario only if the program answers it.
        ended = play(trial, [*lines, END_OF_INPUT])
        if ended.status.exited and not ended.status.code and ended.texts[-1].strip():
            teacher.show(ended.texts[-1])
            return ended
    run = play(trial, lines)
    run.require_sound()
    return run


def _confirm(before: Lab, task: str, check: str) -> None:
    """Exactly one scenario has been added, and the model solution passes it."""
    lab = load_lab(before.folder)
    old, new = before.tasks[task].checks.get(check), lab.tasks[task].checks.get(check)
    if new is None or repr(new.scenarios[:-1]) != repr(old.scenarios if old else ()):
        raise InputError(f"{task}/{check} is laid out in a way that a scenario cannot be added to.")
    grader = model_grader(lab)
    with grader.runner(task, grader.model_source(task)) as runner:
        outcome = runner.run(check)
    if outcome.verdict is not Verdict.PASS:
        raise InputError(f"The model solution does not pass {task}/{check}: {outcome.summary}")
