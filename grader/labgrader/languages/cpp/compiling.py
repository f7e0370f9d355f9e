"""Compiling a submission, and finding out why when that fails."""

from __future__ import annotations

import json
import posixpath
import re
from collections.abc import Sequence
from dataclasses import astuple, dataclass, replace

from labgrader.errors import GraderError
from labgrader.languages.base import BUILD_LIMITS, BuildContext, BuildFailed, Bundle
from labgrader.languages.cpp import precompiled, toolchain
from labgrader.languages.cpp.gathering import SOURCES, includes, resolve
from labgrader.results import Evidence
from labgrader.sandbox import CommandOutput, Launch, run
from labgrader.store import digest
from labgrader.text import clip

SOURCE_FOLDER = "src"

_OTHER_STANDARDS = ("-std=gnu++20", "-std=gnu++11")
_COMMON_HEADERS = (
    *("algorithm", "string", "vector", "limits", "sstream", "fstream", "iostream", "map", "set"),
    *("unordered_map", "unordered_set", "queue", "stack", "list", "deque", "array", "numeric"),
    *("iterator", "functional", "iomanip", "memory", "random", "chrono", "tuple", "cmath"),
    *("cstring", "cstdint", "climits", "cassert", "ctime", "optional", "regex", "thread"),
)
_LIKELIEST = _COMMON_HEADERS[:4]
_UNKNOWN_NAME = re.compile(r"was not declared|is not a member of 'std'")
_ERROR = re.compile(r"^(.+?):(\d+):(?:\d+:)? (?:fatal )?error: (.*)$", re.MULTILINE)
_LIBRARY_STRING = re.compile(r"std::(?:__cxx11::)?basic_string<char>(?: (?=>))?")
_UNDEFINED = re.compile(r"(undefined reference to|multiple definition of) [`'](.*?)'")
_HINTED = re.compile(r"(?:defined in header|#include) '?<([\w./]+)>")
_QT_HEADER = re.compile(r"^[ \t]*#[ \t]*include[ \t]*[<\"]((?:Qt\w+/)?[Qq]\w+(?:\.h)?)[>\"]", re.M)
_MACHINE_FAULT = re.compile(r"^(?:cannot start |\S*g\+\+\S*: fatal error: cannot execute).*", re.M)


@dataclass(frozen=True)
class Recipe:
    """What it takes to compile this source, beyond the usual."""

    standard: str = toolchain.STANDARD
    supplied: tuple[str, ...] = ()  # standard headers that it lacks
    stand_ins: tuple[str, ...] = ()  # headers of the course's editor, included but not used


@dataclass(frozen=True)
class Compiled:
    recipe: Recipe
    messages: str  # of the first attempt
    program: bytes  # empty if it does not compile


class Compiler:
    def __init__(self, context: BuildContext) -> None:
        self._workshop, self._bundle = context, context.bundle
        self._placed = False
        self._accepted = {Recipe(): False}  # others are tried only once the usual one has failed

    def build(
        self, options: Sequence[str], recipe: Recipe | None = None, keep: bool = True
    ) -> Compiled:
        """With no recipe, look for one that works. `keep`: the result may be reused."""
        store = self._workshop.store
        key = digest(
            "cpp", toolchain.fingerprint(), toolchain.tools(), self._bundle.sha256, options, recipe
        )
        if keep and (stored := store.get(key)):
            head, _, program = stored.partition(b"\n")
            (standard, supplied, stand_ins), messages = json.loads(head)
            return Compiled(Recipe(standard, tuple(supplied), tuple(stand_ins)), messages, program)
        used = recipe or Recipe()
        messages, program = self._compile(options, used)
        if not program and recipe is None and (remedy := self._remedy(messages)):
            later_messages, program = self._compile(options, remedy)
            used, messages = remedy, messages if remedy.supplied and program else later_messages
        if keep:
            store[key] = json.dumps([astuple(used), messages]).encode() + b"\n" + program
        return Compiled(used, messages, program)

    def _compile(self, options: Sequence[str], recipe: Recipe) -> tuple[str, bytes]:
        sandbox = self._workshop.sandbox
        link = toolchain.shim(sandbox.isolation, "--coverage" in options)
        quick = toolchain.quick_linker()
        if recipe == Recipe(supplied=recipe.supplied):
            units = units_of(self._bundle)
            quick += precompiled.options_for(self._bundle, units, options, sandbox.isolation)
        output = self._run([*options, *quick, "-o", "../built"], recipe, link)
        if quick and not _succeeded(output):  # only the plain command may refuse a source
            output = self._run([*options, "-o", "../built"], recipe, link)
        program = sandbox.get("app/built") if _succeeded(output) else None
        return clip(output.text, 20_000), program or b""

    def _accepts(self, recipe: Recipe) -> bool:
        if recipe not in self._accepted:
            output = self._run(["-fsyntax-only", "-w", "-Wfatal-errors"], recipe)
            self._accepted[recipe] = _succeeded(output)
        return self._accepted[recipe]

    def _run(
        self, options: Sequence[str], recipe: Recipe, link: Sequence[str] = ()
    ) -> CommandOutput:
        bundle, sandbox = self._bundle, self._workshop.sandbox
        if not self._placed:
            sandbox.put(layout(bundle))
            self._placed = True
        sandbox.put({f"include/{name}": b"" for name in recipe.stand_ins})
        units = units_of(bundle)
        command = [str(toolchain.compiler()), recipe.standard, *options, "-pipe", "-idirafter"]
        command += ["../include", "-fdiagnostics-color=never", "-fmax-errors=10"]
        command += [word for header in recipe.supplied for word in ("-include", header)]
        command += ["-x", "c++", *(f"./{unit}" for unit in units), "-x", "none", *link]
        launch = Launch(command, BUILD_LIMITS, env={"LC_ALL": "C"}, cwd=f"app/{SOURCE_FOLDER}")
        output = run(sandbox, launch)
        if output.status.broke:
            summary = f"{bundle.main} cannot be compiled: the compiler {output.status}."
            raise BuildFailed(summary, "the compiler hits a limit")
        if output.status.code and (fault := _MACHINE_FAULT.search(output.text)):
            raise GraderError(f"g++ could not do its work: {fault[0]}")
        return output

    def _remedy(self, messages: str) -> Recipe | None:
        """A recipe under which the source compiles, as it may well do for its author."""
        if not _ERROR.search(messages):
            return None
        texts = "\n".join(map(self._bundle.text, self._bundle.files))
        editor = [name for name in _QT_HEADER.findall(texts) if name[0] == "Q" or "." in name]
        base = Recipe(stand_ins=tuple(dict.fromkeys(editor)))
        if editor and self._accepts(base):
            return base
        hinted = tuple(h for h in dict.fromkeys(_HINTED.findall(messages)) if h in _COMMON_HEADERS)
        if hinted and self._accepts(replace(base, supplied=hinted)):
            return replace(base, supplied=hinted)
        for headers in (_LIKELIEST if _UNKNOWN_NAME.search(messages) else (), _COMMON_HEADERS):
            absent = tuple(header for header in headers if f"<{header}>" not in texts)
            if self._accepts(replace(base, supplied=absent)):
                return replace(base, supplied=self._needed(base, absent))
        standards = (replace(base, standard=standard) for standard in _OTHER_STANDARDS)
        return next(filter(self._accepts, standards), None)

    def _needed(self, base: Recipe, headers: tuple[str, ...]) -> tuple[str, ...]:
        """Of headers that together are enough, find the last that is needed, again and again."""
        needed: tuple[str, ...] = ()
        while True:
            low, high = 0, len(headers)
            while low < high:
                middle = low + (high - low) // 3  # the usual ones stand first
                if self._accepts(replace(base, supplied=(*headers[:middle], *needed))):
                    high = middle
                else:
                    low = middle + 1
            if low == 0:
                return needed
            needed, headers = (headers[low - 1], *needed), headers[: low - 1]


def _succeeded(output: CommandOutput) -> bool:
    return output.status.exited and output.status.code == 0


def _included(bundle: Bundle) -> list[tuple[str, str]]:
    """Each include of the student's own files: the name as written, and the file that is meant."""
    paths = list(bundle.files)
    found = ((n, resolve(n, path, paths)) for path in paths for n, _ in includes(bundle.text(path)))
    return [(name, path) for name, path in found if path]


def units_of(bundle: Bundle) -> list[str]:
    included = {path for _, path in _included(bundle)}
    others = [path for path in bundle.files if path.endswith(SOURCES) and path not in included]
    return list(dict.fromkeys([bundle.main, *others]))


def layout(bundle: Bundle) -> dict[str, bytes]:
    """The sources as clean UTF-8, and a pointer for each header that lies in another folder."""
    files = {
        f"{SOURCE_FOLDER}/{path}": _clean(bundle.files[path], bundle.text(path))
        for path in bundle.files
    }
    for name, path in _included(bundle):
        if ".." not in name and not name.startswith("/"):
            up = "../" * (posixpath.normpath(name).count("/") + 1)
            files[f"include/{name}"] = f'#include "{up}{SOURCE_FOLDER}/{path}"\n'.encode()
    return files


def _clean(data: bytes, text: str) -> bytes:
    """g++ reads neither UTF-16 nor lone CRs. Latin-1 stays, since 'å' is one char only there."""
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        return text.encode()
    return data.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def source_path(printed: str) -> str:
    """The submission's own path for one that the compiler or a sanitizer printed."""
    path = re.sub(rf"^.*?(/app|\.\.)/{SOURCE_FOLDER}/", "", posixpath.normpath(printed))
    return posixpath.normpath(path)


def failure(compiled: Compiled, bundle: Bundle) -> BuildFailed:
    """The first error, in words and with its line."""
    messages = compiled.messages
    errors = _ERROR.findall(messages)
    places = re.findall(r"^(?:In file included from )?(.+?):(\d+)[:,]", messages, re.MULTILINE)
    own = [
        (source_path(p), int(n)) for p, n, *_ in errors + places if source_path(p) in bundle.files
    ]
    location = bundle.location(*own[0]) if errors and own else None
    evidence = Evidence(location=location, detail=clip(messages, 2400))
    if compiled.program:
        lacking = " and ".join(f"#include <{header}>" for header in compiled.recipe.supplied)
        summary = f"{bundle.main} lacks {lacking}. The other checks were run with that added."
        return BuildFailed(summary, "a standard header is not included", evidence)
    if errors:
        where = f"{location.path}:{location.line}" if location else bundle.main
        # As the student wrote it; the evidence has the compiler's own words.
        said = _LIBRARY_STRING.sub("std::string", errors[0][2].partition(" [with ")[0])
        return BuildFailed(f"{where} does not compile: {said}", "does not compile", evidence)
    problem = _UNDEFINED.search(messages)
    cause = f": {problem[1]} `{problem[2]}`" if problem else ""
    return BuildFailed(f"{bundle.main} does not link{cause}.", "does not link", evidence)
