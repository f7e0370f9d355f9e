"""Bringing grades.csv and the report up to date, at a cost that follows what has changed.

.index/published.json remembers each page's inputs and each result's row. It is only a cache:
without it everything is written again. One result is in memory at a time.
"""

from __future__ import annotations

import fcntl
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from labgrader import reports
from labgrader.atomic import write_atomically
from labgrader.gradebook import decisions
from labgrader.gradebook import similarity as similar
from labgrader.gradebook.files import digest, file_digest, write_if_changed, writing
from labgrader.gradebook.folder import ClassFolder
from labgrader.reports import html
from labgrader.reports.csv_grades import class_table
from labgrader.reports.overview import Overview, Row, Summary
from labgrader.text import decode, printable


@dataclass(frozen=True)
class _Page:
    inputs: str
    place: str  # the class folder, as the page's commands name it
    sources: str
    row: Row


@dataclass(frozen=True)
class _Published:
    program: str = ""
    inputs: str = ""
    pages: dict[str, _Page] = field(default_factory=dict)
    comparison: similar.Comparison | None = None


_PUBLISHED = TypeAdapter(_Published)


def publish(
    folder: ClassFolder, *, similarity: bool = False, starter: Sequence[str] = ()
) -> Summary:
    """Write grades.csv and the report. `starter` holds the texts of the lab's starter files.

    Similar pairs that were found earlier stay in the report until a source changes.
    """
    compare = similarity and similar.installed()
    overview, comparison = _publish(folder, starter if compare else None, follow_moves=True)
    summary = overview.summary
    if similarity and not compare:
        summary = replace(summary, warnings=(*summary.warnings, similar.NOT_INSTALLED))
    return replace(summary, similar_pairs=len(comparison.pairs) if comparison else None)


def refresh(folder: ClassFolder) -> Overview:
    """Publish, and return the class as it now stands.

    Assistants may reach one folder by different paths, so that alone rewrites no page here.
    """
    return _publish(folder, None, follow_moves=False)[0]


def _publish(
    folder: ClassFolder, starter: Sequence[str] | None, follow_moves: bool
) -> tuple[Overview, similar.Comparison | None]:
    folder.run  # noqa: B018 - nothing may be written to a folder that holds no class
    with _alone(folder.index / "lock"):
        folder = ClassFolder(folder.path)  # another run may have begun meanwhile
        run, cache = folder.run, folder.index / "published.json"
        before = _recall(cache)
        place = printable(decode(os.fsencode(folder.path.resolve())))
        kept = {n: p for n, p in before.pages.items() if p.place == place or not follow_moves}
        pages = _write_pages(folder, place, kept)
        overview = Overview(
            title=run.title or run.lab,
            rows=tuple(page.row for page in pages.values()),
            unfinished=tuple(name for name in run.submissions if name not in pages),
            missing=run.missing,
            notices=run.notices,
        )
        sources = digest([(name, page.sources) for name, page in pages.items()])
        comparison = similar.update(folder, before.comparison, sources, starter)
        inputs = digest(run, [(page.inputs, page.place) for page in pages.values()], comparison)
        table, report = folder.path / "grades.csv", folder.path / "report.html"
        write_if_changed(table, class_table(overview))
        if inputs != before.inputs or not report.exists():
            pairs = comparison.pairs if comparison else None
            write_atomically(report, html.class_page(overview, run.submissions, pairs))
            now = _Published(before.program, inputs, pages, comparison)
            write_atomically(cache, _PUBLISHED.dump_json(now))
        return overview, comparison


@contextmanager
def _alone(lock: Path) -> Iterator[None]:
    """Publishers take turns, so that the last to write has seen every decision."""
    with writing(lock):
        lock.parent.mkdir(exist_ok=True)
        # Anyone in the folder may lock a file that a colleague made, if it is opened to read.
        try:
            file = lock.open("a")
        except PermissionError:
            file = lock.open()
    with file:
        with suppress(OSError):  # some network drives have no locks; decisions need none
            fcntl.flock(file, fcntl.LOCK_EX)
        yield


def _recall(cache: Path) -> _Published:
    """What was published, unless another version of labgrader did it."""
    code = Path(reports.__file__).parent
    files = [Path(decisions.__file__), code / "overview.py", *code.glob("html/**/*.*")]
    program = digest(sorted(file_digest(file) for file in files if "__pycache__" not in file.parts))
    with suppress(OSError, ValidationError):
        published = _PUBLISHED.validate_json(cache.read_bytes())
        if published.program == program:
            return published
    return _Published(program)


def _write_pages(folder: ClassFolder, place: str, before: dict[str, _Page]) -> dict[str, _Page]:
    run = folder.run
    standing = folder.decisions.standing()
    pages = {}
    for name in folder.finished():
        own = standing.get(name, {})
        made = [(d.check, d.number, d.when, d.verdict, d.points, d.why) for d in own.values()]
        inputs = digest(file_digest(folder.result_path(name)), made, run.title)
        path = folder.page_path(name)
        if name in before and before[name].inputs == inputs and path.exists():
            pages[name] = before[name]
            continue
        result = decisions.apply(folder.computed(name), own)
        page = html.submission_page(result, run.title or run.lab, run.submissions[name])
        write_atomically(path, page)
        sources = digest([(source.task, source.sha256) for source in result.sources])
        pages[name] = _Page(inputs, place, sources, Row.of(result))
    return pages
