"""Random numbers that are the same in every run with the same draw, however they are seeded."""

from __future__ import annotations

import os
import random
import time

TYPE_CHECKING = False  # importing typing would slow every start
if TYPE_CHECKING:
    from typing import Any

_SECONDS_FROM_NOW = 3600  # a seed as near as this to the time of day is taken from the clock


def install(draw: int) -> None:
    random.seed(draw)
    source, seed = random.Random(~draw << 64), random.Random.seed

    def seed_by_draw(self: random.Random, a: Any = None, version: int = 2) -> None:
        seed(self, source.getrandbits(64) if a is None or _is_now(a) else a, version)

    setattr(random.Random, "seed", seed_by_draw)  # noqa: B010 (mypy forbids the assignment)
    vars(random).update(seed=vars(random)["_inst"].seed, _urandom=source.randbytes)
    vars(os)["urandom"] = source.randbytes


def _is_now(seed: object) -> bool:
    now, units = time.time(), (1, 1e3, 1e6, 1e9)
    if isinstance(seed, (int, float)) and 0 < seed < 1e20:
        return any(abs(seed / unit - now) < _SECONDS_FROM_NOW for unit in units)
    return type(seed).__name__ == "datetime"
