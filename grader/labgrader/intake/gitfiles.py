"""A commit's files, with those of its submodules and those that Git LFS keeps."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass

from labgrader.intake.clones import Clone, node_at
from labgrader.intake.gitstore import MissingObject, Repository, refusing_bad_git
from labgrader.intake.limits import MAX_READ, Refused
from labgrader.intake.nodes import File, Folder, Link, Listing, Node, Skipped, readable
from labgrader.text import decode

_LINK_MODE, _SUBMODULE_MODE, _FOLDER_MODE = 0o120000, 0o160000, 0o040000
_POINTER = re.compile(
    rb"version https://git-lfs\.github\.com/spec/v1\s+oid sha256:([0-9a-f]{64})\s+size \d+\s*"
)
LARGEST_POINTER = 1024  # bytes


@dataclass(frozen=True)
class GitFile(File):
    repository: Repository
    sha: str

    def chunks(self) -> Iterator[bytes]:
        yield self.read()

    def read(self, limit: int = MAX_READ) -> bytes:
        return self.repository.content(self.sha, limit)


@dataclass(frozen=True)
class GitFolder(Folder):
    repository: Repository
    sha: str
    work: Node | None = None  # the same folder in the working tree, if there is one
    top: Repository | None = None  # the hand-in's own repository, if this is in a submodule

    @classmethod
    def of(cls, repository: Repository, tree: str) -> GitFolder:
        return cls(repository, tree, repository.work)

    def entries(self) -> Mapping[str, Node]:
        listing = Listing()
        beside = self.work.entries() if isinstance(self.work, Folder) else {}
        with refusing_bad_git():
            for raw_name, mode, sha in self.repository.parsed(self.sha).iteritems():
                name = readable(raw_name.decode("utf-8", "surrogateescape"))
                if name in ("", ".", "..") or "/" in name:
                    raise Refused(f"the path {name} in its git history leads outside the hand-in")
                listing.put([name], self._node(mode & 0o170000, sha.decode(), beside.get(name)))
        return listing.nodes

    def _node(self, kind: int, sha: str, work: Node | None) -> Node:
        if kind == _FOLDER_MODE:
            return GitFolder(self.repository, sha, work, self.top)
        if kind == _SUBMODULE_MODE:
            return self._submodule(sha, work)
        if kind != _LINK_MODE:
            return GitFile(self.repository, sha)
        try:
            return Link(readable(decode(self.repository.content(sha)[:4096])))
        except MissingObject:
            return Skipped("a link that is not in this clone")

    def _submodule(self, commit: str, work: Node | None) -> Node:
        """Its commit lies under .git/modules, or in a clone of its own in the working tree."""
        top = self.top or self.repository
        candidates = list(top.modules)
        if isinstance(git := node_at(work, ".git"), Folder):
            with suppress(Refused):
                candidates.append(top.nested(Clone(git, None)))
        for repository in candidates:
            with suppress(Refused):
                return GitFolder(repository, repository.parsed(commit).tree.decode(), work, top)
        return Skipped("a git submodule that is not in this clone", is_gap=True)


def lfs_id(data: bytes) -> str | None:
    """The hash of the content that a Git LFS pointer stands for; None if this is no pointer."""
    found = _POINTER.fullmatch(data) if len(data) <= LARGEST_POINTER else None
    return found[1].decode() if found else None


def lfs_file(oid: str, path: str, repository: Repository | None) -> File:
    """A pointer's content, from the clone's LFS store or its working tree. Raises Refused."""
    for each in (repository, *repository.modules) if repository else ():
        if isinstance(stored := each.node(f"lfs/objects/{oid[:2]}/{oid[2:4]}/{oid}"), File):
            return stored
    checked_out = node_at(repository.work, path) if repository else None
    if isinstance(checked_out, File) and hashlib.sha256(checked_out.read()).hexdigest() == oid:
        return checked_out
    raise Refused(
        "it is a Git LFS pointer, and its content is not here. "
        "Run `git lfs fetch --all` in the clone, or ask for the file"
    )
