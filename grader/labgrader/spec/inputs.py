"""How a spec describes a value that is to be generated."""

from __future__ import annotations

import re
from decimal import Decimal
from typing import Annotated, NamedTuple

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from labgrader.spec.base import Spec

_RANGE = re.compile(r"(-?[0-9]+(?:\.[0-9]+)?)\s*\.\.\s*(-?[0-9]+(?:\.[0-9]+)?)")
_LONGEST = 2000


class Bounds(NamedTuple):
    """The ends of a range, in units of its last decimal."""

    low: int
    high: int
    decimals: int = 0


def bounds_of(text: str) -> Bounds:
    """The bounds of a range such as `1..100`, or of a lone number. Raises ValueError."""
    ends = _RANGE.fullmatch(text.strip()) or _RANGE.fullmatch(f"{text}..{text}")
    if ends is None or Decimal(ends[1]) > Decimal(ends[2]):
        raise ValueError("should be a range from low to high, such as 1..100 or -1.0..1.0")
    decimals = max(len(end.partition(".")[2]) for end in ends.groups())
    low, high = (int(Decimal(end).scaleb(decimals)) for end in ends.groups())
    return Bounds(low, high, decimals)


def _range(text: str) -> str:
    bounds_of(text)
    return text


def _size(text: str) -> str:
    low, high, decimals = bounds_of(text)
    if low < 0 or high > _LONGEST or decimals:
        raise ValueError(f"should be whole numbers within 0..{_LONGEST}")
    return text


Size = Annotated[str, AfterValidator(_size)]


class Input(Spec):
    """A generated value. A bare range is short for `range`, and a bare list for `choose`."""

    range: Annotated[str, AfterValidator(_range)] | None = None
    """A number, such as `1..100`. With `0.00..9.99` it has two decimals."""
    choose: Annotated[tuple[str, ...], Field(min_length=1)] | None = None
    """One of these texts."""
    letters: Annotated[str, Field(min_length=1)] | None = None
    """A word of these characters, such as `a-z` or `ACGT`."""
    length: Size = "1..8"
    """Of such a word."""
    width: Size | None = None
    """As `length`, but the same for all words, as in a grid. `{name.width}` is the one drawn."""
    count: Size = "1"
    """Makes a list of so many, such as `1..10`. `{name.count}` is the number drawn."""
    separator: str = " "
    """Between the items of a list. With `"\\n"` each gets a line."""

    @model_validator(mode="after")
    def _is_one_kind(self) -> Input:
        if self.kinds_given > 1 or not (self.kinds_given or self.may_be_ungenerated()):
            raise ValueError("give one of `range`, `choose` and `letters`")
        if self.letters and not self.alphabet:
            raise ValueError("`letters` should run from low to high, such as a-z")
        if self.width and not self.letters:
            raise ValueError("`width` needs `letters`")
        return self

    def may_be_ungenerated(self) -> bool:
        return False

    @property
    def kinds_given(self) -> int:
        return 3 - [self.range, self.choose, self.letters].count(None)

    @property
    def alphabet(self) -> str:
        return re.sub(
            r"(\w)-(\w)",
            lambda ends: "".join(map(chr, range(ord(ends[1]), ord(ends[2]) + 1))),
            self.letters or "",
        )

    @property
    def bounds(self) -> Bounds:
        """Those of the range, or of the places in `choose`."""
        return bounds_of(self.range) if self.range else Bounds(0, len(self.choose or ()) - 1)


def spelled_out(value: object) -> object:
    """The keys of an input that may be written as a bare range or list."""
    if isinstance(value, dict):
        return value
    return {"choose" if isinstance(value, list) else "range": value}


ShortInput = Annotated[
    Input, BeforeValidator(spelled_out, json_schema_input_type=Input | str | list[str])
]
