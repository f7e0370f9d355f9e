"""javac and java, and what is made with them once for all submissions."""

from __future__ import annotations

import functools
import io
import zipfile
from dataclasses import replace
from pathlib import Path

from labgrader.atomic import write_atomically
from labgrader.errors import GraderError
from labgrader.languages.building import BUILD_LIMITS
from labgrader.languages.tools import paths_of, require_tool, tool_fingerprint
from labgrader.sandbox import Isolation, Launch, Sandbox, readable_cache, run
from labgrader.store import digest

PROGRAMS = ("javac", "java")
# With more processors the runtime would start more threads than the limit allows.
_RUNTIME = ("-XX:+UseSerialGC", "-XX:-UsePerfData", "-XX:ActiveProcessorCount=2")
_OWN = ("World.java", "Host.java")


def fingerprint() -> str:
    return digest(*(tool_fingerprint(require_tool(name)) for name in PROGRAMS))


def tools() -> list[Path]:
    return [*(path for name in PROGRAMS for path in paths_of(require_tool(name))), _cache_folder()]


@functools.cache
def _own_sources() -> dict[str, bytes]:
    return {name: Path(__file__).with_name(name).read_bytes() for name in _OWN}


def _cache_folder() -> Path:
    return readable_cache(f"java-{digest(fingerprint(), _own_sources())[:16]}")


def javac() -> list[str]:
    """The compiler's command. Joining strings the old way spares each run 30 ms."""
    runtime = (f"-J{option}" for option in (*_RUNTIME, "-XX:TieredStopAtLevel=1"))
    options = ("-encoding", "UTF-8", "-proc:none", "-XDstringConcat=inline")
    return [str(require_tool("javac")), *runtime, *options]


def java() -> list[str]:
    """The runtime's command. By itself it would size its first heap by the machine's memory."""
    return [str(require_tool("java")), *_RUNTIME, "-Xms32m"]


def world_jar(isolation: Isolation) -> Path:
    """Our own classes, compiled."""
    return _world_jar(isolation, _cache_folder())


@functools.cache
def _world_jar(isolation: Isolation, folder: Path) -> Path:
    for path in folder.glob("*.jar"):
        if path.stem == digest(path.read_bytes())[:16]:
            return path
    jar = io.BytesIO()
    with Sandbox(isolation, tools()) as sandbox, zipfile.ZipFile(jar, "w") as archive:
        sandbox.put(_own_sources())
        limits = replace(BUILD_LIMITS, sparse=True, processes=256)
        output = run(sandbox, Launch([*javac(), "-d", ".", *_OWN], limits, cwd="app"))
        if output.status.code or not output.status.exited:
            raise GraderError(f"javac does not work here: it {output.status}. {output.text[-500:]}")
        for name in sandbox.names("app"):
            archive.writestr(zipfile.ZipInfo(name), sandbox.get(f"app/{name}") or b"")
    path = folder / f"{digest(jar.getvalue())[:16]}.jar"
    write_atomically(path, jar.getvalue())
    path.chmod(0o644)
    return path
