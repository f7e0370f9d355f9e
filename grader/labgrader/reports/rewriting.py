"""Changing every text in a record, whichever fields it has."""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import Any

from labgrader.results import R, Record

_NOT_PROSE = ("id", "task", "case", "mode", "style", "scheme", "sha256", "lab", "rows")


def rewritten(record: R, change: Callable[[str], str], keep: Collection[str] = ()) -> R:
    """A copy with `change` applied to all text but ids, pictures and the fields in `keep`."""

    def visit(value: Any) -> Any:
        if isinstance(value, Record):
            fields = {k: visit(v) for k, v in value if k not in _NOT_PROSE and k not in keep}
            return value.model_copy(update=fields)
        if isinstance(value, dict):
            return {visit(key): visit(item) for key, item in value.items()}
        if isinstance(value, tuple):
            return tuple(map(visit, value))
        return change(value) if type(value) is str else value

    changed: R = visit(record)
    return changed
