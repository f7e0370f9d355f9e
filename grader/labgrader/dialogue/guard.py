"""Calling a lab's rules, so that a fault in them is an `error` that names their line."""

from __future__ import annotations

import contextlib
import functools
import itertools
import signal
import sys
import threading
import traceback
from collections.abc import Generator, Iterable, Iterator
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

from labgrader.dialogue.rules import Rules, Then
from labgrader.errors import GraderError

_MOST_RESULTS = 20_000
_MOST_SECONDS = 3.0  # of processor time, in one call
_MOST_LINES = 10_000_000  # of Python, in one call


class RulesError(GraderError):
    """The lab's fault."""


class _Endless(BaseException):
    """Not an Exception, so that the rules cannot catch it by mistake."""


def _code_of(rules: Rules, method: str) -> CodeType:
    """The method's code; for one that the rules lack, that of another of theirs."""
    names = [method, "start", "moves", "step"]
    own = (name for name in names if getattr(type(rules), name) is not getattr(Rules, name))
    code: CodeType = getattr(rules, next(own, method)).__code__
    return code


def file_of(rules: Rules) -> Path:
    return Path(_code_of(rules, "step").co_filename)


def problem(rules: Rules, method: str, cause: str, line: int = 0) -> RulesError:
    """The error for a fault at `line`, or else in the method as a whole."""
    code = _code_of(rules, method)
    place = f"{Path(code.co_filename).name}:{line or code.co_firstlineno}"
    return RulesError(f"The lab's rules are at fault, at {place}: {cause}.")


def call(rules: Rules, method: str, *args: Any) -> list[Any]:
    """All that a method of the rules yields or returns. Raises RulesError."""
    try:
        with _bounded():
            results: Iterable[Any] = getattr(rules, method)(*args)
            if isinstance(results, Then):
                return [results]
            found = list(itertools.islice(results, _MOST_RESULTS + 1))
    except (Exception, SystemExit, _Endless) as error:
        file = _code_of(rules, method).co_filename
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno or 0 for frame in frames if frame.filename == file]
        what = "never ends" if isinstance(error, _Endless) else f"raised {error!r}"
        if not lines and isinstance(error, TypeError) and "iterable" in str(error):
            what = "should `yield` its results, or return a list of them"
        cause = f"{called(method, *args)} {what}"
        raise problem(rules, method, cause, lines[-1] if lines else 0) from error
    if len(found) > _MOST_RESULTS:
        frame = getattr(results, "gi_frame", None) if isinstance(results, Generator) else None
        cause = f"{called(method, *args)} gives more than {_MOST_RESULTS:,} results"
        raise problem(rules, method, cause, frame.f_lineno if frame else 0)
    return found


def called(method: str, *args: Any) -> str:
    return f"{method}({', '.join(repr(each)[:80] for each in args)})"


def _stop(*_: object) -> None:
    raise _Endless


@functools.cache
def _catch_timer() -> None:
    signal.signal(signal.SIGVTALRM, _stop)


@contextlib.contextmanager
def _bounded() -> Iterator[None]:
    """Raises _Endless in code that runs away.

    A timer costs nothing, but works only on the main thread. On others, the lines are counted.
    """
    left = _MOST_LINES

    def count(frame: FrameType, event: str, argument: Any) -> Any:
        nonlocal left
        left -= 1
        return count if left > 0 else _stop()

    if threading.current_thread() is threading.main_thread():
        _catch_timer()
        signal.setitimer(signal.ITIMER_VIRTUAL, _MOST_SECONDS)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    else:
        tracer = sys.gettrace()
        sys.settrace(count)
        try:
            yield
        finally:
            sys.settrace(tracer)
