"""A lab from GitHub Classroom's autograding.json. Its commands are read, never run."""

from __future__ import annotations

import json
import re
import shlex
from pathlib import Path, PurePosixPath
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from labgrader.authoring.importing.draft import Draft, Hints, language_of, name_for
from labgrader.authoring.importing.project import Project
from labgrader.authoring.importing.suites import task_for, task_of
from labgrader.authoring.yaml_text import inline
from labgrader.errors import InputError
from labgrader.text import decode_file

CONFIGURATION = ".github/classroom/autograding.json"

_TEST_TOOL = re.compile(
    r"\b(pytest|py\.test|unittest|doctest|gradlew?|mvnw?|ctest|make (test|check))\b"
)
_SOURCE = re.compile(r"[\w./-]*\w\.(?:py|java|cpp|cc|cxx|c|hs)\b")
_PROGRAM = re.compile(r"python[\d.]*|java|runghc|runhaskell|make|\./.*|.*/\w+|.*\.out")
_JAVA_TESTS = re.compile(r"(?:--tests[ =]|-Dtest=)[\"']?([\w.#*]+)")


class _Test(BaseModel):
    name: str = ""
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
                f"`{test.run}` ({test.name}) is not understood, so it is marked by hand."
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


def _last_command(run: str) -> list[str]:
    """The words of the command whose output counts. None for a pipe, or what cannot be read."""
    lexer = shlex.shlex(
        run.strip().replace("\n", ";").rstrip(";"), posix=True, punctuation_chars=True
    )
    lexer.whitespace_split = True
    words: list[str] = []
    try:
        for word in lexer:
            words = [] if word in ("&&", ";") else [*words, word]
    except ValueError:
        return []
    return [] if {"|", "||", ">", ">>"}.intersection(words) else words


Made = tuple[dict[str, Any], dict[str, Any]] | None  # a task, and a check for it


def _suite_check(draft: Draft, project: Project, test: _Test, hints: Hints) -> Made:
    words = _last_command(test.run)
    named = [found for word in words for found in _named_tests(project, word)]
    for pattern in _JAVA_TESTS.findall(test.run):
        steps = re.split("[.#]", pattern.strip("*"))
        for suite in project.suites(""):
            if (stem := PurePosixPath(suite).stem) in steps:
                named.append((suite, "::".join(steps[steps.index(stem) + 1 :])))
    if not _TEST_TOOL.search(test.run):
        built = (
            name for name in _SOURCE.findall(f"{test.setup} {test.run}") if "test" in name.lower()
        )
        named = [(suite, "") for name in built for suite in project.suites(name.removeprefix("./"))]
    elif not named and not _SOURCE.search(test.run) and not _JAVA_TESTS.search(test.run):
        named = [(suite, "") for suite in project.suites("")]
    if not named or test.input:
        return None
    tasks = [task_for(draft, project, suite, hints) for suite, _ in named]
    suites: list[Any] = list(
        dict.fromkeys(f"{suite}::{name}" if name else suite for suite, name in named)
    )
    for flag in (flag for flag in ("-k", "-m") if flag in words[:-1] and "pytest" in test.run):
        if (value := words[len(words) - words[::-1].index(flag)]) != "pytest":
            suites = [{"file": suite, "options": [flag, value]} for suite in suites]
            break
    return tasks[0], {"suite": inline(suites if suites[1:] else suites[0])}


def _named_tests(project: Project, word: str) -> list[tuple[str, str]]:
    """The files and the test that `tests/a.py::test_b` or `tests.a.Class.test_b` means."""
    file, _, name = word.removeprefix("./").partition("::")
    if file not in ("", ".") and project.below(file):
        return [(suite, name) for suite in project.suites(file)]
    steps = word.split(".")
    modules = (
        (f"{'/'.join(steps[:n])}.py", "::".join(steps[n:])) for n in range(1, len(steps) + 1)
    )
    return [(file, name) for file, name in modules if project.suites(file)][:1]


def _case_check(draft: Draft, project: Project, test: _Test, hints: Hints) -> Made:
    words, given = _last_command(test.run), (test.input or "").encode()
    if (
        "<" in words[:-1]
        and (file := words[words.index("<") + 1].removeprefix("./")) in project.files
    ):
        words, given = words[: words.index("<")], project.read(file)
    source = hints.source or _source(project, test, words)
    language = source and (hints.language or language_of(source))
    is_script = bool(words) and words[0].endswith(".sh")
    if (
        not (source and language and words and _PROGRAM.fullmatch(words[0]))
        or is_script
        or "<" in words
    ):
        return None
    if _TEST_TOOL.search(test.run) or (words[0] == "make" and not (given or test.output)):
        return None
    task = task_of(draft, source, language)
    stem = PurePosixPath(source).stem
    draft.code |= {n: project.read(n) for n in project.files if PurePosixPath(n).name == source}
    case = f"cases/{name_for(test.name, [PurePosixPath(name).stem for name in draft.files])}"
    draft.files |= {f"{case}.in": given, f"{case}.ans": (test.output or "").encode()}
    at = next((n for n, word in enumerate(words) if stem in re.split(r"[./]", word)), None)
    args = words[1:] if words[0].startswith("./") else [] if at is None else words[at + 1 :]
    check = {"cases": f"{case}.in", "compare": test.comparison or "included"}
    return task, check | ({"args": inline(args)} if args else {})


def _source(project: Project, test: _Test, words: list[str]) -> str | None:
    """The file that the command runs or compiles; else the project's only program."""
    if words[:1] == ["java"] and not _SOURCE.search(" ".join(words)):
        classes = [
            word.rpartition(".")[2]
            for word in words
            if re.fullmatch(r"([a-z]\w*\.)*[A-Z]\w*", word)
        ]
        return f"{classes[0]}.java" if classes else None
    named = _SOURCE.findall(" ".join([*words[:2], test.run, test.setup or ""]))
    mains = [
        n
        for n in project.files
        if _SOURCE.fullmatch(n) and re.search(r"\bmain\s*\(", project.text(n))
    ]
    found = [name for name in named if name in mains] or named or (mains if len(mains) == 1 else [])
    return (
        PurePosixPath(named[0] if named and named[0].endswith(".py") else found[0]).name
        if found
        else None
    )
