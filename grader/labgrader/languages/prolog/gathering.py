"""Which files make up a Prolog submission. Students name them freely, and may use several."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from pathlib import PurePosixPath

from labgrader.intake.submission import Tree
from labgrader.languages.base import Bundle
from labgrader.languages.project import set_aside
from labgrader.results import Location
from labgrader.spec.models import Task
from labgrader.text import decode_file

SUFFIXES = (".pl", ".pro", ".prolog")

_QUOTED_OR_COMMENT = re.compile(
    r"""(\b0'(?:\\.|''|.)|'(?:\\.|[^'\\\n])*'|"(?:\\.|[^"\\\n])*")|%[^\n]*|/\*.*?(?:\*/|\Z)""", re.S
)
_HEAD = re.compile(r"(?:\A|\.\s)\s*([a-z]\w*)(?=\(|\s*(?::-|-->|\.))")
_NAME = re.compile(r"\b[a-z]\w*")
_LOAD = re.compile(
    r"\b(?:(?:re)?consult|compile|ensure_loaded|include|use_module|load_files)\(([^)]*)"
    r"|(?:[:?]-|\A|(?<!\.)\.\s)\s*\[([^\]]*)"
)
_FILE_NAME = re.compile(r"""'([^']*)'|"([^"]*)"|([\w./]+)""")


def without_comments(text: str) -> str:
    """Lines keep their numbers."""
    return _QUOTED_OR_COMMENT.sub(lambda found: found[1] or "\n" * found[0].count("\n"), text)


def _stem(path: str) -> str:
    name = re.split(r"[/\\]", path)[-1]
    return name.rpartition(".")[0] if name.lower().endswith(SUFFIXES) else name


class _Sources:
    """What each file defines, mentions and loads, as far as its text tells."""

    def __init__(self, files: Mapping[str, bytes]) -> None:
        self.code = {path: without_comments(decode_file(data)) for path, data in files.items()}
        self._defined = {path: set(_HEAD.findall(code)) for path, code in self.code.items()}

    def defined(self, paths: Collection[str]) -> set[str]:
        return {name for path in paths for name in self._defined[path]}

    def mentioned(self, paths: Collection[str]) -> set[str]:
        return {name for path in paths for name in _NAME.findall(self.code[path])}

    def with_loaded(self, path: str) -> list[str]:
        found = [path]
        for loader in found:
            folder = PurePosixPath(loader).parent
            for load in _LOAD.finditer(self.code[loader]):
                for name in map("".join, _FILE_NAME.findall(load[1] or load[2] or "")):
                    alike = [other for other in self.code if _stem(other) == _stem(name)]
                    near = [other for other in alike if other.startswith(str(folder / name))]
                    found += [other for other in (near or alike)[:1] if other not in found]
        return found


def _prolog_files(tree: Tree) -> dict[str, bytes]:
    return {path: tree.read(path) for path in tree.paths() if path.lower().endswith(SUFFIXES)}


def gather(tree: Tree, main: str) -> Bundle:
    files = {**_prolog_files(tree), main: tree.read(main)}
    return Bundle(main, {path: files[path] for path in _Sources(files).with_loaded(main)})


def choose(tree: Tree, task: Task) -> Bundle | None:
    """The files that define the predicates under `mentions`. None if none do, or if rivals do."""
    files = {p: data for p, data in _prolog_files(tree).items() if _name(p) not in task.files}
    sources = _Sources(files)
    wanted = set(task.mentions or ["main"] * ("*.pl" in task.source))
    groups = {path: sources.with_loaded(path) for path in files}
    offers = {path: sources.defined(group) & wanted for path, group in groups.items()}

    def rank(path: str) -> tuple[int, bool, int, int]:
        return (
            set_aside(path),
            _name(path) not in task.source,
            -len(offers[path]),
            len(groups[path]),
        )

    ranked = sorted((path for path in files if offers[path]), key=lambda path: (rank(path), path))
    if not ranked or task.variant:
        return None
    main, chosen = ranked[0], list(groups[ranked[0]])
    for path in ranked[1:]:
        if not offers[path] & sources.defined(chosen):
            chosen += [] if rank(path)[0] > rank(main)[0] else groups[path]
        elif rank(path) == rank(main) and sources.code[path] != sources.code[main]:
            return None
        elif sources.defined([path]) & wanted - sources.defined(chosen) and main in groups[path]:
            chosen += groups[path]
    for path in files:  # helpers that the student consults by hand
        own = sources.defined([path])
        needed = own & sources.mentioned(chosen) - sources.defined(chosen)
        beside = PurePosixPath(path).parent == PurePosixPath(main).parent
        if beside and 2 * len(needed) >= len(own) > 0 and not own & sources.defined(chosen):
            chosen += groups[path]
    return Bundle(main, {path: files[path] for path in chosen})


def _name(path: str) -> str:
    return path.rpartition("/")[2]


def prolog_paths(bundle: Bundle) -> list[str]:
    """The main file first."""
    others = (p for p in sorted(bundle.files) if p != bundle.main and p.lower().endswith(SUFFIXES))
    return [bundle.main, *others]


def entry_points(bundle: Bundle) -> list[str]:
    """The files to consult: the main one, and those that no other file loads."""
    paths = prolog_paths(bundle)
    if len(paths) == 1:
        return paths
    sources = _Sources({path: bundle.files[path] for path in paths})
    loaded = {other for path in paths for other in sources.with_loaded(path)[1:]}
    return [path for path in paths if path == bundle.main or path not in loaded]


def find_word(bundle: Bundle, word: str, start: Location | None = None) -> Location | None:
    """The first line of code with this word: from `start` on, or else anywhere."""
    pattern = re.compile(rf"(?<!\w){re.escape(word)}(?!\w)")
    anywhere = [(path, 1) for path in prolog_paths(bundle)]
    for path, first in [(start.path, start.line), *anywhere] if start else anywhere:
        lines = without_comments(bundle.text(path)).split("\n")
        for number, line in enumerate(lines[first - 1 :], first):
            if pattern.search(line):
                return bundle.location(path, number)
    return None
