"""Judges of what a program prints, writes and answers."""

from labgrader.judges.output.answers import answer
from labgrader.judges.output.computed import computes
from labgrader.judges.output.drawn import pictures
from labgrader.judges.output.endings import exit, file, waits
from labgrader.judges.output.modelled import as_model
from labgrader.judges.output.numeric import number, numbers
from labgrader.judges.output.textual import any_order, lines, pattern, words

__all__ = [
    "answer",
    "any_order",
    "as_model",
    "computes",
    "exit",
    "file",
    "lines",
    "number",
    "numbers",
    "pattern",
    "pictures",
    "waits",
    "words",
]
