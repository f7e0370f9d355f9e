"""Inputs drawn from a seed, written out as text, and made simpler when they show a fault."""

from __future__ import annotations

import random
import re
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from functools import partial
from typing import Any

from labgrader.dialogue.shrinking import shrink
from labgrader.errors import GraderError
from labgrader.spec.inputs import Bounds, Input, bounds_of
from labgrader.trials.findings import Fail, Review

PLACEHOLDER = re.compile(r"\{([^\W\d]\w*)(\.count|\.width)?\}")
_AT_AN_EDGE = _REPEATED = 0.12  # faults hide at the ends of a range and among equal values
_SHRINKING_RUNS = 80

# An item is a number in units of its last decimal, the place of a choice, or a word's letters.
Item = Any
Case = dict[str, list[Item]]
Inputs = Mapping[str, Input]


def draw_cases(inputs: Inputs, lots: random.Random, count: int) -> list[Case]:
    """Up to `count` different cases. The extremes come first."""
    cases: list[Case] = []
    for attempt in range(count * 10):
        edge = attempt if attempt < 2 else None
        case = {name: _draw(each, lots, edge) for name, each in inputs.items()}
        for earlier, name in zip(inputs, list(inputs)[1:], strict=False):
            if inputs[earlier] == inputs[name] and lots.random() < _REPEATED:
                case[name] = case[earlier]
        if case not in cases and len(cases) < count:
            cases.append(case)
    return cases


def _draw(source: Input, lots: random.Random, edge: int | None) -> list[Item]:
    """The items of one input. `edge` 0 gives the lowest of everything, and 1 the highest."""

    def between(bounds: Bounds) -> int:
        low, high, _ = bounds
        if edge is not None:
            return (low, high)[edge]
        if high - low > 10 and lots.random() < _AT_AN_EDGE:
            return lots.choice((low, high, min(max(0, low), high)))
        return lots.randint(low, high)

    items: list[Item] = []
    width = between(bounds_of(source.width)) if source.width else None
    for _ in range(between(bounds_of(source.count))):
        if items and lots.random() < _REPEATED:
            items.append(lots.choice(items))
        elif source.letters:
            length = between(bounds_of(source.length)) if width is None else width
            items.append("".join(lots.choices(source.alphabet, k=length)))
        else:
            items.append(between(source.bounds))
    return items


def written(source: Input, items: Sequence[Item]) -> list[str]:
    """Each item as it is typed."""
    if source.range:
        return [f"{Decimal(item).scaleb(-source.bounds.decimals):f}" for item in items]
    return [source.choose[item] if source.choose else item for item in items]


def filled(template: str, inputs: Inputs, case: Case) -> str:
    """The template with the case's values in place of `{name}`."""

    def value(found: re.Match[str]) -> str:
        source, items = inputs[found[1]], case[found[1]]
        if found[2]:
            return str(len(items) if found[2] == ".count" else max(map(len, items), default=0))
        return source.separator.join(written(source, items))

    return PLACEHOLDER.sub(value, template)


def lines_for(templates: Sequence[str], inputs: Inputs, case: Case) -> list[str]:
    """The lines to type for a case."""
    lines = []
    for template in templates:
        alone = PLACEHOLDER.fullmatch(template)
        if alone and not alone[2] and not case[alone[1]] and "\n" in inputs[alone[1]].separator:
            continue  # no items, so no lines
        lines += filled(template, inputs, case).removesuffix("\n").split("\n")
    return ["␄" if line == "^D" else line for line in lines]


def simplest_fail(inputs: Inputs, case: Case, fail: Fail, test: Callable[[Case], None]) -> Fail:
    """The fail that `test` raises on the simplest case found with the same cause as `fail`."""
    asked = [case]
    ended = bool(fail.status and fail.status.timed_out)  # each try would be as slow

    def takes(names: Sequence[str], items: list[Item]) -> bool:
        nonlocal case, fail, ended
        other = {**case, **dict.fromkeys(names, items)}
        if ended or len(asked) > _SHRINKING_RUNS or other in asked:
            return False
        asked.append(other)
        try:
            test(other)
        except Fail as again:
            ended = bool(again.status and again.status.timed_out)
            if again.cause == fail.cause and not ended:
                case, fail = other, again
        except Review:
            pass
        except GraderError:  # there is no model solution, or it does not take this case
            ended = True
        return case is other

    before = None
    while case is not before:
        before = case
        for name, source in inputs.items():
            # A fault may need equal values to stay equal.
            twins = [each for each in inputs if (inputs[each], case[each]) == (source, case[name])]
            for names in (twins, [name]):
                _simplify(source, case[name], partial(takes, names))
    return fail


def _simplify(source: Input, items: list[Item], takes: Callable[[list[Item]], bool]) -> None:
    """Offer `takes` ever simpler items: fewer, then narrower, then each by itself."""
    items = _fewer(items, bounds_of(source.count).low, takes)
    if source.width and items:
        rows = items
        columns = _fewer(
            list(range(len(rows[0]))),
            bounds_of(source.width).low,
            lambda kept: takes(_with_columns(rows, kept)),
        )
        items = _with_columns(rows, columns)

    def replaces(places: Sequence[int], other: Item) -> bool:
        changed = [other if at in places else item for at, item in enumerate(items)]
        if taken := takes(changed):
            items[:] = changed
        return taken

    items = list(items)
    for at in range(len(items)):
        for places in ([n for n, item in enumerate(items) if item == items[at]], [at]):
            _simplify_item(source, items[at], partial(replaces, places))


def _simplify_item(source: Input, item: Item, takes: Callable[[Item], bool]) -> None:
    if source.width:
        takes(source.alphabet[0] * len(item))
    elif source.letters:
        _fewer(list(item), bounds_of(source.length).low, lambda kept: takes("".join(kept)))
    else:
        low, high, _ = source.bounds
        step = item - min(max(0, low), high)
        while step and not takes(item - step):
            step = step // 2 if step > 0 else -(-step // 2)


def _fewer(items: list[Item], least: int, takes: Callable[[list[Item]], bool]) -> list[Item]:
    if len(items) > least and takes(items[:least]):
        return items[:least]
    return shrink(items, lambda kept: len(kept) >= least and takes(kept), tries=10 * len(items))


def _with_columns(rows: Sequence[str], columns: Sequence[int]) -> list[str]:
    return ["".join(row[at] for at in columns) for row in rows]
