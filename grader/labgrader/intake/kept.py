"""An earlier attempt, opened from the source that its result keeps."""

from __future__ import annotations

from base64 import b64decode
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from labgrader.intake.limits import MAX_READ, Refused
from labgrader.intake.submission import Tree
from labgrader.results import Source


@dataclass(frozen=True)
class KeptTree:
    """A `Tree`, and the `Submission.open` that gives it."""

    sources: tuple[Source, ...]
    on_branch: str | None = None
    notes: Sequence[str] = ()

    @contextmanager
    def __call__(self) -> Iterator[Tree]:
        yield self

    @property
    def commit(self) -> str | None:
        return next((source.commit for source in self._own), None)

    def paths(self) -> Sequence[str]:
        paths = {path for source in self._own for path in (*source.files, *source.project)}
        return sorted(path for path in paths if not {"", ".."} & set(path.split("/")))

    def read(self, path: str, limit: int = MAX_READ) -> bytes:
        kept = next(s for s in self._own if path in s.files or path in s.project)
        data = kept.files[path].encode() if path in kept.files else b64decode(kept.project[path])
        if len(data) > limit:
            raise Refused(f"{path}: it is larger than {limit:,} bytes")
        return data

    def branch(self, name: str) -> Tree | None:
        branch = KeptTree(self.sources, name.lower())
        return branch if branch._own else None

    @property
    def _own(self) -> list[Source]:
        return [s for s in self.sources if (s.branch and s.branch.lower()) == self.on_branch]
