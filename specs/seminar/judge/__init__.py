"""The judges of the seminar's three tasks."""

from .automaton import draws_generations, makes_rules, next_generation, writes_rule
from .grids import shared_rows
from .sorting import shaker_sort, sorts, sorts_in_place

__all__ = [
    "draws_generations",
    "makes_rules",
    "next_generation",
    "shaker_sort",
    "shared_rows",
    "sorts",
    "sorts_in_place",
    "writes_rule",
]
