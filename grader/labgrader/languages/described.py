"""A language that is only data: file endings, a build command and a run command."""

from __future__ import annotations

import functools
import posixpath
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath

import yaml

from labgrader.intake.submission import Tree
from labgrader.languages import identity
from labgrader.languages.base import BuildContext, BuildFailed, Bundle, Driver, Language, Program
from labgrader.languages.building import is_called
from labgrader.languages.bundle import source_text
from labgrader.languages.described_build import DescribedBuild
from labgrader.languages.project import is_within
from labgrader.languages.tools import paths_of, require_tool, tool_fingerprint
from labgrader.sandbox import Isolation
from labgrader.spec.languages import LanguageSpec
from labgrader.spec.models import Task
from labgrader.store import digest


@functools.cache
def bundled_languages() -> dict[str, LanguageSpec]:
    entries = yaml.load(Path(__file__).with_suffix(".yaml").read_bytes(), yaml.BaseLoader) or {}
    return {name: LanguageSpec.model_validate(entry) for name, entry in entries.items()}


class DescribedLanguage(Language):
    def __init__(self, name: str, spec: LanguageSpec) -> None:
        self.name, self.spec = name, spec
        self.suffixes, self.other_suffixes = spec.suffixes[:1], spec.suffixes[1:]
        commands = (command[0] for command in (spec.build, spec.run) if command)
        self.programs = [each for each in dict.fromkeys(commands) if "{" not in each]

    def tools(self, isolation: Isolation) -> list[Path]:
        return [path for name in self.programs for path in paths_of(require_tool(name))]

    def fingerprint(self, isolation: Isolation) -> str:
        return digest(self.spec, *(tool_fingerprint(require_tool(each)) for each in self.programs))

    def gather(self, tree: Tree, main: str) -> Bundle:
        """Its like in the same folder, and those further down that it mentions."""
        files = dict(super().gather(tree, main).files)
        words = {word for data in files.values() for word in re.findall(r"\w+", source_text(data))}
        for path in tree.paths():
            below = path.endswith(self.code_suffixes) and is_within(path, posixpath.dirname(main))
            parts = PurePosixPath(path).with_suffix("").parts[main.count("/") :]
            if below and path not in files and words.issuperset(parts):
                files[path] = tree.read(path)
        return Bundle(main, files)

    def identifying(self, tree: Tree, task: Task, bundle: Bundle) -> Sequence[str]:
        return identity.neighbours(tree, bundle.main, self.code_suffixes)

    def build(self, context: BuildContext) -> Program:
        return DescribedProgram(DescribedBuild(context, self, self.spec, Driver()), self.name)


class DescribedProgram(Program):
    def __init__(self, build: DescribedBuild, name: str) -> None:
        context, self.spec, self._build = build.context, build.spec, build
        made, left_out, cannot_start = dict[str, bytes](), list[str](), None
        try:
            made, left_out = build.made()
        except BuildFailed as failure:
            if build.driver.files or not (is_called(context.task) and _lacks_main(failure)):
                raise
            cannot_start = failure
        # A script runs from its own folder, so that it finds its data beside itself.
        self._is_script = not made and not build.driver.files
        root = context.sandbox.root
        app = f"{root}/app/{build.folder}"
        source = f"{root}/run/{context.bundle.main}" if self._is_script else f"{app}/{build.main}"
        super().__init__(
            context,
            build.command(self.spec.run, app, source, build.sources(), made),
            sparse=self.spec.sparse,
            notes=[
                f"It was built without {build.paths[n]}, which does not fit with it."
                for n in left_out
            ],
            language=name,
            code_suffixes=() if self._is_script else build.language.code_suffixes,
            cannot_start=cannot_start,
        )

    def _own_files(self) -> dict[str, bytes]:
        code = {self._build.paths[name]: data for name, data in self._build.files.items()}
        return {**super()._own_files(), **(code if self._is_script else {})}

    def _unserved(self) -> list[str]:
        return self.folder.unserved()

    def with_driver(self, driver: Driver) -> Program:
        self.stop()
        return DescribedProgram(replace(self._build, driver=driver), self.language)

    def own_path(self, printed: str) -> str | None:
        name = printed.rpartition(f"/{self._build.folder}/")[2].removeprefix("./")
        path = self._build.paths.get(name)
        return path if path in self.bundle.files else super().own_path(printed)


def _lacks_main(failure: BuildFailed) -> bool:
    return bool(re.search(r"(undefined|IO action).*\bmain\b|no Main module", failure.messages))
