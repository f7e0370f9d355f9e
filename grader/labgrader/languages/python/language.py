"""Python as a language of the grader."""

from __future__ import annotations

import shutil
from collections.abc import Sequence
from pathlib import Path

from labgrader.errors import GraderError
from labgrader.intake.submission import Tree
from labgrader.languages import identity
from labgrader.languages.base import BuildContext, BuildMode, Bundle, Driver, Language, Program
from labgrader.languages.building import is_called
from labgrader.languages.python import files, packages
from labgrader.languages.python.program import PythonProgram
from labgrader.languages.tools import tool_fingerprint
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
    lexer = "python"
    sign = r"(?m)^\s*(def |import \w+$|from \w+ import|print\()|\binput\("
    measures_coverage = True

    def tools(self, isolation: Isolation) -> list[Path]:
        return [installation_of(_interpreter(isolation)), packages.shelf()]

    def fingerprint(self, isolation: Isolation) -> str:
        return tool_fingerprint(_interpreter(isolation))

    def install(self, task: Task, isolation: Isolation) -> str:
        return " ".join(
            packages.versions(packages.installed(task.requires, _interpreter(isolation)))
        )

    def gather(self, tree: Tree, main: str) -> Bundle:
        return files.with_imports(tree, main, self.root(tree, main))

    def choose(self, tree: Tree, task: Task) -> Bundle | None:
        if not files.takes_every_file(task):
            return files.answers_only(tree, task)
        bundle = files.every_file(tree, task)
        is_run = bundle and not (task.mentions or is_called(task))
        return files.program_among(bundle) if bundle and is_run else bundle

    def identifying(self, tree: Tree, task: Task, bundle: Bundle) -> Sequence[str]:
        if files.takes_every_file(task):
            return list((files.every_file(tree, task) or bundle).files)
        if files.answers_only(tree, task):
            return super().identifying(tree, task, bundle)
        return identity.python_imports(tree, bundle.main, [*filter(files.is_python, tree.paths())])

    def build(self, context: BuildContext) -> Program:
        sandbox, bundle = context.sandbox, context.bundle
        sandbox.put(files.harness_files())
        if context.mode is BuildMode.COVERAGE:
            sandbox.put(files.coverage_files())
        program = PythonProgram(context, _interpreter(sandbox.isolation), Driver())
        if bundle.main in program.broken and not files.takes_every_file(context.task):
            raise program.broken[bundle.main]
        return program
