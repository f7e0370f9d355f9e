"""Line coverage, from gcov."""

from __future__ import annotations

import json
from dataclasses import replace

from labgrader.languages.base import (
    BUILD_LIMITS,
    BuildContext,
)
from labgrader.languages.cpp import toolchain
from labgrader.languages.cpp.dialects import CDialect
from labgrader.languages.cpp.sources import source_path
from labgrader.sandbox import Launch, run


def uncovered(context: BuildContext, dialect: CDialect) -> dict[str, list[int]] | None:
    """By path, the lines that no run of any build has reached. None if nothing was measured."""
    sandbox, bundle = context.sandbox, context.bundle
    notes = [name for name in sandbox.names("app") if name.endswith(".gcno")]
    compiler = toolchain.compiler(dialect.program)
    gcov = compiler.with_name(compiler.name.replace(dialect.program, "gcov"))
    # Its warnings would land in the middle of the JSON.
    command = [
        "sh",
        "-c",
        'exec "$@" 2>/dev/null',
        "sh",
        str(gcov),
        "--json-format",
        "--stdout",
        *notes,
    ]
    output = run(sandbox, Launch(command, replace(BUILD_LIMITS, output=64 << 20), cwd="app"))
    reports = [json.loads(line) for line in output.text.splitlines() if line.startswith("{")]
    if not reports:
        return None
    reached: dict[str, dict[int, bool]] = {}
    for file in (file for report in reports for file in report["files"]):
        if (path := source_path(file["file"], bundle.folder)) in bundle.files:
            lines = reached.setdefault(path, {})
            for line in file["lines"]:
                number = line["line_number"]
                lines[number] = lines.get(number, False) or line["count"] > 0
    # A closing brace holds only the clean-up after an exception.
    return {
        path: [
            number
            for number, ran in sorted(lines.items())
            if not ran and bundle.location(path, number).text.strip() not in ("}", "};")
        ]
        for path, lines in reached.items()
    }
