"""Starts one program after another in the same sandbox, at the grader's request."""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]  # `signal` and `socket` take 7 ms to import
import _socket
import marshal
import os
import select
import struct
import sys

from . import LARGEST_FILE, REPLY, REQUEST, confine, folder, syscalls
from .child import Child, Stopped
from .starter import Starter, Unstartable, set_common_limits

_UNWATCHED_AUDIT_INTERVAL = 0.05


def _receive(control: _socket.socket) -> tuple[bytes, list[int]]:
    head, extras, _, _ = control.recvmsg(REQUEST.size, _socket.CMSG_SPACE(8), _socket.MSG_WAITALL)
    if len(head) < REQUEST.size:
        raise EOFError
    streams = [fd for _, _, data in extras for (fd,) in struct.iter_unpack("i", data)]
    for stream in streams:
        os.set_inheritable(stream, False)
    (size,) = REQUEST.unpack(head)
    body = b""
    while len(body) < size:
        body += (part := control.recv(size - len(body), _socket.MSG_WAITALL))
        if not part:
            raise EOFError
    return body, streams


def _set_up(
    root: str,
    uid: int | None,
    isolated: bool,
    rules: tuple[list[str], list[str]] | None,
) -> tuple[confine.Filter | None, confine.Landlock | None]:
    """Make the folder and give up all that programs must not have. Returns what confines them."""
    landlock = None
    if os.getpid() == 1:
        os.chmod(root, 0o777)
    else:
        folder.reset(root)
        if rules:  # before the change of user, who may not be able to reach every tool
            landlock = confine.Landlock(root, *rules)
        if uid is not None:
            for name in (*folder.PARTS, ""):
                os.chown(f"{root}/{name}", uid, uid)
    set_common_limits()
    if sys.platform == "linux":
        confine.offer_to_oom_killer()
    if uid is not None:
        os.setgroups([])
        os.setgid(uid)
        os.setuid(uid)
    if sys.platform == "linux":
        confine.become_launcher()
    if landlock:
        landlock.enter_as_launcher()
    folder.reset(root)
    # On another processor than those we have numbers for, namespaces alone must do.
    return confine.Filter(not rules) if isolated and syscalls.SUPPORTED else None, landlock


class _Launcher:
    def __init__(self, control: _socket.socket, root: str, starter: Starter) -> None:
        self._control, self._root, self._starter = control, root, starter
        self._number = 0
        self._child: Child | None = None
        self._stopped: Stopped = ("exited", 0)  # how the latest program ended, for who asks late
        self._why_unstartable = b""
        self._cpu = 0.0
        self._built: int | None = None  # the size of `app` as the grader and the build left it

    def serve(self) -> None:
        self._reply("ready")
        while True:
            self._audit_until_asked()
            request, streams = _receive(self._control)
            self._number, verb, *details = marshal.loads(request)
            if verb == "watch":
                self._watch(*details)
            elif verb == "start":
                self._start(streams, *details)
            elif verb == "end":
                self.end()
            elif verb == "put":
                folder.write(f"{self._root}/app", details[0], 0o755)
                self._built = None
            elif verb == "get":
                content = folder.read(self._root, details[0], LARGEST_FILE)
                self._reply("missing" if content is None else "file", data=content or b"")
            elif verb == "list":
                names = (n for n in folder.sizes(f"{self._root}/{details[0]}") if n[-1] != "/")
                self._reply("names", data=os.fsencode("\0".join(names)))

    def _reply(self, word: str, status: int = 0, missed: bool = False, data: bytes = b"") -> None:
        cpu = int(self._cpu * 1e6)
        head = REPLY.pack(self._number, word.encode(), status, cpu, missed, len(data))
        self._control.sendall(head + data)

    def _audit_until_asked(self) -> None:
        """A timer can wake a program while the grader thinks."""
        control = [self._control.fileno()]
        while self._child and not select.select(control, [], [], _UNWATCHED_AUDIT_INTERVAL)[0]:
            if stopped := self._child.audit():
                self._stopped = stopped
                self.end()

    def _watch(self, turns: bool, cpu: float, quiet: float) -> None:
        if not (child := self._child):
            self._reply(*self._stopped, data=self._why_unstartable)
        elif stopped := child.watch(self._control.fileno(), turns, cpu, quiet):
            self._cpu = child.cpu
            if stopped[0] not in ("waiting", "quiet"):
                self._stopped = stopped
                self.end()  # first, so that nothing prints or writes once the grader knows
            self._reply(*stopped, child.missed_input)

    def _start(
        self,
        streams: list[int],
        argv: list[str],
        env: dict[str, str],
        cwd: str,
        files: dict[str, bytes],
        limits: dict[str, float],
    ) -> None:
        self.end()
        root = self._root
        folder.reset(root)
        built = folder.used(root, os.getpid() == 1) if self._built is None else self._built
        self._built = built if cwd.startswith("run") else None
        here = f"{root}/{cwd}" if cwd.startswith("run/") else f"{root}/run"
        os.makedirs(here, exist_ok=True)
        given = built + folder.write(here, files, 0o644)
        try:
            pid = self._starter.start(argv, env, cwd, streams, limits)
        except Unstartable as error:
            self._stopped = ("unstartable", 0)
            self._why_unstartable = str(error).encode(errors="replace")
            for stream in streams:
                os.close(stream)
            return
        self._child, self._cpu = Child(pid, streams, limits, root, given), 0

    def end(self) -> None:
        if self._child:
            self._child.end()
            self._child = None


def _leave(*_: object) -> None:
    raise EOFError


def main(
    root: str,
    uid: int | None,
    isolated: bool,
    rules: tuple[list[str], list[str]] | None,
    other_threads: int,
) -> None:
    # Programs would inherit ignored and blocked signals. As process 1 we get only handled ones.
    _signal.pthread_sigmask(_signal.SIG_SETMASK, [])
    for number in _signal.valid_signals() - {_signal.SIGKILL, _signal.SIGSTOP}:
        _signal.signal(number, _signal.SIG_DFL)
    if os.getpid() != 1:
        _signal.signal(_signal.SIGPIPE, lambda *_: None)
        _signal.signal(_signal.SIGTERM, _leave)
    os.umask(0o022)
    if os.getpid() != 1:
        os.mkdir(root, 0o700)
    launcher = None
    try:
        starter = Starter(root, other_threads, *_set_up(root, uid, isolated, rules))
        launcher = _Launcher(_socket.socket(fileno=0), root, starter)
        launcher.serve()
    except (EOFError, ConnectionError):
        pass
    finally:
        if os.getpid() != 1:  # the grader may have been killed, and then nobody else tidies up
            if launcher:
                launcher.end()
            folder.remove(root)
    os._exit(0)
