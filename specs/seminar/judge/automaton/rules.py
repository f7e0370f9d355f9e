"""The 256 elementary rules, in Wolfram's numbering."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

Rule = Annotated[int, Field(ge=0, le=255)]

RULES = range(256)
NEIGHBOURHOODS = tuple(itertools.product((False, True), repeat=3))  # in the order of a rule's bits
_PLAIN: dict[int | str, str] = {
    240: "bool(a)",
    204: "bool(b)",
    170: "bool(c)",
    0: "False",
    255: "True",
    15: "not a",
    90: "bool(a) != bool(c)",
}


def lives(rule: int, a: bool, b: bool, c: bool) -> bool:
    return bool(rule >> (4 * a + 2 * b + c) & 1)


def inner_cells(rule: int, row: Sequence[bool]) -> list[bool]:
    """The next generation, without its two edge cells."""
    return [lives(rule, *row[at : at + 3]) for at in range(len(row) - 2)]


def as_lambda(rule: int | str) -> str:
    """`rule` may be a variable's name. Any value will do for a neighbour: the edges are free."""
    general = f"bool({rule} >> (4 * bool(a) + 2 * bool(b) + bool(c)) & 1)"
    return f"lambda a, b, c: {_PLAIN.get(rule, general)}"


def drawn(row: Sequence[object], dead: str = ".") -> str:
    return "".join("x" if cell else dead for cell in row)


def state(alive: object) -> str:
    return "alive" if alive else "dead"
