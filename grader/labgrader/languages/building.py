"""What a build is given, and how it fails."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import cached_property
from pathlib import Path

from labgrader.languages.bundle import Bundle
from labgrader.results import Evidence
from labgrader.sandbox import CommandOutput, Launch, Limits, Sandbox, run
from labgrader.spec.data import provided_files
from labgrader.spec.models import Task
from labgrader.store import Store
from labgrader.terminal import Session

BUILD_LIMITS = Limits(cpu=120, idle=30, memory=2048, output=1 << 20, disk=256)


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

    @cached_property
    def provided(self) -> dict[str, bytes]:
        """The course's files, by their paths beside the student's source."""
        beside = {
            self.bundle.beside(name): data for name, data in provided_files(self.task).items()
        }
        return {path: data for path, data in beside.items() if path != self.bundle.main}

    @cached_property
    def provided_copies(self) -> dict[str, str]:
        """Where else the student keeps a copy of a provided file, and that file's path."""
        copies = {path: self.bundle.beside(name) for path, name in self.bundle.replaced.items()}
        return {path: to for path, to in copies.items() if to in self.provided and to != path}


@dataclass(frozen=True)
class Driver:
    """A judge's own code, which is built with the student's and runs in place of their `main`."""

    files: Mapping[str, bytes] = field(default_factory=dict)  # they lie beside the student's source
    main: str = ""  # the file to run; in Java, the class
    flags: Sequence[str] = ()  # for the compiler
    link_flags: Sequence[str] = ()
    libraries: Sequence[Path] = ()  # archives, objects or jars that the sandbox can see
    requires: Sequence[str] = ()  # Python packages
    debug: bool = False  # not optimised, and with line numbers


class BuildFailed(Exception):
    """The student's source cannot be built or loaded.

    `messages` is all that the compiler said. `doubt`: it may well build where its author ran it.
    """

    def __init__(
        self,
        summary: str,
        cause: str,
        evidence: Evidence | None = None,
        messages: str = "",
        doubt: bool = False,
    ) -> None:
        super().__init__(summary)
        self.summary, self.cause, self.evidence = summary, cause, evidence
        self.messages, self.doubt = messages, doubt


def lacking_library(what: str, evidence: Evidence, messages: str = "") -> BuildFailed:
    """The failure of a source that uses a library which this machine does not have."""
    where = f"{evidence.location.path}:{evidence.location.line}" if evidence.location else "It"
    summary = f"{where} needs {what}, which is neither handed in nor installed. Is it allowed?"
    return BuildFailed(summary, "needs a library that is not there", evidence, messages, doubt=True)


def is_called(task: Task) -> bool:
    """Whether some check brings its own `main`, so that the student's code need have none."""
    checks = task.checks.values()
    steps = (step for check in checks for each in check.scenarios for step in each.all_steps)
    has_suite = any(each.suite for check in checks for each in check.scenarios)
    return has_suite or any(step.call or "grows" in step.expect for step in steps)


def compiler_output(
    context: BuildContext,
    command: Sequence[str],
    cwd: str,
    sparse: bool = False,
    ascii: bool = False,
) -> CommandOutput:
    """What a compiler says, in English. Raises BuildFailed if it reaches a limit."""
    limits = replace(BUILD_LIMITS, sparse=sparse, processes=256, output=16 << 20)
    env = {"LANGUAGE": "C", **({"LC_ALL": "C"} if ascii else {})}
    output = run(context.sandbox, Launch(command, limits, env=env, cwd=cwd))
    if output.status.broke:
        summary = f"{context.bundle.main} cannot be compiled: the compiler {output.status}."
        raise BuildFailed(summary, "the compiler hits a limit")
    return output
