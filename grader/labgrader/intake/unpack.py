"""Which archives within a hand-in are the work, and which merely lie there.

Students keep the handout's zip beside their solution. Unpacking it would put starter code in
competition with their own, and a broken one must cost them nothing.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from labgrader.intake.archives import read_archive
from labgrader.intake.limits import MAX_ARCHIVES, MAX_NESTING, Budget, Refused
from labgrader.intake.names import (
    base,
    is_archive,
    is_expected,
    is_source,
    is_work,
    some,
    without_archive_suffix,
)
from labgrader.intake.nodes import File
from labgrader.intake.scratch import Scratch
from labgrader.intake.walk import Contents, walk


@dataclass(frozen=True)
class Unpacker:
    expected: Sequence[str]
    scratch: Scratch
    budget: Budget = field(default_factory=Budget)

    def unpack(self, contents: Contents, depth: int = 0) -> None:
        """Replace the archives that hold work by their files. Refuse if only they could have."""
        files = contents.files
        archives = sorted((p for p in files if is_archive(p)), key=lambda p: (p.count("/"), p))
        if not archives:
            return
        loose = {base(path).lower() for path in files if is_work(path, self.expected)}
        lacking = any(not any(is_expected(n, [each]) for n in loose) for each in self.expected)
        sources = [path for path in files if is_source(path, self.expected)]
        refusals = []
        for path in archives[:MAX_ARCHIVES]:
            folder = path.removesuffix(base(path))
            amid_sources = any(source.startswith(folder) for source in sources)
            if folder and (amid_sources or (loose and not lacking)):
                continue
            try:
                inner = self._read(files[path], depth + 1)
            except Refused as refusal:
                refusals.append(f"{path}: {refusal}")
                continue
            work = {name for name in inner.files if is_work(name, self.expected)}
            rivals = {name for name in work if base(name).lower() in loose}
            if work - rivals or not sources:
                _merge(contents, path, inner, rivals)
        if refusals and not any(is_source(path, self.expected) for path in files):
            raise Refused(refusals[0])
        contents.notes += [f"Could not unpack {refusal}." for refusal in refusals[:5]]
        if left := [path for path in archives if path in files]:
            contents.notes.append(f"Not unpacked: {some(left)}.")

    def _read(self, archive: File, depth: int) -> Contents:
        if depth > MAX_NESTING:
            raise Refused(f"archives are nested more than {MAX_NESTING} deep")
        self.budget.spend(entries=1, size=archive.packed_size())
        inner = walk(read_archive(archive, self.budget, self.scratch))
        self.unpack(inner, depth)
        return inner


def _merge(contents: Contents, archive: str, inner: Contents, rivals: set[str]) -> None:
    """`lab/E1.zip` becomes the folder `lab/E1`, or `lab/E1.zip` if that name is taken."""
    del contents.files[archive]
    folder = without_archive_suffix(archive)
    if folder.endswith("/") or any(f"{path}/".startswith(f"{folder}/") for path in contents.files):
        folder = archive
    contents.files.update({f"{folder}/{p}": f for p, f in inner.files.items() if p not in rivals})
    contents.notes.append(f"Unpacked {archive}.")
    contents.notes += [f"In {archive}: {note}" for note in inner.notes]
    if rivals:
        left = some(sorted(rivals))
        contents.notes.append(f"Left out {left} in {archive}: it is also handed in unpacked.")
