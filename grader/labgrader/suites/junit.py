"""JUnit 5, and JUnit 4 through its vintage engine."""

from __future__ import annotations

import functools
import io
import re
import zipfile
from dataclasses import replace
from pathlib import Path, PurePosixPath

from labgrader.errors import GraderError
from labgrader.languages.base import Driver, Program
from labgrader.languages.java.program import JavaProgram
from labgrader.spec.data import provided_files
from labgrader.spec.suite_text import spans_in
from labgrader.suites.channel import follow
from labgrader.suites.compiling import compile_suite
from labgrader.suites.request import Request
from labgrader.suites.results import SuiteRun
from labgrader.suites.tools import java_libraries, missing_for
from labgrader.text import decode

_RUNNER = "labgrader.LabgraderRunner"
_PACKAGE = re.compile(r"^\s*package\s+([\w.]+)\s*;", re.MULTILINE)


def run_junit(program: Program, request: Request) -> SuiteRun:
    suite, task = request.suite, program.context.task
    if missing := missing_for(suite, task):
        raise GraderError(missing[0].sentence)
    libraries = java_libraries(suite, provided_files(task))

    assert isinstance(program, JavaProgram)
    # An editor may have put the student's class in a package, where the tests could not see it.
    own_package = _PACKAGE.search(request.text)
    moved = "" if own_package or f"import {program.package}." in request.text else program.package

    def build(text: str) -> Program:
        sources = {**request.files, suite.file: text.encode()}
        files = {name: _in_package(moved, name, data) for name, data in sources.items()}
        files |= _runner_files()
        return program.with_driver(
            Driver(files, _RUNNER, flags=("-Xmaxerrs", "1000"), libraries=libraries)
        )

    driven, uncompiled = compile_suite(request, build)
    if driven is None:
        return uncompiled
    launch = driven.launch(
        request.data, _classes(request, own_package[1] if own_package else moved)
    )
    launch = replace(launch, argv=[launch.argv[0], "-ea", *suite.options, *launch.argv[1:]])
    run = follow(program.context, launch, request.wants, request.patient)
    return replace(run, tests={**run.tests, **uncompiled.tests})


def _in_package(package: str, name: str, data: bytes) -> bytes:
    """A source that has no package, put in this one."""
    is_moved = package and name.endswith(".java") and not _PACKAGE.search(decode(data))
    return f"package {package}; ".encode() + data if is_moved else data


def _classes(request: Request, package: str) -> list[str]:
    """The file's classes that may hold tests, by their binary names."""
    name, text = request.suite.file, request.text
    names = [PurePosixPath(name).stem, *("$".join(s.path[:-1]) for s in spans_in(name, text))]
    return [f"{package}.{each}" if package else each for each in dict.fromkeys(names)]


@functools.cache
def _runner_files() -> dict[str, bytes]:
    """The runner's source, and a jar that registers it as an extension of JUnit."""
    jar = io.BytesIO()
    with zipfile.ZipFile(jar, "w") as archive:
        service = zipfile.ZipInfo("META-INF/services/org.junit.jupiter.api.extension.Extension")
        archive.writestr(service, _RUNNER)
    source = Path(__file__).with_name("inside") / "LabgraderRunner.java"
    return {f"labgrader/{source.name}": source.read_bytes(), "labgrader.jar": jar.getvalue()}
