"""The files of a kit that students see: skeletons, course code, data, tests and answers."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from pathlib import Path, PurePosixPath

from labgrader.errors import InputError
from labgrader.grading.handin import choose_sources, model_tree, tasks_of_file
from labgrader.grading.lab import Lab, load_lab
from labgrader.kit.files import Files, files_in, read, rendered
from labgrader.kit.lab_copy import checks_of, withheld_paths
from labgrader.languages.answer_files import ANSWERS, is_answer_file
from labgrader.languages.java.sources import source_root
from labgrader.spec.data import content_of
from labgrader.spec.nodes import MapNode
from labgrader.text import decode_file
from labgrader.trials.answers import FORMAT as ANSWERS_FORMAT


def starter_files(lab: Lab, spec: MapNode) -> Files:
    """What lies at the top of the kit for the tasks and checks of `spec`."""
    withheld = withheld_paths(lab, spec)
    files = _skeletons(lab, withheld)
    files = _with_data(lab, spec, files | _provided(lab, spec, files, withheld))
    files = {**dict(_tests(lab, spec)), **files}
    if (keys := _answer_keys(lab, spec)) and not any(map(is_answer_file, files)):
        files[ANSWERS] = rendered("answers.yaml", format=ANSWERS_FORMAT, keys=keys)
    return files


def _provided(lab: Lab, spec: MapNode, skeletons: Files, withheld: Collection[Path]) -> Files:
    """The course's code, beside each task's skeleton, so that the program also builds by hand."""
    files: Files = {}
    for task in spec["tasks"]:
        own = (name for name in skeletons if task in tasks_of_file(lab, PurePosixPath(name).name))
        main = next(own, "")
        folder = PurePosixPath(main).parent
        if main.endswith(".java"):
            folder = PurePosixPath(source_root(main, decode_file(skeletons[main])))
        for path in lab.tasks[task].provided:
            given = files_in(path, withheld) if path.is_dir() else {path.name: read(path)}
            for name, content in given.items():
                if files.setdefault(str(folder / name), content) != content:
                    files[str(folder / task / name)] = content
    return files


def _tests(lab: Lab, spec: MapNode) -> Iterator[tuple[str, bytes]]:
    """The visible tests and cases, under the names that feedback gives them."""
    sources = [pattern for task in lab.tasks.values() for pattern in task.source]
    for scenario in (each for check in checks_of(lab, spec).values() for each in check.scenarios):
        files = {name: file for suite in scenario.suite for name, file in suite.files.items()}
        for case in scenario.cases:
            if case.input.path and case.answer.path and case.name.endswith(case.input.path.name):
                answer = PurePosixPath(case.name).with_name(case.answer.path.name)
                files |= {case.name: case.input, str(answer): case.answer}
        for name, file in files.items():
            # A file that a task's `source` matches would be taken for the student's own.
            is_outside = name.startswith(("/", "..")) or "/../" in name
            if not is_outside and not any(map(PurePosixPath(name).match, sources)):
                yield name, content_of(file)


def _skeletons(lab: Lab, withheld: Collection[Path]) -> Files:
    """A lab's files replace those of the lab it extends. A removed task's skeleton goes too."""
    files: Files = {}
    for folder in reversed(lab.folders):
        found = files_in(folder / "starter", withheld)
        if found and folder != lab.folder:
            base = load_lab(folder)
            gone = [n for n in found if tasks_of_file(base, n) and not tasks_of_file(lab, n)]
            found = {name: content for name, content in found.items() if name not in gone}
        files |= found
    return files


def _with_data(lab: Lab, spec: MapNode, starter: Files) -> Files:
    """Add what the programs open, so that they also run by hand."""
    files = dict(starter)
    for task_name in spec["tasks"]:
        task = lab.tasks[task_name]
        code = tuple(lab.language(task).suffixes)  # it would be taken for the student's own
        for name, file in task.files.items():
            if name not in starter and not name.endswith(code):
                content = content_of(file)
                if files.setdefault(name, content) != content:
                    files[f"{task_name}/{name}"] = content
    return files


def _answer_keys(lab: Lab, spec: MapNode) -> list[str]:
    scenarios = (each for check in checks_of(lab, spec).values() for each in check.scenarios)
    settings = (step.expect.get("answer") for each in scenarios for step in each.all_steps)
    return list(dict.fromkeys(each.key for each in settings if each and hasattr(each, "key")))


def refuse_solutions(lab: Lab, files: Files) -> None:
    """Raises InputError if the files hold a model solution, as a copied starter/ would."""
    if lab.companion("reference") is None:
        return
    given = {_bare(content): name for name, content in files.items()}
    for task, choice in choose_sources(lab, model_tree(lab)).items():
        if choice is None:
            continue
        bundle = choice.bundles[0]
        code = [path for path in bundle.files if path == bundle.main or not is_answer_file(path)]
        if bundle.files and all(_bare(bundle.files[path]) in given for path in code):
            raise InputError(
                f"{lab.folder}: the kit's {given[_bare(bundle.files[bundle.main])]} would be the "
                f"model solution of {task}. Make it a skeleton."
            )


def _bare(content: bytes) -> str:
    return "".join(decode_file(content).split())
