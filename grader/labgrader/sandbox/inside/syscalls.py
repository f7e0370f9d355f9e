"""The system calls that programs may not make, as seccomp filters. Linux only."""

from __future__ import annotations

import errno
import os
import resource
import struct

Numbers = tuple[int, int | None]  # on x86-64 and on AArch64, where some calls do not exist
Test = tuple[int, str, int]  # where in the arguments, `==`, `!=` or `&`, and with what
Rule = tuple[Numbers, int, list[Test]]  # the call fails with this errno if every test holds

_MACHINES = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}
SUPPORTED = os.uname().machine in _MACHINES

_DENIED: dict[str, Numbers] = {
    "io_uring_setup": (425, 425),  # can open sockets too
    "ptrace": (101, 117),
    "mount": (165, 40),
    "fsopen": (430, 430),
    "unshare": (272, 97),
    "setns": (308, 268),
    "bpf": (321, 280),
    "perf_event_open": (298, 241),
    "userfaultfd": (323, 282),
    "setrlimit": (160, 164),  # the C library uses prlimit
    "ioprio_set": (251, 30),
    # These hold memory that no process is charged for, or that outlives the process.
    "memfd_create": (319, 279),
    "memfd_secret": (447, 447),
    "shmget": (29, 194),
    "semget": (64, 190),
    "msgget": (68, 186),
    "mq_open": (240, 180),
    "add_key": (248, 217),
    "request_key": (249, 218),
    "keyctl": (250, 219),
}
PRLIMIT = (302, 261)
_ONLY_ON_ITSELF: dict[str, Numbers] = {
    "prlimit": PRLIMIT,
    "sched_setparam": (142, 118),
    "sched_setscheduler": (144, 119),
    "sched_setaffinity": (203, 122),
    "sched_setattr": (314, 274),
}
# Landlock does not cover these ways to reach what lies outside the program's folder.
_DENIED_WITH_LANDLOCK: dict[str, Numbers] = {
    "truncate": (76, 45),
    "chmod": (90, None),
    "fchmod": (91, 52),
    "fchmodat": (268, 53),
    "fchmodat2": (452, 452),
    "chown": (92, None),
    "lchown": (94, None),
    "fchown": (93, 55),
    "fchownat": (260, 54),
    "utime": (132, None),
    "utimes": (235, None),
    "futimesat": (261, None),
    "utimensat": (280, 88),
    "setxattr": (188, 5),
    "lsetxattr": (189, 6),
    "fsetxattr": (190, 7),
    "setxattrat": (463, 463),
    "removexattr": (197, 14),
    "lremovexattr": (198, 15),
    "fremovexattr": (199, 16),
    "removexattrat": (466, 466),
    "file_setattr": (469, 469),
    "inotify_add_watch": (254, 27),
    "shmat": (30, 196),
    "shmctl": (31, 195),
    "semop": (65, 193),
    "semctl": (66, 191),
    "semtimedop": (220, 192),
    "msgsnd": (69, 189),
    "msgrcv": (70, 188),
    "msgctl": (71, 187),
    "mq_unlink": (241, 181),
}
_SIGNALLING: dict[str, Numbers] = {
    "kill": (62, 129),
    "tkill": (200, 130),
    "tgkill": (234, 131),
    "rt_sigqueueinfo": (129, 138),
    "rt_tgsigqueueinfo": (297, 240),
}
_CLONE, _CLONE3, _FALLOCATE, _SETPRIORITY = (56, 220), (435, 435), (285, 47), (141, 140)
_SOCKETPAIR, _FCNTL, _IOCTL, _PIDFD_SEND_SIGNAL = (53, 199), (72, 25), (16, 29), (424, 424)
_SOCKET = (41, 198)
_NEW_USER_NAMESPACE, _DATAGRAM, _UNIX = 0x10000000, 2, 1
_NAMING_WHO_GETS_SIGIO = ((_FCNTL, 8), (_FCNTL, 15), (_IOCTL, 0x8901), (_IOCTL, 0x8902))


def _low(argument: int) -> int:
    return 16 + 8 * argument


def _high(argument: int) -> int:
    return 20 + 8 * argument


def number_of(call: Numbers) -> int | None:
    return call[_MACHINES[os.uname().machine][0]]


def for_everyone(key: int, own_network: bool) -> bytes:
    """The launcher's own filter, which programs inherit.

    The launcher hands limits down by setting its own soft ones. Only a call that carries `key`
    in an unused argument may change those, so to a program they are as good as hard.
    With `own_network`, a Unix socket reaches only the sandbox; `multiprocessing` uses them.
    """
    rules: list[Rule] = [(call, errno.EPERM, []) for call in _DENIED.values()]
    rules += [(_SOCKET, errno.EPERM, [(_low(0), "!=", _UNIX)] if own_network else [])]
    rules += [(call, errno.EPERM, [(_low(0), "!=", 0)]) for call in _ONLY_ON_ITSELF.values()]
    rules += [(_SETPRIORITY, errno.EPERM, [(_low(which), "!=", 0)]) for which in (0, 1)]
    rules += [
        (_CLONE, errno.EPERM, [(_low(0), "&", _NEW_USER_NAMESPACE)]),
        (_CLONE3, errno.ENOSYS, []),  # its flags cannot be seen; the C library falls back on clone
        (_FALLOCATE, errno.EOPNOTSUPP, []),  # fills a disk faster than any audit
    ]
    rules += [
        (PRLIMIT, errno.EPERM, [(_low(1), "==", kind), (new_limit, "!=", 0), wrong_key])
        for kind in (resource.RLIMIT_NPROC, resource.RLIMIT_DATA, resource.RLIMIT_FSIZE)
        for new_limit in (_low(2), _high(2))
        for wrong_key in ((_low(4), "!=", key & 0xFFFFFFFF), (_high(4), "!=", key >> 32))
    ]
    return _assemble(rules)


def beside_landlock() -> bytes:
    rules: list[Rule] = [(call, errno.EPERM, []) for call in _DENIED_WITH_LANDLOCK.values()]
    # A pair of stream sockets reaches nobody else, and asyncio needs one.
    return _assemble([*rules, (_SOCKETPAIR, errno.EPERM, [(_low(1), "&", _DATAGRAM)])])


def signals_only_to(pid: int) -> bytes:
    """For a Landlock too old to keep signals in: to the first process and its group alone."""
    elsewhere = [(_low(0), "!=", target & 0xFFFFFFFF) for target in (0, pid, -pid)]
    rules: list[Rule] = [(call, errno.EPERM, elsewhere) for call in _SIGNALLING.values()]
    rules += [(call, errno.EPERM, [(_low(1), "==", verb)]) for call, verb in _NAMING_WHO_GETS_SIGIO]
    return _assemble([*rules, (_PIDFD_SEND_SIGNAL, errno.EPERM, [])])


def _assemble(rules: list[Rule]) -> bytes:
    """Classic BPF. A step is an operation, how far to jump if true and if false, and a value."""
    load, if_equal, if_at_least, if_any_bit, finish = 0x20, 0x15, 0x35, 0x45, 0x06
    fail_with, allow = 0x50000, 0x7FFF0000
    deny, load_number = (finish, 0, 0, fail_with | errno.EPERM), (load, 0, 0, 0)
    program = [(load, 0, 0, 4), (if_equal, 1, 0, _MACHINES[os.uname().machine][1]), deny]
    program += [load_number, (if_at_least, 0, 1, 0x40000000), deny]  # the x32 calls
    for call, error, tests in rules:
        if (number := number_of(call)) is None:
            continue
        body = [(finish, 0, 0, fail_with | error)]
        for offset, relation, value in tests:
            jumps = (len(body), 0) if relation == "!=" else (0, len(body))
            compare = if_any_bit if relation == "&" else if_equal
            body[:0] = [(load, 0, 0, offset), (compare, *jumps, value)]
        body += [load_number] if tests else []
        program += [(if_equal, 0, len(body), number), *body]
    program.append((finish, 0, 0, allow))
    return b"".join(struct.pack("HBBI", *step) for step in program)
