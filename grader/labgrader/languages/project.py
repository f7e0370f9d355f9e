"""The student's project folder: where it ends, and as much of it as a program gets.

A repository may hold hundreds of megabytes, so files are taken by how likely the program is to
open them, each kind within its own allowance.
"""

from __future__ import annotations

import fnmatch
import posixpath
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from labgrader.intake.limits import Refused
from labgrader.intake.submission import Tree
from labgrader.languages.bundle import Bundle, source_text
from labgrader.spec.models import Task

_MB = 1 << 20
_MOST_CONSIDERED = 800  # of the files that the code does not name, the nearest
_PROJECT_FILE = re.compile(
    r"(GNUm|[Mm])akefile|CMakeLists\.txt|pom\.xml|build\.(gradle(\.kts)?|xml)|pyproject\.toml"
    r"|\.project|.*\.(cabal|vcxproj|cbp|iml)|[A-Z]\w*\.pro"
)
_CODE_FOLDER = re.compile(r"src|source|sources|main|java|cpp|app|include|inc|lib|bin", re.I)
_GENERATED = re.compile(
    r"(^|/)(\.[^/]+|(cmake-)?build([-_][^/]*)?|out|target|dist|v?env|(site|dist)-packages)/", re.I
)
_SELDOM_OPENED = re.compile(
    r"(^|/)(\.|readme|licen[cs]e|(gnu)?makefile|cmakelists|a\.out$)[^/]*$|~$"
    r"|\.(o|obj|a|so|dll|exe|class|pyc|gch|pdb|md|pdf|docx?|odt|pptx?|zip|gz|tgz|rar|7z|whl|mp4|mov"
    r"|ipynb|iml|pro|user(\.[\w.-]+)?|swp|orig|bak)$",
    re.IGNORECASE,
)
_SET_ASIDE = re.compile(
    r"(?<![a-z])(build|cmake|debug|release|backups?|bak|old|gammal|gamla|copy|kopia|te?mp|tests?"
    r"|orig|original|skeleton|starter|cheats|given|template|draft|archive|arkiv|trash|moc)(?![a-z])"
    r"|\(\d+\)|(^|/)\."
)
_LITERAL = r""""[^"\n]{1,250}"|'[^'\n]{1,250}'"""
_JOINED_LITERALS = re.compile(rf"(?:{_LITERAL})(?:\s*[,/]\s*(?:{_LITERAL})){{1,3}}")
_WORD = re.compile(r"\s*(?:[^\W\d][\w'-]*\s*)?")


def is_within(path: str, folder: str) -> bool:
    return not folder or path.startswith(f"{folder}/")


def set_aside(path: str) -> int:
    """How many signs the path bears of being a copy, a test or starter code."""
    return len(_SET_ASIDE.findall(path.lower()))


def base_name(path: str) -> str:
    """The last part of a path, with either kind of slash."""
    return path.replace("\\", "/").rpartition("/")[2]


def nearest(origin: str, paths: Iterable[str]) -> str | None:
    """The path that shares the most folders with `origin`; of those, the shallowest."""

    def closeness(path: str) -> tuple[int, int]:
        return len(posixpath.commonpath([origin, path])), -path.count("/")

    return max(paths, key=closeness, default=None)


def project_root(paths: Collection[str], folder: str) -> str:
    """The project that `folder` belongs to: itself, or the folder above its `src/` or package."""
    while folder:
        inside = [path[len(folder) + 1 :] for path in paths if path.startswith(f"{folder}/")]
        is_package = "__init__.py" in inside
        is_code = _CODE_FOLDER.fullmatch(base_name(folder))
        if not (is_package or is_code):
            above = posixpath.dirname(folder)
            # In a project with `src/`, each folder below that one is a part of it.
            if base_name(above) != "src" or any(map(_PROJECT_FILE.fullmatch, inside)):
                break
        folder = posixpath.dirname(folder)
    return folder


def project_paths(paths: Collection[str], root: str, whole: bool = False) -> list[str]:
    """The files below `root` that no tool has made. Unless `whole`, other projects are left out."""
    inside = [path for path in paths if is_within(path, root)]
    marked = {posixpath.dirname(p) for p in inside if _PROJECT_FILE.fullmatch(base_name(p))}
    others = tuple(
        f"{folder}/" for folder in marked - {root} if not _CODE_FOLDER.fullmatch(base_name(folder))
    )
    return [
        path
        for path in inside
        if (whole or not path.startswith(others)) and not _GENERATED.search(path[len(root) :])
    ]


def written_paths(texts: Iterable[str]) -> list[str]:
    """Each string in the code, and each run of strings joined as a path's parts are."""
    found = []
    for text in texts:
        for quote in "\"'":
            found += re.findall(rf"(?={quote}([^{quote}\n]{{1,250}}){quote})", text)
        for run in _JOINED_LITERALS.findall(text):
            found.append("/".join(part[1:-1] for part in re.findall(_LITERAL, run)))
    return list(dict.fromkeys(each.replace("\\\\", "\\") for each in found))


@dataclass
class _Allowance:
    files: int
    size: int
    largest: int
    misses: int = 8  # files that turn out too large, which costs a read each

    def take(self, tree: Tree, path: str) -> bytes | None:
        if self.files <= 0 or self.misses <= 0:
            return None
        try:
            content = tree.read(path, min(self.largest, self.size))
        except Refused:
            self.misses -= 1
            return None
        self.files, self.size = self.files - 1, self.size - len(content)
        return content


def with_project(
    bundle: Bundle,
    tree: Tree,
    task: Task,
    root: str,
    code_suffixes: Sequence[str],
    provided: Mapping[str, bytes],
    foreign: Collection[str] = (),
) -> Bundle:
    """The bundle with the rest of its project. `foreign` is the code of the lab's other tasks."""
    written = written_paths(map(source_text, (*bundle.files.values(), *provided.values())))
    names = {base_name(each).lower() for each in written}
    parts = {part.lower() for each in written for part in re.split(r"[/\\*]|\{.*?\}", each)} - {""}
    inside = project_paths(tree.paths(), root)
    named = [p for p in tree.paths() if base_name(p).lower() in names]
    named = [p for p in named if is_within(p, root) or _is_pointed_at(p, bundle.folder, written)]
    outputs = _words_in_checks(task)
    replaced = provided_copies(tree, bundle, [*bundle.files, *inside], provided)
    allowances = {
        "named": _Allowance(100, 32 * _MB, 32 * _MB, misses=2),
        "code": _Allowance(400, 4 * _MB, _MB),
        "hinted": _Allowance(200, 4 * _MB, _MB),
        "other": _Allowance(60, _MB // 2, _MB // 4),
    }
    project: dict[str, bytes] = {}
    left_out = []
    by_depth = sorted(inside, key=lambda p: (not is_within(p, bundle.folder), p.count("/")))
    for path in dict.fromkeys((*named, *by_depth[:_MOST_CONSIDERED])):
        name, lower = base_name(path), path.lower()
        if path in bundle.files or path in foreign or path in replaced:
            continue
        if lower.endswith(tuple(code_suffixes)):
            kind = "named" if lower.endswith(".jar") else "code"
        elif original := _copied_data(tree, path, task, path in named):
            replaced[path] = original
            continue
        elif name in outputs:
            continue
        elif path in named:
            kind = "named"
        else:
            hints = (*posixpath.splitext(name.lower()), base_name(posixpath.dirname(lower)))
            kind = "hinted" if parts.intersection(hints) else "other"
            if _SELDOM_OPENED.search(path) and not parts.issuperset(hints[1:2]):
                left_out.append(path)
                continue
        content = allowances[kind].take(tree, path)
        if content is None:
            left_out.append(path)
        else:
            project[path] = content
    files = {path: content for path, content in bundle.files.items() if path not in replaced}
    return replace(
        bundle, files=files, project=project, replaced=replaced, left_out=tuple(left_out[:200])
    )


def _is_pointed_at(path: str, folder: str, written: Sequence[str]) -> bool:
    """Whether a written path leads to it, from the source's folder or from one above."""
    tails = (re.sub(r"^(\.\.?/)+", "", each.replace("\\", "/")) for each in written)
    return any(
        f"/{path}".endswith(f"/{tail}") and f"{folder}/".startswith(path[: -len(tail)])
        for tail in tails
        if tail
    )


def _words_in_checks(task: Task) -> set[str]:
    """A file that a check names is for the program to write, so an earlier run's is not given."""
    checks = task.checks.values()
    steps = (step for check in checks for each in check.scenarios for step in each.all_steps)
    return set(re.findall(r"[\w.-]+", repr([step.expect.get("file") for step in steps])))


def _copied_data(tree: Tree, path: str, task: Task, is_named: bool) -> str | None:
    """The name of the task's data file that this is the student's version of."""
    name = base_name(path).lower()
    for original, file in task.files.items():
        if name == base_name(original).lower():
            return original
        if any(fnmatch.fnmatchcase(name, pattern.lower()) for pattern in file.also_named):
            try:
                text = source_text(tree.read(path, 1 << 16)) if file.words and is_named else ""
            except Refused:
                text = ""
            # A banner or a picture is the student's own, though its name fits the pattern.
            lines = text.split("\n")
            if sum(map(bool, map(_WORD.fullmatch, lines))) * 10 >= len(lines) * 8:
                return original
    return None


def provided_copies(
    tree: Tree, bundle: Bundle, paths: Iterable[str], provided: Mapping[str, bytes]
) -> dict[str, str]:
    """The student's copies of the course's files: those in the same place, and those alike."""
    by_name: dict[str, list[str]] = {}
    for name in provided:
        by_name.setdefault(base_name(name), []).append(name)
    return {
        path: name
        for path in (paths if by_name else ())
        for name in by_name.get(base_name(path), ())
        if path != bundle.main
        and (path == bundle.beside(name) or is_copy(tree, path, provided[name]))
    }


def is_copy(tree: Tree, path: str, original: bytes) -> bool:
    """Whether the file keeps a third of the original's lines."""
    try:
        content = tree.read(path, 4 * len(original) + (1 << 16))
    except Refused:
        return False
    ours, theirs = ({*map(bytes.strip, each.splitlines())} - {b""} for each in (original, content))
    return bool(ours) and len(ours & theirs) * 3 >= len(ours)
