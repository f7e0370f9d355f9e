"""Running a built script, and reading its reports."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from labgrader.errors import GraderError
from labgrader.languages.base import BuildFailed, Program
from labgrader.languages.calls.building import BuiltScript
from labgrader.languages.calls.gaps import gap_reached
from labgrader.languages.calls.script import USUAL_SIZE, Script, script_of, typed_for
from labgrader.languages.calls.sources import mark_of
from labgrader.languages.calls.values import notation, read_value
from labgrader.languages.python.interpreter import Call
from labgrader.languages.python.replies import Raised
from labgrader.results import Evidence, Location, Turn
from labgrader.sandbox import Launch, Status, run
from labgrader.spec.data import content_of
from labgrader.spec.models import Scenario
from labgrader.text import clip, decode, decode_file

_PRINTED_SHOWN = 1000
_ERRORS = ".errors"
_PLACE = re.compile(r"[\w./-]+\.\w+:\(?\d+")
# What it writes to standard error is no part of what it prints.
_APART = ("/bin/sh", "-c", f'exec "$@" 2>"$TMPDIR/{_ERRORS}"', "sh")


@dataclass
class ScriptRun:
    """What came of a script. There is a call for each step that was reached."""

    scenario: Scenario
    status: Status
    errors: str  # its standard error
    size: int | None = None
    calls: list[Call] = field(default_factory=list)
    cut_short: bool = False  # the last of the calls did not return or raise as the script allows
    ended: bool = False  # the script's objects were destroyed, too
    gap: BuildFailed | None = None  # it reached a function that does not compile

    def evidence(self, upto: int | None = None) -> Evidence:
        """The run as far as the call with this index, as a counter-example."""
        calls = self.calls if upto is None else self.calls[: upto + 1]
        turns = [Turn(sent=f"n = {self.size}")] if self.size is not None else []
        files = {name: decode(content_of(file)) for name, file in self.scenario.files.items()}
        stopped = calls and calls[-1].stopped
        return Evidence(
            mode="call",
            files=files,
            turns=(*turns, *map(_turn, calls)),
            ending=f"The program {self.status}." if stopped and not self.gap else "",
            location=calls[-1].location if calls else None,
            detail=clip(self.errors.strip(), 600) if stopped else "",
        )


def _turn(call: Call) -> Turn:
    shown = clip(call.printed, _PRINTED_SHOWN)
    result = call.raised or call.text
    return Turn(sent=call.code, printed=f"{shown.removesuffix(chr(10))}\n{result}".strip("\n"))


def launch_of(built: BuiltScript, scenario: Scenario, *arguments: object) -> Launch:
    files = {name: content_of(file) for name, file in scenario.files.items()}
    return built.program.launch(files, [str(each) for each in (built.number, *arguments)])


def with_errors_apart(launch: Launch, tool: Sequence[str] = ()) -> Launch:
    """The launch under `tool`, with its standard error kept for `errors_of`."""
    return replace(launch, argv=[*_APART, *tool, *launch.argv])


def errors_of(program: Program) -> str:
    return decode((program.context.sandbox.get(f"tmp/{_ERRORS}") or b"")[-200_000:])


def run_script(
    built: BuiltScript, scenario: Scenario, size: int = USUAL_SIZE, launch: Launch | None = None
) -> ScriptRun:
    """Run it to its end. `launch` takes the place of the usual one."""
    program, script = built.program, script_of(scenario)
    launch = launch or with_errors_apart(launch_of(built, scenario, size))
    output = run(program.context.sandbox, launch, typed_for(scenario))
    done = ScriptRun(scenario, output.status, errors_of(program), size if script.sized else None)
    # C++ that was saved as Latin-1 is built so, and its strings come out so.
    sources = map(decode, program.bundle.files.values())
    is_latin = "\ufffd" in output.text and any("\ufffd" in text for text in sources)
    _read_reports(done, script, decode_file(output.data) if is_latin else output.text, program)
    return done


def _read_reports(done: ScriptRun, script: Script, text: str, program: Program) -> None:
    first, *pieces = re.split(rf"\n?{mark_of(program)} (\w+) ?(.*)\n", text)
    if (
        not pieces
        and done.status.exited
        and re.search(r"cannot start |exec: ", first + done.errors)
    ):
        raise GraderError(f"The calls cannot be started: {(first + done.errors)[-300:]}")
    steps = [step.code for step in script.steps]
    call = Call(steps[0], text="", printed=first)
    for word, said, after in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
        done.ended |= word == "ended"
        if done.cut_short or len(done.calls) == len(steps):
            continue
        if word == "began":
            call = replace(call, printed="")
        elif word == "value":
            value = read_value(said)
            call = replace(call, value=value, text=clip(notation(value, program.language)))
        elif word == "at":
            call = replace(call, location=call.location or _location(program, said))
        elif word in ("returned", "raised", "failed"):
            if word != "returned":
                places = (_location(program, place) for place in _PLACE.findall(said))
                location = call.location or next(filter(None, places), None)
                call = replace(call, raised=_raised(said, location), location=location, text="")
            done.calls.append(call)
            done.cut_short = word == "failed"
            call = Call(steps[min(len(done.calls), len(steps) - 1)], text="")
        call = replace(call, printed=call.printed + after)
    done.gap = gap_reached(program.bundle, text)
    if len(done.calls) < len(steps) and not done.cut_short:
        printed = "" if done.gap else call.printed
        done.calls.append(replace(call, printed=printed, stopped=done.status))
        done.cut_short = True


def _location(program: Program, place: str) -> Location | None:
    name, _, line = place.strip().replace(":(", ":").rpartition(":")
    path = program.own_path(name)
    path = path or next((p for p in program.bundle.files if p.endswith(f"/{name}")), None)
    return program.bundle.location(path, int(line)) if path and line.isdecimal() else None


def _raised(said: str, location: Location | None) -> Raised:
    kinds, _, message = said.partition(": ")
    names = tuple(filter(None, kinds.replace("::__1", "").rstrip(":").split("|"))) or ("an error",)
    place = (location.path, location.line) if location else None
    return Raised(kinds=names, message=message.strip()[:300], place=place)
