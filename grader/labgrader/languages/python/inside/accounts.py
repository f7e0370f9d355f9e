"""A user name and shared memory, also in a sandbox that cannot give a program files for them."""

from __future__ import annotations

import os
import pwd
import sys

TYPE_CHECKING = False  # importing typing would slow every start
if TYPE_CHECKING:
    from collections.abc import Sequence
    from importlib.machinery import ModuleSpec

_real_getpwuid = pwd.getpwuid
_USERS_OF_SHM = ("synchronize", "sharedctypes", "shared_memory")
_STARTS_WITHOUT_FORK = ("popen_spawn_posix", "popen_forkserver")
_SEMAPHORE_BYTES = 64  # a sem_t takes 32


def install() -> None:
    """Give the process's user an account, and `multiprocessing` a place for what it shares."""
    vars(pwd)["getpwuid"] = _getpwuid
    vars(os)["getlogin"] = lambda: os.environ["USER"]
    if "LABGRADER_SHM" in os.environ:
        sys.meta_path.insert(0, _OnImport())


def _getpwuid(uid: int) -> pwd.struct_passwd:
    if uid != os.getuid():
        return _real_getpwuid(uid)
    name, home = os.environ.get("USER", ""), os.environ.get("HOME", "")
    return pwd.struct_passwd((name, "x", uid, os.getgid(), name.title(), home, "/bin/sh"))


class _OnImport:
    """Waits until the program needs /dev/shm, since few do."""

    done = False

    def find_spec(self, name: str, path: Sequence[str] | None, *_: object) -> ModuleSpec | None:
        package, _dot, module = name.partition(".")
        if package != "multiprocessing" or not path:
            return None
        if module in _USERS_OF_SHM and not self.done:
            self.done = True
            _share_without_dev_shm(os.environ["LABGRADER_SHM"])
        if module in _STARTS_WITHOUT_FORK:  # only a fork inherits our semaphores
            from importlib.util import spec_from_file_location

            return spec_from_file_location(name, f"{path[0]}/popen_fork.py")
        return None


def _share_without_dev_shm(folder: str) -> None:
    """Semaphores go in anonymous memory, which forks inherit, and named memory in `folder`."""
    import ctypes
    import mmap
    from multiprocessing import heap

    native, named = __import__("_multiprocessing"), __import__("_posixshmem")
    lock_type, libc, kept = native.SemLock, ctypes.CDLL(None), []

    def new_lock(kind: int, value: int, most: int, _name: str, _unlink: bool) -> object:
        memory = ctypes.c_char.from_buffer(mmap.mmap(-1, _SEMAPHORE_BYTES))
        kept.append(memory)
        libc.sem_init(ctypes.byref(memory), 1, value)
        return lock_type._rebuild(ctypes.addressof(memory), kind, most, None)

    vars(new_lock).update(SEM_VALUE_MAX=lock_type.SEM_VALUE_MAX, _rebuild=lock_type._rebuild)
    vars(native)["SemLock"] = new_lock
    vars(named)["shm_open"] = lambda name, flags, mode=0o777: os.open(folder + name, flags, mode)
    vars(named)["shm_unlink"] = lambda name: os.unlink(folder + name)
    heap.Arena._dir_candidates = []  # type: ignore[attr-defined]
