"""What a teacher writes: the rules of a dialogue, with nothing about how a program words it."""

from __future__ import annotations

import sys
from collections.abc import Collection, Iterable, Mapping
from typing import Annotated, Any, ClassVar

from labgrader.spec.base import Lines, Spec
from labgrader.spec.settings import short_for
from labgrader.trials.judge import Judge
from labgrader.trials.trial import Trial

START = "start"  # the kind of an outcome of `start` that has no other
BLANK = "."


class Then:
    """One outcome that the rules allow: the next state, its kind, and the values to be shown.

    With `over`, the dialogue ends here. A value is a number, a text or a `Board`; None is left out.
    """

    __slots__ = ("kind", "line", "over", "state", "values")

    def __init__(self, state: Any, kind: str = "on", /, *, over: bool = False, **values: Any):
        self.state, self.kind, self.over = state, kind, bool(over)
        self.values = {name: value for name, value in values.items() if value is not None}
        self.line = sys._getframe(1).f_lineno  # for a message about this outcome

    def __repr__(self) -> str:
        values = "".join(f", {name}={value!r}" for name, value in self.values.items())
        return f"Then({self.state!r}, {self.kind!r}{', over=True' * self.over}{values})"


class Board:
    """Cells that a program may draw as it likes. `.`, `_`, `-`, a space or None is an empty one.

    Without `columns` it is one row, such as a word with letters left out.
    """

    __slots__ = ("cells", "columns")

    def __init__(self, cells: Iterable[object], columns: int = 0) -> None:
        empty = (None, "", " ", ".", "_", "-")
        self.cells = tuple(BLANK if cell in empty else str(cell).upper() for cell in cells)
        self.columns = columns or len(self.cells)
        if not self.cells or len(self.cells) % self.columns:
            raise ValueError(f"{len(self.cells)} cells do not fill rows of {self.columns}")

    @property
    def rows(self) -> int:
        return len(self.cells) // self.columns

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Board) and self.cells == other.cells

    def __hash__(self) -> int:
        return hash(self.cells)

    def __repr__(self) -> str:
        starts = range(0, len(self.cells), self.columns)
        return "/".join("".join(self.cells[at : at + self.columns]) for at in starts)


class Held(Spec):
    parts: Lines = ()
    """The kinds of outcome and the values that this check holds. A bare list is short for it."""
    varies: Lines = ()
    """Values that the program draws at random, or `start` for the state that it starts in."""
    draws: Lines = ()
    """As `varies`, but each value must be drawn anew each time, and from its whole range."""


class Rules:
    """The rules of a dialogue. A spec uses a subclass as a judge, by its name.

    A state is any value that can be a dictionary's key. A move is a number or a text to type, a
    choice of `menu`, or a tuple of those.
    """

    menu: ClassVar[Collection[str]] = ()  # choices for which each program has its own key
    questions: ClassVar[Mapping[str, object]] = {}  # asked before the first move, with the answers
    words: ClassVar[Mapping[str, str]] = {}  # that suggest a kind, choice or question, as `a|b|c`
    optional: ClassVar[Collection[str]] = ()  # values that need not be shown, but must be right
    must_say: ClassVar[Collection[str]] = ()  # refusals that need a message, in any words
    games: ClassVar[int] = 60  # the most that are played to reach every outcome

    as_judge: ClassVar[Judge]

    def start(self) -> Iterable[Any]:
        """Every state that it may start in: bare, or as a `Then` with values to be shown."""
        raise NotImplementedError("the rules need a method `start`")

    def moves(self, state: Any, /) -> Iterable[Any]:
        """The moves worth trying in a state, good and bad."""
        raise NotImplementedError("the rules need a method `moves`")

    def step(self, state: Any, move: Any, /) -> Iterable[Then]:
        """Every outcome that is allowed."""
        raise NotImplementedError("the rules need a method `step`")

    def spellings(self, move: Any, /) -> Iterable[Any]:
        """The ways in which programs may want a move typed, in the same order for every move."""
        return [move]

    def __init_subclass__(cls) -> None:
        def follows(trial: Trial, held: Annotated[Held, short_for("parts", Held | Lines)]) -> None:
            from labgrader.dialogue.verdicts import judge_by_rules  # which imports this module

            judge_by_rules(trial, cls, held)

        follows.__doc__ = cls.__doc__ or "The dialogue follows these rules."
        cls.as_judge = Judge(follows, reads_other_checks=True)
