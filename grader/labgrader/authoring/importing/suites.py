"""A lab from test files: which file the students write, and what else the tests need."""

from __future__ import annotations

import re
import sys
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import Any

from labgrader.authoring.importing.draft import Draft, Hints, language_of, name_for
from labgrader.authoring.importing.project import Project
from labgrader.authoring.yaml_text import inline
from labgrader.errors import InputError
from labgrader.spec.suite_files import LabFolder
from labgrader.spec.suite_text import CPP_SOURCES, holds_tests, spans_in

_PYTHON_IMPORT = re.compile(
    r"^\s*(?:>>> )?(?:from +(\w[\w.]*) +import +(\w+|.)|import +(\w[\w.]*))", re.M
)
_OWN_INCLUDE = re.compile(r'^\s*#\s*include\s*"([^"]+)"', re.MULTILINE)
_FRAMEWORK_HEADER = re.compile(r"(doctest|catch\w*)\.h\w*$")
_TEST_WORD = re.compile(r"^tests?[_-]?|[_-]?tests?$", re.IGNORECASE)
# A name is installed only if it is one of these. Any other might be a student's own module.
_PACKAGES = {
    **{name: name for name in ("numpy", "scipy", "pandas", "matplotlib", "sympy", "networkx")},
    **{name: name for name in ("hypothesis", "requests", "mock", "parameterized", "flask")},
    "sklearn": "scikit-learn",
    "PIL": "pillow",
    "yaml": "pyyaml",
    "bs4": "beautifulsoup4",
    "gradescope_utils": "gradescope-utils",
    "timeout_decorator": "timeout-decorator",
}


def from_suites(project: Project, suites: Sequence[str], hints: Hints) -> Draft:
    """A task for each source, and in it a check for each test file, worth a point for each test."""
    draft = Draft()
    for suite in suites:
        task = task_for(draft, project, suite, hints)
        name = name_for(PurePosixPath(suite).stem, task["checks"]) if suites[1:] else "tests"
        task["checks"][name] = {
            "suite": suite,
            "points": str(len(spans_in(suite, project.text(suite))) or 1),
            "partial": "yes",
        }
    return draft


def task_for(draft: Draft, project: Project, suite: str, hints: Hints) -> dict[str, Any]:
    """The draft's task for the file that the suite tests, with all that the suite needs added."""
    text = project.text(suite)
    language = language_of(suite) or "python"
    source = hints.source or _source(project, suite, language)
    if source is None:
        raise InputError(f"{suite}: which file do the students write? Name it with --source.")
    language = hints.language or ("c" if source.endswith(".c") else language)
    task = task_of(draft, source, language)
    own = _students_files(project, source, suite)
    draft.code |= {name: project.read(name) for name in own}
    written = [source, *(PurePosixPath(name).name for name in own)]
    folder = LabFolder(project.root, [project.root / name for name in project.files])
    brought = folder.companions(project.root / suite, text, written)
    names = [suite, *(path.relative_to(project.root).as_posix() for path in brought)]
    draft.files |= {name: project.read(name) for name in names}
    if language == "python":
        _add_modules(draft, project, task, [n for n in (*names, *own) if n.endswith(".py")], own)
    task["checks"] = task.pop("checks")  # last, where it reads best
    return task


def task_of(draft: Draft, source: str, language: str) -> dict[str, Any]:
    """The draft's task with this source; a new one if there is none."""
    for task in draft.tasks.values():
        if task["source"] == source:
            return task
    name = name_for(PurePosixPath(source).stem, draft.tasks)
    draft.tasks[name] = {"language": language, "source": source, "checks": {}}
    return draft.tasks[name]


def _source(project: Project, suite: str, language: str) -> str | None:
    """Of the files that the suite uses: the one it is named for, else one that is not there."""
    text, stem = project.text(suite), PurePosixPath(suite).stem
    if language == "python":
        used = [f"{name}.py" for name in _modules(text, project) if name not in _PACKAGES]
        if suite.endswith(".py") and not spans_in(suite, text) and "test" not in stem.lower():
            return PurePosixPath(suite).name  # its doctests are about its own functions
    elif language == "java":
        own = re.findall(
            r"(?:class|^import\s+(?:static\s+)?(?:java|org|com)[\w.]*\.)\s*(\w+)", text, re.M
        )
        named = _TEST_WORD.sub("", stem)
        present = [PurePosixPath(n).stem for n in project.files if n.endswith(".java")]
        made = re.findall(r"\bnew\s+([A-Z]\w*)", text)
        names = (n for n in (named, *present, *made) if re.search(rf"\b{re.escape(n)}\b", text))
        used = [
            f"{n}.java"
            for n in names
            if n not in own and not re.match(r"String|Object|.*Exception", n)
        ]
    else:
        headers = (PurePosixPath(name).name for name in _OWN_INCLUDE.findall(text))
        used = [name for name in headers if not _FRAMEWORK_HEADER.match(name)]
    there = {PurePosixPath(name).name for name in project.files}
    subject = _TEST_WORD.sub("", stem).lower()
    return min(
        used,
        key=lambda n: (PurePosixPath(n).stem.lower() != subject, n in there, _is_helper(n)),
        default=None,
    )


def _is_helper(name: str) -> bool:
    return bool(re.search("test|helper|util|fixture", name, re.IGNORECASE))


def _modules(text: str, project: Project) -> list[str]:
    """The modules that Python code imports, but for the standard ones. `src.calc` gives `calc`."""
    found = []
    for package, first, plain in _PYTHON_IMPORT.findall(text):
        steps = (package or plain).split(".")
        if steps[0] in _PACKAGES:
            found.append(steps[0])
        elif steps[0] not in (*sys.stdlib_module_names, "pytest", "_pytest"):
            is_module = f"{'/'.join(steps)}/{first}.py" in project.files
            found.append(first if is_module else steps[-1])
    return list(dict.fromkeys(found))


def _students_files(project: Project, source: str, suite: str) -> list[str]:
    """The project's own version of what students write, if it has one."""
    stem, suffix = PurePosixPath(source).stem, PurePosixPath(source).suffix
    endings = (suffix,) if suffix in (".py", ".java") else (".c", ".h", ".hpp", *CPP_SOURCES)
    own = [n for n in project.files if PurePosixPath(n).stem == stem and n.endswith(endings)]
    if not own:
        return []
    # A project may hold both a solution and the starter code.
    first = min(own, key=lambda n: ("solution" not in n.lower(), n.count("/"), n))
    if suffix != ".java":
        return [name for name in own if suffix != ".py" or name == first]
    top = first.partition("/java/")[0] if "/java/" in first else str(PurePosixPath(first).parent)
    beside = (name for name in project.below(top) if name.endswith(".java") and name != suite)
    return [name for name in beside if not holds_tests(name, project.text(name))]


def _add_modules(
    draft: Draft, project: Project, task: dict[str, Any], users: Sequence[str], own: Sequence[str]
) -> None:
    """Put the packages that `users` import under `requires`, and modules under `provided`."""
    for user in users:
        for module in _modules(project.text(user), project):
            beside = str(PurePosixPath(user).with_name(f"{module}.py"))
            is_known = any(
                PurePosixPath(name).stem == module for name in (*project.files, task["source"])
            )
            if user in own and beside in project.files and beside not in own:
                draft.files[f"course/{module}.py"] = project.read(beside)
                task["provided"] = "course"
                draft.notes.append(
                    f"{module}.py is taken for the course's code, which students get."
                )
            elif not is_known and module in _PACKAGES:
                task["requires"] = inline(sorted({*task.get("requires", ()), _PACKAGES[module]}))
            elif not is_known and not project.below(module):
                draft.notes.append(
                    f"{user} imports {module}. If students do not write that, add it under "
                    "`provided`, or its package under `requires`."
                )
