"""Inputs drawn from a seed, and the simpler inputs that a failing one shrinks to."""

from __future__ import annotations

import random
import re
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from labgrader.spec.base import Spec
from labgrader.trials.settings import RANGE

PLACEHOLDER = re.compile(r"\{([^\W\d]\w*)(\.count)?\}")
_LONGEST = 2000
_AT_AN_EDGE = _REPEATED = 0.12  # faults hide at the ends of a range and among equal values

# An item is a number in units of its last decimal, the place of a choice, or a word's letters.
Item = Any
Case = dict[str, list[Item]]


def _bounds(text: str) -> tuple[int, int, int]:
    """The ends in units of the last decimal, and the number of decimals."""
    ends = RANGE.fullmatch(text.strip()) or RANGE.fullmatch(f"{text}..{text}")
    if ends is None or Decimal(ends[1]) > Decimal(ends[2]):
        raise ValueError("should be a range from low to high, such as 1..100 or -1.0..1.0")
    decimals = max(len(end.partition(".")[2]) for end in ends.groups())
    return int(Decimal(ends[1]).scaleb(decimals)), int(Decimal(ends[2]).scaleb(decimals)), decimals


def _range(text: str) -> str:
    _bounds(text)
    return text


def _size(text: str) -> str:
    low, high, decimals = _bounds(text)
    if low < 0 or high > _LONGEST or decimals:
        raise ValueError(f"should be whole numbers within 0..{_LONGEST}")
    return text


class Input(Spec):
    """A generated value. A bare range is short for `range`, and a bare list for `choose`."""

    range: Annotated[str, AfterValidator(_range)] | None = None
    """A number, such as `1..100`. With `0.00..9.99` it has two decimals."""
    choose: Annotated[tuple[str, ...], Field(min_length=1)] | None = None
    """One of these texts."""
    letters: Annotated[str, Field(min_length=1)] | None = None
    """A word of these characters, such as `a-z` or `ACGT`."""
    length: Annotated[str, AfterValidator(_size)] = "1..8"
    """Of such a word."""
    count: Annotated[str, AfterValidator(_size)] = "1"
    """Makes a list of so many, such as `1..10`. `{name.count}` is the number drawn."""
    separator: str = " "
    """Between the items of a list. With `"\\n"` each gets a line."""

    @model_validator(mode="after")
    def _is_one_kind(self) -> Input:
        if [self.range, self.choose, self.letters].count(None) != 2:
            raise ValueError("give one of `range`, `choose` and `letters`")
        if self.letters and not self._alphabet():
            raise ValueError("`letters` should run from low to high, such as a-z")
        return self

    def _alphabet(self) -> str:
        return re.sub(
            r"(\w)-(\w)",
            lambda ends: "".join(map(chr, range(ord(ends[1]), ord(ends[2]) + 1))),
            self.letters or "",
        )

    def _ends(self) -> tuple[int, int]:
        return _bounds(self.range)[:2] if self.range else (0, len(self.choose or ()) - 1)

    def draw(self, lots: random.Random, edge: int | None) -> list[Item]:
        """`edge` 0 gives the lowest of everything, and 1 the highest."""

        def between(low: int, high: int, *_: int) -> int:
            if edge is not None:
                return (low, high)[edge]
            if high - low > 10 and lots.random() < _AT_AN_EDGE:
                return lots.choice((low, high, min(max(0, low), high)))
            return lots.randint(low, high)

        items: list[Item] = []
        for _ in range(between(*_bounds(self.count))):
            if items and lots.random() < _REPEATED:
                items.append(lots.choice(items))
            elif self.letters:
                length = between(*_bounds(self.length))
                items.append("".join(lots.choices(self._alphabet(), k=length)))
            else:
                items.append(between(*self._ends()))
        return items

    def written(self, items: Sequence[Item]) -> list[str]:
        if self.range:
            return [f"{Decimal(item).scaleb(-_bounds(self.range)[2]):f}" for item in items]
        return [self.choose[item] if self.choose else item for item in items]

    def simpler(self, items: list[Item]) -> Iterator[list[Item]]:
        yield from _shorter(items, _bounds(self.count)[0])
        for at, item in enumerate(items):
            for other in self._simpler_item(item):
                if items.count(item) > 1:  # a fault may need them to stay equal
                    yield [other if each == item else each for each in items]
                yield [*items[:at], other, *items[at + 1 :]]

    def _simpler_item(self, item: Item) -> Iterator[Item]:
        if self.letters:
            yield from _shorter(item, _bounds(self.length)[0])
            return
        low, high = self._ends()
        distance = item - min(max(0, low), high)
        while distance:
            yield item - distance
            distance = distance // 2 if distance > 0 else -(-distance // 2)


def _shorter(items: Any, least: int) -> Iterator[Any]:
    size = len(items) - least
    while size > 0:
        for start in range(0, len(items) - size + 1, size):
            yield items[:start] + items[start + size :]
        size //= 2


def _spelled_out(value: object) -> object:
    if isinstance(value, dict):
        return value
    return {"choose" if isinstance(value, list) else "range": value}


ShortInput = Annotated[
    Input, BeforeValidator(_spelled_out, json_schema_input_type=Input | str | list[str])
]


def draw_cases(inputs: Mapping[str, Input], lots: random.Random, count: int) -> list[Case]:
    """Different ones, as far as there are any. The extremes come first."""
    cases: list[Case] = []
    for attempt in range(count * 10):
        edge = attempt if attempt < 2 else None
        case = {name: each.draw(lots, edge) for name, each in inputs.items()}
        for earlier, name in zip(inputs, list(inputs)[1:], strict=False):
            if inputs[earlier] == inputs[name] and lots.random() < _REPEATED:
                case[name] = case[earlier]
        if case not in cases and len(cases) < count:
            cases.append(case)
    return cases


def simpler_cases(inputs: Mapping[str, Input], case: Case) -> Iterator[Case]:
    for name, each in inputs.items():
        twins = [other for other in inputs if (inputs[other], case[other]) == (each, case[name])]
        for items in each.simpler(case[name]):
            if twins[1:]:
                yield {**case, **dict.fromkeys(twins, items)}
            yield {**case, name: items}


def lines_for(templates: Sequence[str], inputs: Mapping[str, Input], case: Case) -> list[str]:
    def filled(found: re.Match[str]) -> str:
        each, items = inputs[found[1]], case[found[1]]
        return str(len(items)) if found[2] else each.separator.join(each.written(items))

    lines = []
    for template in templates:
        alone = PLACEHOLDER.fullmatch(template)
        if alone and not alone[2] and not case[alone[1]] and "\n" in inputs[alone[1]].separator:
            continue  # no items, so no lines
        lines += PLACEHOLDER.sub(filled, template).removesuffix("\n").split("\n")
    return ["␄" if line == "^D" else line for line in lines]
