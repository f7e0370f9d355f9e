"""The judges of a step's `call`: what it returns, raises, changes and prints."""

from __future__ import annotations

import ast
from itertools import zip_longest
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from labgrader.api import (
    Call,
    Fail,
    GraderError,
    Interpreter,
    Lines,
    Spec,
    Trial,
    judge,
    step_call,
    trouble_of,
)
from labgrader.trials.literals import PythonValue, first_difference, matches, short_repr


class Value(Spec):
    value: PythonValue
    """A Python value. Text in quotes, and bare words, are strings."""
    tolerance: Annotated[float, Field(ge=0, allow_inf_nan=False)] = 1e-9
    """How far off a float may be."""
    any_order: bool = False
    """The items of the list may come in any order."""

    def complaint(self, got: Any) -> str | None:
        wanted = ast.literal_eval(self.value)
        if matches(got, wanted, self.tolerance, self.any_order):
            return None
        if self.any_order:
            return f"{short_repr(got)}, not the items of {short_repr(wanted)}."
        where = first_difference(got, wanted, self.tolerance)
        return f"{short_repr(got)}, not {short_repr(wanted)}.{where}"


class Change(Value):
    argument: Annotated[int, Field(ge=1)] | None = None
    """Counted from 1. The default is the first list, dictionary or set."""


def _spelt_out(node: object) -> object:
    return node if isinstance(node, dict) and "value" in node else {"value": node}


def _change(node: object) -> object:
    return None if node == "nothing" else _spelt_out(node)


def _empty_as_list(node: object) -> object:
    return [] if node == {} else node


_Returned = Annotated[Value, BeforeValidator(_spelt_out, json_schema_input_type=Any)]
_Changed = Annotated[Change | None, BeforeValidator(_change, json_schema_input_type=Any)]
_AnyLines = Annotated[Lines, BeforeValidator(_empty_as_list, json_schema_input_type=Lines | None)]


def _returned(trial: Trial) -> tuple[Interpreter, Call]:
    """The step's call, which may have raised only if the step expects that."""
    python, call = step_call(trial)
    if call.raised and "raises" not in trial.step.expect:
        raise trouble_of(python, call)
    return python, call


def _fail(python: Interpreter, call: Call, what: str, cause: str) -> Fail:
    line = call.code.rpartition("\n")[2]
    name = line if len(line) < 200 else "The call"
    return Fail(f"{name} {what}", cause=f"{line[:80]}: {cause}", evidence=python.evidence())


@judge
def returns(trial: Trial, expected: _Returned) -> None:
    """The call gives this value."""
    python, call = _returned(trial)
    if complaint := expected.complaint(call.value):
        if call.value is None and call.printed.strip():
            what = f"returned {complaint} Does it print its result instead of returning it?"
            raise _fail(python, call, what, "returns nothing")
        raise _fail(python, call, f"returned {complaint}", "wrong value")


@judge
def raises(trial: Trial, kinds: _AnyLines) -> None:
    """The call raises one of these exceptions, or a subclass. With no name, any exception."""
    python, call = step_call(trial)
    wanted = " or ".join(kinds) or "an exception"
    if call.raised is None:
        what = f"returned {short_repr(call.value)}, but should raise {wanted}."
        raise _fail(python, call, what, "does not raise")
    if not set(kinds or ["Exception"]).intersection(call.raised.kinds):
        what = f"{call.trouble}, but should raise {wanted}."
        raise _fail(python, call, what, "wrong exception")


@judge
def changes(trial: Trial, expected: _Changed) -> None:
    """After the call, an argument has this value. `nothing`: every argument is as it was."""
    python, call = _returned(trial)
    if not call.before:
        raise GraderError(f"`changes` needs a call with arguments, unlike `{call.code}`.")
    if expected is None:
        for before, after in zip(call.before, call.after, strict=True):
            if before != after and short_repr(before) != short_repr(
                after
            ):  # nan is unequal to itself
                what = f"changed its argument from {short_repr(before)} to {short_repr(after)}."
                raise _fail(python, call, what, "changes its argument")
        return
    mutable = (n for n, value in enumerate(call.before, 1) if isinstance(value, list | dict | set))
    number = expected.argument or next(mutable, 1)
    if number > len(call.after):
        raise GraderError(f"`changes`: `{call.code}` has no argument {number}.")
    if complaint := expected.complaint(call.after[number - 1]):
        raise _fail(python, call, f"left its argument as {complaint}", "wrong change")


@judge
def prints(trial: Trial, lines: _AnyLines) -> None:
    """The call prints just these lines. Blank lines, and spaces at a line's end, are free."""
    python, call = _returned(trial)
    got, wanted = _lines(call.printed), _lines("\n".join(lines))
    for number, (own, right) in enumerate(zip_longest(got, wanted), 1):
        if own != right:
            said, meant = ("nothing" if line is None else short_repr(line) for line in (own, right))
            what = f"printed {said} as line {number}, where {meant} belongs."
            raise _fail(python, call, what + first_difference(own, right, 0), "wrong output")


def _lines(text: str) -> list[str]:
    return [line.rstrip() for line in text.splitlines() if line.strip()]
