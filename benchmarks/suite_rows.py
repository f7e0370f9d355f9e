"""The rows of labs that are judged by a teacher's suite."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import click

from benchmarks.classes import write_files
from benchmarks.table import Row, at_most
from benchmarks.timing import LABGRADER, Cost, cost_of, execute, timed
from labgrader.results import read_result

_TESTS = 20
_JUNIT = "/usr/share/java/junit-platform-console-standalone.jar"


@dataclass(frozen=True)
class _Framework:
    """In the texts, `NUMBER` is that of the hand-in or the test."""

    name: str
    language: str
    source: tuple[str, str]
    suite: tuple[str, str, str, str]  # its name, its start, one test, its end
    bare: Sequence[Sequence[str]]  # in a folder that holds the source and the suite
    hand_ins: int
    once: Sequence[str] = ()  # for the whole class, in the folder above

    def suite_text(self) -> str:
        _, start, test, end = self.suite
        return start + "".join(test.replace("NUMBER", str(n)) for n in range(_TESTS)) + end


_PYTHON = ("calc.py", "MINE = NUMBER\ndef twice(n):\n    return 2 * n\n")
_FRAMEWORKS = (
    _Framework(
        "pytest",
        "python",
        _PYTHON,
        (
            "test_calc.py",
            "from calc import twice\n",
            "def test_NUMBER(): assert twice(NUMBER) == 2 * NUMBER\n",
            "",
        ),
        [[sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "test_calc.py"]],
        hand_ins=60,
    ),
    _Framework(
        "unittest",
        "python",
        _PYTHON,
        (
            "test_calc.py",
            "import unittest, calc\nclass T(unittest.TestCase):\n",
            "    def test_NUMBER(self): self.assertEqual(calc.twice(NUMBER), 2 * NUMBER)\n",
            "",
        ),
        [[sys.executable, "-m", "unittest", "test_calc.py"]],
        hand_ins=60,
    ),
    _Framework(
        "JUnit",
        "java",
        (
            "Calc.java",
            "class Calc { int mine = NUMBER; static int twice(int n) { return 2 * n; } }",
        ),
        (
            "CalcTest.java",
            "import org.junit.jupiter.api.*;\nclass CalcTest {\n",
            "@Test void tNUMBER() { Assertions.assertEquals(2 * NUMBER, Calc.twice(NUMBER)); }\n",
            "}\n",
        ),
        [
            ["javac", "-cp", _JUNIT, "Calc.java", "CalcTest.java"],
            ["java", "-jar", _JUNIT, "-cp", ".", "-c", "CalcTest"],
        ],
        hand_ins=12,
    ),
    _Framework(
        "C++ doctest",
        "cpp",
        (
            "calc.h",
            "inline int mine = NUMBER;\ninline int twice(int n) { return 2 * n; }\n",
        ),
        (
            "calc_test.cpp",
            '#include <doctest/doctest.h>\n#include "calc.h"\n',
            'TEST_CASE("tNUMBER") { CHECK(twice(NUMBER) == 2 * NUMBER); }\n',
            "",
        ),
        [["g++", "calc_test.cpp", "../main.o", "-o", "tests"], ["./tests"]],
        hand_ins=12,
        once=[
            *("g++", "-c", "-DDOCTEST_CONFIG_IMPLEMENT_WITH_MAIN", "-o", "main.o"),
            *("-x", "c++", "/usr/include/doctest/doctest.h"),
        ],
    ),
)


def suites(scratch: Path) -> Iterator[Row]:
    """A cold class with one job, against the framework run by itself in each hand-in's folder."""
    for each in _FRAMEWORKS:
        folder, (source, code), suite = (
            scratch / each.name.replace(" ", "-"),
            each.source,
            each.suite[0],
        )
        task = f"{{language: {each.language}, source: {source}, checks: {{c: {{suite: {suite}}}}}}}"
        files = {"lab/lab.yaml": f"tasks: {{t: {task}}}", f"lab/{suite}": each.suite_text()}
        for number in range(each.hand_ins):
            own = code.replace("NUMBER", str(number))
            files |= {f"class/{number}/{source}": own, f"bare/{number}/{source}": own}
            files[f"bare/{number}/{suite}"] = each.suite_text()
        write_files(folder, {name: text.encode() for name, text in files.items()})
        ours, bare = _graded(folder), cost_of(lambda: _run_bare(each, folder / "bare"))  # noqa: B023
        work = f"{_TESTS} tests in {each.name}, a class of {each.hand_ins}"
        yield at_most(work, ours, f"{each.name} by itself on each", bare, 1.3)


def _graded(folder: Path) -> Cost:
    grade = [*LABGRADER, "grade", folder / "lab", folder / "class", "--out", folder / "out"]
    cost = timed([*grade, "--jobs", 1], {"XDG_CACHE_HOME": str(folder / "cache")})
    results = map(read_result, folder.glob("out/results/*.json"))
    if {(result.score, len(result.checks[0].parts)) for result in results} != {(1, _TESTS)}:
        raise click.ClickException(f"A right program did not pass its suite, in {folder.name}.")
    return cost


def _run_bare(framework: _Framework, folder: Path) -> None:
    if framework.once:
        execute(framework.once, cwd=folder)
    for number in range(framework.hand_ins):
        for command in framework.bare:
            execute(command, {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}, folder / str(number))
