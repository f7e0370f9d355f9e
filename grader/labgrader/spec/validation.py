"""Reading nodes into models, with every error put in a teacher's words at its line."""

from __future__ import annotations

import difflib
from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError
from pydantic_core import ErrorDetails

from labgrader.spec.nodes import ListNode, MapNode, Node, Place

T = TypeVar("T")

_WORDINGS = {
    "int_parsing": "should be a whole number",
    "int_type": "should be a whole number",
    "float_parsing": "should be a number",
    "float_type": "should be a number",
    "bool_parsing": "should be yes or no",
    "string_type": "should be text (put it in quotes if it holds `: `, `[` or `{{`)",
    "tuple_type": "should be a list",
    "list_type": "should be a list",
    "dict_type": "should be `key: value` lines",
    "model_type": "should be `key: value` lines",
    "int_from_float": "should be a whole number",
    "bool_type": "should be yes or no",
    "finite_number": "should be a number",
    "path_type": "should be a file's name",
    "too_short": "should hold at least {min_length}",
    "too_long": "should hold at most {max_length}",
    "greater_than": "should be more than {gt}",
    "greater_than_equal": "should be at least {ge}",
    "less_than_equal": "should be at most {le}",
}


def suggestion(word: str, known: Iterable[str]) -> str:
    known = sorted(known)
    close = difflib.get_close_matches(word.lower(), known, n=1)
    return f"did you mean `{close[0]}`?" if close else f"choose from {', '.join(known)}"


def validate(adapter: TypeAdapter[T], node: Node, problems: list[tuple[Place, str]]) -> T | None:
    try:
        return adapter.validate_python(node)
    except ValidationError as error:
        # A union gives an error for each alternative; one for each place is enough.
        errors, keys = error.errors(), set(_keys(adapter.core_schema))
        described = [_describe(each, node, keys) for each in errors if not _follows(each, errors)]
        problems.extend({where: (where[0], cause) for where, cause in described[::-1]}.values())
        return None


def _keys(schema: object) -> Iterator[str]:
    """Every key that a model in pydantic's schema has."""
    if isinstance(schema, dict):
        yield from schema["fields"] if schema.get("type") == "model-fields" else ()
        schema = list(schema.values())
    for part in schema if isinstance(schema, list | tuple) else ():
        yield from _keys(part)


def _follows(error: ErrorDetails, errors: list[ErrorDetails]) -> bool:
    """A list is not too short just because its items are wrong."""
    place = error["loc"]
    below = (other["loc"][: len(place)] for other in errors if len(other["loc"]) > len(place))
    return error["type"] == "too_short" and place in below


def _unknown(key: str, keys: set[str]) -> str:
    if key in keys:
        return "does not belong here; is it indented right?"
    close = difflib.get_close_matches(key.lower(), sorted(keys), n=1)
    return f"is not a known key; did you mean `{close[0]}`?" if close else "is not a known key"


def _describe(error: ErrorDetails, root: Node, keys: set[str]) -> tuple[tuple[Place, str], str]:
    node: Any = root
    place, name = root.place, ""
    for step in error["loc"]:
        if isinstance(node, MapNode) and step in node:
            place, name, node = node.key_place(str(step)), str(step), node[step]  # type: ignore[index]
        elif isinstance(node, ListNode) and isinstance(step, int) and step < len(node):
            node = node[step]
            place = getattr(node, "place", place)
            name = "" if name == "scenarios" and isinstance(node, MapNode) else name
    if error["type"] == "missing":
        within = f" in `{name}`" if name else ""
        key = "expect" if error["loc"][-1] == "scenarios" else str(error["loc"][-1])
        return (place, key), f"`{key}` is missing{within}"
    cause = error["msg"].removeprefix("Value error, ").removeprefix("Input ")
    if error["type"] in _WORDINGS:
        cause = _WORDINGS[error["type"]].format(**error.get("ctx", {})).removesuffix(".0")
    if error["type"] == "extra_forbidden":
        cause = _unknown(name, keys)
    elif isinstance(node, str) and error["type"] != "value_error":
        cause += f", not `{node[:60]}`" if node else ", but is empty"
    separator = ": " if error["type"] == "value_error" else " "
    return (place, name), f"`{name}`{separator}{cause}" if name else cause
