"""Judges of a program's source, functions and predicates."""

from labgrader.judges.code.building import builds
from labgrader.judges.code.calls import changes, prints, raises, returns
from labgrader.judges.code.growth import grows
from labgrader.judges.code.memory import memory
from labgrader.judges.code.queries import inferences, solution, solutions, succeeds, writes
from labgrader.judges.code.rules import forbids, uses

__all__ = [
    "builds",
    "changes",
    "forbids",
    "grows",
    "inferences",
    "memory",
    "prints",
    "raises",
    "returns",
    "solution",
    "solutions",
    "succeeds",
    "uses",
    "writes",
]
