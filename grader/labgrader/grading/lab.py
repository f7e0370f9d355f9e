"""A lab ready for use: its spec, with every judge found and every setting checked."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from labgrader.errors import InputError
from labgrader.grading.lab_code import place_of
from labgrader.grading.registry import Registry, registry_for
from labgrader.languages import language_named, language_names
from labgrader.languages.base import Language
from labgrader.languages.searching import SoughtTask
from labgrader.spec.models import Check, LabSpec, Task
from labgrader.spec.nodes import MapNode, Place, Scalar, SpecError, table
from labgrader.spec.reading import BUNDLED, SpecReader, find_lab
from labgrader.spec.validation import suggestion, validate
from labgrader.trials.judge import Judge

Problems = list[tuple[Place, str]]


@dataclass(frozen=True)
class Lab:
    spec: LabSpec  # each `expect` holds its judges' validated settings
    registry: Registry
    folders: tuple[Path, ...]  # its own, then those of the labs that it extends
    spec_files: frozenset[Path]

    @property
    def judges(self) -> dict[str, Judge]:
        return self.registry.judges

    @property
    def folder(self) -> Path:
        return self.folders[0]

    @property
    def name(self) -> str:
        return self.spec.name or self.folder.name

    @property
    def is_bundled(self) -> bool:
        return self.folder.parent == BUNDLED

    @property
    def tasks(self) -> dict[str, Task]:
        return self.spec.tasks

    @property
    def source_names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for task in self.tasks.values() for name in task.source))

    def languages(self, task: Task) -> dict[str, Language]:
        """The languages that a task allows, by name."""
        return {name: language_named(name, self.spec.languages) for name in task.languages}

    def language(self, task: Task, source: str = "") -> Language:
        """The task's language that the file `source` is written in; else its first."""
        return self.wanted(task).language_of(source)

    def wanted(self, task: Task) -> SoughtTask:
        return SoughtTask(task, list(self.languages(task).values()))

    def companion(self, kind: str) -> Path | None:
        """The `reference` or `submissions` folder. A wheel has none for the bundled labs."""
        for folder in self.folders:
            bundled = folder.parent == BUNDLED
            path = BUNDLED.parent / kind / folder.name if bundled else folder / kind
            if path.is_dir():
                return path
        return None

    def uses_own_code(self, check: Check) -> bool:
        """Whether one of the check's judges comes from a lab's code."""
        return not all(map(self.registry.is_generic, check.judge_names))

    def uses_model(self, check: Check) -> bool:
        """Whether one of the check's judges declares that it runs the model solution."""
        return any(self.judges[name].uses_model for name in check.judge_names)

    def may_use_model(self, check: Check) -> bool:
        """As `uses_model`, but true of any teacher's judge: format 1 asks for no declaration."""
        own = (
            self.judges[name] for name in check.judge_names if not self.registry.is_generic(name)
        )
        return (
            self.uses_model(check)
            or check.brings_tests
            or any(not place_of(judge.function).file.is_relative_to(BUNDLED) for judge in own)
        )

    def select(self, names: Sequence[str]) -> list[str]:
        """The named tasks in the lab's order, or all of them."""
        for name in names:
            if name not in self.tasks:
                raise InputError(
                    f"{self.name} has no task `{name}`; {suggestion(name, self.tasks)}"
                )
        return [name for name in self.tasks if name in names or not names]


def load_lab(name: str | Path) -> Lab:
    """Raises SpecError with every problem of the spec, or InputError if there is no such lab."""
    reading = SpecReader()
    return lab_from(reading.lab(find_lab(name) if isinstance(name, str) else name), reading)


def lab_from(root: MapNode | None, reading: SpecReader) -> Lab:
    """The lab that a reading found, here or on another machine."""
    problems = reading.problems
    if root is None:
        raise SpecError(problems)
    unreadable = [name for name, task in _below(root, "tasks") if task is None]
    for task_name in unreadable:
        del root["tasks"][task_name]
    registry = registry_for(_scalars(root.get("judges")), reading.folders)
    problems += registry.problems
    _check_tasks(root, None if registry.problems else registry.judges, problems)
    if unreadable and not root["tasks"]:
        raise SpecError(problems)
    spec = validate(TypeAdapter(LabSpec), root, problems)
    if spec is None or problems:
        raise SpecError(problems)
    files = {folder / "lab.yaml" for folder in reading.folders}
    files |= {task.key_place(key).file for _, task in _below(root, "tasks") for key in task}
    return Lab(spec, registry, tuple(reading.folders), frozenset(path.resolve() for path in files))


def _below(owner: object, key: str) -> list[tuple[str, Any]]:
    found = owner.get(key) if isinstance(owner, MapNode) else None
    if isinstance(found, list):
        return [("", item) for item in found]
    return list(found.items()) if isinstance(found, MapNode) else []


def _scalars(node: object) -> list[Scalar]:
    return [n for n in (node if isinstance(node, list) else [node]) if isinstance(n, Scalar)]


def _steps(check: object) -> Iterator[MapNode]:
    for _, scenario in _below(check, "scenarios"):
        for step in (scenario, *(step for _, step in _below(scenario, "steps"))):
            if isinstance(step, MapNode):
                yield step


def _check_tasks(root: MapNode, judges: dict[str, Judge] | None, problems: Problems) -> None:
    """What the models cannot know: languages, judges, and names of other checks."""
    languages = language_names(dict(_below(root, "languages")))
    for _, task in _below(root, "tasks"):
        allowed = _scalars(task.get("language") if isinstance(task, MapNode) else None)
        for language in allowed:
            if language not in languages:
                cause = f"there is no language `{language}`; {suggestion(language, languages)}"
                problems.append((language.place, cause))
        bundled = (name for name in allowed if name in language_names({}))
        queried = [name for name in bundled if language_named(name, {}).is_queried]
        earlier: list[str] = []
        for name, check in _below(task, "checks"):
            for key in ("needs", "excused_by"):
                for needed in _scalars(check.get(key) if isinstance(check, MapNode) else None):
                    if needed not in earlier:
                        cause = f"`{key}`: no earlier check is named `{needed}`"
                        problems.append((needed.place, cause))
            earlier.append(name)
            for step in _steps(check):
                if "call" in step and queried:
                    cause = f"{queried[0].title()} takes `query`, not `call`"
                    problems.append((step.key_place("call"), cause))
                if "query" in step and len(queried) < len(allowed):
                    problems.append((step.key_place("query"), "`query` needs `language: prolog`"))
                if judges is not None and isinstance(step.get("expect"), MapNode):
                    _read_settings(step["expect"], judges, problems)


def _read_settings(expect: MapNode, judges: dict[str, Judge], problems: Problems) -> None:
    for name, node in list(expect.items()):
        place = expect.key_place(name)
        if name not in judges:
            problems.append((place, f"there is no judge `{name}`; {suggestion(name, judges)}"))
            continue
        if node == "" and not node.quoted:
            node = table(place, {})
        found: Problems = []
        try:
            expect[name] = validate(judges[name].settings, node, found)
        except Exception as error:  # from a validator in a lab's own code
            found.append((place, f"reading the settings raised {error!r}"))
        problems += [(where, f"in `{name}`: {cause}") for where, cause in found]
