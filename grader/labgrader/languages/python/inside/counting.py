"""Counting the steps that code takes: one for each line, and one for each item that a built-in
operation goes through, since `x in items` is a single line however long the list."""

from __future__ import annotations

import ast
import sys
from collections import deque

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, FrameType
    from typing import Any

_SEQUENCES = (list, tuple, deque)
_VIEWS: tuple[Any, ...] = (type({}.values()), type({}.keys()))
_SIZED: tuple[Any, ...] = (*_SEQUENCES, *_VIEWS, str, bytes, set, frozenset, dict, range)
_WHOLE = (sum, min, max, list, tuple, set, frozenset, dict, deque)
_OF_OWNER = ("copy", "count", "reverse", "replace", "split", "lower", "upper", "union")
_OF_ARGUMENT = ("extend", "extendleft", "update", "join")


class TooMany(BaseException):
    """More lines have run than there is time for."""


class Counter:
    def __init__(self) -> None:
        self.steps = self._lines = self._most = 0

    def count(self, code: CodeType, names: dict[str, Any], most_lines: int) -> int:
        """The steps that the code takes. Raises TooMany once it has run so many lines."""
        self.steps, self._lines, self._most, earlier = 0, 0, most_lines, sys.gettrace()
        sys.settrace(self._trace)
        try:
            exec(code, names)
        finally:
            sys.settrace(earlier)
        return self.steps

    def _trace(self, frame: FrameType, event: str, _: object) -> Any:
        if event == "call" and frame.f_code.co_filename == _FILE:
            return None
        self.steps += 1
        self._lines += 1
        if self._lines > self._most:
            raise TooMany
        return self._trace

    def made(self, value: Any) -> Any:
        """The result of a slice, `+` or `*`."""
        self.steps += len(value) if type(value) in _SEQUENCES else 0
        return value

    def searched(self, container: Any) -> Any:
        return _Search(self, container) if type(container) in _SEQUENCES else container

    def called(self, function: Any) -> Any:
        """The function; or, if it is a built-in whose cost depends on size, one that counts it."""
        owner, name = getattr(function, "__self__", None), getattr(function, "__name__", "")
        is_method = type(function) is type(len) and isinstance(owner, _SIZED)
        if not (is_method or function is sorted or any(function is each for each in _WHOLE)):
            return function

        def counted(*arguments: Any, **keywords: Any) -> Any:
            self.steps += _cost(owner if is_method else None, name, arguments)
            return function(*arguments, **keywords)

        return counted


class _Search:
    def __init__(self, counter: Counter, items: Any) -> None:
        self._counter, self._items = counter, items

    def __contains__(self, item: object) -> bool:
        steps = _distance(self._items, item)
        self._counter.steps += steps
        return steps <= len(self._items)


def _distance(items: Any, item: object) -> int:
    try:
        return int(items.index(item)) + 1
    except ValueError:
        return len(items) + 1


def _cost(owner: Any, name: str, arguments: tuple[Any, ...]) -> int:
    given = len(arguments[0]) if len(arguments) == 1 and isinstance(arguments[0], _SIZED) else 0
    if name in ("sort", "sorted"):
        size = given if owner is None else len(owner)
        return size * size.bit_length()
    if owner is None or name in _OF_ARGUMENT:
        return given
    if isinstance(owner, list) and name in ("insert", "pop") and arguments:
        at = arguments[0]
        return max(-at if at < 0 else len(owner) - at, 0) if isinstance(at, int) else 0
    if isinstance(owner, _SEQUENCES) and name in ("index", "remove") and len(arguments) == 1:
        moves = name == "remove" and isinstance(owner, list)
        return len(owner) if moves else _distance(owner, arguments[0])
    return len(owner) if name in _OF_OWNER else 0


class _Instrumenter(ast.NodeTransformer):
    def _through(self, method: str, node: ast.expr) -> ast.expr:
        counter = ast.Attribute(ast.Name(NAME, ast.Load()), method, ast.Load())
        return ast.copy_location(ast.Call(counter, [node], []), node)

    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        node.func = self._through("called", node.func)
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        self.generic_visit(node)
        if isinstance(node.ops[-1], (ast.In, ast.NotIn)):
            node.comparators[-1] = self._through("searched", node.comparators[-1])
        return node

    def visit_Subscript(self, node: ast.Subscript) -> ast.expr:
        self.generic_visit(node)
        copies = isinstance(node.slice, ast.Slice) and isinstance(node.ctx, ast.Load)
        return self._through("made", node) if copies else node

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        return self._through("made", node) if isinstance(node.op, (ast.Add, ast.Mult)) else node

    def visit_match_case(self, node: ast.match_case) -> ast.match_case:
        node.body = [self.visit(statement) for statement in node.body]  # a pattern holds no calls
        return node


def instrumented(tree: ast.Module) -> ast.Module:
    """The tree, with the operations whose cost depends on size led through the counter."""
    changed: ast.Module = _Instrumenter().visit(tree)
    return ast.fix_missing_locations(changed)


NAME = "__counter__"  # among the built-ins
_FILE = instrumented.__code__.co_filename
