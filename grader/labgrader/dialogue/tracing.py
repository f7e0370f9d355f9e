"""Finding by experiment the earlier move that a fault comes from.

By the rules, a reply depends on the state alone. So if a fault goes away when the same state is
reached by fewer moves, it comes from a move that was left out.
"""

from __future__ import annotations

import bisect
from collections.abc import Callable, Iterable, Mapping, Sequence

from labgrader.dialogue.faults import Fault, Moment, Sign
from labgrader.dialogue.following import Course
from labgrader.dialogue.games import Game
from labgrader.dialogue.rulebook import Rulebook
from labgrader.dialogue.steps import Move, State
from labgrader.dialogue.transitions import GOES_ON, Transition

_MOST_TRACED = 6  # faults in one round
_MOST_STATES = 300


class Traces:
    """For each sign of a fault, the kinds of move that it has been seen to come from."""

    def __init__(self, book: Rulebook, held: Mapping[str, str]) -> None:
        self._book, self._held = book, held
        self._kinds: dict[Sign, set[str]] = {}
        self.own: set[Sign] = set()  # these need no spare move
        self._tried: set[Sign] = set()  # other draws left it open
        self._apart: set[str] = set()  # values that were wrong where another was rightly changed
        self._shared: set[str] = set()  # values that were wrong together with another view

    @property
    def parts(self) -> set[str]:
        """Those that are known to be at fault."""
        each = (
            {aspect} if self.is_values_own(aspect) else k for (aspect, _), k in self._kinds.items()
        )
        return set().union(*each)

    def source_of(self, sign: Sign, seen: Moment) -> Moment | None:
        """The latest earlier step that explains a fault, if any does."""
        kinds = self._kinds.get(sign, ())
        earlier = (seen._replace(at=at) for at in range(seen.at - 1, 0, -1) if kinds)
        return next((moment for moment in earlier if moment.kind in kinds), None)

    def is_values_own(self, name: str) -> bool:
        """Whether a value is kept apart from the state, since the moves that upset it do no other
        harm: they are those of several checks, or the other views are right."""
        book, held = self._book, self._held
        kinds = set().union(*(each for sign, each in self._kinds.items() if sign[0] == name))
        alone = all(sign[0] == name for sign, each in self._kinds.items() if each & kinds)
        if not (alone and name in held and name in book.samples.keys() - book.carried):
            return False
        unseen = book.views > book.kinds_showing[name] or name in self._apart
        unseen &= name not in self._shared
        unseen &= kinds.isdisjoint(book.refusals) and name in book.worked_out
        unseen |= any(aspect == name for aspect, _ in self.own)  # it is wrong in any case
        return unseen or len({held.get(kind) for kind in kinds}) > 1

    def extend(
        self,
        faults: Iterable[Fault],
        replay: Callable[[Sequence[Move], int], Game],
        read: Callable[[Game], tuple[Course, list[Fault]]],
    ) -> list[Game] | None:
        """Trace the shortest faults. Returns the games in which one stayed, or None if no fault
        was left to trace."""
        games, tries, known = list[Game](), 0, len(self.own)
        for fault in sorted(faults, key=lambda each: (not each.firm, each.proved_at)):
            if fault.sign in self.own | self._tried or self.source_of(fault.sign, fault.seen):
                continue
            trial = _Shortcuts(fault, replay, read)
            if len(trial.paths[-1]) == len(trial.paths) - 1:
                self.own.add(fault.sign)  # no move can be spared
                continue
            if trial.cures(len(trial.paths) - 1):
                at = bisect.bisect_left(range(len(trial.paths) - 1), True, key=trial.cures)
                later = [fault.seen._replace(at=n).kind for n in range(at, fault.seen.at)]
                kind = next((each for each in later if each not in self._book.views), later[0])
                self._kinds.setdefault(fault.sign, set()).add(kind)
                self._shared.update(fault.aspect for s in fault.seen.other_views if s.wrong)
                self._apart.update([fault.aspect] * bool(fault.seen.news - self._book.drawn))
                games += trial.with_other_refusal(kind) if kind in self._book.refusals else ()
            else:
                (self.own if trial.stayed else self._tried).add(fault.sign)
                games += trial.games
            if (tries := tries + 1) == _MOST_TRACED:
                break
        return games if tries or len(self.own) > known else None


class _Shortcuts:
    """A faulty game, played again with a shorter way to the state after one of its moves."""

    def __init__(
        self,
        fault: Fault,
        replay: Callable[[Sequence[Move], int], Game],
        read: Callable[[Game], tuple[Course, list[Fault]]],
    ) -> None:
        self._fault, self._replay, self._read = fault, replay, read
        game, course, seen = fault.seen
        self._moves = game.moves[: fault.proved_at]
        self.paths = _shortest_paths(course.book, course.steps[: max(seen, 1)])
        self.games: list[Game] = []
        self.stayed = False  # the fault was seen in the latest of them

    def cures(self, at: int) -> bool:
        if len(self.paths[at]) == at:
            return False
        moves = [*self.paths[at], *self._moves[at:]]
        self.games.append(game := self._replay(moves, self._fault.seen.game.evidence.draw))
        due = self._fault.seen.at - at + len(self.paths[at])
        course, faults = self._read(game)
        self.stayed = any(fault.seen.at >= due for fault in faults)
        # With other draws the faulty outcome may not have come at all.
        steps = [step for step in course.steps[due : due + 1] if not step.spoilt]
        came = any(step.kind == self._fault.seen.kind for step in steps)
        if came and self._fault.aspect == GOES_ON:  # else it might pass for a new game
            came = steps[0].exchange.leaves or not steps[0].exchange.status.waiting
        return came and not self.stayed

    def with_other_refusal(self, kind: str) -> list[Game]:
        """The game with another kind of bad move for this one, to see if that does the same."""
        game, course, seen = self._fault.seen
        book, moves = course.book, list[Move]()
        if course.strayed:
            return []  # the rules need not cover its states
        for step in course.steps[1:seen]:
            state = step.edges[0].state
            kinds = {move: book.step(state, move)[0].kind for move in book.moves(state)}
            others = [move for move in kinds if kinds[move] in book.refusals - {kind}]
            moves += others[:1] if step.kind == kind else [step.exchange.move]
        return [self._replay([*moves, *self._moves[seen - 1 :]], game.evidence.draw)]


def _shortest_paths(book: Rulebook, steps: Sequence[Transition]) -> list[tuple[Move, ...]]:
    """For each step, the fewest of the moves so far that lead to the same state."""
    state = book.starts[0].state
    paths: dict[State, tuple[Move, ...]] = {state: ()}
    found: list[tuple[Move, ...]] = [()]
    for step in steps[1:]:
        move = step.exchange.move
        if not book.is_determined:  # other moves would bring other draws
            found.append(found[-1] + (move,) * (step.kind not in book.refusals | book.views))
            continue
        for before, path in list(paths.items()):
            if before == state or len(paths) < _MOST_STATES:
                for then in book.step(before, move)[:1]:
                    if not then.over and len(paths.get(then.state, steps)) > len(path) + 1:
                        paths[then.state] = (*path, move)
        state = next((then.state for then in book.step(state, move)), state)
        found.append(paths.setdefault(state, (*found[-1], move)))
    return found
