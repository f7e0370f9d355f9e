"""What one task takes from a submission."""

from __future__ import annotations

import functools
import posixpath
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from labgrader.results import Location
from labgrader.store import digest
from labgrader.text import decode_file

source_text = functools.lru_cache(maxsize=512)(decode_file)


@dataclass(frozen=True)
class Bundle:
    """A task's code and its project folder, by their paths in the submission."""

    main: str
    files: Mapping[str, bytes]  # the student's code in use, and short answers
    project: Mapping[str, bytes] = field(default_factory=dict)  # all else that the program gets
    replaced: Mapping[str, str] = field(default_factory=dict)  # own copies, to the lab's names
    left_out: tuple[str, ...] = ()  # of the project, for their size or kind
    identity: str = ""  # what stored decisions know the code by; see `identity.py`

    @cached_property
    def code_sha256(self) -> str:
        """A digest of the code in use."""
        return digest(self.main, *(part for file in sorted(self.files.items()) for part in file))

    @cached_property
    def sha256(self) -> str:
        """A digest of all that the program gets from the submission."""
        if not (self.project or self.replaced or self.left_out):
            return self.code_sha256
        project = (part for file in sorted(self.project.items()) for part in file)
        return digest(self.code_sha256, sorted(self.replaced.items()), self.left_out, *project)

    @property
    def folder(self) -> str:
        return posixpath.dirname(self.main)

    def beside(self, name: str) -> str:
        """The path of a file that lies beside the main one."""
        return posixpath.join(self.folder, name)

    def text(self, path: str) -> str:
        return source_text(self.files[path] if path in self.files else self.project[path])

    def location(self, path: str, line: int) -> Location:
        lines = self.text(path).split("\n")
        return Location(path=path, line=line, text="".join(lines[line - 1 : line])[:300].rstrip())
