"""The outline of Java code."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ast_grep_py import SgNode

from labgrader.syntax.nodes import (
    Span,
    enclosing,
    every,
    field_text,
    is_field,
    kind_of,
    parts_of,
    span_of,
)
from labgrader.syntax.outline import (
    ANY_NUMBER,
    UNKNOWN,
    Import,
    Outline,
    Reference,
    Referents,
    Sort,
    Symbol,
)

TYPES = tuple(f"{kind}_declaration" for kind in ("class", "interface", "enum", "record"))
_METHODS = ("method_declaration", "constructor_declaration")
_VARIABLES = (
    *("variable_declarator", "formal_parameter", "catch_formal_parameter"),
    *("enhanced_for_statement", "resource", "enum_constant", "instanceof_expression"),
)
_SCOPES = (
    *("block", "constructor_body", "switch_block", "lambda_expression", "catch_clause"),
    *("for_statement", "try_with_resources_statement", *_METHODS, *TYPES),
)
_HEADINGS = ("import_declaration", "package_declaration")
_DEEPEST = 8  # of `var` initialised from `var`


def _bare(type_text: str) -> str:
    """A type's dotted name, without its arguments and brackets."""
    return re.split(r"[<\[\s]", type_text.strip(), maxsplit=1)[0]


class JavaOutline(Outline):
    grammar = "java"
    suffixes = (".java",)
    loop_kinds = {  # noqa: RUF012
        **dict.fromkeys(("for_statement", "enhanced_for_statement"), "for"),
        **dict.fromkeys(("while_statement", "do_statement"), "while"),
    }

    def _definitions_in(self, path: str, root: SgNode) -> Iterator[Symbol]:
        for node in every(root, *TYPES, *_METHODS, *_VARIABLES):
            name, span, home = field_text(node, "name"), span_of(path, node), _home(node)
            owner = field_text(home, "name") if home and home.kind() in TYPES else ""
            if node.kind() in TYPES:
                heads = (part for part in parts_of(node) if re.match("super|extends", part.kind()))
                bases = (base.text() for head in heads for base in every(head, "type_identifier"))
                yield Symbol(name, Sort.TYPE, span, bases=tuple(bases))
            elif node.kind() in _METHODS:
                owner = owner or f"anonymous {span_of(path, node.parent() or node).start}"
                arity, returned = _arity(node.field("parameters")), node.field("type")
                yield Symbol(name, Sort.FUNCTION, span, None, owner, arity, returned)
            elif name:
                whole = node.parent() if node.kind() == "variable_declarator" else node
                in_loop = node.kind() == "enhanced_for_statement"
                yield Symbol(
                    name,
                    Sort.VARIABLE,
                    span_of(path, (node.field("name") if in_loop else whole) or node),
                    scope=None if owner else span_of(path, node if in_loop else home or root),
                    owner=owner,
                    arity=range(0),  # methods and variables have their names apart
                    declared=whole.field("type") if whole else None,
                    value=None if in_loop else node.field("value"),
                )

    def _imports_in(self, path: str, root: SgNode) -> Iterator[Import]:
        for node in every(root, "import_declaration"):
            name = ".".join(part.text() for part in parts_of(node))
            own = not name.startswith("java") and any(map(self.is_class, name.split(".")))
            yield Import(name, span_of(path, node), own)

    def _references_in(self, path: str, root: SgNode) -> Iterator[Reference]:
        for node in every(root, "method_invocation", "method_reference"):
            span = span_of(path, node.field("name") or node)
            name = field_text(node, "name") or node.children()[-1].text()
            yield Reference(name, span, self._method(path, node, name), called=True)
        for node in every(root, "type_identifier", "identifier", "field_access"):
            span, parent = span_of(path, node), node.parent()
            if enclosing(node, _HEADINGS) or is_field(node, "name") or is_field(node, "field"):
                continue
            if node.kind() == "type_identifier":
                scoped = parent and parent.kind() == "scoped_type_identifier" and node.prev()
                name = _bare(parent.text()) if parent and scoped else node.text()
                made = "object_creation_expression" in map(kind_of, node.ancestors()[:2])
                yield Reference(node.text(), span, self._type(name, span), made, is_type=not made)
            else:
                name = node.text().rpartition(".")[2]
                yield Reference(name, span, self._value(path, node), is_type=True)

    def _imported(self, name: str, span: Span) -> tuple[str, ...]:
        """The full names that a file's imports may give to `name`. An exact import stands alone."""
        first, dot, rest = name.partition(".")
        here = [each.name for each in self.imports if each.span.path == span.path and not each.own]
        exact = [each + dot + rest for each in here if each.endswith(f".{first}")]
        starred = [each[:-1] + name for each in (*here, "java.lang.*") if each.endswith("*")]
        return tuple(exact or [name, *starred])

    def _type(self, name: str, span: Span) -> Referents:
        own = [each for each in self.named[name.rpartition(".")[2]] if each.sort is Sort.TYPE]
        outside = self._imported(name, span)
        if own and not outside[0].startswith(("java.", "javax.")):
            return Referents(own=tuple(own))
        return Referents(outside)

    def _value(self, path: str, node: SgNode) -> Referents:
        """What a name or a dotted name means: a variable, or else a type."""
        span, name = span_of(path, node), field_text(node, "field") or node.text()
        known = self.named[name] if node.kind() == "field_access" else self.visible(name, span)
        variables = [each for each in known if each.sort is Sort.VARIABLE]
        if node.kind() == "field_access":
            variables = [each for each in variables if each.owner]
        if variables:
            return Referents(own=tuple(variables))
        is_type = name[0].isupper() and re.fullmatch(r"[\w.]+", node.text())
        return self._type(node.text(), span) if is_type else Referents()

    def _method(self, path: str, node: SgNode, name: str, depth: int = 0) -> Referents:
        span, arguments = span_of(path, node), node.field("arguments")
        count = len(parts_of(arguments)) if arguments else None
        holder = node.field("object") if arguments else parts_of(node)[0]
        if holder is None:
            own = [each for each in self.visible(name, span, count) if each.sort is Sort.FUNCTION]
            return Referents(own=tuple(own)) if own else Referents(self._imported(name, span))
        kind = self._class_of(path, holder, depth)
        if kind.outside:
            return Referents(tuple(f"{each}.{name}" for each in kind.outside))
        if not kind.own:
            return self.any_member(name, count)
        own = [found for each in kind.own for found in self.members(each.name, name, count)]
        if holder.kind() not in ("this", "super"):
            own += self.overriding(kind.own[0].name, name, count)
        own = [each for each in own if each.sort is Sort.FUNCTION]
        return Referents(own=tuple(own)) if own else Referents((f"{UNKNOWN}.{name}",))

    def _class_of(self, path: str, node: SgNode | None, depth: int) -> Referents:
        """The class that an expression is of, or names. It means nothing if that is not known."""
        if node is None or depth > _DEEPEST:
            return Referents()
        span, kind = span_of(path, node), node.kind()
        if kind in ("this", "super"):
            names = self.classes_at(span)[:1]
            names = self.bases_of(names[0]) if names and kind == "super" else names
            return self._type(names[0] if names else "Object", span)
        if kind == "string_literal":
            return self._type("String", span)
        if kind in ("object_creation_expression", "cast_expression"):
            return self._type(_bare(field_text(node, "type")), span)
        if kind in ("parenthesized_expression", "array_access"):
            return self._class_of(path, parts_of(node)[0], depth + 1)
        if kind == "method_invocation":
            found = self._method(path, node, field_text(node, "name"), depth + 1)
        else:
            found = (
                self._value(path, node) if kind in ("identifier", "field_access") else Referents()
            )
            if found.outside or any(each.sort is Sort.TYPE for each in found.own):
                return found
        if len({each.declared and each.declared.text() for each in found.own}) != 1:
            return Referents()
        first = found.own[0]
        declared = _bare(first.declared.text()) if first.declared else "var"
        if declared == "var":
            return self._class_of(first.span.path, first.value, depth + 1)
        is_parameter = len(declared) == 1 and not self.is_class(declared)
        return Referents() if is_parameter else self._type(declared, first.span)


def _home(node: SgNode) -> SgNode | None:
    """The block, method or class that a declaration belongs to; None in a class without a name."""
    home = enclosing(node, (*_SCOPES, "object_creation_expression"))
    return None if kind_of(home) == "object_creation_expression" else home


def _arity(parameters: SgNode | None) -> range:
    kinds = [each.kind() for each in parts_of(parameters)]
    if "spread_parameter" in kinds:
        return ANY_NUMBER[len(kinds) - 1 :]
    return range(len(kinds), len(kinds) + 1)
