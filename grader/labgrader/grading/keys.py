"""Digests of everything that can change a verdict. The cache and Dask's workers both use them."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Sequence
from pathlib import Path

from labgrader.errors import GraderError
from labgrader.grading.handin import BESIDE_MODEL, choose_sources, model_tree
from labgrader.grading.lab import Lab
from labgrader.grading.lab_files import files_in
from labgrader.languages.base import Language
from labgrader.languages.calls import valgrind
from labgrader.languages.tools import find_tool, tool_fingerprint
from labgrader.results import Kind
from labgrader.sandbox import Isolation
from labgrader.spec.base import Spec
from labgrader.spec.files import DataFile
from labgrader.spec.frozen import FROZEN
from labgrader.spec.models import Check, Task
from labgrader.store import digest
from labgrader.terminal import quiet_period

_PACKAGE = Path(__file__).resolve().parents[1]
_NOT_DECIDING = ("authoring", "cli", "desk", "gradebook", "kit", "reports", "specs", "verify")
# Keys of a spec that are put on an outcome afterwards, so that editing them runs nothing.
_AFTERWARDS = {"title", "hint", "points", "kind", "needs", "excused_by", "hidden", "wording"}
_AFTERWARDS |= {"was", "by_hand", "checks", "optional", "variant", "mentions"}


def files_digest(root: Path, paths: Iterable[Path]) -> str:
    """A digest of the files' contents, and of their names below `root`."""
    return digest(*((path.relative_to(root).as_posix(), _file_digest(path)) for path in paths))


@functools.cache
def grader_digest() -> str:
    """A digest of the part of labgrader that grades."""
    parts = sorted(path for path in _PACKAGE.iterdir() if path.name not in _NOT_DECIDING)
    paths = (path for part in parts for path in (part, *sorted(part.rglob("*"))))
    code = (p for p in paths if p.suffix != ".pyc" and p.name[0] != "." and p.is_file())
    return files_digest(_PACKAGE, code)


def check_keys(
    lab: Lab, name: str, seed: int, isolation: Isolation, leave_out: Sequence[Path] = ()
) -> dict[str, str]:
    """For each check of a task, a digest of all that decides it but the submission.

    `leave_out` are the class and its results, which may lie in the lab's folder.
    """
    task = lab.tasks[name]
    model = functools.cache(lambda: _model_digest(lab, name))
    lab_code = functools.cache(lambda: _lab_digest(lab, leave_out))
    toolchain = [_fingerprint(each, task, isolation) for each in lab.languages(task).values()]
    if valgrind.needed_by(task) and (tool := find_tool("valgrind")):
        toolchain.append(tool_fingerprint(tool))
    common = digest(grader_digest(), toolchain, isolation.value, quiet_period(), seed, _said(task))
    return {
        check_name: digest(
            common,
            name,
            check_name,
            lab.may_use_model(check) and model(),
            lab.uses_own_code(check) and lab_code(),
            task.kind_of(check) is Kind.ADVICE,
            _said(check),
            _related(lab, task, check),
        )
        for check_name, check in task.checks.items()
    }


def _related(lab: Lab, task: Task, check: Check) -> list[object]:
    """For a check whose judge reads the other checks: what they say to all such judges."""
    judges = {name for name, judge in lab.judges.items() if judge.reads_other_checks}
    others = task.checks.items() if check.judge_names & judges else ()
    return [(name, _said(each)) for name, each in others if each.judge_names & judges]


def _fingerprint(language: Language, task: Task, isolation: Isolation) -> str | None:
    """None if a tool or a package is missing, which matters only in that language."""
    try:
        return digest(language.fingerprint(isolation), language.install(task, isolation))
    except GraderError:
        return None


def _said(value: object) -> object:
    """What a part of a spec says, with the content of each file in place of its path."""
    if isinstance(value, Path):
        return files_digest(value, files_in(value)) if value.is_dir() else _file_digest(value)
    if isinstance(value, Spec):
        afterwards = _AFTERWARDS if isinstance(value, Task | Check) else ()
        said = {key: _said(each) for key, each in value if key not in afterwards}
        # Only a data file gets its name from elsewhere than its path.
        return said if isinstance(value, DataFile) else (said, _file_names(dict(value).values()))
    if isinstance(value, dict):
        return {key: _said(each) for key, each in value.items()}
    return [_said(each) for each in value] if isinstance(value, list | tuple) else value


def _file_names(values: Iterable[object]) -> list[str]:
    flat = (each for value in values for each in (value if isinstance(value, tuple) else [value]))
    return [each.name for each in flat if isinstance(each, Path) and not each.is_dir()]


def _lab_digest(lab: Lab, leave_out: Sequence[Path]) -> str:
    """A digest of all that the lab's code can read. The spec counts by what it says."""
    folders = lab.registry.folders
    beside_model = (folder / "reference" / name for folder in folders for name in BESIDE_MODEL)
    left_out = [*(path.resolve() for path in leave_out), *lab.spec_files, *beside_model]
    return digest(
        *(files_digest(folder, files_in(folder, left_out)) for folder in folders),
        *map(_file_digest, lab.registry.helpers),
    )


def _model_digest(lab: Lab, task: str) -> str | None:
    """A digest of this task's model solution alone, or of what a kit holds in its place."""
    if lab.companion("reference"):
        choice = choose_sources(lab, model_tree(lab), [task])[task]
        return choice.bundles[0].sha256 if choice else None
    return _file_digest(lab.folder / FROZEN)


def _file_digest(path: Path) -> str:
    try:
        return digest(path.read_bytes())
    except OSError:
        return "unreadable"
