"""Starting a program under the kernel's ceilings.

The audit gives the verdicts. The ceilings lie above the limits, and hold between two audits.
"""

from __future__ import annotations

import errno
import fcntl
import os
import resource
import sys
import termios

TYPE_CHECKING = False  # importing typing would slow every sandbox's start
if TYPE_CHECKING:
    from .confine import Filter, Landlock

MB = 1 << 20
_MOST_FILES = 256  # select() and the observer look no further


def _capped(kind: int, wanted: float) -> tuple[int, int]:
    hard = resource.getrlimit(kind)[1]
    return int(wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)), hard


def set_common_limits() -> None:
    """Those that are the same for every program, whatever the grader's shell had."""
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    try:  # noqa: SIM105 (contextlib is slow to import)
        resource.setrlimit(resource.RLIMIT_STACK, _capped(resource.RLIMIT_STACK, 8 * MB))
    except (ValueError, OSError):
        pass  # macOS refuses it to Python, and gives 8 MB anyway
    files = _capped(resource.RLIMIT_NOFILE, _MOST_FILES)[0]
    resource.setrlimit(resource.RLIMIT_NOFILE, (files, files))


class Unstartable(Exception):
    """A program cannot be started, for a fault of the machine or of the lab."""


class Starter:
    """`other_threads` are those that the kernel counts against the same process limit."""

    def __init__(
        self, root: str, other_threads: int, seccomp: Filter | None, landlock: Landlock | None
    ) -> None:
        self._root, self._other_threads = root, other_threads
        self._seccomp, self._landlock = seccomp, landlock
        self._setrlimit = seccomp.setrlimit if seccomp else resource.setrlimit
        self._spawns = bool(seccomp) and os.getpid() == 1

    def start(
        self,
        argv: list[str],
        env: dict[str, str],
        cwd: str,
        streams: list[int],
        limits: dict[str, float],
    ) -> int:
        """The process id. Raises Unstartable.

        Where the program is one that the build should have made, it ends with status 127 instead.
        """
        cwd = f"{self._root}/{cwd}"
        if any("\0" in word for word in (*argv, *env.values())):
            raise Unstartable("An argument of the program holds a NUL character, which none can")
        path = _locate(argv[0], env["PATH"])
        if self._spawns:
            try:
                return self._spawn(path, argv, env, cwd, streams, limits)
            except NotImplementedError:  # a Python that was built for an old C library, as conda's
                self._spawns = False
            except OSError:
                pass  # the slow way says why
        is_built = "/" in path and os.path.normpath(os.path.join(cwd, path)).startswith(self._root)
        terminal = streams[0] if os.isatty(streams[0]) else None
        ruleset = self._landlock.ruleset_for(terminal) if self._landlock else None
        reasons, telling = os.pipe()  # closed by a start that succeeds
        pid = os.fork()
        if pid == 0:
            try:
                self._prepare(cwd, streams, limits)
                if self._landlock and ruleset is not None:
                    self._landlock.enter_as_program(ruleset)
                os.execve(path, argv, env)
            except BaseException as error:
                lacking = is_built and getattr(error, "errno", 0) in (errno.ENOENT, errno.ENOEXEC)
                said = f"{argv[0]} cannot be started: {getattr(error, 'strerror', None) or error}"
                os.write(2 if lacking else telling, f"{said}\n".encode(errors="replace"))
            finally:
                os._exit(127)
        for handle in (telling, *([] if ruleset is None else [ruleset])):
            os.close(handle)
        reason = os.read(reasons, 1000)
        os.close(reasons)
        if reason:
            os.waitpid(pid, 0)
            raise Unstartable(reason.decode(errors="replace").strip())
        return pid

    def _ceilings(self, limits: dict[str, float]) -> dict[int, float]:
        ceilings = {resource.RLIMIT_FSIZE: (limits["disk"] + 1) * MB}
        if sys.platform == "linux":
            ceilings[resource.RLIMIT_NPROC] = self._other_threads + limits["processes"] + 8
            if not limits["sparse"]:
                ceilings[resource.RLIMIT_DATA] = (limits["memory"] * 2 + 1024) * MB
        return ceilings

    def _spawn(
        self,
        path: str,
        argv: list[str],
        env: dict[str, str],
        cwd: str,
        streams: list[int],
        limits: dict[str, float],
    ) -> int:
        """Without a copy of the launcher, which takes longer than most runs. It inherits all."""
        actions: list[tuple[object, ...]] = [
            (os.POSIX_SPAWN_DUP2, stream, target)
            for target, stream in enumerate((streams[0], streams[-1], streams[-1]))
        ]
        if os.isatty(streams[0]):  # a session's leader gets as its own the first that it opens
            actions[0] = (os.POSIX_SPAWN_OPEN, 0, f"/proc/self/fd/{streams[0]}", os.O_RDWR, 0)
        ceilings = self._ceilings(limits)
        own = {kind: resource.getrlimit(kind) for kind in ceilings}
        try:
            os.chdir(cwd)
            for kind, ceiling in ceilings.items():
                self._setrlimit(kind, _capped(kind, ceiling))
            return os.posix_spawn(path, argv, env, file_actions=actions, setsid=True)
        finally:
            for kind, both in own.items():
                self._setrlimit(kind, both)

    def _prepare(self, cwd: str, streams: list[int], limits: dict[str, float]) -> None:
        os.setsid()
        for target, stream in enumerate((streams[0], streams[-1], streams[-1])):
            os.dup2(stream, target)
        if os.isatty(0):
            fcntl.ioctl(0, termios.TIOCSCTTY, 0)
        os.chdir(cwd)
        # Without a namespace it outlives a launcher that is killed, but it cannot spin for ever.
        ceilings = {**self._ceilings(limits), resource.RLIMIT_CPU: limits["cpu"] * 100 + 600}
        for kind, ceiling in ceilings.items():
            value = _capped(kind, ceiling)[0]
            self._setrlimit(kind, (value, value))


def _locate(command: str, search_path: str) -> str:
    # os.execvpe imports a module, which may be out of sight by now.
    places = [] if "/" in command else [f"{path}/{command}" for path in search_path.split(":")]
    return next(filter(os.path.exists, places), command)
