"""From a submission's files to what each task is graded on."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from labgrader.intake.limits import Refused
from labgrader.intake.submission import Tree
from labgrader.languages import names
from labgrader.languages.answer_files import answer_files, is_answer_file
from labgrader.languages.base import Bundle
from labgrader.languages.building import is_called
from labgrader.languages.project import base_name, provided_copies, with_project
from labgrader.languages.readings import NOTEBOOK, TreeView, Unreadable, is_converted, readings
from labgrader.languages.searching import Found, SoughtTask, SourceSearch, bare_code
from labgrader.spec.data import provided_files

_SKELETON = 300  # bytes; a source as short as this may be the course's, untouched


@dataclass(frozen=True)
class Choice:
    """`bundles` holds more than one when it is a toss-up, the likeliest first."""

    bundles: tuple[Bundle, ...]
    commit: str | None
    branch: str | None = None
    passed_over: tuple[str, ...] = ()
    tentative: bool = False  # an unnumbered extension, which may be meant for another task
    later: Mapping[str, Bundle] = field(default_factory=dict)  # with a later version, by its name
    unread: Mapping[str, Bundle] = field(default_factory=dict)  # where else the work may be
    guess: str = ""  # why a fail might be ours: the name is not the task's, or it is a notebook
    notes: tuple[str, ...] = ()


class Finder:
    """Finds the sources of a lab's tasks in one submission."""

    def __init__(self, tree: Tree, lab: Mapping[str, SoughtTask]) -> None:
        self._tree, self._lab = tree, lab

    def find(self, tasks: Sequence[str], asked: Sequence[str] = ()) -> dict[str, Choice | None]:
        """What each of `tasks` is graded on. `asked` are those that the user has named."""
        sources = {name: _Source(self._tree, each, self._lab) for name, each in self._lab.items()}
        found = {name: source.find(name in asked) for name, source in sources.items()}
        used = {name: set(each.bundles[0].files) for name, each in found.items() if each}
        choices: dict[str, Choice | None] = {}
        for name in tasks:
            foreign = {path for other, paths in used.items() if other != name for path in paths}
            each = found[name]
            choices[name] = sources[name].choice(each, foreign) if each else None
        return choices


class _Source:
    """One task's search, and the completing of what it finds."""

    def __init__(self, tree: Tree, wanted: SoughtTask, lab: Mapping[str, SoughtTask]) -> None:
        self._wanted, self._task, self._lab = wanted, wanted.task, list(lab.values())
        self._provided = provided_files(wanted.task)
        own_names = {base_name(name) for name in self._provided} - set(wanted.task.source)
        copies = provided_copies(tree, Bundle("", {}), tree.paths(), self._provided)
        self._tree = tree
        self._plain = TreeView(tree, {path for path in copies if base_name(path) in own_names})
        self._readings = readings(tree, wanted.task, wanted.languages)
        self._guess = ""

    def _search(self, converted: bool) -> SourceSearch:
        view = replace(self._plain, originals=self._readings) if converted else self._plain
        return SourceSearch(view, self._wanted, self._lab)

    def find(self, asked_for: bool) -> Found | None:
        """Among the sources; else among what can be read as one; else by a name that is near."""
        found = self._search(False).find(asked_for)
        main = found.bundles[0].main if found else ""
        is_named = self._wanted.likeness(main) is not None and not is_answer_file(main)
        if self._readings and (not is_named or main.lower().endswith(NOTEBOOK)):
            with contextlib.suppress(Unreadable):
                found = self._among_readings(asked_for, found) or found
        if found or self._task.optional:
            return found
        with contextlib.suppress(Unreadable):
            if found := self._search(True).near_miss():
                path = found.bundles[0].main
                self._guess = f"{self._readings.get(path, path)} may be meant for this task"
        return found

    def _among_readings(self, asked_for: bool, plain: Found | None) -> Found | None:
        found = self._search(True).find(asked_for)
        main = found.bundles[0].main if found else ""
        if main.lower().endswith(NOTEBOOK):  # the lab asks for one
            main = next((name for name, path in self._readings.items() if path == main), main)
            view = replace(self._plain, originals=self._readings)
            return Found(view, (self._wanted.language_of(main).gather(view, main),), main)
        if main not in self._readings or (plain and self._wanted.likeness(main) is None):
            return None
        if is_converted(self._readings[main]):
            self._guess = f"The code is in {self._readings[main]}, not in a file of its own"
        return found

    def choice(self, found: Found, foreign: set[str]) -> Choice:
        """`foreign` is the code of the other tasks."""
        tree = found.tree if found.branch else TreeView(self._tree, (), self._readings)
        first = found.bundles[0]
        versions = {
            other: path
            for path in first.files
            for other in names.versions_of(path, tree.paths())
            if not _is_named_in(first, other) and self._is_version(tree, other, path, foreign)
        }
        later = {path: other for other, path in versions.items() if names.is_later(other, path)}
        # A test may use another task's code, though the student's own does not.
        left = {*versions, *(() if is_called(self._task) else foreign)}
        kept = {path: data for path, data in first.files.items() if path not in later.values()}
        bundles = (Bundle(first.main, kept), *found.bundles[1:])
        completed = [self._completed(tree, bundle, left) for bundle in bundles]
        completed[0] = replace(completed[0], identity=self._identity(found))
        rivals: dict[str, Bundle] = {}
        with contextlib.suppress(Refused):
            for name, view, bundle in self._later(tree, first, later):
                rivals[name] = self._completed(view, bundle, left - set(bundle.files))
        unread: dict[str, Bundle] = {}
        copies = [
            p for p in self._readings if versions.get(p) == first.main and p not in later.values()
        ]
        with contextlib.suppress(Refused):
            for path in (*copies, *self._unread(first, {*versions, *foreign}))[:1]:
                bundle = self._wanted.language_of(path).gather(tree, path)
                unread[self._readings.get(path, path)] = self._completed(tree, bundle, left)
        notes = [f"{self._readings[p]} was read as {p}." for p in kept if p in self._readings]
        notes += [
            f"{self._readings.get(other, other)} looks like another version of {path}, which is "
            "the one that was graded."
            for other, path in versions.items()
            if other not in kept
        ]
        others = (self._readings.get(path, path) for path in (*found.passed_over, *versions))
        passed_over = tuple(
            path for path in dict.fromkeys((*others, *rivals, *unread)) if path not in kept
        )
        return Choice(
            tuple(completed),
            found.tree.commit,
            found.branch,
            passed_over,
            found.tentative,
            rivals,
            unread,
            self._guess,
            tuple(notes),
        )

    def _unread(self, first: Bundle, taken: set[str]) -> list[str]:
        """Where else the work may be: in a notebook that fits the pattern, or beside a skeleton."""
        fitting = [p for p in self._readings if self._wanted.likeness(p) == names.EXACT]
        size = len(first.files.get(first.main, b""))
        if size < _SKELETON:
            sources = (p for p in self._plain.paths() if p.endswith(self._wanted.suffixes))
            beside = (p for p in sources if p == first.beside(base_name(p)))
            unclaimed = (p for p in beside if all(each.likeness(p) is None for each in self._lab))
            fitting += [p for p in unclaimed if len(self._tree.read(p)) > 3 * size]
        return [path for path in fitting if path not in first.files and path not in taken]

    def _is_version(self, tree: Tree, other: str, path: str, foreign: set[str]) -> bool:
        is_claimed = any(
            each.task is not self._task and base_name(other) in each.task.source
            for each in self._lab
        )
        if (
            is_claimed
            or is_answer_file(path)
            or (other in foreign and "*" not in self._task.source[0])
        ):
            return False
        language = self._wanted.language_of(path)
        try:
            return bare_code(tree, other, language) != bare_code(tree, path, language)
        except Refused:
            return True

    def _later(
        self, tree: Tree, first: Bundle, later: Mapping[str, str]
    ) -> Iterator[tuple[str, Tree, Bundle]]:
        """The code as it is with each file's latest version, and that version's name."""
        language, main = self._wanted.language_of(first.main), first.main
        if later:
            stem = base_name(later.get(main, main)).rpartition(".")[0]
            text = bare_code(tree, later[main], language) if main in later else ""
            # A Java class that is named for its new file cannot go under the old name.
            if re.search(rf"class{re.escape(stem)}\W", text):
                main, view = later[main], TreeView(tree, {main})
            else:
                view = TreeView(tree, set(later.values()), later)
            bundle = language.choose(view, self._task) or language.gather(view, main)
            yield ", ".join(self._readings.get(p, p) for p in later.values()), view, bundle

    def _completed(self, tree: Tree, bundle: Bundle, left: set[str]) -> Bundle:
        language = self._wanted.language_of(bundle.main)
        bundle = Bundle(bundle.main, {**bundle.files, **answer_files(tree)})
        if bundle.main not in bundle.files or is_answer_file(bundle.main):
            return bundle
        left = left | {name for name, path in self._readings.items() if is_converted(path)}
        root, suffixes = language.root(tree, bundle.main), language.code_suffixes
        return with_project(bundle, tree, self._task, root, suffixes, self._provided, left)

    def _identity(self, found: Found) -> str:
        """The digest that stored decisions carry. Empty where that of the code in use will do."""
        tree, first = found.tree if found.branch else self._tree, found.bundles[0]
        if found.best_named not in tree.paths():
            return ""
        language = self._wanted.language_of(found.best_named)
        paths = language.identifying(tree, self._task, Bundle(found.best_named, first.files))
        files = {path: tree.read(path) for path in paths if path not in self._readings}
        return Bundle(paths[0], {**files, **answer_files(tree)}).code_sha256


def _is_named_in(bundle: Bundle, path: str) -> bool:
    """Whether the rest of the code names a file, which is then a helper whatever it is called."""
    name = re.compile(rf"\b{re.escape(base_name(path).rpartition('.')[0])}\b")
    return path in bundle.files and any(
        name.search(bundle.text(p)) for p in bundle.files if p != path
    )
