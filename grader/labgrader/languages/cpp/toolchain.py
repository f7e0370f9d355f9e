"""The compiler, and what is built with it once for all submissions: the shim and precompiled
headers. Only our own text is compiled there, each in a fresh sandbox."""

from __future__ import annotations

import contextlib
import functools
import os
import sys
from dataclasses import replace
from pathlib import Path

from labgrader.atomic import write_atomically
from labgrader.errors import GraderError
from labgrader.languages.base import BUILD_LIMITS, require_tool, tool_fingerprint
from labgrader.sandbox import (
    Isolation,
    Launch,
    Sandbox,
    installation_of,
    is_root,
    run,
    scratch_folder,
)
from labgrader.store import digest, user_cache

STANDARD = "-std=gnu++17"
OPTIMISED = ("-O1", "-Wall")
PLAIN = ("-O0", "-w")

_SHIM = Path(__file__).with_name("shim.c")


def compiler() -> Path:
    return require_tool("g++")


def fingerprint() -> str:
    return tool_fingerprint(compiler())


def tools() -> list[Path]:
    return [installation_of(compiler()), shelf()]


def shelf() -> Path:
    return _shelf(fingerprint())


@functools.cache
def _shelf(toolchain: str) -> Path:
    """A folder of ours that the sandbox's user can read."""
    name = "cpp-" + digest(toolchain, _SHIM.read_bytes(), STANDARD, OPTIMISED, PLAIN)[:16]
    usual = Path("/var/cache/labgrader") if is_root() else user_cache()
    for parent in (usual, Path(scratch_folder(), f"labgrader-cache-{os.geteuid()}")):
        with contextlib.suppress(OSError):
            (parent / name).mkdir(parents=True, exist_ok=True)
            if parent.lstat().st_uid == os.geteuid():
                parent.chmod(0o755)
                (parent / name).chmod(0o755)
                return (parent / name).resolve()
    raise GraderError(f"{usual}: the compiler's cache cannot be written.")


def shelve(name: str, content: bytes) -> None:
    """It gets its name only once the sandbox's user can read it, whatever the umask."""
    draft = shelf() / f".{os.urandom(6).hex()}"
    write_atomically(draft, content)
    draft.chmod(0o644)
    draft.replace(shelf() / name)


def make(name: str, source: bytes, options: list[str], isolation: Isolation) -> None:
    """Compile our own `source`, and put the product on the shelf."""
    with Sandbox(isolation, tools()) as sandbox:
        sandbox.put({"source": source})
        command = [str(compiler()), *options, "source", "-o", "product"]
        output = run(sandbox, Launch(command, BUILD_LIMITS, cwd="app"))
        if output.status.exited and not output.status.code:
            # It may be larger than what `Sandbox.get` carries.
            limits = replace(BUILD_LIMITS, output=BUILD_LIMITS.disk << 20)
            output = run(sandbox, Launch(["cat", "product"], limits, cwd="app"))
    if output.status.code or not output.status.exited:
        raise GraderError(f"g++ does not work here: it {output.status}. {output.text[-500:]}")
    shelve(name, output.data)


def shim(isolation: Isolation, coverage: bool) -> list[str]:
    """What to link with. The shim needs Linux; elsewhere data files have only their own names."""
    if sys.platform != "linux":
        return []
    options = ["-c", "-O1", "-fPIC", *(["-DCOVERAGE"] if coverage else []), "-x", "c"]
    path = shelf() / ("shim-coverage.o" if coverage else "shim.o")
    if not path.exists():
        make(path.name, _SHIM.read_bytes(), options, isolation)
    return [str(path), "-ldl"]


def quick_linker() -> list[str]:
    """gold links a student's program in a third of the usual linker's time."""
    return ["-fuse-ld=gold"] if compiler().with_name("ld.gold").exists() else []
