"""Ways round a syntax tree."""

from __future__ import annotations

from collections.abc import Collection
from typing import NamedTuple

from ast_grep_py import SgNode


class Span(NamedTuple):
    """A stretch of a file. `line` is that of its start, counted from 1."""

    path: str
    start: int
    end: int
    line: int

    def holds(self, other: Span) -> bool:
        return self.path == other.path and self.start <= other.start and other.end <= self.end

    @property
    def size(self) -> int:
        return self.end - self.start


def span_of(path: str, node: SgNode) -> Span:
    stretch = node.range()
    return Span(path, stretch.start.index, stretch.end.index, stretch.start.line + 1)


def every(root: SgNode, *kinds: str) -> list[SgNode]:
    """The nodes of these kinds at or below `root`, in the order of the text."""
    return root.find_all(any=[{"kind": kind} for kind in kinds])


def enclosing(node: SgNode, kinds: Collection[str]) -> SgNode | None:
    """The nearest node above `node` that is of one of the kinds."""
    return next((above for above in node.ancestors() if above.kind() in kinds), None)


def kind_of(node: SgNode | None) -> str:
    """Its kind, or nothing if there is no node."""
    return node.kind() if node else ""


def field_text(node: SgNode, field: str) -> str:
    """The text of one of its fields, or nothing if it lacks that."""
    child = node.field(field)
    return child.text() if child else ""


def is_field(node: SgNode, field: str) -> bool:
    """Whether it is its parent's `field`."""
    parent = node.parent()
    return bool(parent) and any(
        child.range() == node.range() for child in (parent.field_children(field) if parent else ())
    )


def parts_of(node: SgNode | None) -> list[SgNode]:
    """Its named children, without comments."""
    return (
        [child for child in node.named_children() if "comment" not in child.kind()] if node else []
    )
