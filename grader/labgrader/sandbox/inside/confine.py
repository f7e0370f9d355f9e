"""Kernel restrictions: dropping root, seccomp and Landlock. Linux only."""

from __future__ import annotations

import ctypes
import os
import struct

from . import folder, syscalls

_libc = ctypes.CDLL(None, use_errno=True)

_SET_DUMPABLE, _SET_SECCOMP, _SET_TIMER_SLACK, _SET_SUBREAPER, _SET_NO_NEW_PRIVS = 4, 22, 29, 36, 38
_ADDR_NO_RANDOMIZE = 0x40000

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR, _REMOVE_DIR, _TRUNCATE = 1, 2, 4, 8, 16, 1 << 14
_READ = _EXECUTE | _READ_FILE | _READ_DIR
_USE_FILE = _READ_FILE | _WRITE_FILE | _TRUNCATE
_KEEPS_SIGNALS_IN = 6  # the first version of Landlock that does
_DEVICES = ("/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom", "/dev/tty")


def _checked(result: int) -> int:
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


def _prctl(option: int, value: int, pointer: bytes | None = None) -> int:
    zero = ctypes.c_ulong(0)
    return int(_libc.prctl(option, ctypes.c_ulong(value), pointer, zero, zero))


def offer_to_oom_killer() -> None:
    """If the machine runs out of memory, let the kernel end a program and not the grader."""
    try:
        with open("/proc/self/oom_score_adj", "wb", buffering=0) as score:
            score.write(b"1000")
    except OSError:
        pass


def become_launcher() -> None:
    """Adopt every orphan, and be out of reach of the programs although we share their user."""
    _prctl(_SET_DUMPABLE, 0)
    _prctl(_SET_SUBREAPER, 1)
    _prctl(_SET_NO_NEW_PRIVS, 1)
    _prctl(_SET_TIMER_SLACK, 1000)  # the usual 50 microseconds are half a turn
    _libc.personality(_ADDR_NO_RANDOMIZE)  # so that undefined behaviour repeats


def apply_filter(program: bytes) -> None:
    code = ctypes.create_string_buffer(program)
    _checked(_prctl(_SET_SECCOMP, 2, struct.pack("HP", len(program) // 8, ctypes.addressof(code))))


class Filter:
    """Binds the launcher and every program. The launcher alone can still set resource limits."""

    def __init__(self, own_network: bool) -> None:
        self._key = ctypes.c_uint64(int.from_bytes(os.urandom(8), "little"))
        self._prlimit = syscalls.number_of(syscalls.PRLIMIT)
        apply_filter(syscalls.for_everyone(self._key.value, own_network))

    def setrlimit(self, kind: int, limits: tuple[int, int]) -> None:
        _checked(_libc.syscall(self._prlimit, 0, kind, struct.pack("qq", *limits), None, self._key))


def _rule(path: str, access: int) -> tuple[int, int]:
    fitting = access if os.path.isdir(path) else access & (_EXECUTE | _USE_FILE)
    return os.open(path, os.O_PATH), fitting


class Landlock:
    """Two layers. The launcher enters the outer one, so no link that a program leaves can lead it
    astray. Each program enters an inner one too, which parts it from the launcher."""

    def __init__(self, root: str, readable: list[str], listable: list[str]) -> None:
        if not syscalls.SUPPORTED:
            raise OSError("no system call filter for this processor")
        self._version = _checked(_libc.syscall(_CREATE_RULESET, None, ctypes.c_size_t(0), 1))
        self._everything = (1 << {1: 13, 2: 14}.get(self._version, 15)) - 1
        self._filter = syscalls.beside_landlock()
        self._outer = self._ruleset([])
        for paths, access in (
            (readable, _READ),
            (listable, _READ_DIR),
            ([root, *_DEVICES], self._everything),
            (["/dev/pts"], _USE_FILE),
            ([os.path.dirname(root)], _REMOVE_DIR),
        ):
            for path in filter(os.path.exists, paths):
                rule = _rule(path, access)
                self._allow(self._outer, *rule)
                os.close(rule[0])
        # The outer layer has the detail, so a few wide rules do, and a start stays quick.
        tops = {p if p.startswith("/dev/") else "/" + p.split("/")[1] for p in readable + listable}
        own = [f"{root}/{name}" for name in folder.PARTS]
        self._inner = [
            _rule(path, access)
            for paths, access in (([*tops, root], _READ), ([*own, *_DEVICES], self._everything))
            for path in filter(os.path.exists, paths)
        ]

    def _allow(self, ruleset: int, handle: int, access: int) -> None:
        rule = struct.pack("=Qi", access & self._everything, handle)
        _checked(_libc.syscall(_ADD_RULE, ruleset, 1, rule, 0))

    def _ruleset(self, rules: list[tuple[int, int]]) -> int:
        attributes = struct.pack("Q", self._everything)
        if self._version >= _KEEPS_SIGNALS_IN:
            attributes += struct.pack("QQ", 0, 3)
        size = ctypes.c_size_t(len(attributes))
        ruleset = _checked(_libc.syscall(_CREATE_RULESET, attributes, size, 0))
        for rule in rules:
            self._allow(ruleset, *rule)
        return ruleset

    def enter_as_launcher(self) -> None:
        _checked(_libc.syscall(_RESTRICT_SELF, self._outer, 0))
        os.close(self._outer)

    def ruleset_for(self, terminal: int | None) -> int:
        """A program may open its own terminal again, as /dev/stdin, and no other."""
        own = [] if terminal is None else [(terminal, _USE_FILE)]
        return self._ruleset(self._inner + own)

    def enter_as_program(self, ruleset: int) -> None:
        _checked(_libc.syscall(_RESTRICT_SELF, ruleset, 0))
        apply_filter(self._filter)
        if self._version < _KEEPS_SIGNALS_IN:
            apply_filter(syscalls.signals_only_to(os.getpid()))
