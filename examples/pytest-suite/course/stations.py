"""The course's module: what a weather station reports."""

from typing import NamedTuple


class Reading(NamedTuple):
    day: int
    hour: int
    temperature: float
