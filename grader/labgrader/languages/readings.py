"""Code that was handed in as something else: a notebook, a text file, a course site's text box."""

from __future__ import annotations

import posixpath
import re
import textwrap
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from html.parser import HTMLParser

from labgrader.intake.limits import MAX_READ, Refused
from labgrader.intake.submission import Tree
from labgrader.languages.base import Language
from labgrader.languages.bundle import source_text
from labgrader.languages.project import base_name
from labgrader.spec.models import Task

NOTEBOOK = ".ipynb"
_TEXT_BOXES = ("onlinetext.html", "text.html")  # Moodle's and Canvas's
_MAGIC = re.compile(r"^([ \t]*)([%!].*|\w[\w.]*\?+)$", re.MULTILINE)
_CELLS_OF_PYTHON = ("%%time", "%%capture")
_PLAIN_SIGNS = str.maketrans("\xa0“”‘’", " \"\"''", "\u200b")


class Unreadable(Refused):
    """The file is not what its name says."""


@dataclass(frozen=True)
class TreeView:
    """A tree in which some files are out of sight, and some are read under another name."""

    tree: Tree
    hidden: Collection[str] = ()
    originals: Mapping[str, str] = field(default_factory=dict)  # by the name that is seen

    @property
    def commit(self) -> str | None:
        return self.tree.commit

    @property
    def notes(self) -> Sequence[str]:
        return self.tree.notes

    def paths(self) -> Sequence[str]:
        if not (self.hidden or self.originals):
            return self.tree.paths()
        return sorted({*self.tree.paths(), *self.originals}.difference(self.hidden))

    def read(self, path: str, limit: int = MAX_READ) -> bytes:
        original = self.originals.get(path, path)
        content = self.tree.read(original, limit)
        convert = _converter(original) if path in self.originals else None
        return (
            convert(source_text(content), original).encode(errors="replace") if convert else content
        )

    def branch(self, name: str) -> Tree | None:
        return self.tree.branch(name)


def is_converted(path: str) -> bool:
    """Whether code read from this file may run otherwise here than it did for its author."""
    return _converter(path) is not None


def readings(tree: Tree, task: Task, languages: Sequence[Language]) -> dict[str, str]:
    """The files that can be read as a task's code, by the name that they get."""
    suffixes = tuple(suffix for language in languages for suffix in language.code_suffixes)
    paths, found = set(tree.paths()), {}
    for path in (p for p in tree.paths() if p.lower().endswith((NOTEBOOK, ".txt", ".html"))):
        stem, suffix = posixpath.splitext(path)
        if suffix.lower() == NOTEBOOK and ".py" in suffixes:
            name = f"{stem}.py"
        elif suffix.lower() == ".txt" and re.sub(r"-\d+$", "", stem).lower().endswith(suffixes):
            name = re.sub(r"(\.\w+)(-\d+)$", r"\2\1", stem)
        elif base_name(path) in _TEXT_BOXES:
            name = _name_for_text(tree, path, task, languages)
        else:
            continue
        if name in paths or name in found:
            name = "{} (also){}".format(*posixpath.splitext(name))
        if name:
            found[name] = path
    return found


def _name_for_text(tree: Tree, path: str, task: Task, languages: Sequence[Language]) -> str:
    """The task's file name in the language that the text is in. Empty if it is no code."""
    try:
        text = _text_box(source_text(tree.read(path, 1 << 20)), path)
    except Refused:
        return ""
    language = next((each for each in languages if re.search(each.sign, text)), None)
    if language is None:
        return ""
    names = (name for name in task.source if name.endswith(tuple(language.suffixes)))
    name = next(names, f"*{language.suffixes[0]}").replace("*", "Main")
    return posixpath.join(posixpath.dirname(path), name)


def _converter(path: str) -> Callable[[str, str], str] | None:
    if path.lower().endswith(NOTEBOOK):
        return _code_cells
    return _text_box if base_name(path) in _TEXT_BOXES else None


def _code_cells(text: str, path: str) -> str:
    """A notebook's code, cell after cell. What only Jupyter understands becomes a comment."""
    import nbformat  # slow to import, and seldom needed

    try:
        notebook = nbformat.reads(text, as_version=4)  # type: ignore[no-untyped-call]
        cells = [str(cell.source) for cell in notebook.cells if cell.cell_type == "code"]
    except Exception as error:  # it raises whatever its walk through the JSON meets
        raise Unreadable(f"{path} is not a notebook") from error
    python = (c for c in cells if not c.startswith("%%") or c.startswith(_CELLS_OF_PYTHON))
    return "\n".join(
        f"# Cell {number}\n{_without_magics(cell)}\n" for number, cell in enumerate(python, 1)
    )


def _without_magics(cell: str) -> str:
    try:
        compile(cell, "cell", "exec", dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return _MAGIC.sub(r"\1pass  # \2", cell)
    return cell


class _PageText(HTMLParser):
    """The lines of a page, and apart from those, the lines of its code blocks."""

    def __init__(self) -> None:
        super().__init__()
        self.text, self.code, self._in_code = "", "", False

    def _add(self, text: str) -> None:
        self.text += text
        self.code += text if self._in_code else ""

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._in_code |= tag == "pre"
        self._add("\n" if tag == "br" else "")

    def handle_endtag(self, tag: str) -> None:
        self._add("\n" if tag in ("p", "div", "pre", "li", "title", "h1") else "")
        self._in_code &= tag != "pre"
        self.text = "" if tag in ("head", "h1") else self.text  # the site's own heading

    def handle_data(self, data: str) -> None:
        self._add(data if self._in_code else data.strip("\n"))


def _text_box(text: str, path: str) -> str:
    page = _PageText()
    page.feed(text)
    page.close()
    return textwrap.dedent((page.code or page.text).translate(_PLAIN_SIGNS)).strip("\n") + "\n"
