"""The outline of a program: its definitions and imports, and what each name in it may mean."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property
from typing import ClassVar

from ast_grep_py import SgNode, SgRoot

from labgrader.syntax.nodes import Span, every, span_of

UNKNOWN = "?"  # stands for the class in `?.sort`, a method of an object whose class is not known
ANY_NUMBER = range(1000)


class Sort(Enum):
    FUNCTION = "function"
    TYPE = "type"
    VARIABLE = "variable"
    ALIAS = "alias"  # of a type, namespace or module
    MACRO = "macro"


@dataclass(frozen=True, eq=False)
class Symbol:
    name: str
    sort: Sort
    span: Span
    scope: Span | None = None  # where its bare name means it; None is everywhere
    owner: str = ""  # the class that it is a member of
    arity: range = ANY_NUMBER
    declared: SgNode | None = None  # its type, what it returns, or what it is another name for
    value: SgNode | None = None
    bases: tuple[str, ...] = ()
    target: str = ""  # the dotted name that an import binds it to


@dataclass(frozen=True)
class Referents:
    """All that a name may stand for: dotted names outside the student's code, and their own."""

    outside: tuple[str, ...] = ()
    own: tuple[Symbol, ...] = ()

    def __or__(self, other: Referents) -> Referents:
        return Referents(
            tuple(dict.fromkeys(self.outside + other.outside)),
            tuple(dict.fromkeys(self.own + other.own)),
        )


@dataclass(frozen=True)
class Reference:
    name: str  # as it is written, without what qualifies it
    span: Span
    meaning: Referents
    called: bool = False
    is_type: bool = False  # it stands where only a type can


@dataclass(frozen=True)
class Import:
    name: str
    span: Span
    own: bool = False  # of one of the student's files


@dataclass
class Outline:
    """`texts` are the student's files by path. What they do not define is outside them."""

    texts: Mapping[str, str]
    roots: dict[str, SgNode] = field(init=False)

    grammar: ClassVar[str]
    suffixes: ClassVar[tuple[str, ...]]
    loop_kinds: ClassVar[Mapping[str, str]]  # for each kind of node, a teacher's word for it

    def __post_init__(self) -> None:
        self.roots = {path: self.parse(text) for path, text in self.texts.items()}

    @classmethod
    def reads(cls, path: str) -> bool:
        """Whether a file that belongs to the program is source code."""
        return path.lower().endswith(cls.suffixes)

    def parse(self, text: str) -> SgNode:
        return SgRoot(text, self.grammar).root()

    def _definitions_in(self, path: str, root: SgNode) -> Iterable[Symbol]:
        raise NotImplementedError

    def _references_in(self, path: str, root: SgNode) -> Iterable[Reference]:
        raise NotImplementedError

    def _imports_in(self, path: str, root: SgNode) -> Iterable[Import]:
        raise NotImplementedError

    @cached_property
    def definitions(self) -> list[Symbol]:
        return [found for file in self.roots.items() for found in self._definitions_in(*file)]

    @cached_property
    def references(self) -> list[Reference]:
        return [found for file in self.roots.items() for found in self._references_in(*file)]

    @cached_property
    def imports(self) -> list[Import]:
        return [found for file in self.roots.items() for found in self._imports_in(*file)]

    def loops(self) -> Iterator[tuple[str, Span]]:
        """Each loop, with its kind."""
        for path, root in self.roots.items():
            for node in every(root, *self.loop_kinds):
                yield self.loop_kinds[node.kind()], span_of(path, node)

    @cached_property
    def named(self) -> dict[str, list[Symbol]]:
        named = defaultdict(list)
        for definition in self.definitions:
            named[definition.name].append(definition)
        return named

    @cached_property
    def _bodies(self) -> list[Symbol]:
        bodies = (each for each in self.definitions if each.sort in (Sort.FUNCTION, Sort.TYPE))
        return sorted(bodies, key=lambda each: each.span.size)

    def around(self, span: Span) -> list[Symbol]:
        """The functions and types that hold `span`, the innermost first."""
        return [body for body in self._bodies if body.span.holds(span)]

    def classes_at(self, span: Span) -> list[str]:
        """The classes whose members `span` can name without more, the innermost first."""
        names = (each.name if each.sort is Sort.TYPE else each.owner for each in self.around(span))
        return [name for name in dict.fromkeys(names) if name]

    def is_class(self, name: str) -> bool:
        return any(each.sort is Sort.TYPE for each in self.named[name])

    def bases_of(self, name: str) -> list[str]:
        return [base for each in self.named[name] for base in each.bases]

    def lineage(self, name: str) -> list[str]:
        """A class and all its bases, the nearest first."""
        found = [name]
        for each in found:
            found += [base for base in self.bases_of(each) if base not in found]
        return found

    def members(self, owner: str, name: str, count: int | None = None) -> list[Symbol]:
        """The members of a class, or else of its nearest base, that take `count` arguments."""
        for each in self.lineage(owner):
            if found := fitting((m for m in self.named[name] if m.owner == each), count):
                return found
        return []

    def overriding(self, owner: str, name: str, count: int | None) -> list[Symbol]:
        """The methods of a class's subclasses that may run in the place of its own."""
        methods = fitting((each for each in self.named[name] if each.sort is Sort.FUNCTION), count)
        return [
            each for each in methods if each.owner != owner and owner in self.lineage(each.owner)
        ]

    def any_member(self, name: str, count: int | None) -> Referents:
        """What a member of an object of unknown class may be."""
        own = fitting((each for each in self.named[name] if each.owner), count)
        return Referents((f"{UNKNOWN}.{name}",), tuple(own))

    def visible(self, name: str, span: Span, count: int | None = None) -> list[Symbol]:
        """What a bare name means in C, C++ or Java: a local, a member, or a global."""
        free = fitting((each for each in self.named[name] if not each.owner), count)
        local = [(each.scope.size, each) for each in free if each.scope and each.scope.holds(span)]
        if local:
            return [min(local, key=lambda pair: pair[0])[1]]
        members = (self.members(owner, name, count) for owner in self.classes_at(span))
        return next(filter(None, members), None) or [each for each in free if not each.scope]


def fitting(definitions: Iterable[Symbol], count: int | None) -> list[Symbol]:
    """Those that can be called with `count` arguments; all of them, if it is no call."""
    return [each for each in definitions if count is None or count in each.arity]
