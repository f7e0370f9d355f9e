"""Why a program stopped, where its status and its last output tell more than the launcher saw."""

from __future__ import annotations

import os
import re
import signal

from labgrader.errors import GraderError
from labgrader.sandbox.box import LauncherReply, full_disk
from labgrader.sandbox.limits import Stop
from labgrader.sandbox.output import decode_output
from labgrader.sandbox.users import is_root, scratch_folder

# What runtimes say as they die of a kernel's limit, which a program can reach in one step.
_LIMIT_MESSAGES = {
    Stop.MEMORY: re.compile(
        rb"(?:what\(\):|of type) +std::bad_alloc[\w: ]*\s*\Z|\nMemoryError\s*\Z"
    ),
    Stop.PROCESSES: re.compile(
        rb"(?:what\(\): +Resource temporarily unavailable|can't start new thread|Cannot fork)\s*\Z"
    ),
}
_NO_SPACE = re.compile(rb"No space left on device|Disk quota exceeded")
_HELPER_KILLED = re.compile(
    rb"(?:Killed|Terminated) signal terminated program|terminated with signal (?:9|15) "
    rb"|unable to execute command: (?:Killed|Terminated)"
)
_HELPER_MISSING = re.compile(rb"^\S+: fatal error: cannot execute.*", re.MULTILINE)
_LIBRARY_MISSING = re.compile(
    rb"error while loading shared libraries: .*|Library not loaded: .*"
    rb"|version `\w+_[\d.]+' not found"
)
_FROM_OUTSIDE = (signal.SIGKILL, signal.SIGTERM)  # the launcher never reports its own kills


def killed_from_outside(stop: Stop, code: int) -> bool:
    """Whether a run ended by a signal that no fault of its own sends. A shell adds 128 to it."""
    return {Stop.CRASHED: code, Stop.EXITED: code - 128}.get(stop) in _FROM_OUTSIDE


def kill_error() -> GraderError:
    return GraderError(
        "The program was killed from outside, as happens when the machine runs out of memory. "
        "Run again; if it repeats, use fewer --jobs or a lower `memory` limit."
    )


def _why_denied() -> str:
    """A remedy for a program that may not be run, if the cause can be seen."""
    if os.statvfs(scratch_folder()).f_flag & getattr(os, "ST_NOEXEC", 0):
        return f" No program may run from {scratch_folder()}: set TMPDIR to another folder."
    return " Programs do not run as root: install it where every user can reach it." * is_root()


def stop_of(reply: LauncherReply, tail: bytes) -> Stop:
    """How a turn ended, given the end of its output. Raises GraderError for a machine's fault."""
    if reply.word == "unstartable":
        said = decode_output(reply.data)
        raise GraderError(f"{said}.{_why_denied() if 'Permission denied' in said else ''}")
    if reply.word == "full":
        raise full_disk()
    stop = Stop(reply.word)
    if not reply.status or stop not in (Stop.EXITED, Stop.CRASHED):
        return stop
    if killed_from_outside(stop, reply.status) or _HELPER_KILLED.search(tail):
        raise kill_error()
    if _NO_SPACE.search(tail):
        raise full_disk()
    if missing := _HELPER_MISSING.search(tail):
        raise GraderError(
            f"The compiler is not whole: {decode_output(missing[0])}. Install it again."
        )
    if missing := _LIBRARY_MISSING.search(tail):
        raise GraderError(
            f"A library of the toolchain is not found: {decode_output(missing[0])}. "
            "Load its module, or add its folder to LD_LIBRARY_PATH."
        )
    return next((limit for limit, said in _LIMIT_MESSAGES.items() if said.search(tail)), stop)
