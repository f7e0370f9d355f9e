"""The teacher's own folder, from which a lab is made."""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from labgrader.errors import InputError
from labgrader.intake import Refused, one_submission
from labgrader.spec.suite_text import holds_tests, spans_in
from labgrader.text import decode_file

_TEST_FOLDERS = ("test", "tests", "testing", "spec")
_LEFT_OUT = ("__pycache__", "node_modules", "site-packages", "build", "target", "submissions")
_MOST_FILES = 20_000
_DEEPEST_BESIDE_A_FILE = 6


@dataclass(frozen=True)
class Project:
    root: Path
    files: dict[str, Path | bytes]  # by path from the root
    chosen: str = ""  # the file or folder in it that was asked for, if not all of it

    @classmethod
    def at(cls, path: Path) -> Project:
        """The project that a file, a folder or an archive is, or is part of."""
        path = Path(os.path.abspath(path))
        if path.is_file() and path.name.lower().endswith((".zip", ".kpp", ".tar.gz", ".tgz")):
            return cls(path.with_suffix(""), _unpacked(path))
        root = path if path.is_dir() else path.parent
        near = (root, *root.parents[: _DEEPEST_BESIDE_A_FILE * (path.suffix == ".java")])
        tests = next((each for each in near if each.name.lower() in _TEST_FOLDERS), None)
        if tests:
            root = tests.parents[1] if tests.parent.name == "src" else tests.parent
        chosen = "" if path == root else path.relative_to(root).as_posix()
        return cls(root, _listed(root, path), chosen)

    def narrowed(self) -> Project:
        """The folder that was asked for, as a project by itself."""
        names = {n: PurePosixPath(n).relative_to(self.chosen) for n in self.below(self.chosen)}
        return Project(self.root / self.chosen, {str(to): self.files[n] for n, to in names.items()})

    def read(self, name: str) -> bytes:
        file = self.files[name]
        try:
            return file if isinstance(file, bytes) else file.read_bytes()
        except OSError as error:
            raise InputError(f"{file!s}: {error.strerror}") from error

    def text(self, name: str) -> str:
        return decode_file(self.read(name))

    def below(self, folder: str) -> list[str]:
        """The file with this name, or the files in the folder with it."""
        return [name for name in self.files if PurePosixPath(name).is_relative_to(folder)]

    def suites(self, within: str | None = None) -> list[str]:
        """The test files in a file or folder; by default, in what was asked for."""
        within = self.chosen if within is None else within
        found = [n for n in self.below(within) if _may_be_suite(n) and holds_tests(n, self.text(n))]
        named = [
            name for name in found if "test" in name.lower() or spans_in(name, self.text(name))
        ]
        return named or found  # a solution's own doctests give way to test files


def _may_be_suite(name: str) -> bool:
    return name.endswith((".py", ".java", ".cpp", ".cc", ".cxx", ".txt", ".rst", ".md", ".doctest"))


def _listed(root: Path, asked: Path) -> dict[str, Path | bytes]:
    files: dict[str, Path | bytes] = {}
    for folder, folders, names in os.walk(root, followlinks=False):
        is_lab = "lab.yaml" in names and Path(folder) not in (root, asked, *asked.parents)
        if is_lab or "pyvenv.cfg" in names:
            folders.clear()
            continue
        left_out = _LEFT_OUT[: -1 if (root / "problem.yaml").exists() else None]
        folders[:] = sorted(name for name in folders if name[0] != "." and name not in left_out)
        paths = (Path(folder, name) for name in sorted(names))
        files |= {path.relative_to(root).as_posix(): path for path in paths if path.is_file()}
        if len(files) > _MOST_FILES:
            raise InputError(
                f"{root} holds more than {_MOST_FILES:,} files; give the tests a folder."
            )
    return files


def _unpacked(archive: Path) -> dict[str, Path | bytes]:
    try:
        with one_submission(archive).open() as tree:
            files: dict[str, Path | bytes] = {path: tree.read(path) for path in tree.paths()}
    except Refused as refusal:
        raise InputError(f"{archive}: {refusal}") from refusal
    tops = {name.partition("/")[0] for name in files}
    wrapped = len(tops) == 1 and not tops & files.keys() and tops != {"data"}
    return {name.partition("/")[2] if wrapped else name: data for name, data in files.items()}
