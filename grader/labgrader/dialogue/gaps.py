"""Replies in which a value is due, but was not found."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from labgrader.dialogue.blame import Blame
from labgrader.dialogue.faults import Fault, Moment, either, is_in_doubt, shown, stretches
from labgrader.dialogue.following import Course
from labgrader.dialogue.games import Game
from labgrader.dialogue.layout import is_named, same
from labgrader.dialogue.rulebook import Rulebook
from labgrader.dialogue.rules import BLANK, Board
from labgrader.dialogue.screen import number_slots, sentences, wordings
from labgrader.numerals import numbers_in

_ARTICLE = re.compile(r"\ban? \w", re.I)  # as in "takes a stone"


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
    """Whether a right value is in the reply, at a place not known to show something else."""
    layout, due = moment.course.layout, moment.step.due(name)
    if name not in layout.shapes or (len(due) > 1 and name not in layout.slots):
        return False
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

    def __init__(
        self, book: Rulebook, blame: Blame, games: Sequence[Game], courses: Sequence[Course]
    ) -> None:
        self._book, self._blame = book, blame
        self._misshown: dict[str, set[object]] = {}  # by name, what it should have been
        for game, course in zip(games, courses, strict=True):
            for name, moment in gaps_in(game, course):
                due = moment.step.due(name)
                if len(due) == 1 and self._named(name, moment) is not None:
                    self._misshown.setdefault(name, set()).update(due)

    def _named(self, name: str, moment: Moment) -> float | None:
        """The one number in a reply that has the value's name or words beside it."""
        words, layout = self._book.words_for(name), moment.course.layout
        if not isinstance(self._book.samples.get(name, [None])[0], float) or name in layout.slots:
            return None
        slots = number_slots(moment.text).items()
        named = {s.value for slot, s in slots if slot.form == "sentence" and is_named(words, slot)}
        return named.pop() if len(named) == 1 else None

    def faults(self, game: Game, course: Course) -> Iterator[Fault]:
        for name, moment in gaps_in(game, course):
            what, cause, firm = self._describe(name, moment)
            part, summary = self._blame.part_of(moment, name), f"{moment.occasion}, {what}"
            yield Fault(part, moment, summary, f"{cause} `{name}`", moment.at, firm, aspect=name)

    def _describe(self, name: str, moment: Moment) -> tuple[str, str, bool]:
        """What is wrong, the beginning of its cause, and whether it is certain."""
        due = moment.step.due(name)
        value = next(iter(due))
        # What it drew may be plain from what it then shows, and a sum may be given in parts.
        if len(due) == 1 and name not in self._book.drawn and not _in_parts(moment, value):
            named = self._named(name, moment)
            if named is not None and len(self._misshown.get(name, ())) > 1:
                what = (
                    f"it showed {shown(named)} as `{name}`, where the rules allow {shown(value)}."
                )
                return what, "wrong", True
        what = f"`{name}` should be {either(due)}, and was not found. Is it in the reply?"
        return what, "could not find", False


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
