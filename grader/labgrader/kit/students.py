"""The folder that students start from."""

from __future__ import annotations

from labgrader.authoring import freeze
from labgrader.errors import InputError
from labgrader.grading.handin import choose_sources, model_tree, tasks_of_file
from labgrader.grading.lab import Lab, load_lab
from labgrader.kit.files import Files, below, files_in, read, rendered
from labgrader.kit.lab_copy import lab_files, public_spec, steps_of, try_out
from labgrader.kit.tools import SETUP_SCRIPT, tools_of
from labgrader.kit.wheel import own_wheel
from labgrader.languages.answer_files import ANSWERS, is_answer_file
from labgrader.spec.data import content_of
from labgrader.spec.frozen import FROZEN
from labgrader.spec.nodes import MapNode
from labgrader.text import decode_file
from labgrader.trials.answers import FORMAT as ANSWERS_FORMAT

OWN = ".labgrader"  # no source is looked for in a folder of this name

# Where the starter code has such a file too, ours is added to its end.
_APPENDED = {"Makefile": "Makefile", "README.md": "README.md", ".gitignore": "gitignore"}
_WORKFLOWS = {".github/workflows/check.yml": "github.yml", ".gitlab-ci.yml": "gitlab.yml"}


def student_kit(lab: Lab) -> Files:
    spec = public_spec(lab)
    work = _with_data(lab, spec, _starter(lab))
    if (keys := _answer_keys(lab, spec)) and not any(map(is_answer_file, work)):
        work[ANSWERS] = rendered("answers.yaml", format=ANSWERS_FORMAT, keys=keys)
    copy = lab_files(lab, spec)
    _refuse_solutions(lab, work | below(f"{OWN}/lab", copy))
    checks = [f"{name}/{check}" for name, task in spec["tasks"].items() for check in task["checks"]]
    if frozen := freeze(lab, checks):
        copy[FROZEN] = frozen
    try_out(lab, copy)

    wheel_name, wheel = own_wheel()
    values = {
        "lab": lab,
        "tasks": {name: lab.tasks[name] for name in spec["tasks"]},
        "has_answers": ANSWERS in work,
        "tools": tools_of(lab),
        "setup": ["sh", f"{OWN}/setup.sh", f"{OWN}/{wheel_name}", *tools_of(lab)],
    }
    for name, template in _APPENDED.items():
        theirs = f"{decode_file(work[name]).rstrip()}\n\n".encode() if name in work else b""
        work[name] = theirs + rendered(template, **values)
    for name, template in _WORKFLOWS.items():
        work.setdefault(name, rendered(template, **values))
    own = {
        wheel_name: wheel,
        "setup.sh": read(SETUP_SCRIPT),
        ".gitattributes": b"* -text\n",  # git on Windows would change the script's line ends
    }
    return work | below(OWN, own | below("lab", copy))


def _starter(lab: Lab) -> Files:
    """A lab's files replace those of the lab it extends. A removed task's skeleton goes too."""
    files: Files = {}
    for folder in reversed(lab.folders):
        found = files_in(folder / "starter")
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
    settings = (step.expect["answer"] for step in steps_of(lab, spec) if "answer" in step.expect)
    return list(dict.fromkeys(each.key for each in settings if hasattr(each, "key")))


def _refuse_solutions(lab: Lab, files: Files) -> None:
    """A starter/ that was copied from reference/ and never emptied would give the lab away."""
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
