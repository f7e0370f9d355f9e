"""The folder that students start from."""

from __future__ import annotations

from labgrader.authoring import freeze
from labgrader.grading.lab import Lab
from labgrader.kit.files import Files, below, read, rendered
from labgrader.kit.lab_copy import checks_of, lab_files, public_spec, try_out
from labgrader.kit.starter import refuse_solutions, starter_files
from labgrader.kit.tools import SETUP_SCRIPT, tools_of
from labgrader.kit.wheel import own_wheel
from labgrader.languages.answer_files import ANSWERS
from labgrader.spec.frozen import FROZEN
from labgrader.text import decode_file

OWN = ".labgrader"  # no source is looked for in a folder of this name

# Where the starter code has such a file too, ours is added to its end.
_APPENDED = {"Makefile": "Makefile", "README.md": "README.md", ".gitignore": "gitignore"}
_UNLESS_GIVEN = {
    ".github/workflows/check.yml": "github.yml",
    ".gitlab-ci.yml": "gitlab.yml",
    ".devcontainer/devcontainer.json": "devcontainer.json",
    ".devcontainer/Dockerfile": "Dockerfile",
}


def student_kit(lab: Lab) -> Files:
    spec = public_spec(lab)
    work = starter_files(lab, spec)
    copy = lab_files(lab, spec)
    refuse_solutions(lab, work | below(f"{OWN}/lab", copy))
    if frozen := freeze(lab, list(checks_of(lab, spec))):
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
    for name, template in _UNLESS_GIVEN.items():
        work.setdefault(name, rendered(template, **values))
    own = {
        wheel_name: wheel,
        "setup.sh": read(SETUP_SCRIPT),
        ".gitattributes": b"* -text\n",  # git on Windows would change the script's line ends
    }
    return work | below(OWN, own | below("lab", copy))
