"""What a class's programs say for each kind of reply, so that one glance finds a swap."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from labgrader.reports.overview import Row


@dataclass(frozen=True)
class Wording:
    text: str
    submissions: tuple[str, ...]
    rival: str  # another kind of reply that as many others, or more, use these words for


def wordings_by_kind(rows: Iterable[Row]) -> dict[str, dict[str, list[Wording]]]:
    """By task and kind of reply: the likely swaps first, then the commonest."""
    uses: dict[tuple[str, str], dict[str, list[str]]] = {}
    for row in rows:
        for task, kind, text in row.wordings:
            uses.setdefault((task, text), {}).setdefault(kind, []).append(row.name)
    found: dict[str, dict[str, list[Wording]]] = {}
    for (task, text), kinds in uses.items():
        for kind, names in kinds.items():
            rivals = (k for k, its in kinds.items() if len(its) >= len(names) and its != names)
            wording = Wording(text, tuple(names), next(rivals, ""))
            found.setdefault(task, {}).setdefault(kind, []).append(wording)
    for wordings in (each for by_kind in found.values() for each in by_kind.values()):
        wordings.sort(key=lambda each: (not each.rival, -len(each.submissions), each.text))
    return found
