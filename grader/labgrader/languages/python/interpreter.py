"""One Python process in the sandbox, used as a person would use its prompt."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import Any

from labgrader.errors import GraderError
from labgrader.languages.base import Bundle
from labgrader.languages.python.replies import CallReply, Function, Place, Raised
from labgrader.results import Evidence, Location, Turn
from labgrader.sandbox import Launch, Pipe, Sandbox, Status, Stop
from labgrader.text import clip, decode

_GRACE = 1  # seconds after the harness's own time limit, which can name the line
_REPLY_BYTES = 256 << 20
_PRINTED_SHOWN = 1000


@dataclass(frozen=True)
class Call:
    """What came of some Python code."""

    code: str
    value: Any = None  # of its last expression; what is not plain data has only a repr and a truth
    text: str = "None"  # the value's repr
    printed: str = ""
    before: tuple[Any, ...] = ()  # the arguments, if the last expression is a call
    after: tuple[Any, ...] = ()
    raised: Raised | None = None
    stopped: Status | None = None  # the process ended, or reached a limit
    location: Location | None = None

    @property
    def trouble(self) -> str:
        """Completes the sentence "The call ...". Empty if it returned."""
        if self.stopped:
            return "ended the whole program" if self.stopped.exited else str(self.stopped)
        return self.raised.deed if self.raised else ""


def import_line(path: str) -> str:
    """How a person would load the file."""
    file = PurePosixPath(path)
    where = f"  # in {file.parent}/" if "/" in path else ""
    if file.stem.isidentifier() and file.suffix == ".py":
        return f"from {file.stem} import *{where}"
    return f"exec(open({file.name!r}).read()){where}"


class Interpreter:
    """Names made by one `call` are there for the next."""

    def __init__(
        self, sandbox: Sandbox, launch: Launch, bundle: Bundle, crafted: Mapping[str, bytes]
    ) -> None:
        self._bundle, self._crafted, self._limits = bundle, crafted, launch.limits
        limits = replace(launch.limits, cpu=launch.limits.cpu + _GRACE, output=_REPLY_BYTES)
        self._pipe = Pipe(sandbox, replace(launch, limits=limits))
        self.stopped: Status | None = None
        self.turns: list[Turn] = []
        self.functions: list[Function] = []
        self.problems: list[Raised] = []  # of the top-level statements that were passed over
        self.opening = ""  # what the loaded files printed
        self._last: Call | None = None

    def ask(self, *request: object) -> CallReply:
        if self.stopped:
            return CallReply()
        data, status = self._pipe.ask(json.dumps(request).encode() + b"\n")
        try:
            reply = CallReply.model_validate(json.loads(data))
        except (ValueError, RecursionError):
            if status.exited and data and not data.startswith(b"{") and not self.turns:
                said = decode(data).strip().rpartition("\n")[2]
                raise GraderError(f"Python does not start in the sandbox: {said}") from None
            ended = Status(Stop.EXITED) if status.waiting else status
            self.stopped = replace(ended, limits=self._limits)
            return CallReply()
        if reply.limit:
            self.stopped = Status(Stop(reply.limit), limits=self._limits)
        return reply

    def load(self, path: str, left_out: list[str], as_main: bool) -> None:
        self.turns.append(Turn(sent=import_line(path)))
        reply = self.ask("load", path, left_out, as_main)
        self.functions += [f for f in reply.functions if self.locate(f.place)]
        self.problems += reply.problems
        self.opening += reply.printed

    def call(self, code: str) -> Call:
        """Run statements. Does nothing once the process has stopped."""
        reply = self.ask("run", code)
        self._last = call = Call(
            code,
            reply.value,
            reply.text,
            reply.printed,
            before=tuple(before for before, _ in reply.arguments),
            after=tuple(after for _, after in reply.arguments),
            raised=reply.raised,
            stopped=self.stopped,
            location=self.locate(reply.raised.place if reply.raised else reply.place),
        )
        shown = clip(call.printed, _PRINTED_SHOWN)
        if call.raised or call.text != "None":
            shown += "\n" if shown and not shown.endswith("\n") else ""
            shown += f"{call.raised or call.text}\n"
        self.turns.append(Turn(sent=code, printed=shown))
        return call

    def locate(self, place: Place | None) -> Location | None:
        return self._bundle.location(*place) if place and place[0] in self._bundle.files else None

    def evidence(self) -> Evidence:
        """All that was run so far, as a counter-example."""
        return Evidence(
            mode="call",
            files={name: decode(content) for name, content in self._crafted.items()},
            turns=tuple(self.turns),
            ending=f"Python {self.stopped}." if self.stopped else "",
            location=self._last.location if self._last else None,
        )

    def close(self, gently: bool = False) -> None:
        """`gently` lets the harness save what it has measured."""
        if gently and self._pipe.is_open and not self.stopped:
            self._pipe.finish()
        self.stopped = self.stopped or Status(Stop.EXITED)
        self._pipe.close()
