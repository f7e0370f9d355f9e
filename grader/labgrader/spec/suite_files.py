"""The files that a suite brings along: those that it imports, includes or names.

Nothing else comes with it, so a kit holds no other test and no model solution.
"""

from __future__ import annotations

import fnmatch
import os
import re
from collections.abc import Collection, Iterator
from pathlib import Path

from labgrader.spec.suite_text import CODE, CPP_SOURCES
from labgrader.text import decode_file

_LABS_OWN = {"reference", "submissions", "starter", "judge", "judge.py", "lab.yaml", "frozen.json"}
_PYTEST_FILES = ("conftest.py", "__init__.py", "pytest.ini")
_IMPORT = re.compile(r"^\s*(?:>>> )?(?:from\s+([\w.]+)\s+)?import\s+(\([^)]*\)|.*)", re.MULTILINE)
_INCLUDE = re.compile(r"^\s*#\s*include\s*[<\"]([^>\"]+)", re.MULTILINE)
_LITERAL = re.compile(r"""["']([^"'\n]{1,200})(?=["'])""")
_BLANK = re.compile(r"\{[^}]*\}|%\d*[ds]")
_LARGEST_READ = 300_000  # bytes; a longer source is a framework, which names nothing of the lab's


def read_text(path: Path) -> str:
    """The file's text; empty if it cannot be read, which is reported when it is needed."""
    try:
        return decode_file(path.read_bytes())
    except OSError:
        return ""


class LabFolder:
    """The files of a lab that a suite may bring."""

    def __init__(self, root: Path, paths: list[Path] | None = None) -> None:
        self.paths = self._walk(root) if paths is None else paths

    @staticmethod
    def _walk(root: Path) -> list[Path]:
        found: list[Path] = []
        for folder, folders, names in os.walk(root):
            own = _LABS_OWN if folder == str(root) else ()
            folders[:] = [name for name in sorted(folders) if name not in own and name[0] != "."]
            if folder.endswith("__pycache__") or {"class.json", "pyvenv.cfg"}.intersection(names):
                folders.clear()
            else:
                found += [Path(folder, name) for name in sorted(names) if name not in own]
        return found

    def companions(self, suite: Path, text: str, students: Collection[str]) -> dict[Path, bool]:
        """What the suite brings, each with whether it is named in full rather than by its folder.

        `students` are the names of the files that students write. Those never come along.
        """
        stems = {Path(name).stem.lower() for name in students}
        allowed = [p for p in self.paths if p.suffix not in CODE or p.stem.lower() not in stems]
        found = {suite: True}
        if suite.suffix == ".py":
            above = (p for p in allowed if p.parent in suite.parents and p.name in _PYTEST_FILES)
            found |= dict.fromkeys(above, True)
        queue = list(found)
        for path in queue:
            if path != suite and (path.suffix not in CODE or _size(path) > _LARGEST_READ):
                continue
            said = text if path == suite else read_text(path)
            code = ((each, True) for each in _code_used(path, said, allowed))
            for each, in_full in (*code, *_data_named(path, said, allowed)):
                queue += [each] * (each not in found)
                found[each] = found.get(each, False) or in_full
        del found[suite]
        return found


def _size(path: Path) -> int:
    return path.stat().st_size if path.is_file() else 0


def _code_used(path: Path, text: str, paths: list[Path]) -> Iterator[Path]:
    if path.suffix == ".java":
        words = set(re.findall(r"\w+", text))
        yield from (p for p in paths if p.suffix == ".java" and p.stem in words)
    elif path.suffix in CODE and path.suffix != ".py":
        for name in _INCLUDE.findall(text):
            beside = Path(os.path.normpath(path.parent / name))
            fitting = [beside] if beside in paths else [p for p in paths if p.match(name)][:1]
            yield from fitting
            defining = {p.with_suffix(suffix) for p in fitting for suffix in CPP_SOURCES}
            yield from (p for p in paths if p in defining)
    else:
        names = {n for found in _IMPORT.findall(text) for n in re.findall(r"\w+", " ".join(found))}
        for each in paths:
            module = each.parent if each.name == "__init__.py" else each.with_suffix("")
            reachable = module.parent in path.parents or module.parent.name in names
            if each.suffix == ".py" and module.name in names and reachable:
                yield each


def _data_named(path: Path, text: str, paths: list[Path]) -> Iterator[tuple[Path, bool]]:
    literals = {each.strip("/").removeprefix("./") for each in _LITERAL.findall(text)}
    names = {each.rpartition("/")[2] for each in literals}
    patterns = [
        pattern
        for name in names
        if "*" in (pattern := _BLANK.sub("*", name)) and re.search(r"\*.*\.\w+$", pattern)
    ]
    # `"case" + str(n) + ".txt"` and `name + ".json"`
    patterns += [f"*{name}" for name in names if re.fullmatch(r"\.\w+", name)]
    for each in paths:
        if each.suffix in CODE:
            continue
        near = path.parent in each.parents
        if each.name in names:
            yield each, True
        elif each.parent.name in names or (
            near
            and (
                names.intersection(each.relative_to(path.parent).parts)
                or any(fnmatch.fnmatchcase(each.name, pattern) for pattern in patterns)
            )
        ):
            yield each, False
