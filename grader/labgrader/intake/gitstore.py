"""Git's objects and references, read through the hand-in's own folders.

dulwich decodes packs, commits and trees. It is never given the repository, so no configuration,
hook, alternate or link of the student's has any effect.
"""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from labgrader.errors import GraderError
from labgrader.intake.compression import inflate
from labgrader.intake.limits import MAX_DEPTH, MAX_READ, MB, Budget, Refused
from labgrader.intake.names import is_source
from labgrader.intake.nodes import File, Folder, Link, Listing, Node, Skipped, readable
from labgrader.intake.scratch import Scratch
from labgrader.intake.walk import visible
from labgrader.text import decode

if TYPE_CHECKING:
    from dulwich.pack import Pack

_SHA = re.compile("[0-9a-f]{40}")
_NEW_FORMATS = re.compile(r"(?:objectformat|refstorage) *= *(sha256|reftable)", re.IGNORECASE)
_LINK_MODE, _SUBMODULE_MODE, _FOLDER_MODE = 0o120000, 0o160000, 0o040000


class MissingObject(Refused):
    """Normal at the edge of a shallow clone, and for large files in a partial one."""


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


def _git_folder(work: Folder) -> Node:
    """`.git` may be a link or a `gitdir:` file, which counts only if it stays inside."""
    node: Node | None = work.entries()[".git"]
    if isinstance(node, File):
        node = Link(decode(next(node.chunks(), b"")[:4096]).removeprefix("gitdir:").strip())
    if isinstance(node, Link):
        parts, node = posixpath.normpath(node.target).split("/"), work
        for part in parts:
            node = node.entries().get(part) if isinstance(node, Folder) else None
    return node or Skipped("outside")


class Repository:
    def __init__(self, git: Node, scratch: Scratch) -> None:
        if not isinstance(git, Folder):
            raise Refused("its .git leads outside the hand-in")
        self._scratch = scratch
        self._open_files = ExitStack()
        self._listed: dict[str, Mapping[str, Node]] = {"": git.entries()}
        if self._text("objects/info/alternates"):
            raise Refused("its git objects are borrowed from outside the hand-in (alternates)")
        if not is_bare(self._listed[""]) or isinstance(self._node("objects/pack"), Link):
            raise Refused("its git repository is incomplete, or leads outside the hand-in")
        if found := _NEW_FORMATS.search(self._text("config")):
            raise Refused(f"its git repository uses {found[1]}, which cannot be read")

    def close(self) -> None:
        self._open_files.close()

    @property
    def detached(self) -> bool:
        return _SHA.fullmatch(self._text("HEAD")) is not None

    @property
    def head(self) -> str | None:
        """None when HEAD names a branch without commits."""
        head = self._text("HEAD")
        return head if self.detached else self.refs.get(head.removeprefix("ref:").strip())

    @property
    def branch(self) -> str:
        return self._text("HEAD").partition("refs/heads/")[2]

    @cached_property
    def refs(self) -> dict[str, str]:
        lines = (line.partition(" ") for line in self._text("packed-refs").splitlines())
        refs = {name: sha for sha, _, name in lines}
        pending, budget = ["refs/heads", "refs/remotes"], Budget()
        while pending:
            folder = pending.pop()
            for name, node in self._entries(folder).items():
                budget.spend(entries=1)
                if isinstance(node, Folder) and folder.count("/") < MAX_DEPTH:
                    pending.append(f"{folder}/{name}")
                else:
                    refs[f"{folder}/{name}"] = self._text(f"{folder}/{name}")
        return {name: sha for name, sha in sorted(refs.items()) if _SHA.fullmatch(sha)}

    def branches(self) -> list[tuple[str, str]]:
        """Names and tips: local branches, then remote-tracking ones without the remote's name."""
        pattern = re.compile("refs/(?:heads|remotes/[^/]+)/(.+)")
        return [(m[1], sha) for ref, sha in self.refs.items() if (m := pattern.fullmatch(ref))]

    def content(self, sha: str) -> bytes:
        with refusing_bad_git():
            loose = self._node(f"objects/{sha[:2]}/{sha[2:]}")
            if isinstance(loose, File):
                return _Inflated(loose).read().partition(b"\0")[2]
            for pack in self._packs:
                with suppress(KeyError):
                    return pack.get_raw(bytes.fromhex(sha))[1]  # type: ignore[arg-type]
        raise MissingObject(f"git object {sha[:10]} is not in this clone")

    @cached_property
    def _packs(self) -> list[Pack]:
        from labgrader.intake.gitpack import open_pack

        packs, budget = [], Budget()
        entries = self._entries("objects/pack")
        for name, data in entries.items():
            index = entries.get(name.removesuffix(".pack") + ".idx")
            if name.endswith(".pack") and isinstance(data, File) and isinstance(index, File):
                budget.spend(size=data.packed_size() + index.packed_size())
                paths = self._scratch.path_of(data), self._scratch.path_of(index)
                packs.append(self._open_files.enter_context(open_pack(*paths)))
        return packs

    def _entries(self, path: str) -> Mapping[str, Node]:
        if path not in self._listed:
            node = self._node(path)
            self._listed[path] = node.entries() if isinstance(node, Folder) else {}
        return self._listed[path]

    def _node(self, path: str) -> Node | None:
        folder, _, name = path.rpartition("/")
        return self._entries(folder).get(name)

    def _text(self, path: str) -> str:
        node = self._node(path)
        return decode(node.read(4 * MB)).strip() if isinstance(node, File) else ""


@contextmanager
def refusing_bad_git() -> Iterator[None]:
    """dulwich reports bad data with a dozen unrelated exceptions, assertions among them."""
    try:
        yield
    except (Refused, GraderError, ImportError):
        raise
    except Exception as error:
        raise Refused(f"its git repository is damaged ({error!r:.200})") from error


@dataclass(frozen=True)
class _Inflated(File):
    packed: File

    def chunks(self) -> Iterator[bytes]:
        return inflate(self.packed.chunks())


@dataclass(frozen=True)
class GitFile(File):
    repository: Repository
    sha: str

    def chunks(self) -> Iterator[bytes]:
        yield self.repository.content(self.sha)


@dataclass(frozen=True)
class GitFolder(Folder):
    repository: Repository
    sha: str

    def entries(self) -> Mapping[str, Node]:
        from dulwich.objects import Tree

        content = self.repository.content(self.sha)
        if len(content) > MAX_READ // 10:
            raise Refused("a folder in its git history holds too many files")
        listing = Listing()
        with refusing_bad_git():
            tree = Tree.from_string(content)
            for raw_name, mode, sha in tree.iteritems():
                name = readable(raw_name.decode("utf-8", "surrogateescape"))
                if name in ("", ".", "..") or "/" in name:
                    raise Refused(f"the path {name} in its git history leads outside the hand-in")
                listing.put([name], self._node(mode & 0o170000, sha.decode()))
        return listing.nodes

    def _node(self, kind: int, sha: str) -> Node:
        if kind == _FOLDER_MODE:
            return GitFolder(self.repository, sha)
        if kind == _SUBMODULE_MODE:
            return Skipped("a git submodule, whose files are in another repository")
        if kind != _LINK_MODE:
            return GitFile(self.repository, sha)
        try:
            return Link(readable(decode(self.repository.content(sha)[:4096])))
        except MissingObject:
            return Skipped("a link that is not in this clone")
