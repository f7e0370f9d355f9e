"""Reading a zip's member, a chunk at a time, however much it unpacks to."""

from __future__ import annotations

import bz2
import lzma
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from labgrader.intake.limits import MB, Refused
from labgrader.intake.nodes import (
    CHUNK,
    DiskFile,
    File,
)

_LOCAL_HEADER = struct.Struct("<4s22xHH")  # signature, lengths of the name and the extra field


@contextmanager
def refusing_damage() -> Iterator[None]:
    """The ways in which the standard library's decoders report bad data."""
    try:
        yield
    except (
        *(zipfile.BadZipFile, zlib.error, lzma.LZMAError, struct.error, OSError, EOFError),
        *(ValueError, IndexError, OverflowError, NotImplementedError, RecursionError),
    ) as error:
        raise Refused(f"the archive is damaged or cut short ({error})") from error


@dataclass(frozen=True, slots=True)
class ZipMember(File):
    """Knows its own place in the zip, so reading it does not need the zip's index again."""

    archive: str
    offset: int
    method: int
    encrypted: bool
    compressed: int
    size: int
    crc: int

    def packed_size(self) -> int:
        return self.size

    def chunks(self) -> Iterator[bytes]:
        if self.encrypted:
            raise Refused("it is protected by a password")
        size = crc = 0
        with refusing_damage():
            for chunk in self._unpacked():
                size, crc = size + len(chunk), zlib.crc32(chunk, crc)
                if size > self.size:
                    raise Refused("it is larger than the archive says")
                yield chunk
        if (size, crc) != (self.size, self.crc):
            raise Refused("the archive is damaged (wrong checksum)")

    def _unpacked(self) -> Iterator[bytes]:
        header = DiskFile(self.archive, self.offset, _LOCAL_HEADER.size).read()
        signature, name, extra = _LOCAL_HEADER.unpack(header)
        if signature != b"PK\x03\x04":
            raise Refused("the archive is damaged, or has changed since it was listed")
        start = self.offset + _LOCAL_HEADER.size + name + extra
        packed = DiskFile(self.archive, start, self.compressed).chunks()
        if self.method == zipfile.ZIP_STORED:
            yield from packed
        elif self.method == zipfile.ZIP_DEFLATED:
            yield from inflate(packed, -zlib.MAX_WBITS)
        elif self.method == zipfile.ZIP_BZIP2:
            yield from _decompress(bz2.BZ2Decompressor(), packed)
        elif self.method == zipfile.ZIP_LZMA:
            # Zip's header (4 bytes, then 5 of settings) is rewritten as that of an .lzma file.
            first = next(packed, b"")
            decoder = lzma.LZMADecompressor(lzma.FORMAT_ALONE, memlimit=128 * MB)
            decoder.decompress(first[4:9] + b"\xff" * 8)
            yield from _decompress(decoder, iter([first[9:]]))
            yield from _decompress(decoder, packed)
        else:
            raise Refused(f"zip method {self.method} cannot be read; repack it as a plain zip")


def inflate(packed: Iterator[bytes], window: int = zlib.MAX_WBITS) -> Iterator[bytes]:
    """Undo zlib's compression, never holding more than a chunk of the result."""
    decoder = zlib.decompressobj(window)
    for data in packed:
        while data and not decoder.eof:
            yield decoder.decompress(data, CHUNK)
            data = decoder.unconsumed_tail
    yield decoder.flush()


def _decompress(
    decoder: bz2.BZ2Decompressor | lzma.LZMADecompressor, packed: Iterator[bytes]
) -> Iterator[bytes]:
    for data in packed:
        while not decoder.eof and (data or not decoder.needs_input):
            yield decoder.decompress(data, CHUNK)
            data = b""
