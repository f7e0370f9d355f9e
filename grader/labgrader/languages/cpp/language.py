"""C and C++ as languages of the grader."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from labgrader.intake.submission import Tree
from labgrader.languages import identity
from labgrader.languages.base import BuildContext, Bundle, Language, Program
from labgrader.languages.cpp import gathering, toolchain
from labgrader.languages.cpp.dialects import HEADERS, CDialect
from labgrader.languages.cpp.program import built
from labgrader.sandbox import Isolation
from labgrader.spec.models import Task


class CFamily(Language):
    measures_coverage = True

    def __init__(self, dialect: CDialect) -> None:
        self._dialect = dialect
        self.suffixes, self.programs = dialect.sources, (dialect.program,)
        self.other_suffixes = (*HEADERS, *({".c"} - set(dialect.sources)))
        self.lexer, self.sign = dialect.name, dialect.sign

    def tools(self, isolation: Isolation) -> list[Path]:
        return toolchain.tools(self._dialect.program)

    def fingerprint(self, isolation: Isolation) -> str:
        return toolchain.fingerprint(self._dialect.program)

    def gather(self, tree: Tree, main: str) -> Bundle:
        return gathering.gather(tree, main, self._dialect, self.root(tree, main))

    def identifying(self, tree: Tree, task: Task, bundle: Bundle) -> Sequence[str]:
        if self._dialect.name == "c":
            return identity.neighbours(tree, bundle.main, (".c", ".h"))
        return identity.cpp_includes(tree, bundle.main)

    def build(self, context: BuildContext) -> Program:
        return built(context, self._dialect)
