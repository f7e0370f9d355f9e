"""What a class's programs say for each kind of reply, so that one glance finds a swap."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from labgrader.reports.overview import Row


@dataclass(frozen=True)
class Wording:
    text: str
    submissions: tuple[str, ...]
    usually: str  # the other kind of reply that more of the class uses these words for, if any


def wordings_by_kind(rows: Iterable[Row]) -> dict[str, dict[str, list[Wording]]]:
    """By task and kind of reply: the likely swaps first, then the commonest."""
    uses: dict[tuple[str, str], dict[str, list[str]]] = {}
    for row in rows:
        for task, kind, text in row.wordings:
            uses.setdefault((task, text), {}).setdefault(kind, []).append(row.name)
    found: dict[str, dict[str, list[Wording]]] = {}
    for (task, text), kinds in uses.items():
        usual = max(kinds, key=lambda kind: len(kinds[kind]))
        for kind, names in kinds.items():
            usually = usual if len(kinds[usual]) > len(names) else ""
            wording = Wording(text, tuple(names), usually)
            found.setdefault(task, {}).setdefault(kind, []).append(wording)
    for wordings in (each for by_kind in found.values() for each in by_kind.values()):
        wordings.sort(key=lambda each: (not each.usually, -len(each.submissions), each.text))
    return found
