"""Replies in which a value is due, but was not found."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence

from labgrader.dialogue.faults import Moment, either, shown
from labgrader.dialogue.layout import is_named, same
from labgrader.dialogue.rules import BLANK, Board
from labgrader.dialogue.screen import number_slots, sentences, wordings
from labgrader.dialogue.texts import find_text
from labgrader.numerals import numbers_in

_MOST_TEXTS = 30
_ARTICLE = re.compile(r"\ban? \w", re.I)  # as in "takes a stone"


def missing_in(moment: Moment) -> list[str]:
    """The values that a reply should show and does not. Zero and nothing may go unsaid."""
    course, step = moment.course, moment.step
    then, excused = step.edges[0].then, {*course.layout.optional, *course.ignored, *step.readings}
    return [
        name
        for name, value in (() if course.upsets(step) else then.values.items())
        if name in course.book.samples
        and name not in excused
        and not (then.over and isinstance(value, Board))
        if step.due(name) and not any(map(_is_nothing, step.due(name)))
        if not _stands_somewhere(name, moment)
    ]


def _is_nothing(value: object) -> bool:
    return set(value.cells) == {BLANK} if isinstance(value, Board) else not value


def _stands_somewhere(name: str, moment: Moment) -> bool:
    """Whether a right value is in the reply, at a place not known to show something else."""
    layout, due = moment.course.layout, moment.step.due(name)
    if name not in layout.shapes or (len(due) > 1 and name not in layout.slots):
        return False
    if _named(name, moment) in due:
        return True
    opening = wordings(moment.game.exchanges[0].text)
    news = (each.text for each in sentences(moment.text) if each.wording not in opening)
    if due == {1} and name in layout.slots and any(map(_ARTICLE.search, news)):
        return True
    others = layout.others.get(name, ())
    return any(
        any(same(each.value, value) for value in due)
        and slot.form != "marks"
        and each.exact not in others
        for slot, each in layout.all_slots(name, moment.text).items()
    )


class Gaps:
    """A person must look, unless other numbers stand under the value's name, again and again."""

    def __init__(self, gaps: Sequence[tuple[str, Moment]], read: Collection[str]) -> None:
        """`read` are the values that were found in other replies."""
        self._misshown: dict[str, set[object]] = {}  # by name, what it should have been
        for name, moment in gaps:
            due = moment.step.due(name)
            open_to_it = name not in read or moment.step.edges[0].then.over
            open_to_it |= moment.kind in moment.course.book.views
            if len(due) == 1 and open_to_it and _named(name, moment) is not None:
                self._misshown.setdefault(name, set()).update(due)

    def describe(self, name: str, moment: Moment) -> tuple[str, str, bool]:
        """What is wrong, its cause, and whether that is certain."""
        due = moment.step.due(name)
        named = _named(name, moment)
        # What it drew may be plain from what it then shows, and a sum may be given in parts.
        sure = name not in moment.course.book.drawn and not any(_in_parts(moment, v) for v in due)
        again = len(due) == 1 and len(self._misshown.get(name, ())) > 1
        if named is not None and sure and (again or _is_absent_at_start(name, moment)):
            what = f"it showed {shown(named)} as `{name}`, where the rules allow {either(due)}."
            return what, f"wrong `{name}`", True
        what = f"`{name}` should be {either(due)}, and was not found. Is it in the reply?"
        return what, f"could not find `{name}`", False


def _is_absent_at_start(name: str, moment: Moment) -> bool:
    """Whether no number or row of marks in an opening is a value that is allowed."""
    due = () if moment.at or not moment.course.book.numbers(name) else moment.step.due(name)
    return bool(due) and all(each.value not in due for each in number_slots(moment.text).values())


def _named(name: str, moment: Moment) -> object:
    """The one number in a reply that has the value's name or words beside it; or the one text
    that the value can be. None if there is no such."""
    book = moment.course.book
    texts = [each for each in book.samples[name] if isinstance(each, str)][:_MOST_TEXTS]
    named: set[object] = {each for each in texts if find_text(moment.text, each) is not None}
    named -= {each for each in texts if each.casefold() in moment.move.casefold()}
    if book.numbers(name):
        slots, words = number_slots(moment.text).items(), book.words_for(name)
        named = {s.value for slot, s in slots if slot.form == "sentence" and is_named(words, slot)}
    return named.pop() if len(named) == 1 else None


def _in_parts(moment: Moment, value: object) -> bool:
    """Whether some of a reply's numbers add up to the value, as coins or as pairs of factors do."""
    if not isinstance(value, float):
        return False
    by_line = [numbers_in(line) for line in moment.text.split("\n")]
    rows = [row for row in by_line if len(row) > 1]
    flat = [number for row in by_line for number in row][:40]
    runs = [flat[a:b] for a in range(len(flat)) for b in range(a + 2, len(flat) + 1)]
    sums = [sum(row) for row in rows]
    sums += [
        sum(a * b for a, b in zip(r[::2], r[1::2], strict=True)) for r in runs if len(r) % 2 == 0
    ]
    sums += [row[0] * 100 + row[1] for row in rows] + [row[0] + row[1] / 100 for row in rows]
    scaled = [each.value / 100 for each in number_slots(moment.text).values()]
    return any(same(each, value) for each in (*sums, *scaled))
