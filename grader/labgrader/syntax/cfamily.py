"""The outline of C and C++ code."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from ast_grep_py import SgNode

from labgrader.syntax import c_names
from labgrader.syntax.c_names import every_named, segments
from labgrader.syntax.nodes import Span, every, field_text, is_field, kind_of, parts_of, span_of
from labgrader.syntax.outline import (
    UNKNOWN,
    Import,
    Outline,
    Reference,
    Referents,
    Sort,
    Symbol,
    fitting,
)

_NAMES = ("identifier", "type_identifier", "namespace_identifier")
_OPERATORS = {"new_expression": "new", "delete_expression": "delete"}
_DEEPEST = 8  # of aliases, and of `auto` initialised from `auto`


class COutline(Outline):
    grammar = "c"
    suffixes = ("",)  # a file of any name can be included
    loop_kinds = {  # noqa: RUF012
        "for_statement": "for",
        **dict.fromkeys(("while_statement", "do_statement"), "while"),
    }

    def parse(self, text: str) -> SgNode:
        root = super().parse(text)
        alive = c_names.without_dead_code(root, text)
        return root if alive == text else super().parse(alive)

    def _definitions_in(self, path: str, root: SgNode) -> Iterator[Symbol]:
        return c_names.declarations(path, root)

    def _imports_in(self, path: str, root: SgNode) -> Iterator[Import]:
        own = {posixpath.basename(each) for each in self.roots if each != path}
        for node in every(root, "preproc_include"):
            name = field_text(node, "path").strip().strip('<>"')
            yield Import(name, span_of(path, node), posixpath.basename(name) in own)

    def _macros(self, path: str, root: SgNode) -> Iterator[tuple[Span, SgNode, list[str]]]:
        """Each macro's place, its text read as statements, and its parameters."""
        for node in every(root, *c_names.MACROS):
            if body := node.field("value"):
                text = body.text().replace("\\\n", "\n")
                parameters = [each.text() for each in parts_of(node.field("parameters"))]
                tree = self.parse(f"void macro() {{ {text}\n; }}")
                yield span_of(path, body), tree, parameters

    def loops(self) -> Iterator[tuple[str, Span]]:
        yield from super().loops()
        for file in self.roots.items():
            for span, tree, _ in self._macros(*file):
                for node in every(tree, *self.loop_kinds):
                    if not re.fullmatch(r"\(\s*(0|false)\s*\)", field_text(node, "condition")):
                        yield self.loop_kinds[node.kind()], span

    def _references_in(self, path: str, root: SgNode) -> Iterator[Reference]:
        for node in every_named(root):
            if found := self._reference(node, span_of(path, node)):
                yield found
        for span, tree, parameters in self._macros(path, root):
            found_in_macro = (self._reference(node, span) for node in every_named(tree))
            for each in filter(None, found_in_macro):
                # Where the macro is used, the name may be any variable's.
                variables = [d for d in self.named[each.name] if d.sort is Sort.VARIABLE]
                if each.name not in parameters and (each.called or not variables):
                    yield each

    def _reference(self, node: SgNode, span: Span) -> Reference | None:
        kind = node.kind()
        if kind in _OPERATORS:
            return Reference(_OPERATORS[kind], span, Referents((_OPERATORS[kind],)), called=True)
        if kind == "field_expression" and (count := _count(node)) is not None:
            name = "".join(segments(node.field("field"))[-1:])
            return Reference(name, span, self._member(node, span, count), called=True)
        if kind not in _NAMES:
            return None
        before, whole = c_names.qualified(node)
        is_last = segments(whole)[-1] == node.text()
        if c_names.is_declared(whole) or kind_of(whole.parent()).startswith("preproc"):
            return None
        count = _count(whole) if is_last else None
        meaning = self._name([*before, node.text()], span, count)
        variables = [each for each in self.named[node.text()] if each.sort is Sort.VARIABLE]
        if kind_of(node.parent()) == "template_type" and set(meaning.own) <= set(variables):
            meaning = meaning if before else self._outside(node.text(), None)
        if variables and not (before or meaning.own) and count is None and whole.is_leaf():
            meaning = Referents(own=tuple(variables))
        return Reference(node.text(), span, meaning, count is not None, kind != "identifier")

    @cached_property
    def _usings(self) -> list[tuple[list[str], bool]]:
        """What each `using` names, and whether that is a namespace."""
        nodes = (node for root in self.roots.values() for node in every_named(root))
        return [
            (segments(parts_of(node)[-1]), node.children()[1].text() == "namespace")
            for node in nodes
            if node.kind() == "using_declaration"
        ]

    def _name(self, parts: list[str], span: Span, count: int | None, depth: int = 0) -> Referents:
        """What a name means. `parts` are its qualifiers, then itself."""
        *before, name = parts
        if not before:
            if own := self.visible(name, span, count):
                also = [".".join(u) for u, whole in self._usings if not whole and u[-1] == name]
                return Referents(tuple(also) if own[0].sort is Sort.FUNCTION else (), tuple(own))
            return self._outside(name, count)
        first = self._name(before[:1], span, None, depth + 1)
        if not first.own or before[0] == "std":
            return Referents(
                tuple(".".join([each, *parts[1:]]) for each in first.outside or ["std"])
            )
        if (same := first.own[0].declared) and first.own[0].sort is Sort.ALIAS and depth < _DEEPEST:
            return self._name([*segments(same), *parts[1:]], span, count, depth + 1)
        free = fitting((each for each in self.named[name] if not each.owner), count)
        return Referents(own=tuple(self.members(before[-1], name, count) or free))

    def _outside(self, name: str, count: int | None) -> Referents:
        """What a bare name means that is not the student's."""
        brought = [[*using, name] if whole else using for using, whole in self._usings]
        outside = [name, *(".".join(each) for each in brought if each[-1] == name)]
        # A call finds a standard function by its arguments, with no `using`.
        return Referents((*outside, *([f"std.{name}"] if count is not None else [])))

    def _member(self, node: SgNode, span: Span, count: int | None, depth: int = 0) -> Referents:
        name = "".join(segments(node.field("field"))[-1:])
        through = field_text(node, "operator") == "->"
        kind = self._class_of(node.field("argument"), span, through, depth + 1)
        if kind.outside:
            return Referents(tuple(f"{each}.{name}" for each in kind.outside))
        if not kind.own:
            return self.any_member(name, count)
        own = self.members(kind.own[0].name, name, count)
        if kind_of(node.field("argument")) != "this":
            own += self.overriding(kind.own[0].name, name, count)
        return Referents(own=tuple(own)) if own else Referents((f"{UNKNOWN}.{name}",))

    def _class_of(self, node: SgNode | None, span: Span, through: bool, depth: int) -> Referents:
        """The class of an expression; nothing if that is not known. `through`: of its pointee."""
        if node is None or depth > _DEEPEST:
            return Referents()
        kind = node.kind()
        if kind == "this":
            return self._type(self.classes_at(span)[:1], span, depth)
        if kind in ("parenthesized_expression", "pointer_expression", "subscript_expression"):
            through |= kind != "parenthesized_expression"
            return self._class_of(parts_of(node)[0], span, through, depth + 1)
        if kind == "new_expression":
            return self._type(segments(node.field("type")), span, depth)
        named = (node.field("function") if kind == "call_expression" else node) or node
        if named.kind() == "field_expression":
            found = self._member(named, span, _count(named), depth)
        else:
            found = self._name(segments(named), span, _count(named))
        if found.own and found.own[0].sort is Sort.TYPE:
            return found
        types = {each.declared and each.declared.text() for each in found.own}
        if len(types) != 1 or (declared := (first := found.own[0]).declared) is None:
            return Referents()
        if declared.text() == "auto":
            return self._class_of(first.value, first.span, through, depth + 1)
        meaning = self._type(segments(declared), first.span, depth)
        if through and meaning.outside:  # a smart pointer, an iterator or a container
            held = [each.text() for each in every(declared, "type_identifier")]
            return self._type([name for name in held if self.is_class(name)][-1:], span, depth)
        return meaning

    def _type(self, parts: list[str], span: Span, depth: int) -> Referents:
        """The class that a type's name stands for, through any aliases."""
        if not parts or depth > _DEEPEST:
            return Referents()
        classes = [each for each in self.named[parts[-1]] if each.sort is Sort.TYPE]
        if classes and parts[0] != "std":
            return Referents(own=tuple(classes))
        meaning = self._name(parts, span, None)
        if meaning.own:
            return self._type(segments(meaning.own[0].declared), span, depth + 1)
        return replace(meaning, own=())


class CppOutline(COutline):
    grammar = "cpp"
    loop_kinds = {**COutline.loop_kinds, "for_range_loop": "for"}  # noqa: RUF012


def _count(node: SgNode) -> int | None:
    """The number of arguments that it is called with; None if it is not called here."""
    call = node.parent()
    if call is None or call.kind() != "call_expression" or not is_field(node, "function"):
        return None
    return len(parts_of(call.field("arguments")))
