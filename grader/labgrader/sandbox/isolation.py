"""The kinds of isolation: bubblewrap's command, and Landlock's rules."""

from __future__ import annotations

import functools
import os
import shutil
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from enum import Enum
from pathlib import Path

from labgrader.sandbox import users
from labgrader.sandbox.visible import PYTHON, hidden_paths, installation_of, visible_paths

BOX = "/box"  # the sandbox's folder under bubblewrap

_TMPFS_BYTES = 512 << 20
_DEVICES = ("null", "zero", "full", "random", "urandom", "tty")
_DEVICE_LINKS = {
    "fd": "/proc/self/fd",
    **{name: f"/proc/self/fd/{fd}" for fd, name in enumerate(("stdin", "stdout", "stderr"))},
    "shm": f"{BOX}/tmp",  # so it is emptied and counted with the rest
}


class Isolation(str, Enum):
    BUBBLEWRAP = "bubblewrap"
    LANDLOCK = "landlock"
    NONE = "none"


def can_reach(path: Path, isolation: Isolation) -> bool:
    """Whether the sandbox's user can get to a visible path. Root's home folder is closed to it."""
    closed = isolation is not Isolation.BUBBLEWRAP and users.has_other_users()
    return not closed or users.open_to_all(path)


@functools.cache
def _takes_size(bwrap: str) -> bool:
    """`--size` came with bubblewrap 0.7. Before that, the audit alone bounds the folder."""
    return b"--size" in subprocess.run([bwrap, "--help"], capture_output=True).stdout


def bubblewrap_command(
    tools: Sequence[Path], hide: Sequence[Path], files: Mapping[str, int]
) -> list[str]:
    """The command up to the program's name. `files` are descriptors to read, by path to make."""
    bwrap = shutil.which("bwrap") or "bwrap"
    command = [bwrap, "--die-with-parent", "--as-pid-1"]
    command += [f"--unshare-{kind}" for kind in ("pid", "net", "ipc", "uts", "cgroup-try")]
    if users.is_root():
        # No process limit binds root, even in a user namespace, so the launcher changes user.
        command += ["--cap-drop", "ALL", "--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID"]
    else:
        command += ["--unshare-user"]
    visible = visible_paths([installation_of(PYTHON), *tools])
    for path in visible:
        if path.is_symlink():
            command += ["--symlink", os.readlink(path), str(path)]
        else:
            command += ["--dir", str(path.parent), "--ro-bind", str(path), str(path)]
    for path in hidden_paths(hide, visible):
        if path.is_dir():
            command += ["--tmpfs", str(path), "--remount-ro", str(path)]
        else:
            command += ["--ro-bind", "/dev/null", str(path)]
    command += ["--dir", "/etc", "--dir", "/dev", "--proc", "/proc"]
    for name, descriptor in files.items():
        command += ["--file", str(descriptor), name]
    for name in _DEVICES:
        command += ["--dev-bind", f"/dev/{name}", f"/dev/{name}"]
    for name, target in _DEVICE_LINKS.items():
        command += ["--symlink", target, f"/dev/{name}"]
    command += [*(["--size", str(_TMPFS_BYTES)] if _takes_size(bwrap) else []), "--tmpfs", BOX]
    if not any(path.is_relative_to("/tmp") for path in visible):
        command += ["--symlink", f"{BOX}/tmp", "/tmp"]
    return [*command, "--remount-ro", "/", "--chdir", "/"]


def landlock_rules(tools: Sequence[Path], hide: Sequence[Path]) -> tuple[list[str], list[str]]:
    """What may be read, and what may only be listed: Python lists a folder to import from it."""
    visible = visible_paths(tools)
    hidden = hidden_paths(hide, visible)
    readable = [str(part) for path in visible for part in _around(path, hidden)]
    listable = [str(path) for path in visible if any(path in each.parents for each in hidden)]
    return [*readable, "/proc"], listable


def _around(path: Path, hidden: Sequence[Path]) -> Iterator[Path]:
    """Landlock can only allow, so a folder that holds a hidden path is allowed entry by entry."""
    if path in hidden or path.is_symlink():
        return
    if any(path in each.parents for each in hidden):
        for entry in path.iterdir():
            yield from _around(entry, hidden)
    else:
        yield path
