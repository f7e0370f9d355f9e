"""Finding out how a unit compiles for its author, when it does not compile here."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from labgrader.languages.cpp.dialects import CDialect

ERROR = re.compile(r"^(.+?):(\d+):(?:\d+:)? (?:fatal )?error: (.*)$", re.MULTILINE)

# The ones that students forget most stand first.
COMMON_HEADERS = (
    *("algorithm", "string", "vector", "limits", "sstream", "fstream", "iostream", "map", "set"),
    *("unordered_map", "unordered_set", "queue", "stack", "list", "deque", "array", "numeric"),
    *("iterator", "functional", "iomanip", "memory", "random", "chrono", "tuple", "cmath"),
    *("cstring", "cstdint", "climits", "cassert", "ctime", "optional", "regex", "thread"),
    *("stdexcept", "utility"),
)
_DECLARED_IN = {  # names for which the compiler gives no hint
    "algorithm": r"(stable_)?sort|find(_if)?|count(_if)?|transform|reverse|(random_)?shuffle|unique"
    r"|remove(_if)?|replace|(min|max)_element|(all|any|none)_of|binary_search|for_each",
    "limits": r"numeric_limits",
    "numeric": r"accumulate|iota",
    "sstream": r"(basic_)?[io]?stringstream",
    "fstream": r"(basic_)?[io]?fstream",
    "iomanip": r"setw|setprecision|setfill",
}
_HINTED = re.compile(r"(?:defined in header|#include) '?<([\w./]+)>")
_UNKNOWN_NAME = re.compile(r"was not declared|is not a member of 'std'|undeclared|no member named")
_NOT_FOR_WANT_OF_A_HEADER = re.compile(
    r"expected '[;,)}]'(?! before '<)|stray '|missing terminating|No such file|file not found"
    r"|void value not ignored|jump to|without a previous|conversion from 'void'"
)
_QT_HEADER = re.compile(r"^[ \t]*#[ \t]*include[ \t]*[<\"]((?:Qt\w+/)?[Qq]\w+(?:\.h)?)[>\"]", re.M)


@dataclass(frozen=True)
class Recipe:
    """What it takes to compile a unit, beyond the usual."""

    standard: str = ""
    supplied: tuple[str, ...] = ()  # standard headers that it lacks
    stand_ins: tuple[str, ...] = ()  # headers of Qt, which editors add and nothing uses

    def __or__(self, other: Recipe) -> Recipe:
        return Recipe(
            self.standard or other.standard,
            tuple(dict.fromkeys((*self.supplied, *other.supplied))),
            tuple(dict.fromkeys((*self.stand_ins, *other.stand_ins))),
        )


def named_by(messages: str, text: str, recipe: Recipe) -> Recipe:
    """The recipe with what the compiler's messages ask for. `text` is the unit's code."""
    errors = " ".join(said for _, _, said in ERROR.findall(messages))
    known = [h for h, names in _DECLARED_IN.items() if re.search(rf"[':]({names})['< ]", errors)]
    hinted = [header for header in _HINTED.findall(messages) if header in COMMON_HEADERS]
    supplied = tuple(header for header in (*hinted, *known) if f"<{header}>" not in text)
    qt = tuple(name for name in _QT_HEADER.findall(text) if name[0] == "Q" or "." in name)
    return recipe | Recipe("", supplied, tuple(name for name in qt if name in errors) and qt)


def searched(
    messages: str, text: str, recipe: Recipe, dialect: CDialect, accepts: Callable[[Recipe], bool]
) -> Recipe | None:
    """A recipe that `accepts` takes, found by trial. None if there is none."""
    first = ERROR.search(messages)
    if first is None or _NOT_FOR_WANT_OF_A_HEADER.search(first[3]):
        return None
    base = Recipe(stand_ins=recipe.stand_ins)
    for headers in _header_sets(messages) if dialect.name == "cpp" else ():
        absent = tuple(header for header in headers if f"<{header}>" not in text)
        if accepts(replace(base, supplied=absent)):
            return replace(base, supplied=_needed(base, absent, accepts))
    return next(filter(accepts, (replace(base, standard=s) for s in dialect.standards[1:])), None)


def _header_sets(messages: str) -> Iterator[tuple[str, ...]]:
    if _UNKNOWN_NAME.search(messages):
        yield COMMON_HEADERS[:4]
    yield COMMON_HEADERS


def _needed(
    base: Recipe, headers: tuple[str, ...], accepts: Callable[[Recipe], bool]
) -> tuple[str, ...]:
    """Of headers that together are enough, those that are needed."""
    needed: tuple[str, ...] = ()
    while True:
        low, high = 0, len(headers)
        while low < high:
            middle = low + (high - low) // 3
            if accepts(replace(base, supplied=(*headers[:middle], *needed))):
                high = middle
            else:
                low = middle + 1
        if low == 0:
            return needed
        needed, headers = (headers[low - 1], *needed), headers[: low - 1]
