"""Whether the replies to some moves are those of the rules, before any value is located."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from labgrader.dialogue.games import Exchange
from labgrader.dialogue.layout import Layout, same
from labgrader.dialogue.rulebook import Rulebook
from labgrader.dialogue.screen import Slot
from labgrader.dialogue.steps import Edge


def without_old(old: str, exchange: Exchange) -> Exchange:
    """The exchange without the lines that have not changed, whose numbers prove nothing."""
    lines = {line.strip() for line in old.split("\n")}
    new = (line for line in exchange.text.split("\n") if line.strip() not in lines)
    return replace(exchange, text="\n".join(new))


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


def shows(book: Rulebook, layout: Layout, exchange: Exchange, edge: Edge) -> bool:
    """Whether a reply ends the dialogue just if it should, and has each value somewhere."""
    if exchange.broke or edge.then.over == (exchange.status.waiting and not exchange.leaves):
        return False

    def has(name: str, value: object) -> bool:
        if name in layout.shapes:
            slots = layout.all_slots(name, exchange.text)
            return any(same(slots[slot].value, value) for slot in slots if slot.form != "marks")
        reading = layout.read(name, exchange.text, [edge], " ".join(exchange.typed))
        return bool(reading and reading.fits(value))

    values = ((name, value) for name, value in edge.then.values.items() if name in book.samples)
    return all(has(name, value) for name, value in values if value and name not in layout.optional)
