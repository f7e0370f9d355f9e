"""Which of a submission's files a Python task gets, and what is put in the sandbox."""

from __future__ import annotations

import functools
import importlib.util
import re
import sys
from pathlib import Path, PurePosixPath

from labgrader.errors import GraderError
from labgrader.intake.submission import Tree
from labgrader.languages.answer_files import ANSWERS, answer_files, is_answer_file
from labgrader.languages.base import Bundle
from labgrader.languages.bundle import source_text
from labgrader.languages.project import base_name, is_within, nearest, set_aside
from labgrader.spec.models import Task

HARNESS = "labgrader_harness"
_INSTALLED = re.compile(r"(^|/)(site-packages|dist-packages|__pycache__|\.[^/]*|v?env/\w+)/")
_IMPORT = re.compile(r"(?:^|[:;])[ \t]*(?:from +([\w.]+) +)?import\b *(\([^)]*\)|[^#;\n]*)", re.M)
_CODING = re.compile(r"\A((?:.*\n)??[ \t\f]*#.*?coding[:=][ \t]*)[-\w.]+")
_MOST_FILES = 60


def is_python(path: str) -> bool:
    return path.lower().endswith(".py") and not _INSTALLED.search(path)


def takes_every_file(task: Task) -> bool:
    """With `source: "*.py"`, the code may be in any files."""
    return "*.py" in task.source


def every_file(tree: Tree, task: Task) -> Bundle | None:
    """All Python files, those that mention the task first. Short answers may stand alone."""
    paths = sorted(filter(is_python, tree.paths()), key=lambda p: (set_aside(p), p.count("/"), p))
    files = {path: tree.read(path) for path in paths[: _MOST_FILES * 10]}

    def rank(path: str) -> tuple[bool, int, int]:
        text = f"{path}\n{source_text(files[path])}".lower()
        mentioned = sum(word.lower() in text for word in task.mentions)
        return not mentioned, set_aside(path), -mentioned

    kept = {path: files[path] for path in sorted(files, key=rank)[:_MOST_FILES]}
    kept = kept or answer_files(tree)
    return Bundle(next(iter(kept)), kept) if kept else None


def answers_only(tree: Tree, task: Task) -> Bundle | None:
    """A task whose source is answers.yaml needs no file: its checks are then skipped."""
    if not all(map(is_answer_file, task.source)):
        return None
    files = answer_files(tree)
    return Bundle(next(iter(files), ANSWERS), files)


def imported_names(text: str) -> set[str]:
    """The words of every import statement, and the strings that could name a module."""
    statements = _IMPORT.findall(text.replace("\\\n", " "))
    names = {name for each in statements for name in re.findall(r"\w+", " ".join(each))}
    if re.search(r"importlib|__import__|runpy|exec\(", text):
        names.update(re.findall(r"""(\w+)(?:\.py)?["']""", text))
    return names


def program_among(bundle: Bundle) -> Bundle:
    """The bundle, with a main file that none of the others imports."""
    code = [p for p in bundle.files if is_python(p) and set_aside(p) <= set_aside(bundle.main)]
    imported = {name for path in code for name in imported_names(bundle.text(path))}
    programs = (p for p in code if PurePosixPath(p).stem not in {*imported, "__init__", "setup"})
    return Bundle(next(programs, bundle.main), bundle.files)


def with_imports(tree: Tree, main: str, root: str) -> Bundle:
    """The main file, and the modules and packages that it imports from the submission."""
    paths = [path for path in tree.paths() if is_python(path)]
    found = [main]
    for path in found:
        text = source_text(tree.read(path))
        reach = "" if "sys.path" in text else root
        folders = dict.fromkeys((PurePosixPath(main).parent, *PurePosixPath(path).parents))
        for name in sorted(imported_names(text)):
            places = [str(folder / name) for folder in folders]
            near = [other for other in paths if any(_is_module(other, p) for p in places)]
            further = (p for p in paths if base_name(p) == f"{name}.py" and is_within(p, reach))
            if not near and name not in sys.stdlib_module_names:
                near = list(filter(None, [nearest(path, further)]))
            found += [other for other in near if other not in found]
    return Bundle(main, {path: tree.read(path) for path in found})


def _is_module(path: str, place: str) -> bool:
    return path == f"{place}.py" or path.startswith(f"{place}/")


def as_utf8(data: bytes) -> bytes:
    """However it was saved, with the same line numbers."""
    return _CODING.sub(r"\1utf-8", source_text(data), count=1).encode(errors="replace")


def python_refuses_encoding(data: bytes) -> bool:
    try:
        data.decode()
    except UnicodeDecodeError:
        return not _CODING.match(data.decode("latin-1"))
    return False


@functools.cache
def harness_files() -> dict[str, bytes]:
    folder = Path(__file__).with_name("inside")
    return {f"{HARNESS}/{path.name}": path.read_bytes() for path in folder.glob("*.py")}


def coverage_files() -> dict[str, bytes]:
    """A copy of coverage.py, since the packages beside it must stay out of sight."""
    found = importlib.util.find_spec("coverage")
    if found is None or found.origin is None:
        raise GraderError("The Python package `coverage` is not installed.")
    paths = Path(found.origin).parent.iterdir()
    return {f"coverage/{p.name}": p.read_bytes() for p in paths if p.suffix in (".py", ".so")}
