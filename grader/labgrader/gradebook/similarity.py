"""Pairs of submissions with much code in common. A lead for a person; never part of a grade."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from importlib.util import find_spec

from labgrader.atomic import write_atomically
from labgrader.gradebook.files import digest
from labgrader.gradebook.folder import ClassFolder
from labgrader.reports import html

NOT_INSTALLED = (
    "Similarity was not measured: it needs an extra. "
    "Install it with `pip install copydetect` and grade again."
)


@dataclass(frozen=True)
class Comparison:
    sources: str
    starter: str
    pairs: tuple[html.Pair, ...]


def installed() -> bool:
    return find_spec("copydetect") is not None


def update(
    folder: ClassFolder, before: Comparison | None, sources: str, starter: Sequence[str] | None
) -> Comparison | None:
    """Compare the class if `starter` is given. An earlier comparison of the same sources stays."""
    if before and before.sources == sources:
        intact = all((folder.path / pair.page).exists() for pair in before.pairs)
        if intact and (starter is None or before.starter == digest(list(starter))):
            return before
    if starter is None:
        return None
    from labgrader.gradebook.fingerprints import similar_pairs  # loads numpy and matplotlib

    pairs = []
    for pair, sides in similar_pairs(folder, starter):
        page = html.pair_page(pair, sides, folder.run.title or folder.run.lab)
        write_atomically(folder.path / pair.page, page)
        pairs.append(pair)
    return Comparison(sources, digest(list(starter)), tuple(pairs))
