"""The part of a submission that a lab needs. It is small, and can be sent to another machine."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from labgrader.errors import GraderError, InputError
from labgrader.grading.lab import Lab
from labgrader.intake import Refused, Submission, Tree, one_submission
from labgrader.intake.limits import MAX_READ
from labgrader.languages.finding import Choice, Finder
from labgrader.languages.missing import Missing, missing_from
from labgrader.results import Result
from labgrader.text import printable

BESIDE_MODEL = ("faults.yaml", "survivors.yaml", "cheats")


@dataclass(frozen=True)
class HandIn:
    header: Result  # all but the checks and sources
    choices: dict[str, Choice | None]  # by task; None where no source was found
    refusal: str | None = None  # why the submission could not be read
    missing: dict[str, Missing] = field(default_factory=dict)  # for each task with no source


@dataclass(frozen=True)
class MemoryTree:
    """Files that are no hand-in: a model solution, or an edited copy of one."""

    files: Mapping[str, bytes]
    commit: str | None = None
    notes: Sequence[str] = ()

    def paths(self) -> Sequence[str]:
        return sorted(self.files)

    def read(self, path: str, limit: int = MAX_READ) -> bytes:
        if len(self.files[path]) > limit:
            raise Refused(f"{path} is too large")
        return self.files[path]

    def branch(self, name: str) -> Tree | None:
        return None


def model_tree(lab: Lab) -> MemoryTree:
    """The model solution, without the seeded faults and cheats that are kept beside it."""
    folder = lab.companion("reference")
    if folder is None:
        raise InputError(f"{lab.folder}: the lab has no reference/ folder with a model solution.")
    with one_submission(folder).open() as tree:
        paths = [path for path in tree.paths() if path.partition("/")[0] not in BESIDE_MODEL]
        return MemoryTree({path: tree.read(path) for path in paths})


def choose_sources(lab: Lab, tree: Tree, asked: Sequence[str] = ()) -> dict[str, Choice | None]:
    """`asked` are the tasks named by the user; none means all."""
    wanted = {name: lab.wanted(task) for name, task in lab.tasks.items()}
    return Finder(tree, wanted).find(lab.select(asked), asked)


def tasks_of_file(lab: Lab, name: str) -> list[str]:
    """The tasks that a file is named for."""
    return [key for key, task in lab.tasks.items() if lab.wanted(task).likeness(name) is not None]


def _missing(lab: Lab, tree: Tree, choices: Mapping[str, Choice | None]) -> dict[str, Missing]:
    absent = [name for name, choice in choices.items() if not (choice or lab.tasks[name].optional)]
    every = choose_sources(lab, tree) if absent and len(choices) < len(lab.tasks) else choices
    used = {
        path
        for choice in filter(None, every.values())
        for path in (*choice.bundles[0].files, *choice.passed_over)
        if path not in choice.unread
    }
    return {name: missing_from(tree, lab.wanted(lab.tasks[name]), used) for name in absent}


def read_hand_in(lab: Lab, submission: Submission, asked: Sequence[str] = ()) -> HandIn:
    header = Result(
        lab=lab.name,
        submission=submission.name.encode(errors="backslashreplace").decode(),
        checks=(),
        scheme=lab.spec.grading,
        students=submission.students,
        handed_in=submission.handed_in,
        late=submission.late,
        notes=submission.notes,
        lab_path=None if lab.is_bundled else str(lab.folder),
        origin=str(submission.origin.absolute()).encode(errors="backslashreplace").decode(),
    )
    try:
        with submission.open() as tree:
            choices = choose_sources(lab, tree, asked)
            notes = tuple(map(printable, (*submission.notes, *tree.notes)))
            header = header.model_copy(update={"notes": notes})
            return HandIn(header, choices, missing=_missing(lab, tree, choices))
    except (Refused, GraderError, OSError) as refusal:
        return HandIn(header, dict.fromkeys(lab.select(asked)), str(refusal))
