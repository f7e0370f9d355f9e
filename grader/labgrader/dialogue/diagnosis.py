"""Finding the fewest parts of the rules that explain all that went wrong, so one fault fails one
check.

A suspect covers some symptoms: those of a value, those right after a kind of move, or those that
come later than one. It costs less the more of them are wrong. The cheapest suspects that cover
every wrong symptom are taken.
"""

from __future__ import annotations

import functools
import math
import operator
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from enum import Enum
from typing import NamedTuple

from labgrader.dialogue.faults import Moment
from labgrader.dialogue.rulebook import Rulebook
from labgrader.dialogue.symptoms import Symptom
from labgrader.dialogue.transitions import ENDS, GOES_ON, STOPPING

# Costs are logs of odds.
_NEW_CHECK = 5.0
_SAME_CHECK = 0.3
_CLEAN_PLACE = 0.7  # for a place that a suspect covers, and where nothing is wrong
_OUT_OF_THE_QUESTION = 1e9
_MOST_COMPARED = 200


class Reach(Enum):
    VALUE = 0.0
    DIRECT = 0.1
    NEAR = 3.0
    FAR = 6.0


_LATER = (Reach.NEAR, Reach.FAR)


class Suspect(NamedTuple):
    part: str
    reach: Reach


class Diagnosis:
    """`held` has the check for each part. `known` are at fault already."""

    def __init__(
        self,
        book: Rulebook,
        held: Mapping[str, str],
        symptoms: Sequence[Symptom],
        known: Collection[str] = (),
    ) -> None:
        self._book, self._held, self._known = book, held, known
        self._right = {s.place for s in symptoms if not s.wrong}
        clean = [s for s in symptoms if s.wrong and not s.spoilt and not s.missing]
        self._going_on = {s.aspect for s in clean if not _is_over(s)}
        self._wrong_moves = _wrong_moves(book, symptoms)
        self._ends_at_times = _ends_at_times(symptoms)
        self._apart = _apart_from_the_state(book, clean) | _never_right(symptoms)
        read = {s.aspect for s in symptoms if not s.missing}
        self._unread = {s.aspect for s in symptoms} - read
        own = {*STOPPING, *book.drawn, *self._apart}
        self._causes = {s.cause.kind for s in clean if s.aspect not in own}
        self._causes &= held.keys()
        self._clean = {s.aspect for s in clean}
        self._times_wrong = Counter(s.place for s in symptoms if s.wrong)
        aspects = {s.aspect for s in symptoms if s.wrong}
        # Sets of symptoms are the bits of numbers.
        self._covers: dict[Suspect, int] = defaultdict(int)
        self._places: dict[tuple[str, str], int] = defaultdict(int)
        self._wrong = 0
        counted = (s for s in symptoms if s.aspect in aspects and self._counts(s))
        for at, symptom in enumerate(counted):
            self._wrong |= symptom.wrong << at
            self._places[symptom.place] |= 1 << at
            for suspect in self._suspects(symptom):
                self._covers[suspect] |= 1 << at
        self._covers = {s: bits for s, bits in self._covers.items() if bits & self._wrong}
        explanations = map(self._complete, self._covers)
        self.suspects = min(explanations, key=lambda e: e[0], default=(0, list[Suspect]()))[1]

    def culprit(self, symptom: Symptom) -> tuple[str, Moment] | None:
        """The part that a wrong symptom counts against, and its step, unless it is excused."""
        if not self._counts(symptom):
            return None
        own = list(self._suspects(symptom))
        suspect = next((each for each in self.suspects if each in own), own[0])
        later = suspect.reach in _LATER
        return suspect.part, symptom.far[suspect.part] if later else symptom.cause

    def _counts(self, symptom: Symptom) -> bool:
        """False for what may only follow from a fault that is seen more plainly elsewhere."""
        if not symptom.wrong:
            return not symptom.spoilt
        if symptom.spoilt:
            apart = symptom.aspect not in self._clean and symptom.place not in self._right
            apart &= symptom.aspect not in (ENDS, GOES_ON)
            return apart and self._times_wrong[symptom.place] > 1
        if symptom.aspect in (ENDS, GOES_ON):
            step = symptom.moment.step
            return step.exchange.move not in self._wrong_moves or step.confirms
        final = symptom.aspect in self._book.samples.keys() - self._book.shown_in_play
        if final and GOES_ON in symptom.moment.step.wrong:
            return False  # it has not come to show that
        # A game's last move is like any other, but for its ending.
        return not (_is_over(symptom) and symptom.aspect in self._going_on)

    def _suspects(self, symptom: Symptom) -> Iterator[Suspect]:
        """First the part that it counts against if nothing else is known."""
        book, aspect, kind = self._book, symptom.aspect, symptom.cause.kind
        own = aspect in self._held and kind not in book.refusals and self._is_own(symptom)
        if aspect in self._unread:
            yield Suspect(aspect if aspect in self._held else kind, Reach.VALUE)
            return
        if aspect == ENDS:
            yield Suspect(self._ending_at_fault(symptom.cause), Reach.DIRECT)
        elif aspect in STOPPING or kind in book.refusals:
            yield Suspect(kind, Reach.DIRECT)
            viewed = symptom.moment.kind in book.views and aspect in self._held
            yield from [Suspect(aspect, Reach.VALUE)] * (viewed and symptom.missing)
        else:
            if aspect in self._held or kind not in self._held:
                yield Suspect(aspect, Reach.VALUE)
            if kind in self._held and not own:
                yield Suspect(kind, Reach.DIRECT)
        plain = aspect in STOPPING or aspect in book.drawn or own
        # A good move is suspected of a later fault if it is wrong at other times too, or if it
        # changes something that it does not show. Else it may only have set the scene.
        near: Collection[str] = self._causes.union(() if plain else book.quiet & self._held.keys())
        far: Collection[str] = self._causes if plain else self._held
        if own and aspect not in book.drawn:
            near = far = ()
        elif book.is_determined:
            far = ()  # `tracing` finds those
        for kind in symptom.far:
            if kind in symptom.near and (kind in near or kind in book.refusals):
                yield Suspect(kind, Reach.NEAR)
            if kind in far or kind in book.refusals:
                yield Suspect(kind, Reach.FAR)

    def _is_own(self, symptom: Symptom) -> bool:
        """Whether a value can only be wrong in itself, and not through what its move did."""
        book, aspect, moment = self._book, symptom.aspect, symptom.moment
        final = aspect not in book.shown_in_play
        if aspect in book.drawn or aspect in self._apart or (final and _is_over(symptom)):
            return True
        if len(book.starts) > 1 and moment.kind in book.rules.words and aspect not in book.carried:
            return True  # what the move found out is told in words, and judged by them
        others = moment.step.readings.keys() - {aspect, *moment.step.wrong} - book.drawn
        return aspect not in book.carried and bool(others) and moment.kind not in book.views

    def _ending_at_fault(self, moment: Moment) -> str:
        """For an end that came too early: the ending, unless the move was taken for another."""
        book, held, kind = self._book, self._held, moment.kind
        state, own = moment.step.edges[0].state, moment.step.exchange.move
        near = [e.then.kind for e in moment.step.allowed if e.then.over and e.then.kind in held]
        earned = sorted(book.earned.intersection(held))
        if kind in held and (kind in book.refusals or not earned or not moment.at):
            return kind
        if kind in held and not near:
            others = (t for m in book.moves(state) if m != own for t in book.step(state, m))
            mistaken = (
                own not in book.ending_moves
                and len(book.starts) == 1
                and any(t.over and t.kind in earned for t in others)
            )
            if mistaken or kind not in self._ends_at_times:
                return kind
        return next(iter([*near, *earned, *(k for k in book.endings if k in held)]), kind)

    def _complete(self, first: Suspect) -> tuple[float, list[Suspect]]:
        """The cost and the suspects, if after the first the cheapest for each fault is taken."""
        chosen, total, covered = [first], self._cost(first, [], 0), self._covers[first]
        while left := self._wrong & ~covered:
            costs = {s: self._cost(s, chosen, covered) for s, b in self._covers.items() if b & left}
            best = min(costs, key=lambda s: costs[s] / (self._covers[s] & left).bit_count())
            chosen, total, covered = (
                [*chosen, best],
                total + costs[best],
                covered | self._covers[best],
            )
        rest = functools.reduce(operator.or_, (self._covers[each] for each in chosen[1:]), 0)
        checks = [self._held.get(each.part, each.part) for each in chosen]
        needless = not self._wrong & ~rest and checks[0] not in checks[1:]
        return total + _OUT_OF_THE_QUESTION * needless, chosen

    def _cost(self, suspect: Suspect, chosen: Sequence[Suspect], covered: int) -> float:
        part, held = suspect.part, self._held
        at_fault = {held.get(each, each) for each in (*self._known, *(s.part for s in chosen))}
        again = held.get(part, part) in at_fault
        quiet = suspect.reach is Reach.NEAR and part in self._book.quiet
        if suspect.reach in _LATER and not (again or quiet or part in self._book.refusals):
            return _OUT_OF_THE_QUESTION
        eased = 0.2 if again else 0.3 if part in self._book.refusals else 1
        cost = (_SAME_CHECK if again else _NEW_CHECK) + suspect.reach.value * eased
        own = self._covers[suspect] & ~covered
        for bits in self._places.values():
            seen, wrong = (own & bits).bit_count(), (own & bits & self._wrong).bit_count()
            if wrong:
                cost += math.log((seen + 1) * math.comb(seen, wrong))
            elif seen:
                cost += _CLEAN_PLACE * (1 if suspect.reach is Reach.VALUE else 0.1)
        return cost


def _apart_from_the_state(book: Rulebook, wrong: Sequence[Symptom]) -> set[str]:
    """The values that go wrong by themselves, while the move that changed them did all else right.

    A part of the state that several kinds change is left to the kind.
    """
    seen = [each for each in wrong if book.changers.get(each.aspect, set()) <= {each.cause.kind}]
    balance = Counter[str]()
    for each in seen[:_MOST_COMPARED]:
        silent = 0 if each.moment.other_views else -1  # another view may have nothing new to show
        balance[each.aspect] += 2 if each.moment.news - book.drawn else silent
    alone = {aspect for aspect, count in balance.items() if count > 0}
    return alone - {s.aspect for s in seen if any(view.wrong for view in s.moment.other_views)}


def _never_right(symptoms: Sequence[Symptom]) -> set[str]:
    """The values of views that vary, but are wrong whenever there is something to show."""
    shown: dict[str, set[object]] = defaultdict(set)
    right = set()
    for each in symptoms:
        reading, book = each.moment.step.readings.get(each.aspect), each.moment.course.book
        if reading and reading.value and each.moment.kind in book.views:
            shown[each.aspect].add(reading.value)
        right.update([each.aspect] * bool(reading and reading.value and not each.wrong))
    return {name for name, values in shown.items() if len(values) > 2} - right


def _is_over(symptom: Symptom) -> bool:
    return symptom.moment.step.edges[0].then.over


def _wrong_moves(book: Rulebook, symptoms: Sequence[Symptom]) -> set[object]:
    """The moves after which the state is mostly wrong, if others get it right."""
    balance: dict[tuple[object, str], int] = defaultdict(int)
    for each in symptoms:
        state = each.aspect in book.carried and not (each.missing or each.spoilt)
        if state and each.cause.at and each.cause.kind not in book.refusals:
            balance[each.cause.step.exchange.move, each.aspect] += 2 if each.wrong else -1
    wrong = {move for (move, _), count in balance.items() if count > 0}
    return wrong if 2 * len(wrong) <= len({move for move, _ in balance}) else set()


def _ends_at_times(symptoms: Sequence[Symptom]) -> set[str]:
    """The kinds after which it mostly goes on, so that an early end is not their own doing."""
    balance: dict[str, int] = defaultdict(int)
    for each in symptoms:
        balance[each.cause.kind] += (1 if each.wrong else -3) * (each.aspect == ENDS)
    return {kind for kind, count in balance.items() if count < 0}
