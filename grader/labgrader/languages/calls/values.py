"""A reported value as a Python value, and back in its language's notation. Nothing is evaluated."""

from __future__ import annotations

import ast
import json
import math
from typing import Any

from labgrader.languages.python.values import Other

_LONGEST = 4 << 20
_WORDS = {
    "true": True,
    "false": False,
    "null": None,
    "nil": None,
    **dict.fromkeys(("nan", "NaN"), math.nan),
    **dict.fromkeys(("inf", "Infinity"), math.inf),
}
_SINGLE_PRECISION = 1e-6


class Unordered(list[Any]):
    """The items of a set, which need not be hashable here."""


class Single(float):
    """A float with seven digits."""


def read_value(text: str) -> Any:
    """JSON or a Python literal as its value. Any other text stands for itself."""
    try:
        if len(text) <= _LONGEST:
            return _value(ast.parse(text.strip(), mode="eval").body)
    except (ValueError, SyntaxError, TypeError, LookupError, RecursionError, MemoryError):
        pass
    return Other(text.strip(), True)


def _value(node: ast.expr | None) -> Any:
    match node:
        case ast.Constant(value):
            return value
        case ast.Name(word):
            return _WORDS[word]
        case ast.UnaryOp(ast.USub(), operand):
            return -_value(operand)
        case ast.List(items):
            return [_value(item) for item in items]
        case ast.Tuple(items):
            return tuple(map(_value, items))
        case ast.Dict(keys, values):
            return dict(zip(map(_value, keys), map(_value, values), strict=True))
        case ast.Call(ast.Name("other"), [text]):
            return Other(str(_value(text)), True)
        case ast.Call(ast.Name(maker), [only]):
            return {"single": Single, "double": float, "unordered": Unordered}[maker](_value(only))
    raise ValueError


def shaped_like(got: Any, wanted: Any, ints_are_truths: bool = False) -> Any:
    """`got` without the differences from `wanted` that are only Python's way to write values."""

    def again(own: Any, right: Any) -> Any:
        return shaped_like(own, right, ints_are_truths)

    if isinstance(got, Other):
        return wanted if got.text.split() == str(wanted).split() else got
    if isinstance(got, Single) and isinstance(wanted, int | float):
        return wanted if math.isclose(got, wanted, rel_tol=_SINGLE_PRECISION) else got
    if isinstance(got, float) and isinstance(wanted, str):  # YAML has no other way to write these
        return wanted if repr(got) == repr(_WORDS.get(wanted)) else got
    if ints_are_truths and isinstance(wanted, bool) and isinstance(got, int):
        return bool(got)
    if isinstance(got, dict) and isinstance(wanted, dict):
        return {key: again(item, wanted.get(key)) for key, item in got.items()}
    if not isinstance(got, list | tuple):
        return got
    if isinstance(wanted, set) or (isinstance(got, Unordered) and wanted == {}):
        same = len(got) == len(wanted) and all(item in wanted for item in map(_frozen, got))
        return wanted if same and len(set(map(_frozen, got))) == len(got) else got
    if not isinstance(wanted, list | tuple):
        return got
    if isinstance(got, Unordered):
        ranks = {_frozen(item): rank for rank, item in enumerate(wanted)}
        got = sorted(got, key=lambda item: ranks.get(_frozen(item), len(ranks)))
    return type(wanted)([*map(again, got, wanted), *got[len(wanted) :]])


def _frozen(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return tuple(map(_frozen, value))
    return repr(value) if isinstance(value, dict | set) else value


def notation(value: Any, language: str) -> str:
    """The value much as a student of that language would write it."""

    def each(items: Any, open_: str, close: str) -> str:
        return open_ + ", ".join(notation(item, language) for item in items) + close

    if value is None:
        return {"c": "NULL", "cpp": "nullptr"}.get(language, "null")
    if isinstance(value, bool) and language in ("c", "cpp", "java"):
        return str(value).lower()
    if isinstance(value, str):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, Single):
        return f"{value:.7g}"
    if isinstance(value, set | Unordered):
        return each(sorted(value, key=repr) if isinstance(value, set) else value, "{", "}")
    if isinstance(value, list | tuple):
        return each(value, *(("[", "]") if isinstance(value, list) else ("(", ")")))
    if isinstance(value, dict):
        pairs = (f"{notation(k, language)}: {notation(v, language)}" for k, v in value.items())
        return f"{{{', '.join(pairs)}}}"
    return repr(value)
