"""A lab from GitHub Classroom's autograding.json. Its commands are read, never run."""

from __future__ import annotations

import json
from pathlib import Path, PurePosixPath
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from labgrader.authoring.importing.commands import Command
from labgrader.authoring.importing.draft import Draft, Hints, language_of, name_for
from labgrader.authoring.importing.project import Project
from labgrader.authoring.importing.suites import task_for, task_of
from labgrader.authoring.yaml_text import inline
from labgrader.errors import InputError
from labgrader.text import decode_file

CONFIGURATION = ".github/classroom/autograding.json"

Made = tuple[dict[str, Any], dict[str, Any]] | None  # a task, and a check for it


class _Test(BaseModel):
    name: str | None = None
    setup: str | None = None
    run: str
    input: str | None = None
    output: str | None = None
    comparison: Literal["included", "exact", "regex", ""] | None = None
    points: float | None = None


def from_classroom(path: Path, hints: Hints) -> Draft:
    """A check for each test. One that runs neither a suite nor the program is marked by hand."""
    tests = _tests_in(path)
    path = path.resolve()
    project = Project.at(path.parents[2] if path.parent.match(".github/classroom") else path.parent)
    draft, by_hand = Draft(), []
    has_points = any(test.points for test in tests)
    for test in tests:
        made = _suite_check(draft, project, test, hints) or _case_check(draft, project, test, hints)
        task, check = made or (None, {"by_hand": "yes"})
        points = inline(test.points or 0.0) if has_points else "1"
        check = {"title": test.name or test.run, **check, "points": points}
        if task is None:
            by_hand.append(check)
            draft.notes.append(
                f"`{test.run}` ({check['title']}) is not understood, so it is marked by hand."
            )
        else:
            task["checks"][name_for(check["title"], task["checks"])] = check
    if not draft.tasks:
        raise InputError(
            f"{path}: no test runs a suite in {project.root}, or a program that can be named. "
            "Give the file in its repository, or name the students' file with --source."
        )
    checks = next(iter(draft.tasks.values()))["checks"]
    for check in by_hand:
        checks[name_for(check["title"], checks)] = check
    return draft


def _tests_in(path: Path) -> list[_Test]:
    try:
        stored = json.loads(decode_file(path.read_bytes()))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except json.JSONDecodeError as error:
        raise InputError(f"{path}:{error.lineno}: not valid JSON: {error.msg}") from error
    listed = stored.get("tests") if isinstance(stored, dict) else None
    if not isinstance(listed, list) or not listed:
        raise InputError(f"{path}: it has no list of `tests`, as an autograding.json has")
    tests = []
    for number, each in enumerate(listed, 1):
        try:
            tests.append(_Test.model_validate(each))
        except ValidationError as error:
            first = error.errors()[0]
            key = "".join(f"`{step}`: " for step in first["loc"][:1])
            raise InputError(f"{path}: test {number}: {key}{first['msg']}") from error
    return tests


def _suite_check(draft: Draft, project: Project, test: _Test, hints: Hints) -> Made:
    command = Command(test.run, test.setup or "", project)
    named = [] if test.input else command.suites()
    if not named:
        return None
    tasks = [task_for(draft, project, suite, hints) for suite, _ in named]
    suites: list[Any] = list(dict.fromkeys("::".join(filter(None, each)) for each in named))
    if options := command.pytest_options():
        suites = [{"file": suite, "options": options} for suite in suites]
    return tasks[0], {"suite": inline(suites if suites[1:] else suites[0])}


def _case_check(draft: Draft, project: Project, test: _Test, hints: Hints) -> Made:
    command = Command(test.run, test.setup or "", project)
    given = command.input or (test.input or "").encode()
    source = hints.source or command.source()
    language = source and (hints.language or language_of(source))
    if not source or not language or not command.runs(source, bool(given or test.output)):
        return None
    task = task_of(draft, source, language)
    draft.code |= {n: project.read(n) for n in project.files if PurePosixPath(n).name == source}
    case = f"cases/{name_for(test.name or '', [PurePosixPath(name).stem for name in draft.files])}"
    draft.files |= {f"{case}.in": given, f"{case}.ans": (test.output or "").encode()}
    check = {"cases": f"{case}.in", "compare": test.comparison or "included"}
    args = command.arguments(source)
    return task, check | ({"args": inline(args)} if args else {})
