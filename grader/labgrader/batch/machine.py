"""What this machine can take on."""

from __future__ import annotations

import contextlib
import math
import os
from pathlib import Path

from labgrader.errors import InputError
from labgrader.sandbox import Isolation, best_isolation, is_root, why_not


def usable_cores() -> int:
    """The cores that this process may run on, within its container's quota."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    with contextlib.suppress(OSError, ValueError):  # no such file, or a quota of "max"
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
        return min(cores or 1, math.ceil(quota / period))
    return cores or 1


def class_isolation(allow_none: bool) -> Isolation:
    """The best isolation here. Other people's code runs without one only on request."""
    isolation = best_isolation()
    if isolation is Isolation.NONE and not allow_none:
        reasons = [
            f"{kind.value}: {why_not(kind) or 'turned off by LABGRADER_SANDBOX'}"
            for kind in (Isolation.BUBBLEWRAP, Isolation.LANDLOCK)
        ]
        raise InputError(
            f"No sandbox works here ({'; '.join(reasons)}). Mend either, or add "
            "--no-sandbox if the students' code may do all that you can do on this machine."
        )
    return isolation


def shares_process_limit(isolation: Isolation) -> bool:
    """Whether one submission's processes count against the limit of another graded meanwhile."""
    return isolation is Isolation.LANDLOCK and not is_root()
