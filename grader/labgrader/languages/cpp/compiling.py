"""Compiling one unit at a time, so that each is compiled once for a class and once for an edit."""

from __future__ import annotations

import functools
import json
import re
from collections.abc import Sequence
from dataclasses import astuple, dataclass

from labgrader.errors import GraderError
from labgrader.languages.building import BuildContext, BuildMode, compiler_output
from labgrader.languages.cpp import precompiled, remedies, toolchain
from labgrader.languages.cpp.dialects import CDialect
from labgrader.languages.cpp.remedies import Recipe
from labgrader.languages.cpp.sources import DEBUG_FOLDER, SOURCE_FOLDER, BuildSources, source_path
from labgrader.sandbox import CommandOutput, Launch, run
from labgrader.store import digest
from labgrader.text import clip

_PRINTED_PATH = re.compile(r"(^|from )(\.[^:\n]+)(?=:)", re.MULTILINE)
_MESSAGES_KEPT = 200_000
_MOST_HINTS = 3


@dataclass(frozen=True)
class Compiled:
    """An object file, or a program."""

    recipe: Recipe
    messages: str  # without the recipe's headers, where it has any
    product: bytes  # empty if there is none

    def stored(self) -> bytes:
        return json.dumps([astuple(self.recipe), self.messages]).encode() + b"\n" + self.product

    @staticmethod
    def read(stored: bytes) -> Compiled:
        head, _, product = stored.partition(b"\n")
        (standard, supplied, stand_ins), messages = json.loads(head)
        return Compiled(Recipe(standard, tuple(supplied), tuple(stand_ins)), messages, product)


class Compiler:
    """`level` is how it optimises and warns; `flags` are a driver's."""

    def __init__(
        self,
        context: BuildContext,
        dialect: CDialect,
        sources: BuildSources,
        level: Sequence[str],
        flags: Sequence[str] = (),
    ) -> None:
        self.context, self.dialect, self.sources = context, dialect, sources
        self.level, self.flags = tuple(level), tuple(flags)
        self.keeps = context.mode is BuildMode.NORMAL
        self.objects = f"{context.sandbox.root}/app/objects"
        self._toolchain = toolchain.fingerprint(dialect.program)
        self._in_place: set[str] = set()
        self._is_clean = False

    def key(self, *parts: object) -> str:
        return digest("object", self._toolchain, self.dialect, self.level, self.flags, *parts)

    def compile(self, unit: str, recipe: Recipe, search: bool) -> Compiled:
        """A unit's object file. `search`: if it does not compile, look for a recipe that works."""
        key = self.key(self.sources.key(unit), self.sources.dialect_of(unit), recipe)
        stored = self.context.store.get(key) if self.keeps else None
        compiled = Compiled.read(stored) if stored else self._kept(key, self._once(unit, recipe))
        if compiled.product or not search:
            return compiled
        key = digest(key, "searched")
        stored = self.context.store.get(key) if self.keeps else None
        return Compiled.read(stored) if stored else self._kept(key, self._remedied(unit, compiled))

    def _kept(self, key: str, compiled: Compiled) -> Compiled:
        if self.keeps:
            self.context.store[key] = compiled.stored()
        return compiled

    def _once(self, unit: str, recipe: Recipe) -> Compiled:
        quick: list[str] = []
        is_cpp = self.sources.dialect_of(unit).name == "cpp"
        if is_cpp and not (self.flags or recipe.standard or recipe.stand_ins):
            isolation = self.context.sandbox.isolation
            quick = precompiled.options_for(self.sources.as_bundle, [unit], self.level, isolation)
        name = f"{self.key(self.sources.key(unit), recipe)[:16]}.o"
        options = [*self.level, "-c", "-o", f"{self.objects}/{name}"]
        output = self._run(unit, [*options, *quick], recipe)
        text = self._text(unit)
        is_explained = remedies.named_by(output.text, text, recipe) != recipe
        if quick and output.status.code and not is_explained:  # only the plain command may refuse
            output = self._run(unit, options, recipe)
        product = None if output.status.code else self.context.sandbox.get(f"app/objects/{name}")
        return Compiled(recipe, clip(output.text, _MESSAGES_KEPT), product or b"")

    def _remedied(self, unit: str, failed: Compiled) -> Compiled:
        text, latest, dialect = self._text(unit), failed, self.sources.dialect_of(unit)
        for _ in range(_MOST_HINTS):
            recipe = remedies.named_by(latest.messages, text, latest.recipe)
            if latest.product or recipe == latest.recipe:
                break
            latest = self._once(unit, recipe)

        @functools.cache
        def accepts(recipe: Recipe) -> bool:
            return not self._run(
                unit, ["-fsyntax-only", "-w", "-Wfatal-errors"], recipe
            ).status.code

        if not latest.product and (
            found := remedies.searched(latest.messages, text, latest.recipe, dialect, accepts)
        ):
            latest = self._once(unit, found)
        if not latest.product:
            return latest if latest.recipe.stand_ins else failed
        shown = failed if latest.recipe.supplied else latest
        return Compiled(latest.recipe, shown.messages, latest.product)

    def _text(self, unit: str) -> str:
        return "\n".join(map(self.sources.graph.text, self.sources.graph.closure(unit)))

    def _run(self, unit: str, options: Sequence[str], recipe: Recipe) -> CommandOutput:
        sources, included = self.sources, self.sources.include_folder(unit)
        folder = f"{SOURCE_FOLDER}/{self.context.bundle.beside(included)}"
        stand_ins = {f"{folder}/qt/{name}": b"" for name in recipe.stand_ins}
        self.put({**sources.layout(unit), **stand_ins})
        dialect = sources.dialect_of(unit)
        command = [recipe.standard or dialect.standards[0], *dialect.flags, *options]
        command += toolchain.compatible(self.dialect.program)
        command += ["-pipe", "-ffunction-sections", "-fdiagnostics-color=never", "-fmax-errors=10"]
        command += [f"-fdebug-prefix-map={self.context.sandbox.root}/{self.cwd}={DEBUG_FOLDER}"]
        command += [f"-I{included}", *([f"-I{included}/qt"] if stand_ins else []), *self.flags]
        command += [word for header in recipe.supplied for word in ("-include", header)]
        return self.run([*command, "-x", dialect.language, sources.relative(unit)])

    @property
    def cwd(self) -> str:
        return f"app/{SOURCE_FOLDER}/{self.context.bundle.folder}".rstrip("/")

    def put(self, files: dict[str, bytes]) -> None:
        """Add files to `app/`, in which no program that has run here has left anything."""
        sandbox = self.context.sandbox
        if not self._is_clean:
            self.clean()
            here = f"{self.cwd.removeprefix('app/')}/.here"
            sandbox.put({here: b"", "objects/.here": b""})
        sandbox.put({path: data for path, data in files.items() if path not in self._in_place})
        self._in_place.update(files)

    def clean(self) -> None:
        """Remove the sources and objects, so that a class shares only what the compiler made."""
        sandbox, self._is_clean = self.context.sandbox, True
        folders = [SOURCE_FOLDER, *(["objects"] if self.keeps else [])]
        if sandbox.runs and run(sandbox, Launch(["rm", "-rf", *folders], cwd="app")).status.code:
            raise GraderError("The sandbox's build folder cannot be emptied.")

    def tidy(self) -> None:
        """Leave no driver's source where the student's program could read it."""
        if self._in_place:
            self.clean()

    def run(self, arguments: Sequence[str], program: str = "") -> CommandOutput:
        """Run the compiler, or another `program`, in the source's folder."""
        command = [program or str(toolchain.compiler(self.dialect.program)), *arguments]
        return compiler_output(self.context, command, self.cwd, ascii=True)

    def readable(self, messages: str) -> str:
        """Messages with each path as it is in the submission."""
        folder = self.context.bundle.folder
        return _PRINTED_PATH.sub(lambda found: found[1] + source_path(found[2], folder), messages)
