"""A predicate written for one rule, and `predicate_factory`, which makes one for any."""

from __future__ import annotations

import re
from collections.abc import Sequence

from labgrader.api import (
    Candidate,
    Fail,
    Review,
    Spec,
    Trial,
    Unusable,
    candidates,
    judge,
    plural,
    raise_syntax_error,
    short_repr,
)

from .rules import NEIGHBOURHOODS, RULES, SHIFT, Cells, Rule, lives, state
from .stepping import steppers

FACTORY = "predicate_factory"
_GIVEN = "pred1"  # the handout's example
_THREE_ARGUMENTS = rf"def +(?!{_GIVEN}\b)\w+ *\([^,()]+,[^,()]+,[^,()]+\)|lambda \w+, *\w+, *\w+"


def _wrong_cells(function: Candidate, rule: int, setup: str, name: str) -> list[Cells] | None:
    """The neighbourhoods that the predicate `name` gets wrong. None if it does not answer."""
    answers = function.call(f"{setup}[{name}(*cells) for cells in {NEIGHBOURHOODS}]").call.value
    if not isinstance(answers, list) or len(answers) != len(NEIGHBOURHOODS):
        return None
    pairs = zip(NEIGHBOURHOODS, answers, strict=True)
    return [cells for cells, answer in pairs if bool(answer) != lives(rule, *cells)]


def _fault(
    function: Candidate, rule: int, setup: str, name: str, opening: str, cause: str
) -> Exception:
    """The first single call that shows what is wrong."""
    for cells in NEIGHBOURHOODS:
        seen = function.call(f"{setup}{name}{cells}")
        if seen.call.trouble:
            return function.trouble(seen)
        if bool(seen.call.value) != lives(rule, *cells):
            return Fail(
                f"{opening} gives {short_repr(seen.call.value)} for {cells}, where rule {rule} "
                f"makes the cell {state(lives(rule, *cells))}.",
                cause=cause,
                evidence=function.evidence(seen),
            )
    seen = function.call(f"{setup}[{name}(*cells) for cells in {NEIGHBOURHOODS}]")
    summary = f"{opening} is right when it is called once, but not when it is called again."
    return Fail(summary, cause="a predicate changes with use", evidence=function.evidence(seen))


def _missing(trial: Trial, summary: str, cause: str) -> Fail:
    """Where next_state is missing too, the task was not handed in: that is one fault."""
    try:
        steppers(trial)
    except Unusable:
        return Unusable(summary, cause=cause)
    return Fail(summary, cause=cause)


@judge
def writes_rule(trial: Trial, rule: Rule) -> None:
    """Some function of three arguments is this rule."""
    tried: list[tuple[Candidate, list[Cells] | None]] = []
    for file in candidates(trial, 3):
        for function in file:
            wrong = _wrong_cells(function, rule, "", function.name)
            if wrong == [] and not function.function.is_closure:
                trial.note(f"Rule {rule} is {function}.")
                return
            tried.append((function, wrong))
    made = next((function for function, wrong in tried if wrong == []), None)
    attempts = [
        (function, wrong)
        for function, wrong in tried
        if not function.function.is_closure and _is_attempt(function, rule, wrong)
    ]
    if made and not attempts:
        trial.note(f"Rule {rule} is {made.name}, which another function made.")
        return
    if not made:
        raise_syntax_error(trial, _THREE_ARGUMENTS)
    if not attempts:
        raise _missing(trial, f"No function of three arguments is rule {rule}.", "no predicate")
    nearest, wrong = min(attempts, key=lambda attempt: _distance(rule, *attempt))
    if made:
        raise Review(
            f"{made.name} is rule {rule}, but another function made it, and {nearest} is not. "
            "Which is meant as the answer?",
            cause="only a generated predicate is right",
            evidence=nearest.evidence(
                nearest.call(f"{nearest.name}{(wrong or NEIGHBOURHOODS)[0]}")
            ),
        )
    _allow_ints(nearest, rule)
    opening = f"No function is rule {rule}. The nearest, {nearest.name},"
    opening = nearest.name if rule in _numbers_of(nearest.name) else opening
    cause = f"the predicate is wrong in {plural(len(wrong or NEIGHBOURHOODS), 'case')}"
    raise _fault(nearest, rule, "", nearest.name, opening, cause)


def _numbers_of(text: str) -> list[int]:
    return [int(digits) for digits in re.findall(r"(?<!\d)\d{1,3}(?!\d)", text)]


def _distance(rule: int, function: Candidate, wrong: list[Cells] | None) -> tuple[bool, bool, int]:
    """For ranking attempts: one that names the rule comes first, then the one least wrong."""
    is_named, is_told = (rule in _numbers_of(text) for text in (function.name, function.source))
    return not is_named, not is_told, len(wrong or NEIGHBOURHOODS)


def _is_attempt(function: Candidate, rule: int, wrong: list[Cells] | None) -> bool:
    """Whether it may be meant as `rule`: it is no helper, and not the rule that its name tells."""
    others = [SHIFT] if function.name == _GIVEN else _numbers_of(function.name)
    for other in set(others).intersection(RULES) - {rule}:
        if _wrong_cells(function, other, "", function.name) == []:
            return False
    return wrong is not None or any(word in function.name.lower() for word in ("pred", "rule"))


def _allow_ints(function: Candidate, rule: int) -> None:
    """The handout's table is in 0 and 1, but its row is in True and False."""
    numbers = [tuple(map(int, cells)) for cells in NEIGHBOURHOODS]
    seen = function.call(f"[not {function.name}(*cells) for cells in {numbers}]")
    if seen.call.value == [not lives(rule, *cells) for cells in NEIGHBOURHOODS]:
        raise Review(
            f"{function} is rule {rule} for cells that are 0 and 1, but not for False and True. "
            "Does the program ever give it those?",
            cause="the predicate needs 0 and 1",
            evidence=function.evidence(function.call(f"{function.name}(False, True, False)")),
        )


class Factory(Spec):
    first: tuple[Rule, ...] = ()
    """The rules to try first, so that a fault is shown on a familiar one. Every rule is tried."""


@judge
def makes_rules(trial: Trial, settings: Factory) -> None:
    """`predicate_factory(n)` is rule n, and stays so when further predicates are made."""
    faults = []
    for file in candidates(trial, 1, FACTORY):
        for function in file:
            fault = _factory_fault(function, settings.first)
            if fault is None:
                return
            faults.append(fault)
    raise_syntax_error(trial, rf"def +{FACTORY}\b")
    raise faults[0] if faults else _missing(trial, f"No function is named {FACTORY}.", "no factory")


def factory_is_faulty(trial: Trial) -> bool:
    found = (function for file in candidates(trial, 1, FACTORY) for function in file)
    return all(_factory_fault(function, ()) for function in found)


def _factory_fault(function: Candidate, first: Sequence[int]) -> Exception | None:
    """All rules in one call, which is quick. If that goes wrong, a single rule should show it."""
    if fault := _first_fault(function, first):
        return fault
    seen = function.call(
        f"made = [{FACTORY}(n) for n in range({len(RULES)})]; "
        f"[[not not pred(*cells) for cells in {NEIGHBOURHOODS}] for pred in made]"
    )
    if seen.call.value == [[lives(rule, *cells) for cells in NEIGHBOURHOODS] for rule in RULES]:
        return None
    if fault := _first_fault(function, RULES):
        return fault
    if seen.call.trouble:
        return function.trouble(seen)
    summary = f"Once {FACTORY} has made a predicate for every rule, some are no longer right."
    return Fail(summary, cause="predicates share their rule", evidence=function.evidence(seen))


def _first_fault(function: Candidate, rules: Sequence[int]) -> Exception | None:
    for rule in rules:
        alone = f"pred = {FACTORY}({rule}); "
        with_later = f"{alone}later = {FACTORY}({RULES[-1] - rule}); "
        if _wrong_cells(function, rule, with_later, "pred") == []:
            continue
        seen = function.call(f"{alone}callable(pred)")
        if seen.call.trouble:
            return function.trouble(seen)
        if not seen.call.value:
            seen = function.call(f"{FACTORY}({rule})")
            summary = f"{FACTORY}({rule}) returns {short_repr(seen.call.value)}, not a function."
            return Fail(summary, cause="returns no function", evidence=function.evidence(seen))
        if _wrong_cells(function, rule, alone, "pred") != []:
            return _fault(function, rule, alone, "pred", f"{FACTORY}({rule})", "wrong rule")
        opening = f"Once another predicate has been made, {FACTORY}({rule})"
        return _fault(function, rule, with_later, "pred", opening, "predicates share their rule")
    return None
