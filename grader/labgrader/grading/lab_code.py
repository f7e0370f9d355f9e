"""Importing a lab's code: its `judge.py`, or its `judge/` package."""

from __future__ import annotations

import importlib.util
import sys
import sysconfig
import traceback
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from labgrader.spec.nodes import Place, SpecError
from labgrader.store import digest
from labgrader.text import decode_file
from labgrader.trials.judge import judges_in

_PREFIX = "labgrader_lab_"
_INSTALLED = (Path(__file__).resolve().parents[1], Path(sysconfig.get_path("stdlib")))


@dataclass(frozen=True)
class LabCode:
    module: ModuleType
    helpers: dict[str, Path]  # modules that it imported through `sys.path`, and not installed ones


_loaded: dict[Path, LabCode] = {}


def code_path(folder: Path) -> Path | None:
    """The lab's `judge.py` or `judge/__init__.py`, if it has one."""
    single, package = folder / "judge.py", folder / "judge" / "__init__.py"
    if single.is_file() and package.is_file():
        raise SpecError([(Place(single, 1), "the lab also has a judge/ package; keep one of them")])
    return next((path for path in (single, package) if path.is_file()), None)


def load_code(path: Path) -> LabCode:
    """The code at `path`, imported anew if it has been edited. Raises SpecError."""
    try:
        sources = sorted(path.parent.rglob("*.py")) if path.name == "__init__.py" else [path]
        name = _PREFIX + digest(path, *(source.read_bytes() for source in sources))[:12]
    except OSError as error:
        cause = f"cannot be read: {error.strerror}"
        raise SpecError([(Place(Path(error.filename), 1), cause)]) from error
    known = _loaded.get(path)
    if known is None or known.module.__name__ != name or known.helpers:
        # Another lab, or an earlier version of this one, may have a helper of the same name.
        for helper in (helper for code in _loaded.values() for helper in code.helpers):
            sys.modules.pop(helper, None)
        known = _loaded[path] = _import(name, path, sources)
    return known


def _import(name: str, path: Path, sources: Sequence[Path]) -> LabCode:
    for stale in _modules_of(name):
        del sys.modules[stale.__name__]
    spec = importlib.util.spec_from_file_location(name, path, loader=_Loader(name, str(path)))
    assert spec is not None and spec.loader is not None
    before = set(sys.modules)
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
        if path.name == "judge.py":  # a package's are read when used, since it may have many
            for judge in judges_in(module).values():
                _ = judge.settings
    except (Exception, SystemExit) as error:
        for helper in _helpers(set(sys.modules) - before):
            del sys.modules[helper]
        raise SpecError([_problem_of(error, sources, path)]) from error
    _refuse_hidden_judges(module)
    return LabCode(module, _helpers(set(sys.modules) - before))


def _problem_of(error: BaseException, sources: Sequence[Path], main: Path) -> tuple[Place, str]:
    """The last line of `sources` that an exception passed, and what it says."""
    places = [(f.filename, f.lineno) for f in traceback.extract_tb(error.__traceback__)]
    if isinstance(error, SyntaxError):
        places.append((error.filename or "", error.lineno))
    own = [Place(Path(file), line or 1) for file, line in places if Path(file) in sources]
    cause = error.msg if isinstance(error, SyntaxError) else error
    return own[-1] if own else Place(main, 1), f"{type(error).__name__}: {cause}"


def _modules_of(name: str) -> list[ModuleType]:
    return [module for key, module in sys.modules.items() if key.partition(".")[0] == name]


def _helpers(names: set[str]) -> dict[str, Path]:
    files = {name: getattr(sys.modules[name], "__file__", None) for name in sorted(names)}
    return {
        name: Path(file).resolve()
        for name, file in files.items()
        if file and not name.startswith(_PREFIX) and "-packages" not in file
        if not any(Path(file).resolve().is_relative_to(folder) for folder in _INSTALLED)
    }


def _refuse_hidden_judges(package: ModuleType) -> None:
    """Of two judges that are imported under one name, Python keeps the later without a word."""
    registered = judges_in(package)
    for module in _modules_of(package.__name__):
        for name, judge in judges_in(module).items():
            if name in registered and judge not in registered.values():
                other = place_of(registered[name].function)
                cause = f"there is another judge `{name}`, at {other.file}:{other.line}"
                if not registered[name].replaces:
                    raise SpecError([(place_of(judge.function), f"{cause}; rename one of them")])


def place_of(function: object) -> Place:
    """Where a function is defined."""
    code = getattr(function, "__code__", None)
    return Place(Path(code.co_filename), code.co_firstlineno) if code else Place(Path("judge"), 1)


class _Loader(SourceFileLoader):
    """Reads source as editors save it, and trusts bytecode by content rather than by time."""

    def source_to_code(self, data: Any, path: Any, **_: Any) -> CodeType:  # type: ignore[override]
        return compile(decode_file(data), path, "exec", dont_inherit=True)

    def path_stats(self, path: str) -> dict[str, int]:
        source = Path(path).read_bytes()
        return {"mtime": zlib.crc32(source), "size": len(source)}


class _Finder:
    """Gives the modules of a `judge/` package the same loader as the package."""

    @staticmethod
    def find_spec(
        name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name.startswith(_PREFIX) else None
        if spec and spec.origin and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _Loader(name, spec.origin)
        return spec


sys.meta_path.insert(0, _Finder)
