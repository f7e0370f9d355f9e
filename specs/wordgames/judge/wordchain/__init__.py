"""Judges for the word chain."""

from .containers import uses_containers
from .shortest import (
    chain_order,
    long_chain,
    random_chains,
    shortest_chain,
)
from .speed import ignores_unreachable_words
from .wording import sample_wording

__all__ = [
    "chain_order",
    "ignores_unreachable_words",
    "long_chain",
    "random_chains",
    "sample_wording",
    "shortest_chain",
    "uses_containers",
]
