"""Python as a language of the grader."""

from __future__ import annotations

import shutil
from pathlib import Path

from labgrader.errors import GraderError
from labgrader.intake.submission import Tree
from labgrader.languages.base import (
    BuildContext,
    BuildMode,
    Bundle,
    Language,
    Program,
    tool_fingerprint,
)
from labgrader.languages.python import files
from labgrader.languages.python.program import PythonProgram
from labgrader.sandbox import PYTHON, Isolation, can_reach, installation_of
from labgrader.spec.models import Task


def _interpreter(isolation: Isolation) -> Path:
    """Our own, unless the sandbox's user could not reach it."""
    if can_reach(PYTHON, isolation):
        return PYTHON
    system = shutil.which("python3", path="/usr/local/bin:/usr/bin:/bin")
    if system is None or not can_reach(Path(system), isolation):
        raise GraderError(f"Only root can reach {PYTHON}; install the system's python3 as well.")
    return Path(system).resolve()


class Python(Language):
    suffixes = (".py",)
    measures_coverage = True

    def tools(self, isolation: Isolation) -> list[Path]:
        return [installation_of(_interpreter(isolation))]

    def fingerprint(self, isolation: Isolation) -> str:
        return tool_fingerprint(_interpreter(isolation))

    def gather(self, tree: Tree, main: str) -> Bundle:
        return files.with_imports(tree, main)

    def choose(self, tree: Tree, task: Task) -> Bundle | None:
        if files.takes_every_file(task):
            return files.every_file(tree, task)
        return files.answers_only(tree, task)

    def build(self, context: BuildContext) -> Program:
        sandbox, bundle = context.sandbox, context.bundle
        program = PythonProgram(context, _interpreter(sandbox.isolation))
        sandbox.put(files.harness_files())
        sandbox.put({f"src/{path}": files.as_utf8(bundle.files[path]) for path in program.sources})
        if context.mode is BuildMode.COVERAGE:
            sandbox.put(files.coverage_files())
        if bundle.main in program.broken and not files.takes_every_file(context.task):
            raise program.broken[bundle.main]
        program.flaw = next(iter(program.broken.values()), None)
        program.notes += [
            f"{path} is not saved as UTF-8, so Python itself may refuse it."
            for path in program.sources
            if files.python_refuses_encoding(bundle.files[path])
        ]
        return program
