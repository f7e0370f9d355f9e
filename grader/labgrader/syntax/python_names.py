"""Where Python code binds a name, and in which scope."""

from __future__ import annotations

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
from labgrader.syntax.outline import Sort, Symbol

COMPREHENSIONS = (
    *(f"{kind}_comprehension" for kind in ("list", "set", "dictionary")),
    "generator_expression",
)
_BLOCKS = ("function_definition", "lambda", "class_definition")
_IMPORTS = ("import_statement", "import_from_statement")
_GROUPS = (
    *("pattern_list", "tuple_pattern", "list_pattern"),
    *("list_splat_pattern", "dictionary_splat_pattern"),
)
_TARGETS = {  # for each node that binds, the field with the name
    **dict.fromkeys(("assignment", "for_statement", "for_in_clause"), "left"),
    **dict.fromkeys(("default_parameter", "typed_default_parameter", "named_expression"), "name"),
    **dict.fromkeys(("function_definition", "class_definition"), "name"),
}
_LISTS_OF_NAMES = ("parameters", "lambda_parameters", "typed_parameter", "as_pattern_target")


def scopes_of(node: SgNode) -> Iterator[SgNode]:
    """The scopes in which a name at `node` is looked up, the innermost first."""
    innermost = True
    for inner, above in zip([node, *node.ancestors()], node.ancestors(), strict=False):
        kind = above.kind()
        if kind in ("module", *COMPREHENSIONS) or (kind in _BLOCKS and is_field(inner, "body")):
            if innermost or kind != "class_definition":
                yield above
            innermost = False


def scope_span(path: str, scope: SgNode) -> Span:
    """A module's differs from that of a function which fills the whole file."""
    span = span_of(path, scope)
    return span._replace(start=-1) if scope.kind() == "module" else span


def _binder(node: SgNode) -> SgNode | None:
    """The statement or parameter that binds this name or attribute, if it is bound here."""
    parent = node.parent()
    if parent is None or parent.kind() in _GROUPS:
        return _binder(parent) if parent else None
    binds = parent.kind() in _TARGETS and is_field(node, _TARGETS[parent.kind()])
    in_case = parent.kind() == "dotted_name" and kind_of(parent.parent()) == "case_pattern"
    return parent if binds or in_case or parent.kind() in _LISTS_OF_NAMES else None


def is_use(node: SgNode) -> bool:
    """Whether a name or an attribute is read here."""
    labels = is_field(node, "attribute") or is_field(node, "name")
    declares = enclosing(node, (*_IMPORTS, "global_statement", "nonlocal_statement"))
    return not (labels or declares or _binder(node))


def imported(root: SgNode) -> Iterator[tuple[SgNode, str, str, str]]:
    """Each import: its statement, the name bound, what that then means, and all that is loaded."""
    for statement in every(root, *_IMPORTS):
        module = field_text(statement, "module_name")
        if statement.find(kind="wildcard_import"):
            yield statement, "*", module, module
        for item in statement.field_children("name"):
            name, alias = field_text(item, "name") or item.text(), field_text(item, "alias")
            if module:
                whole = f"{module.removesuffix('.')}.{name}"
                yield statement, alias or name, whole, whole
            else:
                top = name.partition(".")[0]
                yield statement, alias or top, name if alias else top, name


def bindings(path: str, root: SgNode) -> Iterator[Symbol]:
    """Every name that the file binds, and the attributes that its classes set on `self`."""
    for statement, name, target, _ in imported(root):
        scope = scope_span(path, next(scopes_of(statement), root))
        yield Symbol(name, Sort.ALIAS, span_of(path, statement), scope, target=target)
    for node in every(root, "identifier", "attribute"):
        binder = _binder(node)
        if binder and (node.kind() == "identifier" or field_text(node, "object") == "self"):
            yield _definition(path, root, node, binder)


def _definition(path: str, root: SgNode, node: SgNode, binder: SgNode) -> Symbol:
    kind, is_attribute = binder.kind(), node.kind() == "attribute"
    value = binder.field("right") if kind == "assignment" and is_field(node, "left") else None
    sort = {"function_definition": Sort.FUNCTION, "class_definition": Sort.TYPE}.get(kind)
    sort = sort or (Sort.FUNCTION if kind_of(value) == "lambda" else Sort.VARIABLE)
    home = enclosing(node, ["class_definition"]) if is_attribute else _home(root, node, binder)
    return Symbol(
        field_text(node, "attribute") or node.text(),
        sort,
        span_of(path, binder if kind in ("assignment", *_BLOCKS) else node),
        scope=None if is_attribute or home is None else scope_span(path, home),
        owner=field_text(home, "name") if home and home.kind() == "class_definition" else "",
        declared=binder.field("type"),
        value=value,
        bases=tuple(base.text() for base in parts_of(binder.field("superclasses"))),
    )


def _home(root: SgNode, name: SgNode, binder: SgNode) -> SgNode:
    """The scope that a bound name belongs to."""
    if "parameter" in binder.kind():
        return enclosing(binder, _BLOCKS) or root
    scopes = scopes_of(binder)
    if binder.kind() == "named_expression":
        scopes = (scope for scope in scopes if scope.kind() not in COMPREHENSIONS)
    home = next(scopes, root)
    declared = (each.text() for g in every(home, "global_statement") for each in parts_of(g))
    return root if home.kind() == "function_definition" and name.text() in declared else home
