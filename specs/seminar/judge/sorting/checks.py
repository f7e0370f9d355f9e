"""A sort is right, works in place, and is cocktail shaker sort. Each fault fails one of these."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import AfterValidator, Field

from labgrader.api import (
    Evidence,
    Fail,
    PythonValue,
    Review,
    Skip,
    Spec,
    Trial,
    judge,
    short_repr,
)

from .shaker import BACKWARDS, FORWARDS, Pair, departure
from .sorter import Sorter, Sorting, best_sorter, small_lists

_WRONG_ALREADY = "Not judged, because the function does not sort, which an earlier check shows."
_OTHER_SWEEPS = {
    (FORWARDS,): "only sweeps forwards, as bubble sort does",
    (BACKWARDS,): "only sweeps backwards",
    (BACKWARDS, FORWARDS): "sweeps backwards first",
}
_SORTED_LENGTH = 40
_COMPARISONS_PER_ITEM = 6  # a few passes over a sorted list; never stopping takes 20 an item


def _sortable(source: str) -> str:
    items = ast.literal_eval(source)
    try:
        if isinstance(items, list) and len(sorted(items)) == len(items):
            return source
    except TypeError:
        pass
    raise ValueError("should be a list of items that can be compared")


class Lists(Spec):
    lists: tuple[Annotated[PythonValue, AfterValidator(_sortable)], ...] = ()
    every_order_up_to: Annotated[int, Field(ge=0, le=6)] = 4
    """Every order of so many items is tried."""
    random: Annotated[int, Field(ge=0, le=1000)] = 0
    """So many shuffled lists are tried too."""
    longest: Annotated[int, Field(ge=6, le=500)] = 12
    """The most items in a shuffled list."""

    def all(self, trial: Trial) -> list[list[Any]]:
        lengths = [trial.random.randint(6, self.longest) for _ in range(self.random)]
        shuffled = [trial.random.sample(range(1, length + 1), length) for length in lengths]
        given = map(ast.literal_eval, self.lists)
        return sorted([*small_lists(self.every_order_up_to), *given, *shuffled], key=len)


def _fail(sorter: Sorter, tried: Sorting, what: str, cause: str) -> Fail:
    evidence = sorter.candidate.evidence(tried.seen, then="seq")
    return Fail(f"{sorter.candidate.name} {what}", cause=cause, evidence=evidence)


@judge
def sorts(trial: Trial, settings: Lists) -> None:
    """Some function sorts every list, in place or not."""
    sorter = best_sorter(trial)
    trial.note(f"The sort is {sorter.candidate}.")
    if wrong := sorter.first_wrong(settings.all(trial)):
        wrong = sorter.shortened(wrong)
        if wrong.seen.call.trouble:
            raise sorter.candidate.trouble(wrong.seen)
        what = f"turns {short_repr(wrong.items)} into {short_repr(wrong.result)}."
        if wrong.result == wrong.items:
            what = f"leaves {short_repr(wrong.items)} as it is."
        raise _fail(sorter, wrong, what, "leaves a list unsorted")


@judge
def sorts_in_place(trial: Trial, settings: Lists) -> None:
    """The sort changes the list that it is given."""
    sorter = best_sorter(trial)
    reordered = []
    # A list with ties adds nothing here, and a faulty sort may never finish it.
    lists = [items for items in settings.all(trial) if 1 < len(items) == len(set(map(repr, items)))]
    for tried in map(sorter.sort, lists):
        if tried.seen.call.stopped:
            break
        if tried.reorders:
            reordered.append(tried)
    if not reordered:
        raise Skip(_WRONG_ALREADY)
    for tried in reordered:
        if not tried.is_in_place:
            what = f"returns {short_repr(tried.result)}, "
            what += f"but leaves the given list as {short_repr(tried.left)}."
            raise _fail(sorter, tried, what, "sorts a copy")
    if any(isinstance(tried.seen.call.value, list) for tried in reordered):
        trial.note("It returns the list too. The pseudocode returns nothing.")


@judge
def shaker_sort(trial: Trial, settings: Lists) -> None:
    """The sort is cocktail shaker sort: the same swaps, stable, and it stops early."""
    sorter = best_sorter(trial)
    lists = [items for items in settings.all(trial) if len(items) > 1]
    numbers = [items for items in lists if all(isinstance(item, int) for item in items)]
    try:
        for items in numbers:
            if len(set(items)) == len(items):
                _check_order(sorter, items)
        for items in _with_twins(numbers):
            _check_stable(sorter, items)
        _check_early_stop(sorter)
    except (Fail, Review):
        if sorter.first_wrong(lists):
            raise Skip(_WRONG_ALREADY) from None
        raise


def _plain_call(sorter: Sorter, items: list[int], detail: str = "") -> Evidence:
    """The call on plain numbers, since the items that record comparisons would only distract."""
    evidence = sorter.candidate.evidence(sorter.sort(items).seen)
    return evidence.model_copy(update={"detail": detail})


def _comparisons(sorter: Sorter, items: list[int]) -> list[Pair]:
    if not sorter.sort(items).is_right:
        raise Skip(_WRONG_ALREADY)
    seen, compared = sorter.compare(items)
    if seen.call.trouble:
        raise Review(
            f"{sorter.candidate} sorts {items}, but {seen.call.trouble} on items that record "
            "their comparisons. Is it cocktail shaker sort?",
            cause="the sort cannot be watched",
            evidence=sorter.candidate.evidence(seen),
        )
    return compared


def _check_order(sorter: Sorter, items: list[int]) -> None:
    found = departure(items, _comparisons(sorter, items))
    if found is None:
        return
    name, now = sorter.candidate.name, list(found.rows[-1])
    how = next((how for sweeps, how in _OTHER_SWEEPS.items() if sorter.sweeps(*sweeps)), None)
    instead = "never compares them"
    if found.instead:
        instead = "goes to {} and {} instead".format(*found.instead)
    moment = f"When {items} has become {now}" if found.rows[1:] else f"In {items}"
    steps = "\n".join(f"  {list(row)}" for row in found.rows)
    raise Fail(
        f"{name} {how or 'sorts, but not as cocktail shaker sort does'}. {moment}, the pseudocode "
        f"swaps {found.due[0]} and {found.due[1]} {'next' if found.rows[1:] else 'first'}; "
        f"{name} {instead}.",
        cause=how or "another algorithm",
        evidence=_plain_call(sorter, items, f"Both begin:\n{steps}" if found.rows[2:] else ""),
    )


def _with_twins(lists: list[list[int]]) -> Iterator[list[float]]:
    """Lists with ties, in which a repeated number is a float: equal, yet told apart."""
    for items in lists:
        if len(set(items)) < len(items):
            yield [float(n) if n in items[:at] else n for at, n in enumerate(items)]


def _check_stable(sorter: Sorter, items: list[float]) -> None:
    if not sorter.sort([int(item) for item in items]).is_right:
        raise Skip(_WRONG_ALREADY)
    tried = sorter.sort(items)
    if tried.is_right and repr(tried.result) != repr(sorted(items)):
        what = f"swaps equal items: it turns {items} into {tried.result}."
        raise _fail(sorter, tried, what, "swaps equal items")


def _check_early_stop(sorter: Sorter) -> None:
    items = list(range(_SORTED_LENGTH))
    compared = _comparisons(sorter, items)
    if len(compared) > _SORTED_LENGTH * _COMPARISONS_PER_ITEM:
        raise Fail(
            f"{sorter.candidate.name} makes {len(compared):,} comparisons on {_SORTED_LENGTH} "
            f"items that are sorted already. The pseudocode stops after {_SORTED_LENGTH - 1}.",
            cause="does not stop early",
            evidence=_plain_call(sorter, items),
        )
