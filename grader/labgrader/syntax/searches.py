"""Finding in an outline what a teacher's rule names."""

from __future__ import annotations

import builtins
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from labgrader.syntax.nodes import Span
from labgrader.syntax.outline import UNKNOWN, Outline, Reference
from labgrader.syntax.patterns import matches_of
from labgrader.syntax.reach import called_by_name, recursions

LOOPS = {
    "any": "a loop",
    "for": "a `for` loop",
    "while": "a `while` loop",
    "comprehension": "a comprehension",
}
_ALL_HEADERS = "bits/stdc++.h"


@dataclass(frozen=True)
class Hit:
    span: Span
    cause: str  # completes "This line ...", in the same words for every program
    detail: str = ""
    doubt: str = ""  # why it may be something else
    own: bool = False  # it is the student's own, and only has that name
    of_file: bool = False  # it belongs to no function

    @property
    def deed(self) -> str:
        return self.cause + self.detail


def _parts(name: str) -> list[str]:
    return [part for part in re.split(r"::|\.", name.removesuffix("()")) if part not in ("", "*")]


def _is_named(reference: Reference, wanted: list[str]) -> bool:
    return any(each.split(".")[-len(wanted) :] == wanted for each in reference.meaning.outside)


def _rival(reference: Reference) -> str:
    own = reference.meaning.own
    return f"it may be the student's own `{reference.name}`" if own else ""


def calls(outline: Outline, name: str) -> Iterator[Hit]:
    """Each place that calls a library's function, or takes it to call later."""
    wanted, cause = _parts(name), f"calls `{name}`"
    is_python = outline.grammar == "python"
    # In Python, `list.sort` can only be told by the method's name.
    of_type = len(wanted) == 2 and isinstance(getattr(builtins, wanted[0], None), type)
    for reference in outline.references:
        if reference.is_type:
            continue
        of_any_class = f"{UNKNOWN}.{wanted[-1]}" in reference.meaning.outside
        if _is_named(reference, wanted) or (of_any_class and is_python and of_type):
            yield Hit(reference.span, cause, doubt=_rival(reference))
        elif of_any_class and not is_python and wanted[-2] != "std":
            yield Hit(reference.span, cause, doubt="the class of the object is not known")
        elif reference.called and [reference.name] == wanted and not hasattr(builtins, name):
            doubt = f"that `{name}` is the student's own (`functions` asks for such)"
            yield Hit(reference.span, cause, doubt=doubt, own=True)


def own_calls(outline: Outline, name: str) -> Iterator[Hit]:
    """Each place, outside the function itself, that calls one of the student's functions."""
    meant = called_by_name(outline, name)
    for reference in outline.references:
        inside = any(each.span.holds(reference.span) for each in meant)
        if not inside and any(each in meant for each in reference.meaning.own):
            yield Hit(reference.span, f"calls its own `{name}`")


def types(outline: Outline, name: str) -> Iterator[Hit]:
    """Each place that names a library's type, or in Python writes a value of it."""
    wanted = _parts(name)
    spellings = [wanted, ["std", "pmr", *wanted[1:]]] if wanted[0] == "std" else [wanted]
    for reference in outline.references:
        is_method = any(each.startswith(UNKNOWN) for each in reference.meaning.outside)
        if not is_method and any(_is_named(reference, each) for each in spellings):
            yield Hit(reference.span, f"uses `{name}`", doubt=_rival(reference))


def imports(outline: Outline, name: str) -> Iterator[Hit]:
    """Each import or include of `name` or of a part of it; in Java, also each use without one."""
    if outline.grammar in ("c", "cpp"):
        yield from _includes(outline, name.strip('<>"'))
        return
    wanted, cause = _parts(name), f"imports `{name}`"
    for found in outline.imports:
        parts = _parts(found.name)
        is_class = outline.grammar == "java" and parts[-len(wanted) :] == wanted
        if parts[: len(wanted)] == wanted or is_class:
            yield Hit(found.span, cause, own=found.own, of_file=True)
    for reference in outline.references:
        # A package that may have come with a `*` is not known to hold the name.
        names = [each.split(".") for each in reference.meaning.outside]
        is_class = outline.grammar == "java" and wanted[-1][0].isupper()
        in_full = len(wanted) > 1 and names[:1] and names[0][: len(wanted)] == wanted
        if in_full or (is_class and reference.name == wanted[-1] and _is_named(reference, wanted)):
            yield Hit(reference.span, f"uses `{name}`", of_file=True)


def _includes(outline: Outline, name: str) -> Iterator[Hit]:
    twin = f"c{name[:-2]}" if name.endswith(".h") else f"{name[1:]}.h" * name.startswith("c")
    for found in outline.imports:
        if found.name in (name, twin) or (found.own and found.name.endswith(f"/{name}")):
            yield Hit(found.span, f"includes <{name}>", own=found.own, of_file=True)
        elif found.name == _ALL_HEADERS:
            doubt = f"only through <{_ALL_HEADERS}>, which holds every standard header"
            yield Hit(found.span, f"includes <{name}>", doubt=doubt, of_file=True)


def recursion(outline: Outline) -> Iterator[Hit]:
    for found in recursions(outline):
        first, *through = (f"`{name}`" for name in found.functions)
        detail = (
            f" ({first} calls {', which calls '.join([*through, first if through else 'itself'])})"
        )
        doubt = "" if found.sure else "it is not clear which function is called"
        yield Hit(found.call.span, "uses recursion", detail, doubt)


def loops(outline: Outline, kind: str) -> Iterator[Hit]:
    for found, span in outline.loops():
        if kind in ("any", found):
            yield Hit(span, f"has {LOOPS[found]}")


def pattern(outline: Outline, written: str | Mapping[str, Any]) -> Iterator[Hit]:
    cause = f"has code like `{written}`" if isinstance(written, str) else "has a kind of code"
    return (Hit(span, cause) for span in matches_of(outline, written))
