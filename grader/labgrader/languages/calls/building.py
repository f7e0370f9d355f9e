"""Building a task's scripts in as few drivers as their errors allow."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from labgrader.errors import GraderError
from labgrader.languages.base import BuildFailed, Program
from labgrader.languages.calls import cfamily, java, templates
from labgrader.languages.calls.errors import NotCompiled, explained
from labgrader.languages.calls.script import Script, scripts_of
from labgrader.languages.calls.sources import DriverSource

_MOST_ROUNDS = 4  # a compiler names only the first user of a template that is wrong


@dataclass(frozen=True)
class BuiltScript:
    """A driver, and the number by which it knows a script."""

    program: Program
    number: int


def can_be_called(program: Program) -> bool:
    spec = getattr(program, "spec", None)
    return bool(spec.call) if spec else program.language in ("c", "cpp", "java")


def driver_source(program: Program, scripts: Sequence[Script]) -> DriverSource:
    if not can_be_called(program):
        raise GraderError(
            f"A `call` cannot be made in {program.language}: "
            "give that language a `call` template under `languages`."
        )
    if spec := getattr(program, "spec", None):
        return templates.write(program, spec.call, scripts)
    return (java.write if program.language == "java" else cfamily.write)(program, scripts)


def build_alone(program: Program, script: Script, flags: Sequence[str] = ()) -> BuiltScript:
    """A driver of this script only. Raises NotCompiled."""
    source = driver_source(program, [script])
    driver = replace(source.driver, flags=(*source.driver.flags, *flags))
    try:
        return BuiltScript(program.with_driver(driver), 0)
    except BuildFailed as failure:
        if not failure.messages:
            raise NotCompiled(failure.summary, "", None, "") from failure
        raise explained(failure, source, script) from failure


class Drivers:
    """One program's drivers. Hidden checks have their own, so that no open check can show them."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self._groups: dict[bool, tuple[list[Script], Program | None]] = {}

    def built(self, script: Script) -> BuiltScript:
        """Raises NotCompiled."""
        task = self._program.context.task
        hidden = script not in scripts_of(task, hidden=False)
        if hidden not in self._groups:
            self._groups[hidden] = self._together(scripts_of(task, hidden))
        scripts, driver = self._groups[hidden]
        if driver and script in scripts:
            return BuiltScript(driver, scripts.index(script))
        return build_alone(self._program, script)

    def _together(self, scripts: list[Script]) -> tuple[list[Script], Program | None]:
        """A driver of all the scripts that no error points to."""
        scripts = [script for script in scripts if self._can_be_written(script)]
        for _ in range(_MOST_ROUNDS):
            if len(scripts) < 2:
                break
            source = driver_source(self._program, scripts)
            try:
                return scripts, self._program.with_driver(source.driver)
            except BuildFailed as failure:
                blamed = set(map(source.script_at, source.lines_named(failure.messages)))
            if blamed <= {None}:
                break
            scripts = [script for number, script in enumerate(scripts) if number not in blamed]
        return [], None

    def _can_be_written(self, script: Script) -> bool:
        """A slip in the lab must cost only the check that has it."""
        is_templated = getattr(self._program, "spec", None)
        try:
            return bool(is_templated or driver_source(self._program, [script]))
        except GraderError:
            return False
