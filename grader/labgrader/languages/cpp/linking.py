"""Making a program of the units that it uses, and saying why when that fails."""

from __future__ import annotations

import difflib
import functools
import operator
import re
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from labgrader.errors import GraderError
from labgrader.languages.building import BuildFailed, Driver, lacking_library
from labgrader.languages.bundle import Bundle
from labgrader.languages.cpp import toolchain
from labgrader.languages.cpp.compiling import Compiled, Compiler
from labgrader.languages.cpp.remedies import COMMON_HEADERS, ERROR, Recipe
from labgrader.languages.cpp.sources import SOURCE_FOLDER
from labgrader.results import Evidence
from labgrader.store import digest
from labgrader.text import clip

_LIBRARY_STRING = re.compile(r"std::(?:__cxx11::)?basic_string<char>(?: (?=>))?")
_LINK_ERROR = re.compile(r"(undefined reference to|multiple definition of) [`'](.*?)'")
_UNDEFINED = re.compile(
    r"undefined (?:reference to [`']|symbol: )([^'\n]*)|^ +\"_?(.*)\", ref", re.M
)
_NOT_FOUND = re.compile(r"([\w./+-]+)(?:: No such file|' file not found)")
_USUAL_HEADERS = (*COMMON_HEADERS, "stdio.h", "stdlib.h", "string.h", "math.h", "cstdlib", "cstdio")
# What a driver never calls may be unfinished, and what it includes may be defined twice.
_WITH_A_DRIVER = (
    ("-Wl,-dead_strip",) if sys.platform == "darwin" else ("-Wl,--gc-sections", "-Wl,-z,muldefs")
)
_OTHER_SYSTEMS = re.compile(r"(windows|conio|n?curses|stdafx|pch|graphics|direct)\.h|Q\w+", re.I)


class NotLinked(BuildFailed):
    """Every unit compiles, but they do not make a program."""


@dataclass
class Linker:
    """One build. `known` are the recipes that an earlier build of the same code needed."""

    compiler: Compiler
    driver: Driver
    known: Mapping[str, Recipe]
    units: dict[str, Compiled] = field(default_factory=dict)  # all that were tried
    linked: list[str] = field(default_factory=list)

    def build(self) -> bytes:
        """The program. Raises BuildFailed."""
        sources = self.compiler.sources
        for unit in sources.required:
            if not self._compile(unit, search=unit not in sources.driver_units):
                raise self._failure(unit)
        likely = [unit for unit in sources.likely if self._compile(unit, search=False)]
        program = self._link([*sources.required, *likely])
        tried: set[str] = set()
        while not program.product:
            if likely:
                program = self._link(self._used(likely))
            others = [u for u in (*sources.likely, *sources.spare()) if u not in (*likely, *tried)]
            names = ["".join(found) for found in _UNDEFINED.findall(program.messages)]
            wanted = [
                u for u in others if any(_may_define(sources.graph.text(u), n) for n in names)
            ]
            tried.update(wanted)
            added = [unit for unit in wanted if self._compile(unit, search=True)]
            if not program.product and not added:
                broken = [u for u in self.units if u in tried and not self.units[u].product]
                needed = [
                    u for u in broken if any(_may_define(sources.graph.text(u), n) for n in names)
                ]
                raise self._failure(needed[0]) if needed else self._not_linked(program)
            likely += added
        return program.product

    @property
    def recipe(self) -> Recipe:
        """All that the student's units needed."""
        own = filter(self.compiler.sources.is_students, self.linked)
        return functools.reduce(operator.or_, (self.units[unit].recipe for unit in own), Recipe())

    @property
    def messages(self) -> str:
        return self.compiler.readable("".join(self.units[unit].messages for unit in self.linked))

    def _compile(self, unit: str, search: bool) -> bool:
        inside = self.compiler.sources.graph.closure(unit)
        recipes = (recipe for path, recipe in self.known.items() if path in inside)
        recipe = functools.reduce(operator.or_, recipes, Recipe())
        self.units[unit] = self.compiler.compile(unit, recipe, search)
        return bool(self.units[unit].product)

    def _objects(self, units: Sequence[str]) -> list[str]:
        names = [f"{digest(self.units[unit].product)[:16]}.o" for unit in units]
        objects = {f"objects/{n}": self.units[u].product for n, u in zip(names, units, strict=True)}
        self.compiler.put(objects)
        return [f"{self.compiler.objects}/{name}" for name in names]

    def _link(self, units: Sequence[str]) -> Compiled:
        compiler, driver, context = self.compiler, self.driver, self.compiler.context
        self.linked, name = list(units), compiler.dialect.program
        inputs = {path: compiler.sources.files[path] for path in compiler.sources.link_inputs}
        options = [*map(compiler.sources.relative, inputs), *map(str, driver.libraries)]
        options += [*compiler.level, *compiler.flags, *driver.link_flags]
        options += _WITH_A_DRIVER if compiler.sources.driver_units else ()
        options += toolchain.shim(context.sandbox.isolation, not compiler.keeps, name)
        key = compiler.key(options, *inputs.values(), *(self.units[u].product for u in units))
        if compiler.keeps and (stored := context.store.get(key)):
            return Compiled.read(stored)
        compiler.put({f"{SOURCE_FOLDER}/{path}": data for path, data in inputs.items()})
        command = [*self._objects(units), *options, "-lm", "-pthread"]
        command += ["-o", f"{compiler.objects}/linked"]
        quick = toolchain.quick_linker(name)
        output = compiler.run([*command, *quick])
        if quick and output.status.code and not _LINK_ERROR.search(output.text):
            output = compiler.run(command)
        product = None if output.status.code else context.sandbox.get("app/objects/linked")
        linked = Compiled(Recipe(), clip(output.text, 100_000), product or b"")
        if compiler.keeps:
            context.store[key] = linked.stored()
        return linked

    def _used(self, optional: Sequence[str]) -> list[str]:
        """The required units, and of the others those that define what is still undefined."""
        chosen = list(self.compiler.sources.required)
        symbols = {unit: self._symbols(unit) for unit in (*chosen, *optional)}
        while True:
            defined = {name for unit in chosen for name in symbols[unit][0]}
            wanted = {"main", "_main"}.union(*(symbols[unit][1] for unit in chosen)) - defined
            found = next((u for u in optional if u not in chosen and symbols[u][0] & wanted), None)
            if found is None:
                return chosen
            chosen.append(found)

    def _symbols(self, unit: str) -> tuple[set[str], set[str]]:
        """What a unit defines, and what it needs."""
        listed = self.compiler.run(["-g", "-P", *self._objects([unit])], program="nm").text
        rows = [row.split()[:2] for row in listed.splitlines() if " " in row]
        return {n for n, kind in rows if kind not in "Uwv"}, {n for n, kind in rows if kind == "U"}

    def _failure(self, unit: str) -> BuildFailed:
        sources = self.compiler.sources
        messages = self.compiler.readable(self.units[unit].messages)
        failed = compile_failure(messages, self.compiler.context.bundle)
        if not sources.is_students(unit) and unit not in sources.driver_units:
            said = next(iter(ERROR.findall(messages)), ("", "", messages[-300:]))[2]
            raise GraderError(f"The lab's {sources.relative(unit)[2:]} does not compile: {said}")
        return failed

    def _not_linked(self, program: Compiled) -> BuildFailed:
        problem = _LINK_ERROR.search(program.messages)
        missing = _UNDEFINED.search(program.messages)
        cause = f": undefined reference to `{missing[1] or missing[2]}`" if missing else ""
        cause = f": {problem[1]} `{problem[2]}`" if problem else cause
        messages = program.messages.replace(f"{self.compiler.objects}/", "")
        summary = f"{self.compiler.context.bundle.main} does not link{cause}."
        return NotLinked(summary, "does not link", Evidence(detail=clip(messages, 2400)), messages)


def _may_define(text: str, symbol: str) -> bool:
    """Whether the code holds the last name of a symbol such as `List<int>::add(int)`."""
    name = re.sub(r"<.*>|\[abi:\w+\]", "", symbol.partition("(")[0])
    last = re.findall(r"\w+", name)[-1:] or [symbol]
    return last != ["main"] and bool(re.search(rf"\b{re.escape(last[0])}\b", text))


def evidence_in(messages: str, bundle: Bundle) -> Evidence:
    """The messages, with the first line of the student's that an error leads through."""
    errors = ERROR.findall(messages)
    first = ERROR.search(messages)
    before, after = (messages[: first.start()], messages[first.end() :]) if first else ("", "")
    context = (
        before.rpartition(": warning: ")[2] + after.partition(": warning: ")[0].rpartition("\n")[0]
    )
    places = re.findall(
        r"^(?:(?:In file included| +) from )?(.+?):(\d+)[:,]", context, re.MULTILINE
    )
    paths = {*bundle.files, *bundle.project}
    own = [(path, int(line)) for path, line, *_ in errors + places if path in paths]
    location = bundle.location(*own[0]) if errors and own else None
    return Evidence(location=location, detail=clip(messages, 2400))


def compile_failure(messages: str, bundle: Bundle) -> BuildFailed:
    """The first error, in words and with its line."""
    evidence, error = evidence_in(messages, bundle), ERROR.search(messages)
    if error is None:
        return BuildFailed(
            f"{bundle.main} does not compile.", "does not compile", evidence, messages
        )
    place = evidence.location
    if (header := _NOT_FOUND.search(error[3])) and place:
        name = header[1]
        is_slip = difflib.get_close_matches(name, _USUAL_HEADERS, 1, 0.8) and name != "iostream.h"
        if _OTHER_SYSTEMS.fullmatch(name) or (f"<{name}>" in place.text and not is_slip):
            return lacking_library(f"the header {name}", evidence, messages)
    where = f"{place.path}:{place.line}" if place else bundle.main
    # As the student wrote it; the evidence has the compiler's own words.
    said = _LIBRARY_STRING.sub("std::string", error[3].partition(" [with ")[0])
    return BuildFailed(f"{where} does not compile: {said}", "does not compile", evidence, messages)
