"""Judges of a program's source, functions and predicates."""

from labgrader.judges.code.building import builds
from labgrader.judges.code.calls import changes, prints, raises, returns
from labgrader.judges.code.queries import inferences, solution, solutions, succeeds, writes

__all__ = [
    "builds",
    "changes",
    "inferences",
    "prints",
    "raises",
    "returns",
    "solution",
    "solutions",
    "succeeds",
    "writes",
]
