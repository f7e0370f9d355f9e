"""Orders of growth, and whether counted costs keep to one."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Mapping
from enum import Enum
from itertools import pairwise

ORDERS: dict[str, Callable[[int], float]] = {
    "1": lambda n: 1,
    "log n": lambda n: math.log2(2 * n),
    "sqrt n": math.sqrt,
    "n": lambda n: n,
    "n log n": lambda n: n * math.log2(2 * n),
    "n^2": lambda n: n**2,
    "n^3": lambda n: n**3,
}
_SPELLINGS = {
    **{name.replace(" ", ""): name for name in ORDERS},
    "constant": "1",
    "logarithmic": "log n",
    "linear": "n",
    "quadratic": "n^2",
    "cubic": "n^3",
    "n²": "n^2",
    "n2": "n^2",
    "nn": "n^2",
    "n³": "n^3",
    "n3": "n^3",
    "√n": "sqrt n",
}
FEWEST_SIZES = 4


class Growth(Enum):
    WITHIN = "within"
    UNCLEAR = "unclear"
    BEYOND = "beyond"


def order_named(text: str) -> str:
    """The key in ORDERS of an order as teachers write it, such as `O(n log(n))`."""
    bare = re.sub(r"[\s()*]", "", text.lower().strip().removeprefix("o("))
    if bare not in _SPELLINGS:
        raise ValueError(f"should be one of {', '.join(ORDERS)}, not `{text[:40]}`")
    return _SPELLINGS[bare]


def growth(costs: Mapping[int, int], order: str) -> Growth:
    """`costs` are for sizes that double. Cost over order must level out at the largest of them.

    A buffer that is grown by a factor makes that share jump and sink again, or rise towards a
    ceiling. A power too many makes each rise larger than the last; a logarithm makes them equal.
    """
    shares = [max(cost, 1) / ORDERS[order](size) for size, cost in costs.items()]
    rises = [later - earlier for earlier, later in pairwise(shares)]
    factor = shares[-1] / shares[-FEWEST_SIZES]
    speeds_up = all(0 < 1.2 * earlier <= later for earlier, later in pairwise(rises[-3:]))
    never_sinks = min(rises[-3:]) > 0
    keeps_on = all(1.6 * earlier <= later for earlier, later in pairwise(shares[-FEWEST_SIZES:]))
    if (factor >= 1.5 and speeds_up) or keeps_on:
        return Growth.BEYOND
    last = rises[-5:]
    steady = min(last) > 0.02 * shares[-1] and last[-1] >= 0.7 * max(last)
    return Growth.UNCLEAR if steady or (factor >= 3 and never_sinks) else Growth.WITHIN


def likeness(costs: Mapping[int, int]) -> str:
    """Completes "It grows ...", for the last two doublings."""
    (small, low), _, (large, high) = list(costs.items())[-3:]
    seen = math.log(max(high, 1) / max(low, 1))
    if seen > 3.6 * math.log(large / small):
        return "faster than n^3"
    nearest = min(ORDERS, key=lambda o: abs(math.log(ORDERS[o](large) / ORDERS[o](small)) - seen))
    return f"about like {nearest}"
