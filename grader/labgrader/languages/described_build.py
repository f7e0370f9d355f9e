"""Building a source with the commands that describe its language."""

from __future__ import annotations

import base64
import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath

from labgrader.languages.base import BuildContext, BuildFailed, Driver, Language
from labgrader.languages.building import compiler_output, lacking_library
from labgrader.languages.bundle import source_text
from labgrader.languages.messages import failure_in, first_error
from labgrader.languages.project import is_within
from labgrader.languages.run_folder import FileMap
from labgrader.languages.tools import require_tool
from labgrader.spec.languages import LanguageSpec
from labgrader.store import digest

_MOST_ATTEMPTS = 8
_PLACEHOLDER = re.compile(r"\{(app|source|stem|class)\}")
_NO_MODULE = re.compile(r"Could not (?:find|load) module [‘`']([\w.]+)|Can't locate (\S+) in @INC")
_JAVA_MAIN = b"([Ljava/lang/String;)V"


@dataclass(frozen=True)
class DescribedBuild:
    """The source's folder is copied to one in `app/`, with its code as UTF-8, and built there."""

    context: BuildContext
    language: Language
    spec: LanguageSpec
    driver: Driver

    @cached_property
    def paths(self) -> dict[str, str]:
        """By each file's name in the build, its path in the submission."""
        bundle = self.context.bundle
        code = (path for path in bundle.project if path.endswith(self.language.code_suffixes))
        paths = (
            *bundle.files,
            *code,
            *self.context.provided,
            *map(bundle.beside, self.driver.files),
        )
        inside = (path for path in paths if is_within(path, bundle.folder))
        return {path.removeprefix(bundle.beside("")): path for path in inside}

    @cached_property
    def files(self) -> FileMap:
        bundle, files = self.context.bundle, FileMap()
        given = {**bundle.project, **bundle.files, **self.context.provided}
        for name, path in reversed(self.paths.items()):
            data = self.driver.files[name] if name in self.driver.files else given[path]
            is_code = name.endswith(self.language.code_suffixes) or path == bundle.main
            files.add(name, source_text(data).encode() if is_code else data)
        return files

    @property
    def main(self) -> str:
        return self.driver.main or PurePosixPath(self.context.bundle.main).name

    @cached_property
    def key(self) -> str:
        toolchain = self.language.fingerprint(self.context.sandbox.isolation)
        files = (part for file in sorted(self.files.items()) for part in file)
        return digest("described", toolchain, self.main, self.driver.flags, *files)

    @property
    def folder(self) -> str:
        return self.key[:12]

    def sources(self) -> list[str]:
        """The main file first, then the others in use that have its ending."""
        suffix, project = PurePosixPath(self.main).suffix, self.context.bundle.project
        used = (name for name, path in self.paths.items() if path not in project)
        return list(dict.fromkeys([self.main, *sorted(n for n in used if n.endswith(suffix))]))

    def command(
        self,
        words: Sequence[str],
        app: str,
        source: str,
        sources: Sequence[str],
        made: Mapping[str, bytes],
    ) -> list[str]:
        """Every file name starts with its folder, so that none is taken for an option."""
        stem = PurePosixPath(self.main).stem
        values = {"app": app, "source": source, "stem": stem, "class": _main_class(stem, made)}
        command = []
        for word in words:
            if word == "{sources}":
                command += [f"{app}/{name}" for name in sources]
            else:
                command.append(_PLACEHOLDER.sub(lambda found: values[found[1]], word))
        is_tool = words[0] in self.language.programs
        return [str(require_tool(words[0])) if is_tool else command[0], *command[1:]]

    def made(self) -> tuple[dict[str, bytes], list[str]]:
        """What the build made, and the sources that had to be left out. Raises BuildFailed."""
        context = self.context
        context.sandbox.put({f"{self.folder}/{name}": data for name, data in self.files.items()})
        if not self.spec.build:
            return {}, []
        stored = context.store.get(self.key)
        if stored is None:
            stored = context.store[self.key] = json.dumps(self._attempts()).encode()
        failures, left_out, encoded = json.loads(stored)
        if encoded is None:
            raise self._failure(failures)
        made = {name: base64.b64decode(content) for name, content in encoded.items()}
        # Under Landlock a compiler cannot make its output executable.
        context.sandbox.put({f"{self.folder}/{name}": data for name, data in made.items()})
        return made, left_out

    def _attempts(self) -> tuple[list[str], list[str], dict[str, str] | None]:
        """Another task's program may lie beside this one, so a source that is blamed is dropped."""
        sandbox, spec, folder = self.context.sandbox, self.spec, f"app/{self.folder}"
        sources, failures, left_out = self.sources(), list[str](), list[str]()
        for _ in range(_MOST_ATTEMPTS):
            command = self.command(spec.build, ".", f"./{self.main}", sources, {})
            output = compiler_output(
                self.context, [*command, *self.driver.flags], folder, spec.sparse
            )
            if not output.status.code:
                names = (name for name in sandbox.names(folder) if name not in self.files)
                made = {name: sandbox.get(f"{folder}/{name}") or b"" for name in names}
                return [], left_out, {n: base64.b64encode(c).decode() for n, c in made.items()}
            failures.append(output.text[:200_000])
            blamed = self._blamed(
                output.text, [s for s in sources[1:] if s not in self.driver.files]
            )
            if blamed is None or "{sources}" not in spec.build:
                break
            sources.remove(blamed)
            left_out.append(blamed)
        return failures, [], None

    def _blamed(self, messages: str, others: Sequence[str]) -> str | None:
        if error := first_error(messages, {name: name for name in self.paths}):
            return error[0] if error[0] in others else None
        named = {
            found.start(): name
            for name in others
            for found in re.finditer(rf"(?<![^\s/:]){re.escape(name)}:\(", messages)
        }
        return named[max(named)] if named else None

    def _failure(self, failures: Sequence[str]) -> BuildFailed:
        """Of the attempts, the one that says most: an error in the main file, or at a line."""
        bundle = self.context.bundle
        failed = [failure_in(text, bundle, self.paths) for text in failures]
        places = {f: f.evidence.location for f in failed if f.evidence and f.evidence.location}
        best = min(places, key=lambda each: places[each].path != bundle.main, default=failed[-1])
        if best.evidence and (module := _NO_MODULE.search(best.messages)):
            return lacking_library(module[1] or module[2], best.evidence, best.messages)
        return best


def _main_class(stem: str, made: Mapping[str, bytes]) -> str:
    """A class may lie in a package, and need not be named as its file is."""
    classes = [n for n, code in made.items() if n.endswith(".class") and _JAVA_MAIN in code]
    classes.sort(key=lambda name: (PurePosixPath(name).stem != stem, name))
    return classes[0].removesuffix(".class").replace("/", ".") if classes else stem
