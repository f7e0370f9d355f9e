"""A zip's members, read through zipfile without extracting anything."""

from __future__ import annotations

import functools
import io
import lzma
import os
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from labgrader.intake.limits import Refused
from labgrader.intake.nodes import CHUNK, File

_ENCRYPTED = 0x1
# zipfile unpacks all that it reads of these at once, and a few bytes can hold many megabytes.
_SMALL_READS = {zipfile.ZIP_BZIP2: 32, zipfile.ZIP_LZMA: 4096}


@contextmanager
def refusing_damage() -> Iterator[None]:
    """The ways in which the standard library's decoders report bad data."""
    try:
        yield
    except NotImplementedError as error:
        raise Refused(f"it cannot be unpacked ({error}); repack it as a plain zip") from error
    except (
        *(zipfile.BadZipFile, zlib.error, lzma.LZMAError, struct.error, OSError, EOFError),
        *(ValueError, IndexError, OverflowError, RecursionError, MemoryError),
    ) as error:
        raise Refused(f"the archive is damaged or cut short ({error})") from error


class _BoundedFile(io.FileIO):
    """Refuses an index of any length. It keeps its own position, so forked workers can share it."""

    def __init__(self, path: str, largest: int) -> None:
        super().__init__(path)
        self.piece = self._largest = largest
        self._position = 0

    def read(self, size: int | None = -1) -> bytes:
        if size is not None and size > self._largest:
            raise Refused("its list of files is too long")
        wanted = self.piece if size is None or size < 0 else min(size, self.piece)
        left = os.fstat(self.fileno()).st_size - self._position
        data = os.pread(self.fileno(), max(0, min(wanted, left)), self._position)
        self._position += len(data)
        return data

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._position = offset + (0, self._position, os.fstat(self.fileno()).st_size)[whence]
        if self._position < 0:
            raise OSError("it is too short")
        return self._position

    def tell(self) -> int:
        return self._position


@dataclass(frozen=True)
class ZipArchive:
    path: str
    largest_index: int  # bytes
    version: tuple[int, int, int]

    @classmethod
    def at(cls, path: str, largest_index: int) -> ZipArchive:
        status = os.stat(path)
        return cls(path, largest_index, (status.st_ino, status.st_size, status.st_mtime_ns))

    def members(self) -> list[zipfile.ZipInfo]:
        return _opened(self)[0].infolist()


@functools.lru_cache(8)  # a class's download, and the archives within one hand-in
def _opened(archive: ZipArchive) -> tuple[zipfile.ZipFile, _BoundedFile]:
    if ZipArchive.at(archive.path, archive.largest_index) != archive:
        raise Refused("the archive has changed since it was listed")
    file = _BoundedFile(archive.path, archive.largest_index)
    return zipfile.ZipFile(file), file


@dataclass(frozen=True, slots=True)
class ZipMember(File):
    archive: ZipArchive
    number: int
    size: int

    def packed_size(self) -> int:
        return self.size

    def chunks(self) -> Iterator[bytes]:
        with refusing_damage():
            archive, file = _opened(self.archive)
            info = archive.infolist()[self.number]
            if info.flag_bits & _ENCRYPTED:
                raise Refused("it is protected by a password")
            with archive.open(info) as member:
                while True:
                    file.piece = _SMALL_READS.get(info.compress_type, CHUNK)
                    try:
                        chunk = member.read(CHUNK)
                    finally:
                        file.piece = self.archive.largest_index
                    if not chunk:
                        return
                    yield chunk
