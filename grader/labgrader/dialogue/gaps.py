"""Replies in which a value is due, but was not found."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from labgrader.dialogue.blame import Blame
from labgrader.dialogue.faults import Fault, Moment, either, is_in_doubt, stretches
from labgrader.dialogue.following import Course
from labgrader.dialogue.games import Game
from labgrader.dialogue.layout import same
from labgrader.dialogue.rulebook import Rulebook
from labgrader.dialogue.rules import BLANK, Board
from labgrader.dialogue.screen import number_slots
from labgrader.numerals import numbers_in

_DIGITS = re.compile(r"-?\d+")


def gaps_in(game: Game, course: Course) -> Iterator[tuple[str, Moment]]:
    """Each value that a reply should show and does not. Zero and nothing may go unsaid."""
    book = course.book
    for stretch in stretches(game, course):
        for moment in () if is_in_doubt(stretch) else stretch:
            step = moment.step
            for name in step.edges[0].then.values:
                due = step.due(name)
                if name in (
                    *book.rules.optional,
                    *course.ignored,
                    *course.layout.unread,
                    *step.readings,
                ):
                    continue
                if step.edges[0].then.over and isinstance(step.edges[0].then.values[name], Board):
                    continue
                if due and not any(map(_is_nothing, due)) and not _stands_somewhere(name, moment):
                    yield name, moment


def _is_nothing(value: object) -> bool:
    return set(value.cells) == {BLANK} if isinstance(value, Board) else not value


def _stands_somewhere(name: str, moment: Moment) -> bool:
    """Whether the one right value is in the reply, at a place not known to show something else."""
    layout, due = moment.course.layout, moment.step.due(name)
    if name not in layout.shapes or len(due) > 1:
        return False
    others = layout.others.get(name, ())
    return any(
        same(shown.value, *due) and slot.form != "marks" and shown.exact not in others
        for slot, shown in layout.all_slots(name, moment.text).items()
    )


class Gaps:
    """A value is surely not shown if two replies differ only in numbers that are something else."""

    def __init__(
        self, book: Rulebook, blame: Blame, games: Sequence[Game], courses: Sequence[Course]
    ) -> None:
        self._book, self._blame = book, blame
        self._alike: dict[tuple[str, str], list[Moment]] = {}
        for game, course in zip(games, courses, strict=True):
            for name, moment in gaps_in(game, course):
                if len(moment.step.due(name)) == 1:
                    self._alike.setdefault(_key(name, moment), []).append(moment)

    def faults(self, game: Game, course: Course) -> Iterator[Fault]:
        for name, moment in gaps_in(game, course):
            due = moment.step.due(name)
            alike = self._alike.get(_key(name, moment), []) if len(due) == 1 else []
            other = next((m for m in alike if m.step.due(name) != due), None)
            # What it drew may be plain from what it then shows, and a sum may be given in parts.
            firm = bool(other) and name not in self._book.drawn and not _in_parts(moment, *due)
            firm &= (
                not isinstance(next(iter(due)), Board) or other is None or other.text == moment.text
            )
            part = self._blame.part_of(moment, name)
            if firm:
                what, cause = f"it does not show `{name}`, which is {either(due)}.", "does not show"
            else:
                what = f"`{name}` should be {either(due)}, and was not found. Is it in the reply?"
                cause = "could not find"
            summary = f"{moment.occasion}, {what}"
            yield Fault(part, moment, summary, f"{cause} `{name}`", moment.at, firm, aspect=name)


def _key(name: str, moment: Moment) -> tuple[str, str]:
    return name, _DIGITS.sub("#", moment.text)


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
    scaled = [shown.value / 100 for shown in number_slots(moment.text).values()]
    return any(same(each, value) for each in (*sums, *scaled))
