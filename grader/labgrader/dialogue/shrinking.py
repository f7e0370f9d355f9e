"""Making a counter-example small."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TypeVar

T = TypeVar("T")


def shrink(items: Sequence[T], still_fails: Callable[[list[T]], bool], tries: int = 60) -> list[T]:
    """Drop as many items as `still_fails` allows, asking it at most `tries` times."""
    kept, size = list(items), len(items) // 2
    while size and tries:
        start = 0
        while start < len(kept) and tries:
            fewer = kept[:start] + kept[start + size :]
            tries -= 1
            if fewer and still_fails(fewer):
                kept = fewer
            else:
                start += size
        size = min(size // 2, len(kept) // 2) or int(size > 1)
    return kept
