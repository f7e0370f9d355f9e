"""The rows of `add` and `extend`: one student's change, in a large class and in a small one.

The lab asks for short answers and runs no program, so the figures are net of grading.
"""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from benchmarks.classes import write_files
from benchmarks.table import Row, at_most
from benchmarks.timing import LABGRADER, Cost, execute, timed, typical
from labgrader.gradebook import ClassFolder, decide
from labgrader.gradebook.actions import Mark
from labgrader.results import Verdict

_SMALL, _CHECKS = 20, 24


def one_change(scratch: Path, large: int, repeats: int) -> Iterator[Row]:
    small, big = (_costs(graded_class(scratch / f"term-{n}", n), repeats) for n in (_SMALL, large))
    for command, base, cost in zip(("add", "extend"), small, big, strict=True):
        yield at_most(f"`{command}` in a class of {large:,}", cost, f"a class of {_SMALL}", base, 3)


def _answers(student: int) -> bytes:
    """One in four has a wrong answer."""
    wrong = student % (4 * _CHECKS)
    return "".join(f"q{n}: {n + (n == wrong)}\n" for n in range(_CHECKS)).encode()


def graded_class(home: Path, size: int) -> Path:
    """A download from Canvas with its roster. Every other is late; one in four has a decision."""
    checks = (f"c{n}: {{expect: {{answer: {{key: q{n}, number: {n}}}}}}}" for n in range(_CHECKS))
    task = f"{{language: python, source: answers.yaml, checks: {{{', '.join(checks)}}}}}"
    roster = "".join(f"Student {n},{1000 + n},login{n}\n" for n in range(size))
    files = {
        "lab/lab.yaml": f"tasks: {{quiz: {task}}}".encode(),
        "roster.csv": f"name,canvas id,login\n{roster}".encode(),
        "mail/answers.yaml": _answers(_CHECKS),
    }
    for n in range(size):
        files[f"class/student_{'LATE_' * (n % 2)}{1000 + n}_{90000 + n}_answers.yaml"] = _answers(n)
    write_files(home, files)
    options = "--out", "out", "--roster", "roster.csv", "--late-penalty", "10%"
    execute([*LABGRADER, "grade", "./lab", "class", *options], cwd=home)
    folder = ClassFolder(home / "out")
    with folder.decisions.held():
        for name in list(folder.run.submissions)[::4]:
            decide(folder, name, Mark(check="quiz/c0", verdict=Verdict.PASS), why=name, who="bench")
    execute([*LABGRADER, "regrade", folder.path])
    return home


def _costs(home: Path, repeats: int) -> tuple[Cost, Cost]:
    out, logins = home / "out", [f"login{2 * n % _SMALL + 1}" for n in range(repeats)]
    extend = [timed([*LABGRADER, "extend", out, login, 2, "--why", "Ill"]) for login in logins]
    add = [timed([*LABGRADER, "add", out, home / "mail", "--for", login]) for login in logins]
    return typical(add), typical(extend)
