"""Grades that are steps of a scale, such as U, G and VG."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence

from labgrader.errors import InputError
from labgrader.reports.overview import Row, number
from labgrader.tables import heading

Steps = Mapping[str, str]  # by a step's name: its least points or percent, or one of _OUTCOMES

_OUTCOMES = ("fail", "completion", "pass")
_LEAST = re.compile(r"(\d+(?:[.,]\d+)?) ?(%?)")
_STEP = re.compile(
    r"\s*([^=]+?)\s*=\s*(\d+(?:[.,]\d+(?=\s*%?\s*(?:[,;]|$)))?\s*%?|\w+)\s*(?:[,;]|$)"
)
_FAIL_WORDS = re.compile(r"u|ig|f|no|fail\w*|(not|ej|icke|nicht|non)\b.*|in[ck]\w+|un\w+")


def parse_steps(texts: Iterable[str]) -> dict[str, str]:
    """Steps as they are typed: `U=0, G=6, VG=90%`, or `U=fail, K=completion, G=pass`."""
    steps: dict[str, str] = {}
    for text in filter(str.strip, texts):
        found = list(_STEP.finditer(text))
        if "".join(each[0] for each in found) != text:
            raise InputError(f'Write the steps "{text}" as NAME=POINTS, such as "U=0, G=6".')
        for name, value in (each.groups() for each in found):
            if not (_LEAST.fullmatch(value.strip()) or value.lower() in _OUTCOMES):
                raise InputError(
                    f"The step {name} needs points, or one of: {', '.join(_OUTCOMES)}."
                )
            if name in steps:
                raise InputError(f"The step {name} is given twice.")
            steps[name] = value.strip().lower()
    return steps


def split_scale(cell: str) -> tuple[str, ...]:
    """The steps in a cell of Moodle's worksheet, lowest first; none if it holds one number."""
    steps = tuple(re.split(r"\s*\n\s*|\s{3,}", cell.strip()))
    return steps if len(steps) > 1 else ()


def step_of(row: Row, scale: Sequence[str], steps: Steps, sheet: str) -> tuple[str, str]:
    """The step that a grade reaches, and a sentence on how it was chosen.

    `scale` is the sheet's own, if it has one.
    """
    steps = _spelt_as(scale, steps, sheet) if steps else _by_default(row, scale, sheet)
    outcomes = {value: name for name, value in steps.items() if value in _OUTCOMES}
    rule = "Steps: " + ", ".join(f"{name}={value}" for name, value in steps.items()) + "."
    if row.completion and "completion" in outcomes and not (row.pass_fail and row.passed):
        return outcomes["completion"], rule
    least = [(_points(value, row), name) for name, value in steps.items() if value not in _OUTCOMES]
    if len({points for points, _ in least}) < len(least):
        raise InputError(f"Two steps begin at the same points. {rule}")
    has_failed = row.pass_fail and not row.passed
    reached = [each for each in least if each[0] <= round(row.points, 2) and not has_failed]
    if reached:
        return max(reached)[1], rule
    outcome = "pass" if row.pass_fail and row.passed else "fail"
    if outcome in outcomes and (row.pass_fail or least):
        return outcomes[outcome], rule
    if has_failed and least and min(least)[0] == 0:
        return min(least)[1], rule
    grade = outcome if row.pass_fail else f"{number(row.points)} points"
    raise InputError(f"No step fits {row.name}'s grade, {grade}. {rule}")


def _points(value: str, row: Row) -> float:
    found = _LEAST.fullmatch(value)
    assert found
    amount = float(found[1].replace(",", "."))
    return round(amount * row.max_score / 100 if found[2] else amount, 2)


def _spelt_as(scale: Sequence[str], steps: Steps, sheet: str) -> Steps:
    known = {heading(step): step for step in scale}
    for name in steps if scale else ():
        if heading(name) not in known:
            raise InputError(f"{sheet}: the scale has no step {name}. It has: {', '.join(scale)}.")
    return {known.get(heading(name), name): value for name, value in steps.items()}


def _by_default(row: Row, scale: Sequence[str], sheet: str) -> Steps:
    if row.pass_fail and len(scale) == 2:
        # A scale is meant to begin with its lowest step, but nothing makes it.
        failed, passed = sorted(scale, key=lambda step: not _FAIL_WORDS.fullmatch(heading(step)))
        return {failed: "fail", passed: "pass"}
    if row.pass_fail:
        example = f"{scale[0]}=fail, {scale[1]}=pass"
    else:
        shares = (index / len(scale) for index in range(len(scale)))
        pairs = zip(scale, shares, strict=True)
        example = ", ".join(f"{step}={number(share * row.max_score)}" for step, share in pairs)
    raise InputError(
        f"{sheet}: the assignment is graded on a scale ({', '.join(scale)}). "
        f'Say what earns each step, such as --steps "{example}".'
    )
