"""A language that is only data: file endings, a build command and a run command."""

from __future__ import annotations

import base64
import functools
import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath

import yaml

from labgrader.errors import GraderError
from labgrader.intake.submission import Tree
from labgrader.languages.base import (
    BUILD_LIMITS,
    BuildContext,
    BuildFailed,
    Bundle,
    Language,
    Program,
    require_tool,
    tool_fingerprint,
)
from labgrader.results import Evidence, Location
from labgrader.sandbox import Isolation, Launch, installation_of, run
from labgrader.spec.languages import LanguageSpec
from labgrader.store import digest
from labgrader.text import clip

_MOST_ATTEMPTS = 8
_PLACEHOLDER = re.compile(r"\{(app|source|stem|class)\}")
_NO_ERROR = re.compile(r"\b(warning|note)\b:|^(In file included |\s+)from ", re.IGNORECASE)
_MACHINE_FAULT = re.compile(r"^(?:cannot start |\S+: fatal error: cannot execute).*", re.MULTILINE)
_LINK_ERROR = re.compile(r"(undefined reference to|multiple definition of) [`'].*?'")
_JAVA_MAIN = b"([Ljava/lang/String;)V"


@functools.cache
def bundled_languages() -> dict[str, LanguageSpec]:
    entries = yaml.load(Path(__file__).with_suffix(".yaml").read_bytes(), yaml.BaseLoader)
    return {name: LanguageSpec.model_validate(entry) for name, entry in entries.items()}


class DescribedLanguage(Language):
    """The files lie side by side in `app/`, as UTF-8, whatever their folder was."""

    def __init__(self, spec: LanguageSpec) -> None:
        self._spec = spec
        self.suffixes = spec.suffixes[:1]

    def _toolchain(self) -> dict[str, Path]:
        names = [command[0] for command in (self._spec.build, self._spec.run) if command]
        return {name: _locate(name) for name in names if "{" not in name}

    def tools(self, isolation: Isolation) -> list[Path]:
        return [installation_of(tool) for tool in self._toolchain().values()]

    def fingerprint(self, isolation: Isolation) -> str:
        return digest(self._spec, *map(tool_fingerprint, self._toolchain().values()))

    def gather(self, tree: Tree, main: str) -> Bundle:
        folder = PurePosixPath(main).parent
        beside = [
            path
            for path in tree.paths()
            if path.endswith(self._spec.suffixes) and PurePosixPath(path).parent == folder
        ]
        return Bundle(main, {path: tree.read(path) for path in (main, *beside)})

    def build(self, context: BuildContext) -> Program:
        bundle, sandbox = context.bundle, context.sandbox
        sandbox.put({_name(path): bundle.text(path).encode() for path in bundle.files})
        built, left_out = self._built(context) if self._spec.build else ({}, [])
        sandbox.put(built)  # under Landlock a compiler cannot make its output executable
        argv = self._command(self._spec.run, f"{sandbox.root}/app", bundle, _sources(bundle), built)
        notes = [f"It was built without {path}, which does not fit with it." for path in left_out]
        return Program(context, argv, sparse=self._spec.sparse, notes=notes)

    def _built(self, context: BuildContext) -> tuple[dict[str, bytes], list[str]]:
        """What the build made, and the sources that had to be left out. Failures are kept too."""
        bundle = context.bundle
        key = digest("described", self.fingerprint(context.sandbox.isolation), bundle.sha256)
        stored = context.store.get(key)
        if stored is None:
            stored = context.store[key] = json.dumps(self._attempts(context)).encode()
        failures, left_out, made = json.loads(stored)
        if made is None:
            raise _failure(failures, bundle)
        return {name: base64.b64decode(content) for name, content in made.items()}, left_out

    def _attempts(
        self, context: BuildContext
    ) -> tuple[list[str], list[str], dict[str, str] | None]:
        """Another task's program may lie beside this one, so a source that is blamed is dropped."""
        bundle, sandbox = context.bundle, context.sandbox
        sources, given = _sources(bundle), set(sandbox.names("app"))
        failures: list[str] = []
        left_out: list[str] = []
        for _ in range(_MOST_ATTEMPTS):
            messages = self._compile(context, sources)
            if messages is None:
                made = [name for name in sandbox.names("app") if name not in given]
                contents = {name: sandbox.get(f"app/{name}") or b"" for name in made}
                return [], left_out, {n: base64.b64encode(c).decode() for n, c in contents.items()}
            failures.append(messages)
            blamed = _blamed(messages, bundle, sources[1:])
            if blamed is None or "{sources}" not in self._spec.build:
                break
            sources.remove(blamed)
            left_out.append(blamed)
        return failures, [], None

    def _compile(self, context: BuildContext, sources: Sequence[str]) -> str | None:
        """The compiler's messages if it fails."""
        bundle = context.bundle
        command = self._command(self._spec.build, ".", bundle, sources, {})
        limits = replace(BUILD_LIMITS, sparse=self._spec.sparse, processes=256)
        output = run(context.sandbox, Launch(command, limits, env={"LANGUAGE": "C"}, cwd="app"))
        if output.status.broke:
            summary = f"{bundle.main} cannot be compiled: the compiler {output.status}."
            raise BuildFailed(summary, "the compiler hits a limit")
        if not output.status.code:
            return None
        if fault := _MACHINE_FAULT.search(output.text):
            raise GraderError(f"{self._spec.build[0]} could not do its work: {fault[0]}")
        return clip(output.text, 20_000)

    def _command(
        self,
        words: Sequence[str],
        app: str,
        bundle: Bundle,
        sources: Sequence[str],
        built: Mapping[str, bytes],
    ) -> list[str]:
        """Every file name starts with its folder, so that none is taken for an option."""
        stem = PurePosixPath(bundle.main).stem
        values = {
            "app": app,
            "source": f"{app}/{_name(bundle.main)}",
            "stem": stem,
            "class": _main_class(stem, built),
        }
        command = []
        for word in words:
            if word == "{sources}":
                command += [f"{app}/{_name(path)}" for path in sources]
            else:
                command.append(_PLACEHOLDER.sub(lambda found: values[found[1]], word))
        return [str(self._toolchain().get(words[0], command[0])), *command[1:]]


def _locate(name: str) -> Path:
    """Some tools are links to one program, and act by the name that they are called by."""
    real = require_tool(name)
    named = real.with_name(Path(name).name)
    return named if named.resolve() == real else real


def _name(path: str) -> str:
    return PurePosixPath(path).name


def _sources(bundle: Bundle) -> list[str]:
    """The main file first, then the others with its ending."""
    suffix = PurePosixPath(bundle.main).suffix
    others = sorted(path for path in bundle.files if PurePosixPath(path).suffix == suffix)
    return list(dict.fromkeys([bundle.main, *others]))


def _main_class(stem: str, built: Mapping[str, bytes]) -> str:
    """A class may lie in a package, and need not be named as its file is."""
    classes = [n for n, code in built.items() if n.endswith(".class") and _JAVA_MAIN in code]
    classes.sort(key=lambda name: (PurePosixPath(name).stem != stem, name))
    return classes[0].removesuffix(".class").replace("/", ".") if classes else stem


def _first_error(messages: str, bundle: Bundle) -> tuple[Location, str] | None:
    """Knows `a.c:3`, `a.cs(3`, `a.pl line 3` and `"a.ml", line 3`."""
    paths = {_name(path): path for path in bundle.files}
    names = "|".join(map(re.escape, paths))
    place = re.compile(rf'(?<![^\s/"])({names})(?::|\(|"?,? line )(\d{{1,7}})[:\d,)]*')
    rows = [row for row in messages.split("\n") if not _NO_ERROR.search(row)]
    for row in sorted(rows, key=lambda row: "error" not in row.lower()):
        if found := place.search(row):
            after = re.sub(r"^\s*(fatal )?error:\s*", "", row[found.end() :]).strip()
            starts_with_place = found.start() <= len("./")
            said = after if starts_with_place and after else row.strip()
            return bundle.location(paths[found[1]], int(found[2])), said[:300]
    return None


def _blamed(messages: str, bundle: Bundle, others: Sequence[str]) -> str | None:
    if error := _first_error(messages, bundle):
        return error[0].path if error[0].path in others else None
    named = {
        found.start(): path
        for path in others
        for found in re.finditer(rf"(?<![^\s/:]){re.escape(_name(path))}:\(", messages)
    }
    return named[max(named)] if named else None


def _failure(failures: Sequence[str], bundle: Bundle) -> BuildFailed:
    """Of the attempts, the one that says most: an error in the main file, or any with a line."""
    errors = [(error, text) for text in failures if (error := _first_error(text, bundle))]
    if errors:
        (place, said), messages = min(errors, key=lambda each: each[0][0].path != bundle.main)
        summary = f"{place.path}:{place.line} does not compile: {said}"
        evidence = Evidence(location=place, detail=clip(messages, 2400))
        return BuildFailed(summary, "does not compile", evidence)
    evidence = Evidence(detail=clip(failures[-1], 2400))
    if problem := _LINK_ERROR.search(failures[-1]):
        return BuildFailed(f"{bundle.main} does not link: {problem[0]}.", "does not link", evidence)
    return BuildFailed(f"{bundle.main} does not compile.", "does not compile", evidence)
