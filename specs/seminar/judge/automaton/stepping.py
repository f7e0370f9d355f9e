"""`next_state`: every inner cell follows the predicate. The edges are free."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

from pydantic import AfterValidator

from labgrader.api import (
    Candidate,
    Fail,
    Figure,
    Review,
    SeenCall,
    Spec,
    Trial,
    Unusable,
    candidates,
    judge,
    raise_syntax_error,
    short_repr,
)

from .rules import (
    RULES,
    SHIFT,
    SIMPLE_RULES,
    Rule,
    as_lambda,
    drawn,
    first_wrong_cell,
    for_every_rule,
    state,
)

NAME = "next_state"
_EVERY_NEIGHBOURHOOD = "...x.xxx.."


def _row(text: str) -> str:
    if len(text) < 3 or set(text) - set("x."):
        raise ValueError("should be three or more cells, each x (alive) or . (dead)")
    return text


class Cases(Spec):
    rules: tuple[Rule, ...] = SIMPLE_RULES
    """Tried on every row of three or four cells, and on `rows`. Every rule is tried on one row."""
    rows: tuple[Annotated[str, AfterValidator(_row)], ...] = ()

    def tried_on(self, function: Candidate) -> Iterator[tuple[int, str]]:
        short = ["".join(row) for size in (3, 4) for row in itertools.product(".x", repeat=size)]
        yield from itertools.product(self.rules, short)
        yield from itertools.product(self.rules, self.rows)
        yield from ((rule, _EVERY_NEIGHBOURHOOD) for rule in _suspect_rules(function))


def _suspect_rules(function: Candidate) -> list[int]:
    """All rules in one call, which is quick. Those that go wrong are then tried one by one."""
    row = f"[cell == 'x' for cell in {_EVERY_NEIGHBOURHOOD!r}]"
    new = function.call(for_every_rule(f"{NAME}({row}, {{}})")).call.value
    if not isinstance(new, list) or len(new) != len(RULES):
        return list(RULES)
    old = [cell == "x" for cell in _EVERY_NEIGHBOURHOOD]
    return [
        rule
        for rule, cells in zip(RULES, new, strict=True)
        if not isinstance(cells, list)
        or len(cells) != len(old)
        or first_wrong_cell(rule, old, cells)
    ]


@dataclass(frozen=True)
class _Step:
    rule: int
    old: list[bool]
    seen: SeenCall

    @property
    def has_shape(self) -> bool:
        new = self.seen.call.value
        return isinstance(new, list | tuple) and len(new) == len(self.old)

    @property
    def wrong_cell(self) -> int | None:
        return first_wrong_cell(self.rule, self.old, self.seen.call.value)

    @property
    def is_right(self) -> bool:
        return self.has_shape and self.wrong_cell is None


def _step(function: Candidate, rule: int, row: str) -> _Step:
    old = [cell == "x" for cell in row]
    written = old if len(row) < 6 else f"[cell == 'x' for cell in {row!r}]"
    return _Step(rule, old, function.call(f"{NAME}({written}, {as_lambda(rule)})"))


def steppers(trial: Trial) -> list[Candidate]:
    """The functions named next_state. Raises Unusable if there is none."""

    def find() -> list[Candidate]:
        found = [function for file in candidates(trial, 2, NAME) for function in file]
        if not any(map(_changes_row, found)):
            raise_syntax_error(trial, rf"def +{NAME}\b")
        if not found:
            raise Unusable(f"No function is named {NAME}.", cause=f"{NAME} is missing")
        return found

    return trial.shared(NAME, find)


def _changes_row(function: Candidate) -> bool:
    step = _step(function, SHIFT, _EVERY_NEIGHBOURHOOD)
    return bool(step.seen.call.value != step.old)


def is_untouched(trial: Trial) -> bool:
    """Whether next_state gives back what it gets, as in the starter code."""
    return not any(map(_changes_row, steppers(trial)))


def is_faulty(trial: Trial) -> bool:
    try:
        _judge(trial, Cases())
    except (Fail, Review):
        return True
    return False


@judge
def next_generation(trial: Trial, cases: Cases) -> None:
    """`next_state(seq, pred)` returns a row of the same length, made from the old one by `pred`."""
    function = _judge(trial, cases)
    step = _step(function, SHIFT, _EVERY_NEIGHBOURHOOD)
    if step.seen.call.after[:1] != step.seen.call.before[:1]:
        trial.note(f"{NAME} also changes the list that it is given.")


def _judge(trial: Trial, cases: Cases) -> Candidate:
    """A function that gets every case right. Else the fault of the one that comes furthest."""
    faults = []
    for function in steppers(trial):
        steps = enumerate(_step(function, rule, row) for rule, row in cases.tried_on(function))
        wrong = next(((number, step) for number, step in steps if not step.is_right), None)
        if wrong is None:
            return function
        faults.append((wrong, function))
    (_, step), function = max(faults, key=lambda fault: (_changes_row(fault[1]), fault[0][0]))
    raise _finding(function, step)


def _finding(function: Candidate, step: _Step) -> Exception:
    call = step.seen.call
    if call.trouble:
        return function.trouble(step.seen)
    evidence = function.evidence(step.seen)
    if not isinstance(call.value, list | tuple):
        summary = f"{NAME} returns {short_repr(call.value)}, not the next row as a list."
        return Fail(summary, cause="returns no list", evidence=evidence)
    if not step.has_shape:
        summary = f"{NAME} turns a row of {len(step.old)} cells into one of {len(call.value)}."
        return Fail(summary, cause="changes the row's length", evidence=evidence)
    at = step.wrong_cell
    assert at is not None
    figure = Figure(
        caption="The old row above the new one (x is alive), with the first wrong cell marked",
        rows=(drawn(step.old), drawn(call.value)),
        marks=((1, at),),
    )
    around = ", ".join(map(str, step.old[at - 1 : at + 2]))
    return Fail(
        f"Cell {at} is {state(call.value[at])} in the new row, but pred({around}) is "
        f"{not call.value[at]} for its neighbourhood in the old one.",
        cause="a cell does not follow pred" if _changes_row(function) else "returns the old row",
        evidence=evidence.model_copy(update={"figure": figure}),
    )
