"""What a language provides: gathering a source's files, building them, and running the result."""

from __future__ import annotations

import shutil
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import cached_property
from pathlib import Path, PurePosixPath

from labgrader.errors import GraderError
from labgrader.intake.submission import Tree
from labgrader.results import Evidence, Location, Turn
from labgrader.sandbox import Isolation, Launch, Limits, Sandbox, installation_of
from labgrader.spec.data import content_of
from labgrader.spec.models import Task
from labgrader.store import Store, digest
from labgrader.terminal import Session
from labgrader.terminal.session import DRAW
from labgrader.text import decode_file

BUILD_LIMITS = Limits(cpu=120, idle=30, memory=2048, output=1 << 20, disk=256)


@dataclass(frozen=True)
class Bundle:
    """The files of a submission that one task needs, by their paths in the submission."""

    main: str
    files: Mapping[str, bytes]

    @cached_property
    def sha256(self) -> str:
        return digest(self.main, *(part for file in sorted(self.files.items()) for part in file))

    def text(self, path: str) -> str:
        return decode_file(self.files[path])

    def location(self, path: str, line: int) -> Location:
        lines = self.text(path).split("\n")
        return Location(path=path, line=line, text="".join(lines[line - 1 : line])[:300].rstrip())


class BuildMode(Enum):
    NORMAL = "normal"
    COVERAGE = "coverage"  # `Program.uncovered` will be asked


@dataclass(frozen=True)
class BuildContext:
    """All that a build needs."""

    bundle: Bundle
    task: Task
    sandbox: Sandbox
    store: Store
    mode: BuildMode = BuildMode.NORMAL
    session_type: type[Session] = Session


class BuildFailed(Exception):
    """The student's source cannot be built or loaded."""

    def __init__(self, summary: str, cause: str, evidence: Evidence | None = None) -> None:
        super().__init__(summary)
        self.summary, self.cause, self.evidence = summary, cause, evidence


@dataclass
class Program:
    """A built submission. It runs in one sandbox, so each start ends the run before."""

    context: BuildContext
    argv: Sequence[str]
    env: Mapping[str, str] = field(default_factory=dict)
    sparse: bool = False
    notes: list[str] = field(default_factory=list)  # shown with the build check
    flaw: BuildFailed | None = None  # fails the build check, though the program can be run
    # Released stand-ins for the arguments of `start` that have these names.
    quiet: float = 0
    draw: int = 0
    session: Session | None = None  # the latest run
    guessed_turns: bool = False  # some turn was ended by silence, not by knowledge
    paused: bool = False  # and one such silence turned out to be a pause

    @property
    def workshop(self) -> BuildContext:
        """The released name of `context`."""
        return self.context

    @property
    def bundle(self) -> Bundle:
        return self.context.bundle

    @cached_property
    def limits(self) -> Limits:
        spec = self.context.task.limits
        return Limits(
            cpu=spec.cpu,
            idle=spec.idle,
            memory=round(spec.memory),
            processes=spec.processes,
            output=round(spec.output * (1 << 20)),
            disk=round(spec.disk),
            sparse=self.sparse,
        )

    def launch(self, files: Mapping[str, bytes] | None = None, args: Sequence[str] = ()) -> Launch:
        """How to run it with the task's data files, and `files` besides or instead."""
        files = files or {}
        given = self.context.task.files
        data = {name: content_of(file) for name, file in given.items() if name not in files}
        return Launch([*self.argv, *args], self.limits, {**data, **files}, self.env)

    def start(
        self,
        files: Mapping[str, bytes] | None = None,
        args: Sequence[str] = (),
        limits: Limits | None = None,
        draw: int = 0,
        quiet: float = 0,
    ) -> Session:
        """A run on a terminal, which has got as far as its first wait for input.

        Runs with the same `draw` get the same random numbers. `quiet` is the seconds of silence
        that end a turn, on a machine that cannot tell when a program waits.
        """
        self.stop()
        launch = replace(self.launch(files, args), limits=limits or self.limits)
        draw, self.draw = draw or self.draw, 0
        if draw:
            launch = replace(launch, env={**launch.env, DRAW: str(draw)})
        context, quiet = self.context, quiet or self.quiet
        self.session = context.session_type(context.sandbox, launch, files, args, quiet)
        return self.session

    def stop(self) -> None:
        """End the latest run."""
        if self.session:
            self.guessed_turns |= self.session.guessed_turns
            self.paused = self.paused or self.session.paused()
            self.session.close()

    def forget_run(self) -> None:
        """End the latest run, so that it is evidence of nothing that follows."""
        self.stop()
        self.session = None

    def written(self, name: str) -> bytes | None:
        """A file in the folder of the latest run."""
        return self.context.sandbox.get(f"run/{name}")

    def skipped_sleep(self) -> float:
        """Seconds that the latest run asked to sleep and was spared."""
        return self.session.skipped_sleep if self.session else 0

    def replay(self, evidence: Evidence, quiet: float = 0) -> Iterator[Turn]:
        """Give a counter-example's inputs again."""
        files = {name: text.encode() for name, text in evidence.files.items()}
        limits = replace(self.limits, frames=evidence.frames * (len(evidence.turns) == 1))
        session = self.start(files, evidence.args, limits, evidence.draw, quiet)
        yield session.turns[0]
        for turn in evidence.turns:
            if turn.sent is not None and session.status.waiting:
                session.send(turn.sent, frames=evidence.frames * (turn is evidence.turns[-1]))
                yield session.turns[-1]

    def unoptimised(self) -> tuple[Program, str] | None:
        """The same source built without optimisation, and the compiler's relevant warnings."""
        return None

    def explain(self, evidence: Evidence) -> Evidence:
        """Add the line and the cause of a crash, if the language can find them."""
        return evidence

    def uncovered(self) -> dict[str, list[int]] | None:
        """The lines that no run has reached, by path. None if the language cannot tell."""
        return None


class Language:
    suffixes: Sequence[str] = ()  # of files that can be a task's main source
    measures_coverage = False

    def tools(self, isolation: Isolation) -> list[Path]:
        """What the sandbox must see. Raises GraderError if the toolchain is missing."""
        raise NotImplementedError

    def fingerprint(self, isolation: Isolation) -> str:
        """Changes when the toolchain does. Cheap, since even a cached verdict asks for it."""
        raise NotImplementedError

    def gather(self, tree: Tree, main: str) -> Bundle:
        """The main file and what it needs. By default, its like in the same folder."""
        folder = PurePosixPath(main).parent
        beside = [
            path
            for path in tree.paths()
            if path.endswith(tuple(self.suffixes)) and PurePosixPath(path).parent == folder
        ]
        return Bundle(main, {path: tree.read(path) for path in (main, *beside)})

    def choose(self, tree: Tree, task: Task) -> Bundle | None:
        """For a language whose tasks are not found by file name. None leaves it to the name."""
        return None

    def build(self, context: BuildContext) -> Program:
        """Raises BuildFailed."""
        raise NotImplementedError


def require_tool(name: str) -> Path:
    """A program of the toolchain, or an `error` verdict that says what to install."""
    found = shutil.which(name)
    if found is None:
        raise GraderError(f"{name} is not installed; `labgrader doctor` says how to get it.")
    return Path(found).resolve()


def tool_fingerprint(tool: Path) -> str:
    status = tool.stat()
    return f"{installation_of(tool)} {tool.name} {status.st_size} {status.st_mtime_ns}"
