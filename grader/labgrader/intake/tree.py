"""Opening a hand-in."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, field
from itertools import islice
from typing import NoReturn

from labgrader.errors import GraderError
from labgrader.intake.archives import read_archive
from labgrader.intake.clones import find_clone
from labgrader.intake.gaps import find_gaps
from labgrader.intake.gitfiles import LARGEST_POINTER, GitFolder, lfs_file, lfs_id
from labgrader.intake.gitstore import Repository
from labgrader.intake.history import Commit, Rule, branch_commit, choose
from labgrader.intake.limits import MAX_NESTING, MAX_READ, Refused
from labgrader.intake.names import is_archive, is_source
from labgrader.intake.nodes import File, Folder, Listing
from labgrader.intake.scratch import Scratch
from labgrader.intake.submission import Tree
from labgrader.intake.unpack import Unpacker
from labgrader.intake.walk import visible, walk

_CHUNKS_HASHED = 8  # of each file: 2 MB


@dataclass(frozen=True)
class Opener:
    """`Submission.open`. It holds where the files are, and nothing of their content."""

    root: Folder
    rule: Rule = field(default_factory=Rule)
    commit: Commit | None = None  # None: the working tree

    @contextmanager
    def __call__(self) -> Iterator[_Tree]:
        with ExitStack() as stack:
            scratch = stack.enter_context(closing(Scratch()))
            unpacker = Unpacker(self.rule.expected, scratch)
            root, depth = _unwrap(self.root, unpacker)
            clone, repository, commit, notes = find_clone(root), None, self.commit, []
            if clone is not None:
                try:
                    repository = stack.enter_context(closing(Repository(clone, scratch)))
                    head = repository.head
                except Refused as refusal:
                    if clone.work is None or commit:
                        raise
                    repository = None
                    notes.append(f"Its git history was not read: {refusal}.")
            if clone and repository and commit is None and clone.work is None:
                choice = choose(repository, None, self.rule)
                commit, notes = choice.commit, list(choice.notes)
            if repository and commit:
                root, head = GitFolder.of(repository, commit.tree), commit.sha
            tree = _Tree(root, depth, unpacker, repository, head if repository else None, self.rule)
            tree.notes[:0] = notes
            yield tree

    def gaps(self) -> list[str]:
        """A sentence on each part that git keeps elsewhere, and that did not come with it."""
        try:
            with self() as tree:
                return tree.gaps()
        except (Refused, GraderError):
            return []

    def fingerprint(self) -> str:
        """A hash of the files as they were handed in, also where they cannot be unpacked."""
        hashed = hashlib.sha256(self.commit.tree.encode() if self.commit else b"")
        with suppress(Refused):
            for path, file in () if self.commit else sorted(walk(self.root).files.items()):
                hashed.update(path.encode())
                for chunk in islice(file.chunks(), _CHUNKS_HASHED):
                    hashed.update(chunk)
        return hashed.hexdigest()


@dataclass(frozen=True)
class Refusal:
    """`Submission.open` for a hand-in that is already known to be unreadable."""

    why: str

    def __call__(self) -> NoReturn:
        raise Refused(self.why)


def _unwrap(root: Folder, unpacker: Unpacker) -> tuple[Folder, int]:
    """An archive that is alone, but for a report or the like, is the hand-in itself."""
    for depth in range(MAX_NESTING + 1):
        entries = visible(root)
        names = [
            name
            for name, node in entries.items()
            if not isinstance(node, File) or is_archive(name) or is_source(name, unpacker.expected)
        ]
        if len(names) != 1 or not is_archive(names[0]) or ".git" in root.entries():
            return root, depth
        archive = entries.pop(names[0])
        if not isinstance(archive, File):
            return root, depth
        try:
            unpacker.budget.spend(size=archive.packed_size())
            inner = read_archive(archive, unpacker.budget, unpacker.scratch)
        except Refused as refusal:
            raise Refused(f"{names[0]}: {refusal}") from refusal
        root = Listing(entries | inner.nodes)
    raise Refused(f"archives are nested more than {MAX_NESTING} deep")


class _Tree:
    def __init__(
        self,
        root: Folder,
        depth: int,
        unpacker: Unpacker,
        repository: Repository | None,
        commit: str | None,
        rule: Rule,
    ) -> None:
        contents = self._contents = walk(root)
        self._is_commit = isinstance(root, GitFolder)
        for path in filter(is_archive, contents.files if repository else ()):
            with suppress(Refused):
                if oid := lfs_id(contents.files[path].read(LARGEST_POINTER)):
                    contents.files[path] = lfs_file(oid, path, repository)
        unpacker.unpack(contents, depth)
        self.commit, self.notes = commit, contents.notes
        self._files, self._paths = contents.files, tuple(sorted(contents.files))
        self._unpacker, self._repository, self._rule = unpacker, repository, rule

    def paths(self) -> Sequence[str]:
        return self._paths

    def read(self, path: str, limit: int = MAX_READ) -> bytes:
        try:
            data = self._files[path].read(limit)
            oid = lfs_id(data)
            return lfs_file(oid, path, self._repository).read(limit) if oid else data
        except Refused as refusal:
            raise Refused(f"{path}: {refusal}") from refusal

    def gaps(self) -> list[str]:
        return find_gaps(self._contents, self._repository, self._is_commit)

    def branch(self, name: str) -> Tree | None:
        """Trouble with a branch is a note: it must not cost the tasks that need no branch."""
        repository, rule = self._repository, self._rule
        if repository is None or name.lower() not in (n.lower() for n, _ in repository.branches()):
            return None
        try:
            commit = branch_commit(repository, name, rule.deadline)
            if commit is None:
                raise Refused("it has no commit" + (" by the deadline" if rule.deadline else ""))
            unpacker = Unpacker(rule.expected, self._unpacker.scratch)
            root = GitFolder.of(repository, commit.tree)
            return _Tree(root, 0, unpacker, repository, commit.sha, rule)
        except Refused as refusal:
            if (note := f"The branch {name} was not read: {refusal}.") not in self.notes:
                self.notes.append(note)
            return None
