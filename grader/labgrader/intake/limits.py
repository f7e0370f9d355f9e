"""How large a hand-in may be. A big course repository has about 100 MB in 900 files."""

from __future__ import annotations

from dataclasses import dataclass

MB = 1024 * 1024
MAX_READ = 50 * MB  # one file that is read; larger ones may lie there unread
MAX_NESTING = 4  # archives within archives
MAX_ARCHIVES = 100  # side by side; any further ones stay packed
MAX_DEPTH = 64  # folders within folders
MAX_COMMITS = 50_000


class Refused(Exception):
    """This hand-in cannot be read (a broken or dangerous archive, say). Others are unaffected."""


@dataclass
class Budget:
    """What is left for one hand-in. All its archives share it, so nesting multiplies nothing."""

    max_entries: int = 50_000
    max_size: int = 1024 * MB
    entries: int = 0
    size: int = 0

    def spend(self, entries: int = 0, size: int = 0) -> None:
        self.entries += entries
        self.size += size
        if self.entries > self.max_entries:
            raise Refused(f"it holds more than {self.max_entries:,} files and folders")
        if self.size > self.max_size:
            raise Refused(f"it unpacks to more than {self.max_size // MB:,} MB")


def class_budget() -> Budget:
    """For the download of a whole class, which the assistant chose to open."""
    return Budget(max_entries=2_000_000, max_size=200 * 1024 * MB)
