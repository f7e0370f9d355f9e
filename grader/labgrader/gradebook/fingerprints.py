"""Finding shared code with copydetect's fingerprints. Imported only when similarity is asked for.

Pairs are counted through an index of fingerprints: comparing every two files, as copydetect's
own driver does, is two million comparisons for a class of 2,000.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
from copydetect.utils import filter_code, hashed_kgrams

from labgrader.gradebook.files import digest
from labgrader.gradebook.similarity import Author
from labgrader.reports.html import Pair
from labgrader.reports.html.listings import SourceListing
from labgrader.reports.syntax import language

_Array = np.ndarray[Any, np.dtype[Any]]

_RUN = 25  # characters of normalised code in one fingerprint; copydetect's default
_FEWEST_SHARED = 100  # fingerprints, about ten lines: short answers are alike by nature
_LEAST_SHARE = 0.5
_MOST_PAIRS = 50  # for each task
_LONGEST_FILE = 100_000  # characters


def similar_pairs(
    authors: Sequence[Author], starter: Sequence[str]
) -> list[tuple[Pair, list[list[SourceListing]]]]:
    """The most alike pairs first, each once, with both sides' files of all its tasks."""

    @cache
    def given(name: str) -> _Array:
        return _union([_fingerprints(text, name)[0] for text in starter])

    def files(author: Author, task: str) -> dict[str, str]:
        sources = (source for source in author.sources() if source.task == task)
        return {path: text for source in sources for path, text in source.files.items()}

    def own(code: dict[str, str]) -> _Array:
        return _union(
            [
                np.setdiff1d(_fingerprints(text, language(path))[0], given(language(path)))
                for path, text in code.items()
            ]
        )

    found: dict[tuple[str, str], tuple[Pair, list[list[SourceListing]]]] = {}
    for task, having in _distinct_sources(authors).items():
        prints = [own(files(author, task)) for author in having]
        for first, second, shares, shared in _rank(prints, having):
            two = having[first], having[second]
            names = two[0].name, two[1].name
            pair = Pair(task, names, shares, f"report/similar/{digest(names)[:16]}.html")
            sides = [[_listing(*file, shared) for file in files(a, task).items()] for a in two]
            if names in found:
                other, listed = found[names]
                closest = max(other.shares, shares, key=max)
                pair = replace(pair, task=f"{other.task}, {task}", shares=closest)
                sides = [[*old, *new] for old, new in zip(listed, sides, strict=True)]
            found[names] = pair, sides
    return sorted(found.values(), key=lambda item: -max(item[0].shares))


def _distinct_sources(authors: Sequence[Author]) -> dict[str, list[Author]]:
    """Who has code for each task. A file that serves several tasks counts for the first."""
    having: dict[str, list[Author]] = {}
    for author in authors:
        tasks = {source.sha256: source.task for source in reversed(author.sources())}
        for task in dict.fromkeys(tasks.values()):
            having.setdefault(task, []).append(author)
    return having


def _fingerprints(text: str, name: str) -> tuple[_Array, _Array]:
    """One for each place in the normalised code, and copydetect's map back to the text."""
    if name in ("text", "yaml") or len(text) > _LONGEST_FILE:
        return np.empty(0, np.int64), np.zeros((1, 2), np.int64)
    code, offsets = filter_code(text, "", name)
    # All are kept: winnowing picks by hash value, and Python's string hashes differ between runs.
    return hashed_kgrams(code, _RUN).astype(np.int64), offsets


def _union(arrays: Sequence[_Array]) -> _Array:
    return np.unique(np.concatenate([np.empty(0, np.int64), *arrays]))


def _rank(
    prints: list[_Array], authors: Sequence[Author]
) -> Iterator[tuple[int, int, tuple[float, float], _Array]]:
    """The two indexes, the share of each, and the common fingerprints of the closest pairs."""
    # What more submissions than this have is an idiom, or was handed out.
    crowd = min(max(10, len(prints) // 10), 50)
    everything = np.concatenate(prints)
    everything.sort()
    common, repeated = _more_than(crowd, everything), _more_than(1, everything)
    del everything
    sizes = []
    for index, own in enumerate(prints):
        rare = own[~_among(own, common)]
        sizes.append(len(rare))
        prints[index] = np.searchsorted(repeated, rare[_among(rare, repeated)]).astype(np.int32)

    # A fingerprint's number and its owner in one integer, so that one sort makes the index.
    owners = np.concatenate([own.astype(np.int64) << 32 | i for i, own in enumerate(prints)])
    owners.sort()
    ranked = []
    for first, own in enumerate(prints):
        keys = own.astype(np.int64)
        start = np.searchsorted(owners, keys << 32 | (first + 1))
        counts = np.searchsorted(owners, (keys + 1) << 32) - start
        places = np.repeat(start - (np.cumsum(counts) - counts), counts) + np.arange(counts.sum())
        overlap = np.bincount(owners[places] & 0xFFFFFFFF)
        for second in map(int, np.flatnonzero(overlap >= _FEWEST_SHARED)):
            shares = int(overlap[second]) / sizes[first], int(overlap[second]) / sizes[second]
            if max(shares) >= _LEAST_SHARE and not authors[first].may_share_with(authors[second]):
                ranked.append((-max(shares), -int(overlap[second]), first, second, shares))
    for _, _, first, second, shares in sorted(ranked)[:_MOST_PAIRS]:
        yield first, second, shares, repeated[np.intersect1d(prints[first], prints[second])]


def _more_than(times: int, ordered: _Array) -> _Array:
    """The values that occur more than `times` times, without another copy of them all."""
    wanted = ordered[times:] == ordered[:-times]
    wanted[1:] &= ordered[1:-times] != ordered[: -times - 1]  # only the first of each
    found: _Array = ordered[:-times][wanted]
    return found


def _among(values: _Array, ordered: _Array) -> _Array:
    """Like np.isin, without sorting the large side each time."""
    return np.searchsorted(ordered, values, "right") > np.searchsorted(ordered, values, "left")


def _listing(path: str, text: str, shared: _Array) -> SourceListing:
    prints, offsets = _fingerprints(text, language(path))
    starts = np.flatnonzero(np.isin(prints, shared))
    places = np.unique(starts[:, None] + np.arange(_RUN))
    # Each entry holds how much had been removed before it, except that copydetect 0.5 resets it
    # at a class name. The last entry stands for whatever follows.
    removed = np.maximum.accumulate(offsets[:, 1])
    entries = np.minimum(np.searchsorted(offsets[:, 0], places), len(removed) - 1)
    leading = len(text) - len(text.lstrip("\n"))  # which Pygments drops
    breaks = [index for index, character in enumerate(text) if character == "\n"]
    lines = np.searchsorted(breaks, places + removed[entries] + leading) + 1
    return SourceListing(path, text, frozenset(map(int, lines)))
