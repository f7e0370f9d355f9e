"""Running the source that a result keeps."""

from __future__ import annotations

from labgrader.errors import InputError
from labgrader.languages.base import Bundle
from labgrader.languages.finding import Choice
from labgrader.results import Result


def kept_choice(result: Result, task: str) -> Choice:
    """A task's source as it was graded. Raises InputError if the result does not hold it."""
    kept = next((source for source in result.sources if source.task == task), None)
    if kept is None or kept.path not in kept.files:
        raise InputError(f"there is no source of {task} to run.")
    if any(part in ("", "..") for path in kept.files for part in path.split("/")):
        raise InputError("sources: a path leads outside the submission.")
    bundle = Bundle(kept.path, {path: text.encode() for path, text in kept.files.items()})
    return Choice((bundle,), kept.commit)
