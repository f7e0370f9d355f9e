"""The compiler, and what is built with it once for all submissions: the shim and precompiled
headers. Only our own text is compiled here, each in a fresh sandbox.

`name` is the compiler's command: `g++`, or `gcc` for C. On a Mac both are clang.
"""

from __future__ import annotations

import functools
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

from labgrader.atomic import write_atomically
from labgrader.errors import GraderError
from labgrader.languages.base import BUILD_LIMITS
from labgrader.languages.cpp.standard_headers import STANDARD_HEADERS
from labgrader.languages.tools import find_tool, paths_of, require_tool, tool_fingerprint
from labgrader.sandbox import Isolation, Launch, Sandbox, readable_cache, run
from labgrader.store import digest

STANDARD = "-std=gnu++17"
OPTIMISED = ("-O1", "-Wall")
PLAIN = ("-O0", "-w")

_CLANG = {"g++": "clang++", "gcc": "clang"}
# What GCC accepts, at most with a warning, and clang does not by itself.
_AS_GCC = {
    "g++": (
        *(
            "-D_LIBCPP_ENABLE_CXX17_REMOVED_FEATURES",
            "-D_LIBCPP_ENABLE_CXX17_REMOVED_RANDOM_SHUFFLE",
        ),
        *("-Wno-error=c++11-narrowing", "-Wno-error=register"),
    ),
    "gcc": ("-Wno-error=implicit-function-declaration", "-Wno-error=implicit-int"),
}


def compiler(name: str = "g++") -> Path:
    return find_tool(name) or find_tool(_CLANG[name]) or require_tool(name)


def has_shim() -> bool:
    """Whether programs are linked with the shim. It needs Linux."""
    return sys.platform == "linux" and os.environ.get("LABGRADER_SHIM") != "none"


def fingerprint(name: str = "g++") -> str:
    return digest(tool_fingerprint(compiler(name)), has_shim())


def tools(name: str = "g++") -> list[Path]:
    return [*paths_of(compiler(name)), cache_folder(name)]


def cache_folder(name: str = "g++") -> Path:
    """Where the shim and the precompiled headers of this compiler are kept."""
    return readable_cache(f"cpp-{fingerprint(name)[:16]}")


def is_clang(name: str = "g++") -> bool:
    return _is_clang(compiler(name), fingerprint(name))


@functools.cache
def _is_clang(program: Path, _fingerprint: str) -> bool:
    try:
        said = subprocess.run([program, "--version"], capture_output=True, timeout=60).stdout
    except (OSError, subprocess.TimeoutExpired):
        return False
    return b"clang" in said.partition(b"\n")[0]


def compatible(name: str = "g++") -> list[str]:
    """Options with which the compiler accepts what GCC does, and reads GCC's own header."""
    if not is_clang(name):
        return []
    everything = "".join(
        f"#if __has_include(<{h}>)\n#include <{h}>\n#endif\n" for h in STANDARD_HEADERS
    )
    keep(cache_folder(name) / "include/bits/stdc++.h", everything.encode())
    return [*_AS_GCC[name], "-Qunused-arguments", "-idirafter", str(cache_folder(name) / "include")]


def keep(path: Path, content: bytes) -> None:
    """Make a file of the cache hold `content`, readable for the sandbox whatever the umask."""
    if path.is_file() and path.stat().st_size == len(content) and path.read_bytes() == content:
        return
    draft = path.with_name(f".{os.urandom(6).hex()}")
    write_atomically(draft, content)
    for folder in draft.parents:
        if folder.name.startswith("cpp-"):
            break
        folder.chmod(0o755)
    draft.chmod(0o644)
    draft.replace(path)


def make(source: bytes, options: list[str], isolation: Isolation, name: str = "g++") -> bytes:
    """What the compiler makes of our own `source`."""
    with Sandbox(isolation, tools(name)) as sandbox:
        sandbox.put({"source": source})
        command = [str(compiler(name)), *options, "source", "-o", "product"]
        output = run(sandbox, Launch(command, BUILD_LIMITS, cwd="app"))
        if output.status.exited and not output.status.code:
            # It may be larger than what `Sandbox.get` carries.
            limits = replace(BUILD_LIMITS, output=BUILD_LIMITS.disk << 20)
            output = run(sandbox, Launch(["cat", "product"], limits, cwd="app"))
    if output.status.code or not output.status.exited:
        raise GraderError(
            f"{compiler(name)} does not work here: it {output.status}. "
            f"{output.text[-500:].strip()} Install it again, or put another first on the PATH."
        )
    return output.data


def shim(isolation: Isolation, coverage: bool, name: str = "g++") -> list[str]:
    """What to link with. A copy in the cache that is damaged is made again."""
    if not has_shim():
        return []
    source = Path(__file__).with_name("shim.c").read_bytes()
    options = ["-c", "-O1", "-fPIC", "-w", *(["-DCOVERAGE"] if coverage else []), "-x", "c"]
    stem = f"shim-{digest(source, options)[:16]}"
    for path in cache_folder(name).glob(f"{stem}-*.o"):
        if path.stem == f"{stem}-{digest(path.read_bytes())[:16]}":
            return [str(path), "-ldl", "-pthread"]
    made = make(source, options, isolation, name)
    keep(path := cache_folder(name) / f"{stem}-{digest(made)[:16]}.o", made)
    return [str(path), "-ldl", "-pthread"]


def quick_linker(name: str = "g++") -> list[str]:
    """The option for gold, if it is there. It links in a third of the usual linker's time."""
    return ["-fuse-ld=gold"] if compiler(name).with_name("ld.gold").exists() else []
