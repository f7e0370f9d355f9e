"""Python values as a teacher writes them in YAML, and comparing a student's with them."""

from __future__ import annotations

import ast
import cmath
from collections.abc import Callable
from typing import Annotated, Any

from pydantic import BeforeValidator

_YAML_WORDS = {"true": "True", "false": "False", "null": "None"}


def _source(node: object, nested: bool = False) -> str:
    if isinstance(node, list):
        return f"[{', '.join(_source(item, True) for item in node)}]"
    if isinstance(node, dict):
        is_set = all(item == "" and not getattr(item, "quoted", True) for item in node.values())
        entries = [
            _source(key, True) + ("" if is_set else f": {_source(item, True)}")
            for key, item in node.items()
        ]
        return f"{{{', '.join(entries)}}}"
    text = str(node)
    if getattr(node, "quoted", False):
        return repr(text)
    # YAML cuts [(1, 2)] at the comma; joined again, the pieces are Python.
    is_piece = nested and text.count("(") != text.count(")")
    return text if is_piece or _is_literal(text) else _YAML_WORDS.get(text, repr(text))


def _is_literal(source: str) -> bool:
    try:
        ast.literal_eval(source)
    except (ValueError, SyntaxError, TypeError):
        return False
    return True


def _literal(node: object) -> str:
    source = _source(node)
    if not _is_literal(source):
        raise ValueError(f"{source[:80]} is not a Python value; put text in quotes")
    return source


# The source of a value, for `ast.literal_eval`. Unlike a set, it reads the same in every run.
PythonValue = Annotated[str, BeforeValidator(_literal, json_schema_input_type=Any)]


def matches(got: Any, wanted: Any, tolerance: float, any_order: bool = False) -> bool:
    """Python's `==`, except that a float anywhere within may be off by `tolerance`."""
    if isinstance(wanted, list | tuple) and any_order:
        return isinstance(got, list | tuple | set) and _pair_off(list(got), list(wanted), tolerance)
    if isinstance(wanted, list | tuple):
        alike = type(got) is type(wanted) and len(got) == len(wanted)
        return alike and all(matches(g, w, tolerance) for g, w in zip(got, wanted, strict=True))
    if isinstance(wanted, dict):
        alike = isinstance(got, dict) and got.keys() == wanted.keys()
        return alike and all(matches(got[key], wanted[key], tolerance) for key in wanted)
    numbers = all(isinstance(number, int | float | complex) for number in (got, wanted))
    if numbers and not (isinstance(got, int) and isinstance(wanted, int)):
        try:
            return cmath.isclose(got, wanted, rel_tol=1e-9, abs_tol=tolerance)
        except OverflowError:
            return False
    return bool(got == wanted)


def _pair_off(got: list[Any], wanted: list[Any], tolerance: float) -> bool:
    if all(isinstance(item, int | float) for item in (*got, *wanted)):
        return matches(sorted(got), sorted(wanted), tolerance)
    for item in wanted:
        at = next((at for at, own in enumerate(got) if matches(own, item, tolerance)), None)
        if at is None:
            return False
        del got[at]
    return not got


def short_repr(value: object, write: Callable[[object], str] = repr) -> str:
    """The value as text, with its middle left out if it is long."""
    try:
        text = write(value)
    except ValueError:  # Python will not write out an integer of thousands of digits
        return "a huge number"
    return text if len(text) <= 300 else f"{text[:150]} ... {text[-150:]}"


def first_difference(
    got: Any, wanted: Any, tolerance: float, write: Callable[[object], str] = repr
) -> str:
    """A sentence on where two values part, if they are too long to compare by eye."""
    comparable = isinstance(wanted, str | list | tuple) and type(got) is type(wanted)
    if not comparable or len(short_repr(wanted)) < 60:
        return ""
    pairs = enumerate(zip(got, wanted, strict=False))
    at = next((at for at, (g, w) in pairs if not matches(g, w, tolerance)), None)
    if at is None:
        return f" Its length is {len(got)}, not {len(wanted)}."
    part = slice(at, at + 20) if isinstance(wanted, str) else at
    own, right = (short_repr(each[part], write) for each in (got, wanted))
    return f" At index {at} it has {own}, not {right}."
