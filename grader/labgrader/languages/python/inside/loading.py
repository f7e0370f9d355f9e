"""Loading a file statement by statement, so that one that fails costs only itself."""

from __future__ import annotations
import __future__

import ast
import os
import sys
from importlib.machinery import FileFinder, SourceFileLoader

from . import world

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from types import ModuleType
    from typing import Any

_VARIADIC = 0x04  # among a code object's flags
_MANY = 255

left_out: set[str] = set()  # statements, as `line:column:path`, that ended an earlier process
problems: list[dict[str, Any]] = []
rewrite: Callable[[ast.Module], ast.Module] | None = None  # applied to each file that is loaded
_running = [""]


def describe(error: BaseException) -> dict[str, Any]:
    """An exception, with the last of the student's lines that it came through."""
    place, step = None, error.__traceback__
    while step:
        if path := world.own_path(step.tb_frame.f_code.co_filename):
            place = path, step.tb_lineno
        step = step.tb_next
    try:
        message = str(error)
    except Exception:
        message = ""
    if isinstance(error, SyntaxError) and (path := world.own_path(error.filename or "")):
        place, message = (path, error.lineno or 1), error.msg
    kinds = [kind.__name__ for kind in type(error).__mro__[:-1]]
    return {"kinds": kinds, "message": message.replace(world.SOURCES, "")[:300], "place": place}


def parse(filename: str) -> tuple[ast.Module, int]:
    """The file's tree, and the compiler flags that it asks for."""
    with open(filename, "rb") as file:
        source = file.read()
    code, tree = compile(source, filename, "exec", dont_inherit=True), ast.parse(source)
    return (
        rewrite(tree) if rewrite else tree
    ), code.co_flags & __future__.annotations.compiler_flag


def _statements(body: list[ast.stmt], as_main: bool) -> Iterator[ast.stmt]:
    """Of what is under `if __name__ == "__main__"`, an import takes only the definitions."""
    for node in body:
        test = ast.unparse(node.test) if isinstance(node, ast.If) else ""
        if isinstance(node, ast.If) and test == "__name__ == '__main__'":
            yield from node.body if as_main else node.orelse
            yield from () if as_main else _new_definitions(node.body, body)
        else:
            yield node


def _new_definitions(guarded: list[ast.stmt], body: list[ast.stmt]) -> Iterator[ast.stmt]:
    taken = {node.name for node in body if isinstance(node, ast.FunctionDef)}
    for node in guarded:
        is_lambda = isinstance(node, ast.Assign) and isinstance(node.value, ast.Lambda)
        is_new = isinstance(node, ast.FunctionDef) and node.name not in taken
        if is_new or is_lambda or isinstance(node, ast.Import):
            yield node


class _Loader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        if not world.own_path(self.path):  # the course's
            return super().exec_module(module)
        tree, flags = parse(self.path)
        outer = _running[0]
        for node in _statements(tree.body, module.__name__ == "__main__"):
            key = f"{node.lineno}:{node.col_offset}:{world.own_path(self.path)}"
            if key in left_out:
                continue
            _announce(key)
            try:
                code = compile(ast.Module([node], []), self.path, "exec", flags, dont_inherit=True)
                exec(code, vars(module))
            except BaseException as error:
                problems.append(describe(error))
        return _announce(outer)


def _announce(key: str) -> None:
    _running[0] = key
    world.leave_note("loading", key)


def _finder_for(folder: str) -> FileFinder:
    if not f"{folder}/".startswith(world.SOURCES):
        raise ImportError
    return FileFinder(folder, (_Loader, [".py"]))


def load(path: str, as_main: bool) -> ModuleType:
    """The files that it imports from the submission are loaded in the same way."""
    if _finder_for not in sys.path_hooks:
        sys.path_hooks.insert(0, _finder_for)
    filename = world.SOURCES + path
    name = "__main__" if as_main else os.path.splitext(os.path.basename(path))[0]
    while name in sys.modules and not as_main:
        if getattr(sys.modules[name], "__file__", None) == filename:
            return sys.modules[name]
        name += "_"
    world.import_beside(path)
    sys.argv[:] = [path]
    module = sys.modules[name] = type(sys)(name)
    module.__file__ = filename
    _Loader(name, filename).exec_module(module)
    return module


def functions_in(module: ModuleType, path: str) -> list[dict[str, Any]]:
    """Its own functions and static methods, then those that are local to a `main`."""
    named = list(vars(module).items())
    for owner, kind in [pair for pair in named if isinstance(pair[1], type)]:
        static = [name for name, item in vars(kind).items() if isinstance(item, staticmethod)]
        named += [(f"{owner}.{name}", getattr(kind, name)) for name in static]
    found = []
    for name, value in named:
        function: Any = getattr(value, "__wrapped__", value) if callable(value) else None
        code = getattr(function, "__code__", None)
        if code is None or not (home := world.own_path(code.co_filename)):
            continue
        is_closure = "<locals>" in function.__qualname__ and bool(code.co_freevars)
        if home == path or is_closure:
            found.append(
                {
                    "name": name,
                    "place": (home, code.co_firstlineno),
                    "fewest": code.co_argcount - len(function.__defaults__ or ()),
                    "most": _MANY if code.co_flags & _VARIADIC else code.co_argcount,
                    "is_closure": is_closure,
                }
            )
    known = {function["place"] for function in found}
    local = _local_functions(parse(world.SOURCES + path)[0], path)
    return found + [function for function in local if function["place"] not in known]


def _local_functions(parent: ast.AST, path: str) -> Iterator[dict[str, Any]]:
    for node in ast.iter_child_nodes(parent):
        if isinstance(node, (ast.FunctionDef, ast.Lambda)) and (count := len(node.args.args)):
            name = getattr(node, "name", "")
            if isinstance(parent, ast.Module):
                continue
            yield {
                "name": name or "unnamed",
                "place": (path, node.lineno),
                "fewest": count - len(node.args.defaults),
                "most": count,
                "definition": ast.unparse(node) if name else f"unnamed = {ast.unparse(node)}",
            }
        elif not isinstance(node, ast.ClassDef):
            yield from _local_functions(node, path)
