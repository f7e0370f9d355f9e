"""The tests that a lab brings, spelled out: each `suite` with its files, and each of its `cases`.

A public check's files are made to hold nothing of a hidden check's, so whatever copies the public
checks, as a kit does, needs to know nothing about tests.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from labgrader.spec.cases import files_below, matching, spell_out_cases
from labgrader.spec.nodes import (
    MapNode,
    Place,
    Problems,
    Scalar,
    items,
    listed_nodes,
    table,
    tables,
)
from labgrader.spec.suite_files import LabFolder, read_text
from labgrader.spec.suite_text import (
    framework_of,
    holds_tests,
    is_named,
    spans_in,
    with_their_classes,
    without,
)

_NOT_BESIDE = {
    "suite": ("send", "call", "query", "steps", "cases"),
    "cases": ("send", "call", "query", "steps"),
}
_FRAMEWORKS = "pytest, unittest, doctest, JUnit, C++ doctest or Catch2"


@dataclass
class _Use:
    """One check's use of one test file."""

    node: MapNode
    path: Path
    task: MapNode
    hidden: bool
    text: str = ""
    companions: dict[Path, bool] = field(default_factory=dict)

    @property
    def names(self) -> list[str]:
        return [name for name in listed_nodes(self.node.get("tests")) if isinstance(name, str)]

    @property
    def root(self) -> Path:
        """The folder that its files are named from."""
        folder = Path(os.path.abspath(self.node.place.file.parent))
        return folder if self.path.is_relative_to(folder) else self.path.parent


def spell_out_tests(root: MapNode, problems: Problems) -> None:
    """Give every `suite` and `cases` of the lab its long form."""
    uses: list[_Use] = []
    cases: list[tuple[MapNode, bool]] = []
    for task in tables(root, "tasks"):
        for check in tables(task, "checks"):
            for scenario in tables(check, "scenarios"):
                _refuse_misplaced(scenario, problems)
                if "cases" in scenario:
                    spell_out_cases(scenario, problems)
                    cases.append((scenario, _is_hidden(check)))
                if "suite" in scenario:
                    found = _suites(scenario, problems)
                    uses += [_Use(node, path, task, _is_hidden(check)) for node, path in found]
    folders = {root: LabFolder(root) for root in {use.root for use in uses}}
    texts = {path: read_text(path) for path in {use.path for use in uses}}
    secret = {use.path for use in uses if use.hidden} | _hidden_cases(cases)
    for use in uses:
        use.text = texts[use.path]
        if not use.hidden and use.path in secret:
            use.text = _public_text(use, [u for u in uses if u.path == use.path], problems)
        students = [str(name) for name in listed_nodes(use.task.get("source"))]
        provided = [p for p in listed_nodes(use.task.get("provided")) if isinstance(p, Path)]
        named = folders[use.root].companions(use.path, use.text, students)
        own = (path for path in named if not any(map(path.is_relative_to, provided)))
        use.companions = {path: named[path] for path in own}
    secret |= {p for use in uses if use.hidden for p, in_full in use.companions.items() if in_full}
    for use in uses:
        _fill_in(use, use.text != texts[use.path], set() if use.hidden else secret, problems)


def _is_hidden(check: MapNode) -> bool:
    try:
        return "hidden" in check and TypeAdapter(bool).validate_python(check["hidden"])
    except ValidationError:
        return False


def _refuse_misplaced(scenario: MapNode, problems: Problems) -> None:
    for key, others in _NOT_BESIDE.items():
        for other in (other for other in others if key in scenario and other in scenario):
            cause = f"`{other}` cannot stand beside `{key}`; give it a scenario of its own"
            problems.append((scenario.key_place(other), cause))
    for key in ("tolerance", "compare", "validator"):
        if key in scenario and "cases" not in scenario:
            problems.append((scenario.key_place(key), f"`{key}` belongs beside `cases`"))


def _hidden_cases(cases: list[tuple[MapNode, bool]]) -> set[Path]:
    """The files of the cases that only hidden checks have."""
    files: dict[bool, set[Path]] = {True: set(), False: set()}
    for scenario, hidden in cases:
        sides = (case.get(key) for case in tables(scenario, "cases") for key in ("input", "answer"))
        paths = (side.get("path") for side in sides if isinstance(side, MapNode))
        files[hidden].update(path for path in paths if isinstance(path, Path))
    return files[True] - files[False]


def _suites(scenario: MapNode, problems: Problems) -> list[tuple[MapNode, Path]]:
    """Give each suite a mapping of its own. Returns those whose files are still to be found."""
    given, nodes, unfinished = scenario["suite"], [], []
    if not listed_nodes(given):
        problems.append((given.place, "`suite` is empty"))
    for each in listed_nodes(given):
        node = table(each.place, {"file": each}) if isinstance(each, Scalar) else each
        written = node.get("file") if isinstance(node, MapNode) else None
        if not isinstance(written, Scalar) or written in node.get("files", ()):
            nodes.append(node)
            continue
        pattern, _, test = written.partition("::")
        for path in _test_files(pattern, written.place, problems):
            named = items(written.place, [*listed_nodes(node.get("tests")), *filter(None, [test])])
            nodes.append(table(written.place, {**node, "tests": named}))
            unfinished.append((nodes[-1], path))
    scenario["suite"] = items(given.place, nodes)
    return unfinished


def _test_files(pattern: str, place: Place, problems: Problems) -> Iterator[Path]:
    located = Scalar(pattern)
    located.place = place
    paths = matching(located) if pattern else []
    if len(paths) != 1 or not paths[0].is_file():
        below = [p for path in paths for p in (files_below(path) if path.is_dir() else [path])]
        paths = [path for path in below if holds_tests(path.name, read_text(path))]
        if not paths:
            cause = f"`{pattern}` holds no tests" if below else f"there is no file `{pattern}`"
            problems.append((place, f"`suite`: {cause}"))
    yield from paths


def _public_text(use: _Use, same_file: list[_Use], problems: Problems) -> str:
    """The text of a file that hidden checks use too, without the tests that only they run."""
    public = [other for other in same_file if not other.hidden]
    takes_all = any(not other.names for other in public)
    names = [n for other in same_file if other.hidden == takes_all for n in other.names]
    spans = spans_in(use.path.name, use.text)
    named = {name: [s for s in spans if is_named(s.path, s.title, name)] for name in names}
    for name in (name for name, found in named.items() if not found):
        cause = (
            f"{use.path.name} is used by a hidden check too, and `{name}` cannot be told from its "
            "other tests; put the hidden tests in a file of their own"
        )
        problems.append((use.node.place, cause))
    chosen = {span for found in named.values() for span in found}
    hidden = chosen if takes_all else set(spans) - chosen
    return without(use.path.name, use.text, with_their_classes(use.path.name, use.text, hidden))


def _fill_in(use: _Use, edited: bool, secret: set[Path], problems: Problems) -> None:
    node, place = use.node, use.node.place
    name = node["file"] = use.path.relative_to(use.root).as_posix()
    brought = {
        path.relative_to(use.root).as_posix(): path
        for path, in_full in use.companions.items()
        if in_full or path not in secret
    }
    files = {name: table(place, {"text": use.text} if edited else {"path": use.path})}
    files |= {other: table(place, {"path": path}) for other, path in brought.items()}
    given = node.get("files", {})
    node["files"] = table(place, files | given) if isinstance(given, dict) else given
    if "framework" not in node:
        code = {n: read_text(p) for n, p in brought.items() if re.search(r"\.(py|h\w*)$", n)}
        if framework := framework_of(name, {**code, name: use.text}):
            node["framework"] = framework
        else:
            problems.append((place, f"`{name}` has no tests for {_FRAMEWORKS}"))
    required = listed_nodes(use.task.get("requires"))
    if node.get("framework") == "pytest" and not any(map(_is_pytest, required)):
        use.task["requires"] = items(place, [*required, "pytest"])


def _is_pytest(requirement: object) -> bool:
    return bool(re.match(r"pytest(?![\w.-])", str(requirement), re.IGNORECASE))
