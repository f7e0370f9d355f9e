"""Where the test frameworks for Java and C++ lie on this machine. pytest comes with `requires`."""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from labgrader.spec.data import provided_files, text_of
from labgrader.spec.files import Suite
from labgrader.spec.models import Task
from labgrader.text import decode

_JARS = Path("/usr/share/java")
_JUNIT = (
    *(f"junit-jupiter-{part}" for part in ("api", "engine", "params")),
    *(f"junit-platform-{part}" for part in ("commons", "engine", "launcher")),
    *("opentest4j", "apiguardian-api", "univocity-parsers"),
)
# For what a suite imports: the library's name, its Debian package, and its jars.
_IMPORTED = {
    r"org\.junit\.(?!jupiter|platform)|junit\.framework": (
        "JUnit 4",
        "junit5",
        ("junit-vintage-engine", "junit4", "hamcrest"),
    ),
    r"org\.assertj": ("AssertJ", "libassertj-core-java", ("assertj-core",)),
    r"org\.hamcrest": ("Hamcrest", "libhamcrest-java", ("hamcrest",)),
}
_INCLUDES = (Path("/usr/local/include"), Path("/usr/include"))
_HEADERS = {
    "cpp-doctest": ("doctest/doctest.h", "doctest.h"),
    "catch2": ("catch2/catch.hpp", "catch2/catch_all.hpp"),
}
_OWN_HEADERS = {"cpp-doctest": ("doctest.h",), "catch2": ("catch.hpp", "catch_amalgamated.hpp")}


@dataclass(frozen=True)
class Tool:
    """A library that a suite needs."""

    name: str
    package: str  # on Debian and Ubuntu
    is_installed: bool

    @property
    def sentence(self) -> str:
        return f"{self.name} is not installed; on Debian and Ubuntu: apt install {self.package}"


def tools_for(task: Task) -> list[Tool]:
    """What the task's suites need of the machine. What the lab brings itself is left out."""
    scenarios = (scenario for check in task.checks.values() for scenario in check.scenarios)
    return list(
        dict.fromkeys(t for s in scenarios for suite in s.suite for t in _tools(suite, task))
    )


def missing_for(suite: Suite, task: Task) -> list[Tool]:
    """What has to be installed before the suite can run."""
    return [tool for tool in _tools(suite, task) if not tool.is_installed]


def _tools(suite: Suite, task: Task) -> list[Tool]:
    if suite.framework == "junit":
        return [
            Tool(name, package, all(_jar(jar).is_file() for jar in jars))
            for name, package, jars in _java_needs(suite, provided_files(task))
        ]
    if suite.framework in _HEADERS and not own_header(suite, provided_files(task)):
        is_catch = suite.framework == "catch2"
        name, package = ("Catch2", "catch2") if is_catch else ("doctest", "doctest-dev")
        return [Tool(name, package, system_header(suite) is not None)]
    return []


def _jar(name: str) -> Path:
    return _JARS / f"{name}.jar"


def _java_needs(suite: Suite, provided: Collection[str]) -> list[tuple[str, str, tuple[str, ...]]]:
    own = " ".join(n.lower() for n in (*suite.files, *provided) if n.endswith(".jar"))
    text = "".join(decode(text_of(f)) for n, f in suite.files.items() if n.endswith(".java"))
    needs = [("JUnit 5", "junit5", _JUNIT)]
    needs += [need for imported, need in _IMPORTED.items() if re.search(imported, text)]
    if "junit-platform" in own:
        needs = [need for need in needs if need[1] != "junit5"]
    return [need for need in needs if need[1] == "junit5" or need[0].lower() not in own]


def java_libraries(suite: Suite, provided: Collection[str]) -> list[Path]:
    """The machine's jars that the suite is compiled and run with."""
    return list(
        dict.fromkeys(_jar(jar) for need in _java_needs(suite, provided) for jar in need[2])
    )


def own_header(suite: Suite, provided: Collection[str]) -> str | None:
    """The lab's own copy of the C++ framework, by its path from the student's source."""
    names = _OWN_HEADERS[suite.framework or ""]
    return next((n for n in (*suite.files, *provided) if PurePosixPath(n).name in names), None)


def system_header(suite: Suite) -> Path | None:
    """The machine's copy of the C++ framework."""
    paths = (folder / name for folder in _INCLUDES for name in _HEADERS[suite.framework or ""])
    return next(filter(Path.is_file, paths), None)
