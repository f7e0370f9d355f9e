"""Following references: the code that a function uses, and the functions that call themselves."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from labgrader.syntax.nodes import Span
from labgrader.syntax.outline import Outline, Reference, Sort, Symbol


def _is_sure(reference: Reference) -> bool:
    """It can mean only the student's own, and only one function of theirs."""
    functions = [each for each in reference.meaning.own if each.sort is Sort.FUNCTION]
    return not reference.meaning.outside and len(functions) <= 1


def called_by_name(outline: Outline, name: str) -> list[Symbol]:
    """The functions or classes that a teacher means by `sort`, `Stack` or `Stack.push`."""
    *before, last = re.split(r"::|\.", name)
    found = [each for each in outline.named[last] if each.sort in (Sort.FUNCTION, Sort.TYPE)]
    return [each for each in found if not before or each.owner == before[-1]]


class Region:
    """Some functions and classes, with all of the student's code that they use."""

    def __init__(self, outline: Outline, roots: Sequence[Symbol]) -> None:
        self._outline = outline
        classes = {each.name for each in roots if each.sort is Sort.TYPE}
        self._whole = [*roots, *(each for each in outline.definitions if each.owner in classes)]
        self._sure, self._possible = self._closure(True), self._closure(False)

    def _closure(self, sure: bool) -> list[Symbol]:
        found = list(self._whole)
        for definition in found:
            used = [
                each
                for reference in self._outline.references
                if (not sure or _is_sure(reference)) and self._covers(definition, reference.span)
                for each in reference.meaning.own
            ]
            if not sure and definition.sort is Sort.TYPE:
                makers = (definition.name, f"~{definition.name}", "__init__")
                used += [m for name in makers for m in self._outline.members(definition.name, name)]
            found += [each for each in dict.fromkeys(used) if each not in found]
        return found

    def _covers(self, definition: Symbol, span: Span) -> bool:
        """Of a class that is only used, the methods count when they are called."""
        if not definition.span.holds(span):
            return False
        only_used = definition.sort is Sort.TYPE and definition not in self._whole
        return not only_used or self._outline.around(span)[0].sort is Sort.TYPE

    def holds(self, span: Span) -> bool:
        return any(self._covers(each, span) for each in self._sure)

    def may_hold(self, span: Span) -> bool:
        return any(self._covers(each, span) for each in self._possible)


@dataclass(frozen=True)
class Recursion:
    call: Reference
    functions: tuple[str, ...]  # the one that holds the call, then those that lead back to it
    sure: bool


def recursions(outline: Outline) -> Iterator[Recursion]:
    """Each call that leads back to the function that makes it."""
    calls: dict[Symbol, list[tuple[Reference, Symbol, bool]]] = defaultdict(list)
    for reference in outline.references:
        targets = [each for each in reference.meaning.own if each.sort is Sort.FUNCTION]
        callers = outline.around(reference.span) if targets and not reference.is_type else []
        if callers and callers[0].sort is Sort.FUNCTION:
            sure = reference.called and _is_sure(reference)
            calls[callers[0]] += [(reference, target, sure) for target in targets]

    def way(start: Symbol, goal: Symbol, only_sure: bool) -> list[Symbol] | None:
        ways = {start: [start]}
        reached = [start]
        for function in reached:
            for _, target, sure in calls.get(function, ()):
                if target not in ways and (sure or not only_sure):
                    ways[target] = [*ways[function], target]
                    reached.append(target)
        return ways.get(goal)

    for caller, made in calls.items():
        for reference, target, sure in made:
            surely = way(target, caller, True) if sure else None
            if found := surely or way(target, caller, False):
                names = (caller.name, *(each.name for each in found[:-1]))
                yield Recursion(reference, names, bool(surely))
