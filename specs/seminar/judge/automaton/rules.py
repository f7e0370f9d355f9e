"""The elementary rules, in Wolfram's numbering.

Students get this file in their kit, so it lists each rule's table and holds no formula.
"""

from __future__ import annotations

import functools
import itertools
from collections.abc import Callable, Sequence
from typing import Annotated

from pydantic import Field

Cells = tuple[bool, ...]
Predicate = Callable[[bool, bool, bool], object]

NEIGHBOURHOODS: tuple[Cells, ...] = tuple(itertools.product((False, True), repeat=3))
_NO_TABLE: list[tuple[Cells, ...]] = [()]
# For each rule, the neighbourhoods in which the cell lives.
_TABLES = functools.reduce(
    lambda tables, cells: tables + [(*table, cells) for table in tables], NEIGHBOURHOODS, _NO_TABLE
)
RULES = range(len(_TABLES))

Rule = Annotated[int, Field(ge=RULES[0], le=RULES[-1])]


def lives(rule: int, *cells: bool) -> bool:
    return cells in _TABLES[rule]


def rule_of(predicate: Predicate) -> int:
    """The number of the rule that a predicate is."""
    return _TABLES.index(tuple(cells for cells in NEIGHBOURHOODS if predicate(*cells)))


SHIFT = rule_of(lambda a, b, c: a)
_PLAIN = {
    SHIFT: "bool(a)",
    rule_of(lambda a, b, c: b): "bool(b)",
    rule_of(lambda a, b, c: c): "bool(c)",
    rule_of(lambda a, b, c: not a): "not a",
    rule_of(lambda a, b, c: False): "False",
    rule_of(lambda a, b, c: True): "True",
    rule_of(lambda a, b, c: a != c): "bool(a) != bool(c)",
}
SIMPLE_RULES = tuple(_PLAIN)[:4]
# Any value will do for a neighbour, since the edges are free.
_LOOK_UP = "'.x'[bool(a)] + '.x'[bool(b)] + '.x'[bool(c)] in"


def first_wrong_cell(rule: int, old: Sequence[bool], new: Sequence[object]) -> int | None:
    """The first inner cell of `new` that the rule does not make of `old`."""
    inner = range(1, len(old) - 1)
    return next((at for at in inner if bool(new[at]) != lives(rule, *old[at - 1 : at + 2])), None)


def as_lambda(rule: int) -> str:
    """Python for the rule's predicate."""
    return f"lambda a, b, c: {_PLAIN.get(rule, f'{_LOOK_UP} {_alive(rule)}')}"


def for_every_rule(call: str) -> str:
    """Python for a list of what `call` gives for each rule, whose predicate stands for its `{}`."""
    predicate = f"lambda a, b, c: {_LOOK_UP} alive"
    return f"[{call.format(predicate)} for alive in {[_alive(rule) for rule in RULES]}]"


def _alive(rule: int) -> list[str]:
    return [drawn(cells) for cells in _TABLES[rule]]


def drawn(row: Sequence[object]) -> str:
    return "".join("x" if cell else "." for cell in row)


def state(alive: object) -> str:
    return "alive" if alive else "dead"
