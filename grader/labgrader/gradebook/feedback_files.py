"""A feedback page for each student, under the name that a folder, Canvas or Moodle wants."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from labgrader.atomic import write_atomically
from labgrader.gradebook.files import file_stems, on_disk, writing
from labgrader.gradebook.folder import ClassFolder
from labgrader.gradebook.upgrade import receipt_of
from labgrader.reports.feedback import feedback_page
from labgrader.reports.overview import Row
from labgrader.results import Student

_CANVAS = re.compile(r"(.*?)_?((?:LATE_|late_)?(?:\d+|anon_[A-Za-z0-9]+)_\d+)_", re.DOTALL)


@dataclass(frozen=True)
class FeedbackFile:
    path: str
    submission: str
    reader: str  # the name that the page shows


def plain_files(rows: Sequence[Row]) -> list[FeedbackFile]:
    """A file for each student, by name. Namesakes' files also name the submission."""
    people = [(row.name, s.name) for row in rows for s in row.students or [Student(name=row.name)]]
    namesakes = Counter(name for _, name in people)
    labels = {
        (own, name): name if namesakes[name] == 1 else f"{name}, {own}" for own, name in people
    }
    stems = file_stems(labels.values(), {})
    return [FeedbackFile(f"{stems[label]}.html", *key) for key, label in labels.items()]


def canvas_files(
    folder: ClassFolder, rows: Sequence[Row], left_out: list[str]
) -> list[FeedbackFile]:
    """A file for each submission, named after its latest upload."""
    files = []
    for row in rows:
        uploads = (receipt_of(each).upload for each in folder.computed_attempts(row.name)[::-1])
        if found := next(filter(None, map(_CANVAS.fullmatch, uploads)), None):
            # Canvas takes the first two numbers for the user and the file, also in `group_5`.
            name = re.sub(r"(^|_)(?=\d+(_|$))", "n", found[1])
            path = f"{name}_{found[2]}_feedback.html".removeprefix("_")
            reader = row.students[0].name if len(row.students) == 1 else ""
            files.append(FeedbackFile(path, row.name, reader))
        else:
            left_out.append(f"{row.name}: no file of theirs in Canvas is known, to attach it to")
    return files


def moodle_files(people: Iterable[tuple[Student, Row]], left_out: list[str]) -> list[FeedbackFile]:
    """A file for each participant. A group's own number would lead to someone else."""
    files = []
    for student, row in people:
        if number := student.ids.get("moodle"):
            as_downloaded, _, own = row.name.rpartition("_")
            name = as_downloaded if own == number else student.name
            name = re.sub(r"[_/\\]", " ", name).lstrip(".~")
            path = f"{name}_{number}_assignsubmission_file/feedback.html"
            files.append(FeedbackFile(path, row.name, student.name))
        else:
            left_out.append(
                f"{student.name}: no participant number is known; give the worksheet with --sheet"
            )
    return files


def pages(folder: ClassFolder, files: Sequence[FeedbackFile]) -> Iterator[tuple[str, str]]:
    """Each file's path and text."""
    title, hidden = folder.run.title or folder.run.lab, private_places(folder)
    for file in files:
        yield file.path, feedback_page(folder.result(file.submission), file.reader, title, hidden)


def private_places(folder: ClassFolder) -> list[str]:
    """Folders of this machine that students are not shown."""
    return [str(folder.path.resolve()), str(Path.cwd()), str(Path.home())]


def write_feedback(folder: ClassFolder, rows: Mapping[str, Row], out: Path) -> int:
    """Write a page for each student whose work is fully graded, and count them."""
    files = plain_files(list(rows.values()))
    ready = [file for file in files if rows[file.submission].is_graded]
    for file in set(files) - set(ready):  # from an earlier export, and no longer true
        with writing(out):
            (out / on_disk(file.path)).unlink(missing_ok=True)
    for path, text in pages(folder, ready):
        write_atomically(out / on_disk(path), text)
    return len(ready)
