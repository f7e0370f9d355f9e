"""What a process is doing, on a machine that has macOS's libproc in place of /proc."""

from __future__ import annotations

import ctypes
import struct

_libc = ctypes.CDLL(None)
AVAILABLE = hasattr(_libc, "proc_pidinfo") and hasattr(_libc, "mach_timebase_info")
_TASK_INFO_FLAVOR = 4
# struct proc_taskinfo: resident bytes, user and system ticks, and the threads that can run.
_TASK_INFO = struct.Struct("=8xQQQ16x40xi4x")


def usage(pid: int) -> tuple[float, int, bool]:
    """CPU seconds, resident bytes, and whether a thread has work to do. Zeros if none tells."""
    info = ctypes.create_string_buffer(_TASK_INFO.size)
    if not AVAILABLE or len(info) != _libc.proc_pidinfo(
        pid, _TASK_INFO_FLAVOR, ctypes.c_uint64(0), info, len(info)
    ):
        return 0, 0, False
    resident, user, system, running = _TASK_INFO.unpack(info.raw)
    tick = (ctypes.c_uint32 * 2)(1, 1)  # nanoseconds, as a fraction
    _libc.mach_timebase_info(tick)
    return (user + system) * tick[0] / tick[1] / 1e9, resident, running > 0
