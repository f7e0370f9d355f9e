"""A lab as one folder that stands alone, with its task files and the labs it extends merged in.

It is written from what the spec says, not copied, so no comment or unused file comes along.
"""

from __future__ import annotations

import re
import tempfile
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from labgrader.atomic import write_atomically
from labgrader.authoring.freezing import model_grader
from labgrader.errors import InputError
from labgrader.grading.handin import choose_sources, model_tree
from labgrader.grading.lab import Lab, load_lab
from labgrader.intake import Tree
from labgrader.judges.output.answers import Expected
from labgrader.kit.code_copy import BASE, code_files
from labgrader.kit.files import Files, below, files_in, read
from labgrader.results import Verdict
from labgrader.spec.models import FORMAT, Check, Task
from labgrader.spec.nodes import MapNode, SpecError
from labgrader.spec.reading import BUNDLED, SpecReader

_LICENCE = re.compile(r"copyright|copying|licen[cs]e|notice", re.IGNORECASE)


def whole_spec(lab: Lab) -> MapNode:
    spec = SpecReader().lab(lab.folder)
    assert spec is not None
    for key in ("extends", "judges"):  # the copy holds their code itself
        spec.pop(key, None)
    spec.update(format=str(FORMAT), name=lab.name)
    return spec


def public_spec(lab: Lab) -> MapNode:
    """Without the secret seed, right short answers, hidden checks, and tasks with no others."""
    spec = whole_spec(lab)
    spec.pop("secret_seed", None)
    for name, task in lab.tasks.items():
        checks = spec["tasks"][name]["checks"]
        for check_name, check in task.checks.items():
            if check.hidden:
                del checks[check_name]
                continue
            for key in {"needs", "excused_by"}.intersection(checks[check_name]):
                checks[check_name][key] = _public_names(task, getattr(check, key))
            if lab.registry.is_generic("answer"):
                _seal_answers(checks[check_name], check)
        if not checks:
            del spec["tasks"][name]
    if not spec["tasks"]:
        raise InputError(f"{lab.folder}: every check is hidden, so a kit would check nothing.")
    return spec


def _public_names(task: Task, names: tuple[str, ...]) -> list[str]:
    """A hidden check gives way to those that it needs."""
    public = []
    for name in names:
        check = task.checks[name]
        public += _public_names(task, check.needs) if check.hidden else [name]
    return list(dict.fromkeys(public))


def _seal_answers(node: MapNode, check: Check) -> None:
    for written, scenario in zip(node.get("scenarios", ()), check.scenarios, strict=True):
        steps = (scenario, *scenario.steps)
        for step_node, step in zip((written, *written.get("steps", ())), steps, strict=True):
            if isinstance(expected := step.expect.get("answer"), Expected):
                step_node["expect"]["answer"] = expected.seal().model_dump(exclude_defaults=True)


def checks_of(lab: Lab, spec: MapNode) -> dict[str, Check]:
    """The checks that `spec` still has, by their ids."""
    return {
        f"{task}/{name}": lab.tasks[task].checks[name]
        for task, written in spec["tasks"].items()
        for name in written["checks"]
    }


def withheld_paths(lab: Lab, spec: MapNode) -> set[Path]:
    """The resolved paths of the files that only checks outside `spec` name.

    They stay out of a copy even where they lie in a folder that goes into it.
    """
    named = set(_paths_in(spec))
    others = set(_paths_in(whole_spec(lab))) - named
    folders = (path for path in others if path.is_dir())
    inside = {
        path.resolve()
        for folder in folders
        for path in folder.rglob("*")
        if not any(own.is_relative_to(folder) and path.is_relative_to(own) for own in named)
    }
    return others | inside


def _paths_in(node: object) -> Iterator[Path]:
    if isinstance(node, Path):
        yield node.resolve()
    elif isinstance(node, dict | list):
        for each in node.values() if isinstance(node, dict) else node:
            yield from _paths_in(each)


def lab_files(lab: Lab, spec: MapNode) -> Files:
    """A lab's folder that has the checks of `spec`, and only the code and data that they need."""
    used = {name for check in checks_of(lab, spec).values() for name in check.judge_names}
    withheld = withheld_paths(lab, spec)
    copy = _Copy(code_files(lab, used, withheld), withheld)
    extends = {"extends": BASE} if f"{BASE}/lab.yaml" in copy.files else {}
    node = copy.node({**extends, **spec})
    text = yaml.serialize(node, Dumper=yaml.BaseDumper, allow_unicode=True, width=1 << 20)
    return {**copy.files, "lab.yaml": text.encode()}


@dataclass(frozen=True)
class _Copy:
    files: Files
    withheld: Collection[Path]

    def node(self, value: Any) -> yaml.Node:
        """The value as YAML, its files added. Quotes stay: `"1"` is text where `1` is a number."""
        if isinstance(value, dict):
            pairs = [(self.node(key), self.node(each)) for key, each in value.items()]
            return yaml.MappingNode("tag:yaml.org,2002:map", pairs)
        if isinstance(value, list | tuple):
            return yaml.SequenceNode("tag:yaml.org,2002:seq", list(map(self.node, value)))
        if isinstance(value, Path):
            for neighbour in sorted(value.parent.iterdir()):
                if _is_licence(neighbour) and neighbour.resolve() not in self.withheld:
                    self._add(neighbour)
            value = self._add(value)
        style = '"' if getattr(value, "quoted", False) else None
        return yaml.ScalarNode("tag:yaml.org,2002:str", str(value), style=style)

    def _add(self, path: Path) -> str:
        """Where a file or folder now lies in the copy, under its own name."""
        own = {path.name: read(path)} if path.is_file() else None
        own = own or below(path.name, files_in(path, self.withheld) or {".keep": b""})
        folder, number = "data", 1
        while self._at(f"{folder}/{path.name}") not in ({}, below(folder, own)):
            number += 1
            folder = f"data/{number}"
        self.files.update(below(folder, own))
        return f"{folder}/{path.name}"

    def _at(self, place: str) -> Files:
        return {n: data for n, data in self.files.items() if f"{n}/".startswith(f"{place}/")}


def _is_licence(path: Path) -> bool:
    is_named = _LICENCE.search(path.name) and path.is_file()
    return bool(is_named) and b"copyright" in read(path).lower()


def try_out(lab: Lab, files: Files) -> None:
    """Raises InputError unless the copy loads, and a teacher's code can judge the model in it.

    That code may need files that cannot be seen from its text.
    """
    advice = (
        "A kit holds only the files that the lab's code names in full. Put any other under the "
        "task's `files`, and read it with `trial.data`."
    )
    with tempfile.TemporaryDirectory() as scratch:
        for name, content in files.items():
            write_atomically(Path(scratch, name), content)
        try:
            copy = load_lab(Path(scratch))
        except SpecError as error:
            cause = "; ".join(cause for _, cause in error.problems)
            raise InputError(f"{lab.folder}: does not load in a kit: {cause}\n{advice}") from error
        is_teachers = any(folder.parent != BUNDLED for folder in lab.registry.folders)
        if not (is_teachers and lab.companion("reference")):
            return
        for check, cause in _errors(copy, model_tree(lab)):
            cause = cause.replace(f"{copy.folder}/", "")
            raise InputError(f"{check} cannot run in a kit: {cause}\n{advice}")


def _errors(lab: Lab, model: Tree) -> Iterator[tuple[str, str]]:
    grader = model_grader(lab)
    for name, choice in choose_sources(lab, model).items():
        if choice is None:
            continue
        task = lab.tasks[name]
        lab.language(task).tools(grader.conditions.isolation)  # raises if it is the machine's fault
        with grader.runner(name, choice.bundles[0]) as runner:
            outcomes = {f"{name}/{check}": runner.run(check) for check in task.checks}
        yield from ((key, o.summary) for key, o in outcomes.items() if o.verdict is Verdict.ERROR)
