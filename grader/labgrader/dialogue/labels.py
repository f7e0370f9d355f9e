"""Two values that a program shows under each other's labels."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

from labgrader.dialogue.faults import Fault, Moment, shown
from labgrader.dialogue.following import Course
from labgrader.dialogue.games import Game
from labgrader.dialogue.layout import Layout, is_named, worded
from labgrader.dialogue.prompts import mentions
from labgrader.dialogue.rulebook import Rulebook
from labgrader.dialogue.screen import Slot


def pairs_in(book: Rulebook, layout: Layout) -> Iterator[tuple[str, str]]:
    """The located values that are always shown together, and so could be mixed up."""
    for one, other in itertools.combinations(sorted(layout.slots), 2):
        if book.kinds_showing[one] == book.kinds_showing[other]:
            yield one, other


def crossed_in(book: Rulebook, layout: Layout) -> list[tuple[str, str]]:
    """The pairs in which each value's main slot has the other's words beside it."""
    return [
        pair
        for pair in pairs_in(book, layout)
        if _are_crossed(*((book.words_for(name), layout.main_slot(name)) for name in pair))
    ]


def _are_crossed(one: tuple[str, Slot], other: tuple[str, Slot]) -> bool:
    (words, slot), (theirs, their_slot) = one, other
    if not (is_named(theirs, slot) and is_named(words, their_slot)):
        return False
    if slot.place[0] != their_slot.place[0]:
        return not is_named(words, slot) and not is_named(theirs, their_slot)
    found = [mentions(slot.place[0], worded(each)) for each in (words, theirs)]
    if any(len(each) != 1 for each in found):
        return False
    return (found[0][0].start() < found[1][0].start()) != (slot.place[1:3] < their_slot.place[1:3])


class Labels:
    def faults(self, game: Game, course: Course) -> Iterator[Fault]:
        """A fault for both values, at the first reply in which the two differ."""
        for pair in crossed_in(course.book, course.layout):
            for at, step in enumerate(course.steps):
                values = [step.readings[name].value for name in pair if name in step.readings]
                if len(set(values)) == 2 and not step.wrong:
                    moment = Moment(game, course, at)
                    summary = (
                        f"{moment.occasion}, `{pair[0]}` is {shown(values[0])} and `{pair[1]}` is "
                        f"{shown(values[1])}, but it showed each under the other's label."
                    )
                    cause = "swaps `{}` and `{}`".format(*pair)
                    last = len(course.steps) - 1 if len(course.book.starts) > 1 else at
                    yield from (Fault(name, moment, summary, cause, last) for name in pair)
                    break
