"""Each thing that a reply got right or wrong, with the moves that could be the reason."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from labgrader.dialogue.faults import Moment
from labgrader.dialogue.following import Course
from labgrader.dialogue.games import Game
from labgrader.dialogue.gaps import missing_in
from labgrader.dialogue.transitions import ENDS, GOES_ON, STOPPING, Transition


@dataclass(frozen=True, eq=False)
class Symptom:
    moment: Moment
    aspect: str  # a value, or one of the ways to stop wrongly
    wrong: bool
    missing: bool  # the value is due, and was not found
    spoilt: bool  # something went wrong earlier, and may have changed what is not shown
    cause: Moment  # the latest step that did more than show the state
    near: Mapping[str, Moment]  # by kind: the latest steps since this aspect was last seen
    far: Mapping[str, Moment]  # the same since the whole state was last seen

    @property
    def place(self) -> tuple[str, str]:
        return self.aspect, self.cause.kind


def symptoms_in(game: Game, course: Course) -> Iterator[Symptom]:
    book, misshown = course.book, set[str]()
    doing: list[Moment] = []
    seen: dict[str, int] = {}  # by aspect, how many of `doing` had been made
    revealed = 0
    for at, step in enumerate(course.steps):
        moment = Moment(game, course, at)
        doing += [moment] * (moment.kind not in book.views)
        missing = missing_in(moment)
        read = [name for name in step.readings if step.due(name) or name in step.wrong]
        far = _by_kind(doing[revealed:])
        for aspect in (*read, *missing, *_stops(step, book.carried)):
            wrong = aspect in step.wrong or aspect in missing
            near = _by_kind(doing[max(seen.get(aspect, 0), revealed) :])
            spoilt = step.spoilt or aspect in misshown
            yield Symptom(moment, aspect, wrong, aspect in missing, spoilt, doing[-1], near, far)
        seen.update(dict.fromkeys([*read, *(STOPPING if read else ())], len(doing)))
        misshown = misshown.union(step.wrong) - book.carried - book.drawn
        if course.reveals(step) and step.readings:
            revealed = len(doing)


def _by_kind(moments: Sequence[Moment]) -> dict[str, Moment]:
    return {moment.kind: moment for moment in moments if moment.at}


def _stops(step: Transition, carried: set[str]) -> list[str]:
    """The ways in which a step could have stopped wrongly. A wrong state explains its ending."""
    over = step.edges[0].then.over
    excused = {ENDS, GOES_ON} if carried.intersection(step.wrong) else {ENDS if over else GOES_ON}
    return sorted(STOPPING - excused)
