"""Zip and tar archives as folders. Nothing is extracted under its own name."""

from __future__ import annotations

import bz2
import io
import lzma
import re
import stat
import zipfile
from collections.abc import Iterator
from itertools import takewhile
from typing import IO, Any

from labgrader.intake.limits import MAX_DEPTH, MB, Budget, Refused
from labgrader.intake.names import is_clutter
from labgrader.intake.nodes import (
    CHUNK,
    Dangerous,
    DiskFile,
    File,
    Link,
    Listing,
    Node,
    Skipped,
    readable,
)
from labgrader.intake.scratch import Scratch
from labgrader.intake.zips import ZipArchive, ZipMember, refusing_damage

_UNSUPPORTED = {b"Rar!": "RAR", b"7z\xbc\xaf": "7-Zip", b"\x28\xb5\x2f\xfd": "Zstandard"}
_INDEX_BYTES_PER_ENTRY = 160
_WRAPPERS = 4  # a class's own folders lie above a hand-in's, which are counted when it is read
_UTF8_NAME = 0x800


def read_archive(file: File, budget: Budget, scratch: Scratch) -> Listing:
    """List an archive, going by its content since names often lie. Raises Refused."""
    path = scratch.path_of(file)
    magic = next(DiskFile(path, 0, 6).chunks(), b"")
    if not magic:
        raise Refused("the archive is empty")
    if kind := _UNSUPPORTED.get(magic[:4]):
        raise Refused(f"{kind} archives cannot be read; repack it as zip or tar.gz")
    with refusing_damage():
        if magic.startswith(b"PK"):
            return _read_zip(path, budget)
        return _read_tar(path, magic, budget, scratch)


class _Metered(io.RawIOBase):
    """tarfile reads a header in one piece, of whatever size it claims."""

    def __init__(self, file: IO[bytes] | io.BufferedIOBase, largest: int, furthest: int) -> None:
        self._file, self._largest, self._furthest = file, largest, furthest

    def read(self, size: int = -1) -> bytes:
        if size > self._largest:
            raise Refused("its list of files is too long")
        if self.tell() > self._furthest:
            raise Refused(f"it unpacks to more than {self._furthest // MB:,} MB")
        return self._file.read(self._largest if size < 0 else size)

    def seek(self, offset: int, whence: int = 0) -> int:
        return self._file.seek(offset, whence)

    def tell(self) -> int:
        return self._file.tell()


def _place(root: Listing, name: str, node: Node, budget: Budget) -> None:
    """Put an entry in the listing. A bad one goes where only its own hand-in will meet it."""
    name = readable(name).replace("\\", "/")
    parts = [part for part in name.split("/") if part not in ("", ".")]
    absolute = re.match(r"/|[A-Za-z]:/", name) is not None
    if absolute or ".." in parts:
        owner = [] if absolute else parts[: parts.index("..")][:MAX_DEPTH]
        parts = [*takewhile(lambda part: not is_clutter(part), owner), "?"]
        node = Dangerous(f"the path {name[:200]} leads outside the archive")
    elif len(parts) - (not isinstance(node, Listing)) > MAX_DEPTH + _WRAPPERS:
        parts = [*parts[:MAX_DEPTH], "?"]
        node = Dangerous(f"its folders are nested more than {MAX_DEPTH} deep")
    new = _new_parts(root, parts)
    budget.spend(entries=max(new, 1))  # the folders that a path implies take memory too
    if parts and (new or not isinstance(node, Listing)):
        root.put(parts, node)


def _new_parts(root: Listing, parts: list[str]) -> int:
    node: Node = root
    for known, part in enumerate(parts):
        if not isinstance(node, Listing) or part not in node.nodes:
            return len(parts) - known
        node = node.nodes[part]
    return 0


def _read_zip(path: str, budget: Budget) -> Listing:
    root, archive = Listing(), ZipArchive.at(path, budget.max_entries * _INDEX_BYTES_PER_ENTRY)
    for number, info in enumerate(archive.members()):
        _place(
            root,
            _zip_name(info),
            _zip_node(ZipMember(archive, number, info.file_size), info),
            budget,
        )
    return root


def _zip_name(info: zipfile.ZipInfo) -> str:
    """macOS and Linux write UTF-8 without saying so; Windows means the old DOS code page."""
    if info.flag_bits & _UTF8_NAME:
        return info.filename
    try:
        return info.filename.encode("cp437").decode()
    except UnicodeError:
        return info.filename


def _zip_node(member: ZipMember, info: zipfile.ZipInfo) -> Node:
    if info.filename.endswith(("/", "\\")):
        return Listing()
    if not stat.S_ISLNK(info.external_attr >> 16):
        return member
    try:
        return Link(readable(member.read(4096).decode("utf-8", "surrogateescape")), archived=True)
    except Refused:
        return Skipped("a damaged link")


def _read_tar(path: str, magic: bytes, budget: Budget, scratch: Scratch) -> Listing:
    """A compressed tar can only be read from its start, so its files are copied out once."""
    import gzip
    import tarfile

    openers: dict[bytes, Any] = {b"\x1f\x8b": gzip.open, b"BZ": bz2.open, b"\xfd7": lzma.open}
    root = Listing()
    try:
        with openers.get(magic[:2], open)(path, "rb") as stream:
            metered: Any = _Metered(stream, CHUNK, furthest=budget.max_size)
            with tarfile.open(fileobj=metered, mode="r:", encoding="utf-8") as archive:
                for info in archive:
                    # Headers are kept in memory, so an outsize one counts as many entries.
                    budget.spend((info.offset_data - info.offset) // 1024, max(info.size, 0))
                    node: Node = Skipped("not a regular file")
                    if info.isreg() and (content := archive.extractfile(info)):
                        node = scratch.append(_pieces(content))
                    elif info.isdir():
                        node = Listing()
                    elif info.issym():
                        node = Link(readable(info.linkname), archived=True)
                    elif info.islnk():  # named from the archive's top
                        up = "../" * info.name.removeprefix("./").count("/")
                        target = info.linkname if info.linkname[:1] == "/" else up + info.linkname
                        node = Link(readable(target), archived=True)
                    _place(root, info.name, node, budget)
            # tarfile takes a bad header for the end, and gzip's checksum comes last of all.
            while rest := metered.read(CHUNK):
                if rest.strip(b"\0"):
                    raise Refused("the archive is damaged (a bad header in the middle)")
    except tarfile.TarError as error:
        raise Refused(f"it is damaged, or not a zip or tar archive ({error})") from error
    return root


def _pieces(content: IO[bytes]) -> Iterator[bytes]:
    with refusing_damage():
        while piece := content.read(CHUNK // 2):
            yield piece
