"""Making a decision: checking it, seeing that no colleague came first, and writing it."""

from __future__ import annotations

import math
import os
from collections.abc import Collection, Sequence
from datetime import datetime, timedelta, timezone

from labgrader.errors import InputError
from labgrader.gradebook import questions
from labgrader.gradebook.actions import (
    GRADE,
    Action,
    Completion,
    DaysLate,
    Dismissal,
    Extension,
    Mark,
    Remark,
    Reset,
    Undo,
    WholeGrade,
)
from labgrader.gradebook.decisions import Decision, Seen
from labgrader.gradebook.folder import ClassFolder
from labgrader.gradebook.joining import grader_share, line_of
from labgrader.gradebook.standing import code_of
from labgrader.intake.dates import after, parse_extension, write_extension
from labgrader.reports.overview import number
from labgrader.results import QUESTION, Result, Verdict

_MOST_DAYS = 1000


class Conflict(InputError):
    """The case is no longer as it was shown. `decision` is the colleague's, if that is why."""

    def __init__(self, message: str, decision: Decision | None = None) -> None:
        super().__init__(message)
        self.decision = decision


def decide(
    folder: ClassFolder,
    name: str,
    *actions: Action,
    why: str = "",
    who: str,
    seen: str | None = None,
    also: Collection[str] = (),
) -> Decision:
    """Write one decision about `name` and those in `also`, and return it. Nothing is published.

    `seen` is the folder's stamp of `name` when it was shown. Without it, what stands is replaced.
    """
    names = [folder.find(each) for each in dict.fromkeys([name, *also])]
    paired = (action.other for action in actions if isinstance(action, Dismissal))
    names += [other for other in paired if other in folder.run.submissions]
    undone = [d for d in folder.history(names[0]) if any(a == Undo(decision=d.id) for a in actions)]
    if len(undone) < sum(isinstance(action, Undo) for action in actions):
        raise InputError(f"{names[0]} has no such decision to undo.")
    if waiting := folder.unfinished().intersection(names):
        raise InputError(
            f"{folder.path}: {min(waiting)} is not graded yet. Run `labgrader regrade`."
        )
    if seen is not None:
        _refuse_conflict(folder, names[0], actions, seen)
    states = {each: _state(folder, each) for each in names}
    shown = states[names[0]][1]
    if not why.strip() and any(_needs_reason(action, shown) for action in actions):
        raise InputError("Give your reason. Students read it in their feedback.")
    made = tuple(_checked(folder, shown, action) for action in actions)
    cases = {action.case for action in made}
    submissions = {key: Seen() for decision in undone for key in decision.submissions}
    for each, (computed, _) in states.items():
        shares = {c: round(grader_share(computed, c), 6) for c in cases if "/" in c or c == GRADE}
        submissions[folder.run.keys_of(each)[0]] = Seen(
            code=code_of(computed), shares=shares, attempt=folder.computed(each).attempt
        )
    known = folder.decisions.about(key for each in names for key in folder.run.keys_of(each))
    standing = [r for each in names for case in cases for r in folder.rulings(each).get(case, ())]
    now = datetime.now().astimezone()
    order = max([now, *(each.order + timedelta(microseconds=1) for each in known)])
    decision = Decision(
        id=f"{order.astimezone(timezone.utc):%Y%m%d-%H%M%S}-{os.urandom(4).hex()}",
        actions=made,
        why=why.strip(),
        who=who,
        when=now,
        order=order,
        submissions=submissions,
        replaces=tuple(dict.fromkeys(ruling.decision.id for ruling in standing)),
        reused=tuple(sorted(cases & folder.run.renames.keys())),
    )
    folder.decisions.add(decision)
    return decision


def _state(folder: ClassFolder, name: str) -> tuple[Result, Result]:
    """The attempt that counts: as the grader gave it, and with the decisions."""
    attempts = folder.computed_attempts(name)
    shown = folder.counted(attempts, folder.rulings(name))
    return next(each for each in attempts if each.attempt == shown.attempt), shown


def _refuse_conflict(folder: ClassFolder, name: str, actions: Sequence[Action], seen: str) -> None:
    code, *known = seen.split(".")
    if code != folder.stamp(name).partition(".")[0]:
        raise Conflict(f"Not saved: {name} has handed in other code since this was shown.")
    cases = {action.case.removeprefix(QUESTION) for action in actions}
    marks = any(isinstance(action, Mark | WholeGrade) for action in actions)
    for decision in reversed(folder.history(name)):
        theirs = {action.case.removeprefix(QUESTION) for action in decision.actions}
        if decision.id[-8:] not in known and (cases & theirs or (marks and GRADE in theirs)):
            reason = f" ({decision.why})" if decision.why else ""
            message = f"Not saved: {decision.who} has just decided {decision.describe()}{reason}."
            raise Conflict(message, decision)


def _needs_reason(action: Action, result: Result) -> bool:
    if isinstance(action, Mark):
        return not any(check.by_hand for check in result.checks if check.id == action.check)
    return not isinstance(action, Remark | Reset | Undo)


def _checked(folder: ClassFolder, result: Result, action: Action) -> Action:
    """The action with all that was left out filled in. Raises InputError if it cannot be done."""
    if isinstance(action, Mark):
        action = _mark(result, action)
        if action.check.startswith(QUESTION):
            action = questions.answer(action, folder.rulings(result.submission))
    due = folder.run.settings.due
    if isinstance(action, WholeGrade):
        return _whole(result, action)
    if isinstance(action, Remark):
        return _remark(result, action)
    if isinstance(action, DaysLate) and not 0 <= action.days <= _MOST_DAYS:
        raise InputError(f"Days late are from 0 to {_MOST_DAYS:,}, not {action.days}.")
    if isinstance(action, Extension):
        time = parse_extension(action.time, due)
        if not time or (due and isinstance(time, datetime) and time <= due):
            raise InputError(f"An extension of {action.time} gives no more time.")
        return Extension(time=write_extension(time))
    if isinstance(action, Completion) and action.until:
        time = parse_extension(action.until, due)
        now = datetime.now().astimezone(due.tzinfo if due else None).replace(microsecond=0)
        return Completion(until=write_extension(after(now, time)))
    return action


def _mark(result: Result, mark: Mark) -> Mark:
    check = next((check for check in result.checks if check.id == mark.check), None)
    if check is None:
        known = ", ".join(check.id for check in result.checks)
        raise InputError(f"{result.submission} has no check {mark.check}. Its checks are: {known}")
    if result.whole and not check.id.startswith(QUESTION):
        raise InputError(
            f"{result.submission} has a whole grade from {result.whole.who}, so no check counts. "
            "Change that, or undo it first."
        )
    if result.attempt == 0:
        raise InputError(f"{result.submission} has no hand-in, and can only get a whole grade.")
    points = mark.points
    if points is None:
        points = check.max_points if mark.verdict is Verdict.PASS else 0
    elif points and mark.verdict not in (Verdict.PASS, Verdict.FAIL):
        raise InputError("Points go only with pass or fail.")
    if not 0 <= points <= check.max_points:
        raise InputError(f"{check.id} gives 0 to {check.max_points:g} points, not {points:g}.")
    return mark.model_copy(update={"points": points, "out_of": check.max_points})


def _whole(result: Result, whole: WholeGrade) -> WholeGrade:
    points, passed, full = whole.points, whole.passed, result.max_score
    if points is None and passed is None:
        raise InputError("A whole grade needs points, or pass or fail.")
    if points is None:
        points = full if passed else 0
    elif whole.out_of:  # an earlier decision that is kept
        points *= full / whole.out_of
    most = sum(check.max_points for check in result.checks)
    if not (0 <= points <= most or math.isclose(points, most)):
        raise InputError(f"The lab gives 0 to {number(most)} points, not {points:g}.")
    if passed is None and result.scheme == "pass-fail":
        raise InputError("This lab is graded pass or fail. Say which.")
    return WholeGrade(points=points, passed=points > 0 if passed is None else passed, out_of=full)


def _remark(result: Result, remark: Remark) -> Remark:
    if not remark.text.strip():
        raise InputError("The comment is empty.")
    if (place := remark.location) is None:
        return remark
    text = line_of(result, place.path, place.line)
    if text is None:
        raise InputError(f"{result.submission} has no line {place.line} in {place.path}.")
    return remark.model_copy(update={"location": place.model_copy(update={"text": text})})
