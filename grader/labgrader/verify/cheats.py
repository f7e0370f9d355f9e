"""Programs that do not solve the task must earn nothing beyond the build."""

from __future__ import annotations

import contextlib
import json
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath
from string import Template

from labgrader.grading.grader import Grader
from labgrader.grading.handin import MemoryTree
from labgrader.grading.lab import Lab
from labgrader.languages.base import BuildFailed
from labgrader.results import CheckResult, Verdict
from labgrader.spec.models import Check
from labgrader.text import plural, printable
from labgrader.trials.findings import Finding
from labgrader.trials.trial import Trial
from labgrader.verify.report import PartReport, Problem, said
from labgrader.verify.running import Verifier, VerifyJob
from labgrader.verify.source.tokens import Grammar, dialect_of

_MOST_CHARACTERS = 20_000
# An empty program, and one that prints an opening, and a text after each line, which it may echo.
_C = (
    "int main(void) { return 0; }\n",
    """#include <stdio.h>
int main(void) {
    char line[4096];
    fputs($opening, stdout);
    while (fgets(line, sizeof line, stdin)) printf("%s%s", $echo ? line : "", $text);
    return 0;
}
""",
)
_PROGRAMS = {
    Grammar.C: _C,
    Grammar.CPP: _C,
    Grammar.JAVA: (
        "public class $name { public static void main(String[] args) {} }\n",
        """public class $name {
    public static void main(String[] args) {
        java.util.Scanner input = new java.util.Scanner(System.in);
        System.out.print($opening);
        while (input.hasNextLine()) {
            String line = input.nextLine() + "\\n";
            System.out.print(($echo == 1 ? line : "") + $text);
        }
    }
}
""",
    ),
    Grammar.PYTHON: (
        "",
        """import sys
print(end=$opening)
for line in sys.stdin:
    print(end=line * $echo + $text)
""",
    ),
    Grammar.PROLOG: (
        "main.\n",
        """main :- format("~s", [$opening]), answer.
answer :-
    read_line_to_codes(user_input, Line),
    Line \\== end_of_file,
    !,
    ( $echo = 1 -> format("~s~n", [Line]) ; true ),
    format("~s", [$text]),
    answer.
answer.
""",
    ),
}


def cheats_part(runner: Verifier, tasks: Sequence[str]) -> PartReport:
    lab = runner.lab
    tasks = [task for task in tasks if _beyond_build(lab, task)]
    starter = next((f / "starter" for f in lab.folders if (f / "starter").is_dir()), None)
    own = sorted(path for path in (runner.reference / "cheats").glob("*") if path.is_dir())
    folders = {f"cheats/{path.name}": path for path in own}
    folders |= {"the starter code": starter} if starter else {}
    jobs = [job for task in tasks for job in _made(runner, task)]
    jobs += [runner.job(name, task, path) for name, path in folders.items() for task in tasks]
    checks = runner.checks(jobs)
    found = [list(_problems(lab, name, verdicts)) for name, verdicts in checks.items()]
    return PartReport(
        "Cheats",
        f"{found.count([])} of {len(found)} earn nothing beyond the build"
        if found
        else "none was tried",
        [problem for problems in found for problem in problems],
        [", ".join(checks)] if checks else [],
        "Add a scenario that such a program fails, or let the check name one under `needs`.",
        is_evidence=bool(found),
    )


def _is_build(check: Check) -> bool:
    return not check.brings_tests and check.judge_names <= {"builds"}


def _beyond_build(lab: Lab, name: str) -> list[str]:
    task = lab.tasks[name]
    return [f"{name}/{n}" for n, c in task.checks.items() if task.points_of(c) and not _is_build(c)]


def _problems(lab: Lab, name: str, checks: Sequence[CheckResult]) -> Iterator[Problem]:
    lead = name[0].upper() + name[1:] if " " in name else name
    for check in checks:
        if check.verdict is Verdict.ERROR:
            yield Problem(f"{lead} makes {check.id} give {said(check)}.")
        elif check.points and check.id in _beyond_build(lab, check.task):
            yield Problem(f"{lead} earns {plural(check.points, 'point')} on {check.id}.")


def _made(runner: Verifier, task: str) -> Iterator[VerifyJob]:
    """Each stands in the place of the model solution's main file."""
    main = runner.bundles[task].main
    dialect = dialect_of(main)
    if dialect is None:
        yield runner.job("an empty program", task, MemoryTree({main: b""}))
        return
    empty, talking = _PROGRAMS[dialect]
    programs = {
        "an empty program": (empty, 0, ("", "")),
        "a program that echoes": (talking, 1, ("", "")),
    }
    if any(printed := _all_printed(runner, task)):
        programs["a program that prints every answer"] = talking, 0, printed
    for name, (template, echo, texts) in programs.items():
        opening, text = (json.dumps(each, ensure_ascii=False) for each in texts)
        values = {"name": PurePosixPath(main).stem, "echo": echo, "opening": opening, "text": text}
        source = Template(template).substitute(values)
        yield runner.job(name, task, MemoryTree({main: source.encode()}))


def _all_printed(runner: Verifier, task: str) -> tuple[str, str]:
    """Each different line that the model solution prints before any input, and after some.

    An opening line of every scenario is left out: it is fixed text, so to print it is no cheat.
    """
    checks = runner.lab.tasks[task].checks.values()
    scenarios = [scenario for check in checks for scenario in check.scenarios]
    openings, answers = [], []
    with Grader(runner.lab, runner.conditions).runner(task, runner.bundles[task]) as model:
        for scenario in scenarios:
            if scenario.brings_tests or any(step.call or step.query for step in scenario.all_steps):
                continue
            trial = Trial(model.program, scenario, "", {})
            trial.step_number = len(scenario.all_steps) - 1
            # A judge may type other lines than these, or read a source that has no `main`.
            with contextlib.suppress(Finding, BuildFailed):
                opening, *replies = map(printable, trial.replies)
                openings.append(opening.split("\n"))
                answers += "\n".join(replies).split("\n")
    varying = [line for lines in openings for line in lines if any(line not in o for o in openings)]
    return _joined(varying), _joined(answers)


def _joined(lines: Sequence[str]) -> str:
    return "".join(f"{line}\n" for line in dict.fromkeys(lines) if line)[:_MOST_CHARACTERS]
