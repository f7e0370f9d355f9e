"""Many runs of a Java program in one JVM, which spares each of them the JVM's start.

`Host.java` loads the program's classes anew for each run. That is the same as a fresh JVM only
for a program that can leave nothing behind in the library or on disk, so only such a one is hosted.
"""

from __future__ import annotations

import os
import re
import select
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from labgrader.languages.java.classfile import ClassFile
from labgrader.sandbox import Launch, Limits, Process, Stop
from labgrader.terminal import Session
from labgrader.terminal.session import DRAW

_HARMLESS_CLASS = re.compile(
    rb"\[+[BCDFIJSZ]|labgrader/World.*|java/(?:math|text|time)/.*"
    rb"|java/lang/(?:Object|String\w*|CharSequence|Character|Boolean|Byte|Short|Integer|Long|Float"
    rb"|Double|Number|Math|System|Thread|Class|Enum|Record|Iterable|Comparable|Cloneable|Throwable"
    rb"|AutoCloseable|\w*(?:Exception|Error)|(?:invoke|runtime)/.*)"
    rb"|java/util/(?!Timer|Formatter|Properties|ServiceLoader|ResourceBundle)"
    rb"(?:(?:function|stream|regex|random)/)?[A-Z][\w$]*|java/util/concurrent/TimeUnit"
    rb"|java/io/(?:PrintStream|InputStream|InputStreamReader|BufferedReader|IOException|Serializable)"
)
_HARMFUL_METHOD = re.compile(
    rb"java/lang/System\.(?!getenv|getProperty|lineSeparator|arraycopy|gc$).*|java/io/PrintStream\.<.*"
    rb"|java/lang/Thread\.(?!currentThread|interrupt).*|java/lang/invoke/MethodHandle.*"
    rb"|java/lang/Class\.(?!get(?:Simple)?Name|desiredAssertionStatus).*|.*\.(?:setDefault|parallel\w*)"
)
_AGAIN = b"\x1b]again\x07"
_ENDED = re.compile(rb"\x1b\]ended;(\d{1,3})\x07\Z")
_PATIENCE = 3  # seconds for the host to answer, after which a new JVM is started


def can_be_hosted(classes: Mapping[str, bytes], main: str) -> bool:
    """Whether a program's patched classes use only what keeps nothing from one run to the next."""
    parsed = {path.removesuffix(".class").encode(): ClassFile(c) for path, c in classes.items()}
    named = {name for code in parsed.values() for name in code.classes()}
    foreign = {re.sub(rb"^\[+L(.*);", rb"\1", name) for name in named} - parsed.keys()
    called = (b"%b.%b" % method[:2] for code in parsed.values() for method in code.calls())
    # The order of own objects in a hash table follows their addresses, which differ between runs.
    hashes_objects = len(parsed) > 1 and any(b"/Hash" in name for name in foreign)
    return (
        parsed[main.replace(".", "/").encode()].has_usual_main()
        and all(map(_HARMLESS_CLASS.fullmatch, foreign))
        and not any(map(_HARMFUL_METHOD.fullmatch, called))
        and not hashes_objects
    )


@dataclass
class _Waiting:
    """A JVM between two runs."""

    terminal: int
    run: int  # the sandbox's number for its start
    argv: Sequence[str]
    limits: Limits
    cpu: float  # seconds that it has used

    def __del__(self) -> None:
        os.close(self.terminal)

    def starts_again(self, draw: str) -> bool:
        os.write(self.terminal, b"\0%b\n" % draw.encode())
        answer = select.poll()
        answer.register(self.terminal, select.POLLIN)
        try:
            return (
                bool(answer.poll(_PATIENCE * 1000))
                and os.read(self.terminal, len(_AGAIN)) == _AGAIN
            )
        except OSError:
            return False


class _Hosted(Process):
    """A run that takes over the terminal and the JVM of the run before, where it can."""

    plain: Sequence[str]  # how the command for a JVM of its own begins
    hosted: Sequence[str]  # and what takes the place of that
    waiting: list[_Waiting]  # at most one
    _is_in_turn = True
    _has_ended = False

    def _start(self, launch: Launch, streams: Sequence[int]) -> None:
        self._argv = [*self.hosted, *launch.argv[len(self.plain) :]]
        self._cpu_before, self._has_ended, self._is_in_turn = 0.0, False, True
        earlier = self.waiting.pop() if self.waiting else None
        wanted = (self._sandbox.runs, self._argv, launch.limits)
        fits = earlier and (earlier.run, earlier.argv, earlier.limits) == wanted
        if earlier and fits and earlier.starts_again(launch.env.get(DRAW, "0")):
            os.dup2(earlier.terminal, self._reader, inheritable=False)
            self._run, self._cpu_before = earlier.run, earlier.cpu
        else:
            super()._start(replace(launch, argv=self._argv), streams)

    def _output(self, chunks: Iterable[bytes], limits: Limits, **how: Any) -> Iterator[bytes]:
        if not self.status.waiting:
            return
        self.status, tail = replace(self.status, cpu=self.status.cpu + self._cpu_before), b""
        self._is_in_turn = True
        for chunk in super()._output(chunks, limits, **how):
            tail = (tail + chunk)[-32:]
            yield _ENDED.sub(b"", chunk)
        self._is_in_turn = False
        self.status = replace(self.status, cpu=max(self.status.cpu - self._cpu_before, 0))
        if self.status.waiting and (ended := _ENDED.search(tail)):
            self._has_ended = self.status.stop is Stop.WAITING
            self.status = replace(self.status, stop=Stop.EXITED, code=int(ended[1]))

    def close(self) -> None:
        is_at_rest = self.status.stop is Stop.WAITING or self._has_ended
        if is_at_rest and self.is_current and self._reader in self._open and not self._is_in_turn:
            cpu = self.status.cpu + self._cpu_before
            self.waiting[:] = [
                _Waiting(os.dup(self._reader), self._run, self._argv, self.limits, cpu)
            ]
            self._run = -1  # so that closing does not end the JVM
        super().close()


def hosted_session(
    base: type[Session], plain: Sequence[str], hosted: Sequence[str]
) -> type[Session]:
    """A kind of `base` whose runs share a JVM."""
    return type("Session", (base, _Hosted), {"plain": plain, "hosted": hosted, "waiting": []})
