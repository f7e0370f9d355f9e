"""A built submission, and how it is run."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from labgrader.errors import GraderError
from labgrader.languages.building import BuildContext, BuildFailed, Driver
from labgrader.languages.bundle import Bundle
from labgrader.languages.hosting import Host
from labgrader.languages.obstacles import Obstacle, obstacle_in
from labgrader.languages.project import base_name
from labgrader.languages.run_folder import RunFolder
from labgrader.results import Evidence, Turn
from labgrader.sandbox import Launch, Limits
from labgrader.spec.data import content_of
from labgrader.terminal import Session, quiet_period
from labgrader.terminal.session import DRAW

_NOT_OPENED = re.compile(
    r"no such|found|find|open|exist|read\b|load|hitta|finns|öppna", re.IGNORECASE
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
        if found := obstacle_in(printed):
            return found
        for path in self._unserved():
            summary = (
                f"It opens {path[:200]}, and cannot be given the lab's data there on this machine. "
                "Use a relative path."
            )
            return Obstacle(summary, "opens a path of another machine")
        for path in self.folder.foreign():
            if re.search(rf"(?i)(no such file|not ?found).*{re.escape(path)}", printed):
                summary = f"It needs {path[:200]}, which is on its author's machine."
                return Obstacle(summary, "opens a path of another machine")
        complaints = " ".join(filter(_NOT_OPENED.search, printed.split("\n")))
        named = {*map(base_name, self.folder.written), *re.findall(r"[\w.-]*\w", complaints)}
        for path in self.bundle.left_out:
            if base_name(path) in named:
                summary = f"It was run without {path}, which was left out to save room."
                return Obstacle(summary, "a file was not given")
        return None

    def _unserved(self) -> list[str]:
        """The paths in its code by which it does not get the lab's data."""
        return []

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
