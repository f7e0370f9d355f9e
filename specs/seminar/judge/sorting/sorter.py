"""Experiments on one function that may be the sort, and choosing the best of them."""

from __future__ import annotations

import itertools
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from labgrader.api import (
    Candidate,
    SeenCall,
    Trial,
    Unusable,
    candidates,
    raise_syntax_error,
    shrink,
)

from .shaker import BACKWARDS, FORWARDS, RECORDING_ITEM, Pair, departure

_SORT_NAME = re.compile(r"sort|cock?tail|shake", re.IGNORECASE)
_SORT_CODE = re.compile(r"swap|byt|\] *[<>]=? *\w+\[", re.IGNORECASE)
_IN_SOURCE = r"(def +\w*|\A.*)(sort|cock?tail|shake)|swap|\] *[<>]=? *\w+\["
_MOST_SHRINKING = 300  # calls
_TELLING = [3, 6, 1, 7, 5, 2, 8, 4, 0]  # takes several passes each way
_PROBES: tuple[list[Any], ...] = ([2, 1], [3, 1, 2], _TELLING, [], [1], [2, 1, 2], ["b", "c", "a"])


def small_lists(longest: int) -> Iterator[list[int]]:
    """Every order of up to `longest` items, ties included, the shortest first."""
    for length in range(longest + 1):
        for items in itertools.product(range(1, length + 1), repeat=length):
            if len(set(items)) == max(items, default=0):
                yield list(items)


@dataclass(frozen=True)
class Sorting:
    """What a function did with one list."""

    items: list[Any]
    seen: SeenCall

    @property
    def left(self) -> Any:
        return self.seen.call.after[0] if self.seen.call.after else self.items

    @property
    def result(self) -> Any:
        """The list that it was given; or, if that is not sorted, a list that it returned."""
        value = self.seen.call.value
        is_new = isinstance(value, list | tuple) and self.left != sorted(self.items)
        return list(value) if is_new else self.left

    @property
    def is_right(self) -> bool:
        return not self.seen.call.trouble and self.result == sorted(self.items)

    @property
    def is_in_place(self) -> bool:
        return bool(self.left == self.result)

    @property
    def reorders(self) -> bool:
        """The same items came out in another order."""
        same_items = Counter(map(repr, self.result)) == Counter(map(repr, self.items))
        return same_items and self.result != self.items


class Sorter:
    def __init__(self, candidate: Candidate) -> None:
        self.candidate = candidate
        self._tried: dict[str, Sorting] = {}

    def sort(self, items: Sequence[Any]) -> Sorting:
        code = f"seq = {list(items)!r}; {self.candidate.name}(seq)"
        if code not in self._tried:
            self._tried[code] = Sorting(list(items), self.candidate.call(code))
        return self._tried[code]

    def first_wrong(self, lists: Iterable[Sequence[Any]]) -> Sorting | None:
        return next((tried for tried in map(self.sort, lists) if not tried.is_right), None)

    def shortened(self, wrong: Sorting) -> Sorting:
        """The same fault on as few of the items as show it."""
        if wrong.seen.call.stopped:
            return wrong

        def still_wrong(items: list[Any]) -> bool:
            tried = self.sort(items)
            return not (tried.is_right or tried.seen.call.stopped)

        return self.sort(shrink(wrong.items, still_wrong, tries=_MOST_SHRINKING))

    def compare(self, items: Sequence[int]) -> tuple[SeenCall, list[Pair]]:
        """Sort items that record their comparisons."""
        call = f"{self.candidate.name}([Item(n) for n in {list(items)}])"
        seen = self.candidate.call(f"{RECORDING_ITEM}\ncompared = []; _ = {call}; compared")
        pairs = seen.call.value if isinstance(seen.call.value, list) else []
        return seen, [pair for pair in pairs if isinstance(pair, tuple) and len(pair) == 2]

    def sweeps(self, *directions: int) -> bool:
        """Whether it sorts by sweeps in these directions in turn; by default, the pseudocode's."""
        compared = self.compare(_TELLING)[1]
        return departure(_TELLING, compared, directions or (FORWARDS, BACKWARDS)) is None

    def _probes(self) -> list[Sorting]:
        tried = []
        for items in _PROBES:
            tried.append(self.sort(items))
            if tried[-1].seen.call.stopped:
                break
        return tried

    def merit(self) -> tuple[bool, bool, bool, bool, int] | None:
        """For ranking: sorts, is a shaker, works in place, is named a sort, lists sorted.

        None if nothing suggests that it is meant to sort.
        """
        probes = self._probes()
        named = bool(_SORT_NAME.search(self.candidate.name))
        hinted = named or _SORT_CODE.search(self.candidate.source)
        if not hinted and not any(tried.reorders for tried in probes):
            return None
        right = sum(tried.is_right for tried in probes)
        shakes = (
            any(tried.items == _TELLING and tried.is_right for tried in probes) and self.sweeps()
        )
        in_place = any(tried.reorders and tried.is_in_place for tried in probes)
        return right == len(_PROBES), shakes, in_place and right > 3, named, right


def best_sorter(trial: Trial) -> Sorter:
    return trial.shared("sorter", lambda: _best(trial))


def _best(trial: Trial) -> Sorter:
    ranked, names = [], []
    for found in candidates(trial, 1):
        for candidate in sorted(found, key=lambda each: not _SORT_NAME.search(each.name)):
            names.append(candidate.name)
            sorter = Sorter(candidate)
            if merit := sorter.merit():
                if all(merit[:3]):
                    return sorter
                ranked.append((merit, sorter))
    best = max(ranked, key=lambda pair: pair[0], default=None)
    if best is None or not any(best[0][:3]):
        raise_syntax_error(trial, _IN_SOURCE)
    if best is None:
        tried = f" These were tried: {', '.join(dict.fromkeys(names))[:300]}." if names else ""
        raise Unusable(f"No function takes a list and sorts it.{tried}", cause="no sort is found")
    return best[1]
