"""All the faults that some games show, by one reading of them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from labgrader.dialogue.blame import Blame
from labgrader.dialogue.consequences import without_consequences
from labgrader.dialogue.faults import Fault
from labgrader.dialogue.following import Course, follow
from labgrader.dialogue.games import Game
from labgrader.dialogue.labels import Labels
from labgrader.dialogue.meaning import Meaning
from labgrader.dialogue.refusing import Refusals
from labgrader.dialogue.tracing import Traces


class Account:
    """The games as they read when some values are, or are not, believed."""

    def __init__(
        self,
        held: Mapping[str, str],
        games: Sequence[Game],
        courses: Sequence[Course],
        traces: Traces,
    ) -> None:
        self._book, self.courses, self.layout = courses[0].book, courses, courses[0].layout
        self._traces, refusals = traces, Refusals(self._book, games, courses)
        pairs = list(zip(games, courses, strict=True))
        worded = [(f, self._traced(f)) for pair in pairs for f in refusals.faults(*pair)]
        known = {traced.part for fault, traced in worded if fault.firm and fault.compared}
        blame = Blame(games, courses, held, known, traces, refusals.sound_steps)
        blamed = (fault.part for pair in pairs for fault in blame.faults(*pair) if fault.firm)
        self._taken = self._book.refusals.intersection([*known, *blamed])
        for course in courses:
            course.taken = self._taken
        self.meaning = Meaning(self._book, games, courses)
        self._finders = (refusals, blame, self.meaning, Labels())
        faults = [fault for game, course in pairs for fault in self._found(game, course)]
        self.faults = without_consequences(faults, courses)

    @property
    def wrong_values(self) -> frozenset[str]:
        return frozenset(f.part for f in self.faults if f.firm and f.part == f.aspect)

    def _found(self, game: Game, course: Course) -> Iterator[Fault]:
        return (self._traced(f) for finder in self._finders for f in finder.faults(game, course))

    def _traced(self, fault: Fault) -> Fault:
        source = not fault.aspect and self._traces.source_of(fault.sign, fault.seen)
        return fault.blamed_on(source) if source else fault

    def read(self, game: Game) -> tuple[Course, list[Fault]]:
        """The course and the faults of a further game."""
        like = self.courses[0]
        course = follow(self._book, like.layout, game, like.ignored)
        course.taken = self._taken
        return course, list(self._found(game, course))
