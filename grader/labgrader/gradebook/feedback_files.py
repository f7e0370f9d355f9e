"""Writing a feedback file for each student."""

from __future__ import annotations

from collections import Counter
from pathlib import Path

from labgrader.atomic import write_atomically
from labgrader.gradebook.files import file_stems, on_disk, writing
from labgrader.gradebook.folder import ClassFolder
from labgrader.reports.feedback import feedback_page
from labgrader.reports.overview import Overview, Row


def write_feedback(folder: ClassFolder, overview: Overview, out: Path) -> int:
    """Write a page for each student whose work is fully graded, and count them."""
    people = {row.name: [s.name for s in row.students] or [row.name] for row in overview.rows}
    namesakes = Counter(name for names in people.values() for name in names)
    labels = {
        (submission, name): name if namesakes[name] == 1 else f"{name}, {submission}"
        for submission, names in people.items()
        for name in names
    }
    stems = file_stems(labels.values(), {})
    places = [str(folder.path.resolve()), str(Path.cwd()), str(Path.home())]
    written = set()
    for result in folder.results():
        graded = Row.of(result).is_graded
        for name in people.get(result.submission, ()):
            path = out / on_disk(f"{stems[labels[result.submission, name]]}.html")
            if graded:
                write_atomically(path, feedback_page(result, name, overview.title, places))
                written.add(path)
            elif path.exists():  # from an earlier export, and no longer true
                with writing(path):
                    path.unlink()
    return len(written)
