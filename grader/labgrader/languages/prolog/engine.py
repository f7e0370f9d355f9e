"""One SWI-Prolog process with the submission loaded: the grader's end of `harness.pl`."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from labgrader.errors import GraderError
from labgrader.languages.base import Program
from labgrader.languages.prolog.gathering import entry_points
from labgrader.languages.prolog.terms import quoted
from labgrader.results import Location
from labgrader.sandbox import Pipe, Status, Stop
from labgrader.sandbox.faults import kill_error, killed_from_outside

PRELUDE = "prelude.pl"  # a task's file of this name is loaded before the submission
DIRECTIVE_LIMIT = 50_000_000  # inferences
_PRINTED = "tmp/printed"


class Ended(Exception):
    """The process, or the fork that was answering, is gone."""

    def __init__(self, status: Status) -> None:
        super().__init__(str(status))
        self.status = status


@dataclass(frozen=True)
class LoadMessage:
    """Something that happened while loading. `kind` is `syntax`, `warning`, or a goal's ending."""

    kind: str
    text: str
    location: Location | None


class Engine:
    """`strings` is the flag `double_quotes` to load with, or None for the task's own."""

    def __init__(
        self,
        program: Program,
        command: list[str],
        strings: str | None,
        files: Mapping[str, bytes],
        coverage: bool,
    ) -> None:
        self._bundle, self._sandbox = program.bundle, program.context.sandbox
        self._sources = f"{self._sandbox.root}/app/src/"
        self._files, self._used = dict(files), False
        launch = replace(program.launch(files), argv=command)
        self._pipe = Pipe(self._sandbox, launch)
        prelude = quoted(PRELUDE) if PRELUDE in launch.files else ""
        sources = ",".join(quoted(self._sources + path) for path in entry_points(self._bundle))
        flags = f"{DIRECTIVE_LIMIT},{str(coverage).lower()}"
        reply = self._exchange(f"load([{prelude}],{strings or 'default'},[{sources}],{flags})")
        self.remarks = [
            LoadMessage(kind, self.tidy(text), self.location([file, line]))
            for kind, text, file, line in reply["remarks"]
        ]
        self.strings_before, self.strings_after = reply["strings"]
        self._asked_strings = (strings, self.strings_before)
        self.clauses = self.lines(reply["clauses"])

    def serves(self, strings: str | None, files: Mapping[str, bytes]) -> bool:
        return self._pipe.is_open and strings in self._asked_strings and files == self._files

    def close(self) -> None:
        self._pipe.close()

    def reset(self) -> None:
        """Go back to the state just after loading."""
        if self._used:
            self._used = False
            self._exchange("reset")

    def ask(self, goal: str, most: int, limit: int) -> dict[str, Any]:
        """Raises Ended."""
        self._used = True
        reply = self._exchange("ask({},{},{})".format(quoted(goal, "'"), most, limit))
        if "died" in reply:
            self._used = False
            how, code = reply["died"]["compound"]
            status = Status(Stop.EXITED if how == "exited" else Stop.CRASHED, code)
            raise kill_error() if killed_from_outside(status.stop, code) else Ended(status)
        if "unreadable" in reply:
            raise GraderError(f"The lab's query `{goal}` is not Prolog: {reply['unreadable']}")
        return reply

    def _exchange(self, request: str) -> dict[str, Any]:
        data, status = self._pipe.ask(f"{request}.\n".encode())
        try:
            reply = json.loads(data.decode(errors="replace")) if status.waiting else None
        except ValueError:
            reply = None
        if isinstance(reply, dict):
            return reply
        self.close()
        # Nothing of the student's reaches the pipe, so this is the harness failing to start.
        if data and request.startswith("load") and not status.broke:
            raise GraderError(f"SWI-Prolog did not start: {data.decode(errors='replace')[:500]}")
        raise Ended(Status(Stop.EXITED) if status.waiting else status)

    def printed(self) -> bytes:
        """All that the latest request printed."""
        return self._sandbox.get(_PRINTED) or b""

    def tidy(self, message: str) -> str:
        """A message on one line, without anything of ours or the numbers of variables."""
        return re.sub(r"\b_G?\d+\b", "_", " ".join(self.without_ours(message).split()))[:400]

    def without_ours(self, text: str) -> str:
        """The text without the sandbox's paths, and with `halt` where our stand-in for it is."""
        text = re.sub(r"labgrader:halted\('[^']*', ?\d+\)", "halt", text)
        return text.replace(self._sources, "").replace(f"{self._sandbox.root}/run/", "")

    def location(self, place: list[Any]) -> Location | None:
        path = place[0].removeprefix(self._sources) if place else ""
        if path not in self._bundle.files or place[1] < 1:
            return None
        return self._bundle.location(path, place[1])

    def lines(self, places: list[list[Any]]) -> set[tuple[str, int]]:
        return {(file.removeprefix(self._sources), line) for file, line in places}
