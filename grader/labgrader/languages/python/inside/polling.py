"""A program that asks again and again whether a key has been pressed is waiting for input."""

from __future__ import annotations

import os
import sys

_MOST_EMPTY_POLLS = 1000


class _Select:
    """`select.select`, which begins to wait, so that the sandbox can see whose turn it is."""

    def __init__(self) -> None:
        import select

        self._select = select.select
        vars(select)["select"] = self
        self._empty_polls = 0

    def __call__(
        self,
        readers: list[int],
        writers: list[int],
        errors: list[int],
        timeout: float | None = None,
    ) -> tuple[list[int], list[int], list[int]]:
        is_poll = timeout == 0 and readers in ([0], [sys.stdin]) and not writers
        waits = is_poll and self._empty_polls >= _MOST_EMPTY_POLLS
        ready = self._select(readers, writers, errors, 1 if waits else timeout)
        if is_poll:
            self._empty_polls = 0 if ready[0] else self._empty_polls + 1
        return ready


def install() -> None:
    """Replace `select.select`, unless the student has a module of that name."""
    if not os.path.exists("select.py"):
        _Select()
