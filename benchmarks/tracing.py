"""labgrader with a log of what it compiles, checks and types. Such a run is never timed.

python -m benchmarks.tracing LOG ARGUMENTS...
"""

from __future__ import annotations

import os
import pickle
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from unittest.mock import patch

from benchmarks.classes import ROOT
from benchmarks.timing import execute
from labgrader.cli import main
from labgrader.grading.outcome import Outcome
from labgrader.grading.proof import Proof
from labgrader.grading.runner import CheckRunner
from labgrader.languages.base import Bundle
from labgrader.languages.cpp.compiling import Compiler
from labgrader.languages.cpp.linking import Linker
from labgrader.languages.cpp.remedies import Recipe
from labgrader.results import Verdict
from labgrader.sandbox import Launch, Sandbox, Status
from labgrader.store import digest
from labgrader.terminal import END_OF_INPUT, Session


@dataclass(frozen=True)
class Run:
    """One start of the optimised program."""

    files: dict[str, str]  # each name's file in the log's folder
    redirections: str  # for the shim, relative to the program's folder
    lines: list[str]
    status: Status
    printed: int  # bytes


@dataclass(frozen=True)
class Build:
    options: tuple[str, ...]
    recipe: Recipe
    works: bool
    files: dict[str, bytes]  # as the compiler got them
    units: list[str]
    included: list[str]  # folders of headers


@dataclass
class Checked:
    """One check that was run on one source, and was not taken from the cache."""

    bundle: Bundle
    id: str
    began: float = field(default_factory=time.time)
    verdict: Verdict = Verdict.ERROR
    builds: list[Build] = field(default_factory=list)  # not those from the cache
    runs: list[Run] = field(default_factory=list)


@dataclass(frozen=True)
class Trace:
    folder: Path
    checks: list[Checked]  # in the order of their start


def traced(
    scratch: Path, arguments: Sequence[object], env: Mapping[str, str] | None = None
) -> Trace:
    folder = Path(tempfile.mkdtemp(prefix="trace-", dir=scratch))
    command = [sys.executable, "-m", __name__, folder, *arguments]
    execute(command, env, cwd=ROOT, codes=(0, 1) if arguments[0] == "check" else (0,))
    checks = [pickle.loads(path.read_bytes()) for path in folder.glob("*.check")]
    return Trace(folder, sorted(checks, key=lambda checked: checked.began))


def _run_with_log(folder: Path, arguments: Sequence[str]) -> None:
    """The workers of `grade` are forked, so they keep these wrappers."""
    run, build, compile_once = CheckRunner.run, Linker.build, Compiler._once
    start, close, prove = Session.__init__, Session.close, Proof.require
    current: list[Checked] = []
    launches: dict[Session, tuple[Launch, str]] = {}

    def logged_run(runner: CheckRunner, name: str) -> Outcome:
        current[:] = [checked := Checked(runner._bundle, f"{runner._name}/{name}")]
        outcome = run(runner, name)
        checked.verdict = outcome.verdict
        (folder / f"{os.urandom(8).hex()}.check").write_bytes(pickle.dumps(checked))
        return outcome

    def unlogged_proof(proof: Proof, *arguments: Any) -> None:
        """The known good program is no part of the hand-in, and so none of the floor."""
        current.insert(0, Checked(current[0].bundle, "proof"))
        try:
            prove(proof, *arguments)
        finally:
            del current[0]

    def logged_build(linker: Linker) -> bytes:
        program = b""
        with patch.object(Compiler, "_once", autospec=True, side_effect=compile_once) as calls:
            try:
                return (program := build(linker))
            finally:
                if calls.called:
                    current[0].builds.append(_build_of(linker, bool(program)))

    def logged_start(session: Session, sandbox: Sandbox, launch: Launch, *rest: Any) -> None:
        if launch.argv[0].endswith("/program"):
            launches[session] = launch, f"{sandbox.root}/{launch.cwd}/"
        start(session, sandbox, launch, *rest)

    def logged_close(session: Session) -> None:
        if session in launches:
            launch, place = launches.pop(session)
            near = {name: data for name, data in launch.files.items() if not name.startswith("../")}
            files = {name: _keep(folder, content) for name, content in near.items()}
            rules = launch.env["LABGRADER_FILES"].replace(place, "")
            lines = [t.sent for t in session.turns if t.sent is not None and t.sent != END_OF_INPUT]
            current[0].runs.append(Run(files, rules, lines, session.status, session._printed))
        close(session)

    with (
        patch.object(CheckRunner, "run", logged_run),
        patch.object(Proof, "require", unlogged_proof),
        patch.object(Linker, "build", logged_build),
        patch.multiple(Session, __init__=logged_start, close=logged_close),
    ):
        main(arguments)


def _build_of(linker: Linker, works: bool) -> Build:
    sources, units = linker.compiler.sources, linker.linked or list(linker.units)
    files = {path: data for unit in units for path, data in sources.layout(unit).items()}
    included = [linker.compiler.context.bundle.beside(sources.include_folder(u)) for u in units]
    return Build(linker.compiler.level, linker.recipe, works, files, units, included)


def _keep(folder: Path, content: bytes) -> str:
    path = folder / digest(content)[:16]
    if not path.exists():
        path.write_bytes(content)
    return path.name


if __name__ == "__main__":
    from benchmarks import tracing  # so that pickle knows the records by their module's name

    tracing._run_with_log(Path(sys.argv[1]), sys.argv[2:])
