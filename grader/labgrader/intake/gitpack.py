"""dulwich's pack reader, with a limit on size. Imported late, since dulwich is slow to load."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing, contextmanager

from dulwich.object_format import SHA1
from dulwich.pack import OldUnpackedObject, Pack, PackData, load_pack_index

from labgrader.intake.limits import MAX_READ, MB, Refused
from labgrader.intake.nodes import DiskFile


class _BoundedData(PackData):
    """Looks at the size that an object declares before dulwich unpacks it."""

    source: str
    unpacked = 0  # along the present chain of deltas, which dulwich holds all at once

    def get_object_at(self, offset: int) -> tuple[int, OldUnpackedObject]:
        header = DiskFile(self.source, offset, 16).read()
        self._allow(_number(header, 0, first_bits=4)[0])
        kind, content = super().get_object_at(offset)
        if isinstance(content, tuple):  # a delta: the base's size, then the result's
            delta = b"".join(content[1]) if isinstance(content[1], list) else content[1]
            self.unpacked += len(delta)
            self._allow(max(self.unpacked, _number(delta, _number(delta, 0)[1])[0]))
        else:
            self.unpacked = 0
        return kind, content

    def _allow(self, size: int) -> None:
        if size > MAX_READ:
            self.unpacked = 0
            raise Refused(f"it is larger than {MAX_READ // MB} MB")


def _number(data: bytes, at: int, first_bits: int = 7) -> tuple[int, int]:
    """Git's variable-length integer, and the place after it."""
    value, shift = data[at] & ((1 << first_bits) - 1), first_bits
    while data[at] & 0x80 and shift < 64:
        at += 1
        value |= (data[at] & 0x7F) << shift
        shift += 7
    return value, at + 1


@contextmanager
def open_pack(data_path: str, index_path: str) -> Iterator[Pack]:
    with closing(_BoundedData(data_path, SHA1, delta_base_cache_limit=32 * MB)) as data:
        data.source = data_path
        with closing(load_pack_index(index_path, SHA1)) as index:
            yield Pack.from_objects(data, index)
