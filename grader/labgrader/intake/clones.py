"""Finding the git repository in a hand-in."""

from __future__ import annotations

import posixpath
from collections.abc import Mapping
from dataclasses import dataclass

from labgrader.intake.limits import MAX_DEPTH
from labgrader.intake.names import is_source
from labgrader.intake.nodes import File, Folder, Link, Node, Skipped
from labgrader.intake.walk import visible
from labgrader.text import decode


@dataclass(frozen=True)
class Clone:
    git: Node  # a folder, unless something is wrong
    work: Folder | None  # None: bare, or never checked out


def find_clone(folder: Folder) -> Clone | None:
    """The repository that this folder is, or that it merely wraps."""
    for _ in range(MAX_DEPTH):
        entries, shown = folder.entries(), visible(folder)
        if is_bare(entries):
            return Clone(folder, None)
        if ".git" in entries:
            return Clone(_git_folder(folder), folder if shown else None)
        folders = [node for node in shown.values() if isinstance(node, Folder)]
        if len(folders) != 1 or any(map(is_source, shown)):
            break
        folder = folders[0]
    return None


def is_bare(entries: Mapping[str, Node]) -> bool:
    return isinstance(entries.get("HEAD"), File) and isinstance(entries.get("objects"), Folder)


def node_at(folder: Node | None, path: str) -> Node | None:
    """What lies at a path below a folder. No link is followed."""
    for part in path.split("/"):
        folder = folder.entries().get(part) if isinstance(folder, Folder) else None
    return folder


def _git_folder(work: Folder) -> Node:
    """`.git` may be a link or a `gitdir:` file, which counts only if it stays inside."""
    node: Node | None = work.entries()[".git"]
    if isinstance(node, File):
        node = Link(decode(next(node.chunks(), b"")[:4096]).removeprefix("gitdir:").strip())
    if isinstance(node, Link):
        node = node_at(work, posixpath.normpath(node.target))
    return node or Skipped("outside")
