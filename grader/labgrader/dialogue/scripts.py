"""Moves that put one choice of a menu to the test: no other choice would get the same replies."""

from __future__ import annotations

import functools
import itertools
from collections import deque
from collections.abc import Iterator
from typing import Any, NamedTuple

from labgrader.dialogue.rulebook import Rulebook
from labgrader.dialogue.rules import Then
from labgrader.dialogue.steps import Edge, Head, Move, State, parts_of

_MOST_STATES = 150  # searched for one script
_MOST_SEQUELS = 6
_SMALL = 10  # a smaller number stands in many replies by chance

Step = tuple[Move, Edge]
Prefix = tuple[Any, ...]  # the choices that a move begins with, or a whole move


class MoveScript(NamedTuple):
    before: tuple[Move, ...]  # leads to where the choice can be made
    steps: tuple[Step, ...]  # the choice, and what shows its effect
    further: tuple[Step, ...] = ()  # the same choice with another rest, if it has one
    telling: bool = True  # else the replies prove nothing

    @property
    def move(self) -> Move:
        return self.steps[0][0]


class Scripts:
    """`found` are the choices that can be typed so far."""

    def __init__(self, book: Rulebook, found: frozenset[Prefix]) -> None:
        self._book, self._found = book, found | {()}
        self.script = functools.cache(self._script)

    def _script(self, prefix: Prefix) -> MoveScript | None:
        """The shortest that tells; else the shortest. None if the choice cannot be reached."""
        best: tuple[int, MoveScript] | None = None
        for before, state in self._places():
            for step in self._good(state, prefix):
                for sequel in self._sequels(step[1].then, prefix):
                    proof = self._proof(state, (step, *sequel))
                    if not best or proof > best[0]:
                        steps = (step, *sequel)
                        best = (
                            proof,
                            MoveScript(before, steps, self._further(steps, prefix), proof > 0),
                        )
                    if proof == 2:
                        return best[1]
        return best[1] if best else None

    def _places(self) -> Iterator[tuple[tuple[Move, ...], State]]:
        """The states that known moves lead to, the nearest first."""
        start = self._book.starts[0].state
        queue, seen = deque([(tuple[Move, ...](), start)]), {start}
        while queue:
            before, state = queue.popleft()
            yield before, state
            for move, (_, then) in self._good(state):
                if not then.over and then.state not in seen and len(seen) < _MOST_STATES:
                    seen.add(then.state)
                    queue.append(((*before, move), then.state))

    def _good(self, state: State, prefix: Prefix | None = None) -> Iterator[Step]:
        """The good moves with one outcome that begin so; by default, those that can be typed."""
        book, steps = self._book, list[Step]()
        for move in book.moves(state):
            own = {book.head_of(move), parts_of(move)}
            if prefix in own if prefix else own & self._found:
                thens = book.step(state, move)
                if len({t.state for t in thens}) == 1 and thens[0].kind not in book.refusals:
                    steps.append((move, Edge(state, thens[0])))
        # Faults are likeliest at a limit, where they would hide the right key.
        return iter(sorted(steps, key=lambda step: 0 in parts_of(step[0])))

    def _sequels(self, then: Then, prefix: Prefix) -> Iterator[tuple[Step, ...]]:
        """Nothing; each next move that shows something; the same choice again, and such a move."""
        yield ()
        yield from ((step,) for step in self._showing(then, prefix))
        for again in itertools.islice(self._good(then.state, prefix), 0 if then.over else 1):
            yield from ((again, step) for step in self._showing(again[1].then, prefix)[:2])

    def _showing(self, then: Then, prefix: Prefix) -> list[Step]:
        """The next moves that show something, views first."""
        steps = [] if then.over else [*self._good(then.state), *self._good(then.state, prefix)]
        showing = [step for step in steps if step[1].then.values]
        showing.sort(key=lambda step: step[1].then.kind not in self._book.views)
        return showing[:_MOST_SEQUELS]

    def _further(self, steps: tuple[Step, ...], prefix: Prefix) -> tuple[Step, ...]:
        last, made = steps[-1][1].then, [move for move, _ in steps]
        others = () if last.over else self._good(last.state, prefix)
        for step in itertools.islice((each for each in others if each[0] not in made), 1):
            shown = (s for s in self._sequels(step[1].then, prefix) if s or step[1].then.values)
            return (step, *next(shown, ()))
        return ()

    def _proof(self, state: State, steps: tuple[Step, ...]) -> int:
        """2 if the replies tell the first move from every other, 1 if by small numbers, else 0."""
        book, moves = self._book, [move for move, _ in steps]
        thens, head = [edge.then for _, edge in steps], book.head_of(moves[0])
        typed = {part for move in moves for part in parts_of(move)}
        rest = parts_of(moves[0])[len(head) :]
        rivals = [self._shown(state, [None, *moves[1:]])]
        for other in book.moves(state):
            theirs = book.head_of(other)
            if theirs and other != moves[0] and parts_of(other)[len(theirs) :] == rest:
                later = [_with_head(book, move, head, theirs) for move in moves[1:]]
                rivals.append(self._shown(state, [other, *later]))
        own = {each for each in _shown_in(thens) if each[1] and each[1] not in typed}
        large = {each for each in own if not isinstance(each[1], float) or abs(each[1]) >= _SMALL}
        return sum(all(shown - rival for rival in rivals) for shown in (own, large))

    def _shown(self, state: State, moves: list[Move]) -> set[tuple[int, Any]]:
        """What some moves would show. None is a move that does nothing."""
        thens: list[Then] = []
        for move in moves:
            outcomes = [] if move is None else self._book.step(state, move)
            thens.append(outcomes[0] if outcomes else Then(state))
            if thens[-1].over:
                break
            state = thens[-1].state
        return _shown_in(thens)


def _with_head(book: Rulebook, move: Move, old: Head, new: Head) -> Move:
    """The move that is made if the keys for one choice are really those of another."""
    parts = (*new, *parts_of(move)[len(old) :])
    return move if book.head_of(move) != old else parts if parts[1:] else parts[0]


def _shown_in(thens: list[Then]) -> set[tuple[int, Any]]:
    """Each value with the number of its reply. An ending counts as a value."""
    shown = {(at, value) for at, then in enumerate(thens) for value in then.values.values()}
    return shown | {(at, "over") for at, then in enumerate(thens) if then.over}


@functools.lru_cache(maxsize=64)
def scripts_of(book: Rulebook, found: frozenset[Prefix]) -> Scripts:
    return Scripts(book, found)


def can_navigate(book: Rulebook) -> bool:
    """Whether the rules have one start, and a menu that leaves nothing to chance."""
    return len(book.starts) == 1 and bool(book.heads) and book.is_sure
