"""A C++ submission as a program, with its second builds: unoptimised, sanitized and measured."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from labgrader.intake.submission import Tree
from labgrader.languages.base import (
    BUILD_LIMITS,
    BuildContext,
    BuildFailed,
    BuildMode,
    Bundle,
    Language,
    Program,
)
from labgrader.languages.cpp import crashes, gathering, toolchain
from labgrader.languages.cpp.compiling import Compiled, Compiler, failure, source_path
from labgrader.results import Evidence
from labgrader.sandbox import Isolation, Launch, Limits, run
from labgrader.terminal import Session
from labgrader.text import clip, decode

_RISKY_WARNING = re.compile(
    r"^.*warning: .*\[-W(?:return-|(?:maybe-)?uninit|array-bounds|dangling|sequence-point"
    r"|use-after|stringop|aggressive-loop).*$",
    re.MULTILINE,
)


class Cpp(Language):
    suffixes = gathering.SOURCES
    measures_coverage = True

    def tools(self, isolation: Isolation) -> list[Path]:
        return toolchain.tools()

    def fingerprint(self, isolation: Isolation) -> str:
        return toolchain.fingerprint()

    def gather(self, tree: Tree, main: str) -> Bundle:
        return gathering.gather(tree, main)

    def build(self, context: BuildContext) -> Program:
        compiler = Compiler(context)
        if context.mode is BuildMode.COVERAGE:
            compiled = compiler.build(("-O0", "--coverage"), keep=False)
        else:
            compiled = compiler.build(toolchain.OPTIMISED)
        if not compiled.program:
            raise failure(compiled, context.bundle)
        program = CppProgram(context, compiler, compiled, "program")
        if compiled.recipe.supplied:
            program.flaw = failure(compiled, context.bundle)
        if compiled.recipe.standard != toolchain.STANDARD:
            program.notes.append(f"It compiles only with {compiled.recipe.standard}.")
        for header in compiled.recipe.stand_ins:
            program.notes.append(f"It includes <{header}> without using it, and so needs Qt.")
        return program


class CppProgram(Program):
    def __init__(self, context: BuildContext, compiler: Compiler, compiled: Compiled, name: str):
        root, files = context.sandbox.root, context.task.files
        rules = [(name.rpartition("/")[2], name) for name in files]
        rules += [(pattern, name) for name, file in files.items() for pattern in file.also_named]
        env = {
            "LABGRADER_FILES": "\n".join(f"{pattern}\t{root}/run/{to}" for pattern, to in rules),
            "LABGRADER_LOG": f"{root}/tmp/.log",
        }
        super().__init__(context, [f"../app/{name}"], env)
        self._compiler, self._compiled = compiler, compiled
        self._looked = False
        context.sandbox.put({name: compiled.program})

    def start(
        self,
        files: Mapping[str, bytes] | None = None,
        args: Sequence[str] = (),
        limits: Limits | None = None,
        draw: int = 0,
        quiet: float = 0,
    ) -> Session:
        """A scenario's own files are never taken for one of the task's by a pattern."""
        usual = self.env
        own = [name for name in files or () if name not in self.context.task.files]
        rules = [f"{name.rpartition('/')[2]}\t{name}" for name in own]
        self.env = {**usual, "LABGRADER_FILES": "\n".join([*rules, usual["LABGRADER_FILES"]])}
        try:
            return super().start(files, args, limits, draw, quiet)
        finally:
            self.env = usual

    def stop(self) -> None:
        if self.session and self.session.is_open:
            if not self._looked and self.context.task.files:
                self._note_paths()
            if self.context.mode is BuildMode.COVERAGE:
                self.session.hang_up()
        super().stop()

    def _logged(self, kind: str) -> list[str]:
        lines = decode((self.context.sandbox.get("tmp/.log") or b"")[: 1 << 20]).split("\n")
        return [line.partition(" ")[2] for line in lines if line.startswith(f"{kind} ")]

    def _note_paths(self) -> None:
        opened = list(dict.fromkeys(self._logged("opened")))
        self._looked = bool(opened)
        names = self.context.task.files
        given = " or ".join(name for name, file in names.items() if file.also_named) or "file"
        for path in opened[:3]:
            if path.removeprefix("./") not in names:
                self.notes.append(
                    f"It opens {path[:200]} and was given the lab's {given} instead. "
                    "Where that path does not exist, it would not run."
                )

    def _variant(self, name: str, options: Sequence[str]) -> CppProgram | None:
        self.stop()
        try:
            compiled = self._compiler.build(options, self._compiled.recipe)
        except BuildFailed:
            return None
        return (
            CppProgram(self.context, self._compiler, compiled, name) if compiled.program else None
        )

    def unoptimised(self) -> tuple[Program, str] | None:
        if self.context.mode is BuildMode.COVERAGE:
            return None
        plain = self._variant("unoptimised", toolchain.PLAIN)
        warnings = "\n".join(_RISKY_WARNING.findall(self._compiled.messages))
        return (plain, warnings) if plain else None

    def explain(self, evidence: Evidence) -> Evidence:
        checked = self._variant("sanitized", crashes.OPTIONS)
        if checked is None:
            return evidence
        checked.env = {**checked.env, **crashes.ENVIRONMENT}
        checked.limits = replace(self.limits, cpu=self.limits.cpu * 4, memory=4096, sparse=True)
        for _ in checked.replay(evidence):
            pass
        assert checked.session is not None
        report = checked.session.last.text[-200_000:]
        checked.stop()
        crash = crashes.read_crash(report, self.bundle.files)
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
        sandbox = self.context.sandbox
        notes = [name for name in sandbox.names("app") if name.endswith(".gcno")]
        gcov = toolchain.compiler().with_name(toolchain.compiler().name.replace("g++", "gcov"))
        command = [str(gcov), "--json-format", "--stdout", *notes]
        output = run(sandbox, Launch(command, replace(BUILD_LIMITS, output=64 << 20), cwd="app"))
        reports = [json.loads(line) for line in output.text.splitlines() if line.startswith("{")]
        if not reports:
            return None
        reached: dict[str, dict[int, bool]] = {}
        for file in (file for report in reports for file in report["files"]):
            if (path := source_path(file["file"])) in self.bundle.files:
                lines = reached.setdefault(path, {})
                for line in file["lines"]:
                    number = line["line_number"]
                    lines[number] = lines.get(number, False) or line["count"] > 0
        # A closing brace holds only the clean-up after an exception.
        return {
            path: [
                number
                for number, ran in sorted(lines.items())
                if not ran and self.bundle.location(path, number).text.strip() not in ("}", "};")
            ]
            for path, lines in reached.items()
        }
