"""Building a task's scripts in as few drivers as their errors allow."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from labgrader.errors import GraderError
from labgrader.languages.base import BuildFailed, Program
from labgrader.languages.calls import cfamily, java, templates
from labgrader.languages.calls.script import Script, scripts_of
from labgrader.languages.calls.sources import DriverSource
from labgrader.results import Location
from labgrader.text import clip

_MOST_ROUNDS = 4  # a compiler names only the first user of a template that is wrong
_ERROR = re.compile(r"\berror\b[^:\n]{0,12}:\s*(?:\[[^\]\n]*\]\s*)?(?:[•*] )?(.+(?:\n {6,}\w.*)?)")
_JAVA_SYMBOL = re.compile(r"^ +symbol: +(.+)", re.MULTILINE)
_UNDEFINED = re.compile(r"undefined (?:reference to [`']|symbol: )([^'\n]*)")
_LIBRARY_STRING = re.compile(r"std::(?:__cxx11::|__1::)?basic_string<char(?:, std::char_t.*?> )?>")
_SOURCE_QUOTE = re.compile(r"^ *\d* \|.*\n?", re.MULTILINE)


@dataclass(frozen=True)
class BuiltScript:
    """A driver, and the number by which it knows a script."""

    program: Program
    number: int


class NotCompiled(Exception):
    """A script does not compile with the student's code. `line` is the script's own, if known."""

    def __init__(self, error: str, line: str, location: Location | None, messages: str) -> None:
        super().__init__(error)
        self.error, self.line, self.location, self.messages = error, line, location, messages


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
        raise _explained(failure, source, script) from failure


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


def _explained(failure: BuildFailed, source: DriverSource, script: Script) -> NotCompiled:
    messages = _LIBRARY_STRING.sub("std::string", failure.messages)
    error = _ERROR.search(messages)
    said = " ".join(error[1].partition(" [with ")[0].split()) if error else "it cannot be built"
    if undefined := _UNDEFINED.search(messages):
        said = f"there is no definition of `{undefined[1]}`"
    elif said == "cannot find symbol" and (symbol := _JAVA_SYMBOL.search(messages)):
        said = f"there is no {symbol[1]}"
    lines = [line.strip() for step in script.steps for line in step.code.split("\n")]
    driven = [
        source.lines[at - 1] for at in source.lines_named(messages) if at <= len(source.lines)
    ]
    own = (line for text in driven for line in lines if len(line) > 2 and _is_in(line, text))
    location = failure.evidence.location if failure.evidence else None
    first = error and messages[messages.rfind("\n", 0, error.start()) + 1 : error.start()]
    is_elsewhere = not (location or driven or undefined)
    if first and is_elsewhere and any(name in first for name in source.driver.files):
        raise GraderError(f"The driver of the calls does not compile: {first}{said}")
    if first and source.name in first:
        location = None  # the call is wrong for this code, and no line of the code is
    return NotCompiled(clip(said, 400), next(own, ""), location, _as_shown(messages, source))


def _is_in(line: str, driver_line: str) -> bool:
    return line.rstrip(";").rpartition(";")[2].strip() in driver_line or driver_line.strip() in line


def _as_shown(messages: str, source: DriverSource) -> str:
    """The compiler's messages without the driver's text, which the student has never seen."""
    kept, is_ours = [], False
    for row in messages.split("\n"):
        if not row.startswith(" "):
            is_ours = "labgrader" in row.lower().partition(": ")[0]
        if not (is_ours and (_SOURCE_QUOTE.match(row) or "labgrader" in row[:1] + row.lower()[1:])):
            kept.append(row)
        elif re.search(r"\b(error|note):", row):
            kept.append(re.sub(r"^\S*?: ", "the call: ", row))
    return clip("\n".join(kept).strip(), 2400)
