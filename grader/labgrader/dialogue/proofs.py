"""Whether the replies to some moves are those of the rules, before any value is located."""

from __future__ import annotations

from collections.abc import Sequence

from labgrader.dialogue.games import Exchange
from labgrader.dialogue.layout import Layout, same
from labgrader.dialogue.rulebook import Rulebook
from labgrader.dialogue.screen import Slot
from labgrader.dialogue.steps import Edge


def keeps_places(layout: Layout, made: Sequence[tuple[Exchange, Edge]]) -> bool:
    """Whether each value stands at one place in all the replies of a kind, if it is above 1."""
    places: dict[tuple[str, str], set[Slot]] = {}
    for exchange, (_, then) in made:
        for name in layout.shapes.keys() & then.values.keys() - layout.optional:
            if (value := then.values[name]) and value != 1:
                slots = layout.all_slots(name, exchange.text)
                own = {s for s in slots if same(slots[s].value, value) and s.form != "marks"}
                places[then.kind, name] = places.get((then.kind, name), own) & own
    return all(places.values())


def shows(book: Rulebook, layout: Layout, exchange: Exchange, edge: Edge, old: str) -> bool:
    """Whether a reply ends the dialogue just if it should, and has each value somewhere.

    A number or a text in a line of `old` proves nothing.
    """
    lines = {line.strip() for line in old.split("\n")}
    news = "\n".join(line for line in exchange.text.split("\n") if line.strip() not in lines)
    if exchange.broke or edge.then.over == (exchange.status.waiting and not exchange.leaves):
        return False

    def has(name: str, value: object) -> bool:
        if name in layout.shapes:
            slots = layout.all_slots(name, exchange.text if layout.shapes[name] else news)
            return any(same(slots[slot].value, value) for slot in slots if slot.form != "marks")
        reading = layout.read(name, news, [edge], " ".join(exchange.typed))
        return bool(reading and reading.fits(value))

    values = ((name, value) for name, value in edge.then.values.items() if name in book.samples)
    return all(has(name, value) for name, value in values if value and name not in layout.optional)
