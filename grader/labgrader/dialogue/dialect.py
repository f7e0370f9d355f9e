"""How one program wants its input."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from labgrader.dialogue.guard import call
from labgrader.dialogue.reach import Route
from labgrader.dialogue.rulebook import Rulebook
from labgrader.dialogue.steps import Head, Move, parts_of


class Entry(NamedTuple):
    """What to type for the moves that begin alike."""

    keys: tuple[str, ...]
    joiner: str = "\n"  # between the keys, and before the rest of the move
    between: str = "\n"  # the parts of that rest
    spelling: int = 0
    whole: bool = False  # the keys stand for the rest too


class Offer(NamedTuple):
    """Where a game first met some choices."""

    moves: tuple[Move, ...]
    draw: int
    texts: tuple[str, ...]  # the latest reply, and the opening


@dataclass
class Dialect:
    """A guess at how a program wants its input. The rest is filled in by playing."""

    route: Route
    spelling: int = 0
    joiner: str = "\n"  # between the parts of a move
    asides: dict[str, str] = field(default_factory=dict)  # answers, by prompt
    guesses_asides: bool = False  # they were given to it, and not read from the prompts
    guess_taken: bool | None = None  # whether such an answer was taken, each time that it was given
    # Found by trying the menu: by the choices that a move begins with, or by the whole move.
    entries: dict[tuple[Any, ...], Entry] = field(default_factory=dict)
    unfound: frozenset[Head] = frozenset()  # these choices are not made
    exits: dict[str, str] = field(default_factory=dict)  # by prompt, what leads back to the menu
    known: set[Head] = field(default_factory=set)  # by the menu's words, or by what they do
    keys: dict[str, str] = field(default_factory=dict)  # for choices that have no entry
    offers: dict[tuple[str, ...], Offer] = field(default_factory=dict)  # by those choices
    menus: set[str] = field(default_factory=set)  # the prompts at which the entries were found
    move_prompts: set[str] = field(default_factory=set)
    # By choice and part of a move: the prompts for that part, and the whole replies that hold them.
    part_prompts: dict[tuple[str | None, int], set[str]] = field(default_factory=dict)
    part_replies: set[frozenset[str]] = field(default_factory=set)
    resumes: dict[frozenset[str], int] = field(default_factory=dict)  # the part due, by refusal

    def varied(self, **changes: Any) -> Dialect:
        """A copy with some changes, and without the prompts that its games have filled in."""
        fresh = Dialect(self.route, self.spelling, self.joiner, unfound=self.unfound)
        copied = ("asides", "entries", "exits", "known", "keys", "offers", "menus")
        return replace(fresh, **{name: getattr(self, name).copy() for name in copied} | changes)

    def entry_for(self, book: Rulebook, move: Move) -> Entry | None:
        return self.entries.get(parts_of(move)) or self.entries.get(book.head_of(move))

    def lines(self, book: Rulebook, move: Move) -> tuple[str, ...]:
        """What to type for a move."""
        head, entry = book.head_of(move), self.entry_for(book, move)
        spelt = parts_of(spellings_of(book, move)[: (entry or self).spelling + 1][-1])
        keys = self.keys
        if entry and spelt[: len(head)] == head:
            rest = [keys.get(part, str(part)) for part in spelt[len(head) :] if not entry.whole]
            pieces = [*entry.keys, *[entry.between.join(rest)] * bool(rest)]
            return tuple(entry.joiner.join(pieces).split("\n"))
        keys = keys | dict(zip(head, entry.keys if entry else (), strict=False))
        typed = [keys.get(part, part) if part in book.rules.menu else str(part) for part in spelt]
        return tuple((entry or self).joiner.join(typed).split("\n"))


def spellings_of(book: Rulebook, move: Move) -> list[Move]:
    return (call(book.rules, "spellings", move) if book.has_spellings else []) or [move]
