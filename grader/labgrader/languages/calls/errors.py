"""Why a driver does not compile, for a student who has never seen the driver."""

from __future__ import annotations

import re

from labgrader.errors import GraderError
from labgrader.languages.base import BuildFailed
from labgrader.languages.calls.script import Script
from labgrader.languages.calls.sources import DriverSource
from labgrader.results import Location
from labgrader.text import clip

# The place, and the message. GHC starts that on the next line, and may go on for one more.
_ERROR = re.compile(
    r"^(.*?)\berror\b[^:\n]{0,12}:\s*(?:\[[^\]\n]*\]\s*)?(?:[•*] )?(.+(?:\n {6,}[a-z].*)?)",
    re.MULTILINE,
)
_ASIDES = re.compile(r" \[with .*\](?=')| \[-[fW][\w-]+\]")
_JAVA_SYMBOL = re.compile(r"^ +symbol: +(.+)", re.MULTILINE)
_UNDEFINED = re.compile(r"undefined (?:reference to [`']|symbol: )([^'\n]*)")
_LIBRARY_STRING = re.compile(r"std::(?:__\w+::)?basic_string<char(?:, std::ch.*?> )?>(?: (?=>))?")
_SOURCE_QUOTE = re.compile(r" *\d* \|| *\^$")


class NotCompiled(Exception):
    """A script does not compile with the student's code. `line` is the script's own, if known."""

    def __init__(self, error: str, line: str, location: Location | None, messages: str) -> None:
        super().__init__(error)
        self.error, self.line, self.location, self.messages = error, line, location, messages


def explained(failure: BuildFailed, source: DriverSource, script: Script) -> NotCompiled:
    """The first error of a driver of one script. Raises GraderError if that is our own."""
    messages = _LIBRARY_STRING.sub("std::string", failure.messages)
    error, undefined = _ERROR.search(messages), _UNDEFINED.search(messages)
    place, said = error.groups() if error else ("", "it cannot be built")
    said = _ASIDES.sub("", " ".join(said.split()))
    if undefined:
        said = f"there is no definition of `{undefined[1]}`"
    elif said == "cannot find symbol" and (symbol := _JAVA_SYMBOL.search(messages)):
        said = f"there is no {symbol[1]}"
    named = [text for at in source.lines_named(messages) for text in source.lines[at - 1 : at]]
    location = failure.evidence.location if failure.evidence else None
    if not (location or named or undefined) and any(name in place for name in source.driver.files):
        raise GraderError(f"The driver of the calls does not compile: {place}{said}")
    lines = [line.strip() for step in script.steps for line in step.code.split("\n")]
    own = (line for text in named for line in lines if _stands_in(line, text.strip()))
    # An error in the call itself is no fault of any one line of the student's.
    location = None if source.name in place else location
    return NotCompiled(clip(said, 400), next(own, ""), location, _as_shown(messages, source))


def _stands_in(line: str, driver_line: str) -> bool:
    """Whether a line of the driver was made from this line of a call."""
    last = line.rstrip(";").rpartition(";")[2].strip()
    return len(last) > 2 and (last in driver_line or bool(driver_line and driver_line in line))


def _as_shown(messages: str, source: DriverSource) -> str:
    """The compiler's messages, without the driver's name and text."""
    kept, about_driver, quoted = [], False, {line.strip() for line in source.lines}
    for row in messages.split("\n"):
        place, _, rest = row.partition(": ")
        names_driver = "labgrader" in place.lower() and not row.startswith(" ")
        if not row.startswith(" ") and row.strip() not in quoted:
            about_driver = names_driver
        if names_driver and rest.startswith(("error", "note")):
            kept.append(f"the call: {rest}")
        elif not about_driver or not (
            _SOURCE_QUOTE.match(row) or row.strip() in quoted or "labgrader" in row.lower()
        ):
            kept.append(row)
    return clip("\n".join(kept).strip(), 2400)
