"""pytest, unittest and doctest."""

from __future__ import annotations

import functools
import json
import re
from dataclasses import replace
from pathlib import Path, PurePosixPath

from labgrader.languages.base import Driver, Program
from labgrader.languages.python.files import takes_every_file
from labgrader.spec.data import provided_files
from labgrader.suites.channel import follow
from labgrader.suites.request import Request
from labgrader.suites.results import SuiteRun

_RUNNER = "labgrader_tests"
_START = "labgrader_start.py"
_STARTS_ITSELF = re.compile(r"^(unittest\.)?main\(", re.MULTILINE)
_TAKES_A_FILE = re.compile(r"sys\.argv|ArgumentParser")
_LOADS_A_FILE = re.compile(r"SourceFileLoader|spec_from_file_location|import_module|run_path")


def run_python(program: Program, request: Request) -> SuiteRun:
    suite, sandbox, task = request.suite, program.context.sandbox, program.context.task
    source = PurePosixPath(program.bundle.main).name
    expected = [name for name in task.source if re.fullmatch(r"\w+\.py", name)]
    files, examples = dict(request.files), suite.file
    if suite.framework == "doctest" and PurePosixPath(suite.file).name in (*expected, source):
        # The examples stand in the teacher's copy of the file that students fill in.
        examples = f"{_RUNNER}/examples.txt"
        files[examples] = files.pop(suite.file)
    settings = {
        "framework": suite.framework,
        "file": suite.file,
        "examples": examples,
        "files": list(files),
        "provided": list(provided_files(task)),
        "options": suite.options,
        "args": [word.replace("{source}", source) for word in _arguments(request)],
        "script": bool(_arguments(request) or _STARTS_ITSELF.search(request.text)),
        "root": f"{sandbox.root}/run/",
        "source": source,
        "modules": _module_names(expected or [source], request.text),
        "misnamed": bool(expected) and source not in expected,
    }
    driven = program.with_driver(Driver({**files, **_runner_files()}, _START))
    launch = driven.launch(request.data, [json.dumps(settings)])
    run = follow(program.context, launch, request.wants, request.patient)
    return replace(run, rivals=_rivals(program)) if "{source}" in _arguments(request) else run


def _rivals(program: Program) -> tuple[str, ...]:
    """Where a task takes any file: the others that mention it as much as the main one does."""
    bundle, task = program.bundle, program.context.task

    def mentions(path: str) -> int:
        return sum(word.lower() in bundle.text(path).lower() for word in task.mentions)

    others = (path for path in bundle.files if path != bundle.main and path.endswith(".py"))
    fitting = (path for path in others if mentions(path) >= mentions(bundle.main))
    return tuple(fitting) if takes_every_file(task) else ()


def _arguments(request: Request) -> tuple[str, ...]:
    """A script that loads the file which its command line names is given the student's."""
    is_script = all(each.search(request.text) for each in (_TAKES_A_FILE, _LOADS_A_FILE))
    return request.args or ("{source}",) * is_script


def _module_names(sources: list[str], text: str) -> list[str]:
    """The names that the tests may import the student's file by."""
    stems = [PurePosixPath(name).stem for name in sources]
    dotted = re.findall(r"^\s*(?:>>> )?(?:from|import)\s+(\w[\w.]*)", text, re.MULTILINE)
    return list(dict.fromkeys([*stems, *(n for n in dotted if n.rpartition(".")[2] in stems)]))


@functools.cache
def _runner_files() -> dict[str, bytes]:
    folder = Path(__file__).with_name("inside")
    files = {f"{_RUNNER}/{path.name}": path.read_bytes() for path in folder.glob("*.py")}
    return {_START: files.pop(f"{_RUNNER}/{_START}"), **files}
