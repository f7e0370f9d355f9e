"""A lab as one folder that stands alone, with its task files and the labs it extends merged in.

It is written from what the spec says, not copied, so no comment or unused file comes along.
"""

from __future__ import annotations

import os
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from labgrader.atomic import write_atomically
from labgrader.authoring.freezing import model_grader
from labgrader.errors import InputError
from labgrader.grading.handin import choose_sources, model_tree
from labgrader.grading.lab import Lab, load_lab
from labgrader.intake import Tree
from labgrader.kit.files import Files, read
from labgrader.kit.judge_code import texts_in, without_judges
from labgrader.results import Verdict
from labgrader.spec.models import FORMAT, Step, Task
from labgrader.spec.nodes import MapNode, SpecError
from labgrader.spec.reading import Reading
from labgrader.text import decode_file

_LICENCE = re.compile(r"copyright|copying|licen[cs]e|notice", re.IGNORECASE)
_NEVER_BESIDE = ("reference", "submissions", "base", "..")


def whole_spec(lab: Lab) -> MapNode:
    spec = Reading().lab(lab.folder)
    assert spec is not None
    spec.pop("extends", None)
    spec.update(format=str(FORMAT), name=lab.name)
    return spec


def public_spec(lab: Lab) -> MapNode:
    """Without the secret seed, the hidden checks, and the tasks that have no others."""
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


def steps_of(lab: Lab, spec: MapNode) -> Iterator[Step]:
    """Of the checks that `spec` still has."""
    for name, task in spec["tasks"].items():
        for check in task["checks"]:
            for scenario in lab.tasks[name].checks[check].scenarios:
                yield from scenario.all_steps


def lab_files(lab: Lab, spec: MapNode) -> Files:
    files = _own_judges(lab, {name for step in steps_of(lab, spec) for name in step.expect})
    extends = {"extends": "base"} if "base/lab.yaml" in files else {}
    node = _node({**extends, **spec}, files)
    text = yaml.serialize(node, Dumper=yaml.BaseDumper, allow_unicode=True, width=1 << 20)
    return {**files, "lab.yaml": text.encode()}


def _own_judges(lab: Lab, used: set[str]) -> Files:
    """A folder has room for one judge.py, so those of extended labs lie in base/, base/base/..."""
    files: Files = {}
    paths = [folder / "judge.py" for folder in lab.folders if (folder / "judge.py").is_file()]
    for depth, path in enumerate(paths):
        source = without_judges(decode_file(read(path)), lab.judges.keys() - used, used)
        more = "extends: base\n" if path != paths[-1] else ""
        own = {"judge.py": source.encode(), "lab.yaml": f"format: {FORMAT}\n{more}".encode()}
        for name, content in (_named_in(source, path.parent) | own).items():
            files["base/" * depth + name] = content
    return files


def _named_in(source: str, folder: Path) -> Files:
    paths = (Path(text) for text in sorted(texts_in(source)) if os.path.isfile(folder / text))
    return {
        path.as_posix(): read(folder / path)
        for path in paths
        if not path.is_absolute() and not set(path.parts).intersection(_NEVER_BESIDE)
    }


def _node(value: Any, files: Files) -> yaml.Node:
    """Data files are added to `files`. Quotes are kept: `"1"` is text where `1` is a number."""
    if isinstance(value, dict):
        pairs = [(_node(key, files), _node(each, files)) for key, each in value.items()]
        return yaml.MappingNode("tag:yaml.org,2002:map", pairs)
    if isinstance(value, list):
        return yaml.SequenceNode("tag:yaml.org,2002:seq", [_node(each, files) for each in value])
    if isinstance(value, Path):
        for neighbour in sorted(value.parent.iterdir()):
            if _LICENCE.search(neighbour.name) and _is_licence(neighbour):
                _place(neighbour, files)
        value = _place(value, files)
    style = '"' if getattr(value, "quoted", False) else None
    return yaml.ScalarNode("tag:yaml.org,2002:str", str(value), style=style)


def _is_licence(path: Path) -> bool:
    return path.is_file() and b"copyright" in read(path).lower()


def _place(path: Path, files: Files) -> str:
    content, name, number = read(path), f"data/{path.name}", 1
    while files.setdefault(name, content) != content:
        number += 1
        name = f"data/{number}/{path.name}"
    return name


def try_out(lab: Lab, files: Files) -> None:
    """A judge.py may need files that we cannot see it need, so the copy judges the model once."""
    if "judge.py" not in files:
        return
    advice = (
        "A kit holds only the files that judge.py names in full. Put any other under the task's "
        "`files`, and read it with `trial.data`."
    )
    with tempfile.TemporaryDirectory() as scratch:
        for name, content in files.items():
            write_atomically(Path(scratch, name), content)
        try:
            copy = load_lab(Path(scratch))
        except SpecError as error:
            cause = "; ".join(cause for _, cause in error.problems)
            raise InputError(f"{lab.folder}: does not load in a kit: {cause}\n{advice}") from error
        if lab.companion("reference") is None:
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
