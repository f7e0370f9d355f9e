"""Which methods a C++ program calls on which types, from its syntax tree alone.

It follows declarations, aliases, `auto`, members, return values and container elements. A type
that it cannot follow (a template parameter, a macro, a base class) is None, never a guess.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ast_grep_py import SgNode as Node
from ast_grep_py import SgRoot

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


class CppType(NamedTuple):
    name: str  # `stack`, or `own stack` for a class of the program's
    arguments: tuple[CppType | None, ...] = ()


class MethodCall(NamedTuple):
    receiver: CppType | None
    method: str
    path: str
    line: int


def _text(node: Node | None) -> str:
    return node.text() if node else ""


def _named(node: Node) -> list[Node]:
    return [child for child in node.children() if child.is_named()]


def _start(node: Node) -> int:
    return node.range().start.index


def _is_whole(root: Node) -> bool:
    """Whether the parser had neither to pass over text nor to supply any."""
    return not root.find(kind="ERROR") and not any(
        not child.text() for node in _walk(root) for child in node.children()
    )


def _walk(root: Node) -> Iterator[Node]:
    pending = [root]
    while pending:
        node = pending.pop()
        if node.kind() == "preproc_if" and _text(node.field("condition")) == "0":
            pending += filter(None, [node.field("alternative")])
            continue
        yield node
        pending += reversed(_named(node))


def _declared_name(node: Node | None) -> str:
    while node is not None and node.kind() not in _NAMES:
        inner = node.field("declarator") or node.field("name")
        node = inner or (_named(node)[-1] if _named(node) else None)
    return _text(node)


class CppSyntax:
    def __init__(self, sources: dict[str, str]) -> None:
        roots = {path: SgRoot(text, "cpp").root() for path, text in sources.items()}
        self._aliases: dict[str, Node | None] = {}
        self._own: dict[str, bool] = {}  # classes, and whether each has a base
        self._opaque: set[str] = set()  # template parameters and macros
        self._declared: dict[str, list[tuple[str, Node, Node]]] = {}
        self._functions: list[tuple[str, str, Node]] = []
        self.is_complete = all(map(_is_whole, roots.values()))
        for path, root in roots.items():
            for node in _walk(root):
                self._note(path, node)

    def _note(self, path: str, node: Node) -> None:
        field = node.field
        if node.kind() == "alias_declaration":
            self._aliases[_text(field("name"))] = field("type")
        elif node.kind() == "type_definition":
            self._aliases[_declared_name(field("declarator"))] = field("type")
        elif node.kind() in ("class_specifier", "struct_specifier") and field("body"):
            has_base = any(child.kind() == "base_class_clause" for child in node.children())
            self._own[_text(field("name"))] = has_base
        elif node.kind() in ("preproc_def", "preproc_function_def"):
            self._opaque.add(_text(field("name")))
            self.is_complete &= not any(word in _text(field("value")) for word in ("push", "pop"))
        elif node.kind().endswith("type_parameter_declaration"):
            self._opaque.update(_text(c) for c in _named(node) if c.kind() in _NAMES)
        elif node.kind() in _DECLARATIONS:
            for declarator in node.field_children("declarator"):
                name = _declared_name(declarator)
                self._declared.setdefault(name, []).append((path, node, declarator))
                if node.kind() == "function_definition":
                    self._functions.append((name, path, node))

    def calls(self, methods: Iterable[str]) -> Iterator[MethodCall]:
        """Calls of these methods in `main` and in every function that it may reach."""
        wanted = set(methods)
        for path, function in self._reachable():
            for node in _walk(function):
                callee = node.field("function")
                if (
                    node.kind() == "call_expression"
                    and callee
                    and callee.kind() == "field_expression"
                ):
                    method = _text(callee.field("field"))
                    if method in wanted:
                        receiver = self._value(callee.field("argument"), path, 0)
                        yield MethodCall(receiver, method, path, node.range().start.line + 1)

    def _reachable(self) -> list[tuple[str, Node]]:
        # Operators and destructors are called without being named.
        mentioned, found = {"main", "", *self._own}, list[tuple[str, Node]]()
        pending = list(self._functions)
        while reached := [f for f in pending if f[0] in mentioned or "operator" in _head(f[2])]:
            pending = [function for function in pending if function not in reached]
            for _, path, node in reached:
                found.append((path, node))
                mentioned.update(_text(name) for name in _walk(node) if name.kind() in _NAMES)
        return found

    def _type(self, node: Node | None, depth: int) -> CppType | None:
        if node is None or depth > _DEEPEST:
            return None
        if node.kind() == "type_descriptor":
            return self._type(node.field("type"), depth + 1)
        is_standard = False
        while node.kind() == "qualified_identifier":
            is_standard |= _text(node.field("scope")) == "std"
            node = node.field("name") or node.children()[-1]
        listed = node.field("arguments")
        name = _text(node.field("name") if listed else node)
        if node.kind() in ("placeholder_type_specifier", "decltype") or name.endswith("_type"):
            return None
        if not is_standard:
            if name in self._aliases:
                return self._type(self._aliases[name], depth + 1)
            if name in self._opaque or self._own.get(name):
                return None
            name = f"own {name}" if name in self._own else name
        arguments = _named(listed) if listed else ()
        return CppType(name, tuple(self._type(argument, depth + 1) for argument in arguments))

    def _value(self, node: Node | None, path: str, depth: int) -> CppType | None:
        if node is None or depth > _DEEPEST:
            return None
        field = node.field
        if node.kind() in ("identifier", "field_identifier"):
            return self._variable(node, path, depth)
        if node.kind() in ("parenthesized_expression", "pointer_expression", "initializer_list"):
            return self._value(_named(node)[-1] if _named(node) else None, path, depth + 1)
        if node.kind() == "subscript_expression":
            return _element(self._value(field("argument"), path, depth + 1))
        if node.kind() == "field_expression":
            owner, member = self._value(field("argument"), path, depth + 1), field("field")
            if _text(member) in ("first", "second") and not (
                owner and owner.name.startswith("own")
            ):
                pair = owner.arguments if owner and owner.name == "pair" else ()
                return pair[_text(member) == "second"] if len(pair) == 2 else None
            return self._value(member, path, depth + 1)
        if node.kind() in ("compound_literal_expression", "new_expression"):
            return self._type(field("type"), depth + 1)
        callee = field("function") if node.kind() == "call_expression" else None
        if callee is None:
            return None
        if callee.kind() == "field_expression" and _text(callee.field("field")) in _ELEMENT:
            return _element(self._value(callee.field("argument"), path, depth + 1))
        if _text(callee) in ("move", "std::move"):
            return self._value(next(iter(_named(_named(node)[-1])), None), path, depth + 1)
        if "<" in _text(callee) or _text(callee) in self._aliases:
            made = self._type(callee, depth + 1)
            return made if made and not made.name.startswith("make_") else None
        return self._value(callee, path, depth + 1)

    def _variable(self, use: Node, path: str, depth: int) -> CppType | None:
        known = self._declared.get(_text(use), [])
        visible = [d for d in known if d[0] == path and _in_scope(d[1], use)]
        members = [d for d in known if d[1].kind() in ("field_declaration", "function_definition")]
        local = visible[-1:] if use.kind() == "identifier" else []
        types = {self._declared_type(*declared, depth) for declared in local or members or known}
        return types.pop() if len(types) == 1 else None

    def _declared_type(self, path: str, node: Node, declarator: Node, depth: int) -> CppType | None:
        written = node.field("type")
        if declarator.kind() == "structured_binding_declarator" or "[" in _text(declarator)[:2]:
            return None
        if written is None or written.kind() != "placeholder_type_specifier":
            return self._type(written, depth + 1)
        if node.kind() == "for_range_loop":
            return _element(self._value(node.field("right"), path, depth + 1))
        return self._value(declarator.field("value"), path, depth + 1)


def _head(function: Node) -> str:
    return _text(function.field("declarator")).partition("(")[0]


def _element(container: CppType | None) -> CppType | None:
    if container is None or not container.arguments or container.name.startswith("own"):
        return None
    return container.arguments[min("map" in container.name, len(container.arguments) - 1)]


def _in_scope(declaration: Node, use: Node) -> bool:
    scope = declaration if declaration.kind() == "for_range_loop" else declaration.parent()
    if "parameter" in declaration.kind():
        while scope and scope.kind().endswith(("parameter_list", "declarator")):
            scope = scope.parent()
    inside = scope is not None and _start(scope) <= _start(use) < scope.range().end.index
    return inside and _start(declaration) < _start(use)
