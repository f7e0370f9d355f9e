"""Working out class.json from results/: for a folder in format 1, or one that has lost the file."""

from __future__ import annotations

import math
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from labgrader.errors import InputError
from labgrader.gradebook.files import on_disk
from labgrader.gradebook.manifest import ClassRun, Owner, RunSettings
from labgrader.results import CheckResult, Receipt, Result, Verdict, read_result
from labgrader.text import decode_file

_DAY = 24 * 60 * 60


def upgraded(run: ClassRun, folder: Path) -> ClassRun:
    """A run in format 1, with what its results tell of the rest. Nothing is written."""
    results = []
    for stem in run.submissions.values():
        with suppress(InputError):  # it is named when it is read to be shown
            results.append(read_result(folder / "results" / on_disk(f"{stem}.json")))
    finished = set(run.submissions.values())
    with suppress(OSError):  # the folder may have been copied without its hidden files
        finished = set(decode_file((folder / ".index/finished").read_bytes()).split("\n")[:-1])
    waiting = tuple(name for name, stem in run.submissions.items() if stem not in finished)
    return _completed(run, results).model_copy(update={"waiting": waiting})


def rebuilt(folder: Path) -> ClassRun | None:
    """The run that the results must have come from; None if there are none."""
    found = {}
    for path in sorted(filter(Path.is_file, folder.glob("results/[!.]*.json"))):
        with suppress(InputError):
            found[path.stem] = read_result(path)
    results = list(found.values())
    if not results:
        return None
    stems = {result.submission: stem for stem, result in found.items()}
    tasks = tuple(dict.fromkeys(check.task for check in results[0].checks))
    run = ClassRun(lab=results[0].lab, title="", submissions=stems, tasks=tasks)
    return _completed(run, results)


def _completed(run: ClassRun, results: Sequence[Result]) -> ClassRun:
    rates = [
        result.late.penalty / max(1, math.ceil((result.late.seconds or 0) / _DAY))
        for result in results
        if result.late
    ]
    update = {
        "format": ClassRun.model_fields["format"].default,
        "settings": RunSettings(late_penalty=round(max(rates, default=0), 6)),
        "owners": {result.submission: Owner(students=result.students) for result in results},
        "checks": blank(results[0].checks) if results else (),
        "scheme": results[0].scheme if results else "points",
    }
    return run.model_copy(update=update)


def blank(checks: Sequence[CheckResult]) -> tuple[CheckResult, ...]:
    """The checks with what the lab says of them, and no outcome."""
    kept = "id", "kind", "max_points", "title", "hidden", "was"
    return tuple(
        CheckResult(verdict=Verdict.SKIPPED, points=0, **{key: getattr(check, key) for key in kept})
        for check in checks
    )


def receipt_of(result: Result) -> Receipt:
    """A result's receipt. One from before there were receipts tells only how late it was."""
    late = result.late
    return result.receipt or Receipt(
        marked_late=late is not None, seconds_late=late.seconds if late else None
    )
