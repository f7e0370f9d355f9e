"""Which files a stored decision knows a hand-in by.

`Source.sha256` is a digest of these. An assistant's decision is reopened when it changes, so the
rules here are part of the stored format, and stay as they are whatever a program is built from.
"""

from __future__ import annotations

import os.path
import posixpath
import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from labgrader.intake.submission import Tree
from labgrader.languages.bundle import source_text
from labgrader.languages.project import nearest

_SOURCES = (".cpp", ".cc", ".cxx", ".c++")
_COMMENTS = re.compile(r"/\*.*?\*/|//[^\n]*", re.DOTALL)
_INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*(?:"([^"\n]+)"|<([^>\n]+\.h\w*)>)', re.MULTILINE)
_MAIN = re.compile(r"\bmain\s*\([^;{]*\)\s*(?:try\s*|->\s*int\s*)?\{")
_IMPORT = re.compile(r"^\s*(?:from\s+([\w.]+)\s+)?import\s+(\([^)]*\)|.*)", re.MULTILINE)


def neighbours(tree: Tree, main: str, suffixes: Sequence[str]) -> list[str]:
    """The main file, and the files in its folder that have these endings."""
    folder, endings = posixpath.dirname(main), tuple(suffixes)
    beside = (p for p in tree.paths() if p.endswith(endings) and posixpath.dirname(p) == folder)
    return list(dict.fromkeys((main, *beside)))


def python_imports(tree: Tree, main: str, modules: Sequence[str]) -> list[str]:
    """The main file, and those of `modules` that it imports from its folder or one above."""
    found = [main]
    for path in found:
        imports = _IMPORT.findall(source_text(tree.read(path)))
        names = {name for each in imports for name in re.findall(r"\w+", " ".join(each))}
        folders = {*PurePosixPath(path).parents, PurePosixPath(main).parent}
        places = [str(folder / name) for folder in folders for name in names]
        found += [
            other
            for other in modules
            if other not in found
            and any(other == f"{place}.py" or other.startswith(f"{place}/") for place in places)
        ]
    return found


def cpp_includes(tree: Tree, main: str) -> list[str]:
    """The main file, its headers, their sources, and its neighbours that share a header."""
    paths, found = list(tree.paths()), list[str]()

    def code(path: str) -> str:
        return _COMMENTS.sub("", source_text(tree.read(path)))

    def headers_of(path: str) -> list[str]:
        headers = []
        for quoted, angled in _INCLUDE.findall(code(path)):
            name = (quoted or angled).replace("\\", "/")
            beside = posixpath.normpath(posixpath.join(posixpath.dirname(path), name))
            ending = "/" + re.sub(r"^(\.\.?/)+", "", name).lower()
            alike = (each for each in paths if f"/{each}".lower().endswith(ending))
            header = beside if beside in paths else nearest(path, alike)
            if header and (quoted or not os.path.exists(f"/usr/include/{name}")):
                headers.append(header)
        return headers

    def add(path: str) -> None:
        if path in found or len(found) >= 200:
            return
        found.append(path)
        for header in headers_of(path):
            add(header)
        if not path.endswith(_SOURCES):
            stem = "/" + posixpath.splitext(posixpath.basename(path))[0].lower()
            endings = tuple(stem + suffix for suffix in _SOURCES)
            twin = nearest(path, (each for each in paths if f"/{each}".lower().endswith(endings)))
            if twin and not _MAIN.search(code(twin)):
                add(twin)

    add(main)
    for path in neighbours(tree, main, _SOURCES):
        shares = path not in found and set(found) & set(headers_of(path))
        if shares and not (_MAIN.search(code(path)) and any(_MAIN.search(code(p)) for p in found)):
            add(path)
    return found
