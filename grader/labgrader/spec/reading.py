"""From a lab's folder to one tree of nodes: task files joined, short forms spelled out, and the
lab that it extends merged in."""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from pathlib import Path

from labgrader.errors import InputError
from labgrader.formats import too_new
from labgrader.spec.brought import spell_out_tests
from labgrader.spec.models import FORMAT, Scenario
from labgrader.spec.nodes import (
    ListNode,
    MapNode,
    Node,
    Place,
    Scalar,
    entries,
    items,
    listed_nodes,
    read_yaml,
    table,
    tables,
)
from labgrader.spec.validation import suggestion

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel holds the specs inside the package; a checkout has them beside it.
BUNDLED = _PACKAGE / "specs" if (_PACKAGE / "specs").is_dir() else _PACKAGE.parents[1] / "specs"


def bundled_labs() -> list[str]:
    return sorted(path.parent.name for path in BUNDLED.glob("*/lab.yaml"))


def find_lab(name: str, beside: Path = Path()) -> Path:
    """The folder of a bundled lab, or of one given by its path."""
    if name in bundled_labs():
        return BUNDLED / name
    path = beside / name
    folder = path.parent if path.name == "lab.yaml" else path
    if os.path.isfile(folder / "lab.yaml"):
        return folder
    if os.path.isdir(folder):
        raise InputError(f"{folder}: not a lab, since it holds no lab.yaml")
    raise InputError(f"{name}: no such lab or folder; {suggestion(name, bundled_labs())}")


@dataclass
class SpecReader:
    """`folders` are the lab's own, then those of the labs that it extends."""

    problems: list[tuple[Place, str]] = field(default_factory=list)
    folders: list[Path] = field(default_factory=list)

    def lab(self, folder: Path) -> MapNode | None:
        """The whole spec; None if there is nothing to go on. What is wrong is in `problems`."""
        root = self._with_base(folder)
        if root is not None:
            spell_out_tests(root, self.problems)
        return root

    def _with_base(self, folder: Path) -> MapNode | None:
        self.folders.append(folder.resolve())
        root = read_yaml(folder / "lab.yaml", self.problems)
        if not isinstance(root, MapNode):
            if root is not None:
                self.problems.append((root.place, "should be `key: value` lines, with `tasks`"))
            return None
        version = root.get("format")
        if isinstance(version, Scalar) and (cause := too_new(version, FORMAT)):
            self.problems.append((version.place, cause))
            return None
        for name, task in entries(root, "tasks"):
            if isinstance(task, Scalar) and task != "remove":
                task = root["tasks"][name] = self._task_file(task)
            if isinstance(task, MapNode):
                self._spell_out_task(task)
        base = root.get("extends")
        whole = self._extend(root, base, folder) if isinstance(base, Scalar) else root
        if whole is not None:
            self._refuse_idle_removals(whole)
        return whole

    def _refuse_idle_removals(self, root: MapNode) -> None:
        tasks = tables(root, "tasks")
        for owner, key in ((root, "tasks"), *((t, k) for t in tasks for k in ("checks", "files"))):
            for name, value in entries(owner, key):
                if isinstance(value, Scalar) and value == "remove":
                    cause = f"no lab that this one extends has a `{name}` to remove"
                    self.problems.append((value.place, cause))
                    del owner[key][name]

    def _task_file(self, name: Scalar) -> Node | None:
        path = name.place.file.parent / name
        if not os.path.isfile(path):
            self.problems.append((name.place, f"there is no task file `{name}`"))
            return None
        return read_yaml(path, self.problems)

    def _extend(self, root: MapNode, base: Scalar, folder: Path) -> MapNode | None:
        try:
            base_folder = find_lab(base, folder)
            if base_folder.resolve() in self.folders:
                raise InputError("a lab cannot extend itself")
        except InputError as error:
            self.problems.append((base.place, f"`extends`: {error}"))
            return None
        inherited = self._with_base(base_folder)
        if inherited is None:
            return None
        inherited.pop("name", None)
        return _merged(inherited, root)

    def _spell_out_task(self, task: MapNode) -> None:
        self._spell_out_files(task)
        self._locate_provided(task)
        for _, check in entries(task, "checks"):
            if not isinstance(check, MapNode):
                continue
            inline = [key for key in check if key in Scenario.model_fields]
            if inline and "scenarios" not in check:
                scenario = table(check.place, {key: check.pop(key) for key in inline})
                check["scenarios"] = items(check.place, [scenario])
                check["scenarios"].implied = True
            elif inline:
                for key in inline:
                    cause = f"`{key}` stands beside `scenarios`; move it into one of them"
                    self.problems.append((check.key_place(key), cause))
                    del check[key]
            for scenario in tables(check, "scenarios"):
                self._spell_out_files(scenario)
                self._spell_out_files(scenario, "validator")
                for suite in listed_nodes(scenario.get("suite")):
                    if isinstance(suite, MapNode):
                        self._spell_out_files(suite)
                for case in tables(scenario, "cases"):
                    for key in {"input", "answer"}.intersection(case):
                        case[key] = self._data_file(case[key])
                for step in (scenario, *tables(scenario, "steps")):
                    if isinstance(name := step.get("expect"), Scalar):
                        step["expect"] = table(name.place, {name: table(name.place, {})})

    def _locate_provided(self, task: MapNode) -> None:
        given = task.get("provided")
        if isinstance(given, Scalar):
            given = task["provided"] = items(given.place, [given])
        for at, name in enumerate(given if isinstance(given, ListNode) else ()):
            if isinstance(name, Scalar):
                path = task["provided"][at] = Path(os.path.abspath(name.place.file.parent / name))
                if not os.path.exists(path):
                    self.problems.append((name.place, f"there is no file or folder `{name}`"))

    def _spell_out_files(self, owner: MapNode, key: str = "files") -> None:
        for name, file in entries(owner, key):
            if file != "remove":
                owner[key][name] = self._data_file(file)

    def _data_file(self, file: Node | None) -> Node | None:
        """The file in its long form, with its full path."""
        if isinstance(file, Scalar):
            file = table(file.place, {"path": file})
        # A scenario repeated by a YAML anchor is built anew, so each is met only once.
        if isinstance(file, MapNode) and isinstance(path := file.get("path"), Scalar):
            file["path"] = Path(os.path.abspath(path.place.file.parent / path))
            if not os.path.isfile(file["path"]):
                self.problems.append((path.place, f"there is no file `{path}`"))
        return file


def _merged(base: MapNode, changes: MapNode) -> MapNode:
    merged = table(changes.place, {})
    for key in {**base, **changes}:
        own_key = next((own for own in changes if own == key), key)
        old, new = base.get(key), changes.get(key, base.get(key))
        if isinstance(old, MapNode) and new == "remove":
            continue
        if key in changes and isinstance(old, MapNode) and isinstance(new, MapNode):
            replaced = {"path", "text"} if {"path", "text"} & new.keys() else set()
            new = _merged(
                table(old.place, {k: v for k, v in old.items() if k not in replaced}), new
            )
        elif (
            isinstance(new, ListNode) and new.implied and isinstance(old, ListNode) and old.implied
        ):
            # A check that gives only a new `expect` keeps its `send`.
            new[0].update({key: value for key, value in old[0].items() if key not in new[0]})
        merged[own_key] = new
    return merged
