"""A Prolog submission as a program: loaded once, then asked goals or run on a terminal."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from importlib import resources
from pathlib import Path

from labgrader.intake.submission import Tree
from labgrader.languages.base import (
    BuildContext,
    BuildFailed,
    BuildMode,
    Bundle,
    Language,
    Program,
)
from labgrader.languages.bundle import source_text
from labgrader.languages.prolog import gathering
from labgrader.languages.prolog.engine import DIRECTIVE_LIMIT, PRELUDE, Ended, Engine, LoadMessage
from labgrader.languages.prolog.syntax import likely_slip
from labgrader.languages.prolog.toplevel import (
    STRINGS_GOAL,
    Ending,
    Toplevel,
    answers_asked,
    explain,
)
from labgrader.languages.tools import paths_of, require_tool, tool_fingerprint
from labgrader.results import Evidence, Turn
from labgrader.sandbox import Isolation, Limits
from labgrader.spec.models import Task
from labgrader.terminal import Session

_OWN_FILES = ("harness.pl", "paths.pl", "replies.pl", "terminal.pl")
# Sources are handed over in UTF-8, whatever they were saved in.
_ENCODING = re.compile(r"^:-[ \t]*encoding\([\w']+\)\.", re.MULTILINE)
_NOTES_KEPT = 6


class Prolog(Language):
    suffixes = gathering.SUFFIXES
    programs = ("swipl",)
    lexer = "prolog"
    sign = r"\)\s*:-"
    is_queried = measures_coverage = True

    def tools(self, isolation: Isolation) -> list[Path]:
        swipl = require_tool("swipl")
        # The program lies in HOME/bin/ARCHITECTURE/, and needs its libraries.
        homes = [folder for folder in swipl.parents[:3] if (folder / "boot.prc").exists()]
        return [*paths_of(swipl), *homes]

    def fingerprint(self, isolation: Isolation) -> str:
        return tool_fingerprint(require_tool("swipl"))

    def gather(self, tree: Tree, main: str) -> Bundle:
        return gathering.gather(tree, main)

    def choose(self, tree: Tree, task: Task) -> Bundle | None:
        return gathering.choose(tree, task)

    def build(self, context: BuildContext) -> Program:
        program = PrologProgram(context)
        program.check_loading()
        return program


class PrologProgram(Program):
    def __init__(self, context: BuildContext) -> None:
        bundle, task = context.bundle, context.task
        own = {name: (resources.files(__package__) / name).read_bytes() for name in _OWN_FILES}
        texts = {path: bundle.text(path) for path in gathering.prolog_paths(bundle)}
        course = {path: source_text(data) for path, data in context.provided.items()}
        course |= {copy: course[path] for copy, path in context.provided_copies.items()}
        placed = {**texts, **course}
        sources = {f"src/{path}": _ENCODING.sub("", text).encode() for path, text in placed.items()}
        context.sandbox.put({**own, **sources})
        stack = f"--stack-limit={max(round(task.limits.memory / 8), 8)}m"
        self._swipl = [
            str(require_tool("swipl")),
            "-q",
            "-f",
            "none",
            "--no-packs",
            "--no-tty",
            stack,
        ]
        code = "\n".join(map(gathering.without_comments, texts.values()))
        directives = re.findall(r"(?:\A|\.\s)\s*[:?]-\s*(\w+)", code)
        start = [] if {"initialization", "main"} & set(directives) else ["-g", "main"]
        self._app = f"{context.sandbox.root}/app"
        files = [f"{self._app}/terminal.pl", *([PRELUDE] if PRELUDE in task.files else [])]
        files += [f"{self._app}/src/{path}" for path in gathering.entry_points(bundle)]
        argv = [*self._swipl, *start, "-t", "halt", *files, "--"]
        super().__init__(context, argv, language="prolog", code_suffixes=gathering.SUFFIXES)
        self._engine: Engine | None = None
        self._clauses: set[tuple[str, int]] = set()
        self._entered: set[tuple[str, int]] = set()

    def _loaded(self, strings: str | None, files: Mapping[str, bytes]) -> Engine:
        """Raises Ended."""
        if self._engine and self._engine.serves(strings, files):
            self._engine.reset()
            return self._engine
        self.stop()
        self._unload()
        command = [*self._swipl, "-g", "labgrader:main", "-t", "halt", f"{self._app}/harness.pl"]
        coverage = self.context.mode is BuildMode.COVERAGE
        self._engine = Engine(self, command, strings, files, coverage)
        self._clauses |= self._engine.clauses
        return self._engine

    def _unload(self) -> None:
        if self._engine:
            self._engine.close()

    def __del__(self) -> None:
        if getattr(self, "_engine", None):
            self._unload()

    @property
    def _is_script(self) -> bool:
        """Run on a terminal, where a program starts itself, reads input and halts."""
        task = self.context.task
        steps = [t for c in task.checks.values() for s in c.scenarios for t in s.all_steps]
        return any(step.send for step in steps) or not (
            task.mentions or any(step.query for step in steps)
        )

    def check_loading(self) -> None:
        """A malformed clause leaves nothing to judge. After a bad directive, the rest is loaded."""
        try:
            remarks = self._loaded(None, {}).remarks
        except Ended as ended:
            if self._is_script:
                return
            raise self._unloadable(ended) from ended
        for remark in remarks:
            if remark.kind == "syntax":
                raise self._syntax_error(remark)
        noted = []
        for remark in remarks:
            if remark.kind == "warning":
                noted.append(f"{_place(remark)}{remark.text}")
            elif not self._is_script:
                ending = Ending(remark.kind)
                problem, cause = explain(ending, remark.text, DIRECTIVE_LIMIT)
                problem = "failed" if ending is Ending.NO_MORE else problem
                said = f"{_place(remark)}While the file loads, this directive {problem}."
                if ending not in (Ending.HALT, Ending.LIMIT, Ending.STACK):
                    noted.append(said)
                elif self.flaw is None:
                    evidence = Evidence(mode="query", location=remark.location)
                    self.flaw = BuildFailed(said, f"a directive {cause}", evidence)
        self.notes += noted[:_NOTES_KEPT]
        if noted[_NOTES_KEPT:]:
            self.notes.append(f"Further warnings: {len(noted) - _NOTES_KEPT}.")

    def _syntax_error(self, remark: LoadMessage) -> BuildFailed:
        place = remark.location
        if place and (slip := likely_slip(self.bundle.text(place.path), place.line, remark.text)):
            said = f"{slip[1]} Prolog says: {remark.text}"
            remark = LoadMessage(remark.kind, said, self.bundle.location(place.path, slip[0]))
        evidence = Evidence(mode="query", location=remark.location)
        return BuildFailed(f"{_place(remark)}{remark.text}", "syntax error", evidence)

    def _unloadable(self, ended: Ended) -> BuildFailed:
        location = gathering.find_word(self.bundle, "halt") if ended.status.exited else None
        return BuildFailed(
            f"While loading {self.bundle.main}, Prolog {ended.status}.",
            f"while loading: {ended.status}",
            Evidence(mode="query", location=location),
        )

    def consult(
        self, files: Mapping[str, bytes] | None = None, strings: str | None = None
    ) -> Toplevel:
        """A fresh run. `strings` is how the source's "text" is read: codes, string, chars, atom."""
        try:
            engine = self._loaded(strings, files or {})
        except Ended as ended:
            raise self._unloadable(ended) from ended
        return Toplevel(engine, self.bundle, files or {}, strings is not None, self._entered)

    def start(
        self,
        files: Mapping[str, bytes] | None = None,
        args: Sequence[str] = (),
        limits: Limits | None = None,
        draw: int = 0,
        quiet: float = 0,
    ) -> Session:
        self._unload()
        return super().start(files, args, limits, draw, quiet)

    def replay(self, evidence: Evidence, quiet: float = 0) -> Iterator[Turn]:
        if evidence.mode != "query":
            yield from super().replay(evidence, quiet)
            return
        flag = STRINGS_GOAL.fullmatch(evidence.turns[0].sent or "")
        files = {name: text.encode() for name, text in evidence.files.items()}
        toplevel = self.consult(files, flag[1] if flag else None)
        yield from list(toplevel.turns)
        for turn in evidence.turns:
            if turn.sent and turn.printed:  # the opening turns show no answer
                toplevel.ask(turn.sent, *answers_asked(turn))
                yield toplevel.turns[-1]

    def uncovered(self) -> dict[str, list[int]] | None:
        """The first lines of the clauses that no goal has entered."""
        if not self._entered:
            return None
        missed = sorted(self._clauses - self._entered)
        paths = gathering.prolog_paths(self.bundle)
        return {path: [line for file, line in missed if file == path] for path in paths}


def _place(remark: LoadMessage) -> str:
    return f"{remark.location.path}:{remark.location.line}: " if remark.location else ""
