"""Reading what the sanitizers print: why a program crashed, and on which of its own lines."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

OPTIONS = ("-O0", "-g", "-w", "-fsanitize=address,undefined", "-D_GLIBCXX_ASSERTIONS")
# In the usual format, a function's name cannot be told from a path with spaces.
_COMMON = "color=never:stack_trace_format='@frame %l %s'"
ENVIRONMENT = {
    "ASAN_OPTIONS": f"{_COMMON}:detect_leaks=0:handle_abort=1:handle_sigill=1",
    # It goes on after a report, since a harmless overflow may come long before the crash.
    "UBSAN_OPTIONS": f"{_COMMON}:print_stacktrace=1",
}

_FRAME = re.compile(r"^@frame (\d+) (.+)$", re.MULTILINE)
_FATAL = re.compile(r"ERROR: AddressSanitizer: (?:attempting )?([\w-]+)")
_UNDEFINED = re.compile(r"runtime error: (.*)\n((?:(?!.*runtime error: ).*\n)*)")
_THROWN = re.compile(r"terminate called after throwing an instance of '(.*)'(?:\s+what\(\):(.*))?")
_ASSERTION = re.compile(r"Assertion [`'](.*)' failed")
_OUTSIDE = "it reads or writes outside an array"
_GONE = "it uses a local variable that no longer exists"
_IN_WORDS = {
    "ABRT": "it called abort()",
    "FPE": "division by zero, or another arithmetic error",
    "SEGV": "it follows a null or invalid pointer",
    "stack-overflow": "stack overflow: the recursion never ends, or a local array is too large",
    "heap-buffer-overflow": _OUTSIDE,
    "stack-buffer-overflow": _OUTSIDE,
    "stack-buffer-underflow": _OUTSIDE,
    "global-buffer-overflow": _OUTSIDE,
    "heap-use-after-free": "it uses memory that has been freed, as through a stale iterator",
    "stack-use-after-return": _GONE,
    "stack-use-after-scope": _GONE,
    "double-free": "it frees the same memory twice",
    "free": "it frees memory that it did not allocate",
    "requested": "it asks for an impossible amount of memory",
}

Place = tuple[str, int]
OwnPath = Callable[[str], str | None]  # the student's file that a printed path means


@dataclass(frozen=True)
class Crash:
    reason: str
    place: Place | None


def read_crash(report: str, own: OwnPath) -> Crash | None:
    """The crash in the sanitizers' report. None if they said nothing."""
    fatal = _FATAL.search(report)
    before = report[: fatal.start()] if fatal else report
    undefined = [
        Crash(reason, next(iter(_places(stack, own)), None))
        for reason, stack in _UNDEFINED.findall(before)
    ]
    if fatal is None:
        return undefined[-1] if undefined else None
    kind, places = fatal[1], _places(report[fatal.end() :], own)
    place = next(iter(places), None)
    if kind == "stack-overflow" and places:  # the recursive call, not the straw that broke it
        place = Counter(places).most_common(1)[0][0]
    elif kind == "ABRT" and (told := _last_words(before)):
        return Crash(told, place)
    elif undefined and undefined[-1].place == place:
        return undefined[-1]
    return Crash(_IN_WORDS.get(kind, kind), place)


def _places(stack: str, own: OwnPath) -> list[Place]:
    places = ((own(path), int(line)) for line, path in _FRAME.findall(stack))
    return [(path, line) for path, line in places if path and line]


def _last_words(printed: str) -> str | None:
    if thrown := _THROWN.search(printed):
        return f"nothing catches the {thrown[1]} that is thrown" + (
            f":{thrown[2]}" if thrown[2] else ""
        )
    if assertion := _ASSERTION.search(printed):
        return f"`{assertion[1]}` must be true here, and is not"
    return "it called std::terminate()" if "terminate called" in printed else None
