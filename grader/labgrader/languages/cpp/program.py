"""A C or C++ program, with its further builds: driven, unoptimised, sanitized and measured."""

from __future__ import annotations

import random
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from labgrader.languages.base import (
    BuildContext,
    BuildFailed,
    BuildMode,
    Driver,
    Program,
)
from labgrader.languages.building import is_called
from labgrader.languages.cpp import coverage, crashes, toolchain, undefined
from labgrader.languages.cpp.compiling import Compiler
from labgrader.languages.cpp.dialects import HEADERS, CDialect
from labgrader.languages.cpp.linking import Linker, NotLinked, evidence_in
from labgrader.languages.cpp.remedies import Recipe
from labgrader.languages.cpp.sources import BuildSources, source_path
from labgrader.results import Evidence
from labgrader.sandbox import Limits, Stop
from labgrader.store import digest
from labgrader.terminal import Session
from labgrader.text import clip, decode

_DRAWS = re.compile(r"rand|mt19937|ranlux|knuth_b")
_NEEDS_REAL_CLOCK = re.compile(r"thread|future|\b(?:fork|kill)\s*\(")
_COVERAGE = ("-O0", "--coverage")


def built(context: BuildContext, dialect: CDialect) -> CppProgram:
    """The student's own program. Raises BuildFailed."""
    level = _COVERAGE if context.mode is BuildMode.COVERAGE else toolchain.OPTIMISED
    linker = _linker(context, dialect, level, Driver(), {})
    bundle, product, cannot_start = context.bundle, b"", None
    try:
        product = linker.build()
    except NotLinked as failure:
        is_only_a_header = bundle.main in linker.linked and bundle.main.lower().endswith(HEADERS)
        if not (is_only_a_header or is_called(context.task)):
            raise
        cannot_start = failure
    recipe, flaw = linker.recipe, None
    notes = [f"It compiles only with {recipe.standard}."] if recipe.standard else []
    lacking = " and ".join(f"#include <{header}>" for header in recipe.supplied)
    if lacking and toolchain.is_clang(dialect.program):  # its headers include less than GCC's
        notes.append(f"With clang, it compiles only once {lacking} is added.")
    elif lacking:
        evidence = evidence_in(linker.messages, bundle)
        path = evidence.location.path if evidence.location else bundle.main
        summary = f"{path} lacks {lacking}. The other checks were run with that added."
        flaw = BuildFailed(summary, "a standard header is not included", evidence)
    notes += [
        f"It includes <{name}> without using it, and so needs Qt." for name in recipe.stand_ins
    ]
    notes += [
        f"It was built without {unit}, which it does not use."
        for unit in linker.units
        if unit not in linker.linked and not cannot_start
    ]
    return CppProgram(linker, product, notes=notes, flaw=flaw, cannot_start=cannot_start)


def _linker(
    context: BuildContext,
    dialect: CDialect,
    level: Sequence[str],
    driver: Driver,
    known: Mapping[str, Recipe],
) -> Linker:
    sources = BuildSources(context, dialect, driver)
    return Linker(Compiler(context, dialect, sources, level, driver.flags), driver, known)


class CppProgram(Program):
    def __init__(
        self,
        linker: Linker,
        product: bytes,
        env: Mapping[str, str] | None = None,
        notes: Sequence[str] = (),
        flaw: BuildFailed | None = None,
        cannot_start: BuildFailed | None = None,
    ) -> None:
        context, dialect = linker.compiler.context, linker.compiler.dialect
        self._linker, self._product, self._has_looked = linker, product, False
        graph, name = linker.compiler.sources.graph, f"{digest(product)[:12]}/program"
        self._code = "\n".join(map(graph.text, graph.closure(*linker.linked)))
        fixes_clock = _DRAWS.search(self._code) and not _NEEDS_REAL_CLOCK.search(self._code)
        super().__init__(
            context,
            [f"{context.sandbox.root}/app/{name}"],
            {**({"LABGRADER_CLOCK": "fixed"} if fixes_clock else {}), **(env or {})},
            notes=list(notes),
            flaw=flaw,
            language=dialect.name,
            code_suffixes=(*dialect.sources, *HEADERS, ".c", ".o", ".a"),
            cannot_start=cannot_start,
        )
        context.sandbox.put({name: product})

    def _environment(self, names: Collection[str]) -> dict[str, str]:
        root, rules = self.context.sandbox.root, self.folder.redirections(names)
        if "/dev/" in self._code:
            rules += f"\n*random\t{root}/app/noise"
        return {"LABGRADER_FILES": rules, "LABGRADER_LOG": f"{root}/tmp/.log"}

    def start(
        self,
        files: Mapping[str, bytes] | None = None,
        args: Sequence[str] = (),
        limits: Limits | None = None,
        draw: int = 0,
        quiet: float = 0,
    ) -> Session:
        if "/dev/" in self._code:
            noise = random.Random(draw or self.draw).randbytes(1 << 16)
            self.context.sandbox.put({"noise": noise})
        return super().start(files, args, limits, draw, quiet)

    def stop(self) -> None:
        if self.session and self.session.is_open:
            if not self._has_looked and self.context.task.files:
                self._note_paths()
            if self.context.mode is BuildMode.COVERAGE:
                self.session.hang_up()
        super().stop()

    def _unserved(self) -> list[str]:
        return [] if toolchain.has_shim() else self.folder.unserved()

    def _note_paths(self) -> None:
        log = decode((self.context.sandbox.get("tmp/.log") or b"")[: 1 << 20])
        opened = list(dict.fromkeys(re.findall(r"^opened (.*)", log, re.MULTILINE)))
        self._has_looked, names = bool(opened), self.context.task.files
        for path in opened[:3]:
            name = self.folder.meant_by(path, names)
            if name and path.removeprefix("./") not in names:
                self.notes.append(
                    f"It opens {path[:200]} and was given the lab's {name} instead. "
                    "Where that path does not exist, it would not run."
                )

    def _rebuilt(
        self, level: Sequence[str], driver: Driver, env: Mapping[str, str] | None = None
    ) -> CppProgram:
        self.stop()
        earlier = self._linker
        known = {**earlier.known}
        for unit in earlier.linked:
            recipe = earlier.units[unit].recipe
            paths = earlier.compiler.sources.graph.closure(unit)
            known |= {
                path: recipe for path in paths if path in self.bundle.files and recipe != Recipe()
            }
        linker = _linker(self.context, earlier.compiler.dialect, level, driver, known)
        try:
            return CppProgram(linker, linker.build(), env)
        finally:
            if driver.files:
                linker.compiler.tidy()

    def with_driver(self, driver: Driver) -> Program:
        level: Sequence[str] = (*toolchain.PLAIN, "-g") if driver.debug else toolchain.OPTIMISED
        if self.context.mode is BuildMode.COVERAGE:
            level = _COVERAGE
        elif "-O0" in driver.flags and not driver.debug:
            level = toolchain.PLAIN
        flags = [flag for flag in driver.flags if flag not in level]
        return self._rebuilt(level, replace(driver, flags=flags))

    def own_path(self, printed: str) -> str | None:
        path = source_path(printed, self.bundle.folder)
        return path if path in self.bundle.files else super().own_path(printed)

    @cached_property
    def _warnings(self) -> str:
        return undefined.risky_warnings(self._linker.messages)

    @cached_property
    def _may_read_unset(self) -> bool:
        return undefined.may_read_unset(self._code)

    def may_be_undefined(self, evidence: Evidence) -> bool:
        if evidence.mode != "terminal" or self.cannot_start:
            return False
        if self._warnings or self._may_read_unset:
            return True
        self.stop()
        filled = CppProgram(self._linker, self._product, undefined.OTHER_MEMORY)
        turns = tuple(filled.replay(evidence))
        filled.stop()
        if filled.session and filled.session.status.stop is Stop.OUTPUT:  # cut off anywhere
            return turns[:-1] != evidence.turns[:-1]
        return turns != evidence.turns

    def unoptimised(self) -> tuple[Program, str] | None:
        if self.context.mode is BuildMode.COVERAGE or self.cannot_start:
            return None
        try:
            return self._rebuilt(toolchain.PLAIN, self._linker.driver), self._warnings
        except BuildFailed:
            return None

    def explain(self, evidence: Evidence) -> Evidence:
        if evidence.mode != "terminal":
            return evidence
        try:
            checked = self._rebuilt(crashes.OPTIONS, self._linker.driver, crashes.ENVIRONMENT)
        except BuildFailed:
            return evidence
        limits = replace(self.limits, cpu=self.limits.cpu * 4, memory=4096, sparse=True)
        for _ in checked._replay(evidence, limits):
            pass
        assert checked.session is not None
        report = checked.session.last.text[-200_000:]
        checked.stop()
        crash = crashes.read_crash(report, self.own_path)
        if crash is None:
            return evidence
        reason = clip(" ".join(crash.reason.split()), 400)
        return evidence.model_validate(
            {
                **dict(evidence),
                "location": crash.place and self.bundle.location(*crash.place),
                "detail": f"Run again under sanitizers: {reason}.\n{evidence.detail}".strip(),
            }
        )

    def uncovered(self) -> dict[str, list[int]] | None:
        self.stop()
        return coverage.uncovered(self.context, self._linker.compiler.dialect)
