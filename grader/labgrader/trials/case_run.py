"""What a lab's own judge is given of a case."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class CaseRun:
    """One of a check's `cases`, which the program has run to a normal end."""

    name: str
    input: str
    answer: str  # the text of the .ans file
    output: str  # the program's standard output
