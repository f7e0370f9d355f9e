"""The headers and further sources that a C or C++ file needs."""

from __future__ import annotations

import functools
import os.path
import posixpath
import re
from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple

from labgrader.intake.submission import Tree
from labgrader.languages.bundle import Bundle, source_text
from labgrader.languages.cpp.dialects import CDialect
from labgrader.languages.project import base_name, is_within, nearest, project_root
from labgrader.languages.tokens import without_comments

C_HEADERS = re.compile(
    r"(assert|complex|ctype|errno|fcntl|features|float|inttypes|limits|locale|malloc|math|memory"
    r"|pthread|setjmp|signal|std\w+|strings?|termios|time|unistd|wchar|wctype|(sys|bits)/[\w+]+)\.h"
)

_INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*(?:"([^"\n]+)"|<([^>\n]+\.h\w*)>)', re.MULTILINE)
_MAIN = re.compile(
    r"^(?![ \t]*(?:[#*]|//)).*?\bmain\s*\([^;{]*\)\s*(?:try\s*|->\s*int\s*|/[/*].*\s*){0,3}\{", re.M
)
_FUNCTION = re.compile(r"^\w[^;(){}\n]*?\b(\w+)[ \t]*\([^;{}]*\)\s*\{", re.MULTILINE)
_MOST_FILES = 200


class Include(NamedTuple):
    name: str  # as it is written
    quoted: bool
    path: str


def resolve(name: str, includer: str, paths: Collection[str]) -> str | None:
    """Beside the includer if it is there; else the nearest, as a project's include path finds."""
    name = name.replace("\\", "/")
    beside = posixpath.normpath(posixpath.join(posixpath.dirname(includer), name))
    if beside in paths:
        return beside
    ending = "/" + re.sub(r"^(\.\.?/)+", "", name).lower()
    return nearest(includer, (path for path in paths if f"/{path}".lower().endswith(ending)))


class IncludeGraph:
    """Files, and which of them belong together. `root` is the folder of the project."""

    def __init__(
        self, paths: Iterable[str], read: Callable[[str], bytes], dialect: CDialect, root: str = ""
    ) -> None:
        self.paths, self.read = dict.fromkeys(paths), functools.cache(read)
        self._dialect, self._root = dialect, root
        self.includes = functools.cache(self._includes)

    def text(self, path: str) -> str:
        return source_text(self.read(path))

    def is_source(self, path: str) -> bool:
        return path.lower().endswith(self._dialect.sources)

    def may_have_main(self, path: str) -> bool:
        text = self.text(path)
        return "main" in text and bool(_MAIN.search(text))

    def has_main(self, path: str) -> bool:
        """As `may_have_main`, but not misled by a comment. It costs far more."""
        return self.may_have_main(path) and bool(
            _MAIN.search(without_comments(self.text(path), "cpp"))
        )

    def _includes(self, path: str) -> list[Include]:
        found = []
        for quoted, angled in _INCLUDE.findall(self.text(path)):
            name = quoted or angled
            header = resolve(name, path, self.paths)
            if header is None or header == path:
                continue
            is_own = is_within(header, self._root)
            if C_HEADERS.fullmatch(name):
                is_meant = quoted and is_own and f"/{header}".endswith(f"/{name}")
            else:  # another lab's header does not stand in for the system's
                is_meant = is_own or not os.path.exists(f"/usr/include/{name}")
            if is_meant:
                found.append(Include(name, bool(quoted), header))
        return found

    def closure(self, *paths: str) -> list[str]:
        """These files, and all that they include."""
        found = list(paths)
        for path in found:
            found += [each.path for each in self.includes(path) if each.path not in found]
        return list(dict.fromkeys(found))

    def twin(self, header: str) -> str | None:
        """The source that is named as a header is, in that header's own project."""
        if self.is_source(header):
            return None
        stem = posixpath.splitext(base_name(header))[0].lower()
        names = [stem + suffix for suffix in self._dialect.sources]
        root = self._root if is_within(header, self._root) else None
        root = project_root(self.paths, posixpath.dirname(header)) if root is None else root
        twins = (p for p in self.paths if base_name(p).lower() in names and is_within(p, root))
        return nearest(header, twins)

    def with_twins(self, *paths: str) -> list[str]:
        """These files, their headers, and those headers' sources, again and again."""
        found = self.closure(*paths)
        for path in found:
            twin = self.twin(path) if len(found) < _MOST_FILES else None
            if twin and twin not in found and (path == paths[0] or not self.has_main(twin)):
                found += [each for each in self.closure(twin) if each not in found]
        return found

    def functions(self, paths: Iterable[str]) -> set[str]:
        """The names of the functions that these files define."""
        return {name for path in paths for name in _FUNCTION.findall(self.text(path))}


def gather(tree: Tree, main: str, dialect: CDialect, root: str) -> Bundle:
    """The main file, its headers with their sources, and its neighbours that serve it."""
    graph = IncludeGraph(tree.paths(), tree.read, dialect, root)
    found = graph.with_twins(main)
    folder = posixpath.dirname(main)
    for path in graph.paths:
        if path in found or not graph.is_source(path) or posixpath.dirname(path) != folder:
            continue
        shares_a_header = any(each.path in found for each in graph.includes(path))
        if graph.may_have_main(path) and not shares_a_header:
            continue
        if graph.has_main(path):
            serves = not any(map(graph.has_main, found))
        else:
            called = {n for p in found for n in re.findall(r"(\w+)\s*\(", graph.text(p))}
            serves = shares_a_header or bool(
                graph.functions([path]) & called - graph.functions(found)
            )
        if serves and len(found) < _MOST_FILES:
            found += [each for each in graph.with_twins(path) if each not in found]
    return Bundle(main, {path: graph.read(path) for path in found})
