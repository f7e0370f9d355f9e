"""Git's objects and references, read by dulwich.

dulwich is given a copy that holds the references and the objects, and nothing else. So no
configuration, hook, alternate or link of the student's has any effect.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any

from labgrader.errors import GraderError
from labgrader.intake.clones import Clone, is_bare
from labgrader.intake.limits import MAX_DEPTH, MAX_READ, MB, Budget, Refused
from labgrader.intake.nodes import DiskFile, File, Folder, Link, Node, Skipped
from labgrader.intake.scratch import Scratch
from labgrader.text import decode

if TYPE_CHECKING:
    from dulwich.object_store import DiskObjectStore
    from dulwich.pack import Pack

_SHA = re.compile("[0-9a-f]{40}|[0-9a-f]{64}")


class MissingObject(Refused):
    """Normal at the edge of a shallow clone, and for large files in a partial one."""


class Repository:
    def __init__(self, clone: Clone, scratch: Scratch) -> None:
        if not isinstance(clone.git, Folder):
            raise Refused("its .git leads outside the hand-in")
        self.work, self._scratch, self._opened = clone.work, scratch, ExitStack()
        self._listed: dict[str, Mapping[str, Node]] = {"": clone.git.entries()}
        self._copied: set[str] = set()
        self._sizes: dict[tuple[int, int], int] = {}  # by pack and offset
        if self._text("objects/info/alternates"):
            raise Refused("its git objects are borrowed from outside the hand-in (alternates)")
        if not is_bare(self._listed[""]) or isinstance(self.node("objects/pack"), Link):
            raise Refused("its git repository is incomplete, or leads outside the hand-in")
        self._copy = scratch.new_folder()

    def close(self) -> None:
        self._opened.close()

    @property
    def detached(self) -> bool:
        return _SHA.fullmatch(self._references["HEAD"]) is not None

    @property
    def head(self) -> str | None:
        """None when HEAD names a branch without commits."""
        head = self._references["HEAD"]
        return head if self.detached else self.refs.get(head.removeprefix("ref:").strip())

    @property
    def branch(self) -> str:
        return self._references["HEAD"].partition("refs/heads/")[2]

    @cached_property
    def refs(self) -> dict[str, str]:
        found = sorted(self._references.items())
        return {name: sha for name, sha in found if name != "HEAD" and _SHA.fullmatch(sha)}

    def branches(self) -> list[tuple[str, str]]:
        """Names and tips: local branches, then remote-tracking ones without the remote's name."""
        pattern = re.compile("refs/(?:heads|remotes/[^/]+)/(.+)")
        return [(m[1], sha) for ref, sha in self.refs.items() if (m := pattern.fullmatch(ref))]

    def parsed(self, sha: str) -> Any:
        """A commit or a tree, as dulwich's object."""
        from dulwich.objects import ShaFile

        with refusing_bad_git():
            kind, content = self._raw(sha, MAX_READ // 10)
            return ShaFile.from_raw_string(kind, content, object_format=self._store.object_format)

    def content(self, sha: str, limit: int = MAX_READ) -> bytes:
        with refusing_bad_git():
            return self._raw(sha, limit)[1]

    @cached_property
    def modules(self) -> list[Repository]:
        """The submodules' repositories that lie in this one, at any depth."""
        found = []
        for path in self._below("modules", stop_at_repository=True):
            with suppress(Refused):
                module = self.nested(Clone(self.node(path) or Skipped(""), None))
                found += [module, *module.modules]
        return found

    def nested(self, clone: Clone) -> Repository:
        """Another repository, which is closed with this one."""
        return self._opened.enter_context(closing(Repository(clone, self._scratch)))

    def node(self, path: str) -> Node | None:
        folder, _, name = path.rpartition("/")
        return self._entries(folder).get(name)

    def _raw(self, sha: str, limit: int) -> tuple[int, bytes]:
        too_large = Refused(f"it is larger than {limit / MB:g} MB")
        store, name = self._store, sha.encode()
        self._bring(f"objects/{sha[:2]}/{sha[2:]}")
        for pack in store.packs:
            if name in pack and self._size(pack, pack.index.object_offset(name)) > limit:  # type: ignore[arg-type, operator]
                raise too_large
        store.loose_object_size_limit = limit + 100  # with its header
        try:
            return store.get_raw(name)  # type: ignore[arg-type]
        except KeyError:
            raise MissingObject(f"git object {sha[:10]} is not in this clone") from None
        except Exception as error:
            raise too_large if "exceed" in str(error) else error from None

    def _size(self, pack: Pack, offset: int) -> int:
        """The size that a packed object declares. dulwich itself would unpack any."""
        if (id(pack), offset) not in self._sizes:
            header = DiskFile(os.path.realpath(pack.data.path), offset, 16).read()
            size = _number(header, 0, first_bits=4)[0]
            if header[0] & 0x60 == 0x60 and size <= MAX_READ:  # a delta
                delta = pack.data.get_unpacked_object_at(offset)
                sizes, base = b"".join(delta.decomp_chunks), delta.delta_base
                size = _number(sizes, _number(sizes, 0)[1])[0]
                start = offset - base if isinstance(base, int) else pack.index.object_offset(base)  # type: ignore[arg-type]
                size = size if self._size(pack, start) <= MAX_READ else MAX_READ + 1
            self._sizes[id(pack), offset] = size
        return self._sizes[id(pack), offset]

    @cached_property
    def _store(self) -> DiskObjectStore:
        from dulwich.object_format import SHA1, SHA256
        from dulwich.object_store import DiskObjectStore

        budget = Budget()
        for name, node in self._entries("objects/pack").items():
            if isinstance(node, File) and re.fullmatch(r"[\w-]+\.(pack|idx)", name):
                budget.spend(size=node.packed_size())
                self._bring(f"objects/pack/{name}")
        is_sha256 = re.search(r"objectformat *= *sha256", self._text("config"), re.IGNORECASE)
        store = DiskObjectStore(
            self._copy / "objects",
            object_format=SHA256 if is_sha256 else SHA1,
            delta_base_cache_limit=32 * MB,
        )
        return self._opened.enter_context(closing(store))

    @cached_property
    def _references(self) -> dict[str, str]:
        """What HEAD and each branch hold: a commit's id, or `ref:` and another's name."""
        from dulwich.refs import DiskRefsContainer
        from dulwich.reftable import ReftableRefsContainer

        in_table = "tables.list" in self._entries("reftable")
        folders = ["reftable"] if in_table else ["refs/heads", "refs/remotes"]
        with refusing_bad_git():
            for path in ("HEAD", "packed-refs", *(p for f in folders for p in self._below(f))):
                self._bring(path)
            if in_table and not {*self._text("reftable/tables.list").split()} <= {
                *self._entries("reftable")
            }:
                raise Refused("its git repository is incomplete, or leads outside the hand-in")
            refs = (ReftableRefsContainer if in_table else DiskRefsContainer)(str(self._copy))
            found = {"HEAD": ""}
            for name in refs.allkeys():
                with suppress(KeyError):
                    found[decode(name)] = decode(refs.read_ref(name) or b"").strip()
            return found

    def _below(self, top: str, stop_at_repository: bool = False) -> Iterator[str]:
        """The paths of the files below a folder; or else those of the repositories."""
        pending, budget = [top], Budget()
        while pending:
            folder = pending.pop()
            entries = self._entries(folder)
            budget.spend(entries=len(entries))
            if stop_at_repository and is_bare(entries):
                yield folder
                continue
            for name, node in entries.items():
                if isinstance(node, Folder) and folder.count("/") < MAX_DEPTH:
                    pending.append(f"{folder}/{name}")
                elif not stop_at_repository:
                    yield f"{folder}/{name}"

    def _bring(self, path: str) -> None:
        """Put one file in the copy, if the repository has it as a regular file."""
        if path not in self._copied and isinstance(node := self.node(path), File):
            self._scratch.link(node, self._copy / path)
            self._copied.add(path)

    def _entries(self, path: str) -> Mapping[str, Node]:
        if path not in self._listed:
            node = self.node(path)
            self._listed[path] = node.entries() if isinstance(node, Folder) else {}
        return self._listed[path]

    def _text(self, path: str) -> str:
        node = self.node(path)
        return decode(node.read(4 * MB)).strip() if isinstance(node, File) else ""


def _number(data: bytes, at: int, first_bits: int = 7) -> tuple[int, int]:
    """Git's variable-length integer, and the place after it."""
    value, shift = data[at] & ((1 << first_bits) - 1), first_bits
    while data[at] & 0x80 and shift < 64:
        at += 1
        value |= (data[at] & 0x7F) << shift
        shift += 7
    return value, at + 1


@contextmanager
def refusing_bad_git() -> Iterator[None]:
    """dulwich reports bad data with a dozen unrelated exceptions, assertions among them."""
    try:
        yield
    except (Refused, GraderError, ImportError):
        raise
    except Exception as error:
        raise Refused(f"its git repository is damaged ({error!r:.200})") from error
