"""Whether the search looks at the whole dictionary at each step.

Words that no chain can reach are added. They make loading slower, which is measured apart, and
they make the search slower only if it scans or copies them.
"""

from __future__ import annotations

import functools
import itertools
import re
from dataclasses import dataclass

from labgrader.api import Evidence, Skip, Spec, Status, TooSlow, Trial, judge

from ..source import SEARCH, leads_to
from ..wordlists import padded
from .asking import LIMITS_REACHED, ask, habits_of

_SECONDS = 2
_LENGTH = 6
_NEAR = ("zyzyzy", "zyzyzz")  # a pair apart from all else, which costs only the loading
_GROWTH = 4  # times; a tree's lookups grow with the logarithm, and cache misses add to that
_SMALL_SEARCH = 16  # words; among so few, a time-out is an endless loop and not slowness
_NOISE = 0.03  # seconds


class SearchSizes(Spec):
    reachable: int
    """The search meets 4 to the power of this many words."""
    unreachable: int


@functools.lru_cache(maxsize=8)
def _dictionary(reachable: int, unreachable: int) -> dict[str, bytes]:
    lead = "m" * (_LENGTH - reachable)
    grid = [lead + "".join(letters) for letters in itertools.product("bhmt", repeat=reachable)]
    every = itertools.product("acdefgiklnoprsuv", repeat=_LENGTH - 2)
    others = ["".join(letters) + "ww" for letters in itertools.islice(every, unreachable)]
    return padded([*grid, *_NEAR, *others])


@dataclass(frozen=True)
class _Timing:
    status: Status
    said: str
    evidence: Evidence

    @property
    def seconds(self) -> float:
        return self.status.cpu


class _NoSearch(Skip):
    """Even a small search goes wrong, so its time says nothing."""


def _run(trial: Trial, ends: tuple[str, str], file: dict[str, bytes]) -> _Timing:
    answer = ask(trial, habits_of(trial), ends, file, _SECONDS)
    return _Timing(answer.session.status, answer.text.lower(), answer.session.evidence())


@judge
@leads_to(SEARCH)
def ignores_unreachable_words(trial: Trial, sizes: SearchSizes) -> None:
    """The search's cost, net of loading, does not grow when unreachable words are added."""
    try:
        note = _measure(trial, sizes)
    except _NoSearch:
        plain = trial.shared("unoptimised", trial.program.unoptimised)
        if plain is None:
            raise
        try:
            note = _measure(Trial(plain[0], trial.scenario, "", {}), sizes)
        finally:
            plain[0].stop()
        trial.note("It was timed without optimisation, since it goes wrong when optimised.")
    if note:
        trial.note(note)


def _measure(trial: Trial, sizes: SearchSizes) -> str:
    """A note on slowness of another kind, if there is any. Raises TooSlow for a scan."""
    lead, size = "m" * (_LENGTH - sizes.reachable), 4**sizes.reachable
    far = (lead + "b" * sizes.reachable, lead + "t" * sizes.reachable)
    small, large = (_dictionary(sizes.reachable, extra) for extra in (0, sizes.unreachable))
    plan = ((_NEAR, small), (far, small), (_NEAR, large), (far, large))
    runs = [_run(trial, *plan[0])]
    runs += [] if runs[0].status.broke else [_run(trial, *plan[1])]
    # How it stopped decides, and not after how long: that depends on the machine's load.
    if runs[1:] and runs[1].status.stop in LIMITS_REACHED and size > _SMALL_SEARCH:
        return f"In a search among only {size:,} words, it {runs[1].status}."
    if runs[-1].status.broke:
        raise _NoSearch("Not judged until the search comes to an end.")
    if len({re.sub("|".join((*_NEAR, *far, r"\d")), "", run.said) for run in runs}) == 1:
        raise _NoSearch("Not judged until it searches for a chain.")
    runs.append(_run(trial, *plan[2]))
    if runs[2].status.broke:
        return f"While it loaded {sizes.unreachable:,} words, it {runs[2].status}."
    runs.append(_run(trial, *plan[3]))
    for _ in range(2):
        load, alone, big_load, crowded = (run.seconds for run in runs)
        before, after = max(alone - load, 0), crowded - big_load
        if after <= _GROWTH * before + _NOISE + big_load / 2:
            return ""
        if not runs[3].status.broke:  # noise only adds time, so the least of several is the truest
            fresh = [_run(trial, *step) for step in plan]
            runs = [
                min(pair, key=lambda run: run.seconds) for pair in zip(runs, fresh, strict=True)
            ]
    took = f"{'more than ' * runs[3].status.broke}{after * 1000:,.0f} ms"
    quick = {"caption": f"Without them, the search took {before * 1000:.0f} ms"}
    slow = {
        "caption": f"With the words that no chain can reach, the search took {took}",
        "compared": runs[1].evidence.model_copy(update=quick),
    }
    raise TooSlow(
        f"From {far[0]} to {far[1]}, the search took {before * 1000:.0f} ms. With "
        f"{sizes.unreachable:,} more words that no chain can reach, it took {took}, loading "
        "aside. So it loops over the dictionary, or copies it, for each word that it tries.",
        cause="scans or copies the dictionary at each step",
        evidence=runs[3].evidence.model_copy(update=slow),
    )
