"""Which file is a task's source, among other labs, copies, extensions and build folders."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from labgrader.intake.submission import Tree
from labgrader.languages import names
from labgrader.languages.base import Bundle, Language
from labgrader.languages.bundle import source_text
from labgrader.languages.project import set_aside
from labgrader.languages.tokens import without_comments
from labgrader.spec.models import Task

_EXTENSION = re.compile(r"(?<![a-z])(extra|bonus|ut[oö]kning|extension)")
_MOST_RIVALS = 3


@dataclass(frozen=True)
class SoughtTask:
    """A task, and the languages that it allows."""

    task: Task
    languages: Sequence[Language]

    @property
    def suffixes(self) -> tuple[str, ...]:
        return tuple(suffix for language in self.languages for suffix in language.suffixes)

    def language_of(self, path: str) -> Language:
        """The language that a file is written in; else the task's first."""
        name = path.lower()
        by_source = (each for each in self.languages if name.endswith(tuple(each.suffixes)))
        by_header = (each for each in self.languages if name.endswith(each.code_suffixes))
        return next(by_source, None) or next(by_header, self.languages[0])

    def likeness(self, path: str) -> int | None:
        return names.likeness(path, self.task, self.suffixes)


@dataclass(frozen=True)
class Found:
    """`bundles` holds more than one when it is a toss-up, the likeliest first."""

    tree: Tree
    bundles: tuple[Bundle, ...]
    best_named: str  # the main file by its name alone, which may be a helper of the program
    passed_over: tuple[str, ...] = ()
    branch: str | None = None
    tentative: bool = False  # an unnumbered extension, which may be meant for another task


class SourceSearch:
    """Looks for one task's source in one tree. `lab` holds all of the lab's tasks."""

    def __init__(self, tree: Tree, wanted: SoughtTask, lab: Sequence[SoughtTask]) -> None:
        self._tree, self._wanted, self._task, self._lab = tree, wanted, wanted.task, lab
        self._variants = [name for each in lab for name in each.task.variant]

    def find(self, asked_for: bool) -> Found | None:
        """`asked_for`: the user has named this task, so any source may be meant for it."""
        tree, named = self._tree, self._named(self._tree)
        for language in self._wanted.languages:
            bundle = language.choose(tree, self._task)
            is_code = bundle and bundle.main.lower().endswith(self._wanted.suffixes)
            if bundle and (is_code or not named or len(self._wanted.languages) == 1):
                others = (path for path in named if self._wanted.language_of(path) is not language)
                return Found(tree, (bundle,), bundle.main, tuple(others)[:20])
        if self._task.variant:
            found = self._variant(named)
            if found or not asked_for:
                return found
        return self._best(tree, named or self._by_content(asked_for))

    def near_miss(self) -> Found | None:
        """The one source whose name is nearer to this task's than to any other's."""
        others = [each.task for each in self._lab if each.task is not self._task]
        near = [
            path
            for path in self._unclaimed()
            if (score := names.resemblance(path, self._task)) >= names.NEAR
            and all(names.resemblance(path, other) < score for other in others)
        ]
        return self._best(self._tree, dict.fromkeys(near, names.ALIKE)) if len(near) == 1 else None

    def _named(self, tree: Tree) -> dict[str, int]:
        endings = (*self._wanted.suffixes, *(PurePosixPath(n).suffix for n in self._task.source))
        paths = (path for path in tree.paths() if path.lower().endswith(endings))
        likeness = {path: self._wanted.likeness(path) for path in paths}
        return {path: rank for path, rank in likeness.items() if rank is not None}

    def _variant(self, named: dict[str, int]) -> Found | None:
        marks = self._task.variant
        for name in marks:
            if branch := self._tree.branch(name):
                there = self._named(branch)
                own = {path: rank for path, rank in there.items() if names.is_marked(path, marks)}
                if found := self._best(branch, own or there):
                    return Found(branch, found.bundles, found.best_named, found.passed_over, name)
        own = {path: rank for path, rank in named.items() if names.is_marked(path, marks)}
        for path in self._tree.paths():
            if path.endswith(self._wanted.suffixes) and names.stem(path) in map(
                names.letters, marks
            ):
                own.setdefault(path, names.BY_FOLDER)
        if own:
            return self._best(self._tree, own)
        unnumbered = {
            path: rank
            for path, rank in named.items()
            if _EXTENSION.search(path.lower()) and not names.is_marked(path, self._variants)
        }
        found = self._best(self._tree, unnumbered) if unnumbered != named else None
        return found and Found(found.tree, found.bundles[:1], found.best_named, tentative=True)

    def _unclaimed(self) -> list[str]:
        """The sources that are named for no task."""
        sources = (p for p in self._tree.paths() if p.lower().endswith(self._wanted.suffixes))
        return [path for path in sources if all(each.likeness(path) is None for each in self._lab)]

    def _by_content(self, asked_for: bool) -> dict[str, int]:
        """With no name to go by: files that mention the subject, or the only one there is."""
        unclaimed, words = self._unclaimed(), [word.lower() for word in self._task.mentions]
        telling = [
            path
            for path in (unclaimed if words else ())
            if any(map(source_text(self._tree.read(path)).lower().__contains__, words))
        ]
        only_task = asked_for or sum(not each.task.optional for each in self._lab) == 1
        if not telling and only_task and len(unclaimed) == 1:
            telling = unclaimed
        return dict.fromkeys(telling, names.BY_FOLDER)

    def _best(self, tree: Tree, named: dict[str, int]) -> Found | None:
        if not named:
            return None
        ranked, tied = self._ranked(tree, named) if len(named) > 1 else ([*named], [*named])
        # Under a pattern, a small main file ranks below its helpers.
        is_pattern = any("*" in name for name in self._task.source)
        near = (p for p in ranked if is_pattern and set_aside(p) <= set_aside(ranked[0]))
        bundles: list[Bundle] = []
        for path in dict.fromkeys((*tied, *list(near)[: 4 * _MOST_RIVALS])):
            rival = self._wanted.language_of(path).gather(tree, path)
            if path not in tied and not any(b.files.keys() < rival.files.keys() for b in bundles):
                continue
            # A program and its helper are no rivals.
            if not any(rival.files.keys() <= each.files.keys() for each in bundles):
                bundles = [b for b in bundles if not b.files.keys() < rival.files.keys()] + [rival]
        others = tuple(path for path in ranked if path not in bundles[0].files)
        return Found(tree, tuple(bundles[:_MOST_RIVALS]), ranked[0], others[:20])

    def _ranked(self, tree: Tree, named: dict[str, int]) -> tuple[list[str], list[str]]:
        """All the files, the likeliest first; and those of the first rank that differ."""
        code = {path: bare_code(tree, path, self._wanted.language_of(path)) for path in named}
        largest = max(map(len, code.values()))

        def rank(path: str) -> tuple[bool, bool, int, int]:
            starter = len(code[path]) < min(600, largest / 3) and '#include"' not in code[path]
            is_extension = names.is_marked(path, self._variants) or _EXTENSION.search(path.lower())
            return starter, bool(is_extension), set_aside(path), named[path]

        ranked = sorted(named, key=lambda path: (rank(path), path.count("/"), path))
        tied = {code[path]: path for path in reversed(ranked) if rank(path) == rank(ranked[0])}
        return ranked, sorted(tied.values(), key=ranked.index)[: 4 * _MOST_RIVALS]


def bare_code(tree: Tree, path: str, language: Language) -> str:
    """A file's text without comments and white space."""
    return "".join(without_comments(source_text(tree.read(path)), language.lexer).split())
