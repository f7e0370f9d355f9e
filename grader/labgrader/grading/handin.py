"""The part of a submission that a lab needs. It is small, and can be sent to another machine."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from labgrader.errors import GraderError, InputError
from labgrader.grading.lab import Lab
from labgrader.intake import Refused, Submission, Tree, one_submission
from labgrader.languages.finding import Choice, Finder, is_named_for
from labgrader.results import Result
from labgrader.text import printable

BESIDE_MODEL = ("faults.yaml", "survivors.yaml", "cheats")


@dataclass(frozen=True)
class HandIn:
    header: Result  # all but the checks and sources
    choices: dict[str, Choice | None]  # by task; None where no source was found
    refusal: str | None = None  # why the submission could not be read


@dataclass(frozen=True)
class MemoryTree:
    """Files that are no hand-in: a model solution, or an edited copy of one."""

    files: Mapping[str, bytes]
    commit: str | None = None
    notes: Sequence[str] = ()

    def paths(self) -> Sequence[str]:
        return sorted(self.files)

    def read(self, path: str) -> bytes:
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
    languages = {name: lab.language(task) for name, task in lab.tasks.items()}
    finder = Finder(tree, [(lab.tasks[name], language) for name, language in languages.items()])
    return {
        name: finder.find(lab.tasks[name], languages[name], asked_for=name in asked)
        for name in lab.select(asked)
    }


def tasks_of_file(lab: Lab, name: str) -> list[str]:
    """The tasks that a file is named for."""
    return [key for key, task in lab.tasks.items() if is_named_for(name, task, lab.language(task))]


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
            return HandIn(header.model_copy(update={"notes": notes}), choices)
    except (Refused, GraderError, OSError) as refusal:
        return HandIn(header, dict.fromkeys(lab.select(asked)), str(refusal))
