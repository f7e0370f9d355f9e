"""The judge of how a call's cost grows. Cost is counted, so a machine's load cannot change it."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Annotated, Any

from pydantic import AfterValidator, Field

from labgrader.api import Evidence, Fail, GraderError, Review, Spec, Trial, Turn, judge
from labgrader.judges.code.orders import FEWEST_SIZES, Growth, growth, likeness, order_named
from labgrader.languages.calls import callgrind, valgrind
from labgrader.languages.calls.callgrind import Cost
from labgrader.languages.calls.running import run_script
from labgrader.languages.calls.script import call_number, script_of
from labgrader.spec.settings import short_for
from labgrader.trials.calling import counted_call
from labgrader.trials.findings import Finding
from labgrader.trials.scripts import built_script, trouble_in

_COUNTED = ("python", *valgrind.LANGUAGES)
_INSTRUCTIONS = 25_000_000  # no larger size is tried once one has cost this much
_PYTHON_STEPS = 400_000
_ENOUGH_SIZES = 8  # to say something of a call that goes wrong at the next size


class Bound(Spec):
    at_most: Annotated[str, AfterValidator(order_named)]
    """`1`, `log n`, `sqrt n`, `n`, `n log n`, `n^2` or `n^3`."""
    up_to: Annotated[int, Field(ge=2 ** (FEWEST_SIZES + 1), le=2**24)] = 2**18
    """The largest `n` that is tried."""


@dataclass
class _Counts:
    unit: str
    costs: dict[int, int] = field(default_factory=dict)
    stopped_at: int | None = None  # the size for which the call did not finish
    trouble: Finding | None = None

    def take(self, count: Callable[[int], Cost | None], up_to: int, budget: int) -> None:
        """Count for n = 1, 2, 4 and so on."""
        for size in (2**power for power in range(up_to.bit_length())):
            if (cost := count(size)) is None:
                self.stopped_at = size
                return
            if cost.step:
                self.costs[size] = cost.step
            if sum(cost) > budget and size >= 2**FEWEST_SIZES:
                return


def _in_c(trial: Trial, bound: Bound, number: int) -> _Counts:
    built, counts = built_script(trial), _Counts("instructions")
    # A plain run shows a call that never ends much sooner than a counted one.
    for size in (1, 2**FEWEST_SIZES):
        plain = run_script(built, trial.scenario, size)
        if plain.cut_short and len(plain.calls) <= number + 1:
            raise trouble_in(trial, plain)
    with callgrind.counter(built, trial.scenario, number) as count:
        counts.take(count, bound.up_to, _INSTRUCTIONS)
    if counts.stopped_at and not _is_beyond(counts, bound):
        plain = run_script(built, trial.scenario, counts.stopped_at)
        if plain.cut_short and len(plain.calls) <= number + 1:
            counts.trouble = trouble_in(trial, plain)
    return counts


def _in_python(trial: Trial, bound: Bound, number: int) -> _Counts:
    counts = _Counts("steps")
    codes = [step.code for step in script_of(trial.scenario).steps[: number + 1]]

    def count(size: int) -> Cost | None:
        try:
            return counted_call(trial, size, codes, 4 * _PYTHON_STEPS)
        except Fail as trouble:
            counts.trouble = trouble
            return None

    counts.take(count, bound.up_to, _PYTHON_STEPS)
    return counts


def _is_beyond(counts: _Counts, bound: Bound) -> bool:
    enough = len(counts.costs) > FEWEST_SIZES
    return enough and growth(counts.costs, bound.at_most) is Growth.BEYOND


@judge
def grows(trial: Trial, bound: Annotated[Bound, short_for("at_most", Any)]) -> None:
    """As the variable `n` doubles, this step's cost grows no faster than this (Python, C, C++)."""
    language, number = trial.program.language, call_number(trial.scenario, trial.step)
    if language not in _COUNTED:
        if set(_COUNTED).intersection(trial.program.context.task.languages):
            summary = f"Cost is not counted in {language}. Does it grow like {bound.at_most}?"
            raise Review(summary, cause="the cost cannot be counted")
        raise GraderError(f"`grows` counts the cost of Python, C and C++, and not of {language}.")
    steps = script_of(trial.scenario).steps[: number + 1]
    if not any("n" in re.findall(r"\w+", step.code) for step in steps):
        raise GraderError("`grows` needs a `call` that uses the variable `n`, the input's size.")
    counts = (_in_python if language == "python" else _in_c)(trial, bound, number)
    largest = max(counts.costs, default=1)
    table = [f"n = {size:>9,}: {cost:>13,} {counts.unit}" for size, cost in counts.costs.items()]
    turns = (Turn(sent=f"n = {largest}"), *(Turn(sent=step.code) for step in steps))
    evidence = Evidence(mode="call", turns=turns, detail="\n".join(table[-6:]))
    if _is_beyond(counts, bound):
        raise Fail(
            f"The cost grows {likeness(counts.costs)}, and may grow at most like {bound.at_most}. "
            + _last_doubling(counts),
            cause=f"the cost grows faster than {bound.at_most}",
            evidence=evidence,
        )
    _raise_trouble(trial, counts, evidence)
    if len(counts.costs) <= FEWEST_SIZES:
        summary = "The steps before this one take too long for its own cost to be counted."
        raise Review(summary, cause="the cost cannot be counted", evidence=evidence)
    if growth(counts.costs, bound.at_most) is Growth.UNCLEAR:
        raise Review(
            f"The cost grows a little faster than {bound.at_most}, as a further factor of log n "
            f"would make it. {_last_doubling(counts)}",
            cause=f"the cost may grow faster than {bound.at_most}",
            evidence=evidence,
        )
    trial.show(evidence)


def _last_doubling(counts: _Counts) -> str:
    (small, low), (large, high) = list(counts.costs.items())[-2:]
    return f"From n = {small:,} to {large:,}, it takes {high / max(low, 1):.1f} times the work."


def _raise_trouble(trial: Trial, counts: _Counts, evidence: Evidence) -> None:
    """Raise what came of a size for which the call did not finish, unless that is no fault."""
    size, trouble = counts.stopped_at, counts.trouble
    if size is None or (trouble is None and len(counts.costs) >= _ENOUGH_SIZES):
        return
    if trouble is None:
        raise Review(
            f"With n = {size:,} the call finishes, but not while its cost is counted.",
            cause="the cost cannot be counted",
            evidence=evidence,
        )
    too_deep = "RecursionError" in trouble.summary or "stack overflow" in trouble.summary
    if too_deep and len(counts.costs) >= _ENOUGH_SIZES:
        trial.note(f"The cost was counted up to n = {size // 2:,}. Then the recursion is too deep.")
        return
    trouble.summary = f"With n = {size:,}: {trouble.summary}"
    if len(counts.costs) >= _ENOUGH_SIZES and not (trouble.status and trouble.status.timed_out):
        raise Review(
            f"The cost keeps to its bound up to n = {size // 2:,}. {trouble.summary}",
            cause="goes wrong on large input",
            evidence=trouble.evidence,
        )
    raise trouble
