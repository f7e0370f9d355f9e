"""Java as a language of the grader."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from labgrader.intake.submission import Tree
from labgrader.languages import identity
from labgrader.languages.base import BuildContext, Bundle, Driver, Language, Program
from labgrader.languages.java import sources, toolchain
from labgrader.languages.java.compiling import JavaBuild
from labgrader.languages.java.program import JavaProgram
from labgrader.sandbox import Isolation
from labgrader.spec.models import Task


class Java(Language):
    suffixes = (".java",)
    other_suffixes = (".jar",)
    programs = toolchain.PROGRAMS
    lexer = "java"
    sign = r"\bclass\s+\w+[^:\n]*\s*\{[\s\S]*\b(System\.|static void|public \w+ \w+\()"

    def tools(self, isolation: Isolation) -> list[Path]:
        return toolchain.tools()

    def fingerprint(self, isolation: Isolation) -> str:
        return toolchain.fingerprint()

    def root(self, tree: Tree, main: str) -> str:
        return sources.root_of(tree, main)

    def gather(self, tree: Tree, main: str) -> Bundle:
        return sources.gather(tree, main)

    def identifying(self, tree: Tree, task: Task, bundle: Bundle) -> Sequence[str]:
        return identity.neighbours(tree, bundle.main, self.suffixes)

    def build(self, context: BuildContext) -> Program:
        return JavaProgram(JavaBuild(context, Driver()))
