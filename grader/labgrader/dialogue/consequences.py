"""Leaving out the faults that only follow from one that is known."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Collection, Sequence

from labgrader.dialogue.faults import Fault
from labgrader.dialogue.following import Course
from labgrader.dialogue.transitions import ASKS_OTHER


def without_consequences(faults: Sequence[Fault], courses: Sequence[Course]) -> list[Fault]:
    book, firm = courses[0].book, [fault for fault in faults if fault.firm]
    wrong_values = {fault.aspect for fault in firm if fault.aspect in book.samples}
    upsetting = {fault.part for fault in firm if fault.aspect in wrong_values} & {*book.kinds}
    upsetting |= {fault.part for fault in firm if fault.aspect == ASKS_OTHER}
    upsetting |= {f.seen.kind for f in firm if f.part in book.carried and book.heads}
    upsetting |= {f.part for f in firm if f.compared and f.compared.kind in book.refusals}
    taken = book.refusals.intersection(f.part for f in firm if f.aspect or f.compared)
    shown = (f for f in firm if f.aspect in wrong_values and f.seen.kind not in book.refusals)
    wrong_moves = {fault.seen.step.exchange.move for fault in shown if book.is_determined}
    counts = Counter(fault.part for fault in faults)
    met = Counter(course.steps[-1].kind for course in courses)

    def follows(fault: Fault) -> bool:
        if not fault.firm and fault.aspect in wrong_values:
            return True  # no review is needed where a wrong value was not found
        if fault.part not in book.refusals and _comes_right_after(fault, taken):
            return True
        others = upsetting - {fault.part}
        if fault.part not in book.endings or fault.aspect in book.samples:
            return _is_worded_after(fault, others)
        move = fault.seen.step.exchange.move
        choice = book.choice_of(move)
        alike = any(choice in book.choices_of.get(kind, ()) for kind in others)
        rare = 3 * counts[fault.part] <= met[fault.part]
        hidden = move in wrong_moves or (alike and (choice is not None or rare))
        return hidden or _is_worded_after(fault, others)

    kept = [fault for fault in faults if not follows(fault)]
    return kept if any(fault.firm for fault in kept) else list(faults)  # none may excuse itself


def _comes_right_after(fault: Fault, kinds: Collection[str]) -> bool:
    """Whether no reply has shown the state between one of the kinds and the fault."""
    _, course, at = fault.seen
    unseen = itertools.takewhile(lambda step: not step.confirms, course.steps[:at][::-1])
    return bool(course.book.carried) and any(step.kind in kinds for step in unseen)


def _is_worded_after(fault: Fault, kinds: Collection[str]) -> bool:
    """Whether a wrong wording or refusal follows one of the kinds before the state is seen."""
    _, course, at = fault.seen
    unseen = itertools.takewhile(lambda step: not course.reveals(step), course.steps[:at][::-1])
    plain = not fault.aspect or fault.part in course.book.refusals
    return plain and any(step.kind in kinds for step in unseen)
