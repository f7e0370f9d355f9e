"""Precompiled headers, which make a source compile faster and no differently.

A source gets one only if it begins by including all of those headers itself, so nothing compiles
with it that would not without. Which to make is learnt from what recent sources include. If one is
deleted while in use, the compiler reads the same text from the plain header beside it.
"""

from __future__ import annotations

import contextlib
import os
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from labgrader.errors import GraderError, InputError
from labgrader.languages.base import Bundle
from labgrader.languages.cpp import toolchain
from labgrader.languages.cpp.gathering import resolve
from labgrader.languages.cpp.standard_headers import STANDARD_HEADERS
from labgrader.sandbox import Isolation
from labgrader.store import digest

# Making one takes as long as about three uses save, so a machine that checks once makes none.
MADE_AT_USE = 4
MOST_BYTES = 200 << 20  # of all together; those that were used longest ago go first

_KNOWN = frozenset({*STANDARD_HEADERS, "bits/stdc++.h"} - {"cassert"})
_WORTH_IT = frozenset({"iostream", "fstream", "sstream", "string", "bits/stdc++.h"})
_USES_REMEMBERED = 24
_LEAST_GAIN = 3  # headers that a new one must hold beyond the best that there is
_SPLICE = re.compile(r"\\[^\S\n]*\n")
_COMMENTS = re.compile(r"/\*.*?\*/|//[^\n]*", re.DOTALL)
_GUARD = re.compile(r"\s*#[ \t]*(?:pragma once|ifndef ([A-Z]\w*_H(?:PP)?_?)\s+#define \1)[ \t]*\n")
_STANDARD = re.compile(r"#\s*include\s*<([\w./+]+)>")
_OWN = re.compile(r'#\s*include\s*"([^"]+)"')


def leading_includes(bundle: Bundle, path: str, in_header: bool = False) -> set[str]:
    """The standard headers included before anything that could change their meaning."""
    text = _COMMENTS.sub(" ", _SPLICE.sub("", bundle.text(path)))
    if guard := _GUARD.match(text):
        text = text[guard.end() :]
    headers = set()
    for line in filter(None, map(str.strip, text.split("\n"))):
        if (include := _STANDARD.fullmatch(line)) and not resolve(
            include[1], path, [*bundle.files]
        ):
            headers.add(include[1])
            continue
        own = None if in_header else _OWN.fullmatch(line)
        if own and (header := resolve(own[1], path, [*bundle.files])):
            headers |= leading_includes(bundle, header, in_header=True)
        break
    return headers


def options_for(
    bundle: Bundle, units: Sequence[str], options: Sequence[str], isolation: Isolation
) -> list[str]:
    """What to add to `options` when these units are compiled in one command."""
    included = _KNOWN.intersection(*(leading_includes(bundle, unit) for unit in units))
    # clang ties a precompiled header to the path of its source, which differs for each sandbox.
    if not included & _WORTH_IT or "--coverage" in options or toolchain.is_clang():
        return []
    try:
        folder = toolchain.cache_folder() / f"headers-{digest(toolchain.STANDARD, *options)[:12]}"
        made = {path: _headers_in(path) for path in folder.glob("*.h") if _is_whole(path)}
        fitting = [path for path, headers in made.items() if headers <= included]
        best = max(fitting, key=lambda path: (len(made[path]), path), default=None)
        shared = _shared_lately(included, folder)
        if shared & _WORTH_IT and len(shared) >= (len(made[best]) + _LEAST_GAIN if best else 1):
            best = _make(shared, folder, options, isolation) or best
        if best is None:
            return []
        os.utime(f"{best}.gch")
    except (OSError, GraderError, InputError):
        return []
    return ["-include", str(best)]


def _text(headers: frozenset[str]) -> bytes:
    return "".join(f"#include <{header}>\n" for header in sorted(headers)).encode()


def _headers_in(path: Path) -> frozenset[str]:
    return frozenset(_STANDARD.findall(path.read_text(errors="replace")))


def _is_whole(path: Path) -> bool:
    """A header's name holds a digest of its text, and the size of its precompiled form."""
    with contextlib.suppress(OSError):
        return path.stem == f"{digest(path.read_bytes())[:12]}-{os.path.getsize(f'{path}.gch')}"
    return False


def _shared_lately(included: frozenset[str], folder: Path) -> frozenset[str]:
    """Note a use, and return the most of its headers that enough recent uses have in common."""
    log = folder / "uses"
    lines = log.read_text(errors="replace").splitlines() if log.exists() else []
    lines = [*lines, " ".join(sorted(included))][-_USES_REMEMBERED:]
    toolchain.keep(log, "\n".join(lines).encode())
    uses = [included.intersection(line.split()) for line in lines]
    shared: frozenset[str] = frozenset()
    for header, _ in Counter(header for use in uses for header in sorted(use)).most_common():
        if sum(shared | {header} <= use for use in uses) >= MADE_AT_USE:
            shared |= {header}
    return shared


def _make(
    headers: frozenset[str], folder: Path, options: Sequence[str], isolation: Isolation
) -> Path | None:
    """The new header, or None if another process is making one. Nobody waits."""
    from filelock import FileLock, Timeout  # slow to import, and seldom needed

    text = _text(headers)
    try:
        with FileLock(folder / "lock", timeout=0):
            (folder / "uses").unlink(missing_ok=True)  # the next one must earn its place anew
            made = toolchain.make(
                text, [toolchain.STANDARD, *options, "-x", "c++-header"], isolation
            )
            _make_room(folder.parents[1], len(made))
            header = folder / f"{digest(text)[:12]}-{len(made)}.h"
            toolchain.keep(Path(f"{header}.gch"), made)
            toolchain.keep(header, text)
    except Timeout:
        return None
    return header


def _make_room(cache: Path, size: int) -> None:
    """Delete precompiled headers, of any compiler, until `size` more bytes fit."""
    files = [(path.stat(), path) for path in cache.glob("cpp-*/**/*.gch")]
    for status, path in sorted(files, key=lambda file: -file[0].st_mtime):
        size += status.st_size
        if size > MOST_BYTES:
            path.unlink(missing_ok=True)
