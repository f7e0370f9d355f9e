"""Judges of a sorting function whose name is free."""

from .checks import shaker_sort, sorts, sorts_in_place

__all__ = ["shaker_sort", "sorts", "sorts_in_place"]
