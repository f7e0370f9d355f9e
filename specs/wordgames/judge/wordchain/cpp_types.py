"""Which methods a C++ program calls on which types, from its syntax tree alone.

It follows declarations, aliases, `auto`, members, return values and container elements. A type
that it cannot follow (a template parameter, a macro, a base class) is None, never a guess.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import tree_sitter
import tree_sitter_cpp
from tree_sitter import Node

_ELEMENT = {"front", "back", "top", "at", "emplace", "emplace_back", "emplace_front"}
_DECLARATIONS = (
    "declaration",
    "field_declaration",
    "parameter_declaration",
    "optional_parameter_declaration",
    "for_range_loop",
    "function_definition",
)
_NAMES = ("identifier", "field_identifier", "type_identifier")
_DEEPEST = 30


class Type(NamedTuple):
    name: str  # `stack`, or `own stack` for a class of the program's
    arguments: tuple[Type | None, ...] = ()


class MethodCall(NamedTuple):
    receiver: Type | None
    method: str
    path: str
    line: int


def _text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def _walk(root: Node) -> Iterator[Node]:
    pending = [root]
    while pending:
        node = pending.pop()
        if node.type == "preproc_if" and _text(node.child_by_field_name("condition")) == "0":
            pending += filter(None, [node.child_by_field_name("alternative")])
            continue
        yield node
        pending += reversed(node.named_children)


def _declared_name(node: Node | None) -> str:
    while node is not None and node.type not in _NAMES:
        inner = node.child_by_field_name("declarator") or node.child_by_field_name("name")
        node = inner or (node.named_children[-1] if node.named_children else None)
    return _text(node)


class Syntax:
    def __init__(self, sources: dict[str, str]) -> None:
        parser = tree_sitter.Parser(tree_sitter.Language(tree_sitter_cpp.language()))
        self._trees = {path: parser.parse(text.encode()) for path, text in sources.items()}
        self._aliases: dict[str, Node | None] = {}
        self._own: dict[str, bool] = {}  # classes, and whether each has a base
        self._opaque: set[str] = set()  # template parameters and macros
        self._declared: dict[str, list[tuple[str, Node, Node]]] = {}
        self._functions: list[tuple[str, str, Node]] = []
        self.is_complete = not any(tree.root_node.has_error for tree in self._trees.values())
        for path, tree in self._trees.items():
            for node in _walk(tree.root_node):
                self._note(path, node)

    def _note(self, path: str, node: Node) -> None:
        field = node.child_by_field_name
        if node.type == "alias_declaration":
            self._aliases[_text(field("name"))] = field("type")
        elif node.type == "type_definition":
            self._aliases[_declared_name(field("declarator"))] = field("type")
        elif node.type in ("class_specifier", "struct_specifier") and field("body"):
            has_base = any(child.type == "base_class_clause" for child in node.children)
            self._own[_text(field("name"))] = has_base
        elif node.type in ("preproc_def", "preproc_function_def"):
            self._opaque.add(_text(field("name")))
            self.is_complete &= not any(word in _text(field("value")) for word in ("push", "pop"))
        elif node.type.endswith("type_parameter_declaration"):
            self._opaque.update(_text(c) for c in node.named_children if c.type in _NAMES)
        elif node.type in _DECLARATIONS:
            for declarator in node.children_by_field_name("declarator"):
                name = _declared_name(declarator)
                self._declared.setdefault(name, []).append((path, node, declarator))
                if node.type == "function_definition":
                    self._functions.append((name, path, node))

    def calls(self, methods: Iterable[str]) -> Iterator[MethodCall]:
        """Calls of these methods in `main` and in every function that it may reach."""
        wanted = set(methods)
        for path, function in self._reachable():
            for node in _walk(function):
                callee = node.child_by_field_name("function")
                if node.type == "call_expression" and callee and callee.type == "field_expression":
                    method = _text(callee.child_by_field_name("field"))
                    if method in wanted:
                        receiver = self._value(callee.child_by_field_name("argument"), path, 0)
                        yield MethodCall(receiver, method, path, node.start_point[0] + 1)

    def _reachable(self) -> list[tuple[str, Node]]:
        # Operators and destructors are called without being named.
        mentioned, found = {"main", "", *self._own}, list[tuple[str, Node]]()
        pending = list(self._functions)
        while reached := [f for f in pending if f[0] in mentioned or "operator" in _head(f[2])]:
            pending = [function for function in pending if function not in reached]
            for _, path, node in reached:
                found.append((path, node))
                mentioned.update(_text(name) for name in _walk(node) if name.type in _NAMES)
        return found

    def _type(self, node: Node | None, depth: int) -> Type | None:
        if node is None or depth > _DEEPEST:
            return None
        if node.type == "type_descriptor":
            return self._type(node.child_by_field_name("type"), depth + 1)
        is_standard = False
        while node.type == "qualified_identifier":
            is_standard |= _text(node.child_by_field_name("scope")) == "std"
            node = node.child_by_field_name("name") or node.children[-1]
        listed = node.child_by_field_name("arguments")
        name = _text(node.child_by_field_name("name") if listed else node)
        if node.type in ("placeholder_type_specifier", "decltype") or name.endswith("_type"):
            return None
        if not is_standard:
            if name in self._aliases:
                return self._type(self._aliases[name], depth + 1)
            if name in self._opaque or self._own.get(name):
                return None
            name = f"own {name}" if name in self._own else name
        arguments = listed.named_children if listed else ()
        return Type(name, tuple(self._type(argument, depth + 1) for argument in arguments))

    def _value(self, node: Node | None, path: str, depth: int) -> Type | None:
        if node is None or depth > _DEEPEST:
            return None
        field = node.child_by_field_name
        if node.type in ("identifier", "field_identifier"):
            return self._variable(node, path, depth)
        if node.type in ("parenthesized_expression", "pointer_expression", "initializer_list"):
            return self._value(
                node.named_children[-1] if node.named_children else None, path, depth + 1
            )
        if node.type == "subscript_expression":
            return _element(self._value(field("argument"), path, depth + 1))
        if node.type == "field_expression":
            owner, member = self._value(field("argument"), path, depth + 1), field("field")
            if _text(member) in ("first", "second") and not (
                owner and owner.name.startswith("own")
            ):
                pair = owner.arguments if owner and owner.name == "pair" else ()
                return pair[_text(member) == "second"] if len(pair) == 2 else None
            return self._value(member, path, depth + 1)
        if node.type in ("compound_literal_expression", "new_expression"):
            return self._type(field("type"), depth + 1)
        callee = field("function") if node.type == "call_expression" else None
        if callee is None:
            return None
        if (
            callee.type == "field_expression"
            and _text(callee.child_by_field_name("field")) in _ELEMENT
        ):
            return _element(self._value(callee.child_by_field_name("argument"), path, depth + 1))
        if _text(callee) in ("move", "std::move"):
            return self._value(node.named_children[-1].named_child(0), path, depth + 1)
        if "<" in _text(callee) or _text(callee) in self._aliases:
            made = self._type(callee, depth + 1)
            return made if made and not made.name.startswith("make_") else None
        return self._value(callee, path, depth + 1)

    def _variable(self, use: Node, path: str, depth: int) -> Type | None:
        known = self._declared.get(_text(use), [])
        visible = [d for d in known if d[0] == path and _in_scope(d[1], use)]
        members = [d for d in known if d[1].type in ("field_declaration", "function_definition")]
        local = visible[-1:] if use.type == "identifier" else []
        types = {self._declared_type(*declared, depth) for declared in local or members or known}
        return types.pop() if len(types) == 1 else None

    def _declared_type(self, path: str, node: Node, declarator: Node, depth: int) -> Type | None:
        written = node.child_by_field_name("type")
        if declarator.type == "structured_binding_declarator" or "[" in _text(declarator)[:2]:
            return None
        if written is None or written.type != "placeholder_type_specifier":
            return self._type(written, depth + 1)
        if node.type == "for_range_loop":
            return _element(self._value(node.child_by_field_name("right"), path, depth + 1))
        return self._value(declarator.child_by_field_name("value"), path, depth + 1)


def _head(function: Node) -> str:
    return _text(function.child_by_field_name("declarator")).partition("(")[0]


def _element(container: Type | None) -> Type | None:
    if container is None or not container.arguments or container.name.startswith("own"):
        return None
    return container.arguments[min("map" in container.name, len(container.arguments) - 1)]


def _in_scope(declaration: Node, use: Node) -> bool:
    scope = declaration if declaration.type == "for_range_loop" else declaration.parent
    if "parameter" in declaration.type:
        while scope and scope.type.endswith(("parameter_list", "declarator")):
            scope = scope.parent
    inside = scope is not None and scope.start_byte <= use.start_byte < scope.end_byte
    return inside and declaration.start_byte < use.start_byte
