"""The driver for a language that is only data, from its `call` templates."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Sequence
from pathlib import PurePosixPath

from jinja2 import StrictUndefined, TemplateError
from jinja2.sandbox import SandboxedEnvironment

from labgrader.errors import GraderError
from labgrader.languages.base import Driver, Program
from labgrader.languages.calls.script import Script, ScriptStep
from labgrader.languages.calls.sources import DriverSource, mark_of, script_name
from labgrader.spec.languages import CallSpec

_NEXT_LINE = "\0next line\0"


def write(program: Program, spec: CallSpec, scripts: Sequence[Script]) -> DriverSource:
    main = PurePosixPath(program.bundle.main)
    values: dict[str, object] = {
        "source": main.name,
        "stem": main.stem,
        "text": program.bundle.text(program.bundle.main).replace("\0", ""),
        "mark": mark_of(program),
        "next_line": _NEXT_LINE,
        "scripts": [
            {"name": script_name(number), "number": number, "steps": list(map(_step, each.steps))}
            for number, each in enumerate(scripts)
        ],
    }
    files = {name: _rendered(name, template, values) for name, template in spec.files.items()}
    first = next(iter(files))
    return DriverSource(Driver(files, first, spec.flags), first)


def _step(step: ScriptStep) -> dict[str, object]:
    """The last statement starts at the last line that is not indented and closes nothing."""
    code = textwrap.dedent(step.code)
    start = [found.start() for found in re.finditer(r"^[^\s)\]}]", code, re.MULTILINE)][-1:]
    before, last = code[: sum(start)].rstrip(), code[sum(start) :]
    return {"before": before, "last": last, "reads": step.reads, "raises": step.raises}


def _rendered(name: str, template: str, values: dict[str, object]) -> bytes:
    environment = SandboxedEnvironment(
        undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True, keep_trailing_newline=True
    )
    environment.filters["matches"] = lambda text, pattern: re.findall(pattern, text, re.MULTILINE)
    environment.filters["without"] = _without
    try:
        text = environment.from_string(template).render(values)
    except (TemplateError, re.error) as error:
        line = f", line {error.lineno}" if getattr(error, "lineno", None) else ""  # type: ignore[union-attr]
        raise GraderError(f"The lab's template of {name}{line}: {error}") from error
    lines = (row.replace(_NEXT_LINE, str(n)) for n, row in enumerate(text.split("\n"), 2))
    return "\n".join(lines).encode(errors="replace")


def _without(text: str, pattern: str) -> str:
    """The text with spaces for each match, so that all else keeps its place."""
    return re.sub(pattern, lambda found: re.sub(r"[^\n]", " ", found[0]), text, flags=re.M)
