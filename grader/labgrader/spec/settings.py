"""Kinds of settings that several judges share."""

from __future__ import annotations

import re
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from labgrader.numerals import NUMBER
from labgrader.spec.base import Lines

_LONGEST_RANGE = 10_000


def short_for(key: str, written: Any) -> BeforeValidator:
    """Lets a bare value or list stand for the settings' main key."""
    return BeforeValidator(
        lambda value: value if isinstance(value, dict) else {key: value},
        json_schema_input_type=written,
    )


def _numeral(text: str) -> str:
    if not NUMBER.fullmatch(text):
        raise ValueError(f"should be a number, such as 7 or -2.50, not `{text[:40]}`")
    return text


def _tolerance(text: str) -> str:
    if not re.fullmatch(r"[0-9]*\.?[0-9]+(e-?[0-9]{1,3})? ?%?", text):
        raise ValueError("should be a number or a share, such as 0.01 or 2%")
    return text


def _phrase(text: str) -> str:
    if not all(part.strip() for part in text.split("|")):
        raise ValueError("a word is empty")
    return text


def _counted_out(lines: tuple[str, ...]) -> tuple[str, ...]:
    found: list[str] = []
    for line in lines:
        bounds = re.fullmatch(r"(-?[0-9]{1,18})\.\.(-?[0-9]{1,18})", line)
        if bounds is None:
            found.append(line)
            continue
        start, end = int(bounds[1]), int(bounds[2])
        if abs(end - start) > _LONGEST_RANGE:
            raise ValueError(f"{line} is more than {_LONGEST_RANGE:,} lines")
        step = 1 if end >= start else -1
        found += map(str, range(start, end + step, step))
    return tuple(found)


def _listed(value: object) -> object:
    return [value] if isinstance(value, str) else value


Listed = BeforeValidator(_listed, json_schema_input_type=str | list[str])
Numeral = Annotated[str, AfterValidator(_numeral)]
Numerals = Annotated[tuple[Numeral, ...], Listed]
Tolerance = Annotated[str, AfterValidator(_tolerance)]
Phrase = Annotated[str, AfterValidator(_phrase)]
Phrases = Annotated[tuple[Phrase, ...], Listed]
Typed = Annotated[Lines, AfterValidator(_counted_out)]  # `3..1` is the lines 3, 2, 1
Others = Annotated[int, Field(ge=0)]
