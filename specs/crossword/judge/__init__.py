"""The judges of the crossword lab: three words across and three down, in Prolog."""

from .better import best_weight, improves, wraps
from .solving import draws, solves, solves_within
from .weights import commits, filters, weighs

__all__ = [
    "best_weight",
    "commits",
    "draws",
    "filters",
    "improves",
    "solves",
    "solves_within",
    "weighs",
    "wraps",
]
