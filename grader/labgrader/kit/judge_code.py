"""A lab's code, cut down to what the checks in a kit use."""

from __future__ import annotations

import ast
import copy
import importlib.util
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass

ENTRY = "judge"  # the name of the module that is loaded


@dataclass(frozen=True)
class Module:
    text: str
    is_package: bool = False


@dataclass(frozen=True, eq=False)
class _Definition:
    """A top-level statement, or one name of a statement that imports the lab's own code."""

    module: str
    statement: ast.stmt
    alias: ast.alias | None = None

    @property
    def names(self) -> set[str]:
        if self.alias:
            return {self.alias.asname or self.alias.name.partition(".")[0]}
        return _bound_by(self.statement)


def without_judges(
    modules: Mapping[str, Module], unwanted: Collection[str], wanted: Collection[str]
) -> dict[str, str]:
    """The text of each module that is still needed, by its dotted name.

    The `unwanted` judges go, with each definition that only they use, and the comments above.
    """
    code = _Code(modules)
    theirs = _closure((d for name in unwanted for d in code.named(ENTRY, name)), code.used_by)

    def on_import(module: str) -> Iterator[_Definition]:
        return (each for each in code.definitions[module] if each not in theirs)

    loaded = {ENTRY}

    def needed_by(definition: _Definition) -> Iterator[_Definition]:
        yield from code.used_by(definition)
        for module in set(code.loaded_by(definition)) - loaded:
            loaded.add(module)
            yield from on_import(module)

    roots = [*on_import(ENTRY), *(d for name in wanted for d in code.named(ENTRY, name))]
    kept = _closure(roots, needed_by)
    return {name: _cut(modules[name].text, code.definitions[name], kept) for name in sorted(loaded)}


def texts_in(source: str) -> set[str]:
    """Its string literals. Some may name files beside it."""
    constants = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Constant))
    return {node.value for node in constants if isinstance(node.value, str)}


class _Code:
    """Which definitions of a lab's modules refer to which."""

    def __init__(self, modules: Mapping[str, Module]) -> None:
        self._modules = modules
        self.definitions = {name: list(self._read(name)) for name in modules}
        self._by_name = defaultdict(list)
        for definition in (each for found in self.definitions.values() for each in found):
            for name in definition.names:
                self._by_name[definition.module, name].append(definition)

    def _read(self, module: str) -> Iterator[_Definition]:
        for statement in ast.parse(self._modules[module].text).body:
            if any(self._imports(module, statement)):
                assert isinstance(statement, ast.Import | ast.ImportFrom)
                yield from (_Definition(module, statement, alias) for alias in statement.names)
            else:
                yield _Definition(module, statement)

    def _imports(
        self, module: str, node: ast.AST, only: ast.alias | None = None
    ) -> Iterator[tuple[str, str | None]]:
        """Each of the lab's modules that a statement imports, and the name that it takes of it."""
        if isinstance(node, ast.Import):
            names = (alias.name for alias in node.names if only in (None, alias))
            yield from ((name, None) for name in names if name in self._modules)
        elif isinstance(node, ast.ImportFrom):
            package = module if self._modules[module].is_package else module.rpartition(".")[0]
            try:
                base = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
            except ImportError:
                return
            for alias in (alias for alias in node.names if only in (None, alias)):
                if f"{base}.{alias.name}" in self._modules:
                    yield f"{base}.{alias.name}", None
                if base in self._modules:
                    yield base, alias.name

    def named(self, module: str, name: str, seen: tuple[str, ...] = ()) -> list[_Definition]:
        """What gives a name its value in a module."""
        found = list(self._by_name[module, name])
        for star in self._by_name[module, "*"] if module not in seen else ():
            for source, _ in self._imports(module, star.statement):
                found += self.named(source, name, (*seen, module))
        return found

    def loaded_by(self, definition: _Definition) -> Iterator[str]:
        """Its own module, those that it imports, and the packages around them."""
        module, nodes = definition.module, ast.walk(definition.statement)
        imported = (m for node in nodes for m, _ in self._imports(module, node, definition.alias))
        for parts in (name.split(".") for name in (module, *imported)):
            around = (".".join(parts[: count + 1]) for count in range(len(parts)))
            yield from (name for name in around if name in self._modules)

    def used_by(self, definition: _Definition) -> Iterator[_Definition]:
        module, nodes = definition.module, list(ast.walk(definition.statement))
        attributes = {node.value: node.attr for node in nodes if isinstance(node, ast.Attribute)}
        for node in nodes:
            for source, name in self._imports(module, node, definition.alias):
                if name or not definition.alias:
                    yield from self.named(source, name) if name else self.definitions[source]
            if isinstance(node, ast.Name):
                for used in self.named(module, node.id):
                    yield used
                    yield from self._members(used, attributes.get(node))

    def _members(self, used: _Definition, attribute: str | None) -> Iterator[_Definition]:
        """What `used.attribute` needs where `used` imports a module: all of it, if in doubt."""
        for source, name in self._imports(used.module, used.statement, used.alias):
            if name is None:
                members = self.named(source, attribute) if attribute else []
                yield from members or self.definitions[source]


def _closure(
    roots: Iterable[_Definition], following: Callable[[_Definition], Iterable[_Definition]]
) -> set[_Definition]:
    reached, queue = set(), list(roots)
    while queue:
        if (definition := queue.pop()) not in reached:
            reached.add(definition)
            queue += following(definition)
    return reached


def _bound_by(statement: ast.stmt) -> set[str]:
    """The names that it binds, or whose values it adds to, as `CASES.append(...)` does."""
    match statement:
        case ast.FunctionDef() | ast.ClassDef():
            return {statement.name}
        case ast.Assign():
            return set().union(*map(_owners, statement.targets))
        case ast.AnnAssign() | ast.AugAssign():
            return _owners(statement.target)
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(name)))):
            return {name}
    return set()


def _owners(target: ast.expr) -> set[str]:
    while isinstance(target, ast.Subscript | ast.Attribute):
        target = target.value
    return {node.id for node in ast.walk(target) if isinstance(node, ast.Name)}


def _cut(text: str, definitions: list[_Definition], kept: set[_Definition]) -> str:
    """The text with only the `kept` definitions. Statements that share a line stay together."""
    gone = {name for each in definitions if each not in kept for name in each.names}
    gone -= {name for each in definitions if each in kept for name in each.names}
    lines: list[str | None] = list(text.split("\n"))
    needed = [each.statement for each in definitions if each in kept]
    needed_lines = {at for statement in needed for at in _lines_of(statement)}
    start = 0
    for statement in dict.fromkeys(each.statement for each in definitions):
        own = _lines_of(statement)
        if statement not in needed:
            for at in set(range(start, own.stop)) - needed_lines:
                lines[at] = None
        elif shorter := _without_names(statement, gone):
            lines[own.start : own.stop] = [shorter, *[None] * (len(own) - 1)]
        start = own.stop
    return "\n".join(line for line in lines if line is not None)


def _lines_of(statement: ast.stmt) -> range:
    return range(statement.lineno - 1, statement.end_lineno or statement.lineno)


def _without_names(statement: ast.stmt, gone: set[str]) -> str | None:
    """An import or an `__all__` that names something gone, without it. None for all else."""
    shorter = copy.deepcopy(statement) if _bound_by(statement) <= {"__all__"} else statement
    match shorter:
        case ast.Import(names) | ast.ImportFrom(names=names):
            names[:] = [a for a in names if (a.asname or a.name.partition(".")[0]) not in gone]
        case ast.Assign([ast.Name("__all__")], ast.List(listed) | ast.Tuple(listed)):
            listed[:] = [each for each in listed if getattr(each, "value", None) not in gone]
        case _:
            return None
    return text if (text := ast.unparse(shorter)) != ast.unparse(statement) else None
