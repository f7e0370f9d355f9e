"""Turning a program's calls for chance, time and sleep into calls of `World.java`."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping

from labgrader.languages.java.classfile import ClassFile, Method

_WORLD = b"labgrader/World"
_CHANCE = re.compile(rb"Random|random|shuffle")
_THREADS = re.compile(
    rb"Runnable|Callable|Executor|Timer|Future|javax?/(swing|awt)|parallel|\x00\x05start"
)

_STATIC_DRAWS = (
    Method(b"java/lang/Math", b"random", b"()D"),
    Method(b"java/lang/StrictMath", b"random", b"()D"),
    Method(b"java/util/Collections", b"shuffle", b"(Ljava/util/List;)V"),
    Method(b"java/util/UUID", b"randomUUID", b"()Ljava/util/UUID;"),
    Method(b"java/security/SecureRandom", b"getInstanceStrong", b"()Ljava/security/SecureRandom;"),
)
_CLOCKS = (
    Method(b"java/lang/System", b"currentTimeMillis", b"()J"),
    Method(b"java/lang/System", b"nanoTime", b"()J"),
    Method(b"java/time/Instant", b"now", b"()Ljava/time/Instant;"),
)
_GENERATORS = (b"java/util/Random", b"java/security/SecureRandom", b"java/util/SplittableRandom")
_ANY_GENERATOR = b"java/util/random/RandomGenerator"
_EXIT = Method(b"java/lang/System", b"exit", b"(I)V")
_SLEEP = Method(b"java/lang/Thread", b"sleep", b"(J)V")
_UNIT_SLEEP = Method(b"java/util/concurrent/TimeUnit", b"sleep", b"(J)V")


def draws_lots(classes: Mapping[str, bytes]) -> bool:
    return any(map(_CHANCE.search, classes.values()))


def patched(classes: Mapping[str, bytes], path_for: Callable[[bytes], bytes]) -> dict[str, bytes]:
    """The classes as they are run. `path_for` gives the string to use in place of each string."""
    is_alone = not any(map(_THREADS.search, classes.values()))
    return {name: _patched(data, is_alone, path_for) for name, data in classes.items()}


def _patched(data: bytes, is_alone: bool, path_for: Callable[[bytes], bytes]) -> bytes:
    code = ClassFile(data)
    code.change_strings(path_for)
    for method in (*_STATIC_DRAWS, *_CLOCKS, _EXIT, *[_SLEEP] * is_alone):
        if method.name in data:
            code.replace_static(method, method._replace(owner=_WORLD))
    for kind in (*_GENERATORS, b"java/util/Date"):
        if kind in data:
            maker = Method(_WORLD, b"new" + kind.rpartition(b"/")[2], b"()L%b;" % kind)
            code.replace_call(Method(kind, b"<init>", b"()V"), maker)
    if _ANY_GENERATOR in data:
        default = Method(_ANY_GENERATOR, b"getDefault", b"()L%b;" % _ANY_GENERATOR)
        code.replace_static(default, Method(_WORLD, b"newRandom", b"()Ljava/util/Random;"))
    if is_alone and _UNIT_SLEEP.owner in data:
        code.replace_call(_UNIT_SLEEP, Method(_WORLD, b"sleep", b"(L%b;J)V" % _UNIT_SLEEP.owner))
    code.replace_class(b"java/util/concurrent/ThreadLocalRandom", _WORLD + b"$Local")
    return bytes(code)
