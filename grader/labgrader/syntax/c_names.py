"""Where C or C++ code declares a name, and what its preprocessor leaves out."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ast_grep_py import SgNode

from labgrader.syntax.nodes import (
    enclosing,
    every,
    field_text,
    is_field,
    kind_of,
    parts_of,
    span_of,
)
from labgrader.syntax.outline import ANY_NUMBER, Sort, Symbol

CLASSES = ("class_specifier", "struct_specifier", "union_specifier", "enum_specifier")
MACROS = ("preproc_def", "preproc_function_def")
_TEMPLATES = ("template_type", "template_function", "template_method", "dependent_name")
_PARAMETERS = (
    *("parameter_declaration", "optional_parameter_declaration"),
    "variadic_parameter_declaration",
)
_DECLARATIONS = ("declaration", "field_declaration", "for_range_loop", *_PARAMETERS)
_BLOCKS = (
    *("compound_statement", "function_definition", "lambda_expression", "catch_clause"),
    *("for_statement", "for_range_loop", "if_statement", "while_statement"),
)
_TYPE_PARAMETER = re.compile(r"(optional_|variadic_)?type_parameter_declaration")


def without_dead_code(root: SgNode, text: str) -> str:
    """The text with spaces in place of what `#if 0` and its like leave out."""
    for node in every(root, "preproc_if"):
        condition, other = node.field("condition"), node.field("alternative")
        if condition and condition.text() in ("0", "false"):
            start = condition.range().end.index
            end = (other or node.children()[-1]).range().start.index
        elif condition and other and condition.text() in ("1", "true"):
            start, end = other.range().start.index, other.range().end.index
        else:
            continue
        text = text[:start] + re.sub(r"[^\n]", " ", text[start:end]) + text[end:]
    return text


def segments(node: SgNode | None) -> list[str]:
    """The parts of a qualified name, without template arguments."""
    if node is None:
        return []
    if node.kind() in ("qualified_identifier", "nested_namespace_specifier"):
        return [name for part in parts_of(node) for name in segments(part)]
    if node.kind() in (*_TEMPLATES, "dependent_type"):
        return segments(parts_of(node)[0])
    if node.kind() == "type_descriptor" or node.kind() in CLASSES:
        return segments(node.field("type") or node.field("name"))
    return ["".join(node.text().partition("(")[0].split())]


def qualified(leaf: SgNode) -> tuple[list[str], SgNode]:
    """What stands before a name, as in `std::`, and the node that holds both."""
    before: list[str] = []
    node = leaf
    while (parent := node.parent()) and parent.kind() in (*_TEMPLATES, "qualified_identifier"):
        if parent.kind() == "qualified_identifier" and not is_field(node, "scope"):
            before[:0] = segments(parent.field("scope"))
        node = parent
    return before, node


def _unwrapped(declarator: SgNode) -> tuple[SgNode, SgNode | None]:
    """The name within a declarator, and its parameters if it is a function's."""
    parameters = None
    while declarator.kind().endswith("declarator") and parts_of(declarator):
        if declarator.kind() in ("function_declarator", "pointer_declarator"):
            parameters = declarator.field("parameters")
        declarator = declarator.field("declarator") or parts_of(declarator)[-1]
    return declarator, parameters


def is_declared(whole: SgNode) -> bool:
    """Whether a name, with what qualifies it, is declared where it stands."""
    parent = kind_of(whole.parent())
    if parent in CLASSES:
        return bool((above := whole.parent()) and above.field("body"))
    named = is_field(whole, "declarator") or is_field(whole, "name")
    lists = ("reference_declarator", "parenthesized_declarator", "structured_binding_declarator")
    return named or parent in (*lists, "preproc_params", "destructor_name", "using_declaration")


def _arity(parameters: SgNode | None) -> range:
    given = [each for each in parts_of(parameters) if each.text() != "void"]
    needed = sum(each.kind() == "parameter_declaration" for each in given)
    if parameters is None or "..." in parameters.text():
        return ANY_NUMBER[needed:]
    return range(needed, len(given) + 1)


def declarations(path: str, root: SgNode) -> Iterator[Symbol]:
    """Every name that the file defines. A function that it only declares is not among them."""
    fewest: dict[tuple[str, int], int] = {}  # default arguments stand in the declaration alone
    nodes = [node for node in every_named(root) if node.kind() != "function_definition"]
    for node in nodes:
        for declarator in node.field_children("declarator"):
            name, parameters = _unwrapped(declarator)
            if parameters:
                fewest[segments(name)[-1], _arity(parameters).stop] = _arity(parameters).start
    for node in every_named(root):
        yield from _defined_by(path, node, fewest)


def every_named(root: SgNode) -> Iterator[SgNode]:
    """All nodes with parts. C's grammar would refuse a search for the kinds that only C++ has."""
    pending = [root]
    while pending:
        yield (node := pending.pop())
        pending += reversed(node.named_children())


def _defined_by(path: str, node: SgNode, fewest: dict[tuple[str, int], int]) -> Iterator[Symbol]:
    kind = node.kind()
    if kind in MACROS:
        yield Symbol(field_text(node, "name"), Sort.MACRO, span_of(path, node))
    elif kind in CLASSES and node.field("body"):
        heads = (part for part in parts_of(node) if part.kind() == "base_class_clause")
        bases = tuple(segments(base)[-1] for head in heads for base in parts_of(head))
        name = "".join(segments(node.field("name"))[-1:])
        yield Symbol(name, Sort.TYPE, span_of(path, node), bases=bases)
    elif kind == "enumerator" or _TYPE_PARAMETER.fullmatch(kind):
        names = [part.text() for part in parts_of(node)[:1]]
        yield from (Symbol(name, Sort.ALIAS, span_of(path, node)) for name in names)
    elif kind == "namespace_definition":
        names = segments(node.field("name"))
        place = span_of(path, node.field("name") or node)
        yield from (Symbol(name, Sort.ALIAS, place) for name in names if name != "std")
    elif kind in ("alias_declaration", "namespace_alias_definition"):
        name, same = field_text(node, "name"), parts_of(node)[-1]
        yield Symbol(name, Sort.ALIAS, span_of(path, node), declared=same)
    elif kind in ("function_definition", "type_definition", *_DECLARATIONS):
        for declarator in node.field_children("declarator"):
            yield from _declared(path, node, declarator, fewest)


def _declared(
    path: str, node: SgNode, declarator: SgNode, fewest: dict[tuple[str, int], int]
) -> Iterator[Symbol]:
    named, parameters = _unwrapped(declarator)
    *before, name = segments(named)
    kind, span, declared = node.kind(), span_of(path, node), node.field("type")
    home = node if kind == "for_range_loop" else enclosing(node, (*_BLOCKS, *CLASSES))
    in_class = bool(home and home.kind() in CLASSES)
    owner = "".join(before[-1:] or (segments(home)[-1:] if in_class else ()))
    if kind == "type_definition":
        yield Symbol(name, Sort.ALIAS, span, declared=declared)
    elif kind == "function_definition":
        arity = _arity(parameters)
        arity = range(min(arity.start, fewest.get((name, arity.stop), arity.start)), arity.stop)
        is_friend = kind_of(node.parent()) == "friend_declaration"
        owner = "" if is_friend else owner
        yield Symbol(name, Sort.FUNCTION, span, None, owner, arity, declared)
    elif kind_of(node.parent()) == "friend_declaration":
        return
    elif kind in _PARAMETERS and (home is None or in_class):
        return  # of a function that is only declared
    elif not parameters or in_class or (home and not _is_prototype(parameters)):
        value = declarator.field("value")
        yield Symbol(
            name,
            Sort.FUNCTION if kind_of(value) == "lambda_expression" else Sort.VARIABLE,
            span_of(path, declarator) if kind == "for_range_loop" else span,
            scope=span_of(path, home)._replace(start=span.start) if home and not in_class else None,
            owner=owner,
            arity=_arity(parameters) if in_class else ANY_NUMBER,
            declared=declared,
            value=value,
        )


def _is_prototype(parameters: SgNode) -> bool:
    """In a block, `Row row(width);` makes a variable, though it reads as a declared function."""
    return not all(each.text().isidentifier() for each in parts_of(parameters)) or bool(
        parameters.find(kind="primitive_type")
    )
