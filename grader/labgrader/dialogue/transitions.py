"""One move and its reply, with what the rules make of them."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from labgrader.dialogue.games import Exchange
from labgrader.dialogue.layout import Reading
from labgrader.dialogue.steps import Edge, State

# Besides a value, these can be wrong with a reply. No value can have such a name.
ENDS, GOES_ON, BREAKS, ASKS_AGAIN = "ends early", "goes on", "breaks down", "asks again"
ASKS_OTHER = "asks for another sort of move"
STOPPING = frozenset([ENDS, GOES_ON, BREAKS, ASKS_AGAIN, ASKS_OTHER])


@dataclass
class Transition:
    """An exchange, and the outcomes that explain it best."""

    exchange: Exchange
    edges: list[Edge]
    allowed: list[Edge]  # by the rules, before the reply was read
    readings: dict[str, Reading]
    wrong: tuple[str, ...] = ()  # the values, or the ending, that no outcome explains
    confirms: bool = False  # it shows the state, so that what led here is settled
    spoilt: bool = False  # an earlier fault may have changed what is not shown
    instead: dict[State, State] = field(default_factory=dict)  # the state shown, by the one due
    _due: dict[str, set[Any]] = field(default_factory=dict)

    @property
    def kind(self) -> str | None:
        """None if several kinds explain it."""
        first = self.edges[0].then.kind
        return first if all(edge.then.kind == first for edge in self.edges) else None

    @property
    def likeliest(self) -> Edge:
        """An outcome of the kind that most states explain it by."""
        kind = self.kind or Counter(edge.then.kind for edge in self.edges).most_common(1)[0][0]
        return next(edge for edge in self.edges if edge.then.kind == kind)

    @property
    def due_unread(self) -> bool:
        """Whether values are due, and none of them is shown."""
        return bool(self.edges[0].then.values) and not self.readings

    def fits(self, name: str, edge: Edge) -> bool:
        """Whether an outcome has the value as it was read."""
        return name in edge.then.values and self.readings[name].fits(edge.then.values[name])

    def due(self, name: str) -> set[Any]:
        """What the value may be here. Empty unless every outcome has it."""
        if name not in self._due:
            values = {edge.then.values.get(name) for edge in self.edges}
            self._due[name] = set() if None in values else values
        return self._due[name]

    def keep(self, edges: list[Edge]) -> None:
        if 0 < len(edges) < len(self.edges):
            self.edges, self._due = edges, {}
