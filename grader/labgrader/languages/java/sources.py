"""Which Java files a program uses, and where javac expects each of them."""

from __future__ import annotations

import functools
import posixpath
import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from labgrader.intake.submission import Tree
from labgrader.languages.bundle import Bundle, source_text
from labgrader.languages.project import base_name, is_within, project_paths, project_root, set_aside
from labgrader.languages.tokens import without_comments

_PACKAGE = re.compile(r"(?:^|\*/)[ \t]*package\s+([\w.]+)\s*;", re.MULTILINE)
_TYPE = re.compile(
    r"\b(?:class|interface|enum|record)\s+(\w+)\s*(?:[{(<]|extends|implements|permits)"
)
_MAIN = re.compile(r"\bvoid\s+main\s*\(")
_MOST_FILES = 400


class Unit(NamedTuple):
    package: str
    types: frozenset[str]  # that it declares


@functools.lru_cache(maxsize=1024)
def unit_of(text: str) -> Unit:
    package = _PACKAGE.search(text)
    if package and "/*" in text[: package.start()]:  # it may lie in a comment
        package = _PACKAGE.search(without_comments(text[: package.end() + 500] + "*/", "java"))
    return Unit(package[1] if package else "", frozenset(_TYPE.findall(text)))


def has_main(text: str) -> bool:
    return bool(_MAIN.search(text))


def stem_of(path: str) -> str:
    return base_name(path).rpartition(".")[0]


def place_of(path: str, text: str) -> str:
    """A file's path on the source path: its package's folders, and the name that its author gave.

    A course site or a browser makes `Main.java` into `Main-1.java`, which javac would refuse.
    """
    stem, unit = stem_of(path), unit_of(text)
    names = (name for name in unit.types if re.search(rf"(?<![^\W_]){name}(?![^\W_])", stem))
    stem = stem if stem in unit.types else max(names, key=len, default=stem)
    return posixpath.join(unit.package.replace(".", "/"), f"{stem}.java")


def source_root(path: str, text: str) -> str:
    """The folder above the file's package; its own, if the folders are not named for that."""
    folder, package = posixpath.dirname(path), unit_of(text).package.replace(".", "/")
    fits = package and f"/{folder}".endswith(f"/{package}")
    return folder[: -len(package)].rstrip("/") if fits else folder


def root_of(tree: Tree, main: str) -> str:
    return project_root(tree.paths(), source_root(main, source_text(tree.read(main))))


def on_source_path(main: str, paths: Iterable[str], text: Callable[[str], str]) -> dict[str, str]:
    """The student's files by their places. Of two for one place, that nearer to `main` is taken."""
    home = source_root(main, text(main))

    def distance(path: str) -> tuple[bool, bool, int, int, int]:
        is_elsewhere = source_root(path, text(path)) != home
        return path != main, is_elsewhere, set_aside(path), path.count("/"), len(path)

    places: dict[str, str] = {}
    for path in sorted(paths, key=distance):
        # A class of no package belongs with its own folder; elsewhere it is another program's.
        if unit_of(text(path)).package or posixpath.dirname(path) in (
            home,
            posixpath.dirname(main),
        ):
            places.setdefault(place_of(path, text(path)), path)
    return places


def used_by(first: Iterable[str], others: Iterable[str], text: Callable[[str], str]) -> list[str]:
    """The files `first`, and those of `others` whose types they name, again and again."""
    found, others = list(first), list(others)
    for path in found:
        own = {name for each in found for name in unit_of(text(each)).types}
        named = _naming(text(path), others, own, text)
        if set(named) - set(found):
            code = without_comments(text(path), "java")
            found += [each for each in _naming(code, named, own, text) if each not in found]
    return found


def _naming(code: str, paths: list[str], own: set[str], text: Callable[[str], str]) -> list[str]:
    words = set(re.findall(r"\w+", code))
    return [p for p in paths if words & ({stem_of(p)} | (unit_of(text(p)).types - own))]


def gather(tree: Tree, main: str) -> Bundle:
    """The main file and the classes that it uses; with no `main` in it, the class that runs it."""
    read, root = functools.cache(tree.read), root_of(tree, main)

    def text(path: str) -> str:
        return source_text(read(path))

    inside = (p for p in project_paths(tree.paths(), root) if p.endswith(".java") and p != main)
    near = sorted(inside, key=lambda path: not is_within(path, posixpath.dirname(main)))
    paths = list(on_source_path(main, [main, *near[:_MOST_FILES]], text).values())
    first = [main]
    if not has_main(text(main)):
        callers = (p for p in paths if has_main(text(p)) and main in used_by([p], paths, text))
        first += sorted(callers, key=lambda path: (set_aside(path), "Test" in path))[:1]
    return Bundle(main, {path: read(path) for path in used_by(first, paths, text)})
