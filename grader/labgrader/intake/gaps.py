"""Parts of a hand-in that git keeps elsewhere, and that did not come with it."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Mapping
from contextlib import suppress

from labgrader.intake.gitfiles import LARGEST_POINTER, GitFolder, lfs_file, lfs_id
from labgrader.intake.gitstore import Repository
from labgrader.intake.limits import MB, Refused
from labgrader.intake.names import base, some
from labgrader.intake.nodes import File
from labgrader.intake.walk import Contents, walk
from labgrader.text import decode_file


def find_gaps(contents: Contents, repository: Repository | None, is_commit: bool) -> list[str]:
    """A sentence, with the remedy, on missing submodules and one on missing LFS files."""
    files, modules = contents.files, list(contents.gaps)
    if not is_commit:  # a submodule that was never fetched is an empty folder
        modules += (path for path in _declared(files) if not _holds_files(path, files))
        if repository and repository.work and repository.head:
            with suppress(Refused):
                tree = repository.parsed(repository.head).tree.decode()
                checked_out = walk(repository.work).files
                lost = walk(GitFolder.of(repository, tree)).gaps
                modules += (path for path in lost if not _holds_files(path, checked_out))
    gaps = []
    if modules:
        gaps.append(
            f"The submodule {some(sorted(set(modules)))} is not in the hand-in: run "
            "`git submodule update --init --recursive` in the clone, or ask for its files."
        )
    uses_lfs = any("filter=lfs" in text for text in _texts(files, ".gitattributes").values())
    if uses_lfs and (lost := [p for p, file in files.items() if _is_lost(p, file, repository)]):
        gaps.append(
            f"Git LFS keeps {some(lost)} elsewhere: run `git lfs fetch --all` in the clone, "
            "or ask for the files."
        )
    return gaps


def _declared(files: Mapping[str, File]) -> list[str]:
    return [
        posixpath.join(posixpath.dirname(path), found.strip())
        for path, text in _texts(files, ".gitmodules").items()
        for found in re.findall(r"^\s*path\s*=(.+)$", text, re.MULTILINE)
    ]


def _holds_files(folder: str, files: Mapping[str, File]) -> bool:
    return any(path.startswith(f"{folder}/") for path in files)


def _texts(files: Mapping[str, File], name: str) -> dict[str, str]:
    texts = {}
    for path in (path for path in files if base(path) == name):
        with suppress(Refused):
            texts[path] = decode_file(files[path].read(MB))
    return texts


def _is_lost(path: str, file: File, repository: Repository | None) -> bool:
    oid = None
    try:
        if oid := lfs_id(file.read(LARGEST_POINTER)):
            lfs_file(oid, path, repository)
    except Refused:
        return oid is not None
    return False
