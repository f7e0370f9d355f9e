"""What a language provides: gathering a source's files, building them, and running the result."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from labgrader.errors import GraderError
from labgrader.intake.submission import Tree
from labgrader.languages import identity
from labgrader.languages.building import BUILD_LIMITS, BuildContext, BuildFailed, BuildMode, Driver
from labgrader.languages.bundle import Bundle
from labgrader.languages.hosting import Host
from labgrader.languages.project import base_name, project_root
from labgrader.languages.run_folder import RunFolder
from labgrader.results import Evidence, Turn
from labgrader.sandbox import Isolation, Launch, Limits
from labgrader.spec.data import content_of
from labgrader.spec.models import Task
from labgrader.terminal import Session, quiet_period
from labgrader.terminal.session import DRAW

__all__ = [
    "BUILD_LIMITS",
    "WINDOW",
    "BuildContext",
    "BuildFailed",
    "BuildMode",
    "Bundle",
    "Driver",
    "Language",
    "Obstacle",
    "Program",
]

_NO_WINDOW = re.compile(
    r"no display name|(?:not|n't|unable to) (?:open|connect to) (?:X )?display"
    r"|java\.awt\.(?:HeadlessException|AWTError)|No available video device|libawt_xawt",
    re.IGNORECASE,
)
_NO_NETWORK = re.compile(
    r"failure in name resolution|socket\.gaierror|urlopen error|java\.net\.(?:Socket|UnknownHost)"
    r"|socket\.py\", line .*\n.*\n(?: +[~^]+\n)?PermissionError"
)


@dataclass(frozen=True)
class Obstacle:
    """Something that the program may have where its author runs it, and lacks here."""

    summary: str
    cause: str


WINDOW = Obstacle(
    "It opens a window, and there is no display here. Run it by hand.", "opens a window"
)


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
    language: str = ""
    code_suffixes: tuple[str, ...] = ()  # of files that are built, and need not lie in its folder
    cannot_start: BuildFailed | None = None  # it has no `main`, so only a driver can run it
    host: Host | None = None  # a process that its runs on a terminal share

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

    @cached_property
    def folder(self) -> RunFolder:
        """Where it runs."""
        return RunFolder(self.context, self._own_files(), self.bundle.folder)

    def _own_files(self) -> dict[str, bytes]:
        """What lies in its folder besides the lab's data, by path in the submission."""
        context = self.context
        copies = {path: context.provided[to] for path, to in context.provided_copies.items()}
        files = {**self.bundle.project, **context.provided, **copies}
        return {p: data for p, data in files.items() if not p.lower().endswith(self.code_suffixes)}

    def launch(self, files: Mapping[str, bytes] | None = None, args: Sequence[str] = ()) -> Launch:
        """How to run it with the task's data files, and `files` besides or instead."""
        if self.cannot_start:
            raise self.cannot_start
        files = files or {}
        given = self.context.task.files
        data = {name: content_of(file) for name, file in given.items() if name not in files}
        data.update(files)
        env = {**self._environment(data), **self.env}
        return Launch(
            [*self.argv, *args], self.limits, self.folder.files(data), env, self.folder.cwd
        )

    def _environment(self, names: Collection[str]) -> dict[str, str]:
        """What a run with the lab's files `names` needs in its environment, besides `env`."""
        return {}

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
        sandbox, quiet = self.context.sandbox, quiet or self.quiet
        self.session = self._session_type(quiet)(sandbox, launch, files, args, quiet)
        return self.session

    def _session_type(self, quiet: float) -> type[Session]:
        """A host is used only where it is known exactly when a program waits."""
        usual, is_guessed = self.context.session_type, quiet or self.guessed_turns or quiet_period()
        return self.host.session_type(usual) if self.host and not is_guessed else usual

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
        return self.context.sandbox.get(f"{self.folder.cwd}/{name}")

    def skipped_sleep(self) -> float:
        """Seconds that the latest run asked to sleep and was spared."""
        return self.session.skipped_sleep if self.session else 0

    def replay(self, evidence: Evidence, quiet: float = 0) -> Iterator[Turn]:
        """Give a counter-example's inputs again."""
        return self._replay(evidence, self.limits, quiet)

    def _replay(self, evidence: Evidence, limits: Limits, quiet: float = 0) -> Iterator[Turn]:
        files = {name: text.encode() for name, text in evidence.files.items()}
        limits = replace(limits, frames=evidence.frames * (len(evidence.turns) == 1))
        session = self.start(files, evidence.args, limits, evidence.draw, quiet)
        yield session.turns[0]
        for turn in evidence.turns:
            if turn.sent is not None and session.status.waiting:
                session.send(turn.sent, frames=evidence.frames * (turn is evidence.turns[-1]))
                yield session.turns[-1]

    def with_driver(self, driver: Driver) -> Program:
        """The student's code built with a judge's own, in the same sandbox. Raises BuildFailed."""
        raise GraderError(
            f"A check cannot bring code of its own in {self.language or 'this language'}."
        )

    def own_path(self, printed: str) -> str | None:
        """The student's file that a compiler or a stack trace means by this path."""
        ends = (path for path in self.bundle.files if f"/{printed}".endswith(f"/{path}"))
        return max(ends, key=len, default=None)

    def obstacle(self, printed: str) -> Obstacle | None:
        """What the last words of a failed run show to be lacking here, if anything."""
        if _NO_WINDOW.search(printed):
            return WINDOW
        if _NO_NETWORK.search(printed):
            return Obstacle("It uses the network, and there is none here.", "uses the network")
        for path in self.bundle.left_out:
            name = base_name(path)
            if name in printed or name in map(base_name, self.folder.written):
                summary = f"It was run without {path}, since its folder holds too much."
                return Obstacle(summary, "a file was too large to be given")
        return None

    def unoptimised(self) -> tuple[Program, str] | None:
        """The same source built without optimisation, and the compiler's relevant warnings."""
        return None

    def may_be_undefined(self, evidence: Evidence) -> bool:
        """Whether there is a sign that this run rests on undefined behaviour."""
        return False

    def explain(self, evidence: Evidence) -> Evidence:
        """Add the line and the cause of a crash, if the language can find them."""
        return evidence

    def uncovered(self) -> dict[str, list[int]] | None:
        """The lines that no run has reached, by path. None if the language cannot tell."""
        return None


class Language:
    """All that depends on a language. A subclass has `tools`, `fingerprint` and `build`."""

    suffixes: Sequence[str] = ()  # of files that can be a task's main source
    other_suffixes: Sequence[str] = ()  # of further files that a build may need, such as headers
    programs: Sequence[str] = ()  # the commands that must be installed
    lexer = "text"  # Pygments' name for it
    sign = "(?!)"  # a pattern that tells its code from that of other languages
    measures_coverage = False

    @property
    def code_suffixes(self) -> tuple[str, ...]:
        return (*self.suffixes, *self.other_suffixes)

    def tools(self, isolation: Isolation) -> list[Path]:
        """What the sandbox must see. Raises GraderError if the toolchain is missing."""
        raise NotImplementedError

    def fingerprint(self, isolation: Isolation) -> str:
        """Changes when the toolchain does. Cheap, since even a cached verdict asks for it."""
        raise NotImplementedError

    def install(self, task: Task, isolation: Isolation) -> str:
        """Install what the task `requires`, once, and return the versions. Raises GraderError."""
        return ""

    def root(self, tree: Tree, main: str) -> str:
        """The folder of the project that a main file belongs to."""
        return project_root(tree.paths(), main.rpartition("/")[0])

    def gather(self, tree: Tree, main: str) -> Bundle:
        """The main file and the code that it uses. By default, its like in the same folder."""
        paths = identity.neighbours(tree, main, self.code_suffixes)
        return Bundle(main, {path: tree.read(path) for path in paths})

    def choose(self, tree: Tree, task: Task) -> Bundle | None:
        """For a language whose tasks are not found by file name. None leaves it to the name."""
        return None

    def identifying(self, tree: Tree, task: Task, bundle: Bundle) -> Sequence[str]:
        """The paths that stored decisions know this code by, the main one first."""
        return [bundle.main, *bundle.files]

    def build(self, context: BuildContext) -> Program:
        """Raises BuildFailed."""
        raise NotImplementedError
