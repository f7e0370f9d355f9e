"""The lines of the model solution that no scenario runs."""

from __future__ import annotations

from collections.abc import Sequence

from labgrader.text import plural
from labgrader.verify.report import PartReport
from labgrader.verify.running import Verifier


def coverage_part(runner: Verifier, tasks: Sequence[str]) -> PartReport:
    """It only informs: a model solution may well do more than its handout asks."""
    tasks = [task for task in tasks if runner.sources(task)]
    measured = runner.uncovered(tasks)
    missed: dict[str, dict[int, str]] = {}
    for task, files in measured.items():
        for path, lines in files.items():
            # Of a file that several tasks share, only what none of them runs.
            left = [line for line in lines if path not in missed or line in missed[path]]
            missed[path] = {n: runner.bundles[task].location(path, n).text.strip() for n in left}
    notes = [f"{path}:{n}: {text}" for path in sorted(missed) for n, text in missed[path].items()]
    summary = f"no scenario runs {plural(len(notes), 'line')} of the model solution"
    unknown = [task for task in tasks if task not in measured]
    if not measured:
        summary = "not measured, since that works only for C, C++, Python and Prolog's queries"
        return PartReport("Coverage", summary, is_evidence=False)
    return PartReport(
        "Coverage",
        (summary if notes else "the scenarios run every line of the model solution")
        + (f" (not measured: {', '.join(unknown)})" if unknown else ""),
        notes=notes,
        is_evidence=not notes,
    )
