"""What a sandboxed program sees of the machine: files, and environment variables."""

from __future__ import annotations

import functools
import glob
import os
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

from labgrader.sandbox.users import USER_NAME

PYTHON = Path(getattr(sys, "_base_executable", sys.executable)).resolve()

_PACKAGE = Path(__file__).resolve().parents[1]
# A checkout has these beside the package.
_OWN = (_PACKAGE, *(_PACKAGE.parents[1] / name for name in ("specs", "reference", "submissions")))
_SETTINGS = ("alternatives", "ld.so.*", "terminfo", "java*", "python3*", "perl", "R", "mono")
_SYSTEM = (
    *(f"{top}/{name}" for top in ("", "/usr", "/usr/local") for name in ("bin", "sbin", "lib*")),
    *(f"{top}/{name}" for top in ("/usr", "/usr/local") for name in ("include", "share")),
    "/usr/*-linux-gnu",
    *(f"/etc/{name}" for name in (*_SETTINGS, "ocamlfind.conf*", "fpc*.cfg", "clang*")),
    *(f"/var/lib/{name}" for name in ("ghc", "gems")),  # Debian's databases of packages
)
_SYSTEM_PREFIXES = (Path("/usr"), Path("/usr/local"))
_SYSTEM_PATH = ("/usr/local/bin", "/usr/bin", "/bin")
_LIBRARY_PATHS = ("LD_LIBRARY_PATH", "LIBRARY_PATH")  # as `module load` sets them
_CHOOSING_A_MACS_TOOLS = ("DEVELOPER_DIR", "SDKROOT", "JAVA_HOME")


def _too_wide(folder: Path) -> bool:
    return folder in _SYSTEM_PREFIXES or Path.home().is_relative_to(folder)


def installation_of(tool: Path) -> Path:
    """What must be visible for a program to run: the prefix that it is installed under."""
    real = tool.resolve()
    prefix = real.parents[1] if real.parent.name == "bin" else real.parent
    return real if _too_wide(prefix) else prefix


def library_paths() -> dict[str, list[Path]]:
    """The folders that the grader's own environment names for libraries, by variable."""
    named = {name: map(Path, os.environ.get(name, "").split(":")) for name in _LIBRARY_PATHS}
    return {
        name: [p.resolve() for p in paths if p.is_absolute() and p.is_dir() and not _too_wide(p)]
        for name, paths in named.items()
    }


def environment(root: str, tools: Sequence[Path]) -> dict[str, str]:
    """The variables of every program in the sandbox whose folder is `root`."""
    libraries = library_paths()
    # A GCC that was built from source does not tell its programs where its libraries are.
    libraries["LD_LIBRARY_PATH"] += [t / "lib64" for t in tools if any(t.glob("lib64/libstdc++.*"))]
    programs = [str(tool / "bin") for tool in tools if os.path.isdir(tool / "bin")]
    passed_on = _CHOOSING_A_MACS_TOOLS if sys.platform == "darwin" else ()
    return {
        "PATH": ":".join(dict.fromkeys([*programs, *_SYSTEM_PATH])),
        "LANG": "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8",
        "TERM": "xterm",
        "USER": USER_NAME,
        "LOGNAME": USER_NAME,
        "HOME": f"{root}/run",
        "TMPDIR": f"{root}/tmp",
        **{name: ":".join(map(str, paths)) for name, paths in libraries.items() if paths},
        **{name: os.environ[name] for name in passed_on if name in os.environ},
    }


@functools.cache
def _system() -> list[Path]:
    return [Path(path) for pattern in _SYSTEM for path in sorted(glob.glob(pattern))]


def visible_paths(tools: Iterable[Path]) -> list[Path]:
    """The system's programs and libraries, and the tools. A link brings its target along."""
    wanted = {p for t in tools for p in ([t, t.resolve()] if t.is_symlink() else [t])}
    visible = list(_system())
    for path in sorted(wanted.union(*library_paths().values())):
        if not any(map(path.is_relative_to, visible)):
            visible.append(path)
    return visible


def hidden_paths(hide: Iterable[Path], visible: Sequence[Path]) -> list[Path]:
    """Those of the paths to hide that lie within something visible, by the name they have there."""
    real = {f"{os.path.realpath(folder)}/": folder for folder in visible if not folder.is_symlink()}
    found = {
        folder / path.removeprefix(prefix)
        for path in map(os.path.realpath, (*_OWN, *hide))
        for prefix, folder in real.items()
        if path.startswith(prefix) and os.path.exists(path)
    }
    return sorted(path for path in found if not found.intersection(path.parents))


def linked_folders(prefix: Path) -> list[Path]:
    """The folders elsewhere that an installation's libraries link to, such as a database."""
    links = (path for depth in ("lib*/*", "lib*/*/*") for path in prefix.glob(depth))
    targets = {path.resolve() for path in links if path.is_symlink() and path.is_dir()}
    return sorted(t for t in targets if not t.is_relative_to(prefix) and not _too_wide(t))
