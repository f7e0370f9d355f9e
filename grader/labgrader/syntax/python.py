"""The outline of Python code."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from functools import reduce
from io import TextIOWrapper
from operator import or_
from pathlib import PurePosixPath

from ast_grep_py import SgNode

from labgrader.syntax.nodes import Span, every, field_text, is_field, kind_of, parts_of, span_of
from labgrader.syntax.outline import UNKNOWN, Import, Outline, Reference, Referents, Sort, Symbol
from labgrader.syntax.python_names import (
    COMPREHENSIONS,
    bindings,
    imported,
    is_use,
    scope_span,
    scopes_of,
)

_LITERALS = {
    **{kind: kind for kind in ("list", "set")},
    **dict.fromkeys(("dictionary", "dictionary_comprehension"), "dict"),
    "list_comprehension": "list",
    "set_comprehension": "set",
}
_USUAL_TYPES = (list, dict, set, str, deque, TextIOWrapper)
_MODULE = "module "  # before the path of one of the student's files, among a name's meanings
_DEEPEST = 8  # aliases of aliases


class PythonOutline(Outline):
    grammar = "python"
    suffixes = (".py", ".pyw")
    loop_kinds = {  # noqa: RUF012
        "for_statement": "for",
        "while_statement": "while",
        **dict.fromkeys(COMPREHENSIONS, "comprehension"),
    }

    def _definitions_in(self, path: str, root: SgNode) -> Iterator[Symbol]:
        return bindings(path, root)

    def _imports_in(self, path: str, root: SgNode) -> Iterator[Import]:
        for node, _, target, whole in imported(root):
            own = bool(self._module(target, path) or self._module(target.rpartition(".")[0], path))
            yield Import(whole.lstrip("."), span_of(path, node), own)
        for call in every(root, "call"):
            first = next(iter(parts_of(call.field("arguments"))), None)
            by_name = field_text(call, "function").endswith(("__import__", "import_module"))
            if by_name and first and first.kind() == "string":
                name = first.text().strip("'\"")
                yield Import(name, span_of(path, call), bool(self._module(name, path)))

    def _references_in(self, path: str, root: SgNode) -> Iterator[Reference]:
        for node in every(root, "identifier", "attribute", *_LITERALS):
            span = span_of(path, node)
            if literal := _LITERALS.get(node.kind()):
                yield Reference(literal, span, Referents((f"builtins.{literal}",)), is_type=True)
            elif is_use(node):
                called = _is_called(node)
                meaning = self._meaning(path, node)
                outside = tuple(
                    name
                    for name in meaning.outside
                    if not name.startswith(_MODULE) and (called or not name.startswith(UNKNOWN))
                )
                name = field_text(node, "attribute") or node.text()
                yield Reference(
                    name, span, Referents(outside, meaning.own), called, _names_type(node)
                )

    def _module(self, dotted: str, origin: str) -> str | None:
        """The student's file that an import in `origin` finds."""
        name = dotted.lstrip(".").replace(".", "/")
        places = [folder / name for folder in PurePosixPath(origin).parents if name]
        files = (file for place in places for file in (f"{place}.py", f"{place}/__init__.py"))
        return next((file for file in files if file in self.roots and file != origin), None)

    def _meaning(self, path: str, node: SgNode | None, depth: int = 0) -> Referents:
        if node is None or depth > _DEEPEST:
            return Referents()
        if node.kind() == "identifier":
            return self._name(path, node, depth)
        if node.kind() != "attribute":
            return Referents()
        name, holder = field_text(node, "attribute"), node.field("object")
        whole = self._meaning(path, holder, depth + 1)
        modules = [each for each in whole.outside if not each.startswith(UNKNOWN)]
        if modules:
            return reduce(or_, (self._within(module, name, path, depth) for module in modules))
        kinds = [each.name for each in whole.own if each.sort is Sort.TYPE]
        kinds = kinds or self._classes(path, holder, depth + 1)
        if not kinds:
            meaning = self.any_member(name, None)
            is_usual = any(hasattr(kind, name) for kind in _USUAL_TYPES)
            return meaning if is_usual or not meaning.own else Referents(own=meaning.own)
        own = [member for kind in kinds for member in self.members(kind, name)]
        return Referents(() if own else (f"{UNKNOWN}.{name}",), tuple(own))

    def _within(self, module: str, name: str, origin: str, depth: int) -> Referents:
        if module.startswith(_MODULE):
            return self._global(module.removeprefix(_MODULE), name, depth + 1)
        file = self._module(f"{module}.{name}", origin)
        return Referents((_MODULE + file if file else f"{module.replace('__', '')}.{name}",))

    def _name(self, path: str, node: SgNode, depth: int) -> Referents:
        name, here = node.text(), span_of(path, node)
        for number, scope in enumerate(scopes_of(node)):
            within = scope_span(path, scope)
            found = [each for each in self.named[name] if each.scope == within]
            if number == 0 and scope.kind() in ("module", "class_definition") and _is_called(node):
                # `sum = sum(numbers)` calls the built-in, where statements run from the top.
                found = [each for each in found if _comes_before(each, here)]
            if found:
                return self._followed(found, depth)
        return self._starred(path, name, depth)

    def _global(self, path: str, name: str, depth: int) -> Referents:
        top = scope_span(path, self.roots[path])
        found = [each for each in self.named[name] if each.scope == top]
        return self._followed(found, depth) if found else self._starred(path, name, depth)

    def _starred(self, path: str, name: str, depth: int) -> Referents:
        """What a name means that the file does not bind: a built-in, or what a `*` brought."""
        outside = [f"builtins.{name}"] if name != "__builtins__" else ["builtins"]
        for star in self.named["*"]:
            if star.span.path == path and depth <= _DEEPEST:
                file = self._module(star.target, path)
                found = self._global(file, name, depth + 1) if file else None
                if found and found.own:
                    return found
                outside += found.outside if found else [f"{star.target}.{name}"]
        return Referents(tuple(outside))

    def _followed(self, found: list[Symbol], depth: int) -> Referents:
        meaning = Referents()
        for each in found:
            path = each.span.path
            if each.sort is Sort.ALIAS:
                module, _, name = each.target.rpartition(".")
                if file := self._module(each.target, path):
                    meaning |= Referents((_MODULE + file,))
                elif (file := self._module(module, path)) and depth <= _DEEPEST:
                    meaning |= self._global(file, name, depth + 1)
                else:
                    meaning |= Referents((each.target.lstrip("."),))
                continue
            # Of `m = math` and `again = f`, the name is another for the same thing.
            same = self._meaning(path, each.value, depth + 1) if len(found) == 1 else Referents()
            is_alias = all(not name.startswith(UNKNOWN) for name in same.outside) and all(
                other.sort is not Sort.VARIABLE for other in same.own
            )
            meaning |= same if is_alias and (same.outside or same.own) else Referents(own=(each,))
        return meaning

    def _classes(self, path: str, node: SgNode | None, depth: int) -> list[str]:
        """The classes that an expression's value may be of. None at all, if that is not known."""
        if node is None or depth > _DEEPEST:
            return []
        if node.kind() in _LITERALS or node.kind() == "string":
            return [UNKNOWN]
        here = self.classes_at(span_of(path, node))[:1]
        if node.text() in ("self", "cls"):
            return here
        if node.kind() == "call":
            if field_text(node, "function") == "super":
                return [base for name in here for base in self.bases_of(name)] or [UNKNOWN]
            return self._made_by(path, node.field("function"), depth)
        kinds = []
        for each in self._meaning(path, node, depth + 1).own:
            annotated = next(iter(parts_of(each.declared)), None)
            found = self._made_by(each.span.path, annotated, depth)
            found = found or self._classes(each.span.path, each.value, depth + 1)
            if not found and kind_of(each.value) != "none":
                return []
            kinds += found
        return kinds

    def _made_by(self, path: str, maker: SgNode | None, depth: int) -> list[str]:
        if kind_of(maker) in ("generic_type", "subscript"):
            maker = parts_of(maker)[0]
        meaning = self._meaning(path, maker, depth + 1)
        plain = {f"builtins.{name}" for name in ("list", "dict", "set", "str", "sorted")}
        own = [each.name for each in meaning.own if each.sort is Sort.TYPE]
        return own or [UNKNOWN] * bool(plain.intersection(meaning.outside))


def _comes_before(definition: Symbol, use: Span) -> bool:
    return definition.span.end <= use.start


def _is_called(node: SgNode) -> bool:
    """It is called there, or by the `map` that it is given to."""
    parent = node.parent()
    call = parent.parent() if parent and parent.kind() == "argument_list" else None
    return is_field(node, "function") or bool(call and field_text(call, "function") == "map")


def _names_type(node: SgNode) -> bool:
    """It stands in an annotation or in an `isinstance`, so that `list` there is no call."""
    return any(
        above.kind() == "type"
        or (above.kind() == "call" and field_text(above, "function") == "isinstance")
        or (above.kind() == "comparison_operator" and "type(" in above.text())
        for above in node.ancestors()[:3]
    ) and not is_field(node, "function")
