"""Judges of a one-dimensional cellular automaton."""

from .picture import draws_generations
from .predicates import makes_rules, writes_rule
from .stepping import next_generation

__all__ = ["draws_generations", "makes_rules", "next_generation", "writes_rule"]
