"""The judges of a step's `call`: what it returns, raises, changes and prints."""

from __future__ import annotations

import ast
import functools
import re
from collections.abc import Callable, Sequence
from itertools import zip_longest
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from labgrader.api import (
    Call,
    Evidence,
    Fail,
    GraderError,
    Lines,
    Spec,
    Trial,
    called,
    judge,
)
from labgrader.languages.calls.values import notation, shaped_like
from labgrader.trials.literals import PythonValue, first_difference, matches, short_repr
from labgrader.trials.scripts import THROWING, deed_of, require_clean_end, subject_of


class Value(Spec):
    value: PythonValue
    """Written as in Python or YAML. Text in quotes, and bare words, are strings."""
    tolerance: Annotated[float, Field(ge=0, allow_inf_nan=False)] = 1e-9
    """How far off a float may be."""
    any_order: bool = False
    """The items of the list may come in any order."""

    def complaint(self, got: Any, language: str) -> str | None:
        """Completes "It returned ..."; None if `got` is this value."""
        wanted, write = ast.literal_eval(self.value), _writer(language)
        own, right = short_repr(got, write), short_repr(wanted, write)
        if language != "python":
            got = shaped_like(got, wanted, ints_are_truths=language == "c")
        if matches(got, wanted, self.tolerance, self.any_order):
            return None
        if self.any_order:
            return f"{own}, not the items of {right}."
        return f"{own}, not {right}.{first_difference(got, wanted, self.tolerance, write)}"


def _writer(language: str) -> Callable[[object], str]:
    return repr if language == "python" else functools.partial(notation, language=language)


class ChangedArgument(Value):
    argument: Annotated[int, Field(ge=1)] | None = None
    """Counted from 1. The default is the first list, dictionary or set."""


def _spelt_out(node: object) -> object:
    return node if isinstance(node, dict) and "value" in node else {"value": node}


def _change(node: object) -> object:
    return None if node == "nothing" else _spelt_out(node)


def _empty_as_list(node: object) -> object:
    return [] if node == {} else node


_Returned = Annotated[Value, BeforeValidator(_spelt_out, json_schema_input_type=Any)]
_Changed = Annotated[ChangedArgument | None, BeforeValidator(_change, json_schema_input_type=Any)]
_AnyLines = Annotated[Lines, BeforeValidator(_empty_as_list, json_schema_input_type=Lines | None)]


def _fail(call: Call, evidence: Evidence, what: str, cause: str) -> Fail:
    line = call.code.rpartition("\n")[2]
    return Fail(f"{subject_of(call.code)} {what}", cause=f"{line[:80]}: {cause}", evidence=evidence)


def _passed(trial: Trial) -> None:
    if trial.program.language != "python":
        require_clean_end(trial)


@judge
def returns(trial: Trial, expected: _Returned) -> None:
    """The call gives this value."""
    call, evidence = called(trial)
    if complaint := expected.complaint(call.value, trial.program.language):
        if not call.text:
            complaint = f"nothing, {complaint.partition(', ')[2]}"
        if call.value is None and call.printed.strip():
            what = f"returned {complaint} Does it print its result instead of returning it?"
            raise _fail(call, evidence, what, "returns nothing")
        raise _fail(call, evidence, f"returned {complaint}", "wrong value")
    _passed(trial)


@judge
def raises(trial: Trial, kinds: _AnyLines) -> None:
    """The call raises one of these exceptions, or a subclass. With no name, any exception."""
    language = trial.program.language
    if language == "c":
        raise GraderError("The lab expects `raises`, but C has no exceptions.")
    call, evidence = called(trial)
    wanted = " or ".join(kinds) or "an exception"
    verb = "throw" if language in THROWING else "raise"
    if call.raised is None:
        value = f" {short_repr(call.value, _writer(language))}" if call.text else ""
        what = f"returned{value}, but should {verb} {wanted}."
        raise _fail(call, evidence, what, f"does not {verb}")
    if not _is_one_of(call.raised.kinds, kinds, language):
        what = f"{deed_of(call, language)}, but should {verb} {wanted}."
        raise _fail(call, evidence, what, "wrong exception")
    _passed(trial)


def _is_one_of(lineage: Sequence[str], wanted: Sequence[str], language: str) -> bool:
    """Whether a class or one above it is wanted. A name may be given without its namespace."""
    if not wanted and language not in ("python", "java"):
        return True
    owns, rights = ([re.split(r"::|\.", n) for n in names] for names in (lineage, wanted))
    return any(own[-len(right) :] == right for own in owns for right in rights or [["Exception"]])


@judge
def changes(trial: Trial, expected: _Changed) -> None:
    """After a Python call, an argument has this value. `nothing`: every argument is as it was."""
    if trial.program.language != "python":
        raise GraderError("`changes` is for Python. Let a further step read the variable instead.")
    call, evidence = called(trial)
    if not call.before:
        raise GraderError(f"`changes` needs a call with arguments, unlike `{call.code}`.")
    if expected is None:
        for before, after in zip(call.before, call.after, strict=True):
            was, now = short_repr(before), short_repr(after)
            if before != after and was != now:  # nan is unequal to itself
                what = f"changed its argument from {was} to {now}."
                raise _fail(call, evidence, what, "changes its argument")
        return
    mutable = (n for n, value in enumerate(call.before, 1) if isinstance(value, list | dict | set))
    number = expected.argument or next(mutable, 1)
    if number > len(call.after):
        raise GraderError(f"`changes`: `{call.code}` has no argument {number}.")
    if complaint := expected.complaint(call.after[number - 1], "python"):
        raise _fail(call, evidence, f"left its argument as {complaint}", "wrong change")


@judge
def prints(trial: Trial, lines: _AnyLines) -> None:
    """The call prints just these lines. Blank lines, and spaces at a line's end, are free."""
    call, evidence = called(trial)
    got, wanted = _lines(call.printed), _lines("\n".join(lines))
    for number, (own, right) in enumerate(zip_longest(got, wanted), 1):
        if own != right:
            said, meant = ("nothing" if line is None else short_repr(line) for line in (own, right))
            what = f"printed {said} as line {number}, where {meant} belongs."
            raise _fail(call, evidence, what + first_difference(own, right, 0), "wrong output")
    _passed(trial)


def _lines(text: str) -> list[str]:
    return [line.rstrip() for line in text.splitlines() if line.strip()]
