"""Files and folders, alike on disk, in an archive and in git. All is lazy, and reading only.

The operating system is never asked to follow a link: a link is a node with a target, which is
looked up among the hand-in's own files.
"""

from __future__ import annotations

import os
import stat
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from labgrader.intake.limits import MAX_READ, MB, Refused
from labgrader.text import decode_file

CHUNK = 256 * 1024


class File(ABC):
    @abstractmethod
    def chunks(self) -> Iterator[bytes]:
        """The content, piece by piece. Raises Refused if it is damaged."""

    def packed_size(self) -> int:
        """How much this file counts towards the limit on unpacked size."""
        return 0

    def read(self, limit: int = MAX_READ) -> bytes:
        if self.packed_size() > limit:
            raise Refused(f"it is larger than {limit / MB:g} MB")
        data = bytearray()
        for chunk in self.chunks():
            data += chunk
            if len(data) > limit:
                raise Refused(f"it is larger than {limit / MB:g} MB")
        return bytes(data)


class Folder(ABC):
    @abstractmethod
    def entries(self) -> Mapping[str, Node]: ...


@dataclass(frozen=True)
class Link:
    target: str
    archived: bool = False


@dataclass(frozen=True)
class Skipped:
    """Something that is never opened, such as a FIFO."""

    what: str
    is_gap: bool = False  # it may hold the work


@dataclass(frozen=True)
class Dangerous:
    """An archive's entry that gets the hand-in around it refused."""

    why: str


Node = File | Folder | Link | Skipped | Dangerous


@dataclass(frozen=True)
class Listing(Folder):
    """A folder whose entries are already known."""

    nodes: dict[str, Node] = field(default_factory=dict)

    def entries(self) -> Mapping[str, Node]:
        return self.nodes

    def put(self, parts: list[str], node: Node) -> None:
        """Add a node at a path. Whatever was in its way is kept under a name such as `a.cpp~1`."""
        folder = self
        for part in parts[:-1]:
            child = folder.nodes.get(part)
            if not isinstance(child, Listing):
                child = Listing()
                folder.put([part], child)
            folder = child
        name = spare = parts[-1]
        if name in folder.nodes:
            number = 0
            while spare in folder.nodes:
                number = number + 1 if number < 9 else len(folder.nodes) + number
                spare = f"{name}~{number}"
            folder.nodes[spare] = folder.nodes[name]
        folder.nodes[name] = node


@dataclass(frozen=True)
class DiskFile(File):
    path: str
    start: int = 0
    size: int | None = None  # None: the whole file; otherwise a slice of it

    def chunks(self) -> Iterator[bytes]:
        try:
            flags = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK
            with open(os.open(self.path, flags), "rb") as file:
                status = os.fstat(file.fileno())
                if not stat.S_ISREG(status.st_mode):
                    raise Refused("it is not a regular file")
                file.seek(self.start)
                left = status.st_size if self.size is None else self.size
                while left and (chunk := file.read(min(left, CHUNK))):
                    left -= len(chunk)
                    yield chunk
        except OSError as error:
            raise Refused(f"it cannot be read ({error.strerror})") from error

    def packed_size(self) -> int:
        return self.size or 0


@dataclass(frozen=True)
class DiskFolder(Folder):
    path: str
    ignore: frozenset[str] = frozenset()

    def entries(self) -> Mapping[str, Node]:
        listing = Listing()
        try:
            with os.scandir(self.path) as found:
                for entry in sorted(found, key=lambda entry: entry.name):
                    if entry.path in self.ignore:
                        continue
                    if entry.name.isascii():  # the usual case, in which no two names can clash
                        listing.nodes[entry.name] = self._node(entry)
                    else:
                        listing.put([readable(entry.name)], self._node(entry))
        except OSError as error:
            raise Refused(f"{readable(self.path)} cannot be read ({error.strerror})") from error
        return listing.nodes

    def _node(self, entry: os.DirEntry[str]) -> Node:
        if entry.is_file(follow_symlinks=False):
            return DiskFile(entry.path)
        if entry.is_dir(follow_symlinks=False):
            if not os.access(entry.path, os.R_OK | os.X_OK):
                return Skipped("a folder that may not be read")
            return DiskFolder(entry.path, self.ignore)
        if entry.is_symlink():
            target = os.path.join(self.path, os.readlink(entry.path))
            return Link(readable(os.path.relpath(target, self.path)))
        return Skipped("not a regular file")


def on_disk(path: Path, ignore: tuple[Path, ...] = ()) -> DiskFile | DiskFolder:
    """A path that the user gave us, so a link in it is followed."""
    real = path.resolve()
    if real.is_dir():
        return DiskFolder(str(real), frozenset(str(each.resolve()) for each in ignore))
    return DiskFile(str(real))


def readable(name: str) -> str:
    """A file name in one spelling, whichever system and encoding it was made in."""
    if name.isascii():
        return name
    if any("\udc80" <= character <= "\udcff" for character in name):  # it is not UTF-8
        name = decode_file(name.encode("utf-8", "surrogateescape"))
    return unicodedata.normalize("NFC", name)
