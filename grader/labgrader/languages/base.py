"""What a language provides: gathering a source's files, and building them."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from labgrader.intake.submission import Tree
from labgrader.languages import identity
from labgrader.languages.building import BUILD_LIMITS, BuildContext, BuildFailed, BuildMode, Driver
from labgrader.languages.bundle import Bundle
from labgrader.languages.program import Program
from labgrader.languages.project import project_root
from labgrader.sandbox import Isolation
from labgrader.spec.models import Task

__all__ = [
    "BUILD_LIMITS",
    "BuildContext",
    "BuildFailed",
    "BuildMode",
    "Bundle",
    "Driver",
    "Language",
    "Program",
]


class Language:
    """All that depends on a language. A subclass has `tools`, `fingerprint` and `build`."""

    suffixes: Sequence[str] = ()  # of files that can be a task's main source
    other_suffixes: Sequence[str] = ()  # of further files that a build may need, such as headers
    programs: Sequence[str] = ()  # the commands that must be installed
    lexer = "text"  # Pygments' name for it
    sign = "(?!)"  # a pattern that tells its code from that of other languages
    is_queried = False  # a scenario asks it a `query`, and makes no `call`
    measures_coverage = False

    @property
    def code_suffixes(self) -> tuple[str, ...]:
        return (*self.suffixes, *self.other_suffixes)

    def tools(self, isolation: Isolation) -> list[Path]:
        """What the sandbox must see. Raises GraderError if the toolchain is missing."""
        raise NotImplementedError

    def fingerprint(self, isolation: Isolation) -> str:
        """Changes when the toolchain does. Cheap, since even a cached verdict asks for it."""
        raise NotImplementedError

    def install(self, task: Task, isolation: Isolation) -> str:
        """Install what the task `requires`, once, and return the versions. Raises GraderError."""
        return ""

    def root(self, tree: Tree, main: str) -> str:
        """The folder of the project that a main file belongs to."""
        return project_root(tree.paths(), main.rpartition("/")[0])

    def gather(self, tree: Tree, main: str) -> Bundle:
        """The main file and the code that it uses. By default, its like in the same folder."""
        paths = identity.neighbours(tree, main, self.code_suffixes)
        return Bundle(main, {path: tree.read(path) for path in paths})

    def choose(self, tree: Tree, task: Task) -> Bundle | None:
        """For a language whose tasks are not found by file name. None leaves it to the name."""
        return None

    def identifying(self, tree: Tree, task: Task, bundle: Bundle) -> Sequence[str]:
        """The paths that stored decisions know this code by, the main one first."""
        return [bundle.main, *bundle.files]

    def build(self, context: BuildContext) -> Program:
        """Raises BuildFailed."""
        raise NotImplementedError
