"""What a run, or a decision at the command line, ends by saying."""

from __future__ import annotations

import shlex
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from labgrader.gradebook.changes import DECISION, GradeChange
from labgrader.gradebook.manifest import RunSettings
from labgrader.gradebook.publishing import Publisher
from labgrader.intake.dates import show
from labgrader.intake.names import some
from labgrader.reports.csv_grades import absences
from labgrader.reports.overview import Overview, Row, lateness, number
from labgrader.text import plural

_MOST_SHOWN = 5
_MOST_NOTICES = 12
_MOST_CHANGES = 100
_LONGEST_LINE = 400


@dataclass(frozen=True)
class Finished:
    publisher: Publisher
    overview: Overview
    notices: tuple[str, ...]
    errors: Counter[str]  # submissions, by what an `error` of theirs says
    # Those that were graded, unless that was the whole class; and what is new in each's attempt.
    only: dict[str, tuple[str, ...]]


def closing(finished: Finished, out: Path) -> Iterator[str]:
    """The lines with which a run ends."""
    summary, is_whole = finished.publisher.summary(finished.overview), not finished.only
    counts = f"{summary.graded:,} graded, {summary.pending:,} pending review"
    counts += f", {summary.ungraded:,} not graded"
    yield counts + (f", {summary.missing:,} not handed in." if summary.missing else ".")
    partners = [
        f"{student.name} has no hand-in, but {row.name} is from their group, {student.group}."
        for student, _, row in absences(finished.overview)
        if row and (is_whole or row.name in finished.only)
    ]
    yield from _section("Notices", finished.notices, _MOST_NOTICES)
    yield from _section("Partners (with --whole-group, a hand-in counts for them too)", partners)
    yield from _section(
        "Errors (these cost no student any points)",
        [f"{count:>4,}  {why}" for why, count in finished.errors.most_common()],
    )
    if is_whole:
        faults = [f"{len(c.submissions):>4,}  {c.check}: {c.cause}" for c in summary.causes]
        yield from _section("Commonest faults", faults)
        yield from _section("Warnings", summary.warnings)
    for name, news in finished.only.items():
        yield from _section(f"{name}, since the attempt before", news, _MOST_NOTICES)
    yield from changed_grades(finished.publisher.untold, out)
    yield ""
    changed = {change.name for change in finished.publisher.untold}
    yield from (
        grade_line(r) for r in finished.overview.rows if r.name in {*finished.only} - changed
    )
    if summary.similar_pairs is not None:
        yield f"Similarity: {plural(summary.similar_pairs, 'pair')} to look at in the report."
    yield f"Report: {out / 'report.html'}"
    place = shlex.quote(str(out))
    if finished.errors:
        yield f"Next: mend the errors and regrade, or `labgrader review {place}`"
    elif summary.open_cases:
        yield f"Next: labgrader review {place}, or in a browser, labgrader serve {place}"
    else:
        yield f"Next: labgrader export {place} --to csv|canvas|moodle|feedback --out FILE"


def changed_grades(changes: Sequence[GradeChange], out: Path) -> Iterator[str]:
    """Each change on a line. Many open cases that people have settled share one."""
    settled = [c for c in changes if c.before == "pending" and c.why.startswith(DECISION)]
    settled = settled if len(settled) > _MOST_SHOWN else []
    listed = sorted(set(changes) - set(settled), key=changes.index) if settled else list(changes)
    if changes:
        yield "\nChanged grades:"
    yield from (f"  {change}" for change in listed[-_MOST_CHANGES:])
    if len(listed) > _MOST_CHANGES:
        yield f"  and {len(listed) - _MOST_CHANGES:,} more, in {out / 'changes.csv'}"
    if settled:
        names = some([change.name for change in settled])
        yield f"  Pending, and since settled by a decision: {names}. See {out / 'changes.csv'}"


def grade_line(row: Row) -> str:
    less = f" ({number(row.score)} less {number(100 * row.penalty)}%: {lateness(row.late)})"
    grade = row.grade + less * bool(row.penalty) if row.grade else row.held_by
    return f"Grade of {row.name}: {grade}"


def changed_settings(old: RunSettings, new: RunSettings) -> list[str]:
    """A notice that names each option that is not as in the last run; none if all are."""
    if not old.lab:
        return []
    then, now = _flags(old.moved_to(Path(new.home))), _flags(new)
    changes = [
        f"{flag} was {then.get(flag, 'not given')}, and is now {now.get(flag, 'not given')}"
        for flag in then | now
        if then.get(flag) != now.get(flag)
    ]
    if not changes:
        return []
    return [f"Not as in the last run: {'; '.join(changes)}."]


def _flags(settings: RunSettings) -> dict[str, str]:
    flags = {
        "--task": ", ".join(settings.tasks),
        "--seed": "" if settings.seed is None else str(settings.seed),
        "--roster": settings.roster,
        "--deadline": show(settings.due) if settings.due else "",
        "--late-penalty": f"{100 * settings.late_penalty:g}%" if settings.late_penalty else "",
        **{f"--extension for {who}": time for who, time in settings.extensions.items()},
        "--commit": "latest" if settings.commit == "latest" else "",
        "--attempts": settings.attempts or "",
        "--whole-group": "given" if settings.whole_group else "",
        "--similarity": "given" if settings.similarity else "",
        "--earlier": ", ".join(settings.earlier),
    }
    return {flag: value for flag, value in flags.items() if value}


def _section(title: str, lines: Sequence[str], most: int = _MOST_SHOWN) -> Iterator[str]:
    if lines:
        yield f"\n{title}:"
    for line in lines[:most]:
        cut = "..." if len(line) > _LONGEST_LINE else ""
        yield "  " + line[:_LONGEST_LINE].replace("\n", " ") + cut
    if lines[most:]:
        yield f"  and {len(lines) - most:,} more, in the report and grades.csv"
