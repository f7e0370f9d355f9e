"""A submission's attempts: which one a new result is, which one counts, and how they differ."""

from __future__ import annotations

import difflib
import math
from collections.abc import Iterator, Sequence

from labgrader.gradebook.joining import grader_share
from labgrader.gradebook.questions import ATTEMPT, is_answered, question
from labgrader.gradebook.standing import Standing, code_of, same_code
from labgrader.gradebook.upgrade import receipt_of
from labgrader.reports.overview import Row, number
from labgrader.results import QUESTION, Kind, Result, Verdict
from labgrader.text import plural


def with_result(attempts: Sequence[Result], result: Result, next_number: int) -> list[Result]:
    """The attempts once `result` is among them.

    It replaces the last that came the same way (with the class, or by one `add`) if that is the
    same hand-in, and likewise the latest. Otherwise it is a new attempt.
    """
    kept, way = list(attempts), receipt_of(result).ways[0]
    for last in reversed([each for each in kept if way in receipt_of(each).ways]):
        if _is_same(last, result):
            return [_regraded(last, result) if each is last else each for each in kept]
        if not _is_unread(last):
            break
        kept.remove(last)
    if kept and _is_same(kept[-1], result) and _timing(kept[-1]) == _timing(result):
        return [*kept[:-1], _regraded(kept[-1], result)]
    kept = [each for each in kept if not _is_unread(each)]
    return [*kept, result.model_copy(update={"attempt": next_number})]


def _is_unread(result: Result) -> bool:
    """Nothing is known of it, so it is no attempt to keep."""
    errors = all(check.verdict is Verdict.ERROR for check in result.checks)
    return errors and not result.sources and not receipt_of(result).fingerprint


def _timing(result: Result) -> object:
    return result.handed_in, receipt_of(result).marked_late


def from_kept_source(old: Result, new: Result, lab_digest: str) -> Result:
    """An earlier attempt with the checks of `new`, which was graded from the source that it keeps.

    It is `old` if that gave an error. A fail that may come of a file that was not kept is a review.
    """
    if any(check.verdict is Verdict.ERROR for check in new.checks):
        return old
    was_lost = {
        check.id
        for check in old.checks
        if check.verdict is not Verdict.PASS and not check.is_pending
    }
    partial = {source.task for source in old.sources if not source.complete}
    checks = []
    for check in new.checks:
        is_new_loss = check.verdict in (Verdict.FAIL, Verdict.SKIPPED) and was_lost.isdisjoint(
            (check.id, *check.was)
        )
        if is_new_loss and check.task in partial:
            summary = f"Graded again without its data files, which are not kept: {check.summary}"
            doubt = {"verdict": Verdict.REVIEW, "points": 0, "summary": summary}
            check = check.model_copy(update=doubt)
        checks.append(check)
    receipt = receipt_of(_regraded(old, old)).model_copy(update={"lab_digest": lab_digest})
    return old.model_copy(
        update={"checks": tuple(checks), "scheme": new.scheme, "receipt": receipt}
    )


def _regraded(old: Result, new: Result) -> Result:
    """`new` as the attempt that `old` was."""
    before = receipt_of(old).before
    if old.receipt is None:
        code = code_of(old)
        before = {c.id: (code[c.task], grader_share(old, c.id)) for c in old.checks}
    then, now = receipt_of(old), receipt_of(new)
    ways, upload = tuple(sorted({*then.ways, *now.ways})), now.upload or then.upload
    receipt = now.model_copy(update={"before": before, "ways": ways, "upload": upload})
    return new.model_copy(update={"attempt": old.attempt, "receipt": receipt})


def _is_same(old: Result, new: Result) -> bool:
    then, now = receipt_of(old), receipt_of(new)
    if old.receipt is None:  # it has only the hash that format 1 had
        hashes = ({source.task: source.sha256 for source in each.sources} for each in (old, new))
        return same_code(*hashes)
    if then.upload != now.upload and now.marked_late != then.marked_late:
        return False  # the same files, sent again after the deadline
    code = code_of(old)
    if then.lab_digest != now.lab_digest:  # the lab may now find files that it did not before
        found = {source.task for source in old.sources}
        code = {task: hash_ for task, hash_ in code.items() if task in found}
        if not code:
            return then.fingerprint == now.fingerprint or not now.fingerprint
    elif [source.project for source in old.sources] != [source.project for source in new.sources]:
        return False
    return same_code(code, code_of(new))


def _texts(result: Result) -> dict[str, str]:
    return {path: text for source in result.sources for path, text in source.files.items()}


def best(attempts: Sequence[Result], rulings: Standing) -> Result:
    """The best of the joined attempts; or an open one, as long as it could become the best."""
    latest = attempts[-1]
    if any(check.id.startswith(QUESTION) for check in latest.checks):
        return latest
    attempts = [each for each in attempts if each is latest or not _is_past_deadline(each)]
    digest = receipt_of(latest).lab_digest
    outdated = [each for each in attempts if each.sources and receipt_of(each).lab_digest != digest]
    current = [each for each in attempts if all(each is not other for other in outdated)]
    chosen = max(current, key=_promise)
    row = Row.of(chosen)
    is_full = row.passed if row.pass_fail else row.points >= row.max_score
    if not outdated or (is_full and _promise(chosen) >= max(map(_promise, outdated))):
        return chosen
    if is_answered(ATTEMPT, chosen, rulings):
        return chosen
    grades = ", ".join(f"{each.attempt} ({number(Row.of(each).points)})" for each in outdated)
    asked = question(
        ATTEMPT,
        "an earlier attempt was graded by an older lab",
        f"The best attempt counts, and the lab has changed since attempt {grades} was graded. If "
        "`labgrader regrade` does not mend that, `labgrader add` it again or give a whole grade. "
        "Pass or fail leaves it out.",
    )
    return chosen.model_copy(update={"checks": (asked, *chosen.checks)})


def _is_past_deadline(result: Result) -> bool:
    """A late commit counts only where lateness has a price."""
    is_free = result.late is not None and not Row.of(result).penalty
    return is_free and any(source.commit for source in result.sources)


def _promise(result: Result) -> tuple[float, bool, int]:
    """The most that an attempt can come to; of equals, a settled one; of those, the latest."""
    row = Row.of(result)
    if row.pass_fail:
        open_ = (c for c in row.cells if c.kind is Kind.REQUIRED and not c.is_pending)
        can_pass = row.passed or (not row.whole and all(c.verdict is Verdict.PASS for c in open_))
        return float(can_pass), row.is_graded, result.attempt
    most = (row.score + row.pending) * (1 - row.penalty)
    return math.floor(most * 1e5 + 0.5), row.is_graded, result.attempt


def differences(old: Result, new: Result) -> Iterator[str]:
    """Sentences on what changed from one attempt to the next: verdicts, then files."""
    then = {check.id: check for check in old.checks}
    for check in new.checks:
        was = then.get(check.id)
        if was and not check.hidden and (was.verdict, was.points) != (check.verdict, check.points):
            before, after = (f"{c.verdict.value} ({number(c.points)})" for c in (was, check))
            yield f"{check.id} went from {before} to {after}."
    texts, later = _texts(old), _texts(new)
    for path in sorted(texts.keys() | later.keys()):
        if path not in texts or path not in later:
            yield f"{path} is {'new' if path in later else 'gone'}."
        elif texts[path] != later[path]:
            lines = texts[path].splitlines(), later[path].splitlines()
            signs = [line[0] for line in difflib.unified_diff(*lines, n=0)][2:]
            yield f"{path}: {plural(signs.count('+'), 'line')} added, {signs.count('-')} removed."
