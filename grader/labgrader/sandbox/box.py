"""One sandbox, from the grader's side. It runs one program at a time, as often as needed.

Its folder holds `app/` (sources and what is built from them), and `run/` and `tmp/`, which are
emptied at each start. Programs run in or below `run/`.
"""

from __future__ import annotations

import contextlib
import functools
import importlib.util
import marshal
import os
import select
import shutil
import socket
import struct
import subprocess
from collections.abc import Mapping, Sequence
from importlib.machinery import SourceFileLoader
from pathlib import Path
from typing import NamedTuple

from labgrader.errors import GraderError
from labgrader.sandbox import users
from labgrader.sandbox.inside import LARGEST_FILE, MODULES, REPLY, REQUEST
from labgrader.sandbox.isolation import BOX, Isolation, bubblewrap_command, landlock_rules
from labgrader.sandbox.limits import Limits
from labgrader.sandbox.visible import PYTHON, environment

# The launcher's code comes compiled over its socket: no sandbox can see the package.
_START = """
import marshal, sys
package, settings = marshal.loads(sys.stdin.buffer.read(int(sys.argv[1])))
for name, code in marshal.loads(package):
    module = sys.modules[name] = type(sys)(name)
    module.__package__ = "inside"
    exec(code, vars(module))
module.main(*settings)
"""
_TIMEOUT = 120  # seconds that the launcher may take over a request
_LAUNCHERS_VARIABLES = ("LANG", "LD_LIBRARY_PATH")


class LauncherReply(NamedTuple):
    word: str
    status: int
    cpu: float
    missed_input: bool
    data: bytes


class Sandbox:
    """`tools` are visible besides the system's programs; `hide` never is, wherever it lies."""

    def __init__(
        self, isolation: Isolation, tools: Sequence[Path] = (), hide: Sequence[Path] = ()
    ) -> None:
        self.isolation = isolation
        self.runs = 0  # the number of the latest start
        self.started: set[str] = set()  # the programs that have run in it
        self._requests = 0
        self._cleanup = contextlib.ExitStack()
        try:
            self._open(tools, hide)
        except BaseException as error:
            self.close()
            if isinstance(error, OSError):
                raise GraderError(f"The sandbox cannot start: {error}") from error
            raise

    def _open(self, tools: Sequence[Path], hide: Sequence[Path]) -> None:
        isolated = self.isolation is not Isolation.NONE
        changes_user = users.is_root() if isolated else users.has_other_users()
        self._uid = uid = self._cleanup.enter_context(users.spare_uid()) if changes_user else None
        rules, other_threads = None, 0
        accounts: dict[str, int] = {}
        if self.isolation is Isolation.BUBBLEWRAP:
            self.root = BOX
            texts = users.account_files(uid or os.getuid(), uid or os.getgid(), f"{BOX}/run")
            accounts = {name: self._pipe_with(text) for name, text in texts.items()}
            command = bubblewrap_command(tools, hide, accounts)
        else:
            # The launcher makes it, so that it never exists without someone to remove it.
            scratch = os.path.realpath(users.scratch_folder())
            self.root = f"{scratch}/labgrader-{os.urandom(8).hex()}"
            self._cleanup.callback(shutil.rmtree, self.root, ignore_errors=True)
            command = []
            if isolated:
                rules = landlock_rules(tools, hide)
        self._environment = environment(self.root, tools)
        if rules:  # /dev/shm is the whole machine's, so our harnesses use this in its place
            self._environment["LABGRADER_SHM"] = f"{self.root}/tmp"
        if uid is None and not (self.root == BOX and users.namespaces_count_apart()):
            other_threads = users.own_thread_count()
        opening = marshal.dumps(
            (_launcher_code(), (self.root, uid, isolated, rules, other_threads))
        )
        command += [str(PYTHON), "-I", "-S", "-c", _START, str(len(opening))]
        self.control, theirs = socket.socketpair()
        for direction in (socket.SO_RCVTIMEO, socket.SO_SNDTIMEO):  # settimeout polls at each call
            self.control.setsockopt(socket.SOL_SOCKET, direction, struct.pack("ll", _TIMEOUT, 0))
        self._cleanup.callback(self.control.close)
        self._replies = select.poll()
        self._replies.register(self.control, select.POLLIN)
        with theirs:
            self._launcher = subprocess.Popen(
                command,
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                pass_fds=[*accounts.values()],
                env={n: v for n, v in self._environment.items() if n in _LAUNCHERS_VARIABLES},
                cwd="/",
                start_new_session=True,
            )
        self._cleanup.callback(self._stop_launcher)
        self._transmit(opening)
        self.receive()

    def _pipe_with(self, text: str) -> int:
        reader, writer = os.pipe()
        self._cleanup.callback(os.close, reader)
        with open(writer, "w") as pipe:
            pipe.write(text)
        return reader

    def _stop_launcher(self) -> None:
        self.control.close()
        assert self._launcher.stderr is not None
        with self._launcher.stderr as errors:
            closing = select.poll()  # a wait with a time-out would sleep in steps
            closing.register(errors, select.POLLHUP)
            if not closing.poll(_TIMEOUT * 1000):
                self._launcher.kill()
            self._launcher.wait()

    def close(self) -> None:
        self._cleanup.close()

    def __enter__(self) -> Sandbox:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def put(self, files: Mapping[str, bytes]) -> None:
        """Add files to `app/`."""
        self.send("put", dict(files))

    def get(self, path: str) -> bytes | None:
        """A file's content, by a path such as `run/out.txt`."""
        reply = self._ask("get", path)
        return reply.data if reply.word == "file" else None

    def names(self, folder: str) -> list[str]:
        """The files below `app` or `run`."""
        return sorted(filter(None, os.fsdecode(self._ask("list", folder).data).split("\0")))

    def start(
        self,
        argv: Sequence[str],
        streams: Sequence[int],
        limits: Limits,
        files: Mapping[str, bytes],
        env: Mapping[str, str],
        cwd: str,
    ) -> None:
        """End whatever runs and start `argv`. `Process` is the way to use this."""
        env = {**self._environment, **env}
        if self._uid is not None:
            for stream in streams:
                os.fchown(stream, self._uid, -1)  # or it could not open /dev/stdin
        self.runs += 1
        self.started.add(argv[0])
        self.send("start", list(argv), env, cwd, dict(files), vars(limits), fds=streams)

    def send(self, *request: object, fds: Sequence[int] = ()) -> None:
        self._requests += 1
        body = marshal.dumps((self._requests, *request))  # type: ignore[arg-type]
        self._transmit(REQUEST.pack(len(body)) + body, fds)

    def _transmit(self, message: bytes, fds: Sequence[int] = ()) -> None:
        try:
            sent = socket.send_fds(self.control, [message], fds) if fds else 0
            if sent < len(message):
                self.control.sendall(memoryview(message)[sent:])
        except OSError as error:
            raise self._lost() from error

    def replies_within(self, milliseconds: int) -> bool:
        return bool(self._replies.poll(milliseconds))

    def receive(self) -> LauncherReply | None:
        """The next reply, or None if it answers an earlier request than the last."""
        number, word, status, cpu, missed, size = REPLY.unpack(self._exactly(REPLY.size))
        data = self._exactly(min(size, LARGEST_FILE))
        reply = LauncherReply(
            word.rstrip(b"\0").decode(errors="replace"), status, cpu / 1e6, missed, data
        )
        return reply if number == self._requests else None

    def _ask(self, *request: object) -> LauncherReply:
        self.send(*request)
        while (reply := self.receive()) is None:
            pass
        return reply

    def _exactly(self, size: int) -> bytes:
        data = b""
        while len(data) < size:
            try:
                chunk = self.control.recv(size - len(data), socket.MSG_WAITALL)
            except OSError as error:
                raise self._lost() from error
            if not chunk:
                raise self._lost()
            data += chunk
        return data

    def _lost(self) -> GraderError:
        self.control.close()
        errors, said = self._launcher.stderr, ""
        with contextlib.suppress(subprocess.TimeoutExpired, ValueError):
            self._launcher.wait(timeout=5)
            said = errors.read().decode(errors="replace").strip() if errors else ""
        if "No space left" in said or "quota exceeded" in said:
            return full_disk()
        cause = said.splitlines()[-1] if said else "it was killed, or stopped answering; run again"
        return GraderError(f"The sandbox ({self.isolation.value}) failed: {cause}")


@functools.cache
def _launcher_code() -> bytes:
    modules = []
    for name in ("inside", *(f"inside.{module}" for module in MODULES)):
        found = importlib.util.find_spec(f"{__package__}.{name}")
        assert found is not None and found.origin is not None
        # Not found.loader: under pytest, that one rewrites the code to import pytest.
        modules.append((name, SourceFileLoader(found.name, found.origin).get_code(found.name)))
    return marshal.dumps(modules)


def full_disk() -> GraderError:
    return GraderError(
        f"The disk of {users.scratch_folder()} is full. Make room there, or set TMPDIR to "
        "another folder, and run again."
    )
