"""An attempt's lateness, once extensions, completions and days set by a person are counted."""

from __future__ import annotations

from dataclasses import replace
from datetime import datetime, timedelta, timezone

from labgrader.gradebook.actions import COMPLETION, EXTENSION, Completion, DaysLate, Extension
from labgrader.gradebook.manifest import RunSettings
from labgrader.gradebook.standing import Ruling, Standing
from labgrader.gradebook.upgrade import receipt_of
from labgrader.intake.dates import parse_deadline, parse_extension
from labgrader.intake.lateness import Terms
from labgrader.results import CompletionRequest, Result
from labgrader.text import plural

_NEVER = datetime(9000, 1, 1, tzinfo=timezone.utc)


def granted(rulings: Standing) -> list[timedelta | datetime]:
    """The extra time that people have decided on. It tells which commit is the hand-in."""
    return [*_extensions(rulings), *([_until(rulings) or _NEVER] if COMPLETION in rulings else [])]


def terms_of(result: Result, settings: RunSettings) -> Terms:
    """The deadline and the penalty of a hand-in, before people's decisions."""
    extensions = tuple(map(parse_extension, receipt_of(result).extensions))
    return Terms(settings.due, extensions, settings.late_penalty)


def with_lateness(
    result: Result, latest: Result, rulings: Standing, days: Ruling | None, settings: RunSettings
) -> Result:
    """`days` is the decision that sets this attempt's days late, if there is one."""
    receipt, late, notes = receipt_of(result), result.late, list[str]()
    terms = terms_of(latest, settings).extended(_extensions(rulings))
    if EXTENSION in rulings or result.attempt != latest.attempt:
        late = terms.lateness(result.handed_in, receipt.marked_late, receipt.seconds_late)
    notes += filter(None, [terms.note])
    request = None
    if COMPLETION in rulings:
        asked, until = rulings[COMPLETION], _until(rulings)
        if result.attempt > asked[0].seen.attempt and result.sources:
            allowed = replace(terms, due=until).extended([terms.due] if terms.due else [])
            late = allowed.lateness(result.handed_in) if until else None
            notes.append("This is a completion that was asked for.")
        if latest.attempt <= asked[-1].seen.attempt or not latest.sources:
            request = CompletionRequest(until=until, why=asked[-1].decision.why)
    if days and isinstance(days.action, DaysLate):
        late = terms.days_late(days.action.days)
        counted = f"{plural(days.action.days, 'day')} late" if late else "on time"
        notes = [f"It counts as {counted}: {days.decision.why}"]
    update = {"late": late, "deadline_note": " ".join(notes), "completion": request}
    return result.model_copy(update=update)


def _extensions(rulings: Standing) -> list[timedelta | datetime]:
    last = (ruling.action for ruling in rulings.get(EXTENSION, ())[-1:])
    return [parse_extension(action.time) for action in last if isinstance(action, Extension)]


def _until(rulings: Standing) -> datetime | None:
    action = rulings[COMPLETION][-1].action
    return parse_deadline(action.until) if isinstance(action, Completion) and action.until else None
