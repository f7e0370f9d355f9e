"""What a hand-in holds in place of a source that is missing."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Collection
from dataclasses import dataclass

from labgrader.intake.limits import Refused
from labgrader.intake.submission import Tree
from labgrader.languages import names
from labgrader.languages.answer_files import is_answer_file
from labgrader.languages.bundle import source_text
from labgrader.languages.project import base_name, project_paths
from labgrader.languages.searching import SoughtTask
from labgrader.spec.data import provided_files

_NO_WORK = re.compile(
    r"\.|(licen[cs]e|(gnu)?makefile|cmakelists|requirements|__init__|setup|conftest)\b"
    r"|.*(\.(o|pyc|pro|user(\..*)?|iml|toml|cfg|ini|lock|log|xml|gradle)|~)$",
    re.IGNORECASE,
)
_README = re.compile(r"readme\b|läs ?mig", re.IGNORECASE)
_SHORT = 300  # bytes
_FEW = 8


@dataclass(frozen=True)
class Missing:
    instead: tuple[str, ...] = ()  # the files that no task uses, the likeliest first
    is_held: bool = False  # one of them could be the source


def missing_from(tree: Tree, wanted: SoughtTask, used: Collection[str]) -> Missing:
    """`used` is the code of the tasks that were found."""
    given = {base_name(name) for name in (*wanted.task.files, *provided_files(wanted.task))}
    unused = [
        path
        for path in project_paths(tree.paths(), "", whole=True)
        if path not in used
        and base_name(path) not in given
        and not (is_answer_file(path) or _NO_WORK.match(base_name(path)))
    ]
    alike = [path for path in unused if names.resemblance(path, wanted.task) >= 0.85]
    code = [path for path in used if not is_answer_file(path)]
    sources = [path for path in unused if path.lower().endswith((*wanted.suffixes, ".ipynb"))]
    # Sources in several folders, or many of them, are a repository's other work.
    is_other_work = (
        len({posixpath.dirname(p) for p in (*code, *sources)}) > 1 + bool(code)
        or len(sources) > _FEW
    )
    likely = [*alike, *(() if is_other_work else sources)]
    if not code and not is_other_work:
        likely += [path for path in unused[:100] if not _is_only_a_note(tree, path, wanted)]
    named = tuple(dict.fromkeys(likely or (unused if len(unused) <= _FEW else ())))
    return Missing(named[:_FEW], bool(likely))


def _is_only_a_note(tree: Tree, path: str, wanted: SoughtTask) -> bool:
    """Whether it is a README or a few lines of text, and neither a link nor code."""
    is_readme = bool(_README.match(base_name(path)))
    if not (is_readme or path.lower().endswith((".txt", ".md"))):
        return False
    try:
        text = source_text(tree.read(path, _SHORT))
    except Refused:
        return is_readme
    return "://" not in text and not any(re.search(each.sign, text) for each in wanted.languages)
