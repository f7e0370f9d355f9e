"""Counting the instructions that one step of a script takes, with valgrind's callgrind."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

from labgrader.errors import GraderError
from labgrader.languages.calls import valgrind
from labgrader.languages.calls.building import BuiltScript
from labgrader.languages.calls.running import errors_of, launch_of, with_errors_apart
from labgrader.sandbox import Pipe
from labgrader.spec.models import Scenario

_TOTAL = re.compile(rb"^(?:summary|totals): (\d+)", re.MULTILINE)


class Cost(NamedTuple):
    step: int
    before: int  # of the steps that lead up to it


@contextlib.contextmanager
def counter(
    built: BuiltScript, scenario: Scenario, step: int
) -> Iterator[Callable[[int], Cost | None]]:
    """A function from `n` to the step's cost, or to None if the step does not finish."""
    sandbox = built.program.context.sandbox
    tool = valgrind.command(
        "callgrind",
        f"--callgrind-out-file={sandbox.root}/tmp/.count.%p",
        *("--dump-before=labgrader_count_from", "--dump-line=no", "--skip-plt=no"),
    )
    launch = valgrind.with_room(with_errors_apart(launch_of(built, scenario, "-", step), tool))
    launch = replace(launch, env={**launch.env, "LD_BIND_NOW": "1"})  # or a first call costs more
    asked = []

    def total(name: str) -> int:
        found = _TOTAL.search(sandbox.get(f"tmp/.count.{name}") or b"")
        if found is None:
            raise GraderError(f"callgrind left no count. {errors_of(built.program)[-300:]}")
        return int(found[1])

    def count(size: int) -> Cost | None:
        asked.append(size)
        output = pipe.ask(b"%d\n" % size)
        while output.status.waiting and not re.search(rb"\d+ [01]\n\Z", output.data):
            output = pipe.ask(b"")  # what the student's global objects print as they are made
        reply = re.search(r"(\d+) 1\n\Z", output.text)
        if reply is None and len(asked) == 1 and "valgrind:" in errors_of(built.program):
            raise GraderError(f"valgrind does not work here: {errors_of(built.program)[-300:]}")
        return Cost(total(reply[1]), total(f"{reply[1]}.1")) if reply else None

    with contextlib.closing(Pipe(sandbox, launch)) as pipe:
        yield count
