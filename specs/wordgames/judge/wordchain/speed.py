"""Whether the search looks at the whole dictionary at each step.

Words that no chain can reach are added. They make loading slower, which is measured apart, and
they make the search slower only if it scans or copies them.
"""

from __future__ import annotations

import functools
import itertools
import re
from dataclasses import dataclass

from labgrader.api import Evidence, Skip, Spec, TooSlow, Trial, judge

from ..wordlists import padded
from .asking import ask, habits_of

_SECONDS = 2
_LENGTH = 6
_NEAR = ("zyzyzy", "zyzyzz")  # a pair apart from all else, which costs only the loading
_GROWTH = 4  # times; a tree's lookups grow with the logarithm, and cache misses add to that
_NOISE = 0.03  # seconds


class Growth(Spec):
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
    seconds: float
    finished: bool
    said: str
    evidence: Evidence


def _run(trial: Trial, ends: tuple[str, str], file: dict[str, bytes]) -> _Timing:
    answer = ask(trial, habits_of(trial), ends, file, _SECONDS)
    status = answer.session.status
    return _Timing(status.cpu, not status.broke, answer.text.lower(), answer.session.evidence())


@judge
def ignores_unreachable_words(trial: Trial, growth: Growth) -> None:
    """The search's cost, net of loading, does not grow when unreachable words are added."""
    lead = "m" * (_LENGTH - growth.reachable)
    far = (lead + "b" * growth.reachable, lead + "t" * growth.reachable)
    small, large = (_dictionary(growth.reachable, extra) for extra in (0, growth.unreachable))
    plan = ((_NEAR, small), (far, small), (_NEAR, large), (far, large))
    runs = [_run(trial, *plan[0]), _run(trial, *plan[1])]
    for_near, for_far = (re.sub("|".join((*_NEAR, *far, r"\d")), "", run.said) for run in runs)
    if for_near == for_far and runs[1].finished:
        raise Skip("Not run, because no search was seen: see wordchain/shortest.")
    if not runs[1].finished:
        if runs[1].seconds < _SECONDS / 2:
            raise Skip("Not run, because the search broke off: see wordchain/shortest.")
        trial.note(f"A search among only {4**growth.reachable:,} words took over {_SECONDS} s.")
        return
    runs += [_run(trial, *plan[2])]
    if not runs[2].finished:
        trial.note(f"Loading {growth.unreachable:,} words took over {_SECONDS} s.")
        return
    runs += [_run(trial, *plan[3])]
    for _ in range(2):
        load, alone, big_load, crowded = (run.seconds for run in runs)
        before, after = max(alone - load, 0), crowded - big_load
        if after <= _GROWTH * before + _NOISE + big_load / 2:
            return
        if runs[3].finished:  # noise only adds time, so the least of several runs is the truest
            fresh = [_run(trial, *step) for step in plan]
            runs = [
                min(pair, key=lambda run: run.seconds) for pair in zip(runs, fresh, strict=True)
            ]
    more = "" if runs[3].finished else "more than "
    raise TooSlow(
        f"From {far[0]} to {far[1]}, the search took {before * 1000:.0f} ms. With "
        f"{growth.unreachable:,} more words that no chain can reach, it took {more}"
        f"{after * 1000:,.0f} ms, loading aside. So it scans or copies the dictionary as it goes.",
        cause="scans or copies the dictionary at each step",
        evidence=runs[3].evidence,
    )
