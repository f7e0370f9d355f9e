"""What goes into Gradescope's autograder zip. Students never get it, so it holds every check."""

from __future__ import annotations

from labgrader.grading.handin import model_tree
from labgrader.grading.lab import Lab
from labgrader.kit.files import Files, below, read, rendered
from labgrader.kit.lab_copy import lab_files, try_out, whole_spec
from labgrader.kit.tools import SETUP_SCRIPT, tools_of
from labgrader.kit.wheel import own_wheel

# Of the default 768 MB, so that a greedy program gets a verdict before the container is killed.
MEMORY_MB = 512
_SPARE_SECONDS = 30


def autograder(lab: Lab, minutes: int) -> Files:
    """`minutes` is the time limit that is set in Gradescope."""
    spec = whole_spec(lab)
    for task in spec["tasks"].values():
        task["limits"] = {"memory": str(MEMORY_MB), **task.get("limits", {})}
    copy = lab_files(lab, spec)
    if _asks_model(lab):
        copy |= below("reference", dict(model_tree(lab).files))
    try_out(lab, copy)
    wheel_name, wheel = own_wheel()
    return {
        "setup.sh": rendered("gradescope-setup.sh", arguments=[wheel_name, *tools_of(lab)]),
        "run_autograder": rendered("run_autograder", seconds=minutes * 60 - _SPARE_SECONDS),
        "install.sh": read(SETUP_SCRIPT),
        wheel_name: wheel,
        **below("lab", copy),
    }


def holds_secrets(lab: Lab) -> bool:
    hidden = any(check.hidden for task in lab.tasks.values() for check in task.checks.values())
    return hidden or lab.spec.secret_seed is not None or _asks_model(lab)


def _asks_model(lab: Lab) -> bool:
    return any(lab.may_use_model(c) for task in lab.tasks.values() for c in task.checks.values())
