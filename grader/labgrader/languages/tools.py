"""Finding the programs of a toolchain, behind whatever stands in for them on the PATH."""

from __future__ import annotations

import contextlib
import functools
import os
import re
import shutil
import subprocess
from pathlib import Path

from labgrader.errors import GraderError
from labgrader.sandbox import installation_of
from labgrader.sandbox.visible import library_paths, linked_folders
from labgrader.store import digest

# These pass the work on to the next tool of that name, and need a cache or a network.
_COMPILER_CACHES = ("ccache", "sccache", "distcc", "icecc", "f90cache")
_VERSION_MANAGERS = ("pyenv", "rbenv", "jenv", "goenv", "nodenv", "plenv", "asdf", "mise")
_PATH_IN_SCRIPT = re.compile(r"""(?<![\w$}/.)])/[\w.+@/-]+""")
_QUOTED_PATH = re.compile(r"""["'](/[^"'$\n]+)["']""")
_COMMAND_IN_SCRIPT = re.compile(r"""(?:\bexec|/env)\s+["']?([\w.+-]+)""")
_LARGEST_SCRIPT = 1 << 16


def find_tool(name: str) -> Path | None:
    """The real program that `name` runs, or None if there is none."""
    for folder in os.get_exec_path():
        if found := shutil.which(name, path=folder or "."):
            real = Path(found).resolve()
            if real.name in _COMPILER_CACHES and real.name != name:
                continue
            if Path(found).parent.name == "shims" and (manager := _manager_of(real)):
                if (chosen := _chosen_by(manager, name)) is None:
                    continue
                real = chosen
            # Some tools are links to one program, and act by the name that they are called by.
            named = real.with_name(Path(name).name)
            return named if named.resolve() == real else real
    return None


def require_tool(name: str) -> Path:
    """As `find_tool`, but a missing tool gives the verdict `error`."""
    found = find_tool(name)
    if found is None:
        raise GraderError(f"{name} is not installed; `labgrader doctor` says how to get it.")
    return found


def paths_of(tool: Path) -> list[Path]:
    """All that a sandbox must see for a tool to run."""
    prefixes = dict.fromkeys(map(installation_of, _programs_behind(tool)))
    linked = (folder for prefix in prefixes for folder in _linked_folders(prefix))
    return [*prefixes, *([tool] if tool.is_symlink() else []), *linked]


def tool_fingerprint(tool: Path) -> str:
    """A digest that changes when the tool does, or a program that it only wraps."""
    programs = _programs_behind(tool)
    if _script(tool) and installation_of(tool).is_dir():  # it may name its neighbour by $0
        programs += sorted(filter(os.path.isfile, tool.resolve().parent.iterdir()))
    stamps = [(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in programs]
    return digest(stamps, library_paths())


_linked_folders = functools.cache(linked_folders)


def _script(program: Path) -> str:
    """The text of a program that is a script, or else nothing."""
    with contextlib.suppress(OSError), open(program, "rb") as file:
        if file.read(2) == b"#!":
            return os.fsdecode(file.read(_LARGEST_SCRIPT)).replace("\0", "")
    return ""


def _programs_behind(tool: Path) -> list[Path]:
    """The tool, and the programs that it names if it is a script, and so on."""
    programs = [tool.resolve()]
    for program in programs:
        text = _script(program)
        on_path = filter(None, map(shutil.which, _COMMAND_IN_SCRIPT.findall(text)))
        for named in (*_PATH_IN_SCRIPT.findall(text), *_QUOTED_PATH.findall(text), *on_path):
            real = Path(os.path.realpath(named))
            if real not in programs and os.path.isfile(real) and os.access(real, os.X_OK):
                programs.append(real)
    return programs


def _manager_of(shim: Path) -> Path | None:
    return next((path for path in _programs_behind(shim) if path.name in _VERSION_MANAGERS), None)


def _chosen_by(manager: Path, name: str) -> Path | None:
    """The program that a version manager runs for `name`, in the version that is set globally."""
    settings = tuple(item for item in os.environ.items() if manager.name.upper() in item[0])
    return _ask_manager(manager, name, settings)


@functools.cache
def _ask_manager(manager: Path, name: str, _settings: object) -> Path | None:
    try:
        # Not in the current folder, where a student's file could choose the version.
        asked = subprocess.run([manager, "which", name], capture_output=True, cwd="/", timeout=60)
    except (OSError, subprocess.TimeoutExpired):
        return None
    chosen = Path(os.fsdecode(asked.stdout).strip())
    return chosen.resolve() if asked.returncode == 0 and chosen.is_file() else None
